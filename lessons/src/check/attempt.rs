//! One way of going about a stage, played under a grader.

use sai_core::timeline::Timeline;

use crate::grade::Mark;
use crate::grade::facts::{self, Facts};
use crate::lesson::goal::OtherRun;
use crate::lesson::moves::Move;
use crate::play::{Player, Stumble};
use crate::{Grader, Report};

/// Too long to print, or printed on their own.
const UNLISTED: [&str; 5] = ["rollout", "pods", "replicaSets", "events", "runs"];

type Looker<'a> = dyn FnMut(usize, &OtherRun, &Facts, Option<&Stumble>) + 'a;

#[derive(Clone)]
pub(super) struct Attempt {
    pub timeline: Timeline,
    grader: Grader,
}

impl Attempt {
    pub fn new(grader: Grader) -> Self {
        Self { timeline: grader.judge.start.clone(), grader }
    }

    /// A copy that goes on from the cursor, leaving behind whatever was played after it.
    pub fn then(&self, moves: &[Move]) -> Result<Self, Stumble> {
        let mut next = self.clone();
        next.timeline.fork();
        let grader = &mut next.grader;
        Player::new(&mut next.timeline, &mut |timeline| drop(grader.follow(timeline))).play(moves)?;
        Ok(next)
    }

    pub fn at(&self, position: usize) -> Self {
        let mut earlier = self.clone();
        earlier.timeline.seek(position);
        earlier
    }

    pub fn mark(&mut self) -> Option<Mark> {
        self.grader.mark(&self.timeline).cloned()
    }

    pub fn report(&mut self) -> Report {
        self.grader.report(&self.timeline)
    }

    pub fn look(&mut self, look: &mut dyn FnMut(&Facts)) {
        if let Some(mark) = self.mark() {
            mark.with_facts(&self.grader.judge, self.timeline.simulator(), look);
        }
    }

    /// Looks at the end of each other run, with its index and why it broke off, if it did.
    pub fn look_elsewhere(&mut self, look: &mut Looker) {
        let Some(mark) = self.mark() else { return };
        for (index, run) in self.grader.judge.stage.runs.iter().enumerate() {
            let outcome = self.grader.judge.outcome(index, &mark.entry);
            let mut facts = Facts::new(outcome.timeline.simulator(), &outcome.history);
            facts.condition = mark.entry.condition.as_deref();
            look(index, run, &facts, outcome.stumble.as_ref());
        }
    }

    /// Every variable that has a value, here and at the end of each other run.
    pub fn variables(&mut self) -> String {
        let mut text = String::new();
        self.look(&mut |facts| text += &format!("      {}\n", listed(facts)));
        self.look_elsewhere(&mut |_, run, facts, _| text += &format!("      in {}: {}\n", run.name, listed(facts)));
        text
    }
}

pub(super) fn unmet(report: &Report) -> Vec<String> {
    report.goals.iter().filter_map(|goal| Some(format!("「{}」 {}", goal.name, goal.seen.as_ref()?))).collect()
}

pub(super) fn listed(facts: &Facts) -> String {
    let values = facts::NAMES.split(' ').filter(|name| !UNLISTED.contains(name)).map(|name| (name, facts.get(name)));
    let shown =
        values.filter(|(name, value)| !sai_core::json::is_empty(value) || (*name == "answer" && !value.is_null()));
    shown.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}
