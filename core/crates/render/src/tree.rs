//! The files that one rendering reads, and the work that it may do.

use std::ops::Bound::{Included, Unbounded};
use std::rc::Rc;

use sai_lang::allowance::Allowance;
use sai_lang::limits::TEMPLATE_PARSE_COST;
use sai_lang::path;
use sai_lang::yaml::{self, Document};

use crate::origin::{Holder, Spot};
use crate::{Error, Files, limits};

/// Its paths are clean, and the top folder is `.`.
pub(crate) struct Tree<'a> {
    files: &'a Files,
    /// What the tool's messages put before a path.
    shown_root: &'a str,
    pub allowance: Allowance,
}

/// A text without a byte order mark and with Unix line ends, so that a checksum does not depend on an editor.
pub(crate) fn normalized(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

pub(crate) fn is_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

impl<'a> Tree<'a> {
    pub fn new(files: &'a Files, shown_root: &'a str) -> Tree<'a> {
        Tree { files, shown_root, allowance: Allowance::new(limits::RENDER_WORK) }
    }

    pub fn shown(&self, name: &str) -> String {
        path::join(self.shown_root, name)
    }

    pub fn is_file(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn is_folder(&self, name: &str) -> bool {
        name == "." || self.below(name).next().is_some()
    }

    /// The files under a folder, by their paths from it.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = if folder == "." { String::new() } else { format!("{folder}/") };
        self.files.range((Included(prefix.clone()), Unbounded)).map_while(move |(name, _)| name.strip_prefix(&prefix))
    }

    pub fn read(&self, name: &str) -> Result<Option<String>, Error> {
        let Some(text) = self.files.get(name) else { return Ok(None) };
        self.allowance.spend(name.len() + text.len())?;
        Ok(Some(normalized(text)))
    }

    pub fn parse(&self, text: &str) -> Result<Vec<Document>, Error> {
        self.allowance.spend(text.len() * TEMPLATE_PARSE_COST)?;
        let mut documents = Vec::new();
        for read in yaml::parse_each(text) {
            let document =
                read.map_err(|problems| problems.first().map_or(Error::Bound(crate::Bound), Error::syntax))?;
            self.allowance.spend_on(&document.value)?;
            documents.push(document);
        }
        Ok(documents)
    }

    /// Each document of a file's text, with its place.
    pub fn parse_file(&self, name: &str, text: &str) -> Result<Vec<(Rc<Document>, Spot)>, Error> {
        let documents = self.parse(text).map_err(|error| error.in_file(name, None))?.into_iter().map(Rc::new);
        Ok(documents.map(|document| (document.clone(), Spot::top(Holder::File(name.into(), document)))).collect())
    }
}
