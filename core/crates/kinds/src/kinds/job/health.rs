//! Argo CD's health check: `getJobHealth`.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::Job;

/// A Job that was resumed keeps its Suspended condition as False, and Argo CD then calls it Healthy while it still runs.
pub(super) fn of(object: &Value) -> Health {
    let conditions = Job::of(object).status().conditions();
    let [failed, complete, suspended] = ["Failed", "Complete", "Suspended"].map(|name| conditions.of_type(name));
    if failed.exists() {
        HealthStatus::Degraded.because(failed.message())
    } else if suspended.is_true() {
        HealthStatus::Suspended.into()
    } else if let Some(ending) = complete.present().or(suspended.present()) {
        HealthStatus::Healthy.because(ending.message())
    } else {
        HealthStatus::Progressing.into()
    }
}
