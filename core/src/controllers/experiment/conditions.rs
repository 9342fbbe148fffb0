//! The InvalidSpec and Progressing conditions. An Experiment has one of the two at a time.
//!
//! Upstream: `calculateExperimentConditions` in `experiments/conditions.go`; `VerifyExperimentSpec` in
//! `utils/conditions/experiments.go`.

use sai_lang::json::{Json, is_empty, object};
use sai_lang::time::Time;
use serde_json::Value;

use super::templates::COUNTS;
use super::{TEMPLATES, end_time, entry, progress_deadline_seconds};
use crate::cluster::Cluster;

/// The first rule that the spec breaks, in the controller's words.
pub(super) fn flaw(experiment: &Value) -> Option<String> {
    let templates = experiment.items("spec.templates");
    templates.iter().enumerate().find_map(|(index, template)| {
        let (owner, name) = (experiment.name(), template.text("name"));
        Some(if !template.has("selector") {
            format!("Rollout has missing field '.Spec.Templates[{index}].Selector'")
        } else if is_empty(template.at("selector")) {
            format!("This experiment is selecting all pods at index {index}. A non-empty selector is required.")
        } else if template.int("minReadySeconds").unwrap_or(0) > progress_deadline_seconds(experiment) {
            format!("MinReadySeconds cannot be longer than ProgressDeadlineSeconds. Check template index {index}")
        } else if name.is_empty() {
            format!("Experiment {owner} has empty template name at index {index}")
        } else if templates[..index].iter().any(|earlier| earlier.text("name") == name) {
            format!("Experiment {owner} has repeated template name '{name}' in templates")
        } else {
            return None;
        })
    })
}

pub(super) fn mark_invalid(experiment: &mut Value, message: &str, now: Time) {
    if experiment.condition("InvalidSpec").text("message") != message {
        set(experiment, ["InvalidSpec", "True", "InvalidSpec", message], now);
    }
}

pub(super) fn note_progress(cluster: &Cluster, before: &Value, next: &mut Value) {
    let now = cluster.now;
    if !next.condition("InvalidSpec").is_null() {
        next.unset("status.conditions");
    }
    let pods_changed = next.items(TEMPLATES).iter().any(|status| {
        let earlier = entry(before, TEMPLATES, status.text("name"));
        COUNTS.iter().any(|(count, _)| earlier.at(count) != status.at(count))
    });
    let (status, reason, state) = if next.text("status.phase") == "Successful" {
        ("False", "ExperimentCompleted", "has successfully ran and completed")
    } else if pods_changed {
        ("True", "ReplicaSetUpdated", "is progressing")
    } else if before.has("status.availableAt") && end_time(cluster, before).is_none_or(|end| now < end) {
        ("True", "NewReplicaSetAvailable", "is running")
    } else {
        return;
    };
    if reason == "ReplicaSetUpdated" || next.condition("Progressing").text("reason") != reason {
        set(next, ["Progressing", status, reason, &format!("Experiment {:?} {state}.", before.name())], now);
    }
}

fn set(experiment: &mut Value, [kind, status, reason, message]: [&str; 4], now: Time) {
    let earlier = experiment.condition(kind);
    let since = earlier.time("lastTransitionTime").filter(|_| earlier.text("status") == status).unwrap_or(now);
    let condition = object([
        ("type", kind.into()),
        ("status", status.into()),
        ("reason", reason.into()),
        ("message", message.into()),
        ("lastUpdateTime", now.into()),
        ("lastTransitionTime", since.into()),
    ]);
    experiment.set("status.conditions", vec![condition]);
}
