//! Checks on the objects that a Rollout names: first that all exist, then that each is fit for its use.
//!
//! Upstream: `getRolloutReferencedResources` in `rollout/controller.go`; `ValidateRolloutReferencedResources` in
//! `pkg/apis/rollouts/validation/validation_references.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{HASH_LABEL, MANAGED_BY};
use sai_lang::json::Json;
use serde_json::Value;

use super::{Checked, Mistake, invalid};
use crate::controllers::rollout::analysis_template::{fill_args, gather, is_too_large, run_spec};
use crate::controllers::rollout::arguments::{self, Hashes};
use crate::controllers::rollout::maps::{ANNOTATIONS, LABELS, entries, entry};
use crate::controllers::rollout::routers::{istio, nginx};
use crate::controllers::rollout::spec::Spec;
use crate::reason::rollout::SpecRule::{self, *};
use crate::store::Store;

const ROUTING: &str = "spec.strategy.canary.trafficRouting";
/// What the check fills in for an argument that has no value yet.
const PLACEHOLDER: &str = "dummy-value";

/// An object that the Rollout names at `path`.
struct Named<'a> {
    path: String,
    object: &'a Value,
}

struct AnalysisUse<'a> {
    path: String,
    analysis: &'a Value,
    templates: Vec<Rc<Value>>,
    in_background: bool,
}

pub(super) fn check(spec: Spec, store: &Store) -> Checked {
    let services = services(spec, store)?;
    let analyses = analyses(spec, store)?;
    let ingresses = ingresses(spec, store)?;
    let virtual_services = virtual_services(spec, store)?;

    services.iter().try_for_each(|service| check_service(spec, service))?;
    analyses.iter().try_for_each(|analysis| check_analysis(spec, analysis))?;
    for Named { path, object } in ingresses {
        nginx::canary_rules(spec, object).map_err(|detail| invalid(Routes, &path, object.name(), &detail))?;
    }
    for (Named { path, object }, wanted) in virtual_services.iter().zip(istio::virtual_services(spec)) {
        istio::weighted_routes(spec, wanted, object).map_err(|detail| invalid(Routes, path, object.name(), &detail))?;
    }
    Ok(())
}

fn find<'a>(
    store: &'a Store,
    target: &ObjectRef,
    kind: &'static str,
    resource: &str,
    path: String,
) -> Result<Named<'a>, Mistake> {
    let name = &target.name;
    match store.get(target) {
        Some(object) => Ok(Named { path, object }),
        None => Err(invalid(Missing { kind }, &path, &**name, &format!("{resource} {name:?} not found"))),
    }
}

fn either_or(router: &str, detail: &str) -> Mistake {
    Mistake { rule: Conflict, message: format!("{ROUTING}.{router}: Internal error: {detail}") }
}

fn services<'a>(spec: Spec, store: &'a Store) -> Result<Vec<Named<'a>>, Mistake> {
    let strategy = if spec.is_blue_green() { "blueGreen" } else { "canary" };
    let look_up = |(field, name)| {
        find(store, &spec.neighbour("Service", name), "Service", "service", format!("spec.strategy.{strategy}.{field}"))
    };
    spec.services().into_iter().map(look_up).collect()
}

fn ingresses<'a>(spec: Spec, store: &'a Store) -> Result<Vec<Named<'a>>, Mistake> {
    let config = spec.routing().at("nginx");
    let (one, many) = (!config.text("stableIngress").is_empty(), !config.items("stableIngresses").is_empty());
    if !config.is_null() && one == many {
        let state = if one { "Both" } else { "Neither" };
        let detail = format!("Either StableIngress or StableIngresses must be configured. {state} are configured.");
        return Err(either_or("nginx", &detail));
    }
    let path = format!("{ROUTING}.nginx.stableIngress{}", if many { "es" } else { "" });
    let look_up =
        |name| find(store, &spec.neighbour("Ingress", name), "Ingress", "ingress.networking.k8s.io", path.clone());
    nginx::stable_ingresses(spec).into_iter().map(look_up).collect()
}

fn virtual_services<'a>(spec: Spec, store: &'a Store) -> Result<Vec<Named<'a>>, Mistake> {
    let config = spec.routing().at("istio");
    let many = !config.at("virtualServices").is_null();
    if !config.is_null() && many != config.at("virtualService").is_null() {
        return Err(either_or("istio", "either VirtualService or VirtualServices must be configured"));
    }
    let path = format!("{ROUTING}.istio.virtualService{}.name", if many { "s" } else { "" });
    let resource = "virtualservices.networking.istio.io";
    let look_up = |wanted| find(store, &istio::locate(spec, wanted), "VirtualService", resource, path.clone());
    istio::virtual_services(spec).iter().map(look_up).collect()
}

fn analyses<'a>(spec: Spec<'a>, store: &Store) -> Result<Vec<AnalysisUse<'a>>, Mistake> {
    let promotion = ["prePromotionAnalysis", "postPromotionAnalysis"]
        .map(|field| (format!("blueGreen.{field}"), spec.blue_green().at(field)));
    let steps = spec.steps().iter().enumerate();
    let steps = steps.map(|(index, step)| (format!("canary.steps[{index}].analysis"), step.at("analysis")));
    let background = ("canary.analysis".to_owned(), spec.canary().at("analysis"));
    let look_up = |(place, analysis): (String, &'a Value)| {
        let path = format!("spec.strategy.{place}.templates");
        let templates = gather(store, spec.namespace(), analysis.items("templates")).map_err(|missing| {
            let path = if missing.nested { "spec.templates" } else { &path };
            let detail = format!("{} '{}' not found", missing.kind, missing.name);
            invalid(Missing { kind: missing.kind }, path, missing.name, &detail)
        })?;
        Ok(AnalysisUse { path, analysis, templates, in_background: place == "canary.analysis" })
    };
    promotion
        .into_iter()
        .chain(steps)
        .chain([background])
        .filter(|(_, analysis)| !analysis.is_null())
        .map(look_up)
        .collect()
}

fn check_service(spec: Spec, Named { path, object }: &Named) -> Checked {
    let name = object.name();
    let on_pods = |key: &str, value: &str| spec.template.at(LABELS).get(key).is_some_and(|label| label == value);
    if let Some((key, _)) =
        entries(object, "spec.selector").find(|(key, value)| *key != HASH_LABEL && !on_pods(key, value))
    {
        return Err(invalid(
            ServiceSelector,
            path,
            name,
            &format!("Service {name:?} has unmatch label {key:?} in rollout"),
        ));
    }
    let manager = entry(object, ANNOTATIONS, MANAGED_BY);
    if !manager.is_empty() && manager != spec.object.name() {
        return Err(invalid(ServiceTaken, path, name, &format!("Service {name:?} is managed by another Rollout")));
    }
    Ok(())
}

fn check_analysis(spec: Spec, AnalysisUse { path, analysis, templates, in_background }: &AnalysisUse) -> Checked {
    let given = analysis.items("args");
    // A field that cannot be read yet, such as one in status, is no mistake until the run is made.
    let hashes = Hashes { stable: "dummy-stable-hash", latest: "dummy-new-hash" };
    let resolved = |arg: &Value| {
        let resolved = arguments::resolve(std::slice::from_ref(arg), spec.object, hashes);
        resolved.ok().and_then(|mut args| args.pop()).unwrap_or_else(|| with_placeholder(arg))
    };
    let args: Vec<Value> = given.iter().map(resolved).collect();
    // The real controller tries every step's dry-run rules against every analysis.
    let step_rules = spec.steps().iter().map(|step| step.at("analysis")).filter(|rules| !rules.is_null());
    for rules in [&Value::Null].into_iter().chain(step_rules.filter(|rules| has_rules(rules))) {
        run_spec(templates, &args, rules.items("dryRun"), rules.items("measurementRetention")).map_err(|detail| {
            let names: Vec<&str> = templates.iter().map(|template| template.name()).collect();
            let rule = if detail.starts_with("args.") { AnalysisArguments } else { AnalysisMerge };
            invalid(rule, path, format!("templateNames: [{}]", names.join(" ")), &detail)
        })?;
    }
    for template in templates {
        let checked = if *in_background { check_arguments_given(template, given) } else { check_metrics_end(template) };
        checked.map_err(|(rule, detail)| invalid(rule, path, template.name(), &detail))?;
    }
    Ok(())
}

fn has_rules(analysis: &Value) -> bool {
    !analysis.items("dryRun").is_empty() || !analysis.items("measurementRetention").is_empty()
}

fn with_placeholder(arg: &Value) -> Value {
    let mut arg = arg.clone();
    if arg.at("value").is_null() {
        arg.set("value", PLACEHOLDER);
    }
    arg
}

fn check_arguments_given(template: &Value, given: &[Value]) -> Result<(), (SpecRule, String)> {
    let is_open = |arg: &&Value| arg.at("value").is_null() && arg.at("valueFrom").is_null();
    let mut open = template.items("spec.args").iter().filter(is_open).map(|arg| arg.text("name"));
    match open.find(|name| !given.iter().any(|arg| arg.text("name") == *name)) {
        None => Ok(()),
        Some(_) if given.is_empty() => Err((AnalysisArguments, "missing analysis arguments in rollout spec".into())),
        Some(name) => Err((AnalysisArguments, name.into())),
    }
}

/// An analysis that the update waits for has to end by itself. Only the template's own defaults are filled in here.
fn check_metrics_end(template: &Value) -> Result<(), (SpecRule, String)> {
    let name = template.name();
    let unusable = |detail: String| (AnalysisArguments, format!("AnalysisTemplate {name}: {detail}"));
    let declared = template.items("spec.args");
    if let Some(arg) = declared.iter().find(|arg| !arg.at("value").is_null() && !arg.at("valueFrom").is_null()) {
        let detail = format!("AnalysisTemplate {name}: arg '{}' has both Value and ValueFrom fields", arg.text("name"));
        return Err((ArgumentSource, detail));
    }
    let args: Vec<Value> = declared.iter().map(with_placeholder).collect();
    // A metric beyond the simulator's bound is left to its run, which holds still.
    let within_bound = template.items("spec.metrics").iter().filter(|metric| !is_too_large(metric, &args));
    let metrics: Result<Vec<Value>, String> = within_bound.map(|metric| fill_args(metric, &args)).collect();
    for metric in metrics.map_err(unusable)? {
        let count = match metric.at("count") {
            Value::Null => "<nil>".to_owned(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        if count.parse::<i32>().unwrap_or(0) == 0 && !metric.text("interval").is_empty() {
            let metric = metric.text("name");
            let detail = format!(
                "AnalysisTemplate {name} has metric {metric} which runs indefinitely. Invalid value for count: {count}"
            );
            return Err((if count.contains(PLACEHOLDER) { CountWithoutDefault } else { EndlessAnalysis }, detail));
        }
    }
    Ok(())
}
