//! When a cluster is settled: nothing will change without the learner, apart from traffic, polls, endless measurements
//! and schedules.
//! An object that waits for an answer sets no timer, so it keeps no cluster from being settled.

use sai_kinds::ObjectRef;
use sai_lang::effort;
use sai_lang::time::Time;

use crate::controllers;
use crate::korean::{self, Korean, duration};
use crate::limits;
use crate::patch::Patch;
use crate::simulator::Simulator;
use crate::step::Step;

/// Whether a step of a poll or an endless measurement is more than its ticking.
pub(super) fn matters(step: &Step) -> bool {
    let announces_news = step.controller().is_some_and(|controller| controllers::spec(controller).announces_news);
    let is_news = |patch: &Patch| controllers::of_kind(&patch.object.kind).is_none_or(|spec| (spec.is_news)(patch));
    announces_news && step.is_notable() || step.patches.iter().any(is_news)
}

impl Simulator {
    /// How many steps are sure to be worth taking. None are when the cluster is settled.
    ///
    /// A poll may find a new commit and an endless measurement may fail, so when only those are left, a copy of the
    /// simulator looks ahead. It looks further where a fault waits for a pod to grow old.
    pub fn steps_worth_taking(&self) -> usize {
        self.steps_to_finish(None)
    }

    /// The runs that schedules had begun by `begun_by` count too.
    fn steps_to_finish(&self, begun_by: Option<Time>) -> usize {
        let awaited = || self.upcoming().filter(|wakeup| wakeup.scheduled <= begun_by);
        if self.is_exhausted() {
            return 0;
        }
        if self.cluster.terminal_has_work()
            || self.terminal_due == Some(self.now())
            || awaited().any(|wakeup| !wakeup.background)
        {
            return 1;
        }
        let Some(last) = awaited().last() else { return 0 };
        let horizon =
            last.at.max(self.now() + self.cluster.world.last_turning_age() + limits::SETTLE_LOOKAHEAD_SECONDS);
        let mut future = self.clone();
        let next_matters = || Some(future.step_until(horizon)?.matters && future.scheduled <= begun_by);
        let mut steps = std::iter::from_fn(next_matters).take_while(|_| !effort::is_spent());
        steps.position(|matters| matters).map_or(0, |before| before + 1)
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

impl Korean for Bound {
    fn korean(&self) -> String {
        match self {
            Bound::Steps => format!(
                "한 실행의 한도인 기록 {}개에 이르러 시계를 멈췄습니다. 되감거나 처음부터 다시 시작하세요.",
                limits::MAX_STEPS
            ),
            Bound::Work => korean::cluster::OVERWORKED.to_owned(),
            Bound::Day { object, in_seconds } => format!(
                "한 번에 진행하는 한도인 {} 동안 끝나지 않아 시계를 멈췄습니다. {object} 오브젝트에 {} 뒤에 할 일이 남아 있습니다. 시간을 더 보내면 이어서 진행합니다.",
                duration(limits::MAX_SETTLE_SECONDS),
                duration(*in_seconds)
            ),
        }
    }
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
/// It finishes the runs that schedules have under way when it starts, and waits for no later one.
#[derive(Clone, Debug)]
pub struct Settling {
    started_at: Time,
    sure_steps: usize,
}

impl Settling {
    pub fn new(now: Time) -> Settling {
        Settling { started_at: now, sure_steps: 0 }
    }

    /// Takes one more step, unless the cluster is settled or a bound is met.
    pub fn step(&mut self, simulator: &mut Simulator) -> Option<Step> {
        if self.sure_steps == 0 {
            self.sure_steps = simulator.steps_to_finish(Some(self.started_at));
        }
        self.sure_steps = self.sure_steps.checked_sub(1)?;
        simulator.step_until(self.started_at + limits::MAX_SETTLE_SECONDS)
    }
}
