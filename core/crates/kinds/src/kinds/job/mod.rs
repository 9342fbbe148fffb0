//! Job.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::{Condition, Job};
use crate::{Definition, KindSpec, Scope, StatusField};

pub static JOB: KindSpec = KindSpec {
    name: "Job",
    group: "batch",
    versions: &["v1"],
    plural: "jobs",
    short_names: &[],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: rules::defaults,
    on_create: rules::on_create,
    check: rules::check,
    check_update: rules::check_update,
    columns,
    health: HealthCheck::Reads(health::of),
};

/// A pod carries this until its end has been counted.
pub const TRACKING: &str = "batch.kubernetes.io/job-tracking";
pub const COMPLETE: &str = "Complete";
pub const FAILED: &str = "Failed";
/// It has failed, and is Failed once its pods have gone.
pub const FAILURE_TARGET: &str = "FailureTarget";
/// It has succeeded, and is Complete once its pods have gone.
pub const SUCCESS_CRITERIA_MET: &str = "SuccessCriteriaMet";
pub const SUSPENDED: &str = "Suspended";

impl Job {
    /// The condition with which it ended, which reads as empty until it has.
    pub fn ending(&self) -> &Condition {
        let mut conditions = self.status().conditions().iter();
        conditions.find(|it| it.is_true() && [COMPLETE, FAILED].contains(&it.type_())).unwrap_or(Condition::absent())
    }

    pub fn has_ended(&self) -> bool {
        self.ending().exists()
    }
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let job = Job::of(object);
    let status = job.status();
    let met = |kinds: &[&'static str]| kinds.iter().copied().find(|kind| status.conditions().is_true(kind));
    let ending = met(&[COMPLETE, FAILED]).or(job.is_terminating().then_some("Terminating")).or(met(&[
        SUSPENDED,
        FAILURE_TARGET,
        SUCCESS_CRITERIA_MET,
    ]));
    let succeeded = status.succeeded().unwrap_or(0);
    let done = match (job.spec().completions(), job.spec().parallelism()) {
        (None, Some(parallelism @ 2..)) => format!("{succeeded}/1 of {parallelism}"),
        (completions, _) => format!("{succeeded}/{}", completions.unwrap_or(1)),
    };
    let mut columns = vec![
        Column::new("STATUS", ending.unwrap_or("Running")),
        Column::new("COMPLETIONS", done),
        Column::since("DURATION", status.start_time(), status.completion_time().unwrap_or(now)),
        Column::age(object, now),
    ];
    columns.extend(columns::containers(job.spec().template()));
    columns.push(Column::wide("SELECTOR", columns::selector(job.spec().selector())));
    columns
}
