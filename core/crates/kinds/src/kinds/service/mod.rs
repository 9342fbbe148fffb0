//! Service.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::{Service, ServicePort};
use crate::{Definition, KindSpec, Scope, StatusField};

pub static SERVICE: KindSpec = KindSpec {
    name: "Service",
    group: "",
    versions: &["v1"],
    plural: "services",
    short_names: &["svc"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::HostLabel,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: rules::defaults,
    on_create: rules::on_create,
    check: rules::check,
    check_update: rules::check_update,
    columns,
    health: HealthCheck::Reads(health::of),
};

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let service = Service::of(object);
    let spec = service.spec();
    vec![
        Column::new("TYPE", spec.type_()),
        Column::new("CLUSTER-IP", columns::or_none(spec.cluster_ip())),
        Column::new("EXTERNAL-IP", external_address(service)),
        Column::new("PORT(S)", columns::listed(spec.ports().iter().map(port_label))),
        Column::age(object, now),
        Column::wide("SELECTOR", columns::pairs(spec.selector())),
    ]
}

fn port_label(port: &ServicePort) -> String {
    let node_port = port.node_port().map(|number| format!(":{number}")).unwrap_or_default();
    format!("{}{node_port}/{}", port.port().unwrap_or(0), port.protocol())
}

fn external_address(service: &Service) -> String {
    let balancers = service.status().load_balancer().ingress().iter().map(|balancer| balancer.ip());
    let addresses: Vec<_> = balancers.chain(service.spec().external_ips()).collect();
    match service.spec().type_() {
        "ExternalName" => service.spec().external_name().to_owned(),
        "LoadBalancer" if addresses.is_empty() => "<pending>".to_owned(),
        _ => columns::listed(addresses),
    }
}
