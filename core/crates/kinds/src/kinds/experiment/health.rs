//! Argo CD's health check: its script for Experiment.

use serde_json::Value;

use crate::analysis::AnalysisPhase;
use crate::health::{Health, HealthStatus};
use crate::views::Experiment;

pub(super) fn of(object: &Value) -> Health {
    match Experiment::of(object).status().phase() {
        Some(AnalysisPhase::Successful) => HealthStatus::Healthy.because("Experiment is successful"),
        Some(AnalysisPhase::Failed) => HealthStatus::Degraded.because("Experiment has failed"),
        Some(AnalysisPhase::Error) => HealthStatus::Degraded.because("Experiment had an error"),
        Some(AnalysisPhase::Running) => HealthStatus::Progressing.because("Experiment is running"),
        Some(AnalysisPhase::Pending) | None => HealthStatus::Progressing.because("Experiment is pending"),
        // The script has no word for it.
        Some(AnalysisPhase::Inconclusive) => HealthStatus::Unknown.into(),
    }
}
