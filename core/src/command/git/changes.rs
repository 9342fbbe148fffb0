//! The difference between two sets of files, as git prints it.

use similar::{ChangeTag, TextDiff};

use crate::store::Files;

pub(super) struct FileChange<'a> {
    pub name: &'a str,
    pub before: Option<&'a str>,
    pub after: Option<&'a str>,
}

pub(super) fn between<'a>(before: &'a Files, after: &'a Files) -> Vec<FileChange<'a>> {
    let names: std::collections::BTreeSet<_> = before.keys().chain(after.keys()).map(String::as_str).collect();
    let text = |files: &'a Files, name: &str| files.get(name).map(|text| &**text);
    let changes =
        names.into_iter().map(|name| FileChange { name, before: text(before, name), after: text(after, name) });
    changes.filter(|change| change.before != change.after).collect()
}

impl<'a> FileChange<'a> {
    fn lines(&self) -> TextDiff<'a, 'a, 'a, str> {
        TextDiff::from_lines(self.before.unwrap_or_default(), self.after.unwrap_or_default())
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

/// The lines under `[main abc1234] message`.
pub(super) fn summary(before: &Files, after: &Files) -> String {
    let changes = between(before, after);
    if changes.is_empty() {
        return String::new();
    }
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let mut text = format!(" {} changed", counted(changes.len(), "file"));
    let diffs: Vec<_> = changes.iter().map(FileChange::lines).collect();
    for (noun, sign, tag) in [("insertion", '+', ChangeTag::Insert), ("deletion", '-', ChangeTag::Delete)] {
        let lines = diffs.iter().flat_map(TextDiff::iter_all_changes).filter(|line| line.tag() == tag);
        if let count @ 1.. = lines.count() {
            text += &format!(", {}({sign})", counted(count, noun));
        }
    }
    for change in changes.iter().filter(|change| change.before.is_none() || change.after.is_none()) {
        text += &format!("\n {} mode 100644 {}", if change.after.is_some() { "create" } else { "delete" }, change.name);
    }
    text + "\n"
}
