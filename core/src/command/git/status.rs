//! `git status`.

use std::collections::BTreeMap;

use super::changes::{self, FileChange, counted};
use super::clone::Git;
use super::paths::{Pathspec, any_covers};
use crate::command::{Args, CommandResult, Output};
use crate::korean::git as korean;
use crate::store::Files;
use crate::world::git::{Conflict, Head};

/// How a branch stands to the remote one that it follows, as last fetched.
pub(super) struct Tracking {
    pub upstream: String,
    ahead: usize,
    behind: usize,
}

impl Tracking {
    pub fn of(git: &Git, branch: &str) -> Option<Tracking> {
        let upstream = git.local.upstreams.get(branch)?;
        let (ours, theirs) = (git.local.refs.branches.get(branch)?, git.local.fetched.get(upstream));
        let (ahead, behind) =
            (git.repository.missing([ours], theirs).len(), git.repository.missing(theirs, [ours]).len());
        Some(Tracking { upstream: upstream.clone(), ahead, behind })
    }

    /// As `ahead 1, behind 2`.
    pub fn distance(&self) -> Option<String> {
        match (self.ahead, self.behind) {
            (0, 0) => None,
            (ahead, 0) => Some(format!("ahead {ahead}")),
            (0, behind) => Some(format!("behind {behind}")),
            (ahead, behind) => Some(format!("ahead {ahead}, behind {behind}")),
        }
    }

    pub fn sentence(&self) -> String {
        let theirs = format!("'origin/{}'", self.upstream);
        match (self.ahead, self.behind) {
            (0, 0) => format!("Your branch is up to date with {theirs}.\n"),
            (ahead, 0) => format!("Your branch is ahead of {theirs} by {}.\n", counted(ahead, "commit")),
            (0, behind) => {
                format!("Your branch is behind {theirs} by {}, and can be fast-forwarded.\n", counted(behind, "commit"))
            }
            (ahead, behind) => format!(
                "Your branch and {theirs} have diverged,\nand have {ahead} and {behind} different commits each, respectively.\n"
            ),
        }
    }
}

/// A conflict's letters and its words.
fn marks(conflict: Conflict) -> ([char; 2], &'static str) {
    match conflict {
        Conflict::BothModified => (['U', 'U'], "both modified:"),
        Conflict::BothAdded => (['A', 'A'], "both added:"),
        Conflict::DeletedByUs => (['D', 'U'], "deleted by us:"),
        Conflict::DeletedByThem => (['U', 'D'], "deleted by them:"),
    }
}

fn resolved_changes<'a>(git: &Git, paths: &[Pathspec], before: &'a Files, after: &'a Files) -> Vec<FileChange<'a>> {
    let mut changes = changes::between(before, after);
    changes.retain(|change| any_covers(paths, change.name) && !git.local.conflicts.contains_key(change.name));
    changes
}

/// A folder in which nothing is tracked stands for all its files.
pub(super) fn untracked(git: &Git, paths: &[Pathspec]) -> Vec<String> {
    let is_untracked = |folder: &&str| !git.local.staged.keys().any(|name| name.starts_with(folder));
    let shown = |name: String| {
        let mut folders = name.match_indices('/').map(|(end, _)| &name[..=end]);
        folders.find(is_untracked).filter(|_| paths.is_empty()).unwrap_or(&name).to_owned()
    };
    let mut names: Vec<_> =
        git.untracked_files().into_keys().filter(|name| any_covers(paths, name)).map(shown).collect();
    names.dedup();
    names
}

pub(super) fn run(git: &mut Git, args: &Args) -> CommandResult {
    let paths = git.pathspecs(&args.positional)?;
    if args.is_set("--short") || args.is_set("--porcelain") {
        return Ok(short(git, &paths, args).into());
    }
    let is_stale = |upstream| git.local.fetched.get(upstream) != git.repository.remote().branches.get(upstream);
    let help = if git.local.upstream().is_some_and(is_stale) { korean::REMOTE_MOVED } else { "" };
    Ok(Output::hinted(long(git, &paths), help.to_owned()))
}

fn short(git: &Git, paths: &[Pathspec], args: &Args) -> String {
    let shown = |name: &str| if args.is_set("--porcelain") { name.to_owned() } else { git.as_seen(name) };
    let (head, tracked) = (git.head_files(), git.tracked_files());
    let mut letters = BTreeMap::new();
    for (column, (before, after)) in [(&head, &git.local.staged), (&git.local.staged, &tracked)].into_iter().enumerate()
    {
        for change in resolved_changes(git, paths, before, after) {
            letters.entry(change.name).or_insert([' '; 2])[column] = change.status().0;
        }
    }
    let conflicts = git.local.conflicts.iter().filter(|(name, _)| any_covers(paths, name));
    letters.extend(conflicts.map(|(name, conflict)| (name.as_str(), marks(*conflict).0)));
    let mut text = String::new();
    if args.is_set("--branch") {
        let branch = git.local.branch().unwrap_or("HEAD (no branch)");
        let tracking = Tracking::of(git, branch).map(|tracking| {
            let distance = tracking.distance().map(|distance| format!(" [{distance}]"));
            format!("...origin/{}{}", tracking.upstream, distance.unwrap_or_default())
        });
        text = format!("## {branch}{}\n", tracking.unwrap_or_default());
    }
    text.extend(letters.iter().map(|(name, [index, tree])| format!("{index}{tree} {}\n", shown(name))));
    text.extend(untracked(git, paths).iter().map(|name| format!("?? {}\n", shown(name))));
    text
}

pub(super) fn long(git: &Git, paths: &[Pathspec]) -> String {
    let mut text = match &git.local.head {
        Head::Detached(commit) => format!("HEAD detached at {}\n", commit.short_id()),
        Head::Branch(name) if git.local.tip().is_none() => format!("On branch {name}\n\nNo commits yet\n\n"),
        Head::Branch(name) => {
            let tracking = Tracking::of(git, name).map(|tracking| tracking.sentence() + "\n");
            format!("On branch {name}\n{}", tracking.unwrap_or_default())
        }
    };
    if git.local.merging.as_ref().is_some_and(|merging| merging.theirs.is_some()) {
        text += match git.local.conflicts.is_empty() {
            true => "All conflicts fixed but you are still merging.\n\n",
            false => "You have unmerged paths.\n\n",
        };
    }
    let described = |before, after| -> String {
        let changes = resolved_changes(git, paths, before, after);
        changes.iter().map(|change| format!("\t{:12}{}\n", change.status().1, git.as_seen(change.name))).collect()
    };
    let (head, tracked) = (git.head_files(), git.tracked_files());
    let sections: [(_, String); 4] = [
        ("Changes to be committed", described(&head, &git.local.staged)),
        (
            "Unmerged paths",
            git.local
                .conflicts
                .iter()
                .map(|(name, it)| format!("\t{:17}{}\n", marks(*it).1, git.as_seen(name)))
                .collect(),
        ),
        ("Changes not staged for commit", described(&git.local.staged, &tracked)),
        ("Untracked files", untracked(git, paths).iter().map(|name| format!("\t{}\n", git.as_seen(name))).collect()),
    ];
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("{title}:\n{lines}\n");
    }
    text + match sections.iter().position(|(_, lines)| !lines.is_empty()) {
        None => "nothing to commit, working tree clean\n",
        Some(0) => "",
        Some(1 | 2) => "no changes added to commit (use \"git add\" and/or \"git commit -a\")\n",
        Some(_) => "nothing added to commit but untracked files present (use \"git add\" to track)\n",
    }
}
