//! Argo CD's health check: its script for CronWorkflow. How the Workflows end plays no part.

use serde_json::Value;

use super::{SPEC_ERROR, SUBMISSION_ERROR};
use crate::health::{Health, HealthStatus};
use crate::views::CronWorkflow;

pub(super) fn of(object: &Value) -> Health {
    let conditions = CronWorkflow::of(object).status().conditions().iter();
    let mut errors = conditions.filter(|condition| matches!(condition.type_(), SPEC_ERROR | SUBMISSION_ERROR));
    match errors.find(|error| error.is_true()) {
        Some(error) => HealthStatus::Degraded.because(error.message()),
        None => HealthStatus::Healthy.because("CronWorkflow is healthy."),
    }
}
