//! A change of `replicas`, shared among the ReplicaSets that have pods.
//!
//! Upstream: `scale`, `isScalingEvent`, `scaleReplicaSet` in `pkg/controller/deployment/sync.go`;
//! `GetReplicaSetProportion` in `util/deployment_util.go`.

use std::cmp::Reverse;
use std::rc::Rc;

use sai_kinds::deployment::{DESIRED_REPLICAS, MAX_REPLICAS, StrategyType, revision_of};
use sai_kinds::views::ReplicaSet;

use super::{DeploymentReason, Pass, available, size};

fn noted(set: &ReplicaSet, annotation: &str) -> Option<i64> {
    set.annotation(annotation)?.parse::<i32>().ok().map(i64::from)
}

impl Pass<'_, '_> {
    fn active_sets(&self) -> Vec<Rc<ReplicaSet>> {
        self.sets().filter(|set| size(set) > 0).cloned().collect()
    }

    fn max_replicas(&self) -> i64 {
        self.replicas() + self.deployment.max_surge()
    }

    /// Whether a ReplicaSet with pods was last sized for another number of replicas.
    pub(super) fn is_scaling_event(&self) -> bool {
        self.active_sets().iter().any(|set| noted(set, DESIRED_REPLICAS).is_some_and(|noted| noted != self.replicas()))
    }

    pub(super) fn scale(&mut self) {
        let (active, replicas) = (self.active_sets(), self.replicas());
        if active.len() <= 1 {
            let Some(set) = active.first().or(self.new.as_ref()).or(self.old.last()).cloned() else { return };
            return self.resize(&set, replicas, DeploymentReason::Sized { from: size(&set), to: replicas });
        }
        let is_saturated = |new: &Rc<ReplicaSet>| {
            size(new) == replicas && noted(new, DESIRED_REPLICAS) == Some(replicas) && available(new) == replicas
        };
        if self.new.as_ref().is_some_and(is_saturated) {
            for set in self.old.clone() {
                self.resize(&set, 0, DeploymentReason::Sized { from: size(&set), to: 0 });
            }
        } else if self.deployment.spec().strategy().type_() != Some(StrategyType::Recreate) {
            self.scale_in_proportion(active);
        }
    }

    fn scale_in_proportion(&mut self, mut sets: Vec<Rc<ReplicaSet>>) {
        let allowed = if self.replicas() > 0 { self.max_replicas() } else { 0 };
        let mut left = allowed - self.total_size();
        // The largest comes first. Among equals the newer grows first, and the older shrinks first.
        let age = |set: &ReplicaSet| self.ctx.store().creation_order(set.json()) as i64;
        sets.sort_by_key(|set| Reverse((size(set), left.signum() * age(set))));
        let is_growing = left > 0;
        let mut sizes = Vec::new();
        for set in &sets {
            let change = match self.proportional_size(set) - size(set) {
                _ if left == 0 => 0,
                change if is_growing => change.min(left),
                change => change.max(left),
            };
            sizes.push(size(set) + change);
            left -= change;
        }
        if let Some(largest) = sizes.first_mut() {
            *largest = (*largest + left).max(0);
        }
        for (set, to) in sets.iter().zip(sizes) {
            let revision = revision_of(set).unwrap_or(0);
            self.resize(set, to, DeploymentReason::Proportional { revision, from: size(set), to });
            // Also where the size stays, or this would remain a scaling event.
            self.set_size(set, to);
        }
    }

    fn proportional_size(&self, set: &ReplicaSet) -> i64 {
        let noted_max = noted(set, MAX_REPLICAS).filter(|max| *max != 0);
        match noted_max.or(self.deployment.status().replicas()).unwrap_or(0) {
            _ if self.replicas() == 0 => 0,
            0 => size(set),
            before => {
                (size(set) as f64 * self.max_replicas() as f64 / before as f64).round().min(f64::from(i32::MAX)) as i64
            }
        }
    }

    /// Does nothing, and gives no reason, if the size stays.
    pub(super) fn resize(&mut self, set: &ReplicaSet, to: i64, reason: DeploymentReason) {
        if to != size(set) {
            self.set_size(set, to);
            self.report_scaling(set.name(), size(set), to);
            self.ctx.announce(reason);
        }
    }

    fn set_size(&mut self, set: &ReplicaSet, to: i64) {
        let mut changed = set.clone();
        changed.spec_mut().set_replicas(to);
        self.note_sizes(&mut changed);
        self.edit(set, |set| *set = changed);
    }

    pub(super) fn note_sizes(&self, set: &mut ReplicaSet) {
        set.set_annotation(DESIRED_REPLICAS, self.replicas().to_string());
        set.set_annotation(MAX_REPLICAS, self.max_replicas().to_string());
    }

    pub(super) fn report_scaling(&mut self, name: &str, from: i64, to: i64) {
        let direction = if to > from { "up" } else { "down" };
        self.ctx.event(
            self.target,
            "ScalingReplicaSet",
            format!("Scaled {direction} replica set {name} from {from} to {to}"),
        );
    }
}
