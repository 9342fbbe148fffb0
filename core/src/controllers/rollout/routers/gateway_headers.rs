//! The Gateway API plugin (v0.15.0): the rules that send requests with certain headers to the canary.
//!
//! Upstream: the plugin's `setHTTPHeaderRoute` and `removeHTTPManagedRoutes`.

use sai_kinds::http_route::MatchType;
use sai_kinds::rollout::Declaration;
use sai_kinds::views::{HTTPBackend, HTTPMatch, HTTPRoute, HTTPRouteRule, HTTPTextMatch, HeaderRoute};

use super::ManagedRoutes;
use super::gateway::NO_BACKEND;
use crate::controllers::rollout::pass::{Pass, Stop};

/// Whether a rule has a route's name, or that name with a number.
fn is_named_after(rule: &HTTPRouteRule, route: &str) -> bool {
    let is_number = |suffix: &str| suffix.strip_prefix('-').is_some_and(|number| number.parse::<i64>().is_ok());
    rule.has_name() && rule.name().strip_prefix(route).is_some_and(|suffix| suffix.is_empty() || is_number(suffix))
}

fn leads_only_to_canary(spec: Declaration, rule: &HTTPRouteRule) -> bool {
    matches!(&rule.backend_refs()[..], [only] if only.name() == spec.canary().canary_service())
}

/// The plugin takes any rule that leads only to the canary for one of its own, also if a person wrote it.
pub(super) fn is_managed(spec: Declaration, rule: &HTTPRouteRule) -> bool {
    leads_only_to_canary(spec, rule)
        || spec.routing().managed_routes().iter().any(|route| is_named_after(rule, route.name()))
}

fn header_matches(route: &HeaderRoute) -> Vec<HTTPTextMatch> {
    let matches = route.match_().iter().map(|rule| {
        let wanted = rule.header_value();
        let (match_type, value) = match (wanted.exact(), wanted.prefix()) {
            ("", "") => (MatchType::RegularExpression, wanted.regex().to_owned()),
            ("", prefix) => (MatchType::RegularExpression, format!("{prefix}.*")),
            (exact, _) => (MatchType::Exact, exact.to_owned()),
        };
        HTTPTextMatch::build(|header| _ = header.set_name(rule.header_name()).set_type(match_type).set_value(value))
    });
    matches.collect()
}

/// A copy of a weighted rule that asks for all the headers too, and leads only to the canary.
fn narrowed(source: &HTTPRouteRule, name: String, headers: &[HTTPTextMatch], canary: &HTTPBackend) -> HTTPRouteRule {
    let mut rule = source.clone();
    rule.set_name(name).set_backend_refs([HTTPBackend::build(|backend| {
        backend.set_group("").set_kind("Service").set_name(canary.name()).set_port(canary.port()).set_weight(1);
    })]);
    if rule.matches().is_empty() {
        rule.matches_mut().push(HTTPMatch::build(|_| {}));
    }
    rule.matches_mut().iter_mut().for_each(|wanted| wanted.headers_mut().extend(headers));
    rule
}

fn set_route(spec: Declaration, http_route: &mut HTTPRoute, route: &HeaderRoute) -> Result<(), String> {
    let headers = header_matches(route);
    let mut added = Vec::new();
    for source in http_route.spec().rules() {
        let backend = |service: &str| source.backend_refs().iter().find(|backend| backend.name() == service);
        if let Some((canary, _)) = backend(spec.canary().canary_service()).zip(backend(spec.canary().stable_service()))
        {
            let name =
                if added.is_empty() { route.name().to_owned() } else { format!("{}-{}", route.name(), added.len()) };
            added.push(narrowed(source, name, &headers, canary));
        }
    }
    if added.is_empty() {
        return Err(NO_BACKEND.into());
    }
    let has_same_headers = |wanted: &HTTPMatch| {
        headers.iter().all(|header| wanted.headers().iter().any(|own| own.name() == header.name()))
    };
    let is_replaced = |rule: &HTTPRouteRule| {
        is_named_after(rule, route.name())
            || (leads_only_to_canary(spec, rule) && rule.matches().iter().any(has_same_headers))
    };
    let rules = http_route.spec_mut().rules_mut();
    rules.retain(|rule| !is_replaced(rule));
    rules.extend(added);
    Ok(())
}

impl Pass<'_, '_> {
    pub(super) fn manage_gateway_rules(&mut self, routes: ManagedRoutes) -> Result<(), Stop> {
        let (spec, header) = (self.facts.spec, routes.step.set_header_route());
        let action = if routes.cleared_for.is_some() { "remove managed routes" } else { "set header route" };
        let failed = |detail: String| format!("failed to {action} via plugin: {detail}");
        for (target, _) in spec.http_routes().filter(|(_, takes_headers)| *takes_headers) {
            let mut desired = self.http_route(&target).map_err(failed)?;
            // A step with no `match` removes every managed rule, not only its own.
            let clears = routes.cleared_for.is_some() || (header.exists() && !header.has_match());
            if clears && desired.spec().has_rules() {
                desired.spec_mut().rules_mut().retain(|rule| !is_managed(spec, rule));
            }
            if header.has_match() {
                set_route(spec, &mut desired, header).map_err(failed)?;
            }
            if self.edit(&target, |http_route| *http_route = desired).map_err(failed)? {
                self.tell_routes_changed(&target, routes);
            }
        }
        Ok(())
    }
}
