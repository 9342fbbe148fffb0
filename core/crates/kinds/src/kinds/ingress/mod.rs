//! Ingress.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::Ingress;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static INGRESS: KindSpec = KindSpec {
    name: "Ingress",
    group: "networking.k8s.io",
    versions: &["v1"],
    plural: "ingresses",
    short_names: &["ing"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: rules::on_create,
    check: rules::check,
    check_update: no::immutable_fields,
    columns,
    health: HealthCheck::Reads(health::of),
};

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let ingress = Ingress::of(object);
    let hosts: Vec<_> = ingress.spec().rules().iter().map(|rule| rule.host()).filter(|host| !host.is_empty()).collect();
    let addresses: Vec<_> = ingress.status().load_balancer().ingress().iter().map(|balancer| balancer.ip()).collect();
    vec![
        Column::new("CLASS", columns::or_none(ingress.spec().ingress_class_name())),
        Column::new("HOSTS", if hosts.is_empty() { "*".to_owned() } else { hosts.join(",") }),
        Column::new("ADDRESS", addresses.join(",")),
        Column::new("PORTS", if ingress.spec().tls().is_empty() { "80" } else { "80, 443" }),
        Column::age(object, now),
    ]
}
