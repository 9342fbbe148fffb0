//! Argo CD's health check: its script for ApplicationSet. The health of its Applications plays no part.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::ApplicationSet;

pub(super) fn of(object: &Value) -> Health {
    let conditions = ApplicationSet::of(object).status().conditions();
    let (error, up_to_date) = (conditions.of_type("ErrorOccurred"), conditions.of_type("ResourcesUpToDate"));
    if error.is_true() {
        HealthStatus::Degraded.because(error.message())
    } else if up_to_date.is_true() {
        HealthStatus::Healthy.because(up_to_date.message())
    } else if up_to_date.exists() {
        HealthStatus::Degraded.because(up_to_date.message())
    } else {
        HealthStatus::Progressing.because("Waiting for the status to be reported")
    }
}
