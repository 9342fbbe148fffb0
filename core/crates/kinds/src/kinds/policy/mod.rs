//! The kinds that rule over pods.

mod amounts;
pub mod budget;
mod limit_range;
pub mod network;
pub mod quota;

use sai_lang::time::Time;
use serde_json::Value;

pub(crate) use limit_range::fill_limits;

use crate::admission::{Fault, NameRule, Objects};
use crate::columns::Column;
use crate::health::{self, HealthCheck};
use crate::views::{Kind, Object, PriorityClass, View};
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static PRIORITY_CLASS: KindSpec = KindSpec {
    name: "PriorityClass",
    group: "scheduling.k8s.io",
    versions: &["v1"],
    plural: "priorityclasses",
    short_names: &["pc"],
    scope: Scope::Cluster,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: class_columns,
    health: HealthCheck::None,
};

pub static LIMIT_RANGE: KindSpec = KindSpec {
    name: "LimitRange",
    group: "",
    versions: &["v1"],
    plural: "limitranges",
    short_names: &["limits"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: limit_range::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: limit_range::columns,
    health: HealthCheck::None,
};

pub static RESOURCE_QUOTA: KindSpec = KindSpec {
    name: "ResourceQuota",
    group: "",
    versions: &["v1"],
    plural: "resourcequotas",
    short_names: &["quota"],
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
    columns: quota::columns,
    health: HealthCheck::None,
};

pub static DISRUPTION_BUDGET: KindSpec = KindSpec {
    name: "PodDisruptionBudget",
    group: "policy",
    versions: &["v1"],
    plural: "poddisruptionbudgets",
    short_names: &["pdb"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: budget::check,
    check_update: no::immutable_fields,
    columns: budget::columns,
    health: HealthCheck::Reads(health::accepted),
};

pub static NETWORK_POLICY: KindSpec = KindSpec {
    name: "NetworkPolicy",
    group: "networking.k8s.io",
    versions: &["v1"],
    plural: "networkpolicies",
    short_names: &["netpol"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: network::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: network::columns,
    health: HealthCheck::None,
};

/// The admission plugins that can refuse a sound new object, in the API server's order.
pub(crate) fn objection(object: &Value, cluster: &dyn Objects) -> Option<Fault> {
    limit_range::objection(object, cluster).or_else(|| quota::objection(object, cluster))
}

/// The objects of a kind in one namespace.
fn within<'a, K: Kind + 'a>(cluster: &'a dyn Objects, namespace: &'a str) -> impl Iterator<Item = &'a View<K>> {
    cluster.of_kind(K::NAME).into_iter().filter(move |object| Object::of(object).namespace() == namespace).map(View::of)
}

fn class_columns(object: &Value, now: Time) -> Vec<Column> {
    let class = PriorityClass::of(object);
    vec![
        Column::count("VALUE", class.value()),
        Column::new("GLOBAL-DEFAULT", class.global_default()),
        Column::age(object, now),
        Column::new("PREEMPTIONPOLICY", class.preemption_policy()),
    ]
}
