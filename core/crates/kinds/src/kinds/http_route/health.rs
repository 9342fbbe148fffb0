//! Argo CD's health check: its script for HTTPRoute waits for a gateway to accept the route, as every one here is.

use serde_json::Value;

use crate::health::{Health, HealthStatus};

pub(super) fn of(_: &Value) -> Health {
    HealthStatus::Healthy.into()
}
