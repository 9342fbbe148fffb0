//! A small `git`: one branch, one remote, and the learner's files as its work tree.

mod changes;
mod revert;
mod revisions;
mod show;

use sai_lang::pattern::compile_anchored;

use super::{Args, Command, CommandError, CommandResult, Output};
use crate::cluster::Context;
use crate::korean::git as korean;
use crate::world::git::REMOTE_URL;

pub(super) const COMMANDS: &[Command] = &[
    Command { words: "git add", usage: "PATH...", flags: "-A|--all", about: korean::ABOUT_ADD, run: add },
    Command { words: "git rm", usage: "PATH...", flags: "-r", about: korean::ABOUT_RM, run: remove },
    Command {
        words: "git commit",
        usage: "[-a] -m MESSAGE",
        flags: "-a|--all -m|--message= --allow-empty",
        about: korean::ABOUT_COMMIT,
        run: commit,
    },
    Command { words: "git push", usage: "", flags: "-u|--set-upstream", about: korean::ABOUT_PUSH, run: push },
    Command {
        words: "git revert",
        usage: "COMMIT[..COMMIT]...",
        flags: "--no-edit",
        about: korean::ABOUT_REVERT,
        run: revert::run,
    },
    Command { words: "git status", usage: "[-s]", flags: "-s|--short", about: korean::ABOUT_STATUS, run: show::status },
    Command {
        words: "git log",
        usage: "[--oneline] [-n COUNT] [COMMIT[..COMMIT]] [PATH...]",
        flags: "--oneline -n|--max-count= -1 -p|--patch",
        about: korean::ABOUT_LOG,
        run: show::log,
    },
    Command {
        words: "git diff",
        usage: "[--staged] [COMMIT [COMMIT]] [PATH...]",
        flags: "--cached|--staged",
        about: korean::ABOUT_DIFF,
        run: show::diff,
    },
    Command {
        words: "git show",
        usage: "[COMMIT[:PATH]] [PATH...]",
        flags: "",
        about: korean::ABOUT_SHOW,
        run: show::commit,
    },
];

/// Whether a path on the command line names this file or a folder above it. As in git, `*` also matches a slash.
fn covers(path: &str, file: &str) -> bool {
    let path = path.trim_start_matches("./").trim_end_matches('/');
    let pattern = path.contains(['*', '?']).then(|| regex_lite::escape(path).replace(r"\*", ".*").replace(r"\?", "."));
    matches!(path, "" | ".")
        || file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        || pattern.and_then(|pattern| compile_anchored(&pattern).ok()).is_some_and(|pattern| pattern.is_match(file))
}

/// The files among `known` that the paths name. A path that names none is an error.
fn named(ctx: &Context, paths: &[String], known: &[&String]) -> Result<Vec<String>, CommandError> {
    if let Some(path) = paths.iter().find(|path| *path != "." && !known.iter().any(|file| covers(path, file))) {
        let printed = format!("fatal: pathspec '{path}' did not match any files");
        let is_untracked = ctx.cluster.files.keys().any(|file| covers(path, file));
        let help = if is_untracked { korean::untracked(path) } else { crate::korean::action::no_file(path) };
        return Err(CommandError::new(printed, help));
    }
    Ok(known.iter().filter(|file| paths.iter().any(|path| covers(path, file))).map(|file| (*file).clone()).collect())
}

fn stage(ctx: &mut Context, names: Vec<String>) {
    let cluster = &mut *ctx.cluster;
    for name in names {
        match cluster.files.get(&name) {
            Some(text) => cluster.git.staged.insert(name, text.clone()),
            None => cluster.git.staged.remove(&name),
        };
    }
}

fn add(ctx: &mut Context, args: &Args) -> CommandResult {
    let paths = match &args.positional[..] {
        [] if args.is_set("--all") => &[".".to_owned()],
        [] => return Err(args.misused()),
        paths => paths,
    };
    let names = named(ctx, paths, &ctx.cluster.files.keys().chain(ctx.cluster.git.staged.keys()).collect::<Vec<_>>())?;
    stage(ctx, names);
    Ok(Output::default())
}

fn remove(ctx: &mut Context, args: &Args) -> CommandResult {
    args.required(0)?;
    let names = named(ctx, &args.positional, &ctx.cluster.git.staged.keys().collect::<Vec<_>>())?;
    refuse_to_overwrite(ctx, &names, "removal")?;
    ctx.cluster.files.retain(|name, _| !names.contains(name));
    let printed: String = names.iter().map(|name| format!("rm '{name}'\n")).collect();
    stage(ctx, names);
    Ok(printed.into())
}

/// Work that no commit holds is never overwritten.
fn refuse_to_overwrite(ctx: &Context, names: &[String], by: &str) -> Result<(), CommandError> {
    let (files, git) = (&ctx.cluster.files, &ctx.cluster.git);
    let committed = |name: &String| git.head().and_then(|head| head.files.get(name));
    match names.iter().find(|name| files.get(*name) != committed(name) || git.staged.get(*name) != committed(name)) {
        None => Ok(()),
        Some(name) => Err(CommandError::new(
            format!("error: Your local changes to the following files would be overwritten by {by}:\n\t{name}"),
            korean::uncommitted(name),
        )),
    }
}

fn commit(ctx: &mut Context, args: &Args) -> CommandResult {
    let message = args.values("--message").collect::<Vec<_>>().join("\n\n");
    if message.trim().is_empty() {
        return Err(CommandError::new("Aborting commit due to empty commit message.", korean::NO_MESSAGE.to_owned()));
    }
    let tracked: Vec<_> = ctx.cluster.git.staged.keys().collect();
    let names = if args.is_set("--all") {
        named(ctx, &[".".to_owned()], &tracked)
    } else {
        named(ctx, &args.positional, &tracked)
    }?;
    stage(ctx, names);
    record(ctx, message.trim(), args.is_set("--allow-empty"))
}

/// Commits what is staged, and prints the summary.
fn record(ctx: &mut Context, message: &str, allow_empty: bool) -> CommandResult {
    let before = ctx.cluster.git.head().cloned();
    let parent_files = before.as_ref().map(|head| head.files.clone()).unwrap_or_default();
    if parent_files == ctx.cluster.git.staged && !allow_empty {
        return Err(CommandError::new(show::long_status(ctx.cluster), korean::NOTHING_TO_COMMIT.to_owned()));
    }
    let commit = ctx.cluster.git.commit(message, ctx.cluster.now);
    let root = if before.is_none() { " (root-commit)" } else { "" };
    let summary = changes::summary(&parent_files, &commit.files);
    Ok(format!("[main{root} {}] {}\n{summary}", commit.short_id(), commit.subject()).into())
}

fn push(ctx: &mut Context, args: &Args) -> CommandResult {
    if !args.positional.iter().all(|word| ["origin", "main", "HEAD"].contains(&word.as_str())) {
        return Err(CommandError::korean(korean::ONE_BRANCH.to_owned()));
    }
    let git = &mut ctx.cluster.git;
    let Some(head) = git.head() else {
        return Err(CommandError::new("error: src refspec main does not match any", korean::NO_COMMITS.to_owned()));
    };
    let printed = match git.remote_head() {
        Some(remote) if remote.id == head.id => "Everything up-to-date\n".to_owned(),
        Some(remote) => format!("To {REMOTE_URL}\n   {}..{}  main -> main\n", remote.short_id(), head.short_id()),
        None => format!("To {REMOTE_URL}\n * [new branch]      main -> main\n"),
    };
    git.push();
    Ok(printed.into())
}
