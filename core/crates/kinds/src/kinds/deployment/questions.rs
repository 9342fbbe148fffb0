//! What several parts need to know about a Deployment and its ReplicaSets.
//!
//! Upstream: `pkg/controller/deployment/util/deployment_util.go`.

use crate::views::{Condition, Deployment, IntOrString, PodTemplate, ReplicaSet};

pub const HASH_LABEL: &str = "pod-template-hash";
pub const REVISION: &str = "deployment.kubernetes.io/revision";
pub const REVISION_HISTORY: &str = "deployment.kubernetes.io/revision-history";
pub const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub const MAX_REPLICAS: &str = "deployment.kubernetes.io/max-replicas";
pub const AVAILABLE: &str = "Available";
pub const PROGRESSING: &str = "Progressing";

crate::words! {
    pub enum StrategyType { RollingUpdate, Recreate }
}

crate::words! {
    /// The reason of the Progressing condition.
    pub enum ProgressReason {
        NewReplicaSetCreated,
        FoundNewReplicaSet,
        ReplicaSetUpdated,
        NewReplicaSetAvailable,
        DeploymentPaused,
        DeploymentResumed,
        ProgressDeadlineExceeded,
        ReplicaSetCreateError,
    }
}

impl ProgressReason {
    /// The status that the condition has with it.
    pub fn status(self) -> &'static str {
        match self {
            Self::NewReplicaSetCreated
            | Self::FoundNewReplicaSet
            | Self::ReplicaSetUpdated
            | Self::NewReplicaSetAvailable => "True",
            Self::DeploymentPaused | Self::DeploymentResumed => "Unknown",
            Self::ProgressDeadlineExceeded | Self::ReplicaSetCreateError => "False",
        }
    }
}

impl Deployment {
    pub fn replicas(&self) -> i64 {
        self.spec().replicas().unwrap_or(1)
    }

    fn is_rolling(&self) -> bool {
        self.spec().strategy().type_() != Some(StrategyType::Recreate)
    }

    pub fn max_surge(&self) -> i64 {
        let surge = self.spec().strategy().rolling_update().max_surge();
        if self.is_rolling() { surge.share_rounded_up(self.replicas()) } else { 0 }
    }

    pub fn max_unavailable(&self) -> i64 {
        let allowed =
            match self.spec().strategy().rolling_update().max_unavailable().share_rounded_down(self.replicas()) {
                _ if !self.is_rolling() => 0,
                // Rounding must not leave an update with no way to move.
                0 if self.max_surge() == 0 => 1,
                allowed => allowed,
            };
        allowed.min(self.replicas())
    }

    pub fn progress(&self) -> &Condition {
        self.status().conditions().of_type(PROGRESSING)
    }

    pub fn progress_reason(&self) -> Option<ProgressReason> {
        ProgressReason::parse(self.progress().reason())
    }

    pub fn has_timed_out(&self) -> bool {
        self.progress_reason() == Some(ProgressReason::ProgressDeadlineExceeded)
    }

    /// Whether the status speaks of the spec as it is now.
    pub fn is_observed(&self) -> bool {
        self.status().observed_generation() >= self.metadata().generation()
    }

    /// Whether all its pods are of the declared version, and available.
    pub fn is_complete(&self) -> bool {
        let status = self.status();
        let counts = [status.replicas(), status.updated_replicas(), status.available_replicas()];
        self.is_observed() && counts.iter().all(|count| count.unwrap_or(0) == self.replicas())
    }
}

pub fn revision_of(set: &ReplicaSet) -> Option<i64> {
    set.annotation(REVISION)?.parse().ok()
}

/// Whether a ReplicaSet is the one that the controller takes for this template.
pub fn runs_template(set: &ReplicaSet, template: &PodTemplate) -> bool {
    let own = set.spec().template();
    let is_own = |(key, _): &(&str, &str)| *key != HASH_LABEL;
    own.spec() == template.spec()
        && own.metadata().labels().iter().filter(is_own).eq(template.metadata().labels().iter().filter(is_own))
        && own.metadata().annotations().iter().eq(template.metadata().annotations().iter())
        && own.metadata().name() == template.metadata().name()
}

impl IntOrString {
    /// The number itself, or that percentage of `total`. Anything else is 0.
    pub fn share_rounded_up(&self, total: i64) -> i64 {
        self.int().or(self.percent().map(|percent| percent.saturating_mul(total).saturating_add(99) / 100)).unwrap_or(0)
    }

    pub fn share_rounded_down(&self, total: i64) -> i64 {
        self.int().or(self.percent().map(|percent| percent.saturating_mul(total) / 100)).unwrap_or(0)
    }
}
