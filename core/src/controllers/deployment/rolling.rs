//! The RollingUpdate strategy.
//!
//! Upstream: `rolloutRolling` in `pkg/controller/deployment/rolling.go`; `NewRSNewReplicas` in
//! `util/deployment_util.go`.

use sai_kinds::deployment::revision_of;
use sai_kinds::views::ReplicaSet;

use super::{DeploymentReason, Pass, available, size};

impl Pass<'_, '_> {
    /// One move: the new ReplicaSet grows if it can, and otherwise the old ones shrink.
    pub(super) fn roll(&mut self) {
        if self.new.is_none() {
            let first_size = self.surged_size(0);
            self.create_new_set(first_size);
            if first_size > 0 && self.new.is_some() && self.total_size() > first_size {
                self.ctx.explain(self.surge_reason(0, first_size));
            }
        }
        let Some(new) = self.new.clone() else { return };
        let (from, to) = (size(&new), self.surged_size(size(&new)));
        if from == to {
            self.shrink_old_sets(&new);
        } else if to > from && self.total_size() > from {
            self.resize(&new, to, self.surge_reason(from, to));
        } else {
            self.resize(&new, to, DeploymentReason::Sized { from, to });
        }
    }

    fn surged_size(&self, from: i64) -> i64 {
        let room = self.replicas() + self.deployment.max_surge() - self.total_size();
        (from + room.max(0)).min(self.replicas())
    }

    fn surge_reason(&self, from: i64, to: i64) -> DeploymentReason {
        DeploymentReason::Surged { from, to, replicas: self.replicas(), max_surge: self.deployment.max_surge() }
    }

    fn shrink_old_sets(&mut self, new: &ReplicaSet) {
        // New pods that are not available yet count against the budget, so a broken version stops the update.
        let budget = self.total_size() - self.min_available() - (size(new) - available(new));
        // Unavailable old pods go first, or a broken old version would block its own replacement.
        if budget > 0 && self.remove_unhealthy(budget) {
            self.remove_surplus();
        }
    }

    /// Says whether the counts could be trusted. They cannot while a ReplicaSet has more available than it wants.
    fn remove_unhealthy(&mut self, mut budget: i64) -> bool {
        for set in self.old.clone().iter().filter(|set| size(set) > 0) {
            let count = budget.min(size(set) - available(set));
            if count < 0 && budget > 0 {
                return false;
            }
            let count = count.max(0);
            let revision = revision_of(set).unwrap_or(0);
            self.resize(set, size(set) - count, DeploymentReason::UnhealthyRemoved { revision, count });
            budget -= count;
        }
        true
    }

    fn remove_surplus(&mut self) {
        let (available, min_available) = (self.available(), self.min_available());
        let mut surplus = (available - min_available).max(0);
        for set in self.old.clone() {
            let (revision, from) = (revision_of(&set).unwrap_or(0), size(&set));
            let to = (from - surplus).max(0);
            self.resize(&set, to, DeploymentReason::OldScaledDown { revision, from, to, available, min_available });
            surplus -= from - to;
        }
    }
}
