//! A Git repository with one branch, `main`, and one remote.

use std::rc::Rc;

use sai_kinds::names;
use sai_lang::time::Time;

use crate::store::{Files, Log};

/// The only address from which Argo CD can read.
pub const REMOTE_URL: &str = "https://git.example.com/shop.git";

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    /// Forty hexadecimal digits.
    pub id: String,
    pub time: Time,
    pub message: String,
    pub files: Files,
}

impl Commit {
    pub fn short_id(&self) -> &str {
        &self.id[..7]
    }

    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Repository {
    commits: Log<Rc<Commit>>,
    /// How many of the commits the remote has.
    pushed: usize,
    pub(crate) staged: Files,
}

impl Repository {
    /// The local history, oldest first.
    pub fn commits(&self) -> impl DoubleEndedIterator<Item = &Rc<Commit>> {
        self.commits.iter()
    }

    pub fn head(&self) -> Option<&Rc<Commit>> {
        self.commits.last()
    }

    /// The newest commit that was pushed, which is all that Argo CD can see.
    pub fn remote_head(&self) -> Option<&Rc<Commit>> {
        self.commits.get(self.pushed.checked_sub(1)?)
    }

    pub fn unpushed(&self) -> usize {
        self.commits.len() - self.pushed
    }

    pub(crate) fn commit(&mut self, message: &str, time: Time) -> Rc<Commit> {
        let parent = self.head().map_or("", |head| &head.id);
        let texts = self.staged.iter().flat_map(|(name, text)| [name.as_str(), text]);
        let hash =
            texts.chain([parent, message]).fold(time.0 as u64, |hash, text| names::hash64(hash, text.as_bytes()));
        let id = format!("{hash:016x}{:016x}{:08x}", names::hash64(hash, b"1"), names::hash64(hash, b"2") >> 32);
        let commit = Rc::new(Commit { id, time, message: message.to_owned(), files: self.staged.clone() });
        self.commits.push(commit.clone());
        commit
    }

    pub(crate) fn push(&mut self) {
        self.pushed = self.commits.len();
    }
}
