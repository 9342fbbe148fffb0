//! Checks on the strategy that need no other object.
//!
//! The real controller leaves `canary` and `blueGreen` out of these paths, and so do we.
//!
//! Upstream: `ValidateRolloutStrategy` in `pkg/apis/rollouts/validation/validation.go`.

use sai_kinds::rollout::{Declaration, ServiceField};
use sai_kinds::views::{AntiAffinity, IntOrString};
use serde_json::Value;

use super::{Checked, Mistake, invalid, missing_field, steps};
use crate::reason::rollout::SpecRule::{self, *};

pub(super) fn mistake(rule: SpecRule, field: &str, value: impl Into<Value>, detail: &str) -> Mistake {
    invalid(rule, &format!("spec.strategy.{field}"), value, detail)
}

fn require_services(spec: Declaration, fields: [ServiceField; 2], detail: &str) -> Checked {
    let unset = fields.into_iter().find(|field| spec.service(*field).is_empty());
    unset.map_or(Ok(()), |field| Err(mistake(NeedsServices, field.as_str(), "", detail)))
}

fn require_distinct(spec: Declaration, [first, second]: [ServiceField; 2], roles: &str) -> Checked {
    if spec.service(first) != spec.service(second) {
        return Ok(());
    }
    let detail = format!(
        "This rollout uses the same service for the {roles} services, but two different services are required."
    );
    Err(mistake(DistinctServices, first.as_str(), spec.service(first), &detail))
}

pub(super) fn check(spec: Declaration) -> Checked {
    match (spec.canary().exists(), spec.blue_green().exists()) {
        (false, false) => {
            let fields = ".spec.strategy.canary or .spec.strategy.blueGreen";
            return Err(missing_field(OneStrategy, "spec.strategy.strategy", fields));
        }
        (true, true) => {
            let detail = "Multiple Strategies can not be listed";
            return Err(mistake(OneStrategy, "strategy", "blueGreen: true canary: true", detail));
        }
        (false, true) => check_blue_green(spec)?,
        (true, false) => {
            check_room(spec)?;
            check_services(spec)?;
            check_router_settings(spec)?;
            steps::check(spec)?;
        }
    }
    spec.strategy().anti_affinity().present().map_or(Ok(()), check_anti_affinity)
}

fn check_blue_green(spec: Declaration) -> Checked {
    require_distinct(spec, [ServiceField::Active, ServiceField::Preview], "active and preview")?;
    let detail = "This rollout's revision history limit can not be smaller than the rollout's scale down limit";
    match spec.strategy().scale_down_delay_revision_limit() {
        Some(limit) if limit > spec.history_limit() => {
            Err(mistake(Range, "scaleDownDelayRevisionLimit", limit, detail))
        }
        _ => Ok(()),
    }
}

fn check_room(spec: Declaration) -> Checked {
    let is_zero = |share: &IntOrString| share.exists() && share.percent().unwrap_or(share.count()) == 0;
    let surge = spec.canary().max_surge();
    if is_zero(surge) && is_zero(spec.canary().max_unavailable()) {
        return Err(mistake(NoRoomToUpdate, "maxSurge", surge, "MaxSurge and MaxUnavailable both can not be zero"));
    }
    Ok(())
}

fn check_services(spec: Declaration) -> Checked {
    let (canary, routing) = (spec.canary(), spec.routing());
    let weighted = [ServiceField::Stable, ServiceField::Canary];
    if !canary.stable_service().is_empty() {
        require_distinct(spec, weighted, "stable and canary")?;
    }
    if canary.has_ping_pong() {
        check_ping_pong(spec)?;
    }
    let by_host = routing.has_alb() || (routing.has_istio() && !spec.subsets().exists());
    if (by_host && !canary.has_ping_pong()) || routing.has_nginx() || routing.has_foreign_router() {
        require_services(spec, weighted, "Canary service and Stable service must to be set to use Traffic Routing")?;
    }
    Ok(())
}

fn check_ping_pong(spec: Declaration) -> Checked {
    let routing = spec.routing();
    if routing.exists() && !routing.has_alb() && !routing.has_istio() {
        let detail = "Ping-pong feature works with the ALB and Istio traffic routers only";
        return Err(mistake(NeedsRouter, "trafficRouting.alb", Value::Null, detail));
    }
    let fields = [ServiceField::Ping, ServiceField::Pong];
    require_services(spec, fields, "Ping service and Pong service must to be set to use Ping-Pong feature")?;
    require_distinct(spec, fields, "ping and pong")?;
    if routing.has_alb() && routing.alb().root_service().is_empty() {
        let detail = "Root service field is required for the configuration with ALB and ping-pong feature enabled";
        return Err(mistake(NeedsServices, "trafficRouting.alb.rootService", "", detail));
    }
    Ok(())
}

fn check_router_settings(spec: Declaration) -> Checked {
    let routing = spec.routing();
    let needs_router = |field, value: Value| {
        Err(mistake(NeedsRouter, field, value, &format!("Canary {field} can only be used with traffic routing")))
    };
    match (spec.strategy().scale_down_delay_seconds(), spec.dynamic_stable(), routing.max_traffic_weight()) {
        (Some(seconds), ..) if !routing.exists() => needs_router("scaleDownDelaySeconds", seconds.into()),
        (_, true, _) if !routing.exists() => needs_router("dynamicStableScale", true.into()),
        (Some(_), true, _) => {
            let detail = "Canary dynamicStableScale cannot be used with scaleDownDelaySeconds";
            Err(mistake(Conflict, "dynamicStableScale", true, detail))
        }
        (.., Some(max)) if !routing.has_nginx() && !routing.has_any_plugin() => {
            let detail = "Canary maxTrafficWeight in traffic routing only supported in Nginx and Plugins";
            Err(mistake(NeedsRouter, "trafficRouting.maxTrafficWeight", max, detail))
        }
        _ => Ok(()),
    }
}

fn check_anti_affinity(rule: &AntiAffinity) -> Checked {
    let preferred = rule.preferred_during_scheduling_ignored_during_execution();
    let both = preferred.exists();
    if both == rule.has_required_during_scheduling_ignored_during_execution() {
        let value = format!(
            "antiAffinity.PreferredDuringSchedulingIgnoredDuringExecution: {both} \
             antiAffinity.RequiredDuringSchedulingIgnoredDuringExecution: {both}"
        );
        return Err(mistake(Conflict, "antiAffinity", value, "AntiAffinity must have exactly one strategy listed"));
    }
    let weight = preferred.weight().unwrap_or(0);
    if preferred.exists() && !(1..=100).contains(&weight) {
        return Err(mistake(Range, "antiAffinity.weight", weight, "AntiAffinity weight must be between 1-100"));
    }
    Ok(())
}
