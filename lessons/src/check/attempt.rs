//! An attempt's variables and unmet goals, as the writer of a lesson reads them.

use crate::Report;
use crate::grade::attempt::Attempt;
use crate::grade::facts::{self, Facts};
use crate::lesson::other_run::OtherRun;
use crate::play::Stumble;

/// Too long to print, or printed on their own.
const UNLISTED: [&str; 5] = ["rollout", "pods", "replicaSets", "events", "runs"];

type Looker<'a> = dyn FnMut(usize, &OtherRun, &Facts, Option<&Stumble>) + 'a;

impl Attempt {
    /// Looks at the end of each other run, with its index and why it broke off, if it did.
    pub(super) fn look_elsewhere(&mut self, look: &mut Looker) {
        let Some(mark) = self.mark() else { return };
        for (index, run) in self.grader.judge.stage.runs.iter().enumerate() {
            let outcome = self.grader.judge.outcome(index, 0, &mark.entry);
            outcome.with_facts(&mark.entry, |facts| look(index, run, facts, outcome.stumble.as_ref()));
        }
    }

    /// Every variable that has a value, here and at the end of each other run.
    pub(super) fn variables(&mut self) -> String {
        let mut text = String::new();
        self.look(&mut |facts| text += &format!("      {}\n", listed(facts)));
        self.look_elsewhere(&mut |_, run, facts, _| text += &format!("      in {}: {}\n", run.name, listed(facts)));
        text
    }
}

pub(super) fn unmet(report: &Report) -> Vec<String> {
    let goals = report.goals.iter().filter_map(|goal| Some(format!("「{}」 {}", goal.name, goal.seen.as_ref()?)));
    goals.chain(report.dead_end.iter().map(|dead_end| format!("막다른 길: {}", dead_end.say))).collect()
}

pub(super) fn listed(facts: &Facts) -> String {
    let values = facts::NAMES.split(' ').filter(|name| !UNLISTED.contains(name)).map(|name| (name, facts.get(name)));
    let shown =
        values.filter(|(name, value)| !sai_lang::json::is_empty(value) || (*name == "answer" && !value.is_null()));
    shown.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}
