//! CronJob.

pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::CronJob;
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
    columns: columns,
    health: HealthCheck::Unknown,
};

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
