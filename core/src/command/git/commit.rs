//! `git commit`.

use std::rc::Rc;

use super::clone::{Git, copy};
use super::{changes, failure, fatal, status};
use crate::command::{Args, CommandResult};
use crate::korean::git as korean;
use crate::store::Files;
use crate::world::git::Commit;

pub(super) fn run(git: &mut Git, args: &Args) -> CommandResult {
    let paths = git.pathspecs(&args.positional)?;
    let theirs = git.local.merging.as_ref().and_then(|merging| merging.theirs.clone());
    let amended = if args.is_set("--amend") { Some(git.tip()?) } else { None };
    if let Some(path) = paths.first().filter(|_| args.is_set("--all")) {
        return Err(fatal(format!("paths '{} ...' with -a does not make sense", path.typed), korean::PATHS_WITH_ALL));
    }
    if theirs.is_some() && !paths.is_empty() {
        return Err(fatal("cannot do a partial commit during a merge.", korean::OPEN_MERGE));
    }
    if theirs.is_some() && amended.is_some() {
        return Err(fatal("You are in the middle of a merge -- cannot amend.", korean::OPEN_MERGE));
    }
    // A commit of some paths starts from the last commit, and leaves all else that is staged for the next.
    let mut files = if paths.is_empty() { git.local.staged.clone() } else { git.head_files() };
    let taken = if args.is_set("--all") || !paths.is_empty() {
        git.named(&paths, git.tracked_names().into_iter().chain(files.keys().cloned()).collect())?
    } else {
        git.refuse_conflicts("Committing")?;
        Vec::new()
    };
    taken.iter().for_each(|name| copy(name, &git.files, &mut files));
    if files == git.head_files() && theirs.is_none() && amended.is_none() && !args.is_set("--allow-empty") {
        return Err(super::on_stdout(status::long(git, &[]), korean::NOTHING_TO_COMMIT));
    }
    let typed = args.values("--message").collect::<Vec<_>>().join("\n\n");
    let prepared =
        git.local.merging.as_ref().map(|merging| &merging.message).or(amended.as_ref().map(|it| &it.message));
    let message = prepared.filter(|_| args.value("--message").is_none()).unwrap_or(&typed).trim().to_owned();
    if message.is_empty() {
        return Err(failure("Aborting commit due to empty commit message.", korean::NO_MESSAGE, 1));
    }
    let parents: Vec<_> = match &amended {
        Some(amended) => git.repository.parents(amended).cloned().collect(),
        None => git.local.tip().cloned().into_iter().chain(theirs).collect(),
    };
    let output = record(git, &parents, files, &message)?;
    git.stage(&taken);
    git.local.merging = None;
    Ok(output)
}

/// Makes a commit the tip of the current branch, and prints its summary.
pub(super) fn record(git: &mut Git, parents: &[Rc<Commit>], files: Files, message: &str) -> CommandResult {
    let commit = git.make_commit(parents, files, message)?;
    git.move_tip(commit.clone());
    let branch = git.local.branch().unwrap_or("detached HEAD");
    let root = if commit.is_root() { " (root-commit)" } else { "" };
    let mut printed = format!("[{branch}{root} {}] {}\n", commit.short_id(), commit.subject());
    if !commit.is_merge() {
        printed += &changes::commit_summary(&git.first_parent_files(&commit), &commit.files);
    }
    Ok(printed.into())
}
