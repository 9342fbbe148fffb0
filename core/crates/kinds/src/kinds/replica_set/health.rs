//! Argo CD's health check.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::ReplicaSet;

pub(super) fn of(object: &Value) -> Health {
    let set = ReplicaSet::of(object);
    let is_available = set.status().available_replicas().unwrap_or(0) >= set.spec().replicas().unwrap_or(1);
    if is_available { HealthStatus::Healthy } else { HealthStatus::Progressing }.into()
}
