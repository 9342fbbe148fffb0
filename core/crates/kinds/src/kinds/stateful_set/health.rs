//! Argo CD's health check: `getStatefulSetHealth`. No deadline ever makes a StatefulSet Degraded.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::StatefulSet;

pub(super) fn of(object: &Value) -> Health {
    let set = StatefulSet::of(object);
    let (strategy, status) = (set.spec().update_strategy(), set.status());
    let [wanted, ready, updated, current] =
        [set.spec().replicas(), status.ready_replicas(), status.updated_replicas(), status.current_replicas()]
            .map(Option::unwrap_or_default);
    let (progressing, healthy) = (HealthStatus::Progressing, HealthStatus::Healthy);
    let is_on_delete = strategy.json()["type"] == "OnDelete";
    if status.observed_generation() < set.metadata().generation() {
        progressing.because("Waiting for statefulset spec update to be observed...")
    } else if ready < wanted {
        progressing.because(format!("Waiting for {} pods to be ready...", wanted - ready))
    } else if is_on_delete {
        healthy.because(format!("statefulset has {ready} ready pods"))
    } else if strategy.has_rolling_update() {
        match strategy.rolling_update().partition().map(|partition| wanted - partition).filter(|due| updated < *due) {
            Some(due) => progressing.because(format!(
                "Waiting for partitioned roll out to finish: {updated} out of {due} new pods have been updated..."
            )),
            None => healthy.because(format!("partitioned roll out complete: {updated} new pods have been updated...")),
        }
    } else if status.update_revision() != status.current_revision() {
        let revision = status.update_revision();
        progressing.because(format!(
            "waiting for statefulset rolling update to complete {updated} pods at revision {revision}..."
        ))
    } else {
        let revision = status.current_revision();
        healthy.because(format!("statefulset rolling update complete {current} pods at revision {revision}..."))
    }
}
