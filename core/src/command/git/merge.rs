//! `git merge`.

use std::rc::Rc;

use super::clone::{Git, copy};
use super::{changes, failure, fatal, on_stdout, three_way};
use crate::command::{Args, CommandResult, Output};
use crate::korean::git as korean;
use crate::world::git::{Commit, Merging};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// A fast-forward where one is possible, else a merge commit.
    Any,
    FastForwardOnly,
    AlwaysCommit,
    Squash,
}

/// What is merged into the current branch.
pub(super) struct Incoming {
    pub commit: Rc<Commit>,
    /// Names it in conflict markers.
    pub label: String,
    pub message: String,
}

/// `what` is as `branch 'next'`.
pub(super) fn default_message(git: &Git, what: &str) -> String {
    match git.local.branch().unwrap_or("HEAD") {
        "main" | "master" => format!("Merge {what}"),
        branch => format!("Merge {what} into {branch}"),
    }
}

pub(super) fn run(git: &mut Git, args: &Args) -> CommandResult {
    if args.is_set("--abort") || args.is_set("--continue") {
        let Some(Merging { theirs: Some(theirs), message }) = git.local.merging.clone() else {
            return Err(fatal("There is no merge in progress (MERGE_HEAD missing).", korean::NO_MERGE));
        };
        return if args.is_set("--abort") { Ok(abort(git)) } else { conclude(git, theirs, &message) };
    }
    git.refuse_open_merge("Merging")?;
    let word = match &args.positional[..] {
        [] => format!("origin/{}", git.local.upstream().ok_or_else(|| args.misused())?),
        [word] => word.clone(),
        _ => return Err(args.misused()),
    };
    let missing = || failure(format!("merge: {word} - not something we can merge"), git.why_no_revision(&word), 1);
    let commit = git.look_up(&word).ok_or_else(missing)?;
    let noun = match &word {
        name if git.local.refs.tags.contains_key(name) => "tag",
        name if git.local.refs.branches.contains_key(git.local_branch(name)) => "branch",
        name if git.fetched_branch(name).is_some() => "remote-tracking branch",
        _ => "commit",
    };
    let message =
        args.value("--message").map_or_else(|| default_message(git, &format!("{noun} '{word}'")), str::to_owned);
    let styles = [("--squash", Style::Squash), ("--ff-only", Style::FastForwardOnly), ("--no-ff", Style::AlwaysCommit)];
    let style = styles.into_iter().find(|(flag, _)| args.is_set(flag)).map_or(Style::Any, |(_, style)| style);
    merge(git, Incoming { commit, label: word, message }, style)
}

pub(super) fn merge(
    git: &mut Git,
    Incoming { commit: theirs, label, message }: Incoming,
    style: Style,
) -> CommandResult {
    let Some(ours) = git.local.tip().cloned() else {
        git.move_tree(&theirs.files, "merge")?;
        git.move_tip(theirs);
        return Ok(Output::default());
    };
    let Some(base) = git.repository.merge_base(&ours, &theirs) else {
        return Err(fatal("refusing to merge unrelated histories", korean::UNRELATED));
    };
    if base == theirs {
        return Ok("Already up to date.\n".to_owned().into());
    }
    if base == ours && matches!(style, Style::Any | Style::FastForwardOnly) {
        git.move_tree(&theirs.files, "merge")?;
        git.move_tip(theirs.clone());
        let summary = changes::merge_summary(&ours.files, &theirs.files);
        return Ok(format!("Updating {}..{}\nFast-forward\n{summary}", ours.short_id(), theirs.short_id()).into());
    }
    if style == Style::FastForwardOnly {
        return Err(fatal("Not possible to fast-forward, aborting.", korean::DIVERGED));
    }
    git.refuse_staged_changes("merge")?;
    let three_way::Merged { files, conflicts, report } =
        three_way::merge(&base.files, &ours.files, &theirs.files, &label);
    git.move_tree(&files, "merge")?;
    git.local.merging =
        Some(Merging { theirs: (style != Style::Squash).then(|| theirs.clone()), message: message.clone() });
    if let Some(first) = conflicts.keys().next() {
        let help = korean::unresolved(first);
        conflicts.keys().for_each(|name| copy(name, &ours.files, &mut git.local.staged));
        git.local.conflicts = conflicts;
        return Err(on_stdout(report + "Automatic merge failed; fix conflicts and then commit the result.\n", help));
    }
    if style == Style::Squash {
        return Ok(Output::hinted(report + "Squash commit -- not updating HEAD\n", korean::SQUASHED.to_owned()));
    }
    conclude(git, theirs, &message)?;
    Ok(format!("{report}Merge made by the 'ort' strategy.\n{}", changes::merge_summary(&ours.files, &files)).into())
}

fn conclude(git: &mut Git, theirs: Rc<Commit>, message: &str) -> CommandResult {
    git.refuse_conflicts("Committing")?;
    let output = super::commit::record(git, &[git.tip()?, theirs], git.local.staged.clone(), message)?;
    git.local.merging = None;
    Ok(output)
}

/// Only what the merge touched goes back, so changes from before it stay.
fn abort(git: &mut Git) -> Output {
    let head = git.head_files();
    let conflicts = std::mem::take(&mut git.local.conflicts);
    for name in changes::names_between(&head, &git.local.staged).iter().chain(conflicts.keys()) {
        copy(name, &head, &mut git.files);
    }
    git.local.staged = head;
    git.local.merging = None;
    Output::default()
}
