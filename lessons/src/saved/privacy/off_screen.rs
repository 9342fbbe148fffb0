//! Text that a run's log holds and the screen does not: deleted files, and versions that nothing ever read.

use std::collections::BTreeMap;

use sai_core::action::Action;
use sai_core::store::Files;
use sai_core::timeline::Timeline;

use super::names;
use super::secrets::written_files;

pub(super) struct OffScreen<'a> {
    /// Those before the cursor, by the index of their step.
    actions: BTreeMap<usize, &'a Action>,
    deleted: BTreeMap<String, Deleted>,
    /// The learner lets the deleted files go that the run used.
    with_used: bool,
}

/// A file that was deleted before the cursor, whether or not another of its name came later.
struct Deleted {
    /// The steps up to this index concern it.
    until: usize,
    is_used: bool,
    came_with_start: bool,
    has_writes: bool,
}

impl<'a> OffScreen<'a> {
    pub fn of(timeline: &'a Timeline, start: &Files, with_used: bool) -> Self {
        let actions: BTreeMap<_, _> =
            timeline.past().iter().filter_map(|step| Some((step.index, step.action()?))).collect();
        let mut first_writes = BTreeMap::new();
        for (index, action) in &actions {
            let files = match action {
                Action::Write { file, .. } => vec![file.clone()],
                Action::Run(line) => written_files(line).filter(|file| !file.starts_with('/')).collect(),
                _ => Vec::new(),
            };
            for file in files {
                first_writes.entry(file).or_insert(*index);
            }
        }
        let deleted = |name: &String| {
            let removed_at = actions.iter().rfind(|(_, action)| removes(action, name)).map(|(index, _)| *index);
            let is_on_screen = timeline.cluster().files.contains_key(name);
            let until = if is_on_screen { removed_at? } else { timeline.position().saturating_sub(1) };
            let came_with_start = start.contains_key(name);
            let written_at = first_writes.get(name).copied().filter(|index| *index <= until);
            let life = written_at.filter(|_| !came_with_start).unwrap_or(0)..=removed_at.unwrap_or(until);
            let is_used = actions.iter().any(|(index, action)| life.contains(index) && may_read(action, name));
            Some((name.clone(), Deleted { until, is_used, came_with_start, has_writes: written_at.is_some() }))
        };
        let deleted = start.keys().chain(first_writes.keys()).filter_map(deleted).collect();
        Self { actions, deleted, with_used }
    }

    /// The deleted files that go.
    pub fn sent(&self) -> Vec<String> {
        self.names(|file| self.is_sent(file))
    }

    /// The deleted files that hold text of the learner's which the run used.
    pub fn used_and_written(&self) -> Vec<String> {
        self.names(|file| file.is_used && file.has_writes)
    }

    pub fn hides_start_file(&self, name: &str) -> bool {
        self.deleted.get(name).is_some_and(|file| !self.is_sent(file))
    }

    /// Whether the action of this step holds, or names, a deleted file that stays behind.
    pub fn hides(&self, action: &Action, index: usize) -> bool {
        self.deleted.iter().filter(|(_, file)| index <= file.until).any(|(name, file)| match action {
            Action::Write { file: written, .. } | Action::Edit { file: written, .. } => {
                written == name && !(file.is_used && self.with_used)
            }
            Action::Remove { file: named } | Action::Import { file: named, .. } => named == name && !self.is_sent(file),
            Action::Run(line) => names(line, name) && !self.is_sent(file),
            _ => false,
        })
    }

    /// For a write that was overwritten before anything read it, the write that counted.
    pub fn later_write(&self, index: usize) -> Option<Action> {
        let Action::Write { file, .. } = self.actions.get(&index)? else { return None };
        let later = self.actions.range(index + 1..).map(|(_, action)| *action);
        let unread = later.take_while(|action| !may_read(action, file) && !removes(action, file));
        unread.filter(|action| matches!(action, Action::Write { file: other, .. } if other == file)).last().cloned()
    }

    /// A file of the start is a lesson's or a preset's, and the whole run may rest on it.
    fn is_sent(&self, file: &Deleted) -> bool {
        file.is_used && (file.came_with_start || self.with_used)
    }

    fn names(&self, is_wanted: impl Fn(&Deleted) -> bool) -> Vec<String> {
        self.deleted.iter().filter(|(_, file)| is_wanted(file)).map(|(name, _)| name.clone()).collect()
    }
}

fn removes(action: &Action, name: &str) -> bool {
    match action {
        Action::Remove { file } => file == name,
        Action::Run(line) => names(line, "rm") && names(line, name),
        _ => false,
    }
}

/// By its name, by its folder, or by taking all files at once.
fn may_read(action: &Action, file: &str) -> bool {
    let line = match action {
        Action::Run(line) => line,
        Action::Edit { file: edited, .. } => return edited == file,
        _ => return false,
    };
    let is_git = names(line, "git");
    let takes_it = |word: &str| match word {
        "." | "./" | "cd" => true,
        pattern if pattern.contains('*') && !pattern.contains('{') => true,
        "-A" | "-a" | "-am" | "-u" | "--all" | "revert" => is_git,
        folder => file.starts_with(&format!("{}/", folder.trim_start_matches("./").trim_end_matches('/'))),
    };
    names(line, file) || line.split([' ', '=', '\n', ';']).any(takes_it)
}
