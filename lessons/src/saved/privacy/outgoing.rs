//! What a link holds: the branch on screen, without deleted files and without the values of Secrets.

use std::rc::Rc;

use sai_core::action::Action;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::step::Step;
use sai_core::store::Files;
use sai_core::timeline::{Branch, Drafts, Timeline, Work};
use sai_core::world::World;

use super::off_screen::OffScreen;
use super::revision::{follow_names, left_out};
use super::secrets::Secrets;
use crate::saved::SavedWork;
use crate::saved::work::{Cursor, WholeBranch, count_actions, share, start_of, start_value};

const LEFT_OUT: &str = "지운 파일을 다룬 동작이라 링크에 담지 않았습니다.";

/// The work for a link, and the list of what goes.
pub struct Outgoing {
    pub work: SavedWork,
    /// Each goes with those of its earlier versions that the run used.
    pub files: Vec<String>,
    pub commands: usize,
    pub blanked_values: usize,
    /// Deleted files that go all the same, because the run used them.
    pub deleted_files: Vec<String>,
    /// The learner's deleted files that the run used. Without them it may end otherwise.
    pub used_deleted_files: Vec<String>,
}

impl Outgoing {
    /// `with_deleted` keeps the [`Self::used_deleted_files`] in.
    pub fn of(work: &Work, with_deleted: bool) -> Self {
        Self::with_run(work, with_deleted).0
    }

    /// Also gives what goes as a scenario.
    pub(crate) fn with_run(work: &Work, with_deleted: bool) -> (Self, Scenario) {
        let (branch, steps) = (work.timeline.branch(), steps_to_send(&work.timeline));
        let original = Scenario { steps: Instruction::list_from_steps(steps, false), ..start_of(branch) };
        let off_screen = OffScreen::of(&work.timeline, &original.files, with_deleted);
        let shown = without(&off_screen, &original, branch);
        let mut secrets = secrets_of(work);
        let mut revised = blank_run(&mut secrets, &shown);
        let is_blanked = revised != shown;
        if revised != original {
            follow_names(&original, &mut revised);
        }

        let is_abridged = is_blanked || !with_deleted && !off_screen.used_and_written().is_empty();
        let log = if is_abridged { revised.steps.clone() } else { with_digests(steps, &revised.steps) };
        let mut files = branch.simulator_at(steps.len()).cluster().files.clone();
        files.retain(|name, _| work.timeline.cluster().files.contains_key(name));
        let blank = |(name, text): (&String, &String)| (secrets.blank_text(name), secrets.blank_file(name, text));
        let drafts: Drafts = work.drafts().iter().map(blank).collect();
        let whole = WholeBranch {
            title: secrets.blank_text(branch.title()),
            start: start_value(&revised),
            log: log.iter().map(Instruction::to_value).collect(),
            files: blank_files(&mut secrets, &files),
            files_are_estimated: is_abridged,
            // Those of the end are not on screen while the run is rewound.
            drafts_at_end: (work.timeline.position() < steps.len() && !drafts.is_empty()).then(Drafts::new),
            drafts,
        };
        let outgoing = Self {
            files: work.file_names().into_iter().map(str::to_owned).collect(),
            commands: steps.iter().filter(|step| matches!(step.action(), Some(Action::Run(_)))).count(),
            blanked_values: if is_blanked || whole.drafts != *work.drafts() { secrets.count().max(1) } else { 0 },
            deleted_files: off_screen.sent(),
            used_deleted_files: off_screen.used_and_written(),
            work: SavedWork {
                edition: None,
                given_actions: count_actions(steps),
                is_abridged,
                branches: share(vec![whole]),
                cursor: Cursor { branch: 0, ..Cursor::of(work) },
            },
        };
        (outgoing, revised)
    }
}

/// What lies beyond the cursor goes too, up to the first text that is not on screen yet.
fn steps_to_send(timeline: &Timeline) -> &[Rc<Step>] {
    let ahead = timeline.steps()[timeline.position()..].iter();
    let ahead = ahead.take_while(|step| !matches!(step.action(), Some(Action::Write { .. } | Action::Edit { .. })));
    &timeline.steps()[..timeline.position() + ahead.count()]
}

/// The run without the text that is not on screen.
fn without(off_screen: &OffScreen, run: &Scenario, branch: &Branch) -> Scenario {
    let mut run = run.clone();
    run.files.retain(|name, _| !off_screen.hides_start_file(name));
    let acts = run.steps.iter_mut().filter(|instruction| matches!(instruction, Instruction::Act { .. }));
    for (instruction, step) in acts.zip(branch.steps().iter().filter(|step| step.action().is_some())) {
        let Instruction::Act { action, .. } = instruction else { continue };
        if off_screen.hides(action, step.index) {
            *instruction = left_out(LEFT_OUT);
        } else if let Some(other) = off_screen.later_write(step.index).or_else(|| as_write(branch, step)) {
            *action = other;
        }
    }
    run
}

fn blank_run(secrets: &mut Secrets, run: &Scenario) -> Scenario {
    let mut steps = run.steps.clone();
    for instruction in &mut steps {
        if let Instruction::Act { action, .. } = instruction {
            *action = secrets.blank_action(action);
        }
    }
    let world = World::new(&secrets.blank_value(run.world.settings())).unwrap_or_default();
    Scenario { world, files: blank_files(secrets, &run.files), steps, ..Scenario::default() }
}

fn blank_files(secrets: &mut Secrets, files: &Files) -> Files {
    files.iter().map(|(name, text)| (secrets.blank_text(name), secrets.blank_file(name, text).into())).collect()
}

/// Each revised action is followed by the digest that its original had.
fn with_digests(steps: &[Rc<Step>], revised: &[Instruction]) -> Vec<Instruction> {
    let mut revised = revised.iter().cloned();
    let pick = |original| if let Instruction::Digest(_) = original { Some(original) } else { revised.next() };
    Instruction::list_from_steps(steps, true).into_iter().filter_map(pick).collect()
}

/// From every branch and every deleted file too: a value may have been typed again in what goes.
fn secrets_of(work: &Work) -> Secrets {
    let write = |name: &String, text: &str| Action::Write { file: name.clone(), text: text.to_owned() };
    let mut actions = Vec::new();
    for (index, branch) in work.timeline.branches().iter().enumerate() {
        for step in branch.steps().iter().skip(branch.origin().map_or(0, |(_, shared)| shared)) {
            actions.extend(step.action().cloned().into_iter().chain(as_write(branch, step)));
        }
        actions.extend(start_of(branch).files.iter().map(|(name, text)| write(name, text)));
        let drafts = work.drafts_of(index).iter().chain(work.drafts_at_end(index));
        actions.extend(drafts.map(|(name, text)| write(name, text)));
    }
    let mut secrets = Secrets::default();
    secrets.learn(actions.iter());
    secrets
}

/// An edit of a file that holds a Secret, as the whole text: only that can be blanked.
fn as_write(branch: &Branch, step: &Step) -> Option<Action> {
    let Action::Edit { file, .. } = step.action()? else { return None };
    let text = branch.simulator_at(step.index + 1).cluster().files.get(file)?.to_string();
    Secrets::may_be_in_file(file, &text).then(|| Action::Write { file: file.clone(), text })
}
