//! The kinds that rule over pods.

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::PriorityClass;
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

fn class_columns(object: &Value, now: Time) -> Vec<Column> {
    let class = PriorityClass::of(object);
    vec![
        Column::count("VALUE", class.value()),
        Column::new("GLOBAL-DEFAULT", class.global_default()),
        Column::age(object, now),
        Column::new("PREEMPTIONPOLICY", class.preemption_policy()),
    ]
}
