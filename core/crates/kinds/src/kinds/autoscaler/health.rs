//! Argo CD's health check: `getHPAHealth`. An autoscaler that gets no metrics is Degraded.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::{Condition, HorizontalPodAutoscaler};

pub(super) fn of(object: &Value) -> Health {
    let conditions = HorizontalPodAutoscaler::of(object).status().conditions();
    let is_failure = |condition: &&Condition| {
        matches!(
            (condition.type_(), condition.reason()),
            ("AbleToScale", "FailedGetScale" | "FailedUpdateScale")
                | (
                    "ScalingActive",
                    "FailedGetResourceMetric"
                        | "FailedGetObjectMetric"
                        | "FailedGetPodsMetric"
                        | "FailedGetExternalMetric"
                        | "FailedComputeMetricsReplicas"
                        | "InvalidSelector"
                )
        )
    };
    let is_working =
        |condition: &&Condition| matches!(condition.type_(), "AbleToScale" | "ScalingLimited") && condition.is_true();
    match (conditions.iter().find(is_failure), conditions.iter().find(is_working)) {
        (Some(failure), _) => HealthStatus::Degraded.because(failure.message()),
        (None, Some(working)) => HealthStatus::Healthy.because(working.message()),
        (None, None) => HealthStatus::Progressing.because("Waiting to Autoscale"),
    }
}
