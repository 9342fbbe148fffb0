//! Istio: weights on a VirtualService's destinations, which are two Services or two subsets of a DestinationRule.
//!
//! Upstream: `SetWeight`, `ValidateHTTPRoutes` in `rollout/trafficrouting/istio/istio.go`.

use sai_kinds::rollout::Declaration;
use sai_kinds::views::{
    IstioPortRoute, IstioRoute, IstioService, IstioTarget, List, VirtualService, WeightDestination,
};
use sai_kinds::words;

use super::Route;
use super::istio_routes::put_in_order;
use crate::controllers::rollout::pass::{Pass, Stop};

words! {
    pub enum Protocol { Http = "HTTP", Tls = "TLS", Tcp = "TCP" }
}

impl Protocol {
    fn routes(self, service: &VirtualService) -> &List<IstioRoute> {
        match self {
            Protocol::Http => service.spec().http(),
            Protocol::Tls => service.spec().tls(),
            Protocol::Tcp => service.spec().tcp(),
        }
    }

    fn routes_mut(self, service: &mut VirtualService) -> &mut List<IstioRoute> {
        match self {
            Protocol::Http => service.spec_mut().http_mut(),
            Protocol::Tls => service.spec_mut().tls_mut(),
            Protocol::Tcp => service.spec_mut().tcp_mut(),
        }
    }

    fn too_many_routes(self) -> String {
        let (list, field) = match self {
            Protocol::Http => ("http", "routes"),
            Protocol::Tls => ("tls", "tlsRoutes"),
            Protocol::Tcp => ("tcp", "tcpRoutes"),
        };
        format!(
            "spec.{list}[] should be set in VirtualService and it must have exactly one route when omitting \
             spec.strategy.canary.trafficRouting.istio.virtualService.{field}"
        )
    }
}

fn host(target: &IstioTarget) -> &str {
    target.destination().host().split('.').next().unwrap_or_default()
}

/// The places of the routes that the Rollout weighs, or what is wrong with the VirtualService.
pub fn weighted_routes(
    spec: Declaration,
    wanted: &IstioService,
    service: &VirtualService,
) -> Result<Vec<(Protocol, usize)>, String> {
    let protocols: Vec<_> =
        Protocol::ALL.iter().copied().filter(|protocol| protocol.routes(service).exists()).collect();
    if protocols.is_empty() {
        return Err("Unable to get any of the HTTP, TCP or TLS routes for the Istio VirtualService".into());
    }
    let mut places = Vec::new();
    for protocol in protocols {
        let chosen = choose(spec, protocol, wanted, protocol.routes(service))
            .map_err(|detail| format!("Istio VirtualService has invalid {protocol} routes. Error: {detail}"))?;
        places.extend(chosen.into_iter().map(|index| (protocol, index)));
    }
    Ok(places)
}

fn choose(
    spec: Declaration,
    protocol: Protocol,
    wanted: &IstioService,
    routes: &[IstioRoute],
) -> Result<Vec<usize>, String> {
    let mut chosen = match protocol {
        Protocol::Http => by_name(wanted, routes)?,
        Protocol::Tls => by_port(protocol, wanted.tls_routes(), routes)?,
        Protocol::Tcp => by_port(protocol, wanted.tcp_routes(), routes)?,
    };
    let is_unspecified = chosen.is_empty();
    if is_unspecified {
        chosen.extend(routes.iter().position(|route| routes.len() == 1 || route.name().is_empty()));
    }
    chosen.iter().try_for_each(|index| check_destinations(spec, &routes[*index]))?;
    if is_unspecified && routes.iter().filter(|route| !spec.routing().manages(route.name())).count() > 1 {
        return Err(protocol.too_many_routes());
    }
    Ok(chosen)
}

fn by_name(wanted: &IstioService, routes: &[IstioRoute]) -> Result<Vec<usize>, String> {
    let find = |name| {
        let found = routes.iter().position(|route| route.name() == name);
        found.ok_or_else(|| format!("HTTP Route '{name}' is not found in the defined Virtual Service."))
    };
    wanted.routes().iter().map(find).collect()
}

fn by_port(protocol: Protocol, wanted: &[IstioPortRoute], routes: &[IstioRoute]) -> Result<Vec<usize>, String> {
    let mut chosen = Vec::new();
    for wanted in wanted {
        let before = chosen.len();
        chosen.extend((0..routes.len()).filter(|index| has_port_and_hosts(&routes[*index], wanted)));
        if chosen.len() == before {
            return Err(format!("No matching {protocol} routes found in the defined Virtual Service."));
        }
    }
    Ok(chosen)
}

fn has_port_and_hosts(route: &IstioRoute, wanted: &IstioPortRoute) -> bool {
    let hosts: Vec<&str> = route.match_().iter().flat_map(|rule| rule.sni_hosts()).collect();
    hosts.iter().all(|host| wanted.sni_hosts().contains(host))
        && wanted.sni_hosts().iter().all(|host| hosts.contains(&host))
        && route.match_().iter().all(|rule| rule.port() == wanted.port())
        && !(route.match_().is_empty() && wanted.has_port())
}

fn check_destinations(spec: Declaration, route: &IstioRoute) -> Result<(), String> {
    let ([stable, canary], subsets) = (spec.weighted_services(), spec.subsets());
    let sides = [("Canary", canary, subsets.canary_subset_name()), ("Stable", stable, subsets.stable_subset_name())];
    for (side, service, subset) in sides {
        let mut targets = route.route().iter();
        if !subsets.exists() {
            if !targets.any(|target| host(target) == service) {
                return Err(format!("{side} Service '{service}' not found in route"));
            }
        } else if !targets.any(|target| target.destination().subset() == subset) {
            return Err(format!("{side} DestinationRule subset '{subset}' not found in route"));
        }
    }
    Ok(())
}

/// The destinations with their new weights. A weighted one that the Rollout does not know is dropped.
///
/// The real controller notes each change by its place in the list, and removing one shifts the later ones. A change
/// whose place is then past the end is appended. So of an Experiment's two destinations, one stays at weight 0.
fn weigh(spec: Declaration, route: Route, targets: &[IstioTarget]) -> Vec<IstioTarget> {
    let ([stable, canary], subsets) = (spec.weighted_services(), spec.subsets());
    let weight_of = |target: &IstioTarget| target.weight().unwrap_or(0);
    let is_side = |target: &IstioTarget, service: &str, subset: &str| {
        host(target) == service || (!subset.is_empty() && target.destination().subset() == subset)
    };
    let is_left_alone =
        |target: &IstioTarget| subsets.additional_subset_names().contains(target.destination().subset());
    let left_alone: i64 = targets.iter().filter(|target| is_left_alone(target)).map(weight_of).sum();
    let mut to_add: Vec<&WeightDestination> = route.additional.iter().collect();
    let mut weighed = targets.to_vec();
    for (place, target) in targets.iter().enumerate() {
        let weight = if is_side(target, canary, subsets.canary_subset_name()) {
            Some(route.weight)
        } else if is_side(target, stable, subsets.stable_subset_name()) {
            Some((100 - route.weight - route.additional_weight() - left_alone).max(0))
        } else if let Some(index) = to_add.iter().position(|extra| extra.service_name() == host(target)) {
            Some(to_add.remove(index).weight().unwrap_or(0))
        } else {
            is_left_alone(target).then(|| weight_of(target))
        };
        match weight {
            _ if weight.unwrap_or(0) == weight_of(target) => {}
            _ if place >= weighed.len() => weighed.push(new_target(host(target), weight.unwrap_or(0))),
            Some(weight) => _ = weighed[place].set_weight(weight),
            None => _ = weighed.remove(place),
        }
    }
    for extra in to_add.into_iter().filter(|extra| extra.weight() != Some(0) && extra.has_service_name()) {
        weighed.push(new_target(extra.service_name(), extra.weight().unwrap_or(0)));
    }
    weighed
}

fn new_target(host: &str, weight: i64) -> IstioTarget {
    IstioTarget::build(|target| _ = target.set_weight(weight).destination_mut().set_host(host))
}

impl Pass<'_, '_> {
    pub(super) fn weigh_virtual_services(&mut self, route: Route) -> Result<(), Stop> {
        let spec = self.facts.spec;
        for (target, wanted) in spec.virtual_services() {
            let Some(before) = self.ctx.get(&target).map(VirtualService::shared) else { continue };
            let mut places = weighted_routes(spec, wanted, &before)?;
            // A mirror route answers its requests too, and so follows the weights.
            let http = before.spec().http().iter().enumerate();
            let mirrors = http.filter(|(_, route)| route.has_mirror() && spec.routing().manages(route.name()));
            let mirrors: Vec<_> = mirrors.map(|(index, _)| (Protocol::Http, index)).collect();
            // Its name is added to `routes`. Where that was left out, it is then the only route that is weighed.
            if !mirrors.is_empty() && wanted.routes().is_empty() {
                places.retain(|(protocol, _)| *protocol != Protocol::Http);
            }
            places.extend(mirrors);
            let mut after = VirtualService::clone(&before);
            for (protocol, index) in places {
                let weighted = &mut protocol.routes_mut(&mut after)[index];
                weighted.set_route(weigh(spec, route, weighted.route()));
            }
            if after != *before {
                put_in_order(spec, &mut after);
                self.edit(&target, |service| *service = after)?;
                let message = format!("VirtualService `{}` set to desiredWeight '{}'", target.name, route.weight);
                self.event("Updated VirtualService", message);
                self.tell_written(&target, route.weight);
            }
        }
        Ok(())
    }
}
