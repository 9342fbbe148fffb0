//! The Gateway API plugin (v0.15.0): weights on an HTTPRoute's `backendRefs`.
//!
//! Upstream calls the plugin from `SetWeight` in `rollout/trafficrouting/plugin/plugin.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::GATEWAY_PLUGIN;
use sai_kinds::selector::selects;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::Route;
use crate::controllers::rollout::maps::{LABELS, items_mut, remove_entry};
use crate::controllers::rollout::pass::Pass;
use crate::controllers::rollout::spec::Spec;

const NO_ROUTES: &str = "No routes configured. At least one of 'httpRoutes', 'grpcRoutes', 'tcpRoutes', 'tlsRoutes', \
    'httpRoute', 'grpcRoute', 'tcpRoute' or 'tlsRoute' must be set";

pub(super) fn config(spec: Spec<'_>) -> &Value {
    spec.routing().at("plugins").get(GATEWAY_PLUGIN).unwrap_or(&Value::Null)
}

fn setting<'a>(spec: Spec<'a>, field: &str, default: &'a str) -> &'a str {
    Some(config(spec).text(field)).filter(|text| !text.is_empty()).unwrap_or(default)
}

pub(super) fn named_routes(spec: Spec) -> Vec<ObjectRef> {
    let listed = config(spec).items("httpRoutes").iter().map(|route| route.text("name"));
    let names = listed.chain([config(spec).text("httpRoute")]).filter(|name| !name.is_empty());
    names.map(|name| ObjectRef::new("HTTPRoute", setting(spec, "namespace", spec.namespace()), name)).collect()
}

/// The plugin takes the total to be 100, whatever `maxTrafficWeight` says.
fn weigh(spec: Spec, http_route: &mut Value, weight: i64) -> Result<(), String> {
    let [stable, canary] = spec.weighted_services();
    let mut found = [false; 2];
    for rule in items_mut(http_route, "spec.rules") {
        // A rule that leads only to the canary is taken for a header route.
        if matches!(rule.items("backendRefs"), [only] if only.text("name") == canary) {
            continue;
        }
        for backend in items_mut(rule, "backendRefs") {
            for ((name, weight), found) in
                [(stable, (100 - weight).max(0)), (canary, weight)].into_iter().zip(&mut found)
            {
                if backend.text("name") == name {
                    backend.set("weight", weight);
                    *found = true;
                }
            }
        }
    }
    if found != [true; 2] {
        return Err("backendRef was not found in httpRoute".into());
    }
    if !config(spec).flag("disableInProgressLabel") {
        let key = setting(spec, "inProgressLabelKey", "rollouts.argoproj.io/gatewayapi-canary");
        match weight {
            0 => remove_entry(http_route, LABELS, key),
            _ => http_route.set_label(key, setting(spec, "inProgressLabelValue", "in-progress")),
        }
    }
    Ok(())
}

impl Pass<'_, '_> {
    /// An Experiment's Services join the first weighted rule. The plugin gives the stable Service all the rest,
    /// without subtracting the canary's weight.
    fn share_with_experiment(&self, http_route: &mut Value, route: Route) {
        let (spec, was) = (self.facts.spec, self.facts.was);
        let [stable, canary] = spec.weighted_services();
        let is_ours = |backend: &Value| [stable, canary].contains(&backend.text("name"));
        let mut rules = items_mut(http_route, "spec.rules").iter_mut();
        let Some(rule) = rules.find(|rule| rule.items("backendRefs").iter().any(is_ours)) else { return };
        let mut backends = rule.items("backendRefs").to_vec();
        let is_for = |backend: &Value, extra: &Value| backend.text("name") == extra.text("serviceName");
        backends.retain(|backend| !was.weights.items("additional").iter().any(|extra| is_for(backend, extra)));
        for extra in route.additional {
            let Some(service) = self.ctx.get(&spec.neighbour("Service", extra.text("serviceName"))) else { continue };
            let port = ("port", service.int("spec.ports[0].port").unwrap_or(8080).into());
            backends.retain(|backend| !is_for(backend, extra));
            let (name, namespace) = (("name", service.name().into()), ("namespace", spec.namespace().into()));
            backends.push(object([name, namespace, port, ("weight", extra.at("weight").clone())]));
        }
        if let Some(backend) =
            backends.iter_mut().find(|backend| backend.text("name") == stable && !route.additional.is_empty())
        {
            backend.set("weight", (100 - route.additional_weight()).max(0));
        }
        rule.set("backendRefs", backends);
    }

    pub(super) fn weigh_http_routes(&mut self, route: Route) -> Result<(), String> {
        let spec = self.facts.spec;
        let failed = |detail: &str| format!("failed to set weight via plugin: {detail}");
        let mut targets = named_routes(spec);
        if let selector @ Value::Object(_) = config(spec).at("httpRouteSelector") {
            let all = self.ctx.store().list("HTTPRoute", setting(spec, "namespace", spec.namespace()));
            targets.extend(
                all.iter().filter(|found| selects(selector, found.at(LABELS))).map(|found| ObjectRef::of(found)),
            );
        }
        let of_another_kind = |key: &String| ["grpc", "tcp", "tls"].iter().any(|kind| key.starts_with(kind));
        if targets.is_empty()
            && !config(spec).is_null()
            && !config(spec).entries("").any(|(key, _)| of_another_kind(key))
        {
            return Err(failed(NO_ROUTES));
        }
        for target in &targets {
            let missing = || failed(&format!("httproutes.gateway.networking.k8s.io {:?} not found", target.name));
            let before = self.ctx.get(target).ok_or_else(missing)?;
            let mut after = Value::clone(&before);
            weigh(spec, &mut after, route.weight).map_err(|detail| failed(&detail))?;
            self.share_with_experiment(&mut after, route);
            if after != *before {
                self.ctx.replace(target, after);
                self.tell_written(target, route.weight);
            }
        }
        Ok(())
    }
}
