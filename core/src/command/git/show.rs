//! The git commands that only look: `status`, `log`, `diff` and `show`.

use std::collections::BTreeMap;

use super::changes::{self, FileChange};
use super::{covers, revisions};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::git as korean;
use crate::store::Files;
use crate::world::git::{Commit, Repository};

fn head_files(git: &Repository) -> Files {
    git.head().map(|head| head.files.clone()).unwrap_or_default()
}

pub(super) fn status(ctx: &mut Context, args: &Args) -> CommandResult {
    if !args.is_set("--short") {
        return Ok(long_status(ctx.cluster).into());
    }
    let (head, staged) = (head_files(&ctx.cluster.git), &ctx.cluster.git.staged);
    let mut marks = BTreeMap::new();
    for change in changes::between(&head, staged) {
        marks.insert(change.name, [change.status().0, ' ']);
    }
    for change in changes::between(staged, &ctx.cluster.files) {
        let mark = marks.entry(change.name).or_insert([' '; 2]);
        *mark = if change.before.is_none() { ['?'; 2] } else { [mark[0], change.status().0] };
    }
    Ok(marks.iter().map(|(name, [index, tree])| format!("{index}{tree} {name}\n")).collect::<String>().into())
}

pub(super) fn long_status(cluster: &Cluster) -> String {
    let git = &cluster.git;
    let mut text = match (git.head(), git.unpushed()) {
        (None, _) => "On branch main\n\nNo commits yet\n".to_owned(),
        (_, 0) => "On branch main\nYour branch is up to date with 'origin/main'.\n".to_owned(),
        (_, 1) => "On branch main\nYour branch is ahead of 'origin/main' by 1 commit.\n".to_owned(),
        (_, ahead) => format!("On branch main\nYour branch is ahead of 'origin/main' by {ahead} commits.\n"),
    };
    let head = head_files(git);
    let staged = changes::between(&head, &git.staged);
    let (untracked, unstaged): (Vec<_>, Vec<_>) =
        changes::between(&git.staged, &cluster.files).into_iter().partition(|change| change.before.is_none());
    let described = |change: &FileChange| format!("\t{:12}{}\n", change.status().1, change.name);
    let sections: [(_, String); 3] = [
        ("Changes to be committed", staged.iter().map(described).collect()),
        ("Changes not staged for commit", unstaged.iter().map(described).collect()),
        ("Untracked files", untracked.iter().map(|change| format!("\t{}\n", change.name)).collect()),
    ];
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("\n{title}:\n{lines}");
    }
    text + match (staged.len(), unstaged.len() + untracked.len()) {
        (0, 0) => "\nnothing to commit, working tree clean\n",
        (0, _) => "\nno changes added to commit (use \"git add\" and/or \"git commit -a\")\n",
        _ => "",
    }
}

fn decorations(git: &Repository, commit: &Commit) -> String {
    let heads = [(git.head(), "HEAD -> main"), (git.remote_head(), "origin/main")];
    let names: Vec<_> =
        heads.iter().filter(|(head, _)| head.is_some_and(|head| head.id == commit.id)).map(|head| head.1).collect();
    if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) }
}

fn header(git: &Repository, commit: &Commit) -> String {
    let message: String = commit.message.lines().map(|line| format!("    {line}\n")).collect();
    format!("commit {}{}\nDate:   {}\n\n{message}\n", commit.id, decorations(git, commit), commit.time)
}

/// The changes of the files that the paths name. With no path, all.
fn changes_in<'a>(before: &'a Files, after: &'a Files, paths: &[&str]) -> Vec<FileChange<'a>> {
    let mut changes = changes::between(before, after);
    changes.retain(|change| paths.is_empty() || paths.iter().any(|path| covers(path, change.name)));
    changes
}

/// Describes the commits that touch the paths.
fn entries(
    history: Vec<revisions::Change>,
    paths: &[&str],
    head_line: impl Fn(&Commit) -> String,
    with_patch: bool,
) -> impl Iterator<Item = String> {
    history.into_iter().filter_map(move |(commit, parent)| {
        let before = parent.map(|parent| parent.files.clone()).unwrap_or_default();
        let changes = changes_in(&before, &commit.files, paths);
        let patch: String = changes.iter().filter(|_| with_patch).map(FileChange::unified).collect();
        (paths.is_empty() || !changes.is_empty()).then(|| head_line(&commit) + &patch)
    })
}

pub(super) fn log(ctx: &mut Context, args: &Args) -> CommandResult {
    let (git, (named, paths)) = (&ctx.cluster.git, revisions::split(ctx.cluster, &args.positional));
    let most = args.number("--max-count")?.or(args.is_set("-1").then_some(1));
    let head_line = |commit: &Commit| match args.is_set("--oneline") {
        true => format!("{}{} {}\n", commit.short_id(), decorations(git, commit), commit.subject()),
        false => header(git, commit),
    };
    let entries = entries(revisions::history(git, &named)?, &paths, head_line, args.is_set("--patch"));
    Ok(entries.take(most.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX)).collect::<String>().into())
}

pub(super) fn diff(ctx: &mut Context, args: &Args) -> CommandResult {
    let (git, (named, paths)) = (&ctx.cluster.git, revisions::split(ctx.cluster, &args.positional));
    let commits = named.iter().map(|word| revisions::sides(git, word)).collect::<Result<Vec<_>, _>>()?;
    let mut sides = commits.into_iter().flatten().map(|commit| commit.files.clone());
    let mut tracked = ctx.cluster.files.clone();
    tracked.retain(|name, _| git.staged.contains_key(name));
    let defaults =
        if args.is_set("--staged") { (head_files(git), git.staged.clone()) } else { (git.staged.clone(), tracked) };
    let (before, after) = (sides.next().unwrap_or(defaults.0), sides.next().unwrap_or(defaults.1));
    Ok(changes_in(&before, &after, &paths).iter().map(FileChange::unified).collect::<String>().into())
}

pub(super) fn commit(ctx: &mut Context, args: &Args) -> CommandResult {
    let (git, (named, paths)) = (&ctx.cluster.git, revisions::split(ctx.cluster, &args.positional));
    let mut text = String::new();
    for word in if named.is_empty() { vec!["HEAD"] } else { named } {
        match word.split_once(':') {
            Some((revision, file)) => text += &file_at(git, revision, file)?,
            None => text.extend(entries(revisions::named(git, word)?, &paths, |commit| header(git, commit), true)),
        }
    }
    Ok(text.into())
}

/// With no revision, the file is the staged one.
fn file_at(git: &Repository, revision: &str, file: &str) -> Result<String, CommandError> {
    let files =
        if revision.is_empty() { git.staged.clone() } else { revisions::resolve(git, revision)?.0.files.clone() };
    files.get(file.trim_start_matches("./")).map(|text| text.to_string()).ok_or_else(|| {
        CommandError::new(format!("fatal: path '{file}' does not exist in '{revision}'"), korean::not_in_commit(file))
    })
}
