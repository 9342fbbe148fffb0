//! The API server's defaults and checks.
//!
//! Upstream: `pkg/apis/autoscaling`: the conversion from v1, the defaults of v2, and `ValidateHorizontalPodAutoscaler`.

use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::admission::{Faults, Field, check_pod_counts, default};
use crate::korean::{self, rules};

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
    check_positive(most, "must be greater than 0", faults);
    if most.exists() && most.int() < least.int() {
        faults.push(most.invalid("must be greater than or equal to `minReplicas`", rules::MIN_OVER_MAX));
    }
    spec.at("scaleTargetRef.kind").require(faults);
    spec.at("scaleTargetRef.name").require(faults);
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

fn check_positive(number: Field, detail: &str, faults: &mut Faults) {
    let value = number.int().unwrap_or(0);
    if value < 1 {
        faults.push(number.showing(&value.into()).invalid(detail, korean::at_least(1)));
    }
}

fn check_metric(metric: Field, faults: &mut Faults) {
    let Some((_, key)) = SOURCES.iter().find(|(name, _)| *name == metric.at("type").text()) else {
        return faults.push(metric.at("type").unsupported(&SOURCES.map(|(name, _)| name)));
    };
    let source = metric.at(key);
    if !source.exists() {
        return faults.push(source.required("must populate information for the given metric source"));
    }
    source.at("target.type").check_one_of(&["Utilization", "Value", "AverageValue"], faults);
    let (share, amount) = (source.at("target.averageUtilization"), source.at("target.averageValue"));
    if share.exists() {
        check_positive(share, "must be greater than 0", faults);
    }
    if *key == "resource" && !share.exists() && !amount.exists() {
        faults.push(share.required("must set either a target raw value or a target utilization"));
    } else if *key == "resource" && share.exists() && amount.exists() {
        let detail = "may not set both a target raw value and a target utilization";
        faults.push(amount.forbidden(detail, korean::only_one("averageUtilization averageValue")));
    }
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
    for policy in direction.at("policies").items() {
        policy.at("type").check_one_of(&["Percent", "Pods"], faults);
        check_positive(policy.at("value"), "must be greater than zero", faults);
        check_positive(policy.at("periodSeconds"), "must be greater than zero", faults);
        check_at_most(policy.at("periodSeconds"), 1800, faults);
    }
}
