//! Istio: the header and mirror routes that steps put before a VirtualService's own.
//!
//! Upstream: `SetHeaderRoute`, `SetMirrorRoute`, `RemoveManagedRoutes` in `rollout/trafficrouting/istio/istio.go`.

use sai_kinds::rollout::Declaration;
use sai_kinds::views::{
    DestinationRule, HeaderRoute, IstioDestination, IstioMatch, IstioRoute, IstioService, IstioTarget, MirrorRoute,
    VirtualService, omit_empty,
};

use super::ManagedRoutes;
use super::istio::{Protocol, weighted_routes};
use crate::controllers::rollout::pass::{Pass, Stop};

/// Istio takes the first route that matches, so the managed ones go first.
pub(super) fn put_in_order(spec: Declaration, service: &mut VirtualService) {
    if service.spec().has_http() {
        let routes = service.spec_mut().http_mut();
        routes.sort_by_key(|route| spec.routing().place_of_managed(route.name()).unwrap_or(usize::MAX));
    }
}

/// The destinations of the first HTTP route that the Rollout weighs.
fn weighted_targets<'a>(spec: Declaration, wanted: &IstioService, service: &'a VirtualService) -> &'a [IstioTarget] {
    match weighted_routes(spec, wanted, service).unwrap_or_default().first() {
        Some((Protocol::Http, index)) => service.spec().http()[*index].route(),
        _ => &[],
    }
}

/// The canary's Service or subset, on the port of the weighted route.
fn canary_destination(spec: Declaration, rule: Option<&DestinationRule>, weighted: &[IstioTarget]) -> IstioDestination {
    let host = rule.map(|rule| rule.spec().host()).filter(|host| !host.is_empty());
    IstioDestination::build(|destination| {
        destination.set_host(host.unwrap_or(spec.weighted_services()[1]));
        destination.set_subset(omit_empty(spec.subsets().canary_subset_name()));
        destination.set_port(weighted.first().and_then(|target| target.destination().port().present().cloned()));
    })
}

/// Each header is a match of its own, so any one of them is enough.
fn header_route(declared: &HeaderRoute, canary: &IstioDestination) -> IstioRoute {
    IstioRoute::build(|route| {
        route.set_name(declared.name());
        for rule in declared.match_() {
            let by_header =
                IstioMatch::build(|wanted| wanted.headers_mut().insert(rule.header_name(), rule.header_value()));
            route.match_mut().push(by_header);
        }
        route.route_mut().push(IstioTarget::build(|target| _ = target.set_destination(canary).set_weight(100)));
    })
}

fn mirror_route(declared: &MirrorRoute, canary: &IstioDestination, weighted: &[IstioTarget]) -> IstioRoute {
    IstioRoute::build(|route| {
        route.set_name(declared.name()).set_mirror(canary);
        route.mirror_percentage_mut().set_value(declared.percentage().unwrap_or(100) as f64);
        for rule in declared.match_() {
            route.match_mut().push(IstioMatch::build(|wanted| {
                wanted.set_method(rule.method()).set_uri(rule.path()).set_headers(rule.headers());
            }));
        }
        route.route_mut().extend(weighted.iter().map(|target| {
            let weight = target.weight().and_then(omit_empty);
            IstioTarget::build(|copy| _ = copy.set_destination(target.destination()).set_weight(weight))
        }));
    })
}

impl Pass<'_, '_> {
    pub(super) fn manage_istio_routes(&mut self, routes: ManagedRoutes) -> Result<(), Stop> {
        let spec = self.facts.spec;
        let (header, mirror) = (routes.step.set_header_route(), routes.step.set_mirror_route());
        let rule = if routes.is_set_by_step() { self.destination_rule()? } else { None };
        let is_replaced = |name: &str| match routes.cleared_for {
            Some(_) => spec.routing().manages(name),
            None => !name.is_empty() && [header.name(), mirror.name()].contains(&name),
        };
        for (target, wanted) in spec.virtual_services() {
            let Some(before) = self.ctx.get(&target).map(VirtualService::shared) else { continue };
            // The real controller stops at the first VirtualService that has nothing to remove.
            if !routes.is_set_by_step() && !before.spec().http().iter().any(|route| is_replaced(route.name())) {
                break;
            }
            if !before.spec().has_http() {
                return Err(
                    format!("failed to set a route in VirtualService `{}`: spec.http not found", target.name).into()
                );
            }
            let weighted = weighted_targets(spec, wanted, &before);
            let canary = canary_destination(spec, rule.as_deref(), weighted);
            let changed = self.edit(&target, |service: &mut VirtualService| {
                let http = service.spec_mut().http_mut();
                http.retain(|route| !is_replaced(route.name()));
                http.extend(header.has_match().then(|| header_route(header, &canary)));
                http.extend(mirror.has_match().then(|| mirror_route(mirror, &canary, weighted)));
                put_in_order(spec, service);
            })?;
            if changed {
                let what = match (header.present(), mirror.present()) {
                    (Some(header), _) => format!("set headerRoute '{}'", header.name()),
                    (_, Some(mirror)) => format!("set mirrorRoute '{}'", mirror.name()),
                    _ => "removed all managed routes.".to_owned(),
                };
                self.event("Updated VirtualService", format!("VirtualService `{}` {what}", target.name));
                self.tell_routes_changed(&target, routes);
            }
        }
        Ok(())
    }
}
