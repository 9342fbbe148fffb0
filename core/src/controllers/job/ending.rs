//! When a Job has succeeded or failed. It says so at once, and ends when its last pod has stopped.
//!
//! Upstream: `syncJob`, `enactJobFinished` in `pkg/controller/job/job_controller.go`.

use sai_kinds::job::{COMPLETE, FAILED, FAILURE_TARGET, SUCCESS_CRITERIA_MET};
use sai_kinds::pod::{self, RestartPolicy};
use sai_kinds::views::{Condition, omit_empty};

use super::{JobReason, Pass};

impl Pass<'_, '_> {
    /// The condition that has decided how it ends, if one has.
    fn verdict(&self) -> Option<&Condition> {
        let mut conditions = self.job.status().conditions().iter();
        conditions.find(|it| it.is_true() && [FAILURE_TARGET, SUCCESS_CRITERIA_MET].contains(&it.type_()))
    }

    /// Takes a Job that is done or has failed towards its end, and says whether it is one.
    pub(super) fn conclude(&mut self) -> bool {
        let was_decided = self.verdict().is_some();
        if !was_decided {
            self.decide();
        }
        let Some(verdict) = self.verdict().cloned() else { return false };
        let (has_failed, reason, message) = (verdict.type_() == FAILURE_TARGET, verdict.reason(), verdict.message());
        let failed = self.failed() + self.active.len() as i64;
        self.job.status_mut().set_failed(omit_empty(failed));
        self.delete_pods(self.active.len());
        let pods = self.terminating();
        if pods > 0 {
            self.ctx.explain(JobReason::AwaitsPods { pods });
            return true;
        }
        let ending = if has_failed { FAILED } else { COMPLETE };
        if was_decided {
            self.ctx.announce(JobReason::PodsGone { ending });
        }
        self.set_condition(ending, true, reason, message);
        if has_failed {
            self.ctx.warning(self.target, reason, message);
        } else {
            self.job.status_mut().set_completion_time(self.ctx.now());
            self.ctx.event(self.target, "Completed", "Job completed");
        }
        true
    }

    fn decide(&mut self) {
        let (now, spec) = (self.ctx.now(), self.job.spec());
        let (succeeded, failed, limit) = (self.succeeded(), self.failed(), self.backoff_limit());
        let allowed = spec.active_deadline_seconds().filter(|_| !spec.suspend());
        let since = self.job.status().start_time().unwrap_or(now);
        let deadline = allowed.and_then(|seconds| self.ctx.cluster.deadline(self.target, since, seconds));
        let is_done = self.active.is_empty() && succeeded >= spec.completions().unwrap_or(1);
        self.ctx.saw("status.failed", failed);
        self.ctx.saw("spec.backoffLimit", limit);
        let (kind, reason, message) = if failed > limit || self.restarts() >= limit.max(1) {
            self.ctx.announce(JobReason::GaveUp { failures: failed.max(self.restarts()), limit });
            (FAILURE_TARGET, "BackoffLimitExceeded", "Job has reached the specified backoff limit")
        } else if let Some(seconds) = allowed.filter(|_| deadline.is_some_and(|deadline| now >= deadline)) {
            self.ctx.announce(JobReason::Deadline { seconds });
            (FAILURE_TARGET, "DeadlineExceeded", "Job was active longer than specified deadline")
        } else if is_done {
            self.ctx.announce(JobReason::Complete { succeeded });
            (SUCCESS_CRITERIA_MET, "CompletionsReached", "Reached expected number of succeeded pods")
        } else {
            return deadline.into_iter().for_each(|deadline| self.ctx.wake_at(deadline));
        };
        self.set_condition(kind, true, reason, message);
    }

    fn restarts(&self) -> i64 {
        let restarted = self.active.iter().filter(|pod| pod.spec().restart_policy() == Some(RestartPolicy::OnFailure));
        restarted
            .flat_map(|pod| pod::statuses(pod))
            .filter_map(|status| status.restart_count())
            .fold(0, i64::saturating_add)
    }
}
