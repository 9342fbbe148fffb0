//! The API server's defaults and checks.
//!
//! Upstream: `pkg/apis/autoscaling`: the conversion from v1, the defaults of v2, and `ValidateHorizontalPodAutoscaler`.

use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::admission::{Faults, Field, NameRule, check_pod_counts, default};
use crate::korean::{self, rules};
use crate::quantity::Amount;

const SOURCES: [(&str, &str); 5] = [
    ("ContainerResource", "containerResource"),
    ("External", "external"),
    ("Object", "object"),
    ("Pods", "pods"),
    ("Resource", "resource"),
];

/// Version 1 knows only a CPU target, which becomes the one metric of version 2.
pub(super) fn defaults(scaler: &mut Value, _: Option<&Value>) {
    scaler.set("apiVersion", "autoscaling/v2");
    let spec = scaler.slot("spec");
    default(spec, "minReplicas", 1);
    let target = spec.unset("targetCPUUtilizationPercentage");
    if target.is_some() || spec.items("metrics").is_empty() {
        let target = object([("type", "Utilization".into()), ("averageUtilization", target.unwrap_or(80.into()))]);
        let resource = object([("name", "cpu".into()), ("target", target)]);
        spec.set("metrics", vec![object([("type", "Resource".into()), ("resource", resource)])]);
    }
    if let Some(behavior) = spec.get_mut("behavior") {
        let policy = |unit: &str, value: i64| {
            object([("type", unit.into()), ("value", value.into()), ("periodSeconds", 15.into())])
        };
        let up = behavior.slot("scaleUp");
        default(up, "stabilizationWindowSeconds", 0);
        default(up, "selectPolicy", "Max");
        default(up, "policies", vec![policy("Pods", 4), policy("Percent", 100)]);
        let down = behavior.slot("scaleDown");
        default(down, "selectPolicy", "Max");
        default(down, "policies", vec![policy("Percent", 100)]);
    }
}

pub(super) fn check(scaler: Field, faults: &mut Faults) {
    let spec = scaler.at("spec");
    let (least, most) = (spec.at("minReplicas"), spec.at("maxReplicas"));
    if least.int() < Some(1) {
        faults.push(least.invalid("must be greater than or equal to 1", korean::at_least(1)));
    }
    most.check_positive("must be greater than 0", faults);
    if most.exists() && most.int() < least.int() {
        faults.push(most.invalid("must be greater than or equal to `minReplicas`", rules::MIN_OVER_MAX));
    }
    let (target, version) = (spec.at("scaleTargetRef"), spec.at("scaleTargetRef.apiVersion"));
    check_reference(target, faults);
    if !version.text().contains('/') && target.at("kind").text() != "ReplicationController" {
        let shown = Value::from(version.text());
        faults.push(version.showing(&shown).invalid("apiVersion must specify API group", rules::TARGET_GROUP));
    }
    spec.at("metrics").items().for_each(|metric| check_metric(metric, faults));
    let metrics = spec.at("metrics");
    if least.int() == Some(0)
        && !metrics.items().any(|metric| matches!(metric.at("type").text(), "Object" | "External"))
    {
        let detail = "must specify at least one Object or External metric to support scaling to zero replicas";
        faults.push(metrics.forbidden(detail, ""));
    }
    check_direction(spec.at("behavior.scaleUp"), faults);
    check_direction(spec.at("behavior.scaleDown"), faults);
    check_pod_counts(spec, faults);
}

fn check_reference(reference: Field, faults: &mut Faults) {
    reference.at("kind").require_format(NameRule::PathSegment, faults);
    reference.at("name").require_format(NameRule::PathSegment, faults);
}

fn check_metric(metric: Field, faults: &mut Faults) {
    let Some((_, key)) = SOURCES.iter().find(|(name, _)| *name == metric.at("type").text()) else {
        return faults.push(metric.at("type").unsupported(&SOURCES.map(|(name, _)| name)));
    };
    let source = metric.at(key);
    if !source.exists() {
        return faults.push(source.required("must populate information for the given metric source"));
    }
    if *key == "object" {
        check_reference(source.at("describedObject"), faults);
    }
    let is_resource = matches!(*key, "resource" | "containerResource");
    if is_resource {
        require(source.at("name"), "must specify a resource name", faults);
    } else {
        require(source.at("metric.name"), "must specify a metric name", faults);
        source.at("metric.name").check_format(NameRule::PathSegment, faults);
    }
    if *key == "containerResource" {
        require(source.at("container"), "must specify a container", faults);
        source.at("container").check_format(NameRule::Label, faults);
    }
    check_target(source.at("target"), faults);
    check_measure(key, source.at("target"), faults);
}

fn require(field: Field, detail: &str, faults: &mut Faults) {
    if field.is_empty() {
        faults.push(field.required(detail));
    }
}

fn check_target(target: Field, faults: &mut Faults) {
    const TYPES: [&str; 3] = ["Utilization", "Value", "AverageValue"];
    let kind = target.at("type");
    require(kind, "must specify a metric target type", faults);
    if !TYPES.contains(&kind.text()) {
        let detail = "must be either Utilization, Value, or AverageValue";
        faults.push(kind.showing(&kind.text().into()).invalid(detail, korean::one_of(&TYPES)));
    }
    for amount in ["value", "averageValue"].iter().filter_map(|key| target.at(key).present()) {
        if Amount::of(amount.value).is_ok_and(|amount| amount.nanos <= 0) {
            faults.push(amount.invalid("must be positive", rules::POSITIVE));
        }
    }
    if let Some(share) = target.at("averageUtilization").present() {
        share.check_positive("must be greater than 0", faults);
    }
}

/// Each source has its own ways to state a target.
fn check_measure(source: &str, target: Field, faults: &mut Faults) {
    let (share, average, whole) = (target.at("averageUtilization"), target.at("averageValue"), target.at("value"));
    faults.push(match (source, average.exists()) {
        ("resource" | "containerResource", false) if !share.exists() => {
            share.required("must set either a target raw value or a target utilization")
        }
        ("resource" | "containerResource", true) if share.exists() => average.forbidden(
            "may not set both a target raw value and a target utilization",
            korean::only_one("averageUtilization averageValue"),
        ),
        ("pods", false) => average.required("must specify a positive target averageValue"),
        ("object", false) if !whole.exists() => average.required("must set either a target value or averageValue"),
        ("external", false) if !whole.exists() => {
            average.required("must set either a target value for metric or a per-pod target")
        }
        ("external", true) if whole.exists() => whole.forbidden(
            "may not set both a target value for metric and a per-pod target",
            korean::only_one("value averageValue"),
        ),
        _ => return,
    });
}

fn check_direction(direction: Field, faults: &mut Faults) {
    let check_at_most = |field: Field, most: i64, faults: &mut Faults| {
        if field.int() > Some(most) {
            faults.push(field.invalid(&format!("must be less than or equal to {most}"), korean::at_most(most)));
        }
    };
    direction.at("stabilizationWindowSeconds").check_not_negative(faults);
    check_at_most(direction.at("stabilizationWindowSeconds"), 3600, faults);
    direction.at("selectPolicy").check_one_of(&["Disabled", "Max", "Min"], faults);
    if direction.exists() {
        require(direction.at("policies"), "must specify at least one Policy", faults);
    }
    for policy in direction.at("policies").items() {
        policy.at("type").require_one_of(&["Percent", "Pods"], faults);
        policy.at("value").check_positive("must be greater than zero", faults);
        policy.at("periodSeconds").check_positive("must be greater than zero", faults);
        check_at_most(policy.at("periodSeconds"), 1800, faults);
    }
}
