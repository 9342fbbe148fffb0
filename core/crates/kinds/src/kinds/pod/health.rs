//! Argo CD's health check: `getPodHealth`.

use serde_json::Value;

use super::PodPhase;
use crate::health::{Health, HealthStatus};
use crate::views::Pod;

/// A pod that is meant to end is Progressing until it has, whatever its containers wait for: it is probably a hook.
pub(super) fn of(object: &Value) -> Health {
    let status = Pod::of(object).status();
    let (containers, serves) = (status.container_statuses(), !super::is_batch(object));
    let is_stuck = |reason: &str| reason.starts_with("Err") || reason.ends_with("Error") || reason.ends_with("BackOff");
    let waits = containers.iter().map(|container| container.state().waiting());
    let stuck: Vec<_> =
        waits.filter(|waiting| serves && is_stuck(waiting.reason_text())).map(|waiting| waiting.message()).collect();
    if !stuck.is_empty() {
        return HealthStatus::Degraded.because(stuck.join(", "));
    }
    let health = match status.phase() {
        Some(PodPhase::Succeeded) => HealthStatus::Healthy,
        Some(PodPhase::Failed) if !status.has_message() => {
            let failure = status.init_container_statuses().iter().chain(containers).find_map(|container| {
                let code = container.state().terminated().exit_code().filter(|code| *code != 0)?;
                Some(format!("container \"{}\" failed with exit code {code}", container.name()))
            });
            return HealthStatus::Degraded.because(failure.unwrap_or_default());
        }
        Some(PodPhase::Failed) => HealthStatus::Degraded,
        Some(PodPhase::Running) if serves && status.conditions().is_true("Ready") => HealthStatus::Healthy,
        Some(PodPhase::Running)
            if serves && containers.iter().any(|container| container.last_state().has_terminated()) =>
        {
            HealthStatus::Degraded
        }
        _ => HealthStatus::Progressing,
    };
    health.because(status.message())
}
