//! Health, which comes from each object's status and has nothing to do with Git.

use sai_kinds::{ObjectRef, pod};
use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::{Resource, compare};
use crate::cluster::Context;
use crate::korean::application as korean;

const BEST_TO_WORST: [&str; 6] = ["Healthy", "Suspended", "Progressing", "Missing", "Degraded", "Unknown"];
const GROUPS_WITHOUT_CHECKS: [&str; 8] = [
    "admissionregistration.k8s.io",
    "networking.istio.io",
    "networking.k8s.io",
    "rbac.authorization.k8s.io",
    "scheduling.k8s.io",
    "security.istio.io",
    "split.smi-spec.io",
    "storage.k8s.io",
];

/// An object's health and its message, if its kind has one.
pub(super) fn of(object: &Value) -> Option<(&'static str, &str)> {
    // Other projects have a Service and a Job of their own.
    let group = compare::group(object);
    if !matches!(group, "" | "apps" | "batch" | "argoproj.io") && !group.ends_with("networking.k8s.io") {
        return None;
    }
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
        "Job" if object.flag("spec.suspend") => "Suspended",
        "Pod" if phase == "Failed" || pod::status(object).ends_with("BackOff") => "Degraded",
        "Pod" if phase == "Succeeded" || holds("Ready") && !pod::is_batch(object) => "Healthy",
        "ReplicaSet"
            if object.int("status.availableReplicas").unwrap_or(0) >= object.int("spec.replicas").unwrap_or(1) =>
        {
            "Healthy"
        }
        "Deployment" if object.int("spec.replicas") == Some(0) => "Healthy",
        "Job" | "Pod" | "ReplicaSet" => "Progressing",
        "Service" | "Ingress" | "HTTPRoute" => "Healthy",
        _ => return None,
    };
    Some((health, object.text("status.message")))
}

/// Whether Argo CD may have a health check for an object that no controller here looks after.
fn is_unknown(object: &Value) -> bool {
    let has_no_check = match compare::group(object) {
        "" => object.kind() != "PersistentVolumeClaim",
        "argoproj.io" => !matches!(object.kind(), "ApplicationSet" | "CronWorkflow" | "EventBus"),
        "monitoring.coreos.com" => object.kind() != "Prometheus",
        group => GROUPS_WITHOUT_CHECKS.contains(&group),
    };
    of(object).is_none() && !has_no_check
}

/// Whether Argo CD is known to have no health check for it.
pub(super) fn is_unchecked(object: &Value) -> bool {
    of(object).is_none() && !is_unknown(object)
}

/// Whether an object of this manifest can be anything but Healthy, and so keep a later wave waiting.
pub(super) fn can_lag(manifest: &Value) -> bool {
    is_unknown(manifest) || of(manifest).is_some_and(|(health, _)| health != "Healthy")
}

/// Asks for the health that no status tells. An object that is itself held is not Healthy yet either.
pub(super) fn ask(ctx: &mut Context, resources: &mut [Resource]) {
    for resource in resources.iter_mut().filter(|resource| counts(resource)) {
        let Some(live) = &resource.live else { continue };
        if is_unknown(live) {
            let subject = format!("{} health", resource.object);
            let told = ctx.outcome(&subject, korean::what_health(&resource.object), &korean::HEALTHS);
            resource.told_health = Some(told.map_or("Progressing", |choice| choice.word));
        } else if ctx.cluster.is_held(&resource.object) && of(live).is_some_and(|(health, _)| health == "Healthy") {
            resource.told_health = Some("Progressing");
        }
    }
}

fn counts(resource: &Resource) -> bool {
    resource.live.as_ref().is_some_and(|live| live.annotation("argocd.argoproj.io/ignore-healthcheck") != Some("true"))
}

/// The worst health among the live objects, and which has it. A missing object counts only when all are missing.
pub(super) fn overall(resources: &[Resource]) -> (&'static str, Option<ObjectRef>) {
    if !resources.is_empty() && resources.iter().all(|resource| resource.live.is_none()) {
        return ("Missing", None);
    }
    let healths = resources.iter().filter(|resource| counts(resource));
    let healths = healths.filter_map(|resource| Some((resource.health()?.0, &resource.object)));
    match healths.max_by_key(|(health, _)| BEST_TO_WORST.iter().position(|known| known == health)) {
        None | Some(("Healthy", _)) => ("Healthy", None),
        Some((health, object)) => (health, Some(object.clone())),
    }
}
