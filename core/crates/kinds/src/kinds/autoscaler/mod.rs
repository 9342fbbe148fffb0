//! HorizontalPodAutoscaler.

mod health;
mod questions;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

pub use self::questions::*;
use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::HorizontalPodAutoscaler;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static HORIZONTAL_POD_AUTOSCALER: KindSpec = KindSpec {
    name: "HorizontalPodAutoscaler",
    group: "autoscaling",
    versions: &["v2", "v1"],
    plural: "horizontalpodautoscalers",
    short_names: &["hpa"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: rules::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: no::immutable_fields,
    columns,
    health: HealthCheck::Reads(health::of),
};

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let scaler = HorizontalPodAutoscaler::of(object);
    let target = scaler.spec().scale_target_ref();
    vec![
        Column::new("REFERENCE", format!("{}/{}", target.kind(), target.name())),
        Column::new("TARGETS", columns::or_none(scaler.targets().join(", "))),
        Column::count("MINPODS", scaler.spec().min_replicas()),
        Column::count("MAXPODS", scaler.spec().max_replicas()),
        Column::count("REPLICAS", scaler.status().current_replicas()),
        Column::age(object, now),
    ]
}
