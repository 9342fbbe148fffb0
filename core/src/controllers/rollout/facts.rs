//! What one reconcile sees, and the questions that it can answer without writing anything.
//!
//! The facts are a snapshot. A reconcile does not see its own writes, so most changes take one reconcile each.
//!
//! Upstream: `newRolloutContext` in `rollout/controller.go`.

use std::rc::Rc;

use sai_kinds::rollout::{DESIRED_REPLICAS, HASH_LABEL, REVISION, SCALE_DOWN_DEADLINE};
use sai_kinds::{ObjectRef, names};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::maps::{ANNOTATIONS, LABELS, entry};
use super::sizing::Size;
use super::spec::{Spec, number, pause_seconds};
use super::status::Status;
use crate::cluster::Cluster;
use crate::reason::rollout::Pause;

#[derive(Clone)]
pub(super) struct ReplicaSet {
    pub object: Rc<Value>,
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
    pub fn read(object: Rc<Value>, store: &crate::store::Store) -> Self {
        let annotation = |key| entry(&object, ANNOTATIONS, key);
        let annotated_number = |key| annotation(key).parse::<i32>().ok().map(i64::from);
        let count = |path| number(&object, path).unwrap_or(0);
        ReplicaSet {
            hash: entry(&object, LABELS, HASH_LABEL).to_owned(),
            revision: annotated_number(REVISION).unwrap_or(0),
            created: store.creation_order(&object),
            wanted: number(&object, "spec.replicas").unwrap_or(1),
            existing: count("status.replicas"),
            ready: count("status.readyReplicas"),
            available: count("status.availableReplicas"),
            sized_for: annotated_number(DESIRED_REPLICAS),
            deadline: Time::parse(annotation(SCALE_DOWN_DEADLINE)),
            object,
        }
    }

    pub fn name(&self) -> &str {
        self.object.name()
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
    pub spec: Spec<'a>,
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
        let (Facts { spec, was, .. }, rollout) = (facts, ObjectRef::of(facts.spec.object));
        let pause_end = |pause| cluster.deadline(&rollout, was.paused_since(pause)?, facts.pause_length(pause)?);
        let progressed = was.condition("Progressing").map(|condition| condition.updated_at);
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

    pub fn step(self) -> Option<&'a Value> {
        self.spec.steps().get(self.step_index()?)
    }

    /// The `field` of the nearest step that has one, from the current step backwards. None once the steps are over.
    pub fn latest_in_steps(self, field: &str) -> Option<&'a Value> {
        let passed = self.spec.steps().get(..=self.step_index()?)?;
        passed.iter().rev().map(|step| step.at(field)).find(|value| !value.is_null())
    }

    pub fn step_hash(self) -> String {
        names::template_hash(self.spec.canary().at("steps").to_string().as_bytes())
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
            Pause::Step => pause_seconds(self.step()?),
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
        number(self.spec.object, "spec.rollbackWindow.revisions").unwrap_or(0)
    }

    /// The window is counted in ReplicaSets by their age, not in revision numbers.
    pub fn within_rollback_window(self) -> bool {
        self.stable.is_some_and(|stable| {
            let between = self.sets.iter().filter(|set| self.new.created < set.created && set.created < stable.created);
            self.new.created < stable.created && (between.count() as i64) < self.rollback_window()
        })
    }
}
