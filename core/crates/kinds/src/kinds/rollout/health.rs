//! Argo CD's health check.

use serde_json::Value;

use super::RolloutPhase;
use crate::health::{Health, HealthStatus};
use crate::views::Rollout;

pub(super) fn of(object: &Value) -> Health {
    let rollout = Rollout::of(object);
    if rollout.status().observed_generation().parse().ok() != rollout.metadata().generation() {
        return HealthStatus::Progressing.because("Waiting for rollout spec update to be observed");
    }
    let status = match rollout.status().phase() {
        Some(RolloutPhase::Healthy) => HealthStatus::Healthy,
        Some(RolloutPhase::Degraded) => HealthStatus::Degraded,
        Some(RolloutPhase::Paused) => HealthStatus::Suspended,
        Some(RolloutPhase::Progressing) | None => HealthStatus::Progressing,
    };
    status.because(rollout.status().message())
}
