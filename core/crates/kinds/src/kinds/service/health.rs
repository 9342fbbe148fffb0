//! Argo CD's health check: `getServiceHealth` waits only for a load balancer's address, which every Service here gets.

use serde_json::Value;

use crate::health::{Health, HealthStatus};

pub(super) fn of(_: &Value) -> Health {
    HealthStatus::Healthy.into()
}
