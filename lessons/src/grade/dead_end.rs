//! Tells when a run can no longer meet its goals, and finds the way back to where it could.

use std::rc::Rc;

use sai_core::action::Action;
use sai_core::step::{Actor, Step};
use sai_core::timeline::Timeline;

use super::attempt::Attempt;
use super::facts::Facts;
use super::judge::Judge;
use super::watch::Memory;
use super::{Grader, Mark};

/// The places that the way back tries before it settles for the stage's start.
const PLACES_TRIED: usize = 6;

/// Why the goals cannot be met from here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeadEnd {
    /// What happened, as plain text.
    pub say: String,
    /// No branch begins as today's stage does, so the run is not graded and there is no place to go back to.
    pub needs_fresh_start: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub branch: usize,
    pub position: usize,
}

/// A dead end as a mark keeps it.
#[derive(Clone, Debug)]
pub(crate) struct Stranded {
    /// The position at which it began.
    pub since: usize,
    pub say: Rc<str>,
    /// Where the lesson declares it. Absent for one that the grader knows by itself.
    pub declared_at: Option<Rc<str>>,
}

impl Mark {
    /// A declared dead end lasts only while its condition holds, so a wrong declaration never keeps anyone from finishing.
    pub(super) fn find_dead_end(&self, judge: &Judge, facts: &Facts) -> Option<Stranded> {
        let since = self.stranded.as_ref().map_or(facts.simulator.steps_taken(), |earlier| earlier.since);
        if let Some(say) = self.known_dead_end(judge, facts) {
            return Some(Stranded { since, say: say.into(), declared_at: None });
        }
        let loss =
            self.unmet_here(judge, facts).flat_map(|(goal, _)| &goal.lost).find(|loss| loss.when.holds(facts))?;
        Some(Stranded { since, say: loss.say.fill(facts).into(), declared_at: Some(loss.when.item.as_str().into()) })
    }

    fn known_dead_end(&self, judge: &Judge, facts: &Facts) -> Option<String> {
        if let Some(change) = &self.changed {
            return Some(format!("{change}. 이 실습은 주어진 환경 그대로 풀어야 합니다."));
        }
        let mut goals = judge.stage.goals.iter().zip(&self.memories);
        let broken = goals.find_map(|(goal, memory)| match memory {
            Memory::Broken(seen) if goal.excused.is_none() => Some(seen.to_string()),
            _ => None,
        });
        broken.or_else(|| self.deleted_for_good(judge, facts))
    }
}

impl Grader {
    /// The latest place before a dead end from which the solution still finishes the stage. `None` for a run that needs a
    /// fresh start.
    ///
    /// It plays the solution several times, so it is for the moment at which the learner asks.
    pub fn way_back(&mut self, timeline: &Timeline) -> Option<Place> {
        let mut timeline = timeline.clone();
        if !self.begins_right(timeline.branch()) {
            timeline.switch_to(self.graded_branch(&timeline)?);
        }
        let branch = timeline.branch_index();
        let mark = self.mark(&timeline)?.clone();
        let Some(stranded) = mark.stranded else { return Some(Place { branch, position: timeline.position() }) };

        let start = self.start_in(&timeline);
        let decisions = timeline.past().iter().filter(|step| may_decide(step)).map(|step| step.index);
        let mut places: Vec<_> = decisions.chain(mark.stops.into_iter().flatten()).collect();
        places.retain(|place| (start + 1..stranded.since).contains(place));
        places.sort_unstable();
        places.dedup();
        let run = Attempt { timeline, grader: self.clone() };
        let is_safe = |place: &usize| {
            let mut earlier = run.at(*place);
            earlier.mark().is_some_and(|mark| mark.stranded.is_none()) && earlier.can_finish()
        };
        Some(Place { branch, position: places.into_iter().rev().take(PLACES_TRIED).find(is_safe).unwrap_or(start) })
    }

    /// The dead end of a branch that does not begin as the stage does.
    pub(super) fn other_start(&mut self, timeline: &Timeline) -> DeadEnd {
        match self.graded_branch(timeline) {
            Some(_) => DeadEnd {
                say: "실습이 시작되기 전의 준비 과정에서 갈라진 분기라서 채점하지 않습니다.".to_owned(),
                needs_fresh_start: false,
            },
            None => DeadEnd {
                say: "지금의 실습과 출발점이 다른 실행이라서 채점하지 않습니다.".to_owned(),
                needs_fresh_start: true,
            },
        }
    }

    fn graded_branch(&mut self, timeline: &Timeline) -> Option<usize> {
        timeline.branches().iter().position(|branch| self.begins_right(branch))
    }

    /// A run that has played on has lost the set-up's last step if only the clock moved in it.
    fn start_in(&self, timeline: &Timeline) -> usize {
        let began = self.judge.start.cluster().now;
        let is_kept =
            timeline.steps().get(self.first).is_some_and(|step| step.actor == Actor::Clock && step.time == began);
        self.first + usize::from(is_kept)
    }
}

/// Whether a step is an action that did more than look.
pub(crate) fn may_decide(step: &Step) -> bool {
    match step.action() {
        // Git is not in the store, so its commands leave no patch.
        Some(Action::Run(line)) => !step.patches.is_empty() || line.trim_start().starts_with("git "),
        Some(_) => true,
        None => false,
    }
}
