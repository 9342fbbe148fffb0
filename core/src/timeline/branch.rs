//! One future: its steps, and the checkpoints from which any of them can be reached again.

use std::rc::Rc;

use sai_lang::time::Time;

use crate::cluster::Cluster;
use crate::korean::{Korean, workbench as korean};
use crate::limits;
use crate::scenario::{Instruction, Scenario};
use crate::simulator::Simulator;
use crate::step::{Actor, Step};

const FIRST_STRIDE: usize = 32;
const SUMMARY_CHARS: usize = 48;

#[derive(Clone, Debug)]
pub struct Branch {
    pub(super) title: String,
    steps: Vec<Rc<Step>>,
    /// In order. The first is the start of the run.
    checkpoints: Vec<Rc<Simulator>>,
    stride: usize,
    /// The state after the last step, once the cursor has left it. Saving and switching need it of every branch.
    end: Option<Rc<Simulator>>,
    /// The branch that it left, and how many steps the two share.
    pub(super) origin: Option<(usize, usize)>,
}

impl Branch {
    pub(super) fn new(start: Simulator) -> Branch {
        Branch {
            title: String::new(),
            steps: Vec::new(),
            checkpoints: vec![Rc::new(start)],
            stride: FIRST_STRIDE,
            end: None,
            origin: None,
        }
    }

    /// Empty unless a lesson or the learner has named the branch.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// In Korean, what was done first after it left its origin. `None` for the first branch.
    pub fn summary(&self) -> Option<String> {
        let (shared, own) = self.steps.split_at_checked(self.origin?.1)?;
        let mut actions = own.iter().skip_while(|step| step.action().is_none()).peekable();
        let Some(&first) = actions.peek() else {
            return Some(korean::left_alone(shared.last().map_or(Time(0), |step| step.time)));
        };
        // Files are saved just before the command that uses them, which says more.
        let command = actions.take_while(|step| step.action().is_some()).find(|step| step.command().is_some());
        let step = command.unwrap_or(first);
        Some(format!("{} {}", step.time.clock(), step.korean().chars().take(SUMMARY_CHARS).collect::<String>()))
    }

    pub fn steps(&self) -> &[Rc<Step>] {
        &self.steps
    }

    /// The index of the branch that it left, and how many steps the two share.
    pub fn origin(&self) -> Option<(usize, usize)> {
        self.origin
    }

    /// The first of `others` with which it shares the most steps, and how many.
    pub(super) fn nearest(&self, others: &[Branch]) -> Option<(usize, usize)> {
        let is_same = |(theirs, ours): &(&Rc<Step>, &Rc<Step>)| Rc::ptr_eq(theirs, ours) || theirs == ours;
        let shared = |other: &Branch| other.steps.iter().zip(&self.steps).take_while(is_same).count();
        others.iter().map(shared).enumerate().rev().max_by_key(|(_, shared)| *shared)
    }

    /// The simulator after this many steps.
    pub fn simulator_at(&self, position: usize) -> Simulator {
        let mut simulator = self.checkpoint_before(position).clone();
        self.replay_to(&mut simulator, position);
        simulator
    }

    /// Plays the branch again from its start. `visit` sees each step, and the cluster after it.
    pub fn replay(&self, visit: &mut dyn FnMut(&Step, &Cluster)) {
        let mut simulator = self.simulator_at(0);
        while let Some(step) = self.repeat_next(&mut simulator) {
            visit(step, simulator.cluster());
        }
    }

    /// Has a simulator that stands somewhere on this branch take the branch's next step. `None` at the end.
    pub(crate) fn repeat_next(&self, simulator: &mut Simulator) -> Option<&Step> {
        let step = self.steps.get(simulator.steps_taken())?;
        repeat(simulator, step);
        Some(step)
    }

    /// The scenario that gives the first `position` steps again.
    pub fn to_scenario(&self, position: usize) -> Scenario {
        let start = self.checkpoint_before(0).cluster();
        let taken = &self.steps[..position.min(self.steps.len())];
        let steps = Instruction::list_from_steps(taken, false);
        Scenario { title: self.title.clone(), world: start.world.clone(), files: start.files.clone(), steps }
    }

    pub(super) fn checkpoint_before(&self, position: usize) -> &Simulator {
        if let Some(end) = self.end.as_ref().filter(|end| end.steps_taken() <= position) {
            return end;
        }
        &self.checkpoints[self.checkpoints.partition_point(|checkpoint| checkpoint.steps_taken() <= position) - 1]
    }

    /// Called as the cursor leaves `simulator`.
    pub(super) fn keep_if_end(&mut self, simulator: &Simulator) {
        if self.end.is_none() && simulator.steps_taken() == self.steps.len() {
            self.end = Some(Rc::new(simulator.clone()));
        }
    }

    pub(super) fn replay_to(&self, simulator: &mut Simulator, position: usize) {
        for step in self.steps.iter().take(position).skip(simulator.steps_taken()) {
            repeat(simulator, step);
        }
    }

    /// A copy of the first `position` steps.
    pub(super) fn cut(&self, position: usize) -> Branch {
        let checkpoints = self.checkpoints.iter().filter(|checkpoint| checkpoint.steps_taken() <= position);
        let steps = self.steps[..position].to_vec();
        Branch {
            title: String::new(),
            steps,
            checkpoints: checkpoints.cloned().collect(),
            stride: self.stride,
            end: None,
            origin: None,
        }
    }

    /// Adds the step that `simulator` has just taken.
    pub(super) fn record(&mut self, mut step: Step, simulator: &Simulator) -> Rc<Step> {
        // It may take the place of a step in which only the clock moved, which is then no longer shared.
        self.steps.truncate(step.index);
        self.origin = self.origin.map(|(left, shared)| (left, shared.min(step.index)));
        // A run keeps up to a hundred thousand of these.
        step.reasons.shrink_to_fit();
        step.saw.shrink_to_fit();
        step.patches.shrink_to_fit();
        step.events.shrink_to_fit();
        self.end = None;
        let step = Rc::new(step);
        self.steps.push(step.clone());
        // A checkpoint costs about one step for each object, so a large cluster takes them further apart.
        let due =
            self.checkpoint_before(step.index).steps_taken() + self.stride.max(simulator.cluster().store.len() / 4);
        if self.steps.len() >= due && !step.is_idle() {
            self.checkpoints.push(Rc::new(simulator.clone()));
        }
        if self.checkpoints.len() > limits::MAX_CHECKPOINTS {
            self.checkpoints = self.checkpoints.iter().step_by(2).cloned().collect();
            self.stride *= 2;
        }
        step
    }
}

fn repeat(simulator: &mut Simulator, step: &Step) {
    match &step.actor {
        Actor::Learner(action) => drop(simulator.act(action.clone())),
        Actor::Controller { .. } | Actor::Terminal { .. } | Actor::Clock => drop(simulator.step_until(step.time)),
    }
}
