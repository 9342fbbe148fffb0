//! The Gateway API's HTTPRoute.

mod health;

use crate::admission::NameRule;
use crate::columns;
use crate::health::HealthCheck;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static HTTP_ROUTE: KindSpec = KindSpec {
    name: "HTTPRoute",
    group: "gateway.networking.k8s.io",
    versions: &["v1", "v1beta1"],
    plural: "httproutes",
    short_names: &[],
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

crate::words! {
    /// How a rule compares a path, a header or a query parameter.
    pub enum MatchType { Exact, PathPrefix, RegularExpression }
}
