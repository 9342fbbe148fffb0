//! Moves a timeline with nobody at the keyboard: within bounds, and showing every step to a watcher.

use sai_lang::effort;
use sai_lang::time::Time;

use crate::action::Action;
use crate::limits::{LESSON_STEPS, LESSON_WAIT_SECONDS};
use crate::timeline::Timeline;

pub struct Driver<'a> {
    pub timeline: &'a mut Timeline,
    /// Called after every step.
    pub watch: &'a mut dyn FnMut(&Timeline),
}

/// Why a run could not be played to its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Interruption {
    Refused {
        /// Absent for an action that is no command.
        command: Option<String>,
        said: String,
    },
    TooManySteps,
}

impl Driver<'_> {
    /// Lets time pass until a command returns.
    pub fn act(&mut self, action: Action) -> Result<(), Interruption> {
        let command = if let Action::Run(line) = &action { Some(line.clone()) } else { None };
        self.timeline.act(action);
        self.took_step()?;
        while self.timeline.simulator().is_waiting() && self.step()? {}
        let outcome = self.timeline.past().last().and_then(|step| step.returned.as_ref().or(step.outcome.as_ref()));
        match outcome.filter(|outcome| outcome.fails) {
            Some(failure) => {
                Err(Interruption::Refused { command, said: format!("{}{}", failure.printed, failure.help) })
            }
            None => Ok(()),
        }
    }

    /// Goes on at once, even if the command is one that waits.
    pub fn act_detached(&mut self, action: Action) -> Result<(), Interruption> {
        self.timeline.act(action);
        self.took_step()
    }

    pub fn wait(&mut self, seconds: i64) -> Result<(), Interruption> {
        let end = self.timeline.cluster().now + seconds;
        while self.step_until(end)? {}
        Ok(())
    }

    /// Whether it did settle within the longest wait.
    pub fn settle(&mut self) -> Result<bool, Interruption> {
        let end = self.timeline.cluster().now + LESSON_WAIT_SECONDS;
        loop {
            if let Some(has_settled) = self.settle_further(end)? {
                return Ok(has_settled);
            }
        }
    }

    /// Takes the next few steps towards rest. Where none is left before `end`, it says whether the cluster has settled.
    pub fn settle_further(&mut self, end: Time) -> Result<Option<bool>, Interruption> {
        let worth = self.timeline.simulator().steps_worth_taking();
        if worth == 0 || self.timeline.cluster().now >= end {
            return Ok(Some(worth == 0));
        }
        for _ in 0..worth {
            self.step()?;
        }
        Ok(None)
    }

    /// Whether there was a step to take.
    pub fn step(&mut self) -> Result<bool, Interruption> {
        if self.timeline.step().is_none() {
            return Ok(false);
        }
        self.took_step().map(|()| true)
    }

    /// Whether there was a step to take by then.
    pub fn step_until(&mut self, end: Time) -> Result<bool, Interruption> {
        if self.timeline.step_until(end).is_none() {
            return Ok(false);
        }
        self.took_step().map(|()| true)
    }

    fn took_step(&mut self) -> Result<(), Interruption> {
        (self.watch)(self.timeline);
        let is_over = self.timeline.position() > LESSON_STEPS || effort::is_spent();
        if is_over { Err(Interruption::TooManySteps) } else { Ok(()) }
    }
}
