//! When a cluster is settled: nothing will change without the learner, apart from traffic, polls and endless measurements.
//! An object that waits for an answer sets no timer, so it keeps no cluster from being settled.

use crate::cluster::ObjectRef;
use crate::controllers::Controller;
use crate::json::path_covers;
use crate::limits;
use crate::patch::Patch;
use crate::simulator::{Simulator, effort};
use crate::step::Step;
use crate::time::Time;

/// Whether a step of a poll or an endless measurement is more than its ticking.
pub(crate) fn matters(step: &Step) -> bool {
    // The analysis controller announces the measurements that bring a metric nearer to one of its limits.
    (step.controller() == Some(Controller::Analysis) && step.is_notable()) || step.patches.iter().any(write_matters)
}

fn write_matters(patch: &Patch) -> bool {
    let mut paths = patch.changes().iter().map(|change| change.path.as_str());
    match patch.object.kind.as_str() {
        "Job" | "Pod" => false,
        "AnalysisRun" => paths.any(|path| path == "status.phase"),
        "Application" => paths.any(|path| path_covers("status.sync", path) || path_covers("status.health", path)),
        _ => true,
    }
}

impl Simulator {
    /// How many steps are sure to be worth taking. None are when the cluster is settled.
    ///
    /// A poll may find a new commit and an endless measurement may fail, so when only those are left, a copy of the
    /// simulator looks ahead.
    pub fn steps_worth_taking(&self) -> usize {
        if self.is_exhausted() {
            return 0;
        }
        if self.is_waiting() || self.upcoming().any(|wakeup| !wakeup.background) {
            return 1;
        }
        let Some(last) = self.upcoming().last() else { return 0 };
        let horizon = last.at.max(self.now() + limits::SETTLE_LOOKAHEAD_SECONDS);
        let mut future = self.clone();
        let mut steps = std::iter::from_fn(|| future.step_until(horizon)).take_while(|_| !effort::is_spent());
        steps.position(|step| step.matters).map_or(0, |before| before + 1)
    }

    pub fn is_settled(&self) -> bool {
        self.steps_worth_taking() == 0
    }
}

/// Why a run stopped although something was still to come.
#[derive(Clone, Debug, PartialEq)]
pub enum Bound {
    /// [`limits::MAX_STEPS`]
    Steps,
    /// [`limits::MAX_WORK`]
    Work,
    /// [`limits::MAX_SETTLE_SECONDS`], with the next thing to happen.
    Day { object: ObjectRef, in_seconds: i64 },
}

impl Simulator {
    /// After "run until settled": the bound that stopped it, or `None` if the cluster is settled.
    pub fn bound_met(&self) -> Option<Bound> {
        self.exhausted_bound().or_else(|| {
            let next = self.upcoming().find(|wakeup| !wakeup.background).or(self.upcoming().next())?;
            (!self.is_settled()).then(|| Bound::Day { object: next.target.clone(), in_seconds: next.at - self.now() })
        })
    }
}

/// One "run until settled". It remembers what it has looked ahead at, and gives up after a simulated day.
#[derive(Clone, Debug)]
pub struct Settling {
    gives_up_at: Time,
    sure_steps: usize,
}

impl Settling {
    pub fn new(now: Time) -> Settling {
        Settling { gives_up_at: now + limits::MAX_SETTLE_SECONDS, sure_steps: 0 }
    }

    /// Takes one more step, unless the cluster is settled or a bound is met.
    pub fn step(&mut self, simulator: &mut Simulator) -> Option<Step> {
        if self.sure_steps == 0 {
            self.sure_steps = simulator.steps_worth_taking();
        }
        self.sure_steps = self.sure_steps.checked_sub(1)?;
        simulator.step_until(self.gives_up_at)
    }
}
