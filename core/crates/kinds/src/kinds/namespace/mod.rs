//! Namespace and ServiceAccount.

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::Namespace;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static NAMESPACE: KindSpec = KindSpec {
    name: "Namespace",
    group: "",
    versions: &["v1"],
    plural: "namespaces",
    short_names: &["ns"],
    scope: Scope::Cluster,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Label,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns,
    health: HealthCheck::None,
};

pub static SERVICE_ACCOUNT: KindSpec = KindSpec {
    name: "ServiceAccount",
    group: "",
    versions: &["v1"],
    plural: "serviceaccounts",
    short_names: &["sa"],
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
    columns: account_columns,
    health: HealthCheck::None,
};

/// Keeps a deleted namespace until it is empty.
pub const FINALIZER: &str = "kubernetes";

crate::words! {
    pub enum NamespacePhase { Active, Terminating }
}

/// Whether the API server refuses to delete it.
pub fn is_immortal(name: &str) -> bool {
    ["default", "kube-public", "kube-system"].contains(&name)
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let namespace = Namespace::of(object);
    vec![
        Column::new("STATUS", if namespace.is_terminating() { "Terminating" } else { "Active" }),
        Column::age(object, now),
    ]
}

fn account_columns(object: &Value, now: Time) -> Vec<Column> {
    vec![Column::new("SECRETS", 0), Column::age(object, now)]
}
