//! A LimitRange gives containers their default resources, and refuses what lies outside its bounds.
//!
//! Upstream: `plugin/pkg/admission/limitranger`.

use sai_lang::time::Time;
use serde_json::Value;

use super::amounts::{self, Amounts};
use super::within;
use crate::admission::{Fault, Objects};
use crate::columns::Column;
use crate::korean::policy as korean;
use crate::views::{Container, LimitRange, LimitRule, Map, Object, PersistentVolumeClaim, Pod, Quantity};

fn fill(map: &mut Map<Quantity>, fallbacks: &Map<Quantity>) {
    for (name, amount) in fallbacks.iter() {
        if !map.contains_key(name) {
            map.insert(name, amount);
        }
    }
}

pub(super) fn defaults(range: &mut Value, _: Option<&Value>) {
    let rules = LimitRange::of_mut(range).spec_mut().limits_mut();
    for rule in rules.iter_mut().filter(|rule| rule.type_() == "Container") {
        let (mut limits, mut requests) = (rule.default_().clone(), rule.default_request().clone());
        fill(&mut limits, rule.max());
        fill(&mut requests, &limits);
        fill(&mut requests, rule.min());
        rule.set_default(limits).set_default_request(requests);
    }
}

pub(super) fn columns(range: &Value, _: Time) -> Vec<Column> {
    vec![Column::new("CREATED AT", Object::of(range).created_at())]
}

pub(crate) fn fill_limits(object: &mut Value, cluster: &dyn Objects) {
    let Some(namespace) = Pod::cast(object).map(|pod| pod.namespace().to_owned()) else { return };
    let rules = within(cluster, &namespace).flat_map(|range: &LimitRange| range.spec().limits());
    for rule in rules.filter(|rule| rule.type_() == "Container") {
        let fill_container = |container: &mut Container| {
            let (mut limits, mut requests) =
                (container.resources().limits().clone(), container.resources().requests().clone());
            fill(&mut limits, rule.default_());
            fill(&mut requests, rule.default_request());
            container.resources_mut().set_limits(limits).set_requests(requests);
        };
        let spec = Pod::of_mut(object).spec_mut();
        spec.containers_mut().iter_mut().for_each(fill_container);
        if spec.has_init_containers() {
            spec.init_containers_mut().iter_mut().for_each(fill_container);
        }
    }
}

pub(super) fn objection(object: &Value, cluster: &dyn Objects) -> Option<Fault> {
    within(cluster, Object::of(object).namespace()).find_map(|range: &LimitRange| {
        let breaches: Vec<_> = range.spec().limits().iter().flat_map(|rule| breaches_of(rule, object)).collect();
        let cause = match &breaches[..] {
            [] => return None,
            [only] => only.clone(),
            several => format!("[{}]", several.join(", ")),
        };
        Some(Fault::forbidden(object, "spec", &cause, korean::outside_range(range.name())))
    })
}

fn breaches_of(rule: &LimitRule, object: &Value) -> Vec<String> {
    match (rule.type_(), Pod::cast(object), PersistentVolumeClaim::cast(object)) {
        ("Container", Some(pod), _) => amounts::all_containers(pod)
            .flat_map(|container| breaches(rule, &amounts::requests(container), Some(&amounts::limits(container))))
            .collect(),
        ("Pod", Some(pod), _) => {
            breaches(rule, &amounts::of_pod(pod, amounts::requests), Some(&amounts::of_pod(pod, amounts::limits)))
        }
        ("PersistentVolumeClaim", _, Some(claim)) => {
            breaches(rule, &amounts::read(claim.spec().resources().requests()), None)
        }
        _ => Vec::new(),
    }
}

/// A claim has no `limits`.
fn breaches(rule: &LimitRule, requests: &Amounts, limits: Option<&Amounts>) -> Vec<String> {
    let subject = rule.type_();
    let asked = |name: &str| (requests.get(name), limits.and_then(|limits| limits.get(name)));
    let below = amounts::read(rule.min()).into_iter().filter_map(|(name, least)| {
        let breach = match asked(&name) {
            (None, _) => ".  No request is specified".to_owned(),
            (Some(request), _) if request.nanos < least.nanos => format!(", but request is {request}"),
            (_, Some(limit)) if limit.nanos < least.nanos => format!(", but limit is {limit}"),
            _ => return None,
        };
        Some(format!("minimum {name} usage per {subject} is {least}{breach}"))
    });
    let above = amounts::read(rule.max()).into_iter().filter_map(|(name, most)| {
        let breach = match asked(&name) {
            (_, None) if limits.is_some() => ".  No limit is specified".to_owned(),
            (_, Some(limit)) if limit.nanos > most.nanos => format!(", but limit is {limit}"),
            (Some(request), _) if request.nanos > most.nanos => format!(", but request is {request}"),
            _ => return None,
        };
        Some(format!("maximum {name} usage per {subject} is {most}{breach}"))
    });
    let apart = amounts::read(rule.max_limit_request_ratio()).into_iter().filter_map(|(name, most)| {
        let (request, limit) = asked(&name);
        let breach = match [request, limit].map(|amount| amount.map_or(0.0, |amount| amount.units())) {
            [0.0, _] => "no request is specified or request is 0".to_owned(),
            [_, 0.0] => "no limit is specified or limit is 0".to_owned(),
            [request, limit] if limit / request > most.units() => format!("provided ratio is {:.6}", limit / request),
            _ => return None,
        };
        Some(format!("{name} max limit to request ratio per {subject} is {most}, but {breach}"))
    });
    below.chain(above).chain(apart).collect()
}
