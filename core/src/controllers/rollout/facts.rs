//! What one reconcile sees, and the questions that it can answer without writing anything.
//!
//! The facts are a snapshot. A reconcile does not see its own writes, so most changes take one reconcile each.
//!
//! Upstream: `newRolloutContext` in `rollout/controller.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{
    ConditionType, DESIRED_REPLICAS, Declaration, HASH_LABEL, Pause, REVISION, SCALE_DOWN_DEADLINE,
};
use sai_kinds::views::{self, CanaryStep};
use sai_lang::time::Time;
use serde_json::Value;

use super::sizing::Size;
use super::status::Status;
use crate::cluster::Cluster;
use crate::store::Store;

#[derive(Clone)]
pub(super) struct ReplicaSet {
    pub object: Rc<views::ReplicaSet>,
    pub hash: String,
    pub revision: i64,
    /// Rises with each object created.
    pub created: u64,
    pub wanted: i64,
    pub existing: i64,
    pub ready: i64,
    pub available: i64,
    /// The Rollout's `replicas` when this was last scaled.
    pub sized_for: Option<i64>,
    pub deadline: Option<Time>,
}

impl ReplicaSet {
    pub fn read(object: Rc<Value>, store: &Store) -> Self {
        let object = views::ReplicaSet::shared(object);
        let (metadata, status) = (object.metadata(), object.status());
        let annotated_number = |key| metadata.annotations().get(key)?.parse::<i32>().ok().map(i64::from);
        ReplicaSet {
            hash: metadata.labels().get(HASH_LABEL).unwrap_or_default().to_owned(),
            revision: annotated_number(REVISION).unwrap_or(0),
            created: store.creation_order(object.json()),
            wanted: object.spec().replicas().unwrap_or(1),
            existing: status.replicas().unwrap_or(0),
            ready: status.ready_replicas().unwrap_or(0),
            available: status.available_replicas().unwrap_or(0),
            sized_for: annotated_number(DESIRED_REPLICAS),
            deadline: metadata.annotations().get(SCALE_DOWN_DEADLINE).and_then(Time::parse),
            object,
        }
    }

    pub fn name(&self) -> &str {
        self.object.name()
    }

    pub fn target(&self) -> ObjectRef {
        self.object.reference()
    }

    pub fn is(&self, other: &ReplicaSet) -> bool {
        self.name() == other.name()
    }

    pub fn size(&self) -> Size {
        Size { wanted: self.wanted, available: self.available }
    }

    pub fn fully_available(&self) -> bool {
        self.wanted > 0 && self.available >= self.wanted
    }

    pub fn has_exactly(&self, count: i64) -> bool {
        self.wanted == count && self.available == count
    }
}

#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub spec: Declaration<'a>,
    pub was: &'a Status,
    /// Oldest first.
    pub sets: &'a [ReplicaSet],
    /// The ReplicaSet of the declared template. It is the stable one when no update is under way.
    pub new: &'a ReplicaSet,
    pub stable: Option<&'a ReplicaSet>,
    pub now: Time,
    pub timers: Timers,
}

/// When the Rollout's clocks run out. None of them runs while it waits for an answer.
#[derive(Clone, Copy, Default)]
pub(super) struct Timers {
    /// Counted from the Progressing condition's last update, whatever its reason.
    pub progress: Option<Time>,
    step_pause: Option<Time>,
    blue_green_pause: Option<Time>,
}

impl Timers {
    pub fn of(cluster: &Cluster, facts: Facts) -> Self {
        let (Facts { spec, was, .. }, rollout) = (facts, facts.spec.object.reference());
        let pause_end = |pause| cluster.deadline(&rollout, was.paused_since(pause)?, facts.pause_length(pause)?);
        let progressed = was.condition(ConditionType::Progressing).map(|condition| condition.updated_at);
        Timers {
            progress: progressed.and_then(|since| cluster.deadline(&rollout, since, spec.progress_deadline_seconds())),
            step_pause: pause_end(Pause::Step),
            blue_green_pause: pause_end(Pause::BlueGreen),
        }
    }
}

impl<'a> Facts<'a> {
    pub fn with_hash(self, hash: &str) -> Option<&'a ReplicaSet> {
        self.sets.iter().find(|set| !hash.is_empty() && set.hash == hash)
    }

    /// The stable ReplicaSet while an update is under way.
    pub fn separate_stable(self) -> Option<&'a ReplicaSet> {
        self.stable.filter(|stable| !stable.is(self.new))
    }

    /// The ReplicaSets that are neither new nor stable, oldest first.
    pub fn old_sets(self) -> Vec<&'a ReplicaSet> {
        self.sets.iter().filter(|set| !set.is(self.new) && !self.stable.is_some_and(|stable| stable.is(set))).collect()
    }

    pub fn total(self, count: fn(&ReplicaSet) -> i64) -> i64 {
        self.sets.iter().map(count).sum()
    }

    pub fn step_index(self) -> Option<usize> {
        self.spec.last_index().map(|_| self.was.step.unwrap_or(0))
    }

    pub fn step(self) -> Option<&'a CanaryStep> {
        self.spec.steps().get(self.step_index()?)
    }

    /// What `pick` finds in the nearest step, from the current one backwards. None once the steps are over.
    pub fn latest_in_steps<T>(self, pick: impl FnMut(&'a CanaryStep) -> Option<T>) -> Option<T> {
        self.spec.steps().get(..=self.step_index()?)?.iter().rev().find_map(pick)
    }

    pub fn step_hash(self) -> String {
        super::step_hash(self.spec.canary())
    }

    pub fn template_changed(self) -> bool {
        !self.was.pod_hash.is_empty() && self.was.pod_hash != self.new.hash
    }

    pub fn is_paused(self) -> bool {
        self.spec.paused() || !self.was.pauses.is_empty()
    }

    /// How long a pause lasts, if it ends by itself.
    pub fn pause_length(self, pause: Pause) -> Option<i64> {
        match pause {
            Pause::Step => self.step()?.pause_seconds(),
            Pause::BlueGreen => self.auto_promotion_seconds(),
            Pause::InconclusiveAnalysis | Pause::InconclusiveExperiment => None,
        }
    }

    pub fn pause_end(self, pause: Pause) -> Option<Time> {
        match pause {
            Pause::Step => self.timers.step_pause,
            Pause::BlueGreen => self.timers.blue_green_pause,
            Pause::InconclusiveAnalysis | Pause::InconclusiveExperiment => None,
        }
    }

    pub fn awaits_verdict(self) -> bool {
        self.was.paused_since(Pause::InconclusiveAnalysis).is_some()
    }

    /// A person has to act before any pod or Service may move.
    pub fn is_halted(self) -> bool {
        self.spec.paused() || self.awaits_verdict()
    }

    /// The `replicas` that the serving ReplicaSets were sized for, if the declaration has since changed.
    pub fn earlier_replicas(self) -> Option<i64> {
        let serving = [Some(self.new), self.stable].into_iter().flatten().filter(|set| set.wanted > 0);
        serving.filter_map(|set| set.sized_for).find(|replicas| *replicas != self.spec.replicas())
    }

    pub fn is_saturated(self, set: &ReplicaSet) -> bool {
        set.has_exactly(self.spec.replicas()) && set.sized_for == Some(self.spec.replicas())
    }

    pub fn rollback_window(self) -> i64 {
        self.spec.fields().rollback_window().revisions().unwrap_or(0)
    }

    /// The window is counted in ReplicaSets by their age, not in revision numbers.
    pub fn within_rollback_window(self) -> bool {
        self.stable.is_some_and(|stable| {
            let between = self.sets.iter().filter(|set| self.new.created < set.created && set.created < stable.created);
            self.new.created < stable.created && (between.count() as i64) < self.rollback_window()
        })
    }
}
