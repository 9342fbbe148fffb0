//! The commands that move files between the work tree, the index and a commit: `add`, `rm`, `mv`, `restore`, `reset`.

use std::rc::Rc;

use super::clone::{Git, copy};
use super::paths::{Ignored, Pathspec, any_covers};
use super::{changes, error, failure, fatal, status};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;
use crate::store::Files;
use crate::world::git::Commit;

fn no_match(git: &Git, path: &Pathspec) -> CommandError {
    fatal(format!("pathspec '{}' did not match any files", path.typed), git.why_unknown(path))
}

pub(super) fn add(git: &mut Git, args: &Args) -> CommandResult {
    let paths = git.pathspecs(&args.positional)?;
    if paths.is_empty() && !args.is_set("--all") && !args.is_set("--update") {
        return Ok(Output::hinted("Nothing specified, nothing added.".to_owned(), korean::NOTHING_NAMED.to_owned()));
    }
    let mut known = git.tracked_names();
    known.extend(git.files.keys().filter(|_| !args.is_set("--update")).cloned());
    if let Some(path) = paths.iter().find(|path| !path.path.is_empty() && !known.iter().any(|name| path.covers(name))) {
        return Err(no_match(git, path));
    }
    let ignored = Ignored::of(&git.files);
    known.retain(|name| {
        any_covers(&paths, name) && (git.is_tracked(name) || args.is_set("--force") || !ignored.hides(name))
    });
    let names: Vec<_> = known.into_iter().collect();
    git.stage(&names);
    let is_hidden = |path: &&Pathspec| {
        let as_typed = if git.files.contains_key(&path.path) { path.path.clone() } else { format!("{}/.", path.path) };
        !path.path.is_empty() && ignored.hides(&as_typed) && !names.iter().any(|name| path.covers(name))
    };
    match paths.iter().find(is_hidden) {
        Some(path) => {
            let printed = format!("The following paths are ignored by one of your .gitignore files:\n{}", path.path);
            Err(failure(printed, korean::ignored(&path.typed), 1))
        }
        None => Ok(Output::default()),
    }
}

pub(super) fn remove(git: &mut Git, args: &Args) -> CommandResult {
    args.required(0)?;
    let (paths, mut tracked) = (git.pathspecs(&args.positional)?, git.tracked_names());
    for path in &paths {
        if !tracked.iter().any(|name| path.covers(name)) && !args.is_set("--ignore-unmatch") {
            return Err(no_match(git, path));
        }
        if !args.is_set("-r") && tracked.iter().any(|name| path.is_folder_of(name)) {
            return Err(fatal(format!("not removing '{}' recursively without -r", path.typed), korean::FOLDER_NEEDS_R));
        }
    }
    tracked.retain(|name| any_covers(&paths, name));
    let (head, keeps_file) = (git.head_files(), args.is_set("--cached"));
    for name in tracked.iter().filter(|name| !args.is_set("--force") && !git.local.conflicts.contains_key(*name)) {
        let Some(text) = git.files.get(name) else { continue };
        let staged = git.local.staged.get(name);
        let loss = match (staged != head.get(name), staged != Some(text)) {
            (true, true) => "staged content different from both the\nfile and the HEAD",
            (true, false) if !keeps_file => "changes staged in the index",
            (false, true) if !keeps_file => "local modifications",
            _ => continue,
        };
        return Err(error(format!("the following file has {loss}:\n    {name}"), korean::uncommitted(name)));
    }
    for name in &tracked {
        git.local.staged.remove(name);
        git.local.conflicts.remove(name);
    }
    git.files.retain(|name, _| keeps_file || !tracked.contains(name));
    Ok(tracked.iter().map(|name| format!("rm '{name}'\n")).collect::<String>().into())
}

pub(super) fn rename(git: &mut Git, args: &Args) -> CommandResult {
    args.required(1)?;
    let paths = git.pathspecs(&args.positional)?;
    let Some((target, sources)) = paths.split_last() else { return Err(args.misused()) };
    let is_into_folder = target.typed.ends_with('/') || git.files.keys().any(|name| target.is_folder_of(name));
    if sources.len() > 1 && !is_into_folder {
        return Err(fatal(
            format!("destination '{}' is not a directory", target.typed),
            korean::no_path(&target.typed),
        ));
    }
    let mut moves = Vec::new();
    for source in sources {
        let refused =
            |cause, help| fatal(format!("{cause}, source={}, destination={}", source.path, target.path), help);
        let is_inside = |name: &&String| **name == source.path || source.is_folder_of(name);
        if source.path.is_empty() || !git.files.keys().any(|name| is_inside(&name)) {
            return Err(refused("bad source", korean::no_path(&source.typed)));
        }
        if !git.local.staged.keys().any(|name| is_inside(&name)) {
            return Err(refused("not under version control", korean::untracked(&source.typed)));
        }
        let last_part = source.path.rsplit('/').next().unwrap_or_default();
        let place = if is_into_folder { format!("{}/{last_part}", target.path) } else { target.path.clone() };
        for old in git.files.keys().filter(is_inside) {
            let new = format!("{}{}", place.trim_start_matches('/'), &old[source.path.len()..]);
            if git.files.contains_key(&new) || moves.iter().any(|(_, taken)| *taken == new) {
                return Err(refused("destination exists", korean::taken(&new)));
            }
            moves.push((old.clone(), new));
        }
    }
    for (old, new) in moves {
        for files in [&mut git.files, &mut git.local.staged] {
            let text = files.remove(&old);
            files.extend(text.map(|text| (new.clone(), text)));
        }
    }
    Ok(Output::default())
}

pub(super) fn restore(git: &mut Git, args: &Args) -> CommandResult {
    if args.positional.is_empty() {
        return Err(fatal("you must specify path(s) to restore", korean::NOTHING_NAMED));
    }
    let to_index = args.is_set("--staged");
    let source = match args.value("--source") {
        Some(revision) => git.resolve(revision)?.files.clone(),
        None if to_index => git.head_files(),
        None => return restore_from_index(git, args, &git.pathspecs(&args.positional)?),
    };
    let mut known = git.tracked_names();
    known.extend(source.keys().cloned());
    for name in git.named(&git.pathspecs(&args.positional)?, known)? {
        if to_index {
            copy(&name, &source, &mut git.local.staged);
            git.local.conflicts.remove(&name);
        }
        if !to_index || args.is_set("--worktree") {
            copy(&name, &source, &mut git.files);
        }
    }
    Ok(Output::default())
}

/// A file in conflict is taken from the side that `--ours` or `--theirs` names.
pub(super) fn restore_from_index(git: &mut Git, args: &Args, paths: &[Pathspec]) -> CommandResult {
    let names = git.named(paths, git.tracked_names())?;
    let mut source = git.local.staged.clone();
    for name in names.iter().filter(|name| git.local.conflicts.contains_key(*name)) {
        let side = match (args.is_set("--ours"), args.is_set("--theirs")) {
            (true, _) => git.tip()?,
            (_, true) => git.resolve("MERGE_HEAD")?,
            _ => return Err(error(format!("path '{name}' is unmerged"), korean::unresolved(name))),
        };
        copy(name, &side.files, &mut source);
    }
    names.iter().for_each(|name| copy(name, &source, &mut git.files));
    Ok(Output::default())
}

/// Without `-d` or a path, it leaves a folder in which nothing is tracked.
pub(super) fn clean(git: &mut Git, args: &Args) -> CommandResult {
    if !args.is_set("--force") && !args.is_set("--dry-run") {
        return Err(fatal("clean.requireForce is true and -f not given: refusing to clean", korean::CLEAN_NEEDS_FORCE));
    }
    let paths = git.pathspecs(&args.positional)?;
    let mut names = status::untracked(git, &paths);
    names.retain(|name| {
        !paths.is_empty() || name.starts_with(&git.folder) && (args.is_set("-d") || !name.ends_with('/'))
    });
    let verb = if args.is_set("--dry-run") { "Would remove" } else { "Removing" };
    let printed: String = names.iter().map(|name| format!("{verb} {}\n", git.as_seen(name))).collect();
    let is_named =
        |file: &String| names.iter().any(|name| file == name || name.ends_with('/') && file.starts_with(name));
    for file in git.untracked_files().into_keys().filter(|file| is_named(file) && !args.is_set("--dry-run")) {
        git.files.remove(&file);
    }
    Ok(printed.into())
}

pub(super) fn reset(git: &mut Git, args: &Args) -> CommandResult {
    let (revisions, paths) = git.revisions_and_paths(args)?;
    let target = match revisions {
        [] => git.local.tip().cloned(),
        [revision] => Some(git.resolve(revision)?),
        _ => return Err(args.misused()),
    };
    let files = target.as_ref().map(|target| target.files.clone()).unwrap_or_default();
    let mode = ["soft", "hard"].into_iter().find(|mode| args.is_set(&format!("--{mode}")));
    match (mode, target) {
        (Some(mode), _) if !paths.is_empty() => {
            return Err(fatal(format!("Cannot do {mode} reset with paths."), korean::RESET_WITH_PATHS));
        }
        (Some("soft"), target) => {
            git.refuse_open_merge("Resetting")?;
            target.into_iter().for_each(|target| git.move_tip(target));
            return Ok(Output::default());
        }
        (Some(_), _) => return reset_hard(git, git.resolve(revisions.first().map_or("HEAD", String::as_str))?),
        (None, Some(target)) if paths.is_empty() => {
            git.move_tip(target);
            git.local.merging = None;
        }
        (None, _) => {}
    }
    for name in changes::names_between(&git.local.staged, &files).iter().filter(|name| any_covers(&paths, name)) {
        copy(name, &files, &mut git.local.staged);
    }
    git.local.conflicts.retain(|name, _| !any_covers(&paths, name));
    let tracked = git.tracked_files();
    let unstaged = changes::between(&git.local.staged, &tracked);
    let lines: String = unstaged.iter().map(|change| format!("{}\t{}\n", change.status().0, change.name)).collect();
    Ok(if lines.is_empty() { lines } else { format!("Unstaged changes after reset:\n{lines}") }.into())
}

fn reset_hard(git: &mut Git, target: Rc<Commit>) -> CommandResult {
    discard_changes(git, &target.files);
    let printed = format!("HEAD is now at {} {}", target.short_id(), target.subject());
    git.move_tip(target);
    Ok(printed.into())
}

/// Sets the index and every tracked file to `target`, and forgets an open merge.
pub(super) fn discard_changes(git: &mut Git, target: &Files) {
    let tracked = git.tracked_names();
    git.files.retain(|name, _| !tracked.contains(name));
    git.files.extend(target.clone());
    git.local.staged = target.clone();
    git.local.conflicts.clear();
    git.local.merging = None;
}
