//! Plays instructions one step at a time, so that a page can pause or cancel between any two.

use sai_lang::time::Time;

use super::{Expectations, Instruction, Report, Unmet};
use crate::action::Action;
use crate::cluster::Cluster;
use crate::korean::{Korean, scenario as korean};
use crate::simulator::{Settling, Simulator};
use crate::step::Step;

/// What is left to do of the current instruction.
enum Doing {
    Nothing,
    /// A command has not returned. Holds whether it must fail.
    Command(String, bool),
    Wait(Time),
    Reconcile(usize),
    Settle(Settling),
}

pub struct Player {
    instructions: std::vec::IntoIter<Instruction>,
    started: usize,
    doing: Doing,
    expectations: Expectations,
    pub report: Report,
}

impl Player {
    pub fn new(instructions: Vec<Instruction>) -> Player {
        let (instructions, doing) = (instructions.into_iter(), Doing::Nothing);
        Player { instructions, started: 0, doing, expectations: Expectations::default(), report: Report::default() }
    }

    /// Plays all that is left. `visit` sees each step, and the cluster after it.
    pub fn finish(mut self, simulator: &mut Simulator, visit: &mut dyn FnMut(&Step, &Cluster)) -> Report {
        while let Some(step) = self.next_step(simulator) {
            visit(&step, simulator.cluster());
        }
        self.report.conclude(simulator);
        self.report
    }

    /// Takes one step. `None` when every instruction is done.
    pub fn next_step(&mut self, simulator: &mut Simulator) -> Option<Step> {
        loop {
            if let Some(step) = self.go_on(simulator) {
                return Some(step);
            }
            self.doing = Doing::Nothing;
            let instruction = self.instructions.next()?;
            self.started += 1;
            match instruction {
                Instruction::Act { action, fails, detach } => return Some(self.act(simulator, action, fails, detach)),
                Instruction::Wait(seconds) => self.doing = Doing::Wait(simulator.now() + seconds),
                Instruction::Reconcile(count) => self.doing = Doing::Reconcile(count),
                Instruction::Settle => self.doing = Doing::Settle(Settling::new(simulator.now())),
                Instruction::Expect(expected) => {
                    let store = &simulator.cluster().store;
                    self.report.checks.push(store.clone());
                    for explanation in self.expectations.unmet(&expected, store) {
                        self.fault(explanation);
                    }
                }
                Instruction::Digest(digest) => {
                    if self.report.differs_at.is_none() && !simulator.cluster().has_digest(&digest) {
                        self.report.differs_at = Some(simulator.steps_taken());
                    }
                }
            }
        }
    }

    fn go_on(&mut self, simulator: &mut Simulator) -> Option<Step> {
        match &mut self.doing {
            Doing::Nothing => None,
            Doing::Wait(until) => simulator.step_until(*until),
            Doing::Reconcile(left) => {
                *left = left.checked_sub(1)?;
                simulator.step()
            }
            Doing::Settle(settling) => {
                let step = settling.step(simulator);
                if step.is_none()
                    && let Some(bound) = simulator.bound_met()
                {
                    self.report.note_bound(bound.korean());
                    self.fault(bound.korean());
                }
                step
            }
            Doing::Command(line, must_fail) => {
                let step = simulator.is_waiting().then(|| simulator.step()).flatten();
                let outcome = self.report.commands.last_mut()?;
                if let Some(rest) = step.as_ref().and_then(|step| step.returned.as_ref()) {
                    outcome.extend(rest);
                }
                if step.is_none() && outcome.fails != *must_fail {
                    let explanation = korean::should(line, *must_fail);
                    self.fault(explanation);
                }
                step
            }
        }
    }

    fn act(&mut self, simulator: &mut Simulator, action: Action, must_fail: bool, detach: bool) -> Step {
        let step = simulator.act(action);
        let mut outcome = step.outcome.clone().unwrap_or_default();
        if let Some(Action::Run(line)) = step.action() {
            step.returned.iter().for_each(|rest| outcome.extend(rest));
            self.report.commands.push(outcome);
            if !detach {
                self.doing = Doing::Command(line.clone(), must_fail);
            }
        } else if outcome.fails && !must_fail {
            self.fault(outcome.help);
        }
        step
    }

    fn fault(&mut self, explanation: String) {
        self.report.unmet.push(Unmet { instruction: self.started - 1, explanation });
    }
}
