//! The commands that look at commits and files: `log`, `show`, `diff`, `describe`, `ls-files` and their plumbing.

use std::rc::Rc;

use super::changes::{self, FileChange};
use super::clone::Git;
use super::fatal;
use super::paths::{Pathspec, any_covers};
use super::revisions::Span;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::git as korean;
use crate::store::Files;
use crate::world::git::{Commit, Tips};

/// The names that point at a commit, as `HEAD -> main, origin/main`.
fn decorations(git: &Git, commit: &Commit) -> String {
    let pointing = |tips: &Tips| {
        tips.iter().filter(|(_, tip)| ***tip == *commit).map(|(name, _)| name.clone()).collect::<Vec<_>>()
    };
    let current = git.local.branch();
    let mut names = Vec::new();
    if git.local.tip().is_some_and(|tip| **tip == *commit) {
        names.push(current.map_or("HEAD".to_owned(), |branch| format!("HEAD -> {branch}")));
    }
    names.extend(pointing(&git.local.refs.tags).iter().map(|name| format!("tag: {name}")));
    names.extend(pointing(&git.local.fetched).iter().map(|name| format!("origin/{name}")));
    names.extend(pointing(&git.local.refs.branches).into_iter().filter(|name| Some(name.as_str()) != current));
    if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) }
}

fn header(git: &Git, args: &Args, commit: &Commit) -> Result<String, CommandError> {
    // Git names the branches only to a person.
    let is_bare =
        args.optional("--no-decorate").is_some() || args.in_container() && args.optional("--decorate").is_none();
    let format =
        args.value("--format").or(args.is_set("--oneline").then_some(if is_bare { "%h %s" } else { "%h%d %s" }));
    match format.map(|format| format.trim_start_matches("tformat:").trim_start_matches("format:")) {
        Some("oneline") => formatted(git, commit, "%H%d %s"),
        Some(format) if format.contains('%') => formatted(git, commit, format),
        _ => {
            let parents: Vec<_> = git.repository.parents(commit).map(|parent| parent.short_id()).collect();
            let merge = if commit.is_merge() { format!("Merge: {}\n", parents.join(" ")) } else { String::new() };
            let message: String = commit.message.lines().map(|line| format!("    {line}\n")).collect();
            Ok(format!(
                "commit {}{}\n{merge}Date:   {}\n\n{message}\n",
                commit.id,
                decorations(git, commit),
                commit.time
            ))
        }
    }
}

fn formatted(git: &Git, commit: &Commit, format: &str) -> Result<String, CommandError> {
    let mut parts = format.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (letter, rest) = part.split_at_checked(1).unwrap_or((part, ""));
        match letter {
            "H" => text += &commit.id,
            "h" => text += commit.short_id(),
            "s" => text += commit.subject(),
            "B" => text += &commit.message,
            "d" => text += &decorations(git, commit),
            "n" => text.push('\n'),
            _ => return Err(CommandError::korean(korean::LOG_FORMATS.to_owned())),
        }
        text += rest;
    }
    Ok(text + "\n")
}

fn changes_in<'a>(before: &'a Files, after: &'a Files, paths: &[Pathspec]) -> Vec<FileChange<'a>> {
    let mut changes = changes::between(before, after);
    changes.retain(|change| any_covers(paths, change.name));
    changes
}

/// The changes in the form that the flags ask for.
fn listed(args: &Args, changes: &[FileChange], is_patch_default: bool) -> String {
    let each = |line: fn(&FileChange) -> String| changes.iter().map(line).collect();
    if args.is_set("--stat") {
        changes::stat(changes)
    } else if args.is_set("--name-only") {
        each(|change| format!("{}\n", change.name))
    } else if args.is_set("--name-status") {
        each(|change| format!("{}\t{}\n", change.status().0, change.name))
    } else if args.is_set("--patch") || is_patch_default && !args.is_set("--no-patch") {
        each(|change| change.unified())
    } else {
        String::new()
    }
}

fn entry(
    git: &Git,
    args: &Args,
    commit: &Commit,
    paths: &[Pathspec],
    is_patch_default: bool,
) -> Result<String, CommandError> {
    let before = if commit.is_merge() { commit.files.clone() } else { git.first_parent_files(commit) };
    Ok(header(git, args, commit)? + &listed(args, &changes_in(&before, &commit.files, paths), is_patch_default))
}

/// A merge counts only where it differs from all its parents.
fn touches(git: &Git, commit: &Commit, paths: &[Pathspec]) -> bool {
    let differs = |before: &Files| !changes_in(before, &commit.files, paths).is_empty();
    paths.is_empty()
        || differs(&git.first_parent_files(commit))
            && git.repository.parents(commit).all(|parent| differs(&parent.files))
}

/// The commits that `log` and `rev-list` are asked for, and the paths that narrow them.
fn chosen(git: &Git, args: &Args) -> Result<(Vec<Rc<Commit>>, Vec<Pathspec>), CommandError> {
    let (revisions, paths) = git.revisions_and_paths(args)?;
    let mut all = Span::default();
    for word in revisions {
        let Span { tips, known } = git.span(word)?;
        all.tips.extend(tips);
        all.known.extend(known);
    }
    if args.is_set("--all") {
        let local = &git.local;
        all.tips.extend(
            [&local.refs.branches, &local.refs.tags, &local.fetched].into_iter().flat_map(Tips::values).cloned(),
        );
    }
    if revisions.is_empty() {
        all.tips.push(git.tip()?);
    }
    let most = args.number("--max-count")?.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX);
    let history = git.repository.missing(&all.tips, &all.known);
    let is_shown =
        |commit: &&Rc<Commit>| touches(git, commit, &paths) && !(args.is_set("--no-merges") && commit.is_merge());
    let mut shown: Vec<_> = history.iter().filter(is_shown).take(most).cloned().collect();
    if args.is_set("--reverse") {
        shown.reverse();
    }
    Ok((shown, paths))
}

pub(super) fn rev_list(git: &mut Git, args: &Args) -> CommandResult {
    let (commits, _) = chosen(git, args)?;
    let ids = || commits.iter().map(|commit| format!("{}\n", commit.id)).collect();
    Ok(if args.is_set("--count") { format!("{}\n", commits.len()) } else { ids() }.into())
}

pub(super) fn log(git: &mut Git, args: &Args) -> CommandResult {
    let (shown, paths) = chosen(git, args)?;
    let mark = if args.is_set("--graph") { "* " } else { "" };
    let entries = shown.iter().map(|commit| Ok(mark.to_owned() + &entry(git, args, commit, &paths, false)?));
    Ok(entries.collect::<Result<String, CommandError>>()?.into())
}

pub(super) fn diff(git: &mut Git, args: &Args) -> CommandResult {
    let (revisions, paths) = git.revisions_and_paths(args)?;
    let mut sides = Vec::new();
    for word in revisions {
        let Span { mut tips, known } = git.span(word)?;
        sides.extend(known.into_iter().chain(tips.pop()).map(|commit| commit.files.clone()));
    }
    let (staged, mut sides) = (git.local.staged.clone(), sides.into_iter());
    let defaults = if args.is_set("--staged") { (git.head_files(), staged) } else { (staged, git.tracked_files()) };
    let (before, after) = (sides.next().unwrap_or(defaults.0), sides.next().unwrap_or(defaults.1));
    let changes = changes_in(&before, &after, &paths);
    let printed = if args.is_set("--quiet") { String::new() } else { listed(args, &changes, true) };
    if !changes.is_empty() && (args.is_set("--quiet") || args.is_set("--exit-code")) {
        return Err(super::on_stdout(printed, ""));
    }
    Ok(printed.into())
}

/// Only its verdict and its names are those of `diff`.
pub(super) fn diff_index(git: &mut Git, args: &Args) -> CommandResult {
    args.required(0)?;
    let is_as_diff =
        ["--quiet", "--name-only", "--name-status", "--stat", "--patch"].iter().any(|flag| args.is_set(flag));
    if is_as_diff { diff(git, args) } else { Err(args.misused()) }
}

pub(super) fn show(git: &mut Git, args: &Args) -> CommandResult {
    let (revisions, paths) = git.revisions_and_paths(args)?;
    let (mut text, head) = (String::new(), ["HEAD".to_owned()]);
    for word in if revisions.is_empty() { &head } else { revisions } {
        if let Some((revision, file)) = word.split_once(':') {
            text += &file_at(git, revision, file)?;
            continue;
        }
        for commit in git.listed(word)?.iter().filter(|commit| touches(git, commit, &paths)) {
            text += &entry(git, args, commit, &paths, true)?;
        }
    }
    Ok(text.into())
}

/// With no revision, the file is the staged one.
fn file_at(git: &Git, revision: &str, file: &str) -> Result<Rc<str>, CommandError> {
    let path =
        if file.starts_with("./") || file.starts_with("../") { git.pathspec(file)?.path } else { file.to_owned() };
    let text = match revision {
        "" => git.local.staged.get(&path).cloned(),
        _ => git.resolve(revision)?.files.get(&path).cloned(),
    };
    text.ok_or_else(|| fatal(format!("path '{file}' does not exist in '{revision}'"), korean::not_in_commit(file)))
}

pub(super) fn rev_parse(git: &mut Git, args: &Args) -> CommandResult {
    if args.is_set("--show-toplevel") {
        return Ok(format!("{}\n", git.root).into());
    }
    let digits = args.value("--short").map_or(40, |digits| digits.parse().unwrap_or(7).clamp(4, 40));
    args.required(0)?;
    super::each(&args.positional, |word| {
        let commit = git.resolve(word)?;
        let name = git.local.branch().filter(|_| word == "HEAD").unwrap_or(word);
        Ok(format!("{}\n", if args.is_set("--abbrev-ref") { name } else { &commit.id[..digits] }).into())
    })
}

pub(super) fn describe(git: &mut Git, args: &Args) -> CommandResult {
    let commit = git.resolve(args.positional.first().map_or("HEAD", String::as_str))?;
    let tags = git.local.refs.tags.iter().filter(|(_, tagged)| git.repository.contains(&commit, tagged));
    let name = match tags.max_by_key(|(_, tagged)| tagged.number) {
        Some((name, tagged)) if *tagged == commit || args.value("--abbrev") == Some("0") => name.clone(),
        Some((name, tagged)) => {
            format!("{name}-{}-g{}", git.repository.missing([&commit], [tagged]).len(), commit.short_id())
        }
        None if args.is_set("--always") => commit.short_id().to_owned(),
        None => return Err(fatal("No names found, cannot describe anything.", korean::NO_TAGS)),
    };
    Ok((name + "\n").into())
}

pub(super) fn list_files(git: &mut Git, args: &Args) -> CommandResult {
    let paths = git.pathspecs(&args.positional)?;
    let names = git.tracked_names().into_iter().filter(|name| any_covers(&paths, name));
    Ok(names.map(|name| name + "\n").collect::<String>().into())
}
