//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_Service`, `ValidateService`, and the allocators of `pkg/registry/core/service`.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::admission::{Faults, Field, NameRule, Objects, default, items_mut, metadata};
use crate::korean::{self, rules};
use crate::names;
use crate::views::Service;

const NODE_PORTS: std::ops::RangeInclusive<i64> = 30_000..=32_767;

fn has_node_ports(service: &Value) -> bool {
    matches!(Service::of(service).spec().type_(), "NodePort" | "LoadBalancer")
}

pub(super) fn defaults(service: &mut Value, live: Option<&Value>) {
    let spec = service.slot("spec");
    default(spec, "type", "ClusterIP");
    default(spec, "sessionAffinity", "None");
    for port in items_mut(spec, "ports") {
        if sai_lang::json::is_empty(port.at("targetPort")) {
            port.set("targetPort", port.int("port").unwrap_or(0));
        }
    }
    if spec.text("type") != "ExternalName" {
        default(spec, "ipFamilies", vec!["IPv4"]);
        default(spec, "ipFamilyPolicy", "SingleStack");
        default(spec, "internalTrafficPolicy", "Cluster");
    }
    if spec.text("type") == "LoadBalancer" {
        default(spec, "allocateLoadBalancerNodePorts", true);
    }
    if has_node_ports(service) {
        default(service.slot("spec"), "externalTrafficPolicy", "Cluster");
    }
    if let Some(live) = live {
        keep_allocations(service, live);
        allocate_node_ports(service, &BTreeSet::new());
    }
}

/// What the API server chose stays, unless the new type has no use for it.
fn keep_allocations(service: &mut Value, live: &Value) {
    let loses_node_ports = has_node_ports(live) && !has_node_ports(service);
    let spec = service.slot("spec");
    let ports_before = Service::of(live).spec().ports().iter();
    let node_ports: BTreeMap<_, _> = ports_before.filter_map(|port| Some((port.name(), port.node_port()?))).collect();
    for port in items_mut(spec, "ports") {
        match node_ports.get(port.text("name")).copied() {
            Some(number) if loses_node_ports && port.int("nodePort") == Some(number) => drop(port.unset("nodePort")),
            Some(number) if !loses_node_ports => default(port, "nodePort", number),
            _ => {}
        }
    }
    if loses_node_ports {
        spec.unset("externalTrafficPolicy");
    }
    if live.text("spec.type") == "LoadBalancer" && spec.text("type") != "LoadBalancer" {
        spec.unset("allocateLoadBalancerNodePorts");
        spec.unset("loadBalancerClass");
    }
    for field in ["clusterIP", "clusterIPs"].into_iter().filter(|field| live.at("spec").has(field)) {
        if spec.text("type") == "ExternalName" {
            spec.unset(field);
        } else {
            default(spec, field, live.at("spec").at(field).clone());
        }
    }
}

fn allocate_node_ports(service: &mut Value, taken: &BTreeSet<i64>) {
    if !has_node_ports(service) || service.at("spec.allocateLoadBalancerNodePorts") == false {
        return;
    }
    let seed = names::fnv32(format!("{}/{}", service.namespace(), service.name()).as_bytes()) as usize;
    let own: BTreeSet<_> = service.items("spec.ports").iter().filter_map(|port| port.int("nodePort")).collect();
    let count = NODE_PORTS.count();
    let mut free =
        NODE_PORTS.cycle().skip(seed % count).take(count).filter(|port| !taken.contains(port) && !own.contains(port));
    for port in items_mut(service.slot("spec"), "ports").filter(|port| port.int("nodePort").unwrap_or(0) == 0) {
        port.set_or_unset("nodePort", free.next());
    }
}

pub(super) fn on_create(service: &mut Value, cluster: &dyn Objects, faults: &mut Faults) {
    service.set("status.loadBalancer", object([]));
    if has_node_ports(service) {
        let others = cluster.of_kind(Service::KIND).into_iter().flat_map(|other| Service::of(other).spec().ports());
        let taken: BTreeSet<_> = others.filter_map(|port| port.node_port()).collect();
        for port in Field::new(service.at("spec.ports"), "spec.ports").items() {
            let number = port.at("nodePort");
            if number.int().is_some_and(|number| taken.contains(&number)) {
                faults.push(number.invalid("provided port is already allocated", rules::NODE_PORT_TAKEN));
            }
        }
        allocate_node_ports(service, &taken);
    }
    if service.text("spec.type") != "ExternalName" {
        let [_, _, high, low] =
            names::fnv32(format!("{}/{}", cluster.version(), service.name()).as_bytes()).to_be_bytes();
        let spec = service.slot("spec");
        default(spec, "clusterIP", format!("10.96.{high}.{}", low.clamp(2, 254)));
        default(spec, "clusterIPs", vec![spec.at("clusterIP").clone()]);
    }
}

pub(super) fn check(service: Field, faults: &mut Faults) {
    let spec = service.at("spec");
    let (service_type, address, ports) = (spec.at("type"), spec.at("clusterIP"), spec.at("ports"));
    let is_headless = address.text() == "None";
    if !is_headless && service_type.text() != "ExternalName" {
        ports.require(faults);
    }
    if is_headless && has_node_ports(service.value) {
        let detail = format!("may not be set to 'None' for {} services", service_type.text());
        faults.push(spec.at("clusterIPs[0]").showing(address.value).invalid(&detail, rules::HEADLESS));
    } else if !is_headless && !address.is_empty() {
        spec.at("clusterIPs[0]").showing(address.value).check_address(faults);
    }
    if service_type.text() == "ExternalName" {
        let host = spec.at("externalName");
        host.showing(&host.text().trim_end_matches('.').into()).require_format(NameRule::Subdomain, faults);
    }
    check_ports(ports, faults);
    metadata::check_labels(spec.at("selector"), faults);
    spec.at("sessionAffinity").check_one_of(&["ClientIP", "None"], faults);
    let timeout = spec.at("sessionAffinityConfig.clientIP.timeoutSeconds");
    if spec.at("sessionAffinity").text() == "ClientIP" && timeout.int().is_some_and(|it| !(1..=86_400).contains(&it)) {
        faults.push(timeout.invalid("must be greater than 0 and less than 86400", rules::AFFINITY_TIMEOUT));
    }
    spec.at("externalIPs").items().for_each(|address| address.check_address(faults));
    service_type.check_one_of(&["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"], faults);
    check_node_ports(ports, service_type.text(), faults);
    check_balancer(spec, faults);
    spec.at("trafficDistribution").check_one_of(&["PreferClose", "PreferSameZone", "PreferSameNode"], faults);
    let policy = spec.at("externalTrafficPolicy");
    if !policy.is_empty() && !has_node_ports(service.value) && spec.at("externalIPs").is_empty() {
        let explanation = korean::not_with("externalTrafficPolicy", "type", service_type.text());
        faults.push(policy.invalid("may only be set for externally-accessible services", explanation));
    }
}

fn check_balancer(spec: Field, faults: &mut Faults) {
    let (service_type, first) = (spec.at("type").text(), faults.len());
    if service_type == "LoadBalancer" {
        for range in spec.at("loadBalancerSourceRanges").items().filter(|range| !is_cidr(range.text().trim())) {
            faults.push(range.invalid("must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)", rules::CIDR));
        }
        spec.at("loadBalancerClass").check_format(NameRule::Key, faults);
    } else {
        for key in ["loadBalancerSourceRanges", "allocateLoadBalancerNodePorts", "loadBalancerClass"] {
            let Some(field) = spec.at(key).present() else { continue };
            let explanation = korean::not_with(key, "type", service_type);
            faults.push(field.forbidden("may only be used when `type` is 'LoadBalancer'", explanation));
        }
    }
    // Kubernetes spells this one path with a capital.
    for fault in &mut faults[first..] {
        fault.message = fault.message.replacen(".loadBalancerSourceRanges", ".LoadBalancerSourceRanges", 1);
    }
}

fn is_cidr(text: &str) -> bool {
    let Some((address, bits)) = text.split_once('/') else { return false };
    let (Ok(address), Ok(bits)) = (address.parse::<IpAddr>(), bits.parse::<u8>()) else { return false };
    bits <= if address.is_ipv4() { 32 } else { 128 }
}

fn check_ports(ports: Field, faults: &mut Faults) {
    let (mut names, mut numbers) = (BTreeSet::new(), BTreeSet::new());
    for port in ports.items() {
        let name = port.at("name");
        if name.is_empty() && ports.value.items("").len() > 1 {
            faults.push(name.required("").explained(rules::PORT_NAMES));
        } else if !names.insert(name.text().to_owned()) {
            faults.push(name.duplicate());
        }
        name.check_format(NameRule::Label, faults);
        port.at("port").check_port(faults);
        port.at("protocol").check_one_of(&["SCTP", "TCP", "UDP"], faults);
        port.at("targetPort").check_port(faults);
        port.at("appProtocol").check_format(NameRule::Key, faults);
        if !numbers.insert((port.at("port").int(), port.at("protocol").text().to_owned())) {
            faults.push(port.duplicate().explained(korean::repeated_item("port")));
        }
    }
}

fn check_node_ports(ports: Field, service_type: &str, faults: &mut Faults) {
    for port in ports.items() {
        let node_port = port.at("nodePort");
        match node_port.int() {
            None | Some(0) => {}
            Some(_) if service_type == "ClusterIP" => {
                let explanation = korean::not_with("nodePort", "type", "ClusterIP");
                faults.push(node_port.forbidden("may not be used when `type` is 'ClusterIP'", explanation));
            }
            Some(number) if !NODE_PORTS.contains(&number) => {
                let detail = "provided port is not in the valid range. The range of valid ports is 30000-32767";
                faults.push(node_port.invalid(detail, rules::NODE_PORT_RANGE));
            }
            Some(_) => {}
        }
    }
}

pub(super) fn check_update(live: &Value, service: Field, faults: &mut Faults) {
    let (before, after) = (live.at("spec.clusterIP"), service.at("spec.clusterIP"));
    if !before.is_null() && after.exists() && before != after.value {
        let shown = Value::from(vec![after.value.clone()]);
        let fault = service
            .at("spec.clusterIPs[0]")
            .showing(&shown)
            .invalid("may not change once set", korean::immutable("spec.clusterIP"));
        faults.push(crate::admission::Fault { path: after.path(), ..fault });
    }
}
