//! EventBus, EventSource and Sensor.

mod health;
mod questions;
mod words;

pub use questions::{DEPLOYED, DeclaredEvent, bus_of};
pub use words::*;

use crate::admission::NameRule;
use crate::columns;
use crate::health::HealthCheck;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub const IMAGE: &str = "quay.io/argoproj/argo-events:v1.9.11";

pub static EVENT_BUS: KindSpec = KindSpec {
    name: "EventBus",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "eventbus",
    short_names: &["eb"],
    scope: Scope::Namespace,
    definition: Definition::Crd,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: columns::age_only,
    health: HealthCheck::Reads(health::of),
};

pub static EVENT_SOURCE: KindSpec = KindSpec {
    name: "EventSource",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "eventsources",
    short_names: &["es"],
    scope: Scope::Namespace,
    definition: Definition::Crd,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: columns::age_only,
    health: HealthCheck::None,
};

pub static SENSOR: KindSpec = KindSpec {
    name: "Sensor",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "sensors",
    short_names: &["sn"],
    scope: Scope::Namespace,
    definition: Definition::Crd,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: columns::age_only,
    health: HealthCheck::None,
};
