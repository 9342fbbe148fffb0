//! A command finds its caller's files in `Cluster::files`, and a shell keeps its own. This carries changes between them.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_shell::{Data, Files};

use super::WORK_TREE;
use crate::cluster::Context;
use crate::world::git::CLONE_FILE;
use crate::{limits, store};

/// Stands for a container's working folder where only its image knows that.
const IMAGE_FOLDER: &str = "/.workdir";

pub(super) fn absolute(path: &str) -> String {
    path.strip_prefix('.').map_or_else(|| path.to_owned(), |rest| format!("{IMAGE_FOLDER}{rest}"))
}

/// The entries that differ, each with its new value if it has one.
fn changes<'a, T>(
    old: &'a BTreeMap<String, Rc<T>>,
    new: &'a BTreeMap<String, Rc<T>>,
) -> impl Iterator<Item = (&'a str, Option<&'a T>)>
where
    T: PartialEq + ?Sized,
{
    let is_same =
        |name: &String, value: &Rc<T>| old.get(name).is_some_and(|old| Rc::ptr_eq(old, value) || old == value);
    let removed = old.keys().filter(|name| !new.contains_key(*name)).map(|name| (name.as_str(), None));
    removed.chain(
        new.iter()
            .filter(move |(name, value)| !is_same(name, value))
            .map(|(name, value)| (name.as_str(), Some(&**value))),
    )
}

fn set(files: &mut Files, path: &str, text: Option<&str>) {
    match text {
        Some(text) => files.put(path, Data::known(text)),
        None => files.put_absent(path),
    }
}

/// Runs a command with a container's known files in place of the learner's.
pub(super) fn lend_all<T>(ctx: &mut Context, files: &mut Files, run: impl FnOnce(&mut Context) -> T) -> T {
    let known = files.all().filter(|(_, data)| data.doubt.is_none());
    let lent: store::Files =
        known.map(|(path, data)| (absolute(path)[1..].to_owned(), data.text.as_str().into())).collect();
    let learners = std::mem::replace(&mut ctx.cluster.files, lent.clone());
    let result = run(ctx);
    let returned = std::mem::replace(&mut ctx.cluster.files, learners);
    for (name, text) in changes(&lent, &returned) {
        let path = format!("/{name}");
        let path = path.strip_prefix(IMAGE_FOLDER).map_or(path.clone(), |rest| format!(".{rest}"));
        // A new clone holds nothing but what Git puts there.
        if let Some(root) = path.strip_suffix(CLONE_FILE).filter(|_| !lent.contains_key(name)) {
            files.put_folder(root);
        }
        set(files, &path, text);
    }
    result
}

/// The work tree as the terminal's shell and the editor last both had it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mirror {
    learners: store::Files,
    shells: BTreeMap<String, Rc<Data>>,
    /// The shell has made more files than a run may have. They were dropped.
    pub has_overflowed: bool,
}

impl Mirror {
    /// Gives each side what the other has changed.
    pub(super) fn sync(&mut self, learners: &mut store::Files, shells: &mut Files) {
        for (name, text) in changes(&self.learners, learners) {
            // The shell has no name for a file such as `../a`.
            let path = format!("{WORK_TREE}/{name}");
            if sai_shell::resolve("/", &path) == path {
                set(shells, &path, text);
            }
        }
        let tree = shells.tree(WORK_TREE).files;
        for (path, data) in changes(&self.shells, &tree) {
            let name = path.trim_start_matches('/');
            match data {
                None => drop(learners.remove(name)),
                Some(data) if learners.get(name).is_some_and(|text| **text == data.text) => {}
                Some(_) if name.is_empty() || learners.len() >= limits::MAX_FILES && !learners.contains_key(name) => {
                    self.has_overflowed = true;
                    shells.put_absent(&format!("{WORK_TREE}{path}"));
                }
                Some(data) => drop(learners.insert(name.to_owned(), data.text.as_str().into())),
            }
        }
        shells.put_folder(WORK_TREE);
        (self.learners, self.shells) = (learners.clone(), shells.tree(WORK_TREE).files);
    }

    /// Runs a command on the work tree. The files outside it, such as those in `/tmp`, may be lent under their paths.
    pub(super) fn lend<T>(
        &mut self,
        ctx: &mut Context,
        files: &mut Files,
        lends_others: bool,
        run: impl FnOnce(&mut Context) -> T,
    ) -> T {
        self.sync(&mut ctx.cluster.files, files);
        let is_other = |path: &str| {
            path.starts_with('/') && !path.starts_with(&format!("{WORK_TREE}/")) && !self.learners.contains_key(path)
        };
        let others = files.all().filter(|(path, _)| lends_others && is_other(path));
        let lent: store::Files = others.map(|(path, data)| (path.to_owned(), data.text.as_str().into())).collect();
        ctx.cluster.files.extend(lent.clone());
        let result = run(ctx);
        let returned: store::Files = ctx.cluster.files.extract_if(.., |name, _| is_other(name)).collect();
        changes(&lent, &returned).for_each(|(path, text)| set(files, path, text));
        self.sync(&mut ctx.cluster.files, files);
        result
    }
}
