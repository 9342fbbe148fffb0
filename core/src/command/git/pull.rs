//! `git fetch`, `git pull` and `git ls-remote`.

use super::clone::Git;
use super::merge::{self, Incoming, Style};
use super::push::check_remote;
use super::{failure, fatal, replay};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;

/// Learns of every branch and tag of the remote, and says what is new.
pub(super) fn fetch_all(git: &mut Git) -> String {
    let remote = git.repository.remote().clone();
    let mut report = String::new();
    for (name, tip) in remote.branches {
        let change = match git.local.fetched.insert(name.clone(), tip.clone()) {
            None => "* [new branch]     ".to_owned(),
            Some(old) if old == tip => continue,
            Some(old) if git.repository.contains(&tip, &old) => format!("  {}..{} ", old.short_id(), tip.short_id()),
            Some(old) => format!("+ {}...{}", old.short_id(), tip.short_id()),
        };
        report += &format!(" {change} {name:10} -> origin/{name}\n");
    }
    for (name, commit) in remote.tags {
        git.local.refs.tags.entry(name).or_insert_with_key(|name| {
            report += &format!(" * [new tag]         {name:10} -> {name}\n");
            commit
        });
    }
    if report.is_empty() { report } else { format!("From {}\n{report}", git.url().trim_end_matches(".git")) }
}

fn no_remote_ref(name: &str) -> CommandError {
    fatal(format!("couldn't find remote ref {name}"), korean::not_on_remote(name))
}

pub(super) fn fetch(git: &mut Git, args: &Args) -> CommandResult {
    check_remote(args.positional.first())?;
    if let Some(name) = args.positional.iter().skip(1).find(|name| git.repository.pushed(name).is_none()) {
        return Err(no_remote_ref(name));
    }
    if args.is_set("--prune") {
        git.local.fetched.retain(|name, _| git.repository.remote().branches.contains_key(name));
    }
    Ok(super::remarked(fetch_all(git), Output::default()))
}

pub(super) fn pull(git: &mut Git, args: &Args) -> CommandResult {
    git.refuse_open_merge("Pulling")?;
    check_remote(args.positional.first())?;
    let report = fetch_all(git);
    match integrate(git, args) {
        Ok(output) => Ok(super::remarked(report, output)),
        Err(failure) => Err(CommandError { printed: report + &failure.printed, ..failure }),
    }
}

fn integrate(git: &mut Git, args: &Args) -> CommandResult {
    let name = args.positional.get(1).map(String::as_str).or(git.local.upstream()).ok_or_else(|| {
        let help = git.local.branch().map_or(korean::DETACHED.to_owned(), korean::no_upstream);
        failure("There is no tracking information for the current branch.", help, 1)
    })?;
    let commit = git.repository.pushed(name).cloned().ok_or_else(|| no_remote_ref(name))?;
    let rebases = match (args.value("--rebase"), args.is_set("--no-rebase")) {
        (_, true) => Some(false),
        (flag, false) => flag.or(git.setting("pull.rebase")).map(|value| value != "false"),
    };
    let style = match git.setting("pull.ff") {
        _ if args.is_set("--ff-only") => Style::FastForwardOnly,
        _ if args.is_set("--no-ff") => Style::AlwaysCommit,
        Some("only") if args.value("--rebase").is_none() && !args.is_set("--no-rebase") => Style::FastForwardOnly,
        _ => Style::Any,
    };
    let contains = |tip, other| git.repository.contains(tip, other);
    let has_diverged = git.local.tip().is_some_and(|tip| !contains(tip, &commit) && !contains(&commit, tip));
    match rebases {
        None if has_diverged && style == Style::Any => {
            Err(fatal("Need to specify how to reconcile divergent branches.", korean::DIVERGED))
        }
        Some(true) if has_diverged && style != Style::FastForwardOnly => replay::rebase_onto(git, commit),
        _ => {
            let what = format!("branch '{name}' of {}", git.url().trim_end_matches(".git"));
            let incoming = Incoming { message: merge::default_message(git, &what), label: commit.id.clone(), commit };
            merge::merge(git, incoming, style)
        }
    }
}

pub(super) fn list_remote(git: &mut Git, args: &Args) -> CommandResult {
    check_remote(args.positional.first())?;
    let remote = git.repository.remote();
    let head = git.repository.remote_head().map(|tip| ("HEAD".to_owned(), tip));
    let branches = remote.branches.iter().map(|(name, tip)| (format!("refs/heads/{name}"), tip));
    let tags = remote.tags.iter().map(|(name, tip)| (format!("refs/tags/{name}"), tip));
    let folders: Vec<_> = ["heads", "tags"].into_iter().filter(|folder| args.is_set(&format!("--{folder}"))).collect();
    let patterns = args.positional.get(1..).unwrap_or_default();
    let is_wanted = |name: &str| {
        (folders.is_empty() || folders.iter().any(|folder| name.starts_with(&format!("refs/{folder}/"))))
            && (patterns.is_empty() || patterns.iter().any(|end| name == end || name.ends_with(&format!("/{end}"))))
    };
    let listed = head.into_iter().chain(branches).chain(tags).filter(|(name, _)| is_wanted(name));
    Ok(listed.map(|(name, tip)| format!("{}\t{name}\n", tip.id)).collect::<String>().into())
}
