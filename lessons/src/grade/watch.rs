//! Follows goals along one run.

use std::rc::Rc;

use sai_core::korean::duration;
use sai_core::step::Step;
use sai_lang::effort;

use super::facts::Facts;
use crate::lesson::formula::Formula;
use crate::lesson::goal::{Goal, Test};

/// How long a `stays` goal must hold in a cluster that is left alone.
const STAYS_SECONDS: i64 = 600;

/// What a goal remembers of the steps so far.
#[derive(Clone, Debug, Default)]
pub(super) enum Memory {
    #[default]
    Nothing,
    /// So many of the conditions of `once` have held.
    Reached(usize),
    /// What was seen when the condition of `never` held.
    Broken(Rc<str>),
    /// Looking ahead found that `stays` holds.
    Lasts,
    /// Looking ahead found that `stays` ends at this step, and what is seen there.
    Ends(usize, Rc<str>),
}

impl Goal {
    /// `step` is absent at the start of the run.
    pub(super) fn observe(&self, memory: &mut Memory, facts: &Facts, step: Option<&Step>) {
        match (&self.test, &*memory) {
            (Test::Now(_), _) | (Test::Never(_), Memory::Broken(_)) => {}
            (Test::Once(conditions), _) => {
                let before = if let Memory::Reached(count) = memory { *count } else { 0 };
                let more = conditions.iter().skip(before).take_while(|condition| condition.holds(facts)).count();
                *memory = Memory::Reached(before + more);
            }
            (Test::Never(condition), _) => {
                if condition.holds(facts) {
                    *memory = Memory::Broken(self.tell(facts).into());
                }
            }
            (Test::Stays(condition), known) => {
                // Without an action the future is fixed, so one look ahead serves until the next.
                let is_stale = step.is_none_or(|step| match known {
                    Memory::Ends(end, _) => step.action().is_some() || step.index >= *end,
                    Memory::Lasts => step.action().is_some(),
                    _ => true,
                });
                if is_stale {
                    *memory = if condition.holds(facts) { self.look_ahead(condition, facts) } else { Memory::Nothing };
                }
            }
        }
    }

    pub(super) fn is_met(&self, memory: &Memory, facts: &Facts) -> bool {
        match (&self.test, memory) {
            (Test::Now(condition), _) | (Test::Stays(condition), Memory::Lasts) => condition.holds(facts),
            (Test::Once(conditions), Memory::Reached(count)) => *count == conditions.len(),
            (Test::Never(_), memory) => !matches!(memory, Memory::Broken(_)),
            _ => false,
        }
    }

    /// What was seen in place of the goal, or nothing when it is met.
    pub(super) fn shortfall(&self, memory: &Memory, facts: &Facts) -> Option<String> {
        (!self.is_met(memory, facts)).then(|| match memory {
            Memory::Broken(seen) | Memory::Ends(_, seen) => seen.to_string(),
            _ => self.tell(facts),
        })
    }

    /// `seen`, and the advice that applies.
    fn tell(&self, facts: &Facts) -> String {
        let read = facts.afresh();
        let seen = self.seen.fill(&read);
        // One sentence about a missing object says more than a list of its missing values.
        let has_gaps = seen.contains('없');
        let seen = read.absence().filter(|_| has_gaps).map_or(seen, str::to_owned);
        match self.advice.iter().find(|advice| advice.when.holds(facts)) {
            Some(advice) => format!("{seen} {}", advice.say.fill(facts)),
            None => seen,
        }
    }

    fn look_ahead(&self, condition: &Formula, facts: &Facts) -> Memory {
        let (mut future, mut history) = (facts.simulator.clone(), facts.history.clone());
        let began = future.now();
        while let Some(step) = future.step_until(began + STAYS_SECONDS).filter(|_| !effort::is_spent()) {
            history.observe(future.cluster(), &step);
            let mut then = Facts::new(&future, &history);
            (then.condition, then.runs, then.release) = (facts.condition, facts.runs, facts.release);
            then.hides_guesses = facts.hides_guesses;
            if !condition.holds(&then) {
                let when =
                    if step.time == began { "곧바로".to_owned() } else { duration(step.time - began) + " 뒤에" };
                let seen = format!("이대로 두면 {when} 이렇게 바뀝니다. {}", self.tell(&then));
                return Memory::Ends(step.index, seen.into());
            }
        }
        Memory::Lasts
    }
}
