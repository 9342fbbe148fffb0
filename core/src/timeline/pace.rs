//! How far play has got: at the chosen speed, but quickly through a long stretch in which nothing happens.

use sai_lang::time::Time;

use super::Timeline;
use crate::step::Step;

/// How long a quiet stretch is shown at the chosen speed, and how long the rest of it may take, in real seconds.
const PATIENCE_SECONDS: f64 = 3.0;
const HURRY_SECONDS: f64 = 2.0;

pub struct Pace {
    /// The simulated time to reach, with its fraction of a second.
    target: f64,
    stretch: Stretch,
}

#[derive(Clone, Copy)]
enum Stretch {
    /// Nothing has happened for this many real seconds.
    Quiet(f64),
    Hurried {
        until: Time,
        speed: f64,
    },
    /// Nothing is coming that would be worth hurrying to.
    Endless,
}

impl Pace {
    pub fn new(now: Time) -> Pace {
        Pace { target: now.0 as f64, stretch: Stretch::Quiet(0.0) }
    }

    pub fn target(&self) -> Time {
        Time(self.target as i64)
    }

    pub fn is_hurrying(&self) -> bool {
        matches!(self.stretch, Stretch::Hurried { .. })
    }

    /// Lets real time pass. At a `speed` of 1 the learner has asked for real time, and gets it.
    ///
    /// `quiet_until` is asked only once a stretch has grown long, since it looks ahead.
    pub fn pass(&mut self, seconds: f64, speed: f64, quiet_until: impl FnOnce() -> Option<Time>) {
        self.target += seconds * speed;
        self.stretch = match self.stretch {
            _ if speed <= 1.0 => Stretch::Quiet(0.0),
            Stretch::Quiet(lasted) if lasted < PATIENCE_SECONDS => Stretch::Quiet(lasted + seconds),
            Stretch::Quiet(_) => match quiet_until() {
                Some(until) => match (until.0 as f64 - self.target) / HURRY_SECONDS {
                    needed if needed > speed => Stretch::Hurried { until, speed: needed },
                    _ => Stretch::Quiet(0.0),
                },
                None => Stretch::Endless,
            },
            Stretch::Hurried { until, .. } if self.target() >= until => Stretch::Quiet(0.0),
            Stretch::Hurried { until, speed: needed } => {
                self.target = (self.target + seconds * (needed - speed).max(0.0)).min(until.0 as f64);
                self.stretch
            }
            Stretch::Endless => Stretch::Endless,
        };
    }

    /// Sees each step that is played. One that matters ends a quiet stretch.
    pub fn note(&mut self, step: &Step) {
        if step.matters {
            if self.is_hurrying() {
                self.target = step.time.0 as f64;
            }
            self.stretch = Stretch::Quiet(0.0);
        }
    }
}

impl Timeline {
    /// When something next happens that is more than a poll's ticking. `None` when the cluster is settled and has no schedule.
    pub fn quiet_until(&self) -> Option<Time> {
        let ahead = &self.steps()[self.position()..];
        let recorded = ahead.iter().find(|step| step.matters).or(ahead.last()).map(|step| step.time);
        let queued = || self.simulator.upcoming().find(|wakeup| !wakeup.background).map(|wakeup| wakeup.at);
        let foreseen = || {
            let mut future = self.simulator.clone();
            (0..self.simulator.steps_worth_taking()).filter_map(|_| future.step()).last().map(|step| step.time)
        };
        let next_turn = || self.simulator.upcoming().find(|wakeup| wakeup.scheduled.is_some()).map(|wakeup| wakeup.at);
        recorded.or_else(queued).or_else(foreseen).or_else(next_turn)
    }
}
