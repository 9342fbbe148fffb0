//! ApplicationSet.

use crate::admission::NameRule;
use crate::columns;
use crate::health::HealthCheck;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static APPLICATION_SET: KindSpec = KindSpec {
    name: "ApplicationSet",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "applicationsets",
    short_names: &["appset", "appsets"],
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
    health: HealthCheck::Unknown,
};
