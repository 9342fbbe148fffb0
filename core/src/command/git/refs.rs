//! `git branch` and `git tag`.

use std::rc::Rc;

use super::clone::Git;
use super::paths::Pathspec;
use super::{error, fatal, status};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;
use crate::limits;
use crate::world::git::{Commit, Head, Tips};

/// The rules of `git check-ref-format`, and the simulator's bound. `noun` is `branch` or `tag`.
pub(super) fn check_new_name(name: &str, noun: &str, others: &Tips) -> Result<(), CommandError> {
    let is_bad_part = |part: &str| part.is_empty() || part.starts_with('.') || part.ends_with(".lock");
    let is_invalid = name.split('/').any(is_bad_part)
        || name.contains(|letter: char| letter.is_ascii_control() || " ~^:?*[\\".contains(letter))
        || ["..", "@{"].iter().any(|sequence| name.contains(sequence))
        || name.starts_with('-')
        || name.ends_with('.')
        || matches!(name, "HEAD" | "@");
    if is_invalid {
        return Err(fatal(format!("'{name}' is not a valid {noun} name"), korean::BAD_NAME));
    }
    if others.len() >= limits::MAX_REFS && !others.contains_key(name) {
        return Err(CommandError::korean(korean::too_many_refs()));
    }
    Ok(())
}

pub(super) fn check_new_branch(git: &Git, name: &str, may_replace: bool) -> Result<(), CommandError> {
    if git.local.refs.branches.contains_key(name) && !may_replace {
        return Err(fatal(format!("a branch named '{name}' already exists"), korean::branch_exists(name)));
    }
    check_new_name(name, "branch", &git.local.refs.branches)
}

/// Makes a local branch follow one of the remote's, and says so.
pub(super) fn track(git: &mut Git, branch: &str, upstream: &str) -> String {
    git.local.upstreams.insert(branch.to_owned(), upstream.to_owned());
    format!("branch '{branch}' set up to track 'origin/{upstream}'.\n")
}

pub(super) fn branch(git: &mut Git, args: &Args) -> CommandResult {
    let current = git.local.branch().unwrap_or("HEAD").to_owned();
    let is_forced = ["--force", "-D", "-M"].iter().any(|flag| args.is_set(flag));
    if args.is_set("--show-current") {
        return Ok(git.local.branch().map(|name| format!("{name}\n")).unwrap_or_default().into());
    }
    if let Some(word) = args.value("--set-upstream-to") {
        let missing =
            || fatal(format!("the requested upstream branch '{word}' does not exist"), git.why_no_revision(word));
        let upstream = git.fetched_branch(word).ok_or_else(missing)?;
        return Ok(track(git, args.positional.first().unwrap_or(&current), upstream).into());
    }
    if args.is_set("--delete") || args.is_set("-D") {
        args.required(0)?;
        return super::each(&args.positional, |name| delete_branch(git, name, is_forced));
    }
    match (args.is_set("--move") || args.is_set("-M"), &args.positional[..]) {
        (true, [new]) => rename_branch(git, &current, new, is_forced),
        (true, [old, new]) => rename_branch(git, git.local_branch(old), new, is_forced),
        (false, patterns) if patterns.is_empty() || args.is_set("--list") => Ok(list_branches(git, args).into()),
        (false, [name]) => create_branch(git, name, &current, is_forced),
        (false, [name, start]) => create_branch(git, name, start, is_forced),
        _ => Err(args.misused()),
    }
}

fn create_branch(git: &mut Git, name: &str, start: &str, is_forced: bool) -> CommandResult {
    check_new_branch(git, name, is_forced && git.local.branch() != Some(name))?;
    let missing = || fatal(format!("not a valid object name: '{start}'"), git.why_no_revision(start));
    let commit = git.look_up(start).ok_or_else(missing)?;
    git.local.refs.branches.insert(name.to_owned(), commit);
    Ok(git.fetched_branch(start).map(|upstream| track(git, name, upstream)).unwrap_or_default().into())
}

fn delete_branch(git: &mut Git, name: &str, is_forced: bool) -> CommandResult {
    let missing = || error(format!("branch '{name}' not found"), korean::no_branch(name));
    let tip = git.local.refs.branches.get(name).ok_or_else(missing)?.clone();
    if git.local.branch() == Some(name) {
        return Err(error(format!("cannot delete branch '{name}' used by worktree"), korean::CURRENT_BRANCH));
    }
    let upstream = git.local.upstreams.get(name).and_then(|upstream| git.local.fetched.get(upstream));
    if !is_forced && !upstream.or(git.local.tip()).is_some_and(|keeper| git.repository.contains(keeper, &tip)) {
        return Err(error(format!("the branch '{name}' is not fully merged"), korean::not_merged(name)));
    }
    git.local.refs.branches.remove(name);
    git.local.upstreams.remove(name);
    Ok(format!("Deleted branch {name} (was {}).\n", tip.short_id()).into())
}

fn rename_branch(git: &mut Git, old: &str, new: &str, is_forced: bool) -> CommandResult {
    let is_current = git.local.branch() == Some(old);
    if !is_current && !git.local.refs.branches.contains_key(old) {
        return Err(fatal(format!("no branch named '{old}'"), korean::no_branch(old)));
    }
    check_new_branch(git, new, old == new || is_forced && git.local.branch() != Some(new))?;
    let local = &mut git.local;
    let (tip, upstream) = (local.refs.branches.remove(old), local.upstreams.remove(old));
    local.refs.branches.extend(tip.map(|tip| (new.to_owned(), tip)));
    let upstream = upstream.filter(|upstream| old == new || local.fetched.contains_key(upstream));
    local.upstreams.extend(upstream.map(|upstream| (new.to_owned(), upstream)));
    if is_current {
        local.head = Head::Branch(new.to_owned());
    }
    Ok(Output::default())
}

fn is_listed(args: &Args, name: &str) -> bool {
    let matches = |pattern: &String| Pathspec::new(pattern, pattern.clone()).covers(name);
    args.positional.is_empty() || args.positional.iter().any(matches)
}

fn list_branches(git: &Git, args: &Args) -> String {
    let mut rows: Vec<(bool, String, &Rc<Commit>)> = Vec::new();
    if !args.is_set("--remotes") {
        if let Head::Detached(tip) = &git.local.head {
            rows.push((true, format!("(HEAD detached at {})", tip.short_id()), tip));
        }
        rows.extend(
            git.local.refs.branches.iter().map(|(name, tip)| (git.local.branch() == Some(name), name.clone(), tip)),
        );
    }
    if args.is_set("--remotes") || args.is_set("--all") {
        let prefix = if args.is_set("--all") { "remotes/" } else { "" };
        rows.extend(git.local.fetched.iter().map(|(name, tip)| (false, format!("{prefix}origin/{name}"), tip)));
    }
    rows.retain(|(_, name, _)| is_listed(args, name));
    let width = rows.iter().map(|(_, name, _)| name.chars().count()).max().unwrap_or(0).min(999);
    let line = |(is_current, name, tip): (bool, String, &Rc<Commit>)| {
        let mark = if is_current { '*' } else { ' ' };
        let note = match (args.values("--verbose").count(), status::Tracking::of(git, &name)) {
            (0, _) => return format!("{mark} {name}\n"),
            (_, None) => String::new(),
            (1, Some(tracking)) => tracking.distance().map(|distance| format!("[{distance}] ")).unwrap_or_default(),
            (_, Some(tracking)) => {
                let distance = tracking.distance().map(|distance| format!(": {distance}")).unwrap_or_default();
                format!("[origin/{}{distance}] ", tracking.upstream)
            }
        };
        format!("{mark} {name:width$} {} {note}{}\n", tip.short_id(), tip.subject())
    };
    rows.into_iter().map(line).collect()
}

pub(super) fn current_branch(git: &mut Git, args: &Args) -> CommandResult {
    if args.positional != ["HEAD"] {
        return Err(args.misused());
    }
    let name = git.local.branch().ok_or_else(|| fatal("ref HEAD is not a symbolic ref", korean::DETACHED))?;
    Ok(format!("{}{name}\n", if args.is_set("--short") { "" } else { "refs/heads/" }).into())
}

fn list_tags(git: &Git, args: &Args) -> CommandResult {
    let mut tags: Vec<_> = git.local.refs.tags.iter().filter(|(name, _)| is_listed(args, name)).collect();
    let order = args.value("--sort").unwrap_or("refname");
    match order.trim_start_matches('-') {
        "refname" => {}
        "v:refname" | "version:refname" => tags.sort_by(|one, other| sai_shell::by_version(one.0, other.0)),
        "creatordate" | "committerdate" => tags.sort_by_key(|(_, commit)| commit.number),
        _ => return Err(CommandError::korean(korean::TAG_ORDERS.to_owned())),
    }
    if order.starts_with('-') {
        tags.reverse();
    }
    Ok(tags.iter().map(|(name, _)| format!("{name}\n")).collect::<String>().into())
}

/// An annotated tag is kept as a plain one.
pub(super) fn tag(git: &mut Git, args: &Args) -> CommandResult {
    if args.is_set("--delete") {
        return super::each(&args.positional, |name| match git.local.refs.tags.remove(name) {
            Some(was) => Ok(format!("Deleted tag '{name}' (was {})\n", was.short_id()).into()),
            None => Err(error(format!("tag '{name}' not found."), korean::no_tag(name))),
        });
    }
    let (name, revision) = match &args.positional[..] {
        patterns if patterns.is_empty() || args.is_set("--list") => {
            return list_tags(git, args);
        }
        [name] => (name, "HEAD"),
        [name, revision] => (name, revision.as_str()),
        _ => return Err(args.misused()),
    };
    let missing = || fatal(format!("Failed to resolve '{revision}' as a valid ref."), git.why_no_revision(revision));
    let commit = git.look_up(revision).ok_or_else(missing)?;
    check_new_name(name, "tag", &git.local.refs.tags)?;
    if git.local.refs.tags.contains_key(name) && !args.is_set("--force") {
        return Err(fatal(format!("tag '{name}' already exists"), korean::tag_exists(name)));
    }
    if args.is_set("--annotate") && args.value("--message").is_none() {
        return Err(fatal("no tag message?", korean::NO_MESSAGE));
    }
    let was = git.local.refs.tags.insert(name.clone(), commit.clone()).filter(|was| *was != commit);
    Ok(was.map(|was| format!("Updated tag '{name}' (was {})\n", was.short_id())).unwrap_or_default().into())
}
