//! Which drills a learner has got right and wrong, and so which one comes next.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::names::hash64;
use serde::{Deserialize, Serialize};

use super::{Family, Problem};
use crate::progress::Progress;

/// How many other families come between a miss and its return, so that the rule is recalled and not just repeated.
const PROBLEMS_BETWEEN: usize = 2;

/// By the id of a family.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct History {
    families: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    last: Option<Attempt>,
    /// The keys of the stages whose wrong predictions a right answer has since made up for.
    mended: BTreeSet<String>,
}

/// Ordered by time first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Attempt {
    /// Milliseconds since 1970.
    at: u64,
    seed: u32,
    right: bool,
}

/// Why a family has its turn. The earlier comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    MissedDrill,
    MissedPrediction,
    Ordinary,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.families.is_empty()
    }

    /// Of two answers to one family the later counts, whichever side has it.
    pub fn merge(&mut self, other: &History) {
        for (id, theirs) in &other.families {
            let ours = self.families.entry(id.clone()).or_default();
            ours.last = ours.last.max(theirs.last);
            ours.mended.extend(theirs.mended.iter().cloned());
        }
    }

    pub fn note(&mut self, problem: &Problem, right: bool, progress: &Progress, now_ms: u64) {
        // A clock that is behind must not make this answer look like an earlier one.
        let latest = self.families.values().filter_map(|record| record.last).max();
        let at = latest.map_or(now_ms, |latest| now_ms.max(latest.at.saturating_add(1)));
        let record = self.families.entry(problem.family.id.to_owned()).or_default();
        record.last = Some(Attempt { at, seed: problem.seed, right });
        if right {
            record.mended.extend(missed_predictions(problem.family, progress).cloned());
        }
    }

    pub fn turn(&self, family: &Family, progress: &Progress) -> Turn {
        let is_mended = |key: &String| self.families.get(family.id).is_some_and(|record| record.mended.contains(key));
        if self.last(family).is_some_and(|last| !last.right) {
            Turn::MissedDrill
        } else if missed_predictions(family, progress).all(is_mended) {
            Turn::Ordinary
        } else {
            Turn::MissedPrediction
        }
    }

    /// Misses come first, then whichever has waited longest. `seed` decides among equals.
    pub fn next_family(&self, progress: &Progress, seed: u32) -> &'static Family {
        let rank = |family: &&Family| {
            let last = self.last(family);
            let since = Family::all().iter().filter(|other| self.last(other) > last).count();
            let is_too_soon = last.is_some() && since < PROBLEMS_BETWEEN;
            let is_new_ground = !progress.stages.keys().any(|key| is_drilled_by(family, key));
            let luck = hash64(u64::from(seed), family.id.as_bytes());
            (is_too_soon, self.turn(family, progress), last, is_new_ground, luck)
        };
        Family::all().iter().min_by_key(rank).expect("there are families")
    }

    /// The first problem from `seed` on whose numbers are not those of the family's last.
    pub fn fresh(&self, family: &'static Family, seed: u32) -> Problem {
        let last = self.last(family).map(|last| family.fill(last.seed));
        let mut seeds = (0..100).map(|step| seed.wrapping_add(step));
        Problem::new(family, seeds.find(|seed| Some(family.fill(*seed)) != last).unwrap_or(seed))
    }

    fn last(&self, family: &Family) -> Option<Attempt> {
        self.families.get(family.id)?.last
    }
}

fn is_drilled_by(family: &Family, stage_key: &str) -> bool {
    stage_key.split_once('/').is_some_and(|(lesson, _)| family.lessons.iter().any(|id| id == lesson))
}

fn missed_predictions<'a>(family: &'a Family, progress: &'a Progress) -> impl Iterator<Item = &'a String> {
    progress.stages.iter().filter_map(move |(key, stage)| {
        let is_missed = stage.prediction.as_ref()?.was_right == Some(false);
        (is_missed && is_drilled_by(family, key)).then_some(key)
    })
}
