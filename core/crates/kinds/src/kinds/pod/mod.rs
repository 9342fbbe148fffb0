//! Pod.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::Pod;
use crate::{Definition, KindSpec, Scope, StatusField, no};
mod questions;
pub use questions::*;
pub use rules::{normalised_template, serving_template_faults};

pub static POD: KindSpec = KindSpec {
    name: "Pod",
    group: "",
    versions: &["v1"],
    plural: "pods",
    short_names: &["po"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: rules::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: rules::check_update,
    columns: columns,
    health: HealthCheck::Reads(health::of),
};

crate::words! {
    pub enum PodPhase { Pending, Running, Succeeded, Failed, Unknown }
}

crate::words! {
    pub enum RestartPolicy { Always, OnFailure, Never }
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let pod = Pod::of(object);
    let statuses = pod.status().container_statuses();
    let ready = statuses.iter().filter(|status| status.ready()).count();
    let restarts = statuses.iter().filter_map(|status| status.restart_count()).fold(0, i64::saturating_add);
    vec![
        Column::new("READY", format!("{ready}/{}", pod.spec().containers().len())),
        Column::new("STATUS", status(object)),
        Column::new("RESTARTS", restarts),
        Column::age(object, now),
    ]
}
