//! Argo CD's health check.

use serde_json::Value;

use crate::health::{Health, HealthStatus};

pub(super) fn of(_: &Value) -> Health {
    HealthStatus::Healthy.into()
}
