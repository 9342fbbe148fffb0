//! CronJob.

mod health;
pub mod korean;
pub(crate) mod rules;
mod timetable;

use sai_lang::time::Time;
use serde_json::Value;

pub use timetable::{Timetable, Unreadable};

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::{ActiveRun, CronJob, Job, Object};
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static CRON_JOB: KindSpec = KindSpec {
    name: "CronJob",
    group: "batch",
    versions: &["v1"],
    plural: "cronjobs",
    short_names: &["cj"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: rules::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: no::immutable_fields,
    columns,
    health: HealthCheck::Reads(health::of),
};

crate::words! {
    pub enum ConcurrencyPolicy { Allow, Forbid, Replace }
}

impl CronJob {
    pub fn timetable(&self) -> Result<Timetable, Unreadable> {
        Timetable::parse([self.spec().schedule()], self.spec().time_zone())
    }

    /// A Job of this name from its template.
    pub fn job(&self, name: &str) -> Job {
        let (mut job, template) = (Job::named(self.namespace(), name), self.spec().job_template());
        let metadata = job.set_spec(template.spec()).metadata_mut();
        metadata.set_labels(template.metadata().labels()).set_annotations(template.metadata().annotations());
        job.set_controller(self);
        job
    }
}

impl ActiveRun {
    pub fn naming(run: &Object) -> ActiveRun {
        ActiveRun::build(|entry| {
            entry.set_api_version(run.api_version()).set_kind(run.kind()).set_namespace(run.namespace());
            entry.set_name(run.name()).set_uid(run.uid()).set_resource_version(run.metadata().resource_version());
        })
    }
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let cron = CronJob::of(object);
    let last = Column::since("", cron.status().last_schedule_time(), now).cell;
    let mut columns = vec![
        Column::new("SCHEDULE", cron.spec().schedule()),
        Column::new("TIMEZONE", columns::or_none(cron.spec().time_zone())),
        Column::new("SUSPEND", if cron.spec().suspend() { "True" } else { "False" }),
        Column::new("ACTIVE", cron.status().active().len()),
        Column::new("LAST SCHEDULE", columns::or_none(last)),
        Column::age(object, now),
    ];
    columns.extend(columns::containers(cron.spec().job_template().spec().template()));
    columns
}
