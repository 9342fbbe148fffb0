//! Kubernetes' Job controller: runs pods until enough have succeeded or too many have failed.
//!
//! Upstream: `syncJob`, `trackJobStatusAndRemoveFinalizers` in `pkg/controller/job/job_controller.go`; `processJob` in
//! `pkg/controller/ttlafterfinished`.

mod korean;
mod manage;
mod reason;

use std::rc::Rc;

use sai_kinds::job::{COMPLETE, FAILED, SUSPENDED, TRACKING};
use sai_kinds::pod::{self, PodPhase, RestartPolicy};
use sai_kinds::views::{Job, Pod, omit_empty};
use sai_kinds::{ObjectRef, support};

pub use self::reason::JobReason;
use super::{ControllerSpec, batch_pod, pods};
use crate::cluster::{Cascade, Context, Write};
use crate::controller::{Controller, Identity};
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

const DEFAULT_BACKOFF_LIMIT: i64 = 6;

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == Job::KIND {
        wake.extend(write.changes(|job: &Job| job.spec()).then(|| write.object.clone()));
        if write.after.is_none() {
            let dependents = store.dependents(write.latest()).map(|pod| Pod::of(pod));
            wake.extend(dependents.filter(|pod| is_tracked(pod)).map(|pod| pod.reference()));
        }
    } else if write.object.kind == Pod::KIND {
        let pod = Pod::of(write.latest());
        if is_tracked(pod)
            && write.owner(Job::KIND).is_none()
            && write.changes(|pod: &Pod| pod.metadata().owner_references())
        {
            wake.push(write.object.clone());
        }
        let is_concerned = write.before.as_deref().map(Pod::of).is_some_and(is_tracked) || pod.controller().is_none();
        if is_concerned && (pods::changes_standing(write) || write.changes(|pod: &Pod| pod.status())) {
            pods::wake_claimants(write, store, Job::KIND, |job| Job::of(job).spec().selector(), wake);
        }
    }
}

fn is_tracked(pod: &Pod) -> bool {
    pod.metadata().finalizers().contains(TRACKING)
}

/// One reconcile.
struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    /// A copy, which is stored at the end.
    job: Job,
    /// Oldest first.
    pods: Vec<Rc<Pod>>,
    active: Vec<Rc<Pod>>,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    // Upstream's `syncOrphanPod`: no Job is left to count this pod.
    if target.kind == Pod::KIND {
        ctx.drop_finalizer(target, TRACKING);
        return ctx.explain(JobReason::PodOrphaned);
    }
    let Some(job) = ctx.get(target).map(Job::shared) else { return };
    ctx.forget_needs();
    if job.has_ended() {
        return expire(ctx, target, &job);
    }
    for adopted in pods::claim(ctx, &job, job.spec().selector(), |_| true) {
        ctx.update(&adopted, |pod| {
            let pod = Pod::of_mut(pod);
            if !is_tracked(pod) {
                pod.metadata_mut().finalizers_mut().push(TRACKING);
            }
        });
    }
    let pods = pods::owned(ctx, &job);
    let mut pass = Pass { ctx, target, job: Job::clone(&job), pods, active: Vec::new() };
    pass.sync();
    let Some(job) = pass.ctx.replace(target, pass.job).map(Job::shared) else { return };
    if job.has_ended() && job.spec().has_ttl_seconds_after_finished() {
        // Whoever waits for the Job sees its end before it can go.
        let seconds = job.spec().ttl_seconds_after_finished().unwrap_or(0);
        ctx.wake_at(ctx.now() + seconds);
    }
}

fn expire(ctx: &mut Context, target: &ObjectRef, job: &Job) {
    let (Some(seconds), Some(ended)) = (job.spec().ttl_seconds_after_finished(), job.ending().last_transition_time())
    else {
        return ctx.explain(JobReason::AlreadyEnded);
    };
    if ctx.now() < ended + seconds {
        ctx.explain(JobReason::AlreadyEnded);
        return ctx.wake_at(ended + seconds);
    }
    ctx.announce(JobReason::Expired { seconds });
    ctx.delete_with(target, Cascade::Foreground);
}

impl Pass<'_, '_> {
    fn sync(&mut self) {
        self.count_endings();
        if self.job.is_terminating() {
            self.ctx.explain(pods::PodSetReason::Deleting);
        } else if !self.job.spec().suspend()
            && !self.ctx.may_ignore_fields(Job::KIND, &support::unsimulated_fields(self.job.json()))
        {
            // It has asked, and neither starts a pod nor ends until it is answered.
        } else {
            self.note_suspension();
            if !self.conclude() {
                self.manage();
            }
        }
        let ready = self.active.iter().filter(|pod| pod::is_serving(pod.json())).count();
        self.job.status_mut().set_active(pods::counted(self.active.len())).set_ready(ready as i64);
    }

    fn succeeded(&self) -> i64 {
        self.job.status().succeeded().unwrap_or(0)
    }

    fn failed(&self) -> i64 {
        self.job.status().failed().unwrap_or(0)
    }

    fn backoff_limit(&self) -> i64 {
        self.job.spec().backoff_limit().unwrap_or(DEFAULT_BACKOFF_LIMIT)
    }

    /// Adds the pods that have ended to the Job's counts, and lets them go. A pod that somebody deleted has failed.
    fn count_endings(&mut self) {
        let tracked = self.pods.iter().filter(|pod| is_tracked(pod)).cloned();
        let (ended, active): (Vec<_>, Vec<_>) =
            tracked.partition(|pod| pod::is_finished(pod.json()) || pod.is_terminating());
        self.active = active;
        let succeeded = ended.iter().filter(|pod| pod.status().phase() == Some(PodPhase::Succeeded)).count() as i64;
        let totals = (self.succeeded() + succeeded, self.failed() + ended.len() as i64 - succeeded);
        self.job.status_mut().set_succeeded(omit_empty(totals.0)).set_failed(omit_empty(totals.1));
        for pod in ended {
            batch_pod::inherit_assumptions(self.job.json_mut(), pod.json());
            self.ctx.drop_finalizer(&pod.reference(), TRACKING);
        }
    }

    /// The deadline does not run during a suspension, and starts afresh after it.
    fn note_suspension(&mut self) {
        let (is_suspended, now) = (self.job.spec().suspend(), self.ctx.now());
        let status = self.job.status_mut();
        let was_suspended = status.conditions().is_true(SUSPENDED);
        if !is_suspended && (was_suspended || !status.has_start_time()) {
            status.set_start_time(now);
        }
        if is_suspended != was_suspended {
            let (event, reason, message) = match is_suspended {
                true => ("Suspended", "JobSuspended", "Job suspended"),
                false => ("Resumed", "JobResumed", "Job resumed"),
            };
            self.set_condition(SUSPENDED, is_suspended, reason, message);
            self.ctx.event(self.target, event, message);
        }
    }

    fn set_condition(&mut self, kind: &str, is_true: bool, reason: &str, message: &str) {
        let mut condition = pods::condition(kind, is_true, reason, message, self.ctx.now());
        condition.set_last_probe_time(self.ctx.now());
        pods::set_condition(self.job.status_mut().conditions_mut(), condition);
    }

    fn restarts(&self) -> i64 {
        let restarted = self.active.iter().filter(|pod| pod.spec().restart_policy() == Some(RestartPolicy::OnFailure));
        restarted
            .flat_map(|pod| pod::statuses(pod))
            .filter_map(|status| status.restart_count())
            .fold(0, i64::saturating_add)
    }

    /// Ends the Job if it is done or has failed, and says whether it did.
    fn conclude(&mut self) -> bool {
        let (now, spec) = (self.ctx.now(), self.job.spec());
        let (succeeded, failed, limit) = (self.succeeded(), self.failed(), self.backoff_limit());
        let allowed = spec.active_deadline_seconds().filter(|_| !spec.suspend());
        let since = self.job.status().start_time().unwrap_or(now);
        let deadline = allowed.and_then(|seconds| self.ctx.cluster.deadline(self.target, since, seconds));
        let is_done = self.active.is_empty() && succeeded >= spec.completions().unwrap_or(1);
        self.ctx.saw("status.failed", failed);
        self.ctx.saw("spec.backoffLimit", limit);
        if failed > limit || self.restarts() >= limit.max(1) {
            self.ctx.announce(JobReason::GaveUp { failures: failed.max(self.restarts()), limit });
            self.fail("BackoffLimitExceeded", "Job has reached the specified backoff limit");
        } else if let Some(seconds) = allowed.filter(|_| deadline.is_some_and(|deadline| now >= deadline)) {
            self.ctx.announce(JobReason::Deadline { seconds });
            self.fail("DeadlineExceeded", "Job was active longer than specified deadline");
        } else if is_done {
            self.ctx.announce(JobReason::Complete { succeeded });
            for kind in ["SuccessCriteriaMet", COMPLETE] {
                self.set_condition(kind, true, "CompletionsReached", "Reached expected number of succeeded pods");
            }
            self.job.status_mut().set_completion_time(now);
            self.ctx.event(self.target, "Completed", "Job completed");
        } else {
            deadline.into_iter().for_each(|deadline| self.ctx.wake_at(deadline));
            return false;
        }
        true
    }

    fn fail(&mut self, reason: &str, message: &str) {
        let failed = self.failed() + self.active.len() as i64;
        self.job.status_mut().set_failed(omit_empty(failed));
        self.delete_pods(self.active.len());
        for kind in ["FailureTarget", FAILED] {
            self.set_condition(kind, true, reason, message);
        }
        self.ctx.warning(self.target, reason, message);
    }
}
