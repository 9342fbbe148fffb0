//! The learner's work while another run is shown in its place. Whatever is typed there is kept here.

use std::collections::BTreeMap;

use super::work::split_extension;
use super::{Timeline, Work};

pub struct Preview {
    pub own: Work,
    /// For a file of the shown run that was typed in, the learner's copy of it.
    copies: BTreeMap<String, String>,
}

impl Preview {
    pub fn new(own: Work) -> Preview {
        Preview { own, copies: BTreeMap::new() }
    }

    /// The learner's file that has the text which `shown` has under `name`.
    pub fn own_name<'a>(&'a self, shown: &Work, name: &'a str) -> Option<&'a str> {
        let own_name = self.copies.get(name).map_or(name, String::as_str);
        (self.own.text_of(own_name) == shown.text_of(name)).then_some(own_name)
    }

    /// Types in both works. A file that is not the learner's is kept as a new one, so that it replaces none.
    pub fn set_text(&mut self, shown: &mut Work, name: &str, text: String) {
        let own_name = self.own_name(shown, name).map(str::to_owned).unwrap_or_else(|| {
            // Without its folder, which Argo CD may be deploying.
            let (stem, extension) = split_extension(name.rsplit('/').next().unwrap_or(name));
            let copy = self.own.free_name(&format!("{stem}-copy{extension}"));
            self.copies.insert(name.to_owned(), copy.clone());
            copy
        });
        self.own.set_text(&own_name, text.clone());
        shown.set_text(name, text);
    }

    pub fn copies(&self) -> impl Iterator<Item = &str> {
        self.copies.values().map(String::as_str)
    }
}

impl Work {
    /// A run that tries this work out, with this work's files in place of those that the run was only given.
    pub fn on_trial(&self, run: Timeline) -> Work {
        let given = run.branch().checkpoint_before(0).cluster().files.clone();
        let mut shown = Work::new(run);
        for name in self.file_names() {
            let theirs = shown.saved_text(name);
            if theirs == given.get(name).map(|text| &**text) || theirs == self.saved_text(name) {
                shown.set_text(name, self.text_of(name).unwrap_or_default().to_owned());
            }
        }
        shown
    }
}
