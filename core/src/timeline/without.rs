//! Replays a branch without some of its actions, to see whether a field still comes to its value.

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

/// The replays have met their bound.
pub(super) struct CutShort;

pub(super) type Result<T> = std::result::Result<T, CutShort>;

/// Actions are given by the index of their step, in order.
pub(super) struct Replays<'a> {
    branch: &'a Branch,
    writer: &'a Step,
    object: &'a ObjectRef,
    /// The paths and values that the writer gave the field.
    written: Vec<(String, Value)>,
    is_of_creation: bool,
    is_of_generated_name: bool,
    steps_left: usize,
}

impl<'a> Replays<'a> {
    pub(super) fn new(branch: &'a Branch, writer: &'a Step, object: &'a ObjectRef, path: &str) -> Self {
        let after = branch.simulator_at(writer.index + 1);
        let value = after.cluster().store.get(object).map_or(&Value::Null, |value| &**value);
        let patches = || writer.patches.iter().filter(|patch| patch.object == *object);
        let mut paths: Vec<&str> = (patches().flat_map(|patch| patch.changes()))
            .filter_map(|change| match path_covers(path, &change.path) {
                true => Some(change.path.as_str()),
                false => path_covers(&change.path, path).then_some(path),
            })
            .collect();
        if paths.is_empty() {
            // The object was made or removed. Its metadata holds counters, which any other write would shift.
            paths.push("metadata.name");
            paths.extend(Some(path).filter(|path| !["", "metadata", "metadata.uid"].contains(path)));
        }
        Replays {
            branch,
            writer,
            object,
            written: paths.into_iter().map(|path| (path.to_owned(), value.at(path).clone())).collect(),
            is_of_creation: patches().any(|patch| matches!(patch.effect, Effect::Created(_))),
            is_of_generated_name: value.has("metadata.generateName"),
            steps_left: limits::MAX_WHY_STEPS,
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
        let branch = self.branch;
        let start = gone.iter().copied().min().unwrap_or(0);
        self.spend(1 + start - branch.checkpoint_before(start).steps_taken())?;
        let simulator = branch.simulator_at(start);
        let has_value = self.has_value(&simulator);
        let deadline = branch.steps()[end - 1].time;
        let mut replay = Replay { simulator, deadline, has_value, has_differed: !has_value, came_about: false };
        for step in &branch.steps()[start..end] {
            while self.advance(&mut replay, Time(step.time.0 - 1))? {}
            match step.action() {
                Some(_) if gone.contains(&step.index) => {}
                Some(action) => {
                    self.spend(1)?;
                    replay.simulator.act(action.clone());
                    replay.note(self.has_value(&replay.simulator));
                }
                None => drop(self.advance(&mut replay, step.time)?),
            }
            // An action that came in the middle of a second's work comes after as many reconciles.
            if !step.leaves_work_due || step.index + 1 == end {
                while self.advance(&mut replay, step.time)? {}
            }
        }
        Ok(replay.came_about || replay.has_value && replay.has_differed)
    }

    /// Takes one step towards `time`, and returns whether there was one.
    fn advance(&mut self, replay: &mut Replay, time: Time) -> Result<bool> {
        let work = replay.simulator.work_done();
        if replay.simulator.step_until(time).is_none() {
            return Ok(false);
        }
        self.spend(1 + (replay.simulator.work_done() - work) / WORK_PER_STEP)?;
        replay.note(self.has_value(&replay.simulator));
        Ok(true)
    }

    fn has_value(&self, simulator: &Simulator) -> bool {
        let object = simulator.cluster().store.get(self.object).map_or(&Value::Null, |value| &**value);
        self.written.iter().all(|(path, value)| object.at(path) == value)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(CutShort)?;
        Ok(())
    }
}

struct Replay {
    simulator: Simulator,
    deadline: Time,
    has_value: bool,
    has_differed: bool,
    came_about: bool,
}

impl Replay {
    fn note(&mut self, has_value: bool) {
        let is_due = self.simulator.now() >= self.deadline;
        self.came_about |= is_due && self.has_differed && (self.has_value || has_value);
        self.has_value = has_value;
        self.has_differed |= !has_value;
    }
}
