//! Argo CD's health check.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::Job;

pub(super) fn of(object: &Value) -> Health {
    let job = Job::of(object);
    let status = match job.status().conditions() {
        conditions if conditions.is_true("Failed") => HealthStatus::Degraded,
        conditions if conditions.is_true("Complete") => HealthStatus::Healthy,
        _ if job.spec().suspend() => HealthStatus::Suspended,
        _ => HealthStatus::Progressing,
    };
    status.into()
}
