//! Finds the clone that a command runs in, and keeps what the command made of it.

use std::rc::Rc;

use super::clone::Git;
use super::fatal;
use crate::cluster::process::WORK_TREE;
use crate::cluster::{Context, PUSH};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;
use crate::limits;
use crate::step::GitMove;
use crate::store::Files;
use crate::world::git::{CLONE_FILE, Local};

/// Where a container keeps its `--global` settings, one `key=value` to a line.
pub(super) const GLOBAL_SETTINGS: &str = "root/.gitconfig";

/// A folder's key as the start of its files' keys.
pub(super) fn prefix(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

/// The key of a path as git reads it, which `git -C` starts elsewhere.
pub(super) fn key(args: &Args, typed: &str) -> String {
    match args.global("-C").last().filter(|_| !typed.starts_with('/')) {
        Some(folder) => args.path(&format!("{folder}/{typed}")),
        None => args.path(typed),
    }
}

pub(super) fn outer_settings(files: &Files, args: &Args) -> Vec<(String, String)> {
    let global = files.get(GLOBAL_SETTINGS).filter(|_| args.in_container());
    let lines = global.into_iter().flat_map(|text| text.lines()).chain(args.global("-c"));
    lines.filter_map(|line| line.split_once('=')).map(|(key, value)| (key.to_lowercase(), value.to_owned())).collect()
}

/// The clone whose work tree starts at `root`, a [`prefix`].
pub(super) fn open(ctx: &Context, args: &Args, root: &str, local: Local) -> Git {
    let inside = ctx.cluster.files.iter().filter_map(|(name, text)| Some((name.strip_prefix(root)?, text)));
    let is_own = |name: &str| !args.in_container() || !name.split('/').any(|part| part == ".git");
    Git {
        repository: ctx.cluster.git.clone(),
        local,
        files: inside.filter(|(name, _)| is_own(name)).map(|(name, text)| (name.to_owned(), text.clone())).collect(),
        root: if args.in_container() { format!("/{}", root.trim_end_matches('/')) } else { WORK_TREE.to_owned() },
        folder: prefix(&key(args, ".")).strip_prefix(root).unwrap_or_default().to_owned(),
        now: ctx.now(),
        outer_settings: outer_settings(&ctx.cluster.files, args),
        pushes: Vec::new(),
    }
}

/// The nearest clone at or above the current folder: its [`prefix`] and its state.
pub(super) fn find(ctx: &Context, args: &Args) -> Option<(String, Local)> {
    if !args.in_container() {
        return Some((String::new(), Local::clone(&ctx.cluster.git.local)));
    }
    let here = prefix(&key(args, "."));
    let mut roots = here.rmatch_indices('/').map(|(end, _)| &here[..=end]).chain([""]);
    roots.find_map(|root| {
        let note = ctx.cluster.files.get(&format!("{root}{CLONE_FILE}"))?;
        Some((root.to_owned(), ctx.cluster.git.container_clone(note)?))
    })
}

pub(super) fn in_clone(ctx: &mut Context, args: &Args, run: fn(&mut Git, &Args) -> CommandResult) -> CommandResult {
    let (root, local) = find(ctx, args)
        .ok_or_else(|| fatal("not a git repository (or any of the parent directories): .git", korean::NO_CLONE))?;
    let mut git = open(ctx, args, &root, local);
    let before = git.files.clone();
    let result = run(&mut git, args);
    keep(ctx, args, &root, &before, git)?;
    result.map(|output| {
        if args.optional("--quiet").is_some() { Output { help: output.help, ..Output::default() } } else { output }
    })
}

/// `before` is the work tree as it was opened. Past a bound, nothing of the command is kept.
pub(super) fn keep(ctx: &mut Context, args: &Args, root: &str, before: &Files, git: Git) -> Result<(), CommandError> {
    let url = git.url().to_owned();
    let Git { mut repository, local, files, pushes, .. } = git;
    if files.len().max(local.staged.len()) > limits::MAX_FILES.max(before.len()) {
        return Err(CommandError::korean(crate::korean::action::too_many_files()));
    }
    for change in super::changes::between(before, &files) {
        let key = format!("{root}{}", change.name);
        match files.get(change.name) {
            Some(text) => ctx.cluster.files.insert(key, text.clone()),
            None => ctx.cluster.files.remove(&key),
        };
    }
    if args.in_container() {
        ctx.cluster.files.insert(format!("{root}{CLONE_FILE}"), repository.keep_container_clone(local).into());
    } else if *repository.local != local {
        repository.local = Rc::new(local);
    }
    if repository.commit_count() > ctx.cluster.git.commit_count() {
        ctx.step.git_move = Some(GitMove::Commit);
    }
    for push in &pushes {
        ctx.step.git_move = Some(GitMove::Push);
        ctx.publish(&PUSH, super::push::message(&repository, &url, push));
    }
    ctx.cluster.git = repository;
    Ok(())
}
