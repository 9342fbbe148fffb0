//! The commits and paths that a command line names.

use std::rc::Rc;

use super::clone::Git;
use super::fatal;
use super::paths::Pathspec;
use crate::command::{Args, CommandError};
use crate::korean::git as korean;
use crate::world::git::{Commit, MAIN};

const SHORTEST_ID: usize = 4;

/// Commits as `git log` takes them: all that lead to a tip, less all that lead to a known one.
#[derive(Default)]
pub(super) struct Span {
    pub tips: Vec<Rc<Commit>>,
    pub known: Vec<Rc<Commit>>,
}

impl Git {
    /// The local branch that a name means. Tutorials say `master` for `main`.
    pub fn local_branch<'a>(&self, name: &'a str) -> &'a str {
        let is_taken = self.local.refs.branches.contains_key(name) || self.local.fetched.contains_key(name);
        if name == "master" && !is_taken && self.local.branch() != Some(name) { MAIN } else { name }
    }

    /// The branch of the remote that `origin/NAME` means, if it has been fetched.
    pub fn fetched_branch<'a>(&self, word: &'a str) -> Option<&'a str> {
        let name = word.trim_start_matches("refs/").trim_start_matches("remotes/").strip_prefix("origin/")?;
        Some(self.repository.remote_branch(name)).filter(|name| self.local.fetched.contains_key(*name))
    }

    fn by_name(&self, name: &str) -> Option<&Rc<Commit>> {
        let (refs, fetched) = (&self.local.refs, &self.local.fetched);
        let by_id = || self.repository.commits().find(|it| name.len() >= SHORTEST_ID && it.id.starts_with(name));
        match name {
            "HEAD" | "@" => self.local.tip(),
            "MERGE_HEAD" => self.local.merging.as_ref()?.theirs.as_ref(),
            "@{u}" | "@{upstream}" => fetched.get(self.local.upstream()?),
            "origin" => fetched.get(self.repository.default_branch()),
            _ => (refs.tags.get(name.trim_start_matches("refs/tags/")))
                .or_else(|| refs.branches.get(self.local_branch(name.trim_start_matches("refs/heads/"))))
                .or_else(|| fetched.get(self.fetched_branch(name)?))
                .or_else(by_id),
        }
    }

    /// The commit that `HEAD~2`, `origin/main`, a tag or an id names.
    pub fn look_up(&self, revision: &str) -> Option<Rc<Commit>> {
        let (name, mut suffix) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let mut commit = self.by_name(name)?;
        while let Some(rest) = suffix.strip_prefix(['~', '^']) {
            let (count, tail) = rest.split_at(rest.find(['~', '^']).unwrap_or(rest.len()));
            let count: usize = if count.is_empty() { 1 } else { count.parse().ok()? };
            if suffix.starts_with('~') {
                commit = (0..count).try_fold(commit, |commit, _| self.repository.parents(commit).next())?;
            } else if count > 0 {
                commit = self.repository.parents(commit).nth(count - 1)?;
            }
            suffix = tail;
        }
        Some(commit.clone())
    }

    pub fn resolve(&self, revision: &str) -> Result<Rc<Commit>, CommandError> {
        self.look_up(revision).ok_or_else(|| match revision.contains(['{', '!']) || revision.starts_with(':') {
            true => CommandError::korean(korean::unknown_spelling(revision)),
            false => fatal(format!("bad revision '{revision}'"), self.why_no_revision(revision)),
        })
    }

    pub fn why_no_revision(&self, revision: &str) -> String {
        let name = revision.strip_prefix("origin/").unwrap_or(revision);
        if self.repository.pushed(name).is_some() && !self.local.fetched.contains_key(name) {
            korean::not_fetched(name)
        } else if self.local.tip().is_none() {
            korean::NO_COMMITS.to_owned()
        } else if revision.starts_with("origin") && self.local.fetched.is_empty() {
            korean::NOT_PUSHED.to_owned()
        } else {
            korean::bad_revision(revision)
        }
    }

    /// `A..B`, `A...B` or `^A`, or else one commit with nothing known.
    pub fn span(&self, word: &str) -> Result<Span, CommandError> {
        let end = |word: &str| self.resolve(if word.is_empty() { "HEAD" } else { word });
        if let Some((one, other)) = word.split_once("...") {
            let (one, other) = (end(one)?, end(other)?);
            let known = self.repository.merge_base(&one, &other).into_iter().collect();
            return Ok(Span { tips: vec![one, other], known });
        }
        Ok(match (word.split_once(".."), word.strip_prefix('^')) {
            (Some((from, to)), _) => Span { known: vec![end(from)?], tips: vec![end(to)?] },
            (None, Some(known)) => Span { tips: Vec::new(), known: vec![self.resolve(known)?] },
            (None, None) => Span { tips: vec![self.resolve(word)?], known: Vec::new() },
        })
    }

    /// The commits of a range, newest first, or else the one commit.
    pub fn listed(&self, word: &str) -> Result<Vec<Rc<Commit>>, CommandError> {
        let Span { tips, known } = self.span(word)?;
        Ok(if word.contains("..") { self.repository.missing(&tips, &known) } else { tips })
    }

    /// Splits the arguments into revisions and paths: at `--`, or else at the first that names a file and no commit.
    pub fn revisions_and_paths<'a>(&self, args: &'a Args) -> Result<(&'a [String], Vec<Pathspec>), CommandError> {
        let is_path = |word: &String| {
            let Ok(path) = self.pathspec(word) else { return false };
            let history = self.repository.commits().map(|commit| &commit.files);
            let mut names = [&self.files, &self.local.staged].into_iter().chain(history).flat_map(|files| files.keys());
            self.look_up(word).is_none() && names.any(|name| path.covers(name))
        };
        let words = &args.positional;
        let first_path = args.dashes_at.or_else(|| words.iter().position(is_path)).unwrap_or(words.len());
        let (revisions, paths) = words.split_at(first_path);
        Ok((revisions, self.pathspecs(paths)?))
    }
}
