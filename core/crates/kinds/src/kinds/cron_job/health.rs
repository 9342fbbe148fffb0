//! Argo CD's health check: its script for CronJob. Only a last run that failed, after one that succeeded, is Degraded.

use serde_json::Value;

use crate::health::{Health, HealthStatus};
use crate::views::CronJob;

pub(super) fn of(object: &Value) -> Health {
    let cron = CronJob::of(object);
    let status = cron.status();
    HealthStatus::Healthy.because(match (status.last_schedule_time(), status.last_successful_time()) {
        _ if cron.spec().suspend() => "CronJob is Suspended",
        (None, _) => "CronJob has not been scheduled yet",
        (Some(_), None) => "The CronJob never completed successfully. It may not be healthy",
        _ if !status.active().is_empty() => "The job is running. Its last execution may not have been successful",
        (Some(scheduled), Some(succeeded)) if succeeded < scheduled => {
            return HealthStatus::Degraded.because("CronJob has not completed its last execution successfully");
        }
        _ => "CronJob has completed its last execution successfully",
    })
}
