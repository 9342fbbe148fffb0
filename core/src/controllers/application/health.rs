//! Health, which comes from each object's status and has nothing to do with Git.

use serde_json::Value;

use super::Resource;
use crate::cluster::{ObjectRef, pod};
use crate::json::{Json, plain};

const BEST_TO_WORST: [&str; 6] = ["Healthy", "Suspended", "Progressing", "Missing", "Degraded", "Unknown"];

/// An object's health and its message, if its kind has one.
pub(super) fn of(object: &Value) -> Option<(&'static str, &str)> {
    let phase = object.text("status.phase");
    let holds = |condition| object.condition(condition).text("status") == "True";
    let health = match object.kind() {
        "Rollout" if plain(object.at("status.observedGeneration")) != plain(object.at("metadata.generation")) => {
            return Some(("Progressing", "Waiting for rollout spec update to be observed"));
        }
        "Rollout" | "AnalysisRun" | "Experiment" | "Workflow" => match phase {
            "Healthy" | "Successful" | "Succeeded" => "Healthy",
            "Degraded" | "Failed" | "Error" => "Degraded",
            "Paused" => "Suspended",
            "Inconclusive" => "Unknown",
            _ => "Progressing",
        },
        "Job" if holds("Failed") => "Degraded",
        "Job" if holds("Complete") => "Healthy",
        "Pod" if phase == "Failed" || pod::status(object).ends_with("BackOff") => "Degraded",
        "Pod" if phase == "Succeeded" || holds("Ready") && !pod::is_batch(object) => "Healthy",
        "ReplicaSet"
            if object.int("status.availableReplicas").unwrap_or(0) >= object.int("spec.replicas").unwrap_or(1) =>
        {
            "Healthy"
        }
        "Job" | "Pod" | "ReplicaSet" => "Progressing",
        "Service" | "Ingress" | "HTTPRoute" => "Healthy",
        _ => return None,
    };
    Some((health, object.text("status.message")))
}

/// The worst health among the live objects, and which has it. A missing object counts only when all are missing.
pub(super) fn overall(resources: &[Resource]) -> (&'static str, Option<ObjectRef>) {
    if !resources.is_empty() && resources.iter().all(|resource| resource.live.is_none()) {
        return ("Missing", None);
    }
    let healths = resources.iter().filter_map(|resource| Some((of(resource.live.as_ref()?)?.0, &resource.object)));
    match healths.max_by_key(|(health, _)| BEST_TO_WORST.iter().position(|known| known == health)) {
        None | Some(("Healthy", _)) => ("Healthy", None),
        Some((health, object)) => (health, Some(object.clone())),
    }
}
