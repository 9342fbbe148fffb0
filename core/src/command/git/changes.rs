//! The difference between two sets of files, as git prints it.

use std::collections::BTreeSet;

use similar::{ChangeTag, TextDiff};

use crate::store::Files;

/// The longest row of `+` and `-` in a diffstat.
const STAT_WIDTH: usize = 50;

pub(super) struct FileChange<'a> {
    pub name: &'a str,
    pub before: Option<&'a str>,
    pub after: Option<&'a str>,
}

pub(super) fn between<'a>(before: &'a Files, after: &'a Files) -> Vec<FileChange<'a>> {
    let names: BTreeSet<_> = before.keys().chain(after.keys()).map(String::as_str).collect();
    let text = |files: &'a Files, name: &str| files.get(name).map(|text| &**text);
    let changes =
        names.into_iter().map(|name| FileChange { name, before: text(before, name), after: text(after, name) });
    changes.filter(|change| change.before != change.after).collect()
}

pub(super) fn names_between(before: &Files, after: &Files) -> Vec<String> {
    between(before, after).iter().map(|change| change.name.to_owned()).collect()
}

impl<'a> FileChange<'a> {
    fn lines(&self) -> TextDiff<'a, 'a, 'a, str> {
        TextDiff::from_lines(self.before.unwrap_or_default(), self.after.unwrap_or_default())
    }

    /// The lines that it adds, and those that it takes away.
    fn counts(&self) -> (usize, usize) {
        let lines = self.lines();
        let count = |tag| lines.iter_all_changes().filter(|line| line.tag() == tag).count();
        (count(ChangeTag::Insert), count(ChangeTag::Delete))
    }

    /// Its letter and its words in `git status`.
    pub(super) fn status(&self) -> (char, &'static str) {
        match (self.before, self.after) {
            (None, _) => ('A', "new file:"),
            (_, None) => ('D', "deleted:"),
            _ => ('M', "modified:"),
        }
    }

    pub(super) fn unified(&self) -> String {
        let side = |prefix, text: Option<_>| text.map_or("/dev/null".to_owned(), |_| format!("{prefix}/{}", self.name));
        let mut hunks = self.lines().unified_diff().to_string();
        if !hunks.is_empty() {
            hunks = format!("--- {}\n+++ {}\n{hunks}", side("a", self.before), side("b", self.after));
        }
        format!("diff --git a/{0} b/{0}\n{hunks}", self.name)
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn totals(changes: &[FileChange]) -> String {
    if changes.is_empty() {
        return String::new();
    }
    let (added, removed): (Vec<_>, Vec<_>) = changes.iter().map(FileChange::counts).unzip();
    let mut text = format!(" {} changed", counted(changes.len(), "file"));
    for (noun, sign, counts) in [("insertion", '+', added), ("deletion", '-', removed)] {
        if let count @ 1.. = counts.iter().sum() {
            text += &format!(", {}({sign})", counted(count, noun));
        }
    }
    text + "\n"
}

fn modes(changes: &[FileChange]) -> String {
    let line = |change: &FileChange| match (change.before, change.after) {
        (None, _) => format!(" create mode 100644 {}\n", change.name),
        (_, None) => format!(" delete mode 100644 {}\n", change.name),
        _ => String::new(),
    };
    changes.iter().map(line).collect()
}

/// What `--stat` prints.
pub(super) fn stat(changes: &[FileChange]) -> String {
    let counts: Vec<_> = changes.iter().map(FileChange::counts).collect();
    let name_width = changes.iter().map(|change| change.name.chars().count()).max().unwrap_or(0).min(999);
    let most = counts.iter().map(|(added, removed)| added + removed).max().unwrap_or(0);
    let bar = |sign: &str, count: usize| sign.repeat((count * STAT_WIDTH).div_ceil(most.max(STAT_WIDTH)));
    let digits = most.to_string().len();
    let line = |(change, (added, removed)): (&FileChange, (usize, usize))| {
        let (name, total) = (change.name, added + removed);
        format!(" {name:name_width$} | {total:digits$} {}{}\n", bar("+", added), bar("-", removed))
    };
    changes.iter().zip(counts).map(line).collect::<String>() + &totals(changes)
}

/// The lines under `[main abc1234] message`.
pub(super) fn commit_summary(before: &Files, after: &Files) -> String {
    let changes = between(before, after);
    totals(&changes) + &modes(&changes)
}

pub(super) fn merge_summary(before: &Files, after: &Files) -> String {
    let changes = between(before, after);
    stat(&changes) + &modes(&changes)
}
