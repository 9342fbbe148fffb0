//! Argo CD's health check: `getArgoWorkflowHealth`. A suspended Workflow is Progressing.

use serde_json::Value;

use super::WorkflowPhase;
use crate::health::{Health, HealthStatus};
use crate::views::Workflow;

pub(super) fn of(object: &Value) -> Health {
    let status = Workflow::of(object).status();
    let health = match status.phase() {
        Some(WorkflowPhase::Succeeded) => HealthStatus::Healthy,
        Some(WorkflowPhase::Failed | WorkflowPhase::Error) => HealthStatus::Degraded,
        Some(WorkflowPhase::Pending | WorkflowPhase::Running) | None => HealthStatus::Progressing,
    };
    health.because(status.message())
}
