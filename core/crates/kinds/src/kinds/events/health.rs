//! Argo CD's health check: its script for EventBus. It has none for an EventSource or a Sensor.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::EventBus;

pub(super) fn of(object: &Value) -> Health {
    let deployed = EventBus::of(object).status().conditions().of_type(super::DEPLOYED);
    let message = if deployed.has_message() { deployed.message() } else { deployed.reason() };
    match deployed.status() {
        "True" => HealthStatus::Healthy.because(message),
        "False" => HealthStatus::Degraded.because(message),
        _ => HealthStatus::Progressing.because("Waiting for initialization"),
    }
}
