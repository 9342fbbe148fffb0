//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_DaemonSet` and `ValidateDaemonSet` in `pkg/apis/apps`.

use sai_lang::json::Json;
use serde_json::Value;

use super::TEMPLATE_GENERATION;
use crate::admission::{Faults, Field, Objects, default, workload};
use crate::korean::rules;
use crate::pod::rules::{check_serving_template, fill_template};
use crate::views::DaemonSet;

pub(super) fn defaults(set: &mut Value, live: Option<&Value>) {
    let spec = set.slot("spec");
    default(spec, "revisionHistoryLimit", 10);
    default(spec.slot("updateStrategy"), "type", "RollingUpdate");
    if spec.text("updateStrategy.type") == "RollingUpdate" {
        let rolling = spec.slot("updateStrategy.rollingUpdate");
        default(rolling, "maxUnavailable", 1);
        default(rolling, "maxSurge", 0);
    }
    fill_template(spec.slot("template"));
    if let Some(live) = live.map(DaemonSet::of) {
        let set = DaemonSet::of_mut(set);
        let before = live.annotation(TEMPLATE_GENERATION).and_then(|number| number.parse().ok()).unwrap_or(1_i64);
        let is_changed = set.spec().template() != live.spec().template();
        set.set_annotation(TEMPLATE_GENERATION, before.saturating_add(is_changed.into()).to_string());
    }
}

pub(super) fn on_create(set: &mut Value, _: &dyn Objects, _: &mut Faults) {
    DaemonSet::of_mut(set).set_annotation(TEMPLATE_GENERATION, "1");
}

pub(super) fn check(set: Field, faults: &mut Faults) {
    let spec = set.at("spec");
    workload::check_selector(spec, "daemonset", faults);
    check_serving_template(spec.at("template"), "DaemonSet", faults);
    spec.at("minReadySeconds").check_not_negative(faults);
    let (strategy, rolling) = (spec.at("updateStrategy.type"), spec.at("updateStrategy.rollingUpdate"));
    strategy.check_one_of(&["RollingUpdate", "OnDelete"], faults);
    if strategy.text() == "RollingUpdate" {
        match workload::check_pace(rolling, faults) {
            (true, true) => {
                let fault = rolling.at("maxUnavailable").required("cannot be 0 when maxSurge is 0");
                faults.push(fault.explained(rules::BOTH_ZERO));
            }
            (false, false) => {
                faults.push(
                    rolling.at("maxSurge").invalid("may not be set when maxUnavailable is non-zero", rules::BOTH_SET),
                );
            }
            _ => {}
        }
    }
    spec.at("revisionHistoryLimit").check_not_negative(faults);
}

pub(super) fn check_update(live: &Value, set: Field, faults: &mut Faults) {
    set.check_unchanged(live, &["spec.selector"], faults);
}
