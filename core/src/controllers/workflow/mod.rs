//! The Argo Workflows controller.
//!
//! A reconcile reads the pods into `status.nodes`, then walks down from the entrypoint and starts whatever may start.
//! All that it remembers is in the Workflow's status.
//!
//! Upstream (v4.1.2): `processNextItem` in `workflow/controller/controller.go`.

mod cleanup;
mod dag;
mod execute;
mod hooks;
pub(crate) mod humanize;
mod lifecycle;
mod members;
pub mod nodes;
mod operation;
mod outputs;
mod parameters;
mod pod_spec;
mod pod_status;
mod progress;
mod retry;
mod stand_in;
mod steps;
mod suspend;
mod task_graph;
mod templates;
mod unknowns;
pub(crate) mod validate;

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::rc::Rc;

use serde_json::Value;

pub(crate) use unknowns::is_looped_over;

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::limits::MAX_WORKFLOW_BYTES;
use crate::reason::workflow::WorkflowReason;
use crate::store::Store;
pub(crate) use lifecycle::set_condition;
use nodes::{Nodes, is_completed};
use operation::Operation;
use sai_kinds::ObjectRef;
use sai_lang::allowance::Allowance;
use sai_lang::json::Json;
pub(crate) use suspend::settle_supplied_outputs;
pub(crate) use templates::Library;
use templates::Templates;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "workflows",
    kind: "Workflow",
    component: "workflow-controller",
    korean: "워크플로 컨트롤러",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec =
    ControllerSpec { lag_seconds: 1, ..ControllerSpec::new(CONTROLLER, watch, reconcile) };

pub(crate) const WORKFLOW: &str = "workflows.argoproj.io/workflow";
pub(crate) const COMPLETED: &str = "workflows.argoproj.io/completed";
pub(crate) const PHASE: &str = "workflows.argoproj.io/phase";
pub(crate) const NODE_ID: &str = "workflows.argoproj.io/node-id";
const ON_EXIT: &str = "workflows.argoproj.io/on-exit";

/// The real controller's bound on templates that call templates.
const MAX_CALL_DEPTH: usize = 100;
/// So many bytes filled in or held count towards a run's work as one node does.
const BYTES_AS_ONE_NODE: usize = 512;
/// How many reasons of one kind a step spells out.
const REASONS_PER_KIND: usize = 4;

/// A WorkflowTemplate is not watched: a change to one is met only when something else wakes the Workflow.
fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    let is_running = |workflow: &Value| !is_completed(workflow.text("status.phase"));
    if write.object.kind == "Workflow" && (is_running(write.latest()) || write.changed("spec")) {
        wake.push(write.object.clone());
    } else if write.object.kind == "Pod" && write.latest().label(COMPLETED) != Some("true") {
        wake.extend(
            write.owner("Workflow").filter(|owner| store.get(owner).is_some_and(|workflow| is_running(workflow))),
        );
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(before) = ctx.get(target) else { return };
    let phase = before.text("status.phase");
    ctx.saw("status.phase", if phase.is_empty() { "-" } else { phase });
    if is_completed(phase) {
        if !cleanup::collect_pods(ctx, &before) {
            ctx.explain(WorkflowReason::AlreadyFinished { phase: phase.to_owned() });
        }
        return;
    }
    let mut workflow = Value::clone(&before);
    let allowance = Allowance::new(MAX_WORKFLOW_BYTES);
    let mut operation = Operation {
        nodes: Nodes::new(&target.name, workflow.unset("status.nodes")),
        templates: Templates::new(&Value::Null, &[]),
        ctx,
        target,
        workflow,
        spec: Value::Null,
        globals: BTreeMap::new(),
        pods: BTreeMap::new(),
        active_pods: BTreeMap::new(),
        depth: 0,
        loop_items: 0,
        allowance: &allowance,
        halts: 0,
        is_abandoned: false,
        reasons: Vec::new(),
    };
    operation.operate();
    let things = operation.nodes.len() + operation.pods.len() + operation.loop_items;
    operation.ctx.work += things.max(allowance.spent() / BYTES_AS_ONE_NODE);
    let Operation { mut workflow, nodes, templates, mut reasons, active_pods, .. } = operation;
    templates.save(&mut workflow);
    if !templates.added.is_empty() {
        reasons.insert(0, WorkflowReason::TemplatesStored { keys: templates.added });
    }
    if reasons.is_empty() {
        reasons.push(WorkflowReason::Waiting { pods: active_pods.get(&None).copied().unwrap_or(0) });
    }
    let mut nodes = nodes.into_map();
    progress::update(workflow.slot("status"), &mut nodes);
    workflow.set_or_unset("status.nodes", nodes);
    let Some(after) = ctx.replace(target, workflow) else { return };
    ctx.saw("status.progress", after.text("status.progress"));
    report_nodes(ctx, target, &before, &after);
    give_reasons(ctx, reasons, !Rc::ptr_eq(&before, &after));
    cleanup::collect_pods(ctx, &after);
}

/// Emits an event for each node whose phase changed. One that ended unseen is first reported as Running.
fn report_nodes(ctx: &mut Context, target: &ObjectRef, before: &Value, after: &Value) {
    let earlier = before.at("status.nodes");
    let mut changed: Vec<_> =
        after.entries("status.nodes").map(|(id, node)| (node, earlier[id].text("phase"))).collect();
    changed.retain(|(node, was)| node.text("phase") != *was);
    changed.sort_by_key(|(node, _)| (node.text("startedAt"), node.text("name")));
    for (node, was) in changed {
        let phase = node.text("phase");
        let skipped_running = is_completed(phase) && matches!(was, "" | "Pending");
        let is_reported = !was.is_empty() || phase == "Running" || is_completed(phase);
        let detail = if node.has("message") { format!(": {}", node.text("message")) } else { String::new() };
        for phase in skipped_running.then_some("Running").into_iter().chain(is_reported.then_some(phase)) {
            let (reason, message) =
                (format!("WorkflowNode{phase}"), format!("{phase} node {}{detail}", node.text("name")));
            if matches!(phase, "Running" | "Succeeded") {
                ctx.event(target, &reason, message);
            } else {
                ctx.warning(target, &reason, message);
            }
        }
    }
}

/// Gives the reasons in order, folding the many that a loop makes. The weightiest is announced if anything changed.
fn give_reasons(ctx: &mut Context, reasons: Vec<WorkflowReason>, changed: bool) {
    let (mut kept, mut folded) = (Vec::<WorkflowReason>::new(), 0);
    for reason in reasons {
        if kept.contains(&reason) {
            continue;
        }
        let alike = kept
            .iter()
            .filter(|other| discriminant(*other) == discriminant(&reason) && other.weight() == reason.weight());
        if alike.count() < REASONS_PER_KIND {
            kept.push(reason);
        } else {
            folded += 1;
        }
    }
    let mut heaviest = kept.iter().map(WorkflowReason::weight).max().filter(|weight| changed && *weight > 0);
    for reason in kept {
        if heaviest.take_if(|weight| *weight == reason.weight()).is_some() {
            ctx.announce(reason)
        } else {
            ctx.explain(reason)
        }
    }
    if folded > 0 {
        ctx.explain(WorkflowReason::MoreAlike { count: folded });
    }
}
