//! What a link holds: the branch on screen, without deleted files and without the values of Secrets.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_core::action::Action;
use sai_core::cluster::Files;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::step::Step;
use sai_core::timeline::{Branch, Drafts, Work};
use sai_core::world::World;

use super::names;
use super::revision::{follow_names, left_out};
use super::secrets::Secrets;
use crate::saved::SavedWork;
use crate::saved::work::{Cursor, WholeBranch, count_actions, share, start_of, start_value};

const LEFT_OUT: &str = "지운 파일을 다룬 동작이라 링크에 담지 않았습니다.";

/// The work for a link, and the list of what goes.
pub struct Outgoing {
    pub work: SavedWork,
    /// Each goes with its earlier versions.
    pub files: Vec<String>,
    pub commands: usize,
    pub blanked_values: usize,
    /// Deleted files that go all the same, because the run used them.
    pub deleted_files: Vec<String>,
    /// The learner's deleted files that the run used. Without them it may end otherwise.
    pub used_deleted_files: Vec<String>,
}

/// A file that was deleted before the cursor, whether or not another of its name came later.
struct Deleted {
    /// The steps up to this index concern it.
    until: usize,
    is_used: bool,
    came_with_start: bool,
    has_writes: bool,
}

impl Outgoing {
    /// `with_deleted` keeps the [`Self::used_deleted_files`] in.
    pub fn of(work: &Work, with_deleted: bool) -> Self {
        let (timeline, branch) = (&work.timeline, work.timeline.branch());
        let (on_screen, mut original) = (&timeline.cluster().files, start_of(branch));
        // What lies beyond the cursor goes too, up to the first file that is not on screen yet.
        let is_unseen = |step: &Rc<Step>| matches!(step.action(), Some(Action::Write { file, .. }) if !on_screen.contains_key(file));
        let ahead = timeline.steps()[timeline.position()..].iter().take_while(|step| !is_unseen(step));
        let steps = &timeline.steps()[..timeline.position() + ahead.count()];
        original.steps = Instruction::list_from_steps(steps, false);

        let deleted = deleted_files(timeline.past(), &original.files, on_screen);
        // Those of the start are a lesson's or a preset's, and the whole run may rest on them.
        let exists = |file: &Deleted| file.is_used && (file.came_with_start || with_deleted);
        let is_hidden = |action: &Action, index: usize| {
            deleted.iter().filter(|(_, file)| index <= file.until).any(|(name, file)| match action {
                Action::Write { file: written, .. } | Action::Edit { file: written, .. } => {
                    written == name && !(file.is_used && with_deleted)
                }
                Action::Remove { file: removed } => removed == name && !exists(file),
                Action::Run(line) => names(line, name) && !exists(file),
                _ => false,
            })
        };

        let mut secrets = secrets_of(work);
        let mut revised = Scenario { steps: Vec::new(), ..original.clone() };
        revised.files.retain(|name, _| deleted.get(name).is_none_or(exists));
        let kept_files = revised.files.clone();
        revised.files = blank_files(&mut secrets, &kept_files);
        revised.world = World::new(&secrets.blank_value(original.world.settings())).unwrap_or_default();
        let mut is_blanked = revised.files != kept_files || revised.world != original.world;
        let mut actions = steps.iter().filter_map(|step| Some((step.action()?, step.index)));
        for instruction in &original.steps {
            let mut instruction = instruction.clone();
            if let Instruction::Act { action: sent, .. } = &mut instruction
                && let Some((action, index)) = actions.next()
            {
                if is_hidden(action, index) {
                    instruction = left_out(LEFT_OUT);
                } else {
                    *sent = secrets.blank_action(&as_write(branch, action, index).unwrap_or_else(|| action.clone()));
                    is_blanked |= sent != action;
                }
            }
            revised.steps.push(instruction);
        }

        let listed = |wanted: &dyn Fn(&Deleted) -> bool| -> Vec<String> {
            deleted.iter().filter(|(_, file)| wanted(file)).map(|(name, _)| name.clone()).collect()
        };
        let used_deleted_files = listed(&|file| file.is_used && file.has_writes);
        let is_abridged = is_blanked || !with_deleted && !used_deleted_files.is_empty();
        if revised != original {
            follow_names(&original, &mut revised);
        }
        let drafts: Drafts = work
            .drafts()
            .iter()
            .map(|(name, text)| (secrets.blank_text(name), secrets.blank_file(name, text)))
            .collect();
        let whole = WholeBranch {
            title: secrets.blank_text(branch.title()),
            start: start_value(&revised),
            log: if is_abridged { revised.steps.clone() } else { with_digests(steps, &revised.steps) }
                .iter()
                .map(Instruction::to_value)
                .collect(),
            files: blank_files(&mut secrets, &branch.simulator_at(steps.len()).cluster().files)
                .into_iter()
                .filter(|(name, _)| on_screen.contains_key(name))
                .collect(),
            files_are_estimated: is_abridged,
            drafts,
        };
        Self {
            files: on_screen.keys().chain(work.drafts().keys()).cloned().collect::<BTreeSet<_>>().into_iter().collect(),
            commands: steps.iter().filter(|step| matches!(step.action(), Some(Action::Run(_)))).count(),
            blanked_values: if is_blanked || whole.drafts != *work.drafts() { secrets.count().max(1) } else { 0 },
            deleted_files: listed(&exists),
            used_deleted_files,
            work: SavedWork {
                edition: None,
                given_actions: count_actions(steps),
                is_abridged,
                branches: share(vec![whole]),
                cursor: Cursor { branch: 0, ..Cursor::of(work) },
            },
        }
    }
}

/// Each revised action is followed by the digest that its original had.
fn with_digests(steps: &[Rc<Step>], revised: &[Instruction]) -> Vec<Instruction> {
    let mut revised = revised.iter().cloned();
    let pick = |original| if let Instruction::Digest(_) = original { Some(original) } else { revised.next() };
    Instruction::list_from_steps(steps, true).into_iter().filter_map(pick).collect()
}

/// From every branch and every deleted file too: a value may have been typed again in what goes.
fn secrets_of(work: &Work) -> Secrets {
    let mut secrets = Secrets::default();
    for (index, branch) in work.timeline.branches().iter().enumerate() {
        let own_steps = &branch.steps()[branch.origin().map_or(0, |(_, shared)| shared).min(branch.steps().len())..];
        secrets.learn(own_steps.iter().filter_map(|step| step.action()));
        let edits = own_steps.iter().filter_map(|step| as_write(branch, step.action()?, step.index));
        secrets.learn(edits.collect::<Vec<_>>().iter());
        start_of(branch).files.iter().for_each(|(name, text)| secrets.learn_file(name, text));
        work.drafts_of(index).iter().for_each(|(name, text)| secrets.learn_file(name, text));
    }
    secrets
}

/// An edit of a file that holds a Secret, as the whole text: only that can be blanked.
fn as_write(branch: &Branch, action: &Action, index: usize) -> Option<Action> {
    let Action::Edit { file, .. } = action else { return None };
    let text = branch.simulator_at(index + 1).cluster().files.get(file)?.to_string();
    Secrets::may_be_in(&text).then(|| Action::Write { file: file.clone(), text })
}

fn blank_files(secrets: &mut Secrets, files: &Files) -> Files {
    files.iter().map(|(name, text)| (secrets.blank_text(name), secrets.blank_file(name, text).into())).collect()
}

fn deleted_files(past: &[Rc<Step>], start: &Files, on_screen: &Files) -> BTreeMap<String, Deleted> {
    let actions: Vec<_> = past.iter().filter_map(|step| Some((step.action()?, step.index))).collect();
    let mut first_writes = BTreeMap::new();
    for (action, index) in &actions {
        if let Action::Write { file, .. } = action {
            first_writes.entry(file).or_insert(*index);
        }
    }
    let deleted = |name: &String| {
        let removes = |action: &Action| match action {
            Action::Remove { file } => file == name,
            Action::Run(line) => line.contains("git rm") && names(line, name),
            _ => false,
        };
        let removed_at = actions.iter().rfind(|(action, _)| removes(action)).map(|(_, index)| *index);
        let until = if on_screen.contains_key(name) { removed_at? } else { past.len().saturating_sub(1) };
        let came_with_start = start.contains_key(name);
        let written_at = first_writes.get(name).copied().filter(|index| *index <= until);
        let life = written_at.filter(|_| !came_with_start).unwrap_or(0)..=removed_at.unwrap_or(until);
        let is_used = actions.iter().any(|(action, index)| life.contains(index) && may_read(action, name));
        Some((name.clone(), Deleted { until, is_used, came_with_start, has_writes: written_at.is_some() }))
    };
    start.keys().chain(first_writes.keys().copied()).filter_map(deleted).collect()
}

/// By its name, by its folder, or by taking all files at once.
fn may_read(action: &Action, file: &str) -> bool {
    let Action::Run(line) = action else { return false };
    let takes_it = |word: &str| {
        matches!(word, "." | "./" | "-A" | "--all") && !line.contains(" get ")
            || file.starts_with(&format!("{}/", word.trim_start_matches("./").trim_end_matches('/')))
    };
    names(line, file) || line.split([' ', '=']).any(takes_it)
}
