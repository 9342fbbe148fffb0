//! What the controller keeps of each autoscaler outside the object: recent proposals and recent changes.
//!
//! Upstream: `recommendations`, `scaleUpEvents`, `scaleDownEvents` in `pkg/controller/podautoscaler/horizontal.go`.

use serde_json::{Value, json};

use super::PERIOD_SECONDS;
use sai_lang::time::Time;

/// The longest window or period that the API server accepts.
const LONGEST_SECONDS: i64 = 3_600;

/// A time in seconds, and a number of replicas.
type Timed = (i64, i64);

#[derive(Default)]
pub(super) struct Memory {
    /// Of equal proposals in a row, only the last.
    proposals: Vec<Timed>,
    changes: Vec<Timed>,
    last_look: Option<i64>,
    /// Whether the last proposal stands for every turn since, which were skipped because nothing changed.
    is_resting: bool,
}

impl Memory {
    pub fn read(kept: &Value) -> Memory {
        let Ok((proposals, changes, last_look, is_resting)) = serde_json::from_value(kept.clone()) else {
            return Memory::default();
        };
        Memory { proposals, changes, last_look, is_resting }
    }

    pub fn written(&self) -> Value {
        json!([self.proposals, self.changes, self.last_look, self.is_resting])
    }

    pub fn has_looked_at(&self, time: Time) -> bool {
        self.last_look == Some(time.0)
    }

    /// The count that an autoscaler first finds is its first proposal, so that it does not scale down at once.
    pub fn begin_look(&mut self, now: Time, current: i64) {
        if let Some(last) = self.proposals.last_mut().filter(|_| self.is_resting) {
            last.0 = now.0 - PERIOD_SECONDS;
        }
        if self.last_look.is_none() {
            self.proposals.push((now.0, current));
        }
        (self.last_look, self.is_resting) = (Some(now.0), false);
        self.proposals.retain(|(time, _)| now.0 - time <= LONGEST_SECONDS);
        self.changes.retain(|(time, _)| now.0 - time <= LONGEST_SECONDS);
    }

    pub fn note_proposal(&mut self, now: Time, replicas: i64) {
        self.proposals.pop_if(|(_, last)| *last == replicas);
        self.proposals.push((now.0, replicas));
    }

    pub fn note_change(&mut self, now: Time, by: i64) {
        self.changes.push((now.0, by));
    }

    pub fn rest(&mut self) {
        self.is_resting = self.proposals.last().map(|(time, _)| *time) == self.last_look;
    }

    pub fn proposals_after(&self, cutoff: Time) -> impl Iterator<Item = i64> + '_ {
        after(&self.proposals, cutoff)
    }

    /// The replicas added by each, or if negative removed.
    pub fn changes_after(&self, cutoff: Time) -> impl Iterator<Item = i64> + '_ {
        after(&self.changes, cutoff)
    }
}

fn after(entries: &[Timed], cutoff: Time) -> impl Iterator<Item = i64> + '_ {
    entries.iter().filter(move |(time, _)| *time > cutoff.0).map(|(_, replicas)| *replicas)
}
