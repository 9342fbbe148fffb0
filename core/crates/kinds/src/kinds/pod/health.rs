//! Argo CD's health check.

use serde_json::Value;

use super::PodPhase;
use crate::health::{Health, HealthStatus};
use crate::views::Pod;

pub(super) fn of(object: &Value) -> Health {
    let pod = Pod::of(object);
    let is_serving = pod.status().conditions().is_true("Ready") && !super::is_batch(object);
    let status = match pod.status().phase() {
        Some(PodPhase::Failed) => HealthStatus::Degraded,
        _ if super::status(object).ends_with("BackOff") => HealthStatus::Degraded,
        Some(PodPhase::Succeeded) => HealthStatus::Healthy,
        _ if is_serving => HealthStatus::Healthy,
        _ => HealthStatus::Progressing,
    };
    status.because(pod.status().message())
}
