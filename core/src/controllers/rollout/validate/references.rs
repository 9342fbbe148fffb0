//! Checks on the objects that a Rollout names: first that all exist, then that each is fit for its use.
//!
//! Upstream: `getRolloutReferencedResources` in `rollout/controller.go`; `ValidateRolloutReferencedResources` in
//! `pkg/apis/rollouts/validation/validation_references.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{Declaration, HASH_LABEL, MANAGED_BY};
use sai_kinds::views::{Ingress, Kind, Service, Strings, View, VirtualService};

use super::{Checked, Mistake, analyses, invalid};
use crate::controllers::rollout::routers::{has_backend, istio};
use crate::reason::rollout::SpecRule::*;
use crate::store::Store;

const ROUTING: &str = "spec.strategy.canary.trafficRouting";

/// An object that the Rollout names at `path`.
struct Named<V> {
    path: String,
    object: Rc<V>,
}

pub(super) fn check(spec: Declaration, store: &Store) -> Checked {
    let services = services(spec, store)?;
    let analyses = analyses::find(spec, store)?;
    let (ingresses, backend) = ingresses(spec, store)?;
    let virtual_services = virtual_services(spec, store)?;

    services.iter().try_for_each(|service| check_service(spec, service))?;
    analyses.iter().try_for_each(|analysis| analysis.check(spec))?;
    if let Some(Named { path, object }) = ingresses.iter().find(|ingress| !has_backend(&ingress.object, backend)) {
        let name = object.name();
        return Err(invalid(
            Routes,
            path,
            name,
            &format!("ingress `{name}` has no rules using service {backend} backend"),
        ));
    }
    for (Named { path, object }, (target, wanted)) in virtual_services.iter().zip(spec.virtual_services()) {
        istio::weighted_routes(spec, wanted, object).map_err(|detail| invalid(Routes, path, &*target.name, &detail))?;
    }
    Ok(())
}

fn find<T: Kind>(store: &Store, target: &ObjectRef, resource: &str, path: String) -> Result<Named<View<T>>, Mistake> {
    let name = &target.name;
    match store.get(target) {
        Some(object) => Ok(Named { path, object: View::shared(object.clone()) }),
        None => Err(invalid(Missing { kind: T::NAME }, &path, &**name, &format!("{resource} {name:?} not found"))),
    }
}

fn either_or(router: &str, detail: &str) -> Mistake {
    Mistake { rule: Conflict, message: format!("{ROUTING}.{router}: Internal error: {detail}") }
}

fn services(spec: Declaration, store: &Store) -> Result<Vec<Named<Service>>, Mistake> {
    let strategy = if spec.is_blue_green() { "blueGreen" } else { "canary" };
    let look_up = |(field, name)| {
        find(store, &Service::address(spec.namespace(), name), "service", format!("spec.strategy.{strategy}.{field}"))
    };
    spec.services().map(look_up).collect()
}

fn check_one_form(router: &str, field: &str, single: &str, listed: &Strings) -> Checked {
    let state = match (single.is_empty(), listed.is_empty()) {
        (false, false) => "Both",
        (true, true) => "Neither",
        _ => return Ok(()),
    };
    Err(either_or(router, &format!("Either {field} or {field}es must be configured. {state} are configured.")))
}

/// The Ingresses, and the backend that each must have. With both routers, only the ALB's are looked at.
fn ingresses<'a>(spec: Declaration<'a>, store: &Store) -> Result<(Vec<Named<Ingress>>, &'a str), Mistake> {
    let (nginx, alb) = (spec.routing().nginx(), spec.routing().alb());
    if nginx.exists() {
        check_one_form("nginx", "StableIngress", nginx.stable_ingress(), nginx.stable_ingresses())?;
    }
    let (field, names, is_listed, backend) = if alb.exists() {
        check_one_form("alb", "Ingress", alb.ingress(), alb.ingresses())?;
        ("alb.ingress", alb.ingress_names(), alb.ingress().is_empty(), spec.alb_backend())
    } else {
        (
            "nginx.stableIngress",
            nginx.ingress_names(),
            nginx.stable_ingress().is_empty(),
            spec.canary().stable_service(),
        )
    };
    let path = format!("{ROUTING}.{field}{}", if is_listed { "es" } else { "" });
    let look_up =
        |name| find(store, &Ingress::address(spec.namespace(), name), "ingress.networking.k8s.io", path.clone());
    Ok((names.into_iter().map(look_up).collect::<Result<_, _>>()?, backend))
}

fn virtual_services(spec: Declaration, store: &Store) -> Result<Vec<Named<VirtualService>>, Mistake> {
    let config = spec.routing().istio();
    if config.exists() && config.has_virtual_services() == config.has_virtual_service() {
        return Err(either_or("istio", "either VirtualService or VirtualServices must be configured"));
    }
    let path = format!("{ROUTING}.istio.virtualService{}.name", if config.has_virtual_services() { "s" } else { "" });
    let look_up = |(target, _)| find(store, &target, "virtualservices.networking.istio.io", path.clone());
    spec.virtual_services().map(look_up).collect()
}

fn check_service(spec: Declaration, Named { path, object }: &Named<Service>) -> Checked {
    let (name, on_pods) = (object.name(), spec.template.metadata().labels());
    let mut selector = object.spec().selector().iter();
    if let Some((key, _)) = selector.find(|(key, value)| *key != HASH_LABEL && on_pods.get(key) != Some(value)) {
        let detail = format!("Service {name:?} has unmatch label {key:?} in rollout");
        return Err(invalid(ServiceSelector, path, name, &detail));
    }
    if object.annotation(MANAGED_BY).is_some_and(|manager| manager != spec.name()) {
        return Err(invalid(ServiceTaken, path, name, &format!("Service {name:?} is managed by another Rollout")));
    }
    Ok(())
}
