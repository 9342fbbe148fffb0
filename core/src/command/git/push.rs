//! `git push`.

use std::rc::Rc;

use super::clone::Git;
use serde_json::{Value, json};

use super::{changes, error, failure, fatal, refs};
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::git as korean;
use crate::limits;
use crate::world::git::{Commit, Push, RefName, Repository};

/// One refspec.
struct Update {
    source: String,
    /// None deletes the target.
    commit: Option<Rc<Commit>>,
    target: RefName,
    is_forced: bool,
}

/// Any address stands for the one remote.
pub(super) fn check_remote(word: Option<&String>) -> Result<(), CommandError> {
    match word.filter(|word| *word != "origin" && !word.contains(':')) {
        None => Ok(()),
        Some(word) => Err(fatal(
            format!("'{word}' does not appear to be a git repository\nfatal: Could not read from remote repository."),
            korean::no_remote(word),
        )),
    }
}

pub(super) fn run(git: &mut Git, args: &Args) -> CommandResult {
    check_remote(args.positional.first())?;
    let (mut report, mut tracked, mut refusal) = (String::new(), String::new(), None);
    for update in updates(git, args)? {
        let before = update.target.tip(git.repository.remote()).cloned();
        if let Some((cause, help)) = objection(git, args, &update, before.as_ref()) {
            report += &format!(" ! [rejected]        {} -> {} ({cause})\n", update.source, update.target.name());
            refusal = refusal.or(Some(help));
            continue;
        }
        if let RefName::Branch(name) = &update.target {
            match &update.commit {
                Some(commit) => git.local.fetched.insert(name.clone(), commit.clone()),
                None => git.local.fetched.remove(name),
            };
            let branch = if update.source == "HEAD" { git.local.branch().unwrap_or_default() } else { &update.source };
            let wants_upstream =
                args.is_set("--set-upstream") || args.positional.len() < 2 && git.local.upstream().is_none();
            if wants_upstream && git.local.refs.branches.contains_key(branch) {
                let branch = branch.to_owned();
                tracked += &refs::track(git, &branch, name);
            }
        }
        if before != update.commit {
            report += &line(git, &update, before.as_ref());
            git.repository.publish(&update.target, update.commit.clone());
            git.pushes.push(Push { target: update.target, before, after: update.commit });
        }
    }
    let url = git.url();
    match refusal {
        Some(help) => Err(failure(format!("To {url}\n{report}error: failed to push some refs to '{url}'"), help, 1)),
        None if report.is_empty() => Ok(super::remarked("Everything up-to-date\n".to_owned(), tracked.into())),
        None => Ok(super::remarked(format!("To {url}\n{report}"), tracked.into())),
    }
}

fn updates(git: &Git, args: &Args) -> Result<Vec<Update>, CommandError> {
    let mut specs = args.positional.get(1..).unwrap_or_default().to_vec();
    if args.is_set("--delete") {
        args.required(1)?;
        specs.iter_mut().for_each(|spec| spec.insert(0, ':'));
    }
    specs.extend(git.local.refs.branches.keys().filter(|_| args.is_set("--all")).cloned());
    if specs.is_empty() && !args.is_set("--tags") {
        specs.push(current_branch(git)?);
    }
    let is_followed = |name: &str, commit: &Commit| {
        !git.repository.remote().tags.contains_key(name)
            && git.local.tip().is_some_and(|tip| git.repository.contains(tip, commit))
    };
    for (name, commit) in &git.local.refs.tags {
        if args.is_set("--tags") || args.is_set("--follow-tags") && is_followed(name, commit) {
            specs.push(format!("refs/tags/{name}"));
        }
    }
    specs.iter().map(|spec| update(git, spec)).collect()
}

fn current_branch(git: &Git) -> Result<String, CommandError> {
    let branch = git.local.branch().ok_or_else(|| fatal("You are not currently on a branch.", korean::DETACHED))?;
    let cause = match git.local.upstream() {
        Some(upstream) if upstream == branch => return Ok(branch.to_owned()),
        None if git.setting("push.autosetupremote") == Some("true") => return Ok(branch.to_owned()),
        Some(_) => {
            "The upstream branch of your current branch does not match\nthe name of your current branch.".to_owned()
        }
        None => format!("The current branch {branch} has no upstream branch."),
    };
    Err(fatal(cause, korean::no_upstream(branch)))
}

fn update(git: &Git, spec: &str) -> Result<Update, CommandError> {
    let plain = spec.trim_start_matches('+');
    let (source, target) = plain.split_once(':').map_or((plain, None), |(source, target)| (source, Some(target)));
    let source = git.local_branch(source);
    let commit = git.look_up(source);
    if commit.is_none() && (!source.is_empty() || target.is_none()) {
        return Err(error(format!("src refspec {source} does not match any"), git.why_no_revision(source)));
    }
    let short_source = source.trim_start_matches("refs/tags/").trim_start_matches("refs/heads/");
    let is_own_branch =
        source == "HEAD" && git.local.branch().is_some() || git.local.refs.branches.contains_key(short_source);
    let name = target.or(git.local.branch().filter(|_| source == "HEAD")).unwrap_or(source);
    let remote = git.repository.remote();
    let branch = if git.local_branch(name) == name { name } else { git.repository.remote_branch(name) };
    let target = match (name.strip_prefix("refs/heads/"), name.strip_prefix("refs/tags/")) {
        (Some(branch), _) => RefName::Branch(branch.to_owned()),
        (_, Some(tag)) => RefName::Tag(tag.to_owned()),
        _ if remote.branches.contains_key(branch) => RefName::Branch(branch.to_owned()),
        _ if remote.tags.contains_key(name) || git.local.refs.tags.contains_key(short_source) => {
            RefName::Tag(name.to_owned())
        }
        _ if is_own_branch => RefName::Branch(branch.to_owned()),
        _ if commit.is_none() => {
            return Err(error(
                format!("unable to delete '{name}': remote ref does not exist"),
                korean::not_on_remote(name),
            ));
        }
        _ => return Err(error("The destination you provided is not a full refname", korean::FULL_REF_NAME)),
    };
    match &target {
        RefName::Branch(name) => refs::check_new_name(name, "branch", &remote.branches)?,
        RefName::Tag(name) => refs::check_new_name(name, "tag", &remote.tags)?,
    }
    Ok(Update { source: short_source.to_owned(), commit, target, is_forced: spec.starts_with('+') })
}

/// Why the remote refuses an update, in git's words and in Korean.
fn objection(git: &Git, args: &Args, update: &Update, before: Option<&Rc<Commit>>) -> Option<(&'static str, String)> {
    let (before, name) = (before?, update.target.name());
    let Some(commit) = &update.commit else {
        let is_default = update.target == RefName::Branch(git.repository.default_branch().to_owned());
        return is_default.then(|| ("deletion of the current branch prohibited", korean::DEFAULT_BRANCH.to_owned()));
    };
    let is_seen = git.local.fetched.get(name) == Some(before);
    let cause = match update.target {
        _ if commit == before || update.is_forced || args.is_set("--force") => return None,
        RefName::Tag(_) => return Some(("already exists", korean::tag_exists(name))),
        _ if git.repository.contains(commit, before) => return None,
        _ if args.is_set("--force-with-lease") && is_seen => return None,
        _ if args.is_set("--force-with-lease") => "stale info",
        _ if is_seen => "non-fast-forward",
        _ => "fetch first",
    };
    Some((cause, korean::behind(name)))
}

fn line(git: &Git, update: &Update, before: Option<&Rc<Commit>>) -> String {
    let (source, name) = (&update.source, update.target.name());
    match (before, &update.commit, &update.target) {
        (_, None, _) => format!(" - [deleted]         {name}\n"),
        (None, _, RefName::Branch(_)) => format!(" * [new branch]      {source} -> {name}\n"),
        (None, _, RefName::Tag(_)) => format!(" * [new tag]         {source} -> {name}\n"),
        (Some(old), Some(new), _) if git.repository.contains(new, old) => {
            format!("   {}..{}  {source} -> {name}\n", old.short_id(), new.short_id())
        }
        (Some(old), Some(new), _) => {
            format!(" + {}...{} {source} -> {name} (forced update)\n", old.short_id(), new.short_id())
        }
    }
}

/// The payload of a [`crate::cluster::PUSH`], with the field names of a Git host's webhook. Commits come oldest first.
pub(super) fn message(repository: &Repository, url: &str, push: &Push) -> Value {
    let id = |commit: &Option<Rc<Commit>>| commit.as_ref().map_or("0".repeat(40), |commit| commit.id.clone());
    let described = |commit: &Rc<Commit>| {
        let before = repository.parents(commit).next().map(|parent| parent.files.clone()).unwrap_or_default();
        let changes = changes::between(&before, &commit.files);
        let names = |letter| changes.iter().filter(|it| it.status().0 == letter).map(|it| it.name).collect::<Vec<_>>();
        json!({
            "id": commit.id, "message": commit.message, "timestamp": Value::from(commit.time),
            "added": names('A'), "modified": names('M'), "removed": names('D'),
        })
    };
    let others =
        repository.remote().branches.iter().filter(|(name, _)| RefName::Branch((*name).clone()) != push.target);
    let known = push.before.iter().chain(others.map(|(_, tip)| tip).filter(|_| push.before.is_none()));
    let commits = repository.missing(&push.after, known);
    let is_forced =
        push.before.as_ref().zip(push.after.as_ref()).is_some_and(|(old, new)| !repository.contains(new, old));
    json!({
        "ref": push.target.full_name(), "before": id(&push.before), "after": id(&push.after),
        "created": push.before.is_none(), "deleted": push.after.is_none(), "forced": is_forced,
        "commits": commits.iter().take(limits::PUSHED_COMMITS).rev().map(described).collect::<Vec<_>>(),
        "head_commit": push.after.as_ref().map(described),
        "repository": {"clone_url": url, "default_branch": repository.default_branch()},
    })
}
