//! What several parts need to know about a pod.

use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

/// The image of its first container.
pub fn image(pod: &Value) -> &str {
    pod.text("spec.containers[0].image")
}

/// When its Ready condition became true, if it is. A Terminating pod may still be Ready.
pub fn ready_since(pod: &Value) -> Option<Time> {
    let ready = pod.condition("Ready");
    (ready.text("status") == "True").then(|| ready.time("lastTransitionTime").unwrap_or_default())
}

/// Whether a Service would send it requests.
pub fn is_serving(pod: &Value) -> bool {
    !pod.is_terminating() && pod.condition("Ready").text("status") == "True"
}

pub fn is_finished(pod: &Value) -> bool {
    matches!(pod.text("status.phase"), "Succeeded" | "Failed")
}

/// Whether it runs to completion, as Job and Workflow pods do.
pub fn is_batch(pod: &Value) -> bool {
    matches!(pod.text("spec.restartPolicy"), "Never" | "OnFailure")
}

/// When it was asked to go. `deletionTimestamp` itself is the end of the grace period.
pub fn deleted_at(pod: &Value) -> Option<Time> {
    Some(pod.time("metadata.deletionTimestamp")? + -pod.int("metadata.deletionGracePeriodSeconds").unwrap_or(0))
}

/// The STATUS column of `kubectl get pods`.
pub fn status(pod: &Value) -> &str {
    if pod.is_terminating() && !is_finished(pod) {
        return "Terminating";
    }
    let init = pod.items("status.initContainerStatuses");
    let unfinished = init.iter().find(|container| container.int("state.terminated.exitCode") != Some(0));
    if let Some(container) = unfinished.filter(|_| matches!(pod.text("status.phase"), "Pending" | "Failed")) {
        return match container.text("state.waiting.reason") {
            _ if container.has("state.terminated") => "Init:Error",
            "CrashLoopBackOff" => "Init:CrashLoopBackOff",
            "ImagePullBackOff" => "Init:ImagePullBackOff",
            _ => "PodInitializing",
        };
    }
    let mut reasons = pod
        .items("status.containerStatuses")
        .iter()
        .flat_map(|container| [container.text("state.waiting.reason"), container.text("state.terminated.reason")]);
    let telling = reasons.clone().find(|reason| !matches!(*reason, "" | "Completed"));
    let completed = reasons.find(|reason| is_finished(pod) && !reason.is_empty());
    telling.or(completed).unwrap_or(pod.text("status.phase"))
}
