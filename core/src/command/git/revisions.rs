//! The commits and paths that a command line names.

use std::rc::Rc;

use super::covers;
use crate::cluster::Cluster;
use crate::command::CommandError;
use crate::korean::git as korean;
use crate::world::git::{Commit, Repository};

/// A commit and its parent.
pub(super) type Change = (Rc<Commit>, Option<Rc<Commit>>);

/// How many commits lead up to the one that `HEAD~2`, `origin/main` or an id names. Nothing stands for `HEAD`.
fn position(git: &Repository, revision: &str) -> Option<usize> {
    let (name, mut suffix) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
    let id = match name {
        "" if suffix.is_empty() => &git.head()?.id,
        "HEAD" | "@" | "main" => &git.head()?.id,
        "origin" | "origin/main" | "origin/HEAD" | "@{u}" | "@{upstream}" => &git.remote_head()?.id,
        id => Some(id).filter(|id| id.len() >= 4)?,
    };
    let mut position = git.commits().position(|commit| commit.id.starts_with(id))?;
    while let Some(rest) = suffix.strip_prefix(['~', '^']) {
        let (count, tail) = rest.split_at(rest.find(['~', '^']).unwrap_or(rest.len()));
        let back = if count.is_empty() { 1 } else { count.parse().ok()? };
        // `^2` is a merge's second parent, and there are no merges.
        position = position.checked_sub(back).filter(|_| back < 2 || suffix.starts_with('~'))?;
        suffix = tail;
    }
    Some(position)
}

fn find(git: &Repository, revision: &str) -> Result<usize, CommandError> {
    position(git, revision).ok_or_else(|| {
        if revision.contains(['{', '!']) || revision.starts_with(['^', ':']) || revision.starts_with("refs/") {
            return CommandError::korean(korean::unknown_spelling(revision));
        }
        let help = match git.head() {
            None => korean::NO_COMMITS.to_owned(),
            Some(_) if revision.starts_with("origin") && git.remote_head().is_none() => korean::NOT_PUSHED.to_owned(),
            Some(_) => korean::bad_revision(revision),
        };
        CommandError::new(format!("fatal: bad revision '{revision}'"), help)
    })
}

/// The commits at these positions, newest first.
fn changes(git: &Repository, positions: std::ops::Range<usize>) -> Vec<Change> {
    let commits: Vec<_> = git.commits().collect();
    positions.rev().map(|at| (commits[at].clone(), at.checked_sub(1).map(|parent| commits[parent].clone()))).collect()
}

pub(super) fn resolve(git: &Repository, revision: &str) -> Result<Change, CommandError> {
    let at = find(git, revision)?;
    Ok(changes(git, at..at + 1).remove(0))
}

/// The ends of `A..B` or `A...B`, and whether it is the latter.
fn ends(git: &Repository, word: &str) -> Result<Option<(usize, usize, bool)>, CommandError> {
    let Some((from, to)) = word.split_once("..") else { return Ok(None) };
    let symmetric = to.strip_prefix('.');
    Ok(Some((find(git, from)?, find(git, symmetric.unwrap_or(to))?, symmetric.is_some())))
}

/// The commits of a range, newest first, or else the one commit.
pub(super) fn named(git: &Repository, word: &str) -> Result<Vec<Change>, CommandError> {
    Ok(match ends(git, word)? {
        Some((from, to, true)) => changes(git, from.min(to) + 1..from.max(to) + 1),
        Some((from, to, false)) => changes(git, from + 1..to + 1),
        None => vec![resolve(git, word)?],
    })
}

/// What `git log` walks: all that leads to any of the commits, less all that leads to the start of a range.
pub(super) fn history(git: &Repository, words: &[&str]) -> Result<Vec<Change>, CommandError> {
    let (mut start, mut end) = (0, 0);
    for word in if words.is_empty() { &["HEAD"] } else { words } {
        let (first, last) = match ends(git, word)? {
            Some((from, to, true)) => (from.min(to) + 1, from.max(to)),
            Some((from, to, false)) => (from + 1, to),
            None => (0, find(git, word)?),
        };
        (start, end) = (start.max(first), end.max(last + 1));
    }
    Ok(changes(git, start..end))
}

/// The commits that `git diff` compares for this word: one, or the two ends of a range.
pub(super) fn sides(git: &Repository, word: &str) -> Result<Vec<Rc<Commit>>, CommandError> {
    let positions = match ends(git, word)? {
        Some((from, to, symmetric)) => vec![if symmetric { from.min(to) } else { from }, to],
        None => vec![find(git, word)?],
    };
    Ok(positions.into_iter().filter_map(|at| git.commits().nth(at).cloned()).collect())
}

/// Splits words into revisions, and paths of files that are there or once were.
pub(super) fn split<'a>(cluster: &Cluster, words: &'a [String]) -> (Vec<&'a str>, Vec<&'a str>) {
    let git = &cluster.git;
    let trees = || [&cluster.files, &git.staged].into_iter().chain(git.commits().map(|commit| &commit.files));
    let is_path = |word: &str| trees().flat_map(|files| files.keys()).any(|file| covers(word, file));
    words.iter().map(String::as_str).partition(|word| position(git, word).is_some() || !is_path(word))
}
