//! One clone with its work tree, as a command works on it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::paths::{Ignored, Pathspec, any_covers};
use super::{changes, error, fatal};
use crate::command::CommandError;
use crate::korean::git as korean;
use crate::limits;
use crate::store::Files;
use crate::world::git::{Commit, Head, Local, Push, REMOTE_URL, Repository};
use sai_lang::time::Time;

pub(super) const URL_SETTING: &str = "remote.origin.url";

pub(super) struct Git {
    pub repository: Repository,
    pub local: Local,
    /// The work tree.
    pub files: Files,
    /// Where the work tree lies among the process's files, without a closing slash.
    pub root: String,
    /// Where in the work tree the command runs. Empty at its root.
    pub folder: String,
    pub now: Time,
    /// The settings from outside the clone: `git -c` and a container's `--global`.
    pub outer_settings: Vec<(String, String)>,
    pub pushes: Vec<Push>,
}

pub(super) fn copy(name: &str, from: &Files, to: &mut Files) {
    match from.get(name) {
        Some(text) => to.insert(name.to_owned(), text.clone()),
        None => to.remove(name),
    };
}

impl Git {
    pub fn setting(&self, key: &str) -> Option<&str> {
        let outer = self.outer_settings.iter().rfind(|(name, _)| name == key).map(|(_, value)| value);
        self.local.settings.get(key).or(outer).map(String::as_str)
    }

    pub fn url(&self) -> &str {
        self.setting(URL_SETTING).unwrap_or(REMOTE_URL)
    }

    pub fn tip(&self) -> Result<Rc<Commit>, CommandError> {
        self.local.tip().cloned().ok_or_else(|| {
            let branch = self.local.branch().unwrap_or_default();
            fatal(format!("your current branch '{branch}' does not have any commits yet"), korean::NO_COMMITS)
        })
    }

    pub fn head_files(&self) -> Files {
        self.local.tip().map(|tip| tip.files.clone()).unwrap_or_default()
    }

    pub fn first_parent_files(&self, commit: &Commit) -> Files {
        self.repository.parents(commit).next().map(|parent| parent.files.clone()).unwrap_or_default()
    }

    /// Moves the current branch, or the detached head.
    pub fn move_tip(&mut self, commit: Rc<Commit>) {
        match &mut self.local.head {
            Head::Branch(name) => drop(self.local.refs.branches.insert(name.clone(), commit)),
            Head::Detached(tip) => *tip = commit,
        }
    }

    pub fn make_commit(
        &mut self,
        parents: &[Rc<Commit>],
        files: Files,
        message: &str,
    ) -> Result<Rc<Commit>, CommandError> {
        if self.repository.commit_count() >= limits::MAX_COMMITS {
            return Err(CommandError::korean(korean::too_many_commits()));
        }
        Ok(self.repository.commit(parents, files, message, self.now))
    }

    pub fn pathspec(&self, typed: &str) -> Result<Pathspec, CommandError> {
        let outside = || fatal(format!("{typed}: '{typed}' is outside repository"), korean::outside(typed));
        let (folder, path) = match (typed.strip_prefix(":/"), typed.starts_with('/')) {
            (Some(from_root), _) => ("", from_root),
            (None, true) => ("", typed.strip_prefix(self.root.trim_end_matches('/')).ok_or_else(outside)?),
            (None, false) => (self.folder.as_str(), typed),
        };
        let mut parts = Vec::new();
        for part in folder.split('/').chain(path.split('/')) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop().ok_or_else(outside)?),
                name => parts.push(name),
            }
        }
        Ok(Pathspec::new(typed, parts.join("/")))
    }

    /// A file's name as seen from the current folder.
    pub fn as_seen(&self, name: &str) -> String {
        let ends = self.folder.rmatch_indices('/').map(|(end, _)| end + 1).chain([0]);
        let below =
            ends.enumerate().find_map(|(ups, end)| Some("../".repeat(ups) + name.strip_prefix(&self.folder[..end])?));
        below.filter(|seen| !seen.is_empty()).unwrap_or_else(|| "./".to_owned())
    }

    pub fn pathspecs(&self, words: &[String]) -> Result<Vec<Pathspec>, CommandError> {
        words.iter().map(|word| self.pathspec(word)).collect()
    }

    pub fn is_tracked(&self, name: &str) -> bool {
        self.local.staged.contains_key(name) || self.local.conflicts.contains_key(name)
    }

    pub fn tracked_names(&self) -> BTreeSet<String> {
        self.local.staged.keys().chain(self.local.conflicts.keys()).cloned().collect()
    }

    pub fn tracked_files(&self) -> Files {
        let mut tracked = self.files.clone();
        tracked.retain(|name, _| self.is_tracked(name));
        tracked
    }

    /// Without those that a `.gitignore` hides.
    pub fn untracked_files(&self) -> Files {
        let (ignored, mut untracked) = (Ignored::of(&self.files), self.files.clone());
        untracked.retain(|name, _| !self.is_tracked(name) && !ignored.hides(name));
        untracked
    }

    /// The files among `known` that the paths name. A path that names none is an error.
    pub fn named(&self, paths: &[Pathspec], mut known: BTreeSet<String>) -> Result<Vec<String>, CommandError> {
        if let Some(path) = paths.iter().find(|path| !known.iter().any(|name| path.covers(name))) {
            let printed = format!("pathspec '{}' did not match any file(s) known to git", path.typed);
            return Err(error(printed, self.why_unknown(path)));
        }
        known.retain(|name| any_covers(paths, name));
        Ok(known.into_iter().collect())
    }

    pub fn why_unknown(&self, path: &Pathspec) -> String {
        match self.files.keys().any(|file| path.covers(file)) {
            true => korean::untracked(&path.typed),
            false => korean::no_path(&path.typed),
        }
    }

    /// Copies files from the work tree to the index, which also marks their conflicts as resolved.
    pub fn stage(&mut self, names: &[String]) {
        for name in names {
            copy(name, &self.files, &mut self.local.staged);
            self.local.conflicts.remove(name);
        }
    }

    /// Takes the index and the work tree from the current commit to `target`, and keeps the changes to other files.
    /// Work that no commit holds is never overwritten.
    pub fn move_tree(&mut self, target: &Files, by: &str) -> Result<(), CommandError> {
        let head = self.head_files();
        let mut names = changes::names_between(&head, target);
        names.retain(|name| self.local.staged.get(name) != target.get(name));
        let is_changed = |name: &&String| {
            self.local.staged.get(*name) != head.get(*name)
                || self.files.get(*name).is_some_and(|text| Some(text) != head.get(*name))
        };
        self.refuse_to_overwrite(&names.iter().filter(is_changed).cloned().collect::<Vec<_>>(), by)?;
        for name in &names {
            copy(name, target, &mut self.files);
            copy(name, target, &mut self.local.staged);
        }
        Ok(())
    }

    pub fn refuse_to_overwrite(&self, names: &[String], by: &str) -> Result<(), CommandError> {
        let Some(first) = names.first() else { return Ok(()) };
        let (whose, remedy) = match self.is_tracked(first) || !self.files.contains_key(first) {
            true => ("Your local changes to the following", "commit your changes or stash them"),
            false => ("The following untracked working tree", "move or remove them"),
        };
        let (list, doing) = (names.join("\n\t"), if by == "checkout" { "switch branches" } else { by });
        let printed = format!(
            "{whose} files would be overwritten by {by}:\n\t{list}\nPlease {remedy} before you {doing}.\nAborting"
        );
        Err(error(printed, korean::uncommitted(first)))
    }

    /// What makes a commit of its own would take in whatever is staged.
    pub fn refuse_staged_changes(&self, by: &str) -> Result<(), CommandError> {
        self.refuse_to_overwrite(&changes::names_between(&self.head_files(), &self.local.staged), by)
    }

    /// `doing` is as `Merging`.
    pub fn refuse_conflicts(&self, doing: &str) -> Result<(), CommandError> {
        let Some(first) = self.local.conflicts.keys().next() else { return Ok(()) };
        let printed = format!(
            "error: {doing} is not possible because you have unmerged files.\nfatal: Exiting because of an unresolved conflict."
        );
        Err(super::failure(printed, korean::unresolved(first), super::FATAL))
    }

    /// Nothing else starts while a merge awaits its commit.
    pub fn refuse_open_merge(&self, doing: &str) -> Result<(), CommandError> {
        self.refuse_conflicts(doing)?;
        match self.local.merging.as_ref().is_some_and(|merging| merging.theirs.is_some()) {
            true => Err(fatal("You have not concluded your merge (MERGE_HEAD exists).", korean::OPEN_MERGE)),
            false => Ok(()),
        }
    }
}
