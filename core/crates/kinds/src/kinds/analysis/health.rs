//! Argo CD's health check: its script for AnalysisRun.

use serde_json::Value;

use crate::analysis::AnalysisPhase;
use crate::health::{Health, HealthStatus};
use crate::views::AnalysisRun;

pub(super) fn of(object: &Value) -> Health {
    let status = AnalysisRun::of(object).status();
    let (health, otherwise) = match status.phase() {
        Some(AnalysisPhase::Successful) => (HealthStatus::Healthy, "Analysis run completed successfully"),
        Some(AnalysisPhase::Failed) => (HealthStatus::Degraded, "Analysis run failed"),
        Some(AnalysisPhase::Error) => (HealthStatus::Degraded, "Analysis run had an error"),
        Some(AnalysisPhase::Inconclusive) => (HealthStatus::Unknown, "Analysis run was inconclusive"),
        Some(AnalysisPhase::Pending | AnalysisPhase::Running) | None => {
            return HealthStatus::Progressing.because("Analysis run is running");
        }
    };
    health.because(if status.has_message() { status.message() } else { otherwise })
}
