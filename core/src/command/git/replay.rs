//! The commands that make a commit's change again, or take it back: `revert`, `cherry-pick` and `rebase`.
//!
//! Where git would stop halfway at a conflict, these leave the files as they were.

use std::rc::Rc;

use super::clone::Git;
use super::{FATAL, changes, commit, error, failure, on_stdout, status, three_way};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;
use crate::store::Files;
use crate::world::git::Commit;

/// `onto` with the change from `before` to `after`.
fn changed(
    onto: &Files,
    (before, after): (&Files, &Files),
    commit: &Commit,
    verb: &str,
) -> Result<Files, CommandError> {
    let merged = three_way::merge(before, onto, after, commit.short_id());
    match merged.conflicts.keys().next() {
        None => Ok(merged.files),
        Some(name) => {
            let printed =
                format!("{}error: could not {verb} {}... {}", merged.report, commit.short_id(), commit.subject());
            Err(failure(
                printed,
                if verb == "revert" { korean::revert_conflict(name) } else { korean::pick_conflict(name) },
                1,
            ))
        }
    }
}

/// The commits that the arguments name. Those of a range come newest first.
fn named(git: &Git, args: &Args) -> Result<Vec<Vec<Rc<Commit>>>, CommandError> {
    args.required(0)?;
    let lists = args.positional.iter().map(|word| git.listed(word)).collect::<Result<Vec<_>, _>>()?;
    if lists.iter().all(Vec::is_empty) {
        return Err(failure("error: empty commit set passed", korean::EMPTY_RANGE, FATAL));
    }
    Ok(lists)
}

/// The files that a commit is a change to. For a merge, `-m` says which parent's.
fn parent_files(git: &Git, args: &Args, commit: &Commit) -> Result<Files, CommandError> {
    let refused =
        |what: String| failure(format!("error: commit {} {what}", commit.id), korean::MERGE_NEEDS_MAINLINE, FATAL);
    match args.number("--mainline")? {
        None if commit.is_merge() => Err(refused("is a merge but no -m option was given.".to_owned())),
        None => Ok(git.first_parent_files(commit)),
        Some(number) => {
            let parent = (1..).zip(git.repository.parents(commit)).find(|(place, _)| *place == number);
            parent
                .map(|(_, parent)| parent.files.clone())
                .ok_or_else(|| refused(format!("does not have parent {number}")))
        }
    }
}

/// As in git, the reverts before one that fails stay.
pub(super) fn revert(git: &mut Git, args: &Args) -> CommandResult {
    git.refuse_open_merge("Reverting")?;
    super::each(&named(git, args)?.concat(), |commit| {
        let parent = parent_files(git, args, commit)?;
        let message = format!("Revert \"{}\"\n\nThis reverts commit {}.", commit.subject(), commit.id);
        apply(git, args, (&commit.files, &parent), commit, ("revert", &message))
    })
}

pub(super) fn cherry_pick(git: &mut Git, args: &Args) -> CommandResult {
    git.refuse_open_merge("Cherry-picking")?;
    let commits: Vec<_> = named(git, args)?.into_iter().flat_map(|list| list.into_iter().rev()).collect();
    super::each(&commits, |commit| {
        let parent = parent_files(git, args, commit)?;
        apply(git, args, (&parent, &commit.files), commit, ("apply", &commit.message))
    })
}

fn apply(
    git: &mut Git,
    args: &Args,
    change: (&Files, &Files),
    of: &Commit,
    (verb, message): (&str, &str),
) -> CommandResult {
    let tip = git.tip()?;
    if !args.is_set("--no-commit") {
        git.refuse_staged_changes("merge")?;
    }
    let files = changed(&git.local.staged, change, of, verb)?;
    let names = changes::names_between(&git.local.staged, &files);
    let is_edited = |name: &&String| git.files.get(*name) != git.local.staged.get(*name);
    git.refuse_to_overwrite(&names.iter().filter(is_edited).cloned().collect::<Vec<_>>(), "merge")?;
    let output = match args.is_set("--no-commit") {
        true => Output::default(),
        false if names.is_empty() => return Err(on_stdout(status::long(git, &[]), korean::ALREADY_THERE)),
        false => commit::record(git, &[tip], files.clone(), message)?,
    };
    names.iter().for_each(|name| super::clone::copy(name, &files, &mut git.files));
    git.stage(&names);
    Ok(output)
}

pub(super) fn rebase(git: &mut Git, args: &Args) -> CommandResult {
    git.refuse_open_merge("Rebasing")?;
    let onto = match &args.positional[..] {
        [] if git.local.upstream().is_some() => git.resolve("@{u}")?,
        [word] => git.resolve(word)?,
        _ => return Err(args.misused()),
    };
    rebase_onto(git, onto)
}

pub(super) fn rebase_onto(git: &mut Git, onto: Rc<Commit>) -> CommandResult {
    let tip = git.tip()?;
    let mut edited = changes::names_between(&tip.files, &git.local.staged);
    edited.extend(changes::names_between(&git.local.staged, &git.tracked_files()));
    if let Some(name) = edited.first() {
        return Err(error("cannot rebase: You have unstaged changes.", korean::uncommitted(name)));
    }
    let branch = git.local.branch().unwrap_or("HEAD").to_owned();
    if git.repository.contains(&tip, &onto) {
        return Ok(format!("Current branch {branch} is up to date.\n").into());
    }
    let own = git.repository.missing([&tip], [&onto]);
    // All are tried first, so that a conflict leaves no commit behind.
    let (mut files, mut picks) = (onto.files.clone(), Vec::new());
    for commit in own.iter().rev().filter(|commit| !commit.is_merge()) {
        let next = changed(&files, (&git.first_parent_files(commit), &commit.files), commit, "apply")?;
        if next != files {
            picks.push((next.clone(), &commit.message));
        }
        files = next;
    }
    let new_tip =
        picks.into_iter().try_fold(onto, |parent, (files, message)| git.make_commit(&[parent], files, message))?;
    git.move_tree(&files, "checkout")?;
    git.move_tip(new_tip);
    Ok(super::remarked(format!("Successfully rebased and updated refs/heads/{branch}.\n"), Output::default()))
}
