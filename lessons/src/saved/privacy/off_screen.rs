//! Text that a run's log holds and the screen does not: deleted files, and versions that nothing ever read.

use std::collections::BTreeMap;
use std::ops::Range;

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
    /// The steps that wrote it, up to `until`.
    writes: Vec<usize>,
}

impl<'a> OffScreen<'a> {
    pub fn of(timeline: &'a Timeline, start: &Files, with_used: bool) -> Self {
        let actions: BTreeMap<_, _> =
            timeline.past().iter().filter_map(|step| Some((step.index, step.action()?))).collect();
        let mut writes = BTreeMap::<_, Vec<_>>::new();
        for (index, action) in &actions {
            let files = match action {
                Action::Write { file, .. } => vec![file.clone()],
                Action::Run(line) => {
                    let next = actions.range(index + 1..).next().map_or(timeline.position(), |(next, _)| *next);
                    written_by(line, timeline, *index..next)
                }
                _ => Vec::new(),
            };
            for file in files {
                writes.entry(file).or_default().push(*index);
            }
        }
        let deleted = |name: &String| {
            let removed_at = actions.iter().rfind(|(_, action)| removes(action, name)).map(|(index, _)| *index);
            let is_on_screen = timeline.cluster().files.contains_key(name);
            let until = if is_on_screen { removed_at? } else { timeline.position().saturating_sub(1) };
            let came_with_start = start.contains_key(name);
            let writes = Vec::from_iter(writes.get(name).into_iter().flatten().copied().filter(|at| *at <= until));
            let life = writes.first().copied().filter(|_| !came_with_start).unwrap_or(0)..=removed_at.unwrap_or(until);
            let is_used = actions.iter().any(|(index, action)| life.contains(index) && may_read(action, name));
            Some((name.clone(), Deleted { until, is_used, came_with_start, writes }))
        };
        let deleted = start.keys().chain(writes.keys()).filter_map(deleted).collect();
        Self { actions, deleted, with_used }
    }

    /// The deleted files that go.
    pub fn sent(&self) -> Vec<String> {
        self.names(|file| self.is_sent(file))
    }

    /// The deleted files that hold text of the learner's which the run used.
    pub fn used_and_written(&self) -> Vec<String> {
        self.names(|file| file.is_used && !file.writes.is_empty())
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
            Action::Run(line) => (names(line, name) || file.writes.contains(&index)) && !self.is_sent(file),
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

/// The files that a line redirected into while it ran. Its text alone cannot tell: a `>` may stand in a quotation or a
/// here-document, and a name depends on the folder that the shell is in.
fn written_by(line: &str, timeline: &Timeline, steps: Range<usize>) -> Vec<String> {
    let targets = Vec::from_iter(written_files(line));
    if targets.is_empty() {
        return targets;
    }
    let [before, after] = [steps.start, steps.end].map(|at| timeline.branch().simulator_at(at).cluster().files.clone());
    let is_target = |name: &str| targets.iter().any(|target| target.rsplit('/').next() == name.rsplit('/').next());
    let written = after.iter().filter(|(name, text)| is_target(name) && before.get(*name) != Some(text));
    let mut files = Vec::from_iter(written.map(|(name, _)| name.clone()));
    // What the line itself deleted again never shows.
    let is_gone = |target: &&String| !target.starts_with('/') && !after.keys().any(|name| names(name, target));
    let removed = line.lines().filter_map(|part| part.rsplit_once("rm ")).map(|(_, operands)| operands);
    let is_removed = |target: &&String| {
        removed.clone().any(|operands| operands.contains('*') || target.split('/').any(|part| names(operands, part)))
    };
    files.extend(targets.iter().filter(is_gone).filter(is_removed).cloned());
    files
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
