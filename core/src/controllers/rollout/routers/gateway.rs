//! The Gateway API plugin (v0.15.0): weights on an HTTPRoute's `backendRefs`.
//!
//! Upstream: the plugin's `setHTTPRouteWeight` and `HandleExperiment`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::Declaration;
use sai_kinds::selector::selects;
use sai_kinds::views::{HTTPBackend, HTTPRoute, List, Service, WeightDestination};

use super::Route;
use super::gateway_headers::is_managed;
use crate::controllers::rollout::pass::{Pass, Stop};

const NO_ROUTES: &str = "No routes configured. At least one of 'httpRoutes', 'grpcRoutes', 'tcpRoutes', 'tlsRoutes', \
    'httpRoute', 'grpcRoute', 'tcpRoute' or 'tlsRoute' must be set";
pub(super) const NO_BACKEND: &str = "backendRef was not found in httpRoute";
const USUAL_PORT: i64 = 8080;

fn or_default<'a>(setting: &'a str, default: &'a str) -> &'a str {
    if setting.is_empty() { default } else { setting }
}

/// Says whether any backend is that Service.
fn set_weight(backends: &mut [HTTPBackend], service: &str, weight: i64) -> bool {
    backends
        .iter_mut()
        .filter(|backend| backend.name() == service)
        .map(|backend| _ = backend.set_weight(weight))
        .count()
        > 0
}

/// The plugin takes the total to be 100, whatever `maxTrafficWeight` says.
fn weigh(spec: Declaration, http_route: &mut HTTPRoute, weight: i64) -> Result<(), String> {
    let (canary, plugin) = (spec.canary(), spec.routing().gateway());
    let (mut has_stable, mut has_canary) = (false, false);
    for rule in
        http_route.spec_mut().rules_mut().iter_mut().filter(|rule| rule.has_backend_refs() && !is_managed(spec, rule))
    {
        has_stable |= set_weight(rule.backend_refs_mut(), canary.stable_service(), 100 - weight);
        has_canary |= set_weight(rule.backend_refs_mut(), canary.canary_service(), weight);
    }
    if !(has_stable && has_canary) {
        return Err(NO_BACKEND.into());
    }
    if !plugin.disable_in_progress_label() {
        let key = or_default(plugin.in_progress_label_key(), "rollouts.argoproj.io/gatewayapi-canary");
        let labels = http_route.metadata_mut().labels_mut();
        match weight {
            0 => _ = labels.remove(key),
            _ => labels.insert(key, or_default(plugin.in_progress_label_value(), "in-progress")),
        }
        if labels.is_empty() {
            http_route.metadata_mut().clear_labels();
        }
    }
    Ok(())
}

/// The port named `http`, or else the first. The plugin cannot tell an `http` port 8080 from none.
fn port_of(service: &Service) -> i64 {
    let ports = service.spec().ports();
    let named = ports.iter().find(|port| port.name() == "http").and_then(|port| port.port());
    named.filter(|port| *port != USUAL_PORT).or_else(|| ports.first()?.port()).unwrap_or(USUAL_PORT)
}

impl Pass<'_, '_> {
    /// An Experiment's Services join the first weighted rule. The plugin gives the stable Service all the rest, without
    /// subtracting the canary's weight.
    ///
    /// It takes them out again only if the status still lists them after the Experiment's name has gone from it. When an
    /// Experiment simply ends, both go in one write, so its backends stay.
    fn share_with_experiment(&self, backends: &mut List<HTTPBackend>, route: Route) {
        let (spec, was) = (self.facts.spec, self.facts.was);
        let is_for = |backend: &HTTPBackend, extra: &WeightDestination| backend.name() == extra.service_name();
        let is_left_over = |backend: &HTTPBackend| was.weights.additional().iter().any(|extra| is_for(backend, extra));
        if was.experiment.is_empty() && backends.iter().any(is_left_over) {
            backends.retain(|backend| !is_left_over(backend));
            set_weight(backends, spec.canary().stable_service(), 100);
            set_weight(backends, spec.canary().canary_service(), 0);
        } else if !route.additional.is_empty() {
            set_weight(backends, spec.canary().stable_service(), (100 - route.additional_weight()).max(0));
            for extra in route.additional {
                let service: Option<Rc<Service>> = self.neighbour(extra.service_name());
                let Some(service) = service.filter(|_| !backends.iter().any(|backend| is_for(backend, extra))) else {
                    continue;
                };
                backends.push(HTTPBackend::build(|backend| {
                    backend.set_name(extra.service_name()).set_namespace(spec.namespace());
                    backend.set_port(port_of(&service)).set_weight(extra.weight());
                }));
            }
        }
    }

    pub(super) fn http_route(&self, target: &ObjectRef) -> Result<HTTPRoute, String> {
        let missing = || format!("httproutes.gateway.networking.k8s.io {:?} not found", target.name);
        self.ctx.get(target).map(|route| HTTPRoute::of(&route).clone()).ok_or_else(missing)
    }

    pub(super) fn weigh_http_routes(&mut self, route: Route) -> Result<(), Stop> {
        self.weigh_each_http_route(route).map_err(|detail| format!("failed to set weight via plugin: {detail}").into())
    }

    fn weigh_each_http_route(&mut self, route: Route) -> Result<(), String> {
        let spec = self.facts.spec;
        let mut targets: Vec<_> = spec.http_routes().map(|(target, _)| target).collect();
        if let Some(selector) = spec.routing().gateway().http_route_selector().present() {
            let all =
                self.ctx.store().with_labels(HTTPRoute::KIND, spec.gateway_namespace(), selector.match_labels().json());
            let selected =
                all.iter().filter(|found| selects(selector.json(), HTTPRoute::of(found).metadata().labels().json()));
            targets.extend(selected.map(|found| ObjectRef::of(found)));
        }
        if targets.is_empty() && !spec.routing().gateway().names_other_routes() {
            return Err(NO_ROUTES.into());
        }
        let services = [spec.canary().stable_service(), spec.canary().canary_service()];
        for target in &targets {
            let mut desired = self.http_route(target)?;
            weigh(spec, &mut desired, route.weight)?;
            let mut rules = desired.spec_mut().rules_mut().iter_mut();
            if let Some(rule) =
                rules.find(|rule| rule.backend_refs().iter().any(|backend| services.contains(&backend.name())))
            {
                self.share_with_experiment(rule.backend_refs_mut(), route);
            }
            if self.edit(target, |http_route| *http_route = desired)? {
                self.tell_written(target, route.weight);
            }
        }
        Ok(())
    }
}
