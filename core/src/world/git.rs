//! Git's data: every commit that anybody made, the one remote, and the clones of it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::store::{Files, Log};
use sai_kinds::names;
use sai_lang::time::Time;

/// The address that the remote goes by until somebody names another.
pub const REMOTE_URL: &str = "https://git.example.com/shop.git";
pub const MAIN: &str = "main";
/// In a container, this file names the state of its folder's clone. So a clone goes wherever its folder is copied.
pub(crate) const CLONE_FILE: &str = ".git/clone";
/// Where `kubectl edit` keeps its files. Git never sees them.
pub const SCRATCH_FOLDER: &str = ".kubectl-edit/";
const MASTER: &str = "master";
/// The shortest part of an id that Argo CD takes for one.
const SHORT_ID: usize = 7;

#[derive(Clone, Debug)]
pub struct Commit {
    /// Forty hexadecimal digits.
    pub id: String,
    /// Its place among [`Repository::commits`], which is after its parents'.
    pub number: usize,
    /// By number, so that dropping a long history does not recurse.
    parents: Vec<usize>,
    pub time: Time,
    pub message: String,
    pub files: Files,
}

impl PartialEq for Commit {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Commit {
    pub fn short_id(&self) -> &str {
        &self.id[..SHORT_ID]
    }

    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    pub fn is_root(&self) -> bool {
        self.parents.is_empty()
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

pub type Tips = BTreeMap<String, Rc<Commit>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Refs {
    pub branches: Tips,
    pub tags: Tips,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    /// The branch has no entry until its first commit.
    Branch(String),
    Detached(Rc<Commit>),
}

/// Which sides of a merge have the file that they disagree on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Conflict {
    BothModified,
    BothAdded,
    DeletedByUs,
    DeletedByThem,
}

/// A merge that awaits its commit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Merging {
    /// None for a squash, whose commit has one parent.
    pub theirs: Option<Rc<Commit>>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stash {
    pub title: String,
    pub base: Rc<Commit>,
    /// The tracked files of the work tree.
    pub tracked: Files,
    pub untracked: Files,
}

/// What one clone keeps in its `.git` folder, apart from the commits.
#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    pub head: Head,
    pub(crate) previous_head: Option<Head>,
    pub(crate) refs: Refs,
    /// The remote's branches as they were last seen: `origin/NAME`.
    pub(crate) fetched: Tips,
    /// The remote branch that each local one follows.
    pub(crate) upstreams: BTreeMap<String, String>,
    pub(crate) staged: Files,
    pub(crate) conflicts: BTreeMap<String, Conflict>,
    pub(crate) merging: Option<Merging>,
    /// Oldest first.
    pub(crate) stashes: Vec<Rc<Stash>>,
    pub(crate) settings: BTreeMap<String, String>,
}

impl Default for Local {
    fn default() -> Self {
        Local {
            head: Head::Branch(MAIN.to_owned()),
            previous_head: None,
            refs: Refs::default(),
            fetched: Tips::new(),
            upstreams: [(MAIN.to_owned(), MAIN.to_owned())].into(),
            staged: Files::new(),
            conflicts: BTreeMap::new(),
            merging: None,
            stashes: Vec::new(),
            settings: BTreeMap::new(),
        }
    }
}

impl Local {
    /// The commit that is checked out.
    pub fn tip(&self) -> Option<&Rc<Commit>> {
        match &self.head {
            Head::Branch(name) => self.refs.branches.get(name),
            Head::Detached(commit) => Some(commit),
        }
    }

    pub fn branch(&self) -> Option<&str> {
        match &self.head {
            Head::Branch(name) => Some(name),
            Head::Detached(_) => None,
        }
    }

    /// The remote branch that the current one follows.
    pub fn upstream(&self) -> Option<&str> {
        self.upstreams.get(self.branch()?).map(String::as_str)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Repository {
    commits: Log<Rc<Commit>>,
    remote: Rc<Refs>,
    /// The numbers of the commits that were ever pushed.
    published: Rc<BTreeSet<usize>>,
    /// The learner's clone.
    pub local: Rc<Local>,
    /// Every state that a container's clone has been in.
    container_clones: Log<Rc<Local>>,
}

impl Repository {
    /// Every commit of every clone, in the order in which they were made.
    pub fn commits(&self) -> impl DoubleEndedIterator<Item = &Rc<Commit>> {
        self.commits.iter()
    }

    pub(crate) fn commit_count(&self) -> usize {
        self.commits.len()
    }

    /// The commit that the learner has checked out.
    pub fn head(&self) -> Option<&Rc<Commit>> {
        self.local.tip()
    }

    pub fn remote(&self) -> &Refs {
        &self.remote
    }

    /// The branch that the remote's `HEAD` names.
    pub fn default_branch(&self) -> &'static str {
        let has = |name| self.remote.branches.contains_key(name);
        if has(MASTER) && !has(MAIN) { MASTER } else { MAIN }
    }

    /// The tip of the remote's default branch.
    pub fn remote_head(&self) -> Option<&Rc<Commit>> {
        self.remote.branches.get(self.default_branch())
    }

    /// The remote branch that a name means. `HEAD` means the default one, and so does `master` unless it was pushed.
    pub fn remote_branch<'a>(&self, name: &'a str) -> &'a str {
        match name {
            "" | "HEAD" => self.default_branch(),
            MASTER if !self.remote.branches.contains_key(MASTER) => MAIN,
            _ => name,
        }
    }

    /// The commit that a branch, a tag or an id names on the remote, which is all that Argo CD can see.
    pub fn pushed(&self, revision: &str) -> Option<&Rc<Commit>> {
        let branch = |name| self.remote.branches.get(self.remote_branch(name));
        if let Some(name) = revision.strip_prefix("refs/heads/") {
            return branch(name);
        }
        let by_id = || {
            let mut published = self.published.iter().rev().filter_map(|number| self.commits.get(*number));
            published.find(|commit| revision.len() >= SHORT_ID && commit.id.starts_with(revision))
        };
        let tag = revision.strip_prefix("refs/tags/").unwrap_or(revision);
        branch(revision).or_else(|| self.remote.tags.get(tag)).or_else(by_id)
    }

    /// How many of the learner's commits the branch's counterpart lacks, or the whole remote if there is none.
    pub fn unpushed(&self) -> usize {
        match self.counterpart() {
            Some(theirs) => self.missing(self.head(), [theirs]).len(),
            None => self.missing(self.head(), self.remote.branches.values()).len(),
        }
    }

    /// How many commits somebody else has pushed to the learner's branch.
    pub fn unpulled(&self) -> usize {
        self.missing(self.counterpart(), self.head()).len()
    }

    fn counterpart(&self) -> Option<&Rc<Commit>> {
        self.remote.branches.get(self.local.upstream().or(self.local.branch())?)
    }

    /// Whether the commits, the remote and the learner's clone are as they were in an earlier state of the same run.
    pub fn is_as(&self, earlier: &Repository) -> bool {
        self.commits.len() == earlier.commits.len() && self.remote == earlier.remote && self.local == earlier.local
    }

    pub fn parents<'a>(&'a self, commit: &'a Commit) -> impl Iterator<Item = &'a Rc<Commit>> {
        commit.parents.iter().filter_map(|number| self.commits.get(*number))
    }

    fn reachable<'a>(&self, tips: impl IntoIterator<Item = &'a Rc<Commit>>) -> BTreeSet<usize> {
        let mut pending: Vec<usize> = tips.into_iter().map(|tip| tip.number).collect();
        let mut found = BTreeSet::new();
        while let Some(number) = pending.pop() {
            if found.insert(number) {
                pending.extend(self.commits.get(number).into_iter().flat_map(|commit| &commit.parents));
            }
        }
        found
    }

    /// The commits that lead to `tips` and to none of `known`, newest first.
    pub fn missing<'a>(
        &self,
        tips: impl IntoIterator<Item = &'a Rc<Commit>>,
        known: impl IntoIterator<Item = &'a Rc<Commit>>,
    ) -> Vec<Rc<Commit>> {
        let numbers = &self.reachable(tips) - &self.reachable(known);
        numbers.into_iter().rev().filter_map(|number| self.commits.get(number).cloned()).collect()
    }

    /// Whether `commit` is `tip` or leads to it.
    pub(crate) fn contains(&self, tip: &Rc<Commit>, commit: &Commit) -> bool {
        self.reachable([tip]).contains(&commit.number)
    }

    pub(crate) fn merge_base(&self, one: &Rc<Commit>, other: &Rc<Commit>) -> Option<Rc<Commit>> {
        self.commits.get(*(&self.reachable([one]) & &self.reachable([other])).last()?).cloned()
    }

    pub(crate) fn commit(&mut self, parents: &[Rc<Commit>], files: Files, message: &str, time: Time) -> Rc<Commit> {
        let parent_ids: String = parents.iter().map(|parent| parent.id.as_str()).collect();
        let texts = files.iter().flat_map(|(name, text)| [name.as_str(), text]).chain([parent_ids.as_str(), message]);
        let hash = texts.fold(time.0 as u64, |hash, text| names::hash64(hash, text.as_bytes()));
        let id = format!("{hash:016x}{:016x}{:08x}", names::hash64(hash, b"1"), names::hash64(hash, b"2") >> 32);
        if let Some(same) = self.commits().rev().take_while(|made| made.time == time).find(|made| made.id == id) {
            return same.clone();
        }
        let parents = parents.iter().map(|parent| parent.number).collect();
        let commit = Rc::new(Commit { id, number: self.commits.len(), parents, time, message: message.into(), files });
        self.commits.push(commit.clone());
        commit
    }

    /// A new clone, in which `revision` is checked out at `commit`.
    pub(crate) fn fresh_clone(&self, revision: &str, commit: Option<&Rc<Commit>>) -> Local {
        let mut local = Local { fetched: self.remote.branches.clone(), ..Local::default() };
        local.refs.tags = self.remote.tags.clone();
        let Some(commit) = commit else { return local };
        let branch = self.remote_branch(revision).to_owned();
        local.staged = commit.files.clone();
        local.head = Head::Detached(commit.clone());
        if let Some(seen) = local.fetched.get_mut(&branch) {
            *seen = commit.clone();
            local.refs.branches.insert(branch.clone(), commit.clone());
            local.upstreams = [(branch.clone(), branch.clone())].into();
            local.head = Head::Branch(branch);
        }
        local
    }

    /// The files of a new clone of a pushed revision, in which a container can go on with `git`.
    pub fn cloned_files(&self, revision: &str) -> Option<Files> {
        let commit = self.pushed(revision)?;
        let mut files = commit.files.clone();
        files.insert(CLONE_FILE.to_owned(), format!("{} {revision}", commit.id).into());
        Some(files)
    }

    /// The clone that a [`CLONE_FILE`] names: a kept one by its place, or a new one by its commit and revision.
    pub(crate) fn container_clone(&self, note: &str) -> Option<Local> {
        match note.split_once(' ') {
            Some((id, revision)) => Some(self.fresh_clone(revision, Some(self.pushed(id)?))),
            None => self.container_clones.get(note.parse().ok()?).map(|kept| Local::clone(kept)),
        }
    }

    /// Returns the text of its [`CLONE_FILE`].
    pub(crate) fn keep_container_clone(&mut self, local: Local) -> String {
        if self.container_clones.last().is_none_or(|last| **last != local) {
            self.container_clones.push(Rc::new(local));
        }
        (self.container_clones.len() - 1).to_string()
    }

    /// Moves a branch or a tag of the remote, or deletes it.
    pub(crate) fn publish(&mut self, target: &RefName, commit: Option<Rc<Commit>>) {
        let reachable = self.reachable(&commit);
        Rc::make_mut(&mut self.published).extend(reachable);
        let tips = target.tips_mut(Rc::make_mut(&mut self.remote));
        match commit {
            Some(commit) => tips.insert(target.name().to_owned(), commit),
            None => tips.remove(target.name()),
        };
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum RefName {
    Branch(String),
    Tag(String),
}

impl RefName {
    pub fn name(&self) -> &str {
        let (RefName::Branch(name) | RefName::Tag(name)) = self;
        name
    }

    /// As `refs/heads/main`.
    pub fn full_name(&self) -> String {
        match self {
            RefName::Branch(name) => format!("refs/heads/{name}"),
            RefName::Tag(name) => format!("refs/tags/{name}"),
        }
    }

    pub(crate) fn tip<'a>(&self, refs: &'a Refs) -> Option<&'a Rc<Commit>> {
        match self {
            RefName::Branch(name) => refs.branches.get(name),
            RefName::Tag(name) => refs.tags.get(name),
        }
    }

    fn tips_mut<'a>(&self, refs: &'a mut Refs) -> &'a mut Tips {
        match self {
            RefName::Branch(_) => &mut refs.branches,
            RefName::Tag(_) => &mut refs.tags,
        }
    }
}

/// What one push did to one branch or tag of the remote.
#[derive(Clone, Debug, PartialEq)]
pub struct Push {
    pub target: RefName,
    /// None when the push created it.
    pub before: Option<Rc<Commit>>,
    /// None when the push deleted it.
    pub after: Option<Rc<Commit>>,
}
