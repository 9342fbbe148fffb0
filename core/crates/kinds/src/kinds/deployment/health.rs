//! Argo CD's health check: `getDeploymentHealth`.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::Deployment;

pub(super) fn of(object: &Value) -> Health {
    let deployment = Deployment::of(object);
    let (spec, status) = (deployment.spec(), deployment.status());
    let [wanted, all, updated, available] =
        [spec.replicas(), status.replicas(), status.updated_replicas(), status.available_replicas()]
            .map(Option::unwrap_or_default);
    let waiting = |what: String| HealthStatus::Progressing.because(format!("Waiting for rollout to finish: {what}"));
    if spec.paused() {
        HealthStatus::Suspended.because("Deployment is paused")
    } else if status.observed_generation() < deployment.metadata().generation() {
        waiting("observed deployment generation less than desired generation".into())
    } else if status.conditions().of_type("Progressing").reason() == "ProgressDeadlineExceeded" {
        HealthStatus::Degraded.because(format!("Deployment \"{}\" exceeded its progress deadline", deployment.name()))
    } else if updated < wanted {
        waiting(format!("{updated} out of {wanted} new replicas have been updated..."))
    } else if all > updated {
        waiting(format!("{} old replicas are pending termination...", all - updated))
    } else if available < updated {
        waiting(format!("{available} of {updated} updated replicas are available..."))
    } else {
        HealthStatus::Healthy.into()
    }
}
