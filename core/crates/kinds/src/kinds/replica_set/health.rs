//! Argo CD's health check: `getReplicaSetHealth`.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::ReplicaSet;

pub(super) fn of(object: &Value) -> Health {
    let set = ReplicaSet::of(object);
    let status = set.status();
    let (wanted, available) = (set.spec().replicas().unwrap_or(1), status.available_replicas().unwrap_or(0));
    let waiting = |what: &str| HealthStatus::Progressing.because(format!("Waiting for rollout to finish: {what}"));
    let failure = status.conditions().of_type("ReplicaFailure");
    if status.observed_generation() < set.metadata().generation() {
        waiting("observed replica set generation less than desired generation")
    } else if failure.is_true() {
        HealthStatus::Degraded.because(failure.message())
    } else if available < wanted {
        waiting(&format!("{available} out of {wanted} new replicas are available..."))
    } else {
        HealthStatus::Healthy.into()
    }
}
