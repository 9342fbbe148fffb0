//! Kubernetes' Job controller: runs pods until enough have succeeded or too many have failed.
//!
//! Upstream: `syncJob`, `trackJobStatusAndRemoveFinalizers` in `pkg/controller/job/job_controller.go`; `processJob` in
//! `pkg/controller/ttlafterfinished`.

mod ending;
mod korean;
mod manage;
mod reason;

use std::rc::Rc;

use sai_kinds::job::{FAILURE_TARGET, SUSPENDED, TRACKING};
use sai_kinds::pod::{self, PodPhase};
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
        // Argo CD ends a Job by writing this condition.
        let is_doomed = write.changes(|job: &Job| job.status().conditions().of_type(FAILURE_TARGET));
        if write.changes(|job: &Job| job.spec()) || is_doomed && !Job::of(write.latest()).has_ended() {
            wake.push(write.object.clone());
        }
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
        let was_counted = |before: &Pod| is_tracked(before) || is_stopping(before);
        let is_concerned = write.before.as_deref().map(Pod::of).is_some_and(was_counted) || pod.controller().is_none();
        if is_concerned && (pods::changes_standing(write) || write.changes(|pod: &Pod| pod.status())) {
            pods::wake_claimants(write, store, Job::KIND, |job| Job::of(job).spec().selector(), wake);
        }
    }
}

fn is_tracked(pod: &Pod) -> bool {
    pod.metadata().finalizers().contains(TRACKING)
}

fn is_stopping(pod: &Pod) -> bool {
    pod.is_terminating() && !pod::is_finished(pod.json())
}

/// One reconcile.
struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    /// A copy, which is stored at the end.
    job: Job,
    /// Oldest first.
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
    let mut pass = Pass { ctx, target, job: Job::clone(&job), active: Vec::new() };
    pass.sync();
    let Some(job) = pass.ctx.replace(target, pass.job).map(Job::shared) else { return };
    if !job.has_ended() {
        return;
    }
    manage::forget_backoff(ctx, &job);
    if let Some(seconds) = job.spec().ttl_seconds_after_finished() {
        // Whoever waits for the Job sees its end before it can go.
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
            // A finalizer may keep it, and whoever set that is waiting for its end.
            if !self.conclude() {
                self.ctx.explain(pods::PodSetReason::Deleting);
            }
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
        let terminating = self.terminating();
        let status = self.job.status_mut().set_active(pods::counted(self.active.len()));
        status.set_ready(ready as i64).set_terminating(terminating as i64);
    }

    fn terminating(&self) -> usize {
        self.ctx.store().cohorts_of(self.job.json()).map(|cohort| cohort.terminating()).sum()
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
        let tracked = pods::owned(self.ctx, &self.job).into_iter().filter(|pod| is_tracked(pod));
        let (ended, active): (Vec<_>, Vec<_>) =
            tracked.partition(|pod| pod::is_finished(pod.json()) || pod.is_terminating());
        self.active = active;
        let succeeded = ended.iter().filter(|pod| pod.status().phase() == Some(PodPhase::Succeeded)).count() as i64;
        let totals = (self.succeeded() + succeeded, self.failed() + ended.len() as i64 - succeeded);
        self.job.status_mut().set_succeeded(omit_empty(totals.0)).set_failed(omit_empty(totals.1));
        for pod in ended {
            self.note_for_backoff(&pod);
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
}
