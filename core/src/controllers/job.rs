//! Kubernetes' Job controller: runs pods until enough have succeeded or too many have failed.

use std::rc::Rc;

use sai_kinds::{ObjectRef, owner_references, pod};
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::ControllerSpec;
use super::batch_pod;
use crate::api::unsimulated_fields;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::korean::Korean;
use crate::limits::{MAX_PODS_PER_SET, MAX_RETRY_ATTEMPTS};
use crate::reason::batch::BatchReason;
use crate::step::Notice;
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "job",
    kind: "Job",
    component: "job-controller",
    korean: "잡 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec =
    ControllerSpec { is_news: |_| false, ..ControllerSpec::new(CONTROLLER, watch, reconcile) };

/// A pod carries this until its end has been counted.
const TRACKING: &str = "batch.kubernetes.io/job-tracking";

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == "Job" && write.after.is_none() {
        wake.extend(store.dependents(write.latest()).filter(|pod| is_tracked(pod)).map(|pod| ObjectRef::of(pod)));
    } else if write.changed("metadata.ownerReferences") && is_tracked(write.latest()) && write.owner("Job").is_none() {
        wake.push(write.object.clone());
    } else if write.object.kind == "Job" && write.changed("spec") {
        wake.push(write.object.clone());
    } else if write.before.as_ref().is_some_and(|before| is_tracked(before))
        && (write.changed("status") || write.changed("metadata.deletionTimestamp"))
    {
        wake.extend(write.owner("Job"));
    }
}

fn is_tracked(pod: &Value) -> bool {
    pod.items("metadata.finalizers").iter().any(|finalizer| finalizer == TRACKING)
}

fn statuses(pod: &Value) -> impl Iterator<Item = &Value> {
    pod.items("status.initContainerStatuses").iter().chain(pod.items("status.containerStatuses"))
}

fn count(job: &Value, field: &str) -> i64 {
    job.at("status").int(field).unwrap_or(0).clamp(0, i64::from(i32::MAX))
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    // Upstream's `syncOrphanPod`: no Job is left to count this pod.
    if target.kind == "Pod" {
        ctx.drop_finalizer(target, TRACKING);
        return ctx.explain(BatchReason::PodOrphaned);
    }
    let Some(mut job) = ctx.get(target).as_deref().cloned() else { return };
    if ["Complete", "Failed"].iter().any(|kind| job.condition(kind).text("status") == "True") {
        return ctx.explain(BatchReason::JobAlreadyEnded);
    }
    let pods = ctx.store().owned_by(&job, "Pod");
    ctx.work += pods.len();
    let mut active = count_endings(ctx, &mut job, &pods);
    if job.flag("spec.suspend") {
        ctx.explain(BatchReason::JobSuspended);
        delete(ctx, &mut active);
        job.unset("status.startTime");
    } else if !ctx.may_ignore_fields("Job", &unsimulated_fields(&job)) {
        // It has asked, and neither starts a pod nor ends until it is answered.
    } else if conclude(ctx, target, &mut job, &active) {
        delete(ctx, &mut active);
    } else {
        create_pods(ctx, target, &job, &pods, &mut active);
    }
    job.set_or_unset("status.active", active.len());
    job.set("status.ready", active.iter().filter(|pod| pod::is_serving(pod)).count());
    ctx.replace(target, job);
}

/// Adds the pods that have ended to the Job's counts, and returns the others. A deleted pod has failed.
fn count_endings(ctx: &mut Context, job: &mut Value, pods: &[Rc<Value>]) -> Vec<Rc<Value>> {
    let tracked = pods.iter().filter(|pod| is_tracked(pod)).cloned();
    let (ended, active): (Vec<_>, Vec<_>) = tracked.partition(|pod| pod::is_finished(pod) || pod.is_terminating());
    let succeeded = ended.iter().filter(|pod| pod.text("status.phase") == "Succeeded").count() as i64;
    let failed = (count(job, "active") - active.len() as i64 - succeeded).max(0);
    job.set_or_unset("status.succeeded", count(job, "succeeded") + succeeded);
    job.set_or_unset("status.failed", count(job, "failed") + failed);
    for pod in ended {
        batch_pod::inherit_assumptions(job, &pod);
        ctx.update(&ObjectRef::of(&pod), |pod| drop(pod.unset("metadata.finalizers")));
    }
    active
}

fn delete(ctx: &mut Context, active: &mut Vec<Rc<Value>>) {
    for pod in active.drain(..).map(|pod| ObjectRef::of(&pod)) {
        ctx.update(&pod, |pod| drop(pod.unset("metadata.finalizers")));
        ctx.delete(&pod);
    }
}

/// Ends the Job if it is done or has failed, and says whether it did.
fn conclude(ctx: &mut Context, target: &ObjectRef, job: &mut Value, active: &[Rc<Value>]) -> bool {
    let now = ctx.now();
    let started = job.time("status.startTime").unwrap_or(now);
    job.set("status.startTime", started);
    let (succeeded, failed) = (count(job, "succeeded"), count(job, "failed"));
    let limit = job.int("spec.backoffLimit").unwrap_or(6);
    let restarts = active.iter().flat_map(|pod| statuses(pod)).filter_map(|status| status.int("restartCount"));
    let restarts = restarts.fold(0, i64::saturating_add);
    let allowed = job.int("spec.activeDeadlineSeconds");
    let deadline = allowed.and_then(|seconds| ctx.cluster.deadline(target, started, seconds));
    ctx.saw("status.failed", failed);
    ctx.saw("spec.backoffLimit", limit);
    let (kinds, reason, message) = if failed > limit || restarts >= limit.max(1) {
        ctx.announce(BatchReason::JobGaveUp { failures: failed.max(restarts), limit });
        (["FailureTarget", "Failed"], "BackoffLimitExceeded", "Job has reached the specified backoff limit")
    } else if let Some(seconds) = allowed.filter(|_| deadline.is_some_and(|deadline| now >= deadline)) {
        ctx.announce(BatchReason::JobDeadline { seconds });
        (["FailureTarget", "Failed"], "DeadlineExceeded", "Job was active longer than specified deadline")
    } else if active.is_empty() && succeeded >= job.int("spec.completions").unwrap_or(1) {
        ctx.announce(BatchReason::JobComplete { succeeded });
        (["SuccessCriteriaMet", "Complete"], "CompletionsReached", "Reached expected number of succeeded pods")
    } else {
        deadline.into_iter().for_each(|deadline| ctx.wake_at(deadline));
        return false;
    };
    for kind in kinds {
        let mut condition = object([("type", kind.into()), ("status", "True".into()), ("reason", reason.into())]);
        condition.set("message", message);
        condition.set("lastProbeTime", now);
        condition.set("lastTransitionTime", now);
        job.push("status.conditions", condition);
    }
    if kinds.contains(&"Complete") {
        job.set("status.completionTime", now);
        ctx.event(target, "Completed", "Job completed");
    } else {
        job.set_or_unset("status.failed", failed + active.len() as i64);
        ctx.warning(target, reason, message);
    }
    true
}

fn create_pods(ctx: &mut Context, target: &ObjectRef, job: &Value, pods: &[Rc<Value>], active: &mut Vec<Rc<Value>>) {
    let (succeeded, failed) = (count(job, "succeeded"), count(job, "failed"));
    let parallelism = job.int("spec.parallelism").unwrap_or(1).max(0);
    // With no `completions`, one success tells the Job that the work is done.
    let remaining = match job.int("spec.completions") {
        Some(completions) => completions.saturating_sub(succeeded).max(0),
        None => parallelism * i64::from(succeeded == 0),
    };
    let lacking = parallelism.min(remaining) - active.len() as i64;
    if lacking <= 0 {
        return ctx.explain(BatchReason::JobWaiting { active: active.len(), succeeded });
    }
    if failed >= MAX_RETRY_ATTEMPTS as i64 {
        return ctx.hold(Notice::limit(BatchReason::EndlessRestarts.korean()));
    }
    if parallelism.min(remaining) > MAX_PODS_PER_SET as i64 {
        return ctx.hold(Notice::limit(BatchReason::JobTooWide { pods: parallelism.min(remaining) }.korean()));
    }
    let finished = pods.iter().rev().filter(|pod| pod::is_finished(pod));
    let streak: Vec<_> = finished.take_while(|pod| pod.text("status.phase") == "Failed").collect();
    let seconds = batch_pod::backoff_seconds(streak.len() as i64, 600);
    let last_failure = streak
        .iter()
        .flat_map(|pod| statuses(pod))
        .filter_map(|status| status.time("state.terminated.finishedAt"))
        .max();
    if let Some(until) = last_failure.map(|time| time + seconds).filter(|until| ctx.now() < *until) {
        ctx.explain(BatchReason::JobBackingOff { failed, limit: job.int("spec.backoffLimit").unwrap_or(6), seconds });
        return ctx.wake_at(until);
    }
    ctx.explain(BatchReason::JobPodsCreated { count: lacking, failed });
    for _ in 0..lacking {
        let Ok(pod) = ctx.create(new_pod(job)) else { break };
        ctx.event(target, "SuccessfulCreate", format!("Created pod: {}", pod.name()));
        active.push(pod);
    }
}

fn new_pod(job: &Value) -> Value {
    let template = job.at("spec.template");
    let metadata = object([
        ("generateName", format!("{}-", job.name()).into()),
        ("namespace", job.namespace().into()),
        ("labels", template.at("metadata.labels").clone()),
        ("annotations", template.at("metadata.annotations").clone()),
        ("ownerReferences", owner_references(job)),
        ("finalizers", vec![TRACKING].into()),
    ]);
    let spec = template.at("spec").clone();
    let mut pod = object([("apiVersion", "v1".into()), ("kind", "Pod".into()), ("metadata", metadata), ("spec", spec)]);
    for prefix in ["", "batch.kubernetes.io/"] {
        pod.set_label(&format!("{prefix}job-name"), job.name());
        pod.set_label(&format!("{prefix}controller-uid"), job.uid());
    }
    pod.set("status.phase", "Pending");
    pod
}
