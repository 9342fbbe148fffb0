//! What is cleared away, and when: pods by `podGC`, artifacts by `artifactGC`, and the Workflow by `ttlStrategy`.
//!
//! Upstream: `queuePodsForCleanup` in `workflow/controller/pod_cleanup.go`; `workflow/controller/artifact_gc.go`; `ttl`
//! in `workflow/gccontroller/gc_controller.go`.

use std::rc::Rc;

use sai_kinds::pod::PodPhase;
use sai_kinds::views::{Artifact, Node, Pod, Workflow, WorkflowSpec};
use sai_kinds::workflow::{ArtifactGc, NodeType, PodGc, WorkflowPhase, keys};
use sai_kinds::{ObjectRef, selector};

use super::locks;
use super::memo::{Memo, Pods};
use super::operation::Operation;
use super::parameters::seconds;
use crate::cluster::Context;
use crate::reason::workflow::{LockEvent, LockReason, StorageReason, WorkflowReason};

const DEFAULT_DELAY_SECONDS: i64 = 5;

fn explain(ctx: &mut Context, reason: StorageReason) {
    ctx.explain(WorkflowReason::Storage(reason));
}

/// Labels or deletes the pods whose nodes are done, and keeps the others open. Says whether it deleted any.
pub(super) fn collect_pods(ctx: &mut Context, workflow: &Workflow, pods: &mut Pods) -> bool {
    let (rule, status) = (workflow.running_spec().pod_gc(), workflow.status());
    let delay = seconds(rule.delete_delay_duration()).ok().flatten().unwrap_or(DEFAULT_DELAY_SECONDS);
    let mut deleted = 0;
    pods.open.retain(|id, address| {
        let Some(node) = status.nodes().get(id).filter(|node| node.is_final()) else { return true };
        let pod = ctx.get(address).map(Pod::shared);
        let Some(pod) = pod.filter(|pod| !pod.is_terminating()) else { return false };
        let labels = pod.metadata().labels();
        let doomed_since = match rule.strategy() {
            _ if rule.has_label_selector() && !selector::selects(rule.label_selector().json(), labels.json()) => None,
            Some(PodGc::OnPodCompletion) => node.finished_at(),
            Some(PodGc::OnPodSuccess) if pod.status().phase() == Some(PodPhase::Succeeded) => node.finished_at(),
            Some(PodGc::OnWorkflowCompletion) => status.finished_at(),
            Some(PodGc::OnWorkflowSuccess) if status.phase() == Some(WorkflowPhase::Succeeded) => status.finished_at(),
            _ => None,
        };
        match doomed_since.map(|since| since + delay) {
            Some(due) if ctx.now() >= due => {
                ctx.delete(address);
                deleted += 1;
                return false;
            }
            Some(due) => ctx.wake_at(due),
            None => {}
        }
        if labels.get(keys::COMPLETED) != Some("true") {
            ctx.update(address, |pod| Pod::of_mut(pod).metadata_mut().labels_mut().insert(keys::COMPLETED, "true"));
        }
        doomed_since.is_some()
    });
    if deleted > 0 {
        explain(ctx, StorageReason::PodsCollected { strategy: rule.strategy_text().to_owned(), count: deleted });
    }
    deleted > 0
}

/// For how long after its end a Workflow is kept. Its own `ttlStrategy` replaces that of its template whole.
fn time_to_live(workflow: &Workflow) -> Option<i64> {
    let rule = workflow.spec().ttl_strategy().present().unwrap_or(workflow.running_spec().ttl_strategy());
    let by_result = match workflow.status().phase() {
        Some(WorkflowPhase::Succeeded) => rule.seconds_after_success(),
        Some(WorkflowPhase::Failed) => rule.seconds_after_failure(),
        _ => None,
    };
    by_result.or(rule.seconds_after_completion())
}

/// Says whether anything was, or is still to be, cleared away.
pub(super) fn after_completion(ctx: &mut Context, target: &ObjectRef, workflow: &Workflow) -> bool {
    let mut pods = Pods::default();
    ctx.store().owned_by(workflow.json(), Pod::KIND).iter().for_each(|pod| pods.add(Pod::of(pod)));
    let deleted_pods = collect_pods(ctx, workflow, &mut pods);
    let Some((seconds, finished)) = time_to_live(workflow).zip(workflow.status().finished_at()) else {
        return deleted_pods;
    };
    // The controller deletes a moment late, so that whoever watches the Workflow sees it end.
    let due = finished + seconds.max(1);
    if ctx.now() < due {
        ctx.wake_at(due);
        explain(ctx, StorageReason::Expires { seconds });
    } else {
        ctx.delete(target);
        ctx.announce(WorkflowReason::Storage(StorageReason::Expired { seconds }));
    }
    true
}

pub(super) fn revisit(ctx: &mut Context, target: &ObjectRef, workflow: &Workflow) {
    // Somebody else may have written its end.
    let_go(ctx, target);
    if !after_completion(ctx, target, workflow) {
        ctx.explain(WorkflowReason::AlreadyFinished {
            phase: workflow.status().phase().unwrap_or(WorkflowPhase::Error),
        });
    }
}

fn let_go(ctx: &mut Context, target: &ObjectRef) {
    Memo::forget(ctx, target);
    for (name, _) in locks::release(ctx, |holder| holder.workflow == *target) {
        let event = LockEvent::Released { waiters: ctx.cluster.locks[&name].queue.len() };
        ctx.explain(WorkflowReason::Lock(LockReason { lock: name.to_string(), node: None, event }));
    }
}

pub(super) fn after_deletion(ctx: &mut Context, target: &ObjectRef) {
    explain(ctx, StorageReason::WorkflowGone);
    let_go(ctx, target);
    let before = ctx.cluster.artifacts.len();
    Rc::make_mut(&mut ctx.cluster.artifacts)
        .retain(|_, stored| !(stored.goes_with_workflow && stored.workflow == *target));
    let count = before - ctx.cluster.artifacts.len();
    if count > 0 {
        explain(ctx, StorageReason::ArtifactsCollected { count });
    }
}

/// An artifact's own strategy, or else its Workflow's.
pub(crate) fn artifact_gc(artifact: &Artifact, spec: &WorkflowSpec) -> ArtifactGc {
    artifact.artifact_gc().strategy().or(spec.artifact_gc().strategy()).unwrap_or(ArtifactGc::Never)
}

pub(super) fn has_artifact_gc(workflow: &Workflow) -> bool {
    let mut outputs = workflow.status().nodes().values().flat_map(|node| node.outputs().artifacts());
    outputs.any(|artifact| artifact_gc(artifact, workflow.running_spec()) != ArtifactGc::Never)
}

impl Operation<'_, '_> {
    /// The real controller starts a pod for this. Here the artifacts go as the Workflow ends.
    pub fn mark_collected_artifacts(&mut self) {
        let spec = self.spec.clone();
        let is_due = |it: &Artifact| !it.deleted() && artifact_gc(it, &spec) == ArtifactGc::OnWorkflowCompletion;
        let has_due = |node: &&Node| node.is(NodeType::Pod) && node.outputs().artifacts().iter().any(is_due);
        let ids: Vec<String> = self.nodes.all().filter(has_due).map(|node| node.id().to_owned()).collect();
        let repository = self.workflow.status().artifact_repository_ref().artifact_repository().to_location();
        let mut urls = Vec::new();
        for id in ids {
            self.nodes.edit(&id, |node| {
                for artifact in node.outputs_mut().artifacts_mut().iter_mut().filter(|it| is_due(it)) {
                    urls.extend(artifact.set_deleted(true).within(&repository).map(|located| located.url()));
                }
            });
        }
        if !urls.is_empty() {
            urls.iter().for_each(|url| _ = Rc::make_mut(&mut self.ctx.cluster.artifacts).remove(url));
            self.say(WorkflowReason::Storage(StorageReason::ArtifactsCollected { count: urls.len() }));
        }
    }
}
