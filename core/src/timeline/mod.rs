//! A run that can be rewound and branched. Nothing that was played is ever lost.

mod branch;
mod pace;
mod preview;
mod why;
mod without;
mod work;

use std::rc::Rc;

pub use branch::Branch;
pub use pace::Pace;
pub use preview::Preview;
pub use why::{Inquiry, Role, Why};
pub use work::{Drafts, Work};

use crate::action::Action;
use crate::cluster::Cluster;
use crate::scenario::{Player, Report, Scenario};
use crate::simulator::Settling;
use crate::simulator::Simulator;
use crate::step::Step;
use sai_lang::time::Time;

/// Branches and a cursor. Behind the end of its branch, moving forward repeats what was played there, actions included.
///
/// Every method that moves forward takes one step, so the caller decides when to yield or stop.
#[derive(Clone, Debug)]
pub struct Timeline {
    branches: Vec<Branch>,
    current: usize,
    /// The state at the cursor.
    simulator: Simulator,
    /// The same state at a later time, while play stands between two steps that were recorded.
    between: Option<Simulator>,
}

impl Default for Timeline {
    fn default() -> Timeline {
        Timeline::new(&Scenario::default())
    }
}

impl Timeline {
    /// Starts with a scenario's files and world. Its instructions are not played.
    pub fn new(scenario: &Scenario) -> Timeline {
        let simulator = scenario.start();
        Timeline { branches: vec![Branch::new(simulator.clone())], current: 0, simulator, between: None }
    }

    /// Plays a whole scenario, and leaves the cursor at its end.
    pub fn from_scenario(scenario: &Scenario) -> (Timeline, Report) {
        let (mut timeline, mut player) = (Timeline::new(scenario), Player::new(scenario.steps.clone()));
        while timeline.play(&mut player).is_some() {}
        player.report.conclude(timeline.simulator());
        (timeline, player.report)
    }

    /// Takes another timeline's current branch as one more branch, and goes to its cursor.
    pub fn adopt(&mut self, mut other: Timeline) {
        self.leave();
        let mut branch = other.branches.swap_remove(other.current);
        branch.origin = branch.nearest(&self.branches);
        self.branches.push(branch);
        (self.current, self.simulator, self.between) = (self.branches.len() - 1, other.simulator, other.between);
    }

    /// Names the current branch. One that forks from it has no name.
    pub fn set_title(&mut self, title: &str) {
        self.rename(self.current, title);
    }

    /// An index that names no branch is ignored.
    pub fn rename(&mut self, index: usize, title: &str) {
        if let Some(branch) = self.branches.get_mut(index) {
            title.clone_into(&mut branch.title);
        }
    }

    /// Takes a branch out, unless it is the only one. A cursor on it goes to the end of the branch that it left.
    fn remove(&mut self, index: usize) -> Option<Branch> {
        let origin = self.branches.get(index).filter(|_| self.branches.len() > 1)?.origin;
        if index == self.current {
            self.switch_to(origin.map_or(1, |(left, _)| left));
        }
        self.current -= usize::from(self.current > index);
        let removed = self.branches.remove(index);
        self.find_origins();
        Some(removed)
    }

    fn insert(&mut self, index: usize, branch: Branch) {
        self.current += usize::from(self.current >= index);
        self.branches.insert(index, branch);
        self.find_origins();
    }

    fn find_origins(&mut self) {
        for index in 0..self.branches.len() {
            self.branches[index].origin = self.branches[index].nearest(&self.branches[..index]);
        }
    }

    /// As the step before the cursor left it.
    pub fn simulator(&self) -> &Simulator {
        &self.simulator
    }

    /// At the cursor. Its clock may be past the last step's: see [`Self::step_until`].
    pub fn cluster(&self) -> &Cluster {
        self.simulator_now().cluster()
    }

    fn simulator_now(&self) -> &Simulator {
        self.between.as_ref().unwrap_or(&self.simulator)
    }

    /// How many steps lie before the cursor.
    pub fn position(&self) -> usize {
        self.simulator.steps_taken()
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    pub fn branch_index(&self) -> usize {
        self.current
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.current]
    }

    /// Every step of the current branch, also those after the cursor.
    pub fn steps(&self) -> &[Rc<Step>] {
        self.branch().steps()
    }

    /// The steps before the cursor.
    pub fn past(&self) -> &[Rc<Step>] {
        &self.steps()[..self.position()]
    }

    pub fn is_at_end(&self) -> bool {
        self.position() == self.steps().len()
    }

    /// The learner's next action after the cursor, which moving forward would repeat.
    pub fn action_ahead(&self) -> Option<&Rc<Step>> {
        self.steps()[self.position()..].iter().find(|step| step.action().is_some())
    }

    /// Acts at the cursor. Behind the end of a branch, that starts a new one.
    pub fn act(&mut self, action: Action) -> Rc<Step> {
        self.fork();
        let step = self.simulator.act(action);
        self.record(step)
    }

    /// Takes the next step of `player` at the cursor, on a new branch if that is behind the end.
    pub fn play(&mut self, player: &mut Player) -> Option<Rc<Step>> {
        self.fork();
        let step = player.next_step(&mut self.simulator)?;
        Some(self.record(step))
    }

    /// Starts a new branch at the cursor, unless that is at the end already.
    pub fn fork(&mut self) {
        if self.is_at_end() {
            return;
        }
        let mut branch = self.branch().cut(self.position());
        branch.origin = Some((self.current, self.position()));
        self.branches.push(branch);
        self.current = self.branches.len() - 1;
        if let Some(between) = self.between.take() {
            self.step_until(between.now());
        }
    }

    /// One reconcile. `None` when nobody will ever wake.
    pub fn step(&mut self) -> Option<Rc<Step>> {
        if !self.is_at_end() {
            return self.repeat_next();
        }
        let step = self.simulator.step()?;
        Some(self.record(step))
    }

    /// One step towards `time`, for playing. `None` once there.
    ///
    /// The last step may be one in which only the clock moves; the next step that is no action then takes its index.
    /// Behind the end of a branch the clock moves between two steps without one.
    pub fn step_until(&mut self, time: Time) -> Option<Rc<Step>> {
        if let Some(next) = self.steps().get(self.position()) {
            if next.time <= time {
                return self.repeat_next();
            }
            if time > self.cluster().now {
                self.between.get_or_insert_with(|| self.simulator.clone()).step_until(time);
            }
            return None;
        }
        let step = self.simulator.step_until(time)?;
        Some(self.record(step))
    }

    /// One step of "run until settled". For "next notable change", stop early at a step that is notable.
    pub fn step_to_settle(&mut self, settling: &mut Settling) -> Option<Rc<Step>> {
        if !self.is_at_end() {
            return self.repeat_next();
        }
        let step = settling.step(&mut self.simulator)?;
        Some(self.record(step))
    }

    /// Moves the cursor within the current branch.
    pub fn seek(&mut self, position: usize) {
        self.between = None;
        if position < self.position() {
            self.leave();
        }
        let branch = &self.branches[self.current];
        if (branch.checkpoint_before(position).steps_taken()..=position).contains(&self.simulator.steps_taken()) {
            branch.replay_to(&mut self.simulator, position);
        } else {
            self.simulator = branch.simulator_at(position);
        }
    }

    /// Goes to the end of another branch. An index that names none is ignored.
    pub fn switch_to(&mut self, index: usize) {
        self.leave();
        if let Some(branch) = self.branches.get(index) {
            (self.current, self.simulator, self.between) = (index, branch.simulator_at(branch.steps().len()), None);
        }
    }

    fn leave(&mut self) {
        self.branches[self.current].keep_if_end(&self.simulator);
    }

    fn repeat_next(&mut self) -> Option<Rc<Step>> {
        self.seek(self.position() + 1);
        self.past().last().cloned()
    }

    fn record(&mut self, step: Step) -> Rc<Step> {
        self.branches[self.current].record(step, &self.simulator)
    }
}
