//! StatefulSet, and the ControllerRevisions in which it and a DaemonSet keep their history.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::{ControllerRevision, StatefulSet};
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static STATEFUL_SET: KindSpec = KindSpec {
    name: "StatefulSet",
    group: "apps",
    versions: &["v1"],
    plural: "statefulsets",
    short_names: &["sts"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Label,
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

pub static CONTROLLER_REVISION: KindSpec = KindSpec {
    name: "ControllerRevision",
    group: "apps",
    versions: &["v1"],
    plural: "controllerrevisions",
    short_names: &[],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: revision_columns,
    health: HealthCheck::None,
};

/// Which revision a pod of a StatefulSet or a DaemonSet was made from.
pub const REVISION_LABEL: &str = "controller-revision-hash";

crate::words! {
    pub enum UpdateType { RollingUpdate, OnDelete }
}

crate::words! {
    pub enum PodManagement { OrderedReady, Parallel }
}

crate::words! {
    /// What becomes of a pod's claims.
    pub enum Retention { Retain, Delete }
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let set = StatefulSet::of(object);
    let mut columns = vec![
        Column::new(
            "READY",
            format!("{}/{}", set.status().ready_replicas().unwrap_or(0), set.spec().replicas().unwrap_or(0)),
        ),
        Column::age(object, now),
    ];
    columns.extend(columns::containers(set.spec().template()));
    columns
}

fn revision_columns(object: &Value, now: Time) -> Vec<Column> {
    let revision = ControllerRevision::of(object);
    let owner = revision.controller().map(|owner| format!("{}.apps/{}", owner.kind().to_lowercase(), owner.name()));
    vec![
        Column::new("CONTROLLER", columns::or_none(owner.unwrap_or_default())),
        Column::count("REVISION", revision.revision()),
        Column::age(object, now),
    ]
}
