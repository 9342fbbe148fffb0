//! Which pod a request reaches.

use std::net::Ipv4Addr;
use std::rc::Rc;

use sai_kinds::views::{Pod, Service};
use sai_kinds::{ObjectRef, pod, selector};
use sai_lang::json::Json;
use serde_json::Value;

use super::proxies::{self, Backend, Routed};
use super::{Failure, Request, take_turn};
use crate::cluster::Cluster;
use crate::store::Store;

/// Where a request ends.
pub(super) enum Destination {
    Pod(ObjectRef, u16),
    /// A proxy answers with this status itself.
    Proxy(u16),
}

/// The Service that a name or a cluster IP leads to. An ExternalName is only another name for something.
fn service<'a>(store: &'a Store, namespace: &str, host: &str) -> Option<&'a Service> {
    if host.parse::<Ipv4Addr>().is_ok() {
        return store.of_kind(Service::KIND).map(|it| Service::of(it)).find(|it| it.spec().cluster_ip() == host);
    }
    let named = service_named(store, namespace, host)?;
    match named.spec().external_name() {
        "" => Some(named),
        alias => service_named(store, "", alias),
    }
}

fn is_headless(service: &Service) -> bool {
    service.spec().cluster_ip() == "None"
}

/// The pod that has this address, or the name `pod.service` under a headless Service.
fn single_pod<'a>(store: &'a Store, namespace: &str, host: &str) -> Option<&'a Pod> {
    if host.parse::<Ipv4Addr>().is_ok() {
        let running = store.of_kind(Pod::KIND).filter(|it| pod::is_running(it));
        return running.map(|it| Pod::of(it)).find(|it| it.status().pod_ip() == host);
    }
    let (name, domain) = host.split_once('.')?;
    let headless = service_named(store, namespace, domain).filter(|it| is_headless(it))?;
    let found = Pod::of(store.find(Pod::KIND, headless.namespace(), name)?);
    (found.spec().subdomain() == headless.name() && pod::is_serving(found.json())).then_some(found)
}

/// The Service that `name`, `name.namespace` or `name.namespace.svc.cluster.local` stands for.
fn service_named<'a>(store: &'a Store, namespace: &str, host: &str) -> Option<&'a Service> {
    let (name, namespace) = match host.trim_end_matches('.').split('.').collect::<Vec<_>>()[..] {
        [name] => (name, namespace),
        [name, namespace] | [name, namespace, "svc"] | [name, namespace, "svc", "cluster", "local"] => {
            (name, namespace)
        }
        _ => return None,
    };
    store.get(&Service::address(namespace, name)).map(|service| Service::of(service))
}

/// Whether a request is the cluster's to answer, be it by not knowing its host.
pub(crate) fn is_in_cluster(store: &Store, namespace: &str, request: &Request) -> bool {
    let host = &request.url.host;
    let is_known = service(store, namespace, host).is_some()
        // A Workflow's daemon runs a program whose answers we do not know.
        || single_pod(store, namespace, host).is_some_and(|it| !pod::is_batch(it.json()))
        || through_proxy(store, namespace, request).is_some();
    !request.url.is_local() && (is_known || host.ends_with(".svc") || host.ends_with(".cluster.local"))
}

/// The ready pods behind a Service.
fn pods_of(store: &Store, service: &Service) -> Vec<Rc<Value>> {
    let selector = service.spec().selector();
    let mut pods = store.with_labels(Pod::KIND, service.namespace(), selector.json());
    pods.retain(|pod| !selector.is_empty() && pod::is_serving(pod));
    pods
}

/// The ready pods of a proxy's backend, each with its port.
fn endpoints(store: &Store, backend: &Backend, typed_port: u16) -> Vec<(ObjectRef, u16)> {
    let Some(target) = service(store, &backend.namespace, &backend.host) else { return Vec::new() };
    let is_for_it = |rule: &&Rc<Value>| {
        service(store, rule.namespace(), rule.text("spec.host")).is_some_and(|it| it.uid() == target.uid())
    };
    let mut subsets = store.of_kind("DestinationRule").filter(is_for_it).flat_map(|rule| rule.items("spec.subsets"));
    let subset = backend.subset.as_ref().map(|name| subsets.find(|subset| subset.text("name") == name));
    let is_in_subset = |pod: &Pod| {
        subset.is_none_or(|subset| {
            subset.is_some_and(|subset| selector::has_labels(subset.at("labels"), pod.labels().json()))
        })
    };
    let first_port = target.spec().ports().first().and_then(|port| port.port());
    let ports = [backend.port, Some(typed_port.into()), first_port].map(|port| u16::try_from(port?).ok());
    let pods = pods_of(store, target);
    let pods = pods.iter().map(|pod| Pod::of(pod)).filter(|pod| is_in_subset(pod));
    let own_port = is_headless(target).then_some(typed_port);
    let port_of = |pod: &Pod| ports.iter().find_map(|port| target_port(target, (*port)?, pod)).or(own_port);
    pods.filter_map(|pod| Some((pod.reference(), port_of(pod)?))).collect()
}

/// A Service's name goes through the mesh, and any other through whatever has it as a host. A rule for all hosts takes
/// only what is sent to an address, or any name outside the cluster would be ours.
fn through_proxy<'a>(store: &'a Store, namespace: &str, request: &Request) -> Option<Routed<'a>> {
    let url = &request.url;
    if let Some(target) = service(store, namespace, &url.host) {
        return proxies::istio(store, request, |object, host| {
            let gateways = object.items("spec.gateways");
            (gateways.is_empty() || gateways.iter().any(|gateway| gateway == "mesh"))
                && service(store, object.namespace(), host).is_some_and(|named| named.uid() == target.uid())
        });
    }
    let is_address = url.is_local() || url.host.parse::<Ipv4Addr>().is_ok();
    let name = request
        .header("Host")
        .filter(|_| is_address)
        .map_or(url.host.as_str(), |host| host.split(':').next().unwrap_or(host));
    let route = |is_host: &dyn Fn(&str) -> bool| {
        proxies::ingress(store, request, is_host, |backend| !endpoints(store, backend, url.port).is_empty())
            .or_else(|| proxies::gateway(store, request, is_host))
            .or_else(|| proxies::istio(store, request, |_, host| is_host(host)))
    };
    let is_named = |host: &str| host == name || host.starts_with("*.") && name.ends_with(&host[1..]);
    route(&is_named).or_else(|| route(&|host| is_address && matches!(host, "" | "*")))
}

/// The port of a pod to which a Service's port leads.
pub(crate) fn target_port(service: &Service, port: u16, pod: &Pod) -> Option<u16> {
    let target = service.spec().ports().iter().find(|listed| listed.port() == Some(port.into()))?.target_port();
    let mut ports = pod.spec().containers().iter().flat_map(|container| container.ports());
    let named = ports.find(|port| Some(port.name()) == target.text()).and_then(|port| port.container_port());
    Some(target.int().or(named).and_then(|port| port.try_into().ok()).unwrap_or(port))
}

pub(super) fn choose(cluster: &mut Cluster, namespace: &str, request: &Request) -> Result<Destination, Failure> {
    let (url, store) = (&request.url, &cluster.store);
    let direct = service(store, namespace, &url.host);
    if let Some(pod) = single_pod(store, namespace, &url.host).filter(|_| direct.is_none()) {
        return Ok(Destination::Pod(pod.reference(), url.port));
    }
    // A headless Service's name stands for its pods' addresses, so any port reaches them.
    if direct.is_some_and(|service| !is_headless(service) && target_port(service, url.port, Pod::absent()).is_none()) {
        return Err(Failure::NoPort);
    }
    let proxy = through_proxy(store, namespace, request).map(|(object, backends)| (object.uid().to_owned(), backends));
    let is_proxied = proxy.is_some();
    // A proxy goes to the pods itself, past the Service's affinity.
    let is_sticky = !is_proxied && direct.is_some_and(|service| service.spec().session_affinity() == "ClientIP");
    let only_backend = direct.map(|service| Backend {
        namespace: service.namespace().to_owned(),
        host: service.name().to_owned(),
        port: None,
        subset: None,
        weight: 1,
    });
    let backend = match proxy {
        Some((_, backends)) if backends.is_empty() => return Ok(Destination::Proxy(404)),
        Some((uid, backends)) => by_weight(backends, take_turn(cluster, uid)),
        None => Some(only_backend.ok_or(Failure::UnknownHost)?),
    };
    let Some(backend) = backend else { return Ok(Destination::Proxy(503)) };
    let mut endpoints = endpoints(&cluster.store, &backend, url.port);
    match endpoints.len() as u64 {
        0 if is_proxied => Ok(Destination::Proxy(503)),
        0 => Err(Failure::NoPods),
        count => {
            let name = backend.host.split('.').next().unwrap_or_default();
            let choice = format!("{name} {}", backend.subset.unwrap_or_default());
            let turn = if is_sticky { 0 } else { take_turn(cluster, choice) };
            let (pod, port) = endpoints.swap_remove(spread(turn, count) as usize);
            Ok(Destination::Pod(pod, port))
        }
    }
}

fn by_weight(backends: Vec<Backend>, turn: u64) -> Option<Backend> {
    let total = Some(backends.iter().map(|backend| backend.weight).sum()).filter(|total| *total > 0)?;
    let (place, mut passed) = (spread(turn, total), 0);
    backends.into_iter().find(|backend| {
        passed += backend.weight;
        place < passed
    })
}

/// A place below `total`. So many turns in a row take each place once, and neighbours lie far apart.
fn spread(turn: u64, total: u64) -> u64 {
    let is_coprime = |stride: &u64| {
        let remainders =
            std::iter::successors(Some((total, *stride)), |(one, other)| Some((*other, one.checked_rem(*other)?)));
        remainders.last() == Some((1, 0))
    };
    let stride = ((total * 38 / 100).max(1)..).find(is_coprime).unwrap_or(1);
    turn % total * stride % total
}
