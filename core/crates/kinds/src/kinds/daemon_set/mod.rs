//! DaemonSet.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::DaemonSet;
use crate::{Definition, KindSpec, Scope, StatusField};

pub static DAEMON_SET: KindSpec = KindSpec {
    name: "DaemonSet",
    group: "apps",
    versions: &["v1"],
    plural: "daemonsets",
    short_names: &["ds"],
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

/// The annotation in which the API server counts the changes of the template.
pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let set = DaemonSet::of(object);
    let mut columns = vec![
        Column::count("DESIRED", set.status().desired_number_scheduled()),
        Column::count("CURRENT", set.status().current_number_scheduled()),
        Column::count("READY", set.status().number_ready()),
        Column::count("UP-TO-DATE", set.status().updated_number_scheduled()),
        Column::count("AVAILABLE", set.status().number_available()),
        Column::new("NODE SELECTOR", columns::pairs(set.spec().template().spec().node_selector())),
        Column::age(object, now),
    ];
    columns.extend(columns::containers(set.spec().template()));
    columns.push(Column::wide("SELECTOR", columns::selector(set.spec().selector())));
    columns
}
