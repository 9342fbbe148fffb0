//! `git stash`.

use std::rc::Rc;

use super::clone::{Git, copy};
use super::{changes, error, failure, index, status, three_way};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;
use crate::limits;
use crate::world::git::Stash;

pub(super) fn run(git: &mut Git, args: &Args) -> CommandResult {
    let words: Vec<_> = args.positional.iter().map(String::as_str).collect();
    match words[..] {
        [] | ["push" | "save"] => save(git, args, args.value("--message")),
        ["save", message] => save(git, args, Some(message)),
        ["list"] => {
            let lines =
                git.local.stashes.iter().rev().enumerate().map(|(age, it)| format!("stash@{{{age}}}: {}\n", it.title));
            Ok(lines.collect::<String>().into())
        }
        ["clear"] => {
            git.local.stashes.clear();
            Ok(Output::default())
        }
        [verb @ ("pop" | "apply" | "drop")] => take(git, verb, "0"),
        [verb @ ("pop" | "apply" | "drop"), which] => take(git, verb, which),
        _ => Err(args.misused()),
    }
}

fn save(git: &mut Git, args: &Args, message: Option<&str>) -> CommandResult {
    git.refuse_conflicts("Stashing")?;
    let (base, mut tracked) = (git.tip()?, git.files.clone());
    // A file that only the index has dropped is about to be overwritten too.
    tracked.retain(|name, _| git.is_tracked(name) || base.files.contains_key(name));
    let untracked = if args.is_set("--include-untracked") { git.untracked_files() } else { Default::default() };
    if tracked == base.files && git.local.staged == base.files && untracked.is_empty() {
        return Ok("No local changes to save\n".to_owned().into());
    }
    if git.local.stashes.len() >= limits::MAX_REFS {
        return Err(CommandError::korean(korean::too_many_refs()));
    }
    let branch = git.local.branch().unwrap_or("(no branch)");
    let title = match message {
        Some(message) => format!("On {branch}: {message}"),
        None => format!("WIP on {branch}: {} {}", base.short_id(), base.subject()),
    };
    git.files.retain(|name, _| !untracked.contains_key(name));
    index::discard_changes(git, &base.files);
    let printed = format!("Saved working directory and index state {title}\n");
    git.local.stashes.push(Rc::new(Stash { title, base, tracked, untracked }));
    Ok(printed.into())
}

fn take(git: &mut Git, verb: &str, which: &str) -> CommandResult {
    let age = which.trim_start_matches("stash@{").trim_end_matches('}');
    let place = age.parse().ok().and_then(|age| (0..git.local.stashes.len()).rev().nth(age));
    let place = place.ok_or_else(|| failure("No stash entries found.", korean::NO_STASH, 1))?;
    let mut printed = String::new();
    if verb != "drop" {
        apply(git, &git.local.stashes[place].clone())?;
        printed = status::long(git, &[]);
    }
    if verb != "apply" {
        git.local.stashes.remove(place);
        printed += &format!("Dropped refs/stash@{{{age}}}\n");
    }
    Ok(printed.into())
}

fn apply(git: &mut Git, stash: &Stash) -> Result<(), CommandError> {
    git.refuse_conflicts("Applying a stash")?;
    if let Some(name) = stash.untracked.keys().find(|name| git.files.contains_key(*name)) {
        return Err(error(format!("{name} already exists, no checkout"), korean::taken(name)));
    }
    let merged = three_way::merge(&stash.base.files, &git.local.staged, &stash.tracked, "Stashed changes");
    let names = changes::names_between(&git.local.staged, &merged.files);
    let is_edited = |name: &&String| git.files.get(*name) != git.local.staged.get(*name);
    git.refuse_to_overwrite(&names.iter().filter(is_edited).cloned().collect::<Vec<_>>(), "merge")?;
    git.files.extend(stash.untracked.clone());
    for name in &names {
        copy(name, &merged.files, &mut git.files);
        if !git.local.staged.contains_key(name) && !merged.conflicts.contains_key(name) {
            copy(name, &merged.files, &mut git.local.staged);
        }
    }
    let Some(first) = merged.conflicts.keys().next() else { return Ok(()) };
    let help = korean::stash_conflict(first);
    git.local.conflicts = merged.conflicts;
    Err(super::on_stdout(merged.report + "The stash entry is kept in case you need it again.\n", help))
}
