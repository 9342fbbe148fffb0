//! The Recreate strategy.
//!
//! Upstream: `rolloutRecreate`, `oldPodsRunning` in `pkg/controller/deployment/recreate.go`.

use sai_kinds::deployment::revision_of;
use sai_kinds::views::ReplicaSet;

use super::{DeploymentReason, Pass, size};

impl Pass<'_, '_> {
    pub(super) fn recreate(&mut self) {
        if self.old.iter().any(|set| size(set) > 0) {
            for set in self.old.clone() {
                self.resize(&set, 0, DeploymentReason::OldRemovedFirst { revision: revision_of(&set).unwrap_or(0) });
            }
            return;
        }
        if self.old.iter().any(|set| self.has_pods(set)) {
            return self.ctx.explain(DeploymentReason::AwaitsOldPods);
        }
        let to = self.replicas();
        match self.new.clone() {
            Some(new) => self.resize(&new, to, DeploymentReason::Sized { from: size(&new), to }),
            None => self.create_new_set(to),
        }
    }

    /// Terminating pods count.
    fn has_pods(&self, set: &ReplicaSet) -> bool {
        set.status().replicas().unwrap_or(0) > 0 || self.ctx.store().cohorts_of(set.json()).next().is_some()
    }
}
