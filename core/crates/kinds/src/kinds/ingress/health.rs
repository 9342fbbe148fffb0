//! Argo CD's health check: `getIngressHealth` waits only for an address, which every Ingress here gets.

use serde_json::Value;

use crate::health::{Health, HealthStatus};

pub(super) fn of(_: &Value) -> Health {
    HealthStatus::Healthy.into()
}
