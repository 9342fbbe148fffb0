//! What becomes of a pod whose node is done: it is labelled as completed, or deleted if `podGC` says so.
//!
//! Upstream: `queuePodsForCleanup` in `workflow/controller/pod_cleanup.go`.

use sai_kinds::{ObjectRef, selector};
use sai_lang::json::Json;
use serde_json::Value;

use super::nodes::{is_completed, is_fulfilled};
use super::parameters::seconds;
use super::{COMPLETED, NODE_ID};
use crate::cluster::Context;
use crate::reason::workflow::WorkflowReason;

const DEFAULT_DELAY_SECONDS: i64 = 5;

/// Says whether it deleted any pod.
pub(super) fn collect_pods(ctx: &mut Context, workflow: &Value) -> bool {
    let spec = workflow["status"].get("storedWorkflowTemplateSpec").unwrap_or(workflow.at("spec"));
    let (strategy, phase) = (spec.text("podGC.strategy"), workflow.text("status.phase"));
    let delay = seconds(spec.at("podGC.deleteDelayDuration")).ok().flatten().unwrap_or(DEFAULT_DELAY_SECONDS);
    let mut deleted = 0;
    for pod in ctx.store().owned_by(workflow, "Pod") {
        let node = &workflow.at("status.nodes")[pod.annotation(NODE_ID).unwrap_or_default()];
        if !is_fulfilled(node.text("phase")) || pod.is_terminating() {
            continue;
        }
        let labels = spec.at("podGC.labelSelector");
        let doomed_since = match strategy {
            _ if !labels.is_null() && !selector::selects(labels, pod.at("metadata.labels")) => None,
            "OnPodCompletion" => node.time("finishedAt"),
            "OnPodSuccess" if pod.text("status.phase") == "Succeeded" => node.time("finishedAt"),
            "OnWorkflowCompletion" if is_completed(phase) => workflow.time("status.finishedAt"),
            "OnWorkflowSuccess" if phase == "Succeeded" => workflow.time("status.finishedAt"),
            _ => None,
        };
        match doomed_since.map(|since| since + delay) {
            Some(due) if ctx.now() >= due => {
                ctx.delete(&ObjectRef::of(&pod));
                deleted += 1;
                continue;
            }
            Some(due) => ctx.wake_at(due),
            None => {}
        }
        if pod.label(COMPLETED) != Some("true") {
            ctx.update(&ObjectRef::of(&pod), |pod| pod.set_label(COMPLETED, "true"));
        }
    }
    if deleted > 0 {
        ctx.explain(WorkflowReason::PodsCollected { strategy: strategy.to_owned(), count: deleted });
    }
    deleted > 0
}
