//! The Argo Workflows controller.
//!
//! A reconcile reads the pods into `status.nodes`, then walks down from the entrypoint and starts whatever may start.
//! Apart from the queues of its locks, all that it needs is in the Workflow. [`memo`] only spares it work.
//!
//! Upstream (v4.1.2): `processNextItem` in `workflow/controller/controller.go`.

mod agenda;
mod artifacts;
mod claims;
mod cleanup;
mod daemons;
mod dag;
mod dag_verdict;
mod execute;
mod globals;
mod hooks;
mod http;
pub(crate) mod humanize;
mod index;
mod interrupt;
mod json_text;
mod lifecycle;
mod lock_status;
mod locks;
mod loops;
mod members;
mod memo;
mod memoize;
pub(crate) mod nodes;
mod operation;
mod outputs;
mod parameters;
mod pod_build;
mod pod_status;
mod pods;
mod progress;
mod report;
mod retry;
mod scope;
mod stand_in;
mod start;
mod steps;
mod submit;
mod suspend;
mod task_graph;
mod templates;
mod throttle;
mod unknowns;
pub(crate) mod validate;

use sai_kinds::ObjectRef;
use sai_kinds::views::{ConfigMap, Pod, Workflow};
use sai_kinds::workflow::keys;
use sai_lang::allowance::Allowance;

use super::spec::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::limits::MAX_WORKFLOW_BYTES;
use crate::store::Store;
pub(crate) use cleanup::artifact_gc;
pub(crate) use lifecycle::{WorkflowCondition, set_condition};
use operation::Operation;
pub(crate) use submit::{SubmitError, from_template, override_parameters, preview, spell_parameters_as_text, submit};
pub(crate) use suspend::settle_supplied_outputs;
pub(crate) use templates::Library;
pub(crate) use unknowns::is_looped_over;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "workflows",
    kind: "Workflow",
    component: "workflow-controller",
    korean: "워크플로 컨트롤러",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    lag_seconds: 1,
    listen: locks::listen,
    hears_of_deletion: true,
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

/// Where the controller runs, and keeps its caches.
const OWN_NAMESPACE: &str = "argo";
/// The real controller's bound on templates that call templates.
const MAX_CALL_DEPTH: usize = 100;

/// A WorkflowTemplate is not watched: a change to one is met only when something else wakes the Workflow.
fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if let Some(workflow) = Workflow::cast(write.latest()) {
        let concerns = match write.after {
            _ if !workflow.is_completed() => true,
            Some(_) => write.before.as_deref().is_none_or(|before| Workflow::of(before).spec() != workflow.spec()),
            None => cleanup::has_artifact_gc(workflow),
        };
        wake.extend(concerns.then(|| write.object.clone()));
    } else if let Some(pod) = Pod::cast(write.latest()) {
        let is_running = |owner: &ObjectRef| store.get(owner).is_some_and(|found| !Workflow::of(found).is_completed());
        if pod.label(keys::COMPLETED) != Some("true") {
            wake.extend(write.owner(Workflow::KIND).filter(is_running));
        }
    } else if ConfigMap::cast(write.latest()).is_some() {
        wake.extend(locks::users_of(&write.object, store));
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    // A lock's notices carry nothing but the wake-up and its cause.
    while ctx.receive().is_some() {}
    let Some(workflow) = ctx.get(target).map(Workflow::shared) else {
        return cleanup::after_deletion(ctx, target);
    };
    ctx.saw("status.phase", workflow.status().phase().map_or("-", |phase| phase.as_str()));
    if workflow.is_completed() {
        return cleanup::revisit(ctx, target, &workflow);
    }
    let allowance = Allowance::new(MAX_WORKFLOW_BYTES);
    let mut operation = Operation::new(ctx, target, workflow, &allowance);
    operation.operate();
    operation.persist();
}
