//! Istio's VirtualService and DestinationRule.

use crate::admission::NameRule;
use crate::columns;
use crate::health::HealthCheck;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static VIRTUAL_SERVICE: KindSpec = KindSpec {
    name: "VirtualService",
    group: "networking.istio.io",
    versions: &["v1", "v1beta1", "v1alpha3"],
    plural: "virtualservices",
    short_names: &["vs"],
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

pub static DESTINATION_RULE: KindSpec = KindSpec {
    name: "DestinationRule",
    group: "networking.istio.io",
    versions: &["v1", "v1beta1", "v1alpha3"],
    plural: "destinationrules",
    short_names: &["dr"],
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
