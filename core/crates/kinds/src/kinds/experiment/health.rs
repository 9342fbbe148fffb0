//! Argo CD's health check.

use serde_json::Value;

use crate::analysis::AnalysisPhase;
use crate::health::{Health, HealthStatus};
use crate::views::Experiment;

pub(super) fn of(object: &Value) -> Health {
    let status = Experiment::of(object).status();
    let health = match status.phase() {
        Some(AnalysisPhase::Successful) => HealthStatus::Healthy,
        Some(AnalysisPhase::Failed | AnalysisPhase::Error) => HealthStatus::Degraded,
        Some(AnalysisPhase::Inconclusive) => HealthStatus::Unknown,
        Some(AnalysisPhase::Pending | AnalysisPhase::Running) | None => HealthStatus::Progressing,
    };
    health.because(status.message())
}
