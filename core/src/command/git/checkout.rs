//! `git checkout` and `git switch`.

use std::rc::Rc;

use super::clone::{Git, copy};
use super::{changes, error, fatal, index, refs, status};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;
use crate::world::git::{Commit, Head};

/// Where a switch leads.
struct Destination {
    head: Head,
    /// None on a branch that has no commit yet.
    commit: Option<Rc<Commit>>,
    upstream: Option<String>,
}

impl Destination {
    fn detached(commit: Rc<Commit>) -> Destination {
        Destination { head: Head::Detached(commit.clone()), commit: Some(commit), upstream: None }
    }
}

pub(super) fn checkout(git: &mut Git, args: &Args) -> CommandResult {
    if let Some(name) = args.value("-b").or(args.value("-B")) {
        return go(git, args, new_branch(git, args, name, args.value("-B").is_some())?);
    }
    if let ([word], None | Some(1)) = (&args.positional[..], args.dashes_at)
        && let Some(found) = destination(git, args, word)
    {
        return go(git, args, found);
    }
    args.required(0)?;
    let source = args.positional.first().filter(|_| args.dashes_at != Some(0)).and_then(|word| git.look_up(word));
    let paths = git.pathspecs(&args.positional[usize::from(source.is_some())..])?;
    let Some(source) = source else {
        let is_branch_meant = args.dashes_at.is_none() && !git.files.keys().any(|name| paths[0].covers(name));
        let restored = index::restore_from_index(git, args, &paths);
        return restored.map_err(|failure| match is_branch_meant {
            true => CommandError { help: why_no_branch(git, &paths[0].typed), ..failure },
            false => failure,
        });
    };
    let names = git.named(&paths, source.files.keys().cloned().collect())?;
    names.iter().for_each(|name| copy(name, &source.files, &mut git.files));
    git.stage(&names);
    Ok(Output::default())
}

pub(super) fn switch(git: &mut Git, args: &Args) -> CommandResult {
    if let Some(name) = args.value("--create").or(args.value("--force-create")) {
        return go(git, args, new_branch(git, args, name, args.value("--force-create").is_some())?);
    }
    let [word] = &args.positional[..] else { return Err(args.misused()) };
    let missing = || fatal(format!("invalid reference: {word}"), why_no_branch(git, word));
    let found = destination(git, args, word).ok_or_else(missing)?;
    if matches!(found.head, Head::Detached(_)) && !args.is_set("--detach") {
        return Err(fatal(format!("a branch is expected, got commit '{word}'"), korean::NOT_A_BRANCH));
    }
    go(git, args, found)
}

fn why_no_branch(git: &Git, name: &str) -> String {
    if git.repository.pushed(name).is_some() { korean::not_fetched(name) } else { korean::no_branch(name) }
}

fn new_branch(git: &Git, args: &Args, name: &str, may_replace: bool) -> Result<Destination, CommandError> {
    refs::check_new_branch(git, name, may_replace)?;
    let (commit, upstream) = match &args.positional[..] {
        [] => (git.local.tip().cloned(), None),
        [start] => (Some(git.resolve(start)?), git.fetched_branch(start).map(str::to_owned)),
        _ => return Err(args.misused()),
    };
    Ok(Destination { head: Head::Branch(name.to_owned()), commit, upstream })
}

/// A branch that only the remote has is made here, and follows it.
fn destination(git: &Git, args: &Args, word: &str) -> Option<Destination> {
    let name = match (word, &git.local.previous_head) {
        ("-", Some(Head::Branch(previous))) => previous,
        ("-", Some(Head::Detached(previous))) => return Some(Destination::detached(previous.clone())),
        ("HEAD", _) => git.local.branch().unwrap_or(word),
        _ if args.is_set("--track") => git.fetched_branch(word)?,
        _ => git.local_branch(word),
    };
    let head = Head::Branch(name.to_owned());
    match (git.local.refs.branches.get(name), git.local.fetched.get(name)) {
        _ if args.is_set("--detach") => git.look_up(word).map(Destination::detached),
        (Some(tip), _) => Some(Destination { head, commit: Some(tip.clone()), upstream: None }),
        (None, Some(tip)) => Some(Destination { head, commit: Some(tip.clone()), upstream: Some(name.to_owned()) }),
        (None, None) => git.look_up(word).map(Destination::detached),
    }
}

fn go(git: &mut Git, args: &Args, Destination { head, commit, upstream }: Destination) -> CommandResult {
    let files = commit.as_ref().map(|commit| commit.files.clone()).unwrap_or_default();
    if args.is_set("--force") {
        index::discard_changes(git, &files);
    } else if let Some(name) = git.local.conflicts.keys().next() {
        return Err(error("you need to resolve your current index first", korean::unresolved(name)));
    } else {
        git.move_tree(&files, "checkout")?;
    }
    let is_new = matches!(&head, Head::Branch(name) if !git.local.refs.branches.contains_key(name));
    let left = std::mem::replace(&mut git.local.head, head.clone());
    let is_staying = left == head;
    git.local.previous_head = Some(left);
    git.local.merging = None;
    commit.into_iter().for_each(|commit| git.move_tip(commit));
    let tracked = git.tracked_files();
    let carried = changes::between(&files, &tracked);
    let mut printed: String =
        carried.iter().map(|change| format!("{}\t{}\n", change.status().0, change.name)).collect();
    let name = match head {
        Head::Branch(name) => name,
        Head::Detached(commit) => {
            let remark = format!("HEAD is now at {} {}\n", commit.short_id(), commit.subject());
            return Ok(super::remarked(remark, Output::hinted(printed, korean::DETACHED.to_owned())));
        }
    };
    printed += &match upstream {
        Some(upstream) => refs::track(git, &name, &upstream),
        None => status::Tracking::of(git, &name).map(|tracking| tracking.sentence()).unwrap_or_default(),
    };
    let how = match (is_staying, is_new) {
        (true, _) => "Already on",
        (false, true) => "Switched to a new branch",
        (false, false) => "Switched to branch",
    };
    Ok(super::remarked(format!("{how} '{name}'\n"), printed.into()))
}
