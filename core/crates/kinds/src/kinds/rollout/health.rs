//! Argo CD's health check: its script for Rollout.

use serde_json::Value;

use super::RolloutPhase;
use crate::health::{Health, HealthStatus};
use crate::views::Rollout;

pub(super) fn of(object: &Value) -> Health {
    let rollout = Rollout::of(object);
    let workload =
        rollout.annotation("rollout.argoproj.io/workload-generation").filter(|_| rollout.spec().has_workload_ref());
    if rollout.status().observed_generation().parse().ok() != rollout.metadata().generation()
        || workload.is_some_and(|generation| generation != rollout.status().workload_observed_generation())
    {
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
