//! Istio: weights on a VirtualService's destinations, which are two Services or two subsets of a DestinationRule.
//!
//! Upstream: `SetWeight`, `UpdateHash` in `rollout/trafficrouting/istio/istio.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{HASH_LABEL, MANAGED_BY};
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::Route;
use crate::controllers::rollout::facts::ReplicaSet;
use crate::controllers::rollout::maps::set_entry;
use crate::controllers::rollout::pass::{Pass, Stop};
use crate::controllers::rollout::spec::{Spec, number};
use crate::reason::rollout::{RolloutReason, Wait};

/// The Rollout's entries for its VirtualServices.
pub fn virtual_services(spec: Spec<'_>) -> &[Value] {
    match spec.routing().at("istio.virtualService") {
        Value::Null => spec.routing().items("istio.virtualServices"),
        one => std::slice::from_ref(one),
    }
}

/// An entry's name may be `NAME.NAMESPACE`.
pub fn locate(spec: Spec, wanted: &Value) -> ObjectRef {
    let mut parts = wanted.text("name").split('.');
    let name = parts.next().unwrap_or_default();
    ObjectRef::new("VirtualService", parts.next().unwrap_or(spec.namespace()), name)
}

fn subsets(spec: Spec<'_>) -> &Value {
    spec.routing().at("istio.destinationRule")
}

pub fn destination_rule(spec: Spec) -> Option<ObjectRef> {
    (!subsets(spec).is_null()).then(|| spec.neighbour("DestinationRule", subsets(spec).text("name")))
}

fn host(destination: &Value) -> &str {
    destination.text("destination.host").split('.').next().unwrap_or_default()
}

/// The paths of the destination lists that the Rollout weighs, or what is wrong with the VirtualService.
pub fn weighted_routes(spec: Spec, wanted: &Value, service: &Value) -> Result<Vec<String>, String> {
    let protocols = [("http", "routes"), ("tls", "tlsRoutes"), ("tcp", "tcpRoutes")];
    if protocols.iter().all(|(protocol, _)| !service.at("spec").has(protocol)) {
        return Err("Unable to get any of the HTTP, TCP or TLS routes for the Istio VirtualService".into());
    }
    let mut paths = Vec::new();
    for (protocol, field) in protocols.into_iter().filter(|(protocol, _)| service.at("spec").has(protocol)) {
        let routes = service.at("spec").items(protocol);
        let chosen = choose(spec, protocol, field, wanted.items(field), routes).map_err(|detail| {
            format!("Istio VirtualService has invalid {} routes. Error: {detail}", protocol.to_ascii_uppercase())
        })?;
        paths.extend(chosen.into_iter().map(|index| format!("spec.{protocol}[{index}].route")));
    }
    Ok(paths)
}

fn choose(spec: Spec, protocol: &str, field: &str, wanted: &[Value], routes: &[Value]) -> Result<Vec<usize>, String> {
    let mut chosen = Vec::new();
    for wanted in wanted {
        let before = chosen.len();
        chosen.extend(routes.iter().enumerate().filter(|(_, route)| is_wanted(wanted, route)).map(|(index, _)| index));
        if chosen.len() == before {
            return Err(match wanted.as_str() {
                Some(name) => format!("HTTP Route '{name}' is not found in the defined Virtual Service."),
                None => format!(
                    "No matching {} routes found in the defined Virtual Service.",
                    protocol.to_ascii_uppercase()
                ),
            });
        }
    }
    let is_managed =
        |route: &Value| spec.routing().items("managedRoutes").iter().any(|m| m.at("name") == route.at("name"));
    if wanted.is_empty() {
        chosen.extend(routes.iter().position(|route| routes.len() == 1 || !route.has("name")));
    }
    chosen.iter().filter_map(|index| routes.get(*index)).try_for_each(|route| check_destinations(spec, route))?;
    if wanted.is_empty() && routes.iter().filter(|route| !is_managed(route)).count() > 1 {
        return Err(format!(
            "spec.{protocol}[] should be set in VirtualService and it must have exactly one route when omitting \
             spec.strategy.canary.trafficRouting.istio.virtualService.{field}"
        ));
    }
    Ok(chosen)
}

/// HTTP routes are chosen by name, the others by their port and SNI hosts.
fn is_wanted(wanted: &Value, route: &Value) -> bool {
    if wanted.is_string() {
        return route.at("name") == wanted;
    }
    let (matches, wanted_hosts) = (route.items("match"), wanted.items("sniHosts"));
    let hosts: Vec<&Value> = matches.iter().flat_map(|rule| rule.items("sniHosts")).collect();
    let same_hosts =
        hosts.iter().all(|host| wanted_hosts.contains(host)) && wanted_hosts.iter().all(|h| hosts.contains(&h));
    same_hosts
        && matches.iter().all(|rule| rule.at("port") == wanted.at("port"))
        && !(matches.is_empty() && wanted.has("port"))
}

fn check_destinations(spec: Spec, route: &Value) -> Result<(), String> {
    let [stable, canary] = spec.weighted_services();
    for (side, service, field) in [("Canary", canary, "canarySubsetName"), ("Stable", stable, "stableSubsetName")] {
        let (mut destinations, subset) = (route.items("route").iter(), subsets(spec).text(field));
        if subsets(spec).is_null() {
            if !destinations.any(|destination| host(destination) == service) {
                return Err(format!("{side} Service '{service}' not found in route"));
            }
        } else if !destinations.any(|destination| destination.text("destination.subset") == subset) {
            return Err(format!("{side} DestinationRule subset '{subset}' not found in route"));
        }
    }
    Ok(())
}

/// The destinations with their new weights. A weighted one that the Rollout does not know is dropped.
fn weigh(spec: Spec, route: Route, destinations: &[Value]) -> Vec<Value> {
    let [stable, canary] = spec.weighted_services();
    let weight_of = |destination: &Value| number(destination, "weight").unwrap_or(0);
    let is_side = |destination: &Value, service: &str, field: &str| {
        host(destination) == service
            || subsets(spec).has(field) && subsets(spec).at(field) == destination.at("destination.subset")
    };
    let is_left_alone = |destination: &Value| {
        subsets(spec).items("additionalSubsetNames").contains(destination.at("destination.subset"))
    };
    let left_alone: i64 = destinations.iter().filter(|destination| is_left_alone(destination)).map(weight_of).sum();
    let mut to_add: Vec<&Value> = route.additional.iter().collect();
    let mut weighed = Vec::new();
    for destination in destinations {
        let weight = if is_side(destination, canary, "canarySubsetName") {
            route.weight
        } else if is_side(destination, stable, "stableSubsetName") {
            (100 - route.weight - route.additional_weight() - left_alone).max(0)
        } else if let Some(index) = to_add.iter().position(|extra| extra.text("serviceName") == host(destination)) {
            weight_of(to_add.remove(index))
        } else if is_left_alone(destination) || weight_of(destination) == 0 {
            weight_of(destination)
        } else {
            continue;
        };
        let mut destination = destination.clone();
        if weight != weight_of(&destination) {
            destination.set("weight", weight);
        }
        weighed.push(destination);
    }
    for extra in to_add.into_iter().filter(|extra| weight_of(extra) != 0 && extra.has("serviceName")) {
        let destination = object([("host", extra.at("serviceName").clone())]);
        weighed.push(object([("destination", destination), ("weight", weight_of(extra).into())]));
    }
    weighed
}

impl Pass<'_, '_> {
    pub(super) fn weigh_virtual_services(&mut self, route: Route) -> Result<(), String> {
        let spec = self.facts.spec;
        for wanted in virtual_services(spec) {
            let target = locate(spec, wanted);
            let Some(service) = self.ctx.get(&target) else { continue };
            let paths = weighted_routes(spec, wanted, &service)?;
            let changed = self.edit(&target, &|service| {
                paths.iter().for_each(|path| service.set(path, weigh(spec, route, service.items(path))));
            });
            if changed {
                let message = format!("VirtualService `{}` set to desiredWeight '{}'", target.name, route.weight);
                self.event("Updated VirtualService", message);
                self.tell_written(&target, route.weight);
            }
        }
        Ok(())
    }

    /// With no Services of their own, subsets wait until both sides are whole. A retreat does not wait for the canary.
    fn unready_subset(&self, route: Route) -> Option<&ReplicaSet> {
        let facts = self.facts;
        let retreating = facts.was.abort || facts.draining_canary().is_some();
        let matters =
            |set: &ReplicaSet| if set.hash == route.canary_hash { !retreating } else { set.hash == route.stable_hash };
        let has_services = ["stableService", "canaryService"].iter().any(|field| facts.spec.canary().has(field));
        let waits = facts.spec.routing().has("istio") && !has_services;
        facts.sets.iter().find(|set| waits && set.wanted > 0 && matters(set) && !set.fully_available())
    }

    pub(super) fn label_subsets(&mut self, route: Route) -> Result<(), Stop> {
        if let Some(set) = self.unready_subset(route) {
            return Err(Stop::Waiting(Wait::Subsets { name: set.name().to_owned() }));
        }
        let spec = self.facts.spec;
        let Some(target) = destination_rule(spec) else { return Ok(()) };
        let name = &target.name;
        if self.ctx.get(&target).is_none() {
            self.warning("DestinationRuleNotFound", format!("DestinationRule `{name}` not found"));
            return Err(format!("destinationrules.networking.istio.io {name:?} not found").into());
        }
        let [canary, stable] = ["canarySubsetName", "stableSubsetName"].map(|field| subsets(spec).text(field));
        let mut hashes = vec![(canary, route.canary_hash), (stable, route.stable_hash)];
        hashes.extend(route.additional.iter().map(|extra| (extra.text("serviceName"), extra.text("podTemplateHash"))));
        let changed = self.edit(&target, &|rule| {
            let mut kept = rule.items("spec.subsets").to_vec();
            for (name, _) in hashes.iter().skip(2) {
                if !kept.iter().any(|subset| subset.text("name") == *name) {
                    kept.push(object([("name", (*name).into())]));
                }
            }
            // The real controller drops every subset that it does not know.
            kept.retain_mut(|subset| {
                let known = hashes.iter().find(|(name, _)| subset.text("name") == *name);
                known.inspect(|(_, hash)| set_entry(subset, "labels", HASH_LABEL, hash)).is_some()
            });
            rule.set("spec.subsets", kept);
            rule.set_annotation(MANAGED_BY, spec.object.name());
        });
        if changed {
            let hashes = format!("{canary}: {}, {stable}: {}", route.canary_hash, route.stable_hash);
            self.event("UpdatedDestinationRule", format!("DestinationRule {name} subset updated ({hashes})"));
            self.tell(RolloutReason::SubsetsWritten { name: name.clone() });
        }
        Ok(())
    }
}
