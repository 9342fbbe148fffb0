//! ReplicaSet.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::ReplicaSet;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static REPLICA_SET: KindSpec = KindSpec {
    name: "ReplicaSet",
    group: "apps",
    versions: &["v1"],
    plural: "replicasets",
    short_names: &["rs"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: true,
    defaults: rules::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: rules::check_update,
    columns,
    health: HealthCheck::Reads(health::of),
};

/// The condition that says why pods could not be created. Its owner copies it.
pub const REPLICA_FAILURE: &str = "ReplicaFailure";

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let set = ReplicaSet::of(object);
    let mut columns = vec![
        Column::count("DESIRED", set.spec().replicas()),
        Column::count("CURRENT", set.status().replicas()),
        Column::count("READY", set.status().ready_replicas()),
        Column::age(object, now),
    ];
    columns.extend(columns::containers(set.spec().template()));
    columns.push(Column::wide("SELECTOR", columns::selector(set.spec().selector())));
    columns
}
