//! Replays a branch without some of its actions, to see whether a field still comes to its value.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, path_covers};
use sai_lang::time::Time;
use serde_json::Value;

use super::Branch;
use crate::limits;
use crate::patch::Effect;
use crate::simulator::Simulator;
use crate::step::Step;

/// So much of a reconcile's work takes about as long as a plain step.
const WORK_PER_STEP: usize = 10;

/// The answer needs a replay that has yet to be played, or the replays have met their bound.
pub(super) struct Unanswered;

pub(super) type Result<T> = std::result::Result<T, Unanswered>;

/// Actions are given by the index of their step, in order.
pub(super) struct Replays {
    branch: Branch,
    writer: Rc<Step>,
    object: ObjectRef,
    /// The paths and values that the writer gave the field.
    written: Vec<(String, Value)>,
    is_of_creation: bool,
    is_of_generated_name: bool,
    steps_left: usize,
    /// Whether the value came about, by the actions left out and the end of the replay.
    played: BTreeMap<(Vec<usize>, usize), bool>,
    playing: Option<Replay>,
}

impl Replays {
    pub(super) fn new(branch: Branch, writer: Rc<Step>, object: &ObjectRef, path: &str) -> Self {
        let after = branch.simulator_at(writer.index + 1);
        let value = after.cluster().store.get(object).map_or(&Value::Null, |value| &**value);
        let patches = || writer.patches.iter().filter(|patch| patch.object == *object);
        let mut paths: Vec<&str> = (patches().flat_map(|patch| patch.paths()))
            .filter_map(|(changed, _)| match path_covers(path, changed) {
                true => Some(changed),
                false => path_covers(changed, path).then_some(path),
            })
            .collect();
        if paths.is_empty() {
            // The object was made or removed. Its metadata holds counters, which any other write would shift.
            paths.push("metadata.name");
            paths.extend(Some(path).filter(|path| !["", "metadata", "metadata.uid"].contains(path)));
        }
        Replays {
            object: object.clone(),
            written: paths.into_iter().map(|path| (path.to_owned(), value.at(path).clone())).collect(),
            is_of_creation: patches().any(|patch| patch.effect == Effect::Created),
            is_of_generated_name: value.has("metadata.generateName"),
            steps_left: limits::MAX_WHY_STEPS,
            played: BTreeMap::new(),
            playing: None,
            branch,
            writer,
        }
    }

    pub(super) fn is_of_creation(&self) -> bool {
        self.is_of_creation
    }

    pub(super) fn is_of_generated_name(&self) -> bool {
        self.is_of_generated_name
    }

    /// The latest of `actions` that the write needed, with the later ones that would have stood in for it.
    ///
    /// It takes them away from the last backwards, and replays at each one that `is_worth_trying`.
    pub(super) fn latest_needed(
        &mut self,
        actions: &[usize],
        is_worth_trying: fn(&Step) -> bool,
    ) -> Result<Vec<usize>> {
        let end = self.writer.index + 1;
        for (place, &action) in actions.iter().enumerate().rev() {
            if is_worth_trying(&self.branch.steps()[action]) && !self.comes_about(&actions[place..], end)? {
                let stand_ins = self.stand_ins(&[action], &actions[place + 1..], end)?;
                return Ok([vec![action], stand_ins].concat());
            }
        }
        Ok(Vec::new())
    }

    /// Those of the actions after the write that would have brought the value by `end`, had the `named` not.
    pub(super) fn spare(&mut self, named: &[usize], later: &[usize], end: usize) -> Result<Vec<usize>> {
        if later.is_empty() || self.comes_about(&[named, later].concat(), end)? {
            return Ok(Vec::new());
        }
        self.stand_ins(named, later, end)
    }

    /// Without `gone` and all the `others` the value does not come about. Returns the others that cannot be put back.
    fn stand_ins(&mut self, gone: &[usize], others: &[usize], end: usize) -> Result<Vec<usize>> {
        let (mut needed, mut untried) = (Vec::new(), others);
        // Whole runs of them are put back at once, since most have nothing to do with the field.
        let mut count = untried.len();
        while !untried.is_empty() {
            count = count.min(untried.len());
            if !self.comes_about(&[gone, &needed, &untried[count..]].concat(), end)? {
                untried = &untried[count..];
                count = untried.len();
            } else if count > 1 {
                count /= 2;
            } else {
                needed.push(untried[0]);
                untried = &untried[1..];
                count = untried.len();
            }
        }
        Ok(needed)
    }

    /// Whether, without these actions, the field changes to its value and has it in the second of the step before `end`.
    /// So an action that hastened the write was needed for it, and one that only delayed it was not.
    fn comes_about(&mut self, gone: &[usize], end: usize) -> Result<bool> {
        let question = (gone.to_vec(), end);
        if let Some(came_about) = self.played.get(&question) {
            return Ok(*came_about);
        }
        let next = gone.iter().copied().min().unwrap_or(0);
        if self.playing.is_none() && self.spend(1 + next - self.branch.checkpoint_before(next).steps_taken()) {
            let simulator = self.branch.simulator_at(next);
            let has_value = self.has_value(&simulator);
            let deadline = self.branch.steps()[end - 1].time;
            let field = Field { deadline, has_value, has_differed: !has_value, came_about: false };
            self.playing = Some(Replay { question, simulator, next, stage: Stage::Before, field });
        }
        Err(Unanswered)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.playing.is_some()
    }

    /// Takes one step of the replay that was last asked for, and says whether there was one.
    pub(super) fn advance(&mut self) -> bool {
        let Some(mut replay) = self.playing.take() else { return false };
        if replay.next == replay.question.1 {
            self.played.insert(replay.question, replay.field.has_come_about());
            return true;
        }
        let work = replay.simulator.work_done();
        if replay.advance(&self.branch) {
            if !self.spend(1 + (replay.simulator.work_done() - work) / WORK_PER_STEP) {
                return true;
            }
            replay.field.note(replay.simulator.now(), self.has_value(&replay.simulator));
        }
        self.playing = Some(replay);
        true
    }

    fn has_value(&self, simulator: &Simulator) -> bool {
        let object = simulator.cluster().store.get(&self.object).map_or(&Value::Null, |value| &**value);
        self.written.iter().all(|(path, value)| object.at(path) == value)
    }

    /// Whether the bound allows it. Once it has not, it never does.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }
}

struct Replay {
    /// The actions that are left out, and the index at which it ends.
    question: (Vec<usize>, usize),
    simulator: Simulator,
    /// The branch's step that is being followed.
    next: usize,
    stage: Stage,
    field: Field,
}

#[derive(Clone, Copy)]
enum Stage {
    /// Whatever is due in the seconds before the step.
    Before,
    Itself,
    /// The rest of the step's second.
    After,
}

impl Replay {
    /// Says whether the simulator took a step.
    fn advance(&mut self, branch: &Branch) -> bool {
        let ((gone, end), step) = (&self.question, &branch.steps()[self.next]);
        match self.stage {
            Stage::Before => {
                let has_stepped = self.simulator.step_until(Time(step.time.0 - 1)).is_some();
                if !has_stepped {
                    self.stage = Stage::Itself;
                }
                has_stepped
            }
            Stage::Itself => {
                self.stage = Stage::After;
                match step.action() {
                    Some(_) if gone.contains(&step.index) => false,
                    Some(action) => {
                        self.simulator.act(action.clone());
                        true
                    }
                    None => self.simulator.step_until(step.time).is_some(),
                }
            }
            Stage::After => {
                // An action that came in the middle of a second's work comes after as many reconciles.
                let ends_second = !step.leaves_work_due || step.index + 1 == *end;
                let has_stepped = ends_second && self.simulator.step_until(step.time).is_some();
                if !has_stepped {
                    (self.next, self.stage) = (self.next + 1, Stage::Before);
                }
                has_stepped
            }
        }
    }
}

/// The field's history in one replay.
struct Field {
    deadline: Time,
    has_value: bool,
    has_differed: bool,
    came_about: bool,
}

impl Field {
    fn note(&mut self, now: Time, has_value: bool) {
        self.came_about |= now >= self.deadline && self.has_differed && (self.has_value || has_value);
        self.has_value = has_value;
        self.has_differed |= !has_value;
    }

    fn has_come_about(&self) -> bool {
        self.came_about || self.has_value && self.has_differed
    }
}
