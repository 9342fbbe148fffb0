//! The API server's defaults and checks.
//!
//! Upstream: the CRD, with its scale subresource and its one CEL rule.

use sai_lang::json::Json;
use serde_json::Value;

use crate::admission::{Fault, Faults, Field, Stage, check_pod_counts};
use crate::korean;

pub(super) fn check(rollout: Field, faults: &mut Faults) {
    check_scale(rollout.at("spec.replicas"), faults);
    check_pod_counts(rollout.at("spec"), faults);
}

/// The scale subresource reads `spec.replicas` on its own, and complains on its own.
fn check_scale(replicas: Field, faults: &mut Faults) {
    let (message, explanation) = match (replicas.value, replicas.int()) {
        // The wrong type has been explained already.
        (Value::String(text), _) => {
            (format!("0: .spec.replicas accessor error: {text} is of the type string, expected int64"), String::new())
        }
        (_, Some(number @ ..0)) => {
            (format!("{number}: should be a non-negative integer"), format!("`spec.replicas` {}", korean::at_least(0)))
        }
        _ => return,
    };
    let message = format!(".spec.replicas: Invalid value: {message}");
    faults.push(Fault::new(Stage::Value, "spec.replicas", message, explanation));
}

pub(super) fn check_update(live: &Value, rollout: Field, faults: &mut Faults) {
    let (before, after) = (live.at("spec.selector"), rollout.at("spec.selector"));
    if !before.is_null() && after.exists() && before != after.value {
        let explanation = korean::immutable("spec.selector");
        faults.push(after.showing(&"object".into()).invalid(".spec.selector is immutable", explanation));
    }
}
