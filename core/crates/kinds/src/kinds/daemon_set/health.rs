//! Argo CD's health check: `getDaemonSetHealth`.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::DaemonSet;

pub(super) fn of(object: &Value) -> Health {
    let set = DaemonSet::of(object);
    let status = set.status();
    let [wanted, updated, available] =
        [status.desired_number_scheduled(), status.updated_number_scheduled(), status.number_available()]
            .map(Option::unwrap_or_default);
    let waiting = |what: String| {
        HealthStatus::Progressing
            .because(format!("Waiting for daemon set \"{}\" rollout to finish: {what}...", set.name()))
    };
    let progress = format!("{updated} out of {wanted} new pods have been updated");
    if status.observed_generation() < set.metadata().generation() {
        HealthStatus::Progressing
            .because("Waiting for rollout to finish: observed daemon set generation less than desired generation")
    } else if set.spec().update_strategy().json()["type"] == "OnDelete" {
        HealthStatus::Healthy.because(format!("daemon set {progress}"))
    } else if updated < wanted {
        waiting(progress)
    } else if available < wanted {
        waiting(format!("{available} of {wanted} updated pods are available"))
    } else {
        HealthStatus::Healthy.into()
    }
}
