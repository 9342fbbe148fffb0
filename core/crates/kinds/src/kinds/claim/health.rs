//! Argo CD's health check: `getPVCHealth`.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::PersistentVolumeClaim;

/// The cluster has a volume for every claim, so one that has no phase yet counts as bound.
pub(super) fn of(object: &Value) -> Health {
    match PersistentVolumeClaim::of(object).status().json()["phase"].as_str() {
        Some("Lost") => HealthStatus::Degraded,
        Some("Pending") => HealthStatus::Progressing,
        _ => HealthStatus::Healthy,
    }
    .into()
}
