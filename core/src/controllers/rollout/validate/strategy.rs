//! Checks on the strategy that need no other object.
//!
//! The real controller leaves `canary` and `blueGreen` out of these paths, and so do we.
//!
//! Upstream: `ValidateRolloutStrategy` in `pkg/apis/rollouts/validation/validation.go`.

use sai_lang::json::Json;
use serde_json::Value;

use super::{Checked, Mistake, invalid, missing_field, required};
use crate::controllers::rollout::arguments::metadata_field;
use crate::controllers::rollout::spec::{Spec, number, pause_seconds};
use crate::reason::rollout::SpecRule::{self, *};

const ONE_ACTION: &str =
    "Step must have one of the following set: experiment, setWeight, setCanaryScale, plugin or pause";

fn has(value: &Value, path: &str) -> bool {
    !value.at(path).is_null()
}

fn has_any(value: &Value, paths: &[&str]) -> bool {
    paths.iter().any(|path| has(value, path))
}

fn mistake(rule: SpecRule, field: &str, value: impl Into<Value>, detail: &str) -> Mistake {
    invalid(rule, &format!("spec.strategy.{field}"), value, detail)
}

/// Refuses the strategy's `field` when `broken`.
fn refuse(broken: bool, spec: Spec, rule: SpecRule, field: &str, detail: &str) -> Checked {
    if !broken {
        return Ok(());
    }
    let value = spec.strategy().at(field);
    let absent_name = value.is_null() && field.ends_with("Service");
    Err(mistake(rule, field, if absent_name { "".into() } else { value.clone() }, detail))
}

fn same_service(roles: &str) -> String {
    format!("This rollout uses the same service for the {roles} services, but two different services are required.")
}

pub(super) fn check(spec: Spec) -> Checked {
    match (spec.canary().is_null(), spec.blue_green().is_null()) {
        (true, true) => {
            let fields = ".spec.strategy.canary or .spec.strategy.blueGreen";
            return Err(missing_field(OneStrategy, "spec.strategy.strategy", fields));
        }
        (false, false) => {
            let detail = "Multiple Strategies can not be listed";
            return Err(mistake(OneStrategy, "strategy", "blueGreen: true canary: true", detail));
        }
        (true, false) => check_blue_green(spec)?,
        (false, true) => {
            check_canary(spec)?;
            for (index, step) in spec.steps().iter().enumerate() {
                check_step(spec, &format!("steps[{index}]"), step)?;
            }
        }
    }
    check_anti_affinity(spec.strategy().at("antiAffinity"))
}

fn check_blue_green(spec: Spec) -> Checked {
    let strategy = spec.blue_green();
    let same = strategy.text("activeService") == strategy.text("previewService");
    refuse(same, spec, DistinctServices, "activeService", &same_service("active and preview"))?;
    let field = "scaleDownDelayRevisionLimit";
    let detail = "This rollout's revision history limit can not be smaller than the rollout's scale down limit";
    refuse(number(strategy, field).is_some_and(|limit| limit > spec.history_limit()), spec, Range, field, detail)
}

fn check_canary(spec: Spec) -> Checked {
    let (canary, routing) = (spec.canary(), spec.routing());
    let is_zero = |field| match canary.at(field) {
        Value::String(text) => text.strip_suffix('%').unwrap_or(text).parse::<i32>().unwrap_or(0) == 0,
        other => *other == 0,
    };
    let detail = "MaxSurge and MaxUnavailable both can not be zero";
    refuse(is_zero("maxSurge") && is_zero("maxUnavailable"), spec, NoRoomToUpdate, "maxSurge", detail)?;

    let stable = canary.text("stableService");
    let same = !stable.is_empty() && stable == canary.text("canaryService");
    refuse(same, spec, DistinctServices, "stableService", &same_service("stable and canary"))?;
    let ping_pong = has(canary, "pingPong");
    if ping_pong {
        check_ping_pong(spec)?;
    }
    let by_host = has(routing, "alb") || (has(routing, "istio") && !has(routing, "istio.destinationRule"));
    if (by_host && !ping_pong) || has_any(routing, &["nginx", "smi", "apisix", "ambassador", "appMesh", "traefik"]) {
        for field in ["stableService", "canaryService"] {
            let detail = "Canary service and Stable service must to be set to use Traffic Routing";
            refuse(canary.text(field).is_empty(), spec, NeedsServices, field, detail)?;
        }
    }

    let (delayed, dynamic) = (has(canary, "scaleDownDelaySeconds"), spec.dynamic_stable());
    for (field, used) in [("scaleDownDelaySeconds", delayed), ("dynamicStableScale", dynamic)] {
        let detail = format!("Canary {field} can only be used with traffic routing");
        refuse(used && !spec.is_routed(), spec, NeedsRouter, field, &detail)?;
    }
    let detail = "Canary dynamicStableScale cannot be used with scaleDownDelaySeconds";
    refuse(delayed && dynamic, spec, Conflict, "dynamicStableScale", detail)?;
    let unsupported = has(routing, "maxTrafficWeight") && !has_any(routing, &["nginx", "plugins"]);
    let detail = "Canary maxTrafficWeight in traffic routing only supported in Nginx and Plugins";
    refuse(unsupported, spec, NeedsRouter, "trafficRouting.maxTrafficWeight", detail)
}

fn check_ping_pong(spec: Spec) -> Checked {
    let (canary, routing) = (spec.canary(), spec.routing());
    let detail = "Ping-pong feature works with the ALB and Istio traffic routers only";
    refuse(spec.is_routed() && !has_any(routing, &["alb", "istio"]), spec, NeedsRouter, "trafficRouting.alb", detail)?;
    let [ping, pong] = ["pingPong.pingService", "pingPong.pongService"];
    for field in [ping, pong] {
        let detail = "Ping service and Pong service must to be set to use Ping-Pong feature";
        refuse(canary.text(field).is_empty(), spec, NeedsServices, field, detail)?;
    }
    refuse(canary.text(ping) == canary.text(pong), spec, DistinctServices, ping, &same_service("ping and pong"))?;
    let rootless = has(routing, "alb") && routing.text("alb.rootService").is_empty();
    let detail = "Root service field is required for the configuration with ALB and ping-pong feature enabled";
    refuse(rootless, spec, NeedsServices, "trafficRouting.alb.rootService", detail)
}

fn check_step(spec: Spec, path: &str, step: &Value) -> Checked {
    let [experiment, pause, weight, analysis] = ["experiment", "pause", "setWeight", "analysis"].map(|f| has(step, f));
    let flags = |[experiment, pause, weight, analysis]: [bool; 4]| {
        format!("step.Experiment: {experiment} step.Pause: {pause} step.SetWeight: {weight} step.Analysis: {analysis}")
    };
    let actions = [experiment, pause, weight, analysis];
    let count = actions.iter().filter(|set| **set).count();
    if count > 1 {
        return Err(mistake(OneActionPerStep, path, flags(actions), ONE_ACTION));
    }
    if count == 0 && !has_any(step, &["setCanaryScale", "setHeaderRoute", "setMirrorRoute", "plugin"]) {
        let others = " step.SetCanaryScale: true step.SetHeaderRoute: true step.SetMirrorRoute: true step.Plugin: true";
        return Err(mistake(OneActionPerStep, path, flags([true; 4]) + others, ONE_ACTION));
    }
    if let Some(weight) = number(step, "setWeight").filter(|weight| !(0..=spec.max_weight()).contains(weight)) {
        let detail = format!("SetWeight needs to be between 0 and {}", spec.max_weight());
        return Err(mistake(Range, &format!("{path}.setWeight"), weight, &detail));
    }
    if let Some(seconds) = pause_seconds(step).filter(|seconds| *seconds < 0) {
        return Err(mistake(
            Duration,
            &format!("{path}.pause.duration"),
            seconds,
            "Duration needs to be greater than 0",
        ));
    }
    if has(step, "setCanaryScale") && !spec.is_routed() {
        let detail = "SetCanaryScale requires TrafficRouting to be set";
        return Err(required(NeedsRouter, "spec.strategy.trafficRouting", detail));
    }
    check_route_step(spec, path, step)?;

    for (index, template) in step.items("experiment.templates").iter().enumerate() {
        let Some(weight) = number(template, "weight") else { continue };
        let detail = match spec.routing() {
            Value::Null => "Experiment template weight cannot be set unless TrafficRouting is enabled",
            routing if has_any(routing, &["alb", "smi", "istio", "plugins"]) => continue,
            _ => {
                "Experiment template weight is only available for TrafficRouting with SMI, ALB, Istio and Plugins at this time"
            }
        };
        return Err(mistake(NeedsRouter, &format!("{path}.experiment.templates[{index}].weight"), weight, detail));
    }

    let experiment_args = step.items("experiment.analyses").iter().flat_map(|analysis| analysis.items("args"));
    let args: Vec<Value> = experiment_args.chain(step.items("analysis.args")).cloned().collect();
    let unreadable = |field: &str| field.starts_with("metadata") && metadata_field(spec.object, field).is_err();
    if args.iter().any(|arg| unreadable(arg.text("valueFrom.fieldRef.fieldPath"))) {
        let detail = "Analyses arguments must refer to valid object metadata supported by downwardAPI";
        return Err(mistake(ArgumentSource, &format!("{path}.analyses"), args, detail));
    }
    Ok(())
}

fn check_route_step(spec: Spec, path: &str, step: &Value) -> Checked {
    let routing = spec.routing();
    for (field, routers, detail) in [
        (
            "setHeaderRoute",
            &["istio", "alb", "apisix", "plugins"][..],
            "SetHeaderRoute requires TrafficRouting, supports Istio and ALB and Apisix",
        ),
        ("setMirrorRoute", &["istio"][..], "SetMirrorRoute requires TrafficRouting, supports Istio only"),
    ] {
        let (route, path) = (step.at(field), format!("{path}.{field}"));
        if route.is_null() {
            continue;
        }
        if !has_any(routing, routers) {
            return Err(mistake(NeedsRouter, &path, route.clone(), detail));
        }
        if !has(routing, "managedRoutes") {
            let field = "spec.strategy.canary.trafficRouting.managedRoutes";
            return Err(missing_field(ManagedRoutes, "spec.strategy.trafficRouting.managedRoutes", field));
        }
        if !routing.items("managedRoutes").iter().any(|managed| managed.text("name") == route.text("name")) {
            let detail =
                "Steps define a route that does not exist in spec.strategy.canary.trafficRouting.managedRoutes";
            return Err(mistake(ManagedRoutes, &path, route.text("name"), detail));
        }
    }
    Ok(())
}

fn check_anti_affinity(rule: &Value) -> Checked {
    let preferred = rule.at("preferredDuringSchedulingIgnoredDuringExecution");
    let both = !preferred.is_null();
    if !rule.is_null() && both == has(rule, "requiredDuringSchedulingIgnoredDuringExecution") {
        let value = format!(
            "antiAffinity.PreferredDuringSchedulingIgnoredDuringExecution: {both} \
             antiAffinity.RequiredDuringSchedulingIgnoredDuringExecution: {both}"
        );
        return Err(mistake(Conflict, "antiAffinity", value, "AntiAffinity must have exactly one strategy listed"));
    }
    let weight = number(preferred, "weight").unwrap_or(0);
    if !preferred.is_null() && !(1..=100).contains(&weight) {
        return Err(mistake(Range, "antiAffinity.weight", weight, "AntiAffinity weight must be between 1-100"));
    }
    Ok(())
}
