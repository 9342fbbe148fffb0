//! The AWS load balancer: weights in an action annotation of its Ingress, and one more path for each header route.
//!
//! Upstream: `SetWeight`, `SetHeaderRoute`, `RemoveManagedRoutes` in `rollout/trafficrouting/alb/alb.go`. Weights are
//! not verified with AWS, as by default.

use std::collections::BTreeMap;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::Declaration;
use sai_kinds::rollout::alb::{Forward, HeaderCondition, MANAGED_ANNOTATIONS, Target, USE_ANNOTATION};
use sai_kinds::views::{HeaderRoute, Ingress, IngressSpecRulesHttpPaths};

use super::{ManagedRoutes, Route, check_readable, has_backend};
use crate::controllers::rollout::pass::{Pass, Stop};

const LONGEST_STICKINESS_SECONDS: i64 = 604_800;

/// The keys of the annotations that each Rollout has written.
type Ledger = BTreeMap<String, Vec<String>>;

fn ledger(ingress: &Ingress) -> Result<Ledger, String> {
    let text = ingress.annotation(MANAGED_ANNOTATIONS).filter(|text| !text.is_empty());
    serde_json::from_str(text.unwrap_or("{}")).map_err(|error| format!("cannot read {MANAGED_ANNOTATIONS}: {error}"))
}

/// Sets or removes an annotation, and keeps the ledger in step.
fn annotate(ingress: &mut Ingress, spec: Declaration, key: String, value: Option<String>) -> Result<(), String> {
    let mut ledger = ledger(ingress)?;
    let (own, annotations) =
        (ledger.entry(spec.name().to_owned()).or_default(), ingress.metadata_mut().annotations_mut());
    match value {
        Some(value) => {
            annotations.insert(&key, value);
            own.extend((!own.contains(&key)).then_some(key));
        }
        None => {
            annotations.remove(&key);
            own.retain(|noted| *noted != key);
        }
    }
    annotations.insert(MANAGED_ANNOTATIONS, serde_json::json!(ledger).to_string());
    Ok(())
}

/// The stable one first. Here ping and pong outrank `stableService` and `canaryService`.
fn services(spec: Declaration<'_>) -> [&str; 2] {
    if spec.canary().has_ping_pong() { spec.ping_pong_services() } else { spec.weighted_services() }
}

fn forward<'a>(spec: Declaration, weights: impl IntoIterator<Item = (&'a str, i64)>) -> Result<String, String> {
    let config = spec.routing().alb();
    let stickiness = config.stickiness_config();
    let sticky_seconds = stickiness.enabled().then(|| stickiness.duration_seconds().unwrap_or(0));
    if sticky_seconds.is_some_and(|seconds| !(1..=LONGEST_STICKINESS_SECONDS).contains(&seconds)) {
        return Err("TargetGroupStickinessConfig's duration must be between 1 and 604800 seconds (7 days)!".into());
    }
    let port = config.service_port().unwrap_or(0).to_string();
    let target = |(service, weight): (&str, i64)| Target { service: service.to_owned(), port: port.clone(), weight };
    Ok(Forward { targets: weights.into_iter().map(target).collect(), sticky_seconds }.annotation())
}

/// Values for one header are alternatives, and different headers must all match.
fn conditions(route: &HeaderRoute) -> String {
    let mut conditions: Vec<HeaderCondition> = Vec::new();
    for rule in route.match_() {
        let (header, value) = (rule.header_name().to_owned(), rule.header_value().exact().to_owned());
        match conditions.iter_mut().find(|condition| condition.header == header) {
            Some(condition) => condition.values.push(value),
            None => conditions.push(HeaderCondition { header, values: vec![value] }),
        }
    }
    HeaderCondition::annotation(&conditions)
}

fn remove_route(ingress: &mut Ingress, spec: Declaration, name: &str) -> Result<(), String> {
    annotate(ingress, spec, spec.routing().alb().action_key(name), None)?;
    annotate(ingress, spec, spec.routing().alb().condition_key(name), None)?;
    for rule in ingress.spec_mut().rules_mut() {
        rule.http_mut().paths_mut().retain(|path| path.backend().service().name() != name);
    }
    Ok(())
}

fn set_route(ingress: &mut Ingress, spec: Declaration, route: &HeaderRoute) -> Result<(), String> {
    let (name, routing) = (route.name(), spec.routing());
    if !route.has_match() {
        return remove_route(ingress, spec, name);
    }
    annotate(ingress, spec, routing.alb().action_key(name), Some(forward(spec, [(services(spec)[1], 100)])?))?;
    annotate(ingress, spec, routing.alb().condition_key(name), Some(conditions(route)))?;
    let path = IngressSpecRulesHttpPaths::build(|path| {
        path.set_path("/*").set_path_type("ImplementationSpecific");
        path.backend_mut().service_mut().set_name(name).port_mut().set_name(USE_ANNOTATION);
    });
    let is_new = !has_backend(ingress, name);
    for rule in ingress.spec_mut().rules_mut() {
        let paths = rule.http_mut().paths_mut();
        if is_new {
            paths.insert(0, &path);
        }
        paths.sort_by_key(|path| routing.place_of_managed(path.backend().service().name()).unwrap_or(usize::MAX));
    }
    Ok(())
}

/// The Rollouts that have written into an Ingress of the class that the controller looks after.
pub fn managers(ingress: &Ingress) -> Vec<String> {
    ledger(ingress).ok().filter(|_| ingress.class() == "alb").unwrap_or_default().into_keys().collect()
}

/// Makes each action of these Rollouts lead to the Service of its own name. If one names no such Service, as under
/// `rootService`, nothing changes.
pub fn reset(ingress: &mut Ingress, departed: &[String]) {
    let mut ledger = ledger(ingress).unwrap_or_default();
    let mut annotations = ingress.metadata().annotations().clone();
    for key in departed.iter().filter_map(|rollout| ledger.remove(rollout)).flatten() {
        let Some((_, service)) = key.split_once("/actions.") else { continue };
        let Some(mut action) = annotations.get(&key).and_then(Forward::parse) else { return };
        let Some(own) = action.targets.iter().rfind(|target| target.service == service) else { return };
        action.targets = vec![Target { weight: 100, ..own.clone() }];
        annotations.insert(key, action.annotation());
    }
    annotations.insert(MANAGED_ANNOTATIONS, serde_json::json!(ledger).to_string());
    if ledger.is_empty() {
        annotations.remove(MANAGED_ANNOTATIONS);
    }
    ingress.metadata_mut().set_annotations(annotations);
}

impl Pass<'_, '_> {
    pub(super) fn weigh_alb_actions(&mut self, route: Route) -> Result<(), Stop> {
        let spec = self.facts.spec;
        let [stable, canary] = services(spec);
        let extras = route.additional.iter().map(|extra| (extra.service_name(), extra.weight().unwrap_or(0)));
        let rest = 100 - route.weight - route.additional_weight();
        let action = forward(spec, [(canary, route.weight)].into_iter().chain(extras).chain([(stable, rest)]))?;
        let key = spec.routing().alb().action_key(spec.alb_backend());
        let change = |ingress: &mut Ingress| Ok(annotate(ingress, spec, key.clone(), Some(action.clone()))?);
        for target in self.patch_alb_ingresses(&format!("to desiredWeight '{}'", route.weight), change)? {
            self.tell_written(&target, route.weight);
        }
        Ok(())
    }

    pub(super) fn manage_alb_routes(&mut self, routes: ManagedRoutes) -> Result<(), Stop> {
        let (spec, header) = (self.facts.spec, routes.step.set_header_route());
        let cleared = if routes.cleared_for.is_some() { &spec.routing().managed_routes()[..] } else { &[] };
        if cleared.is_empty() && !header.exists() {
            return Ok(());
        }
        let change = |ingress: &mut Ingress| {
            check_readable(ingress)?;
            cleared.iter().try_for_each(|managed| remove_route(ingress, spec, managed.name()))?;
            Ok(header.present().map_or(Ok(()), |header| set_route(ingress, spec, header))?)
        };
        let what =
            if header.exists() { &format!("to headerRoute '{}'", header.name()) } else { "removing managed routes" };
        for target in self.patch_alb_ingresses(what, change)? {
            self.tell_routes_changed(&target, routes);
        }
        Ok(())
    }

    /// Returns those that changed. The real controller stops at the first that needs no change, and so do we.
    fn patch_alb_ingresses(
        &mut self,
        what: &str,
        change: impl Fn(&mut Ingress) -> Result<(), Stop>,
    ) -> Result<Vec<ObjectRef>, Stop> {
        let mut changed = Vec::new();
        for name in self.facts.spec.routing().alb().ingress_names() {
            let Some(mut desired) = self.neighbour(name).map(|ingress| Ingress::clone(&ingress)) else { continue };
            change(&mut desired)?;
            let target = desired.reference();
            let written = self.edit(&target, |ingress| *ingress = desired);
            if !written.map_err(|error| format!("error patching alb ingress `{name}`: {error}"))? {
                break;
            }
            self.event("PatchingALBIngress", format!("Updating Ingress `{name}` {what}"));
            changed.push(target);
        }
        Ok(changed)
    }
}
