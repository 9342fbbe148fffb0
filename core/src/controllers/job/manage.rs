//! How many pods a Job runs at a time, and how long it waits after one has failed.
//!
//! Upstream: `manageJob` in `pkg/controller/job/job_controller.go`; `getRemainingTime` in `backoff_utils.go`.

use sai_kinds::job::TRACKING;
use sai_kinds::pod::{self, PodPhase};
use sai_kinds::views::{Job, Pod};
use sai_lang::korean::Korean;
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::{JobReason, Pass};
use crate::cluster::Context;
use crate::controllers::pods;
use crate::limits::{MAX_PODS_PER_SET, MAX_RETRY_ATTEMPTS};
use crate::step::Notice;

const LONGEST_BACKOFF_SECONDS: i64 = 600;

fn memory_key(job: &Job) -> String {
    format!("job/{}", job.uid())
}

pub(super) fn forget_backoff(ctx: &mut Context, job: &Job) {
    let key = memory_key(job);
    if !ctx.recall(&key).is_null() {
        ctx.remember(&key, Value::Null);
    }
}

impl Pass<'_, '_> {
    pub(super) fn manage(&mut self) {
        let (spec, succeeded, active) = (self.job.spec(), self.succeeded(), self.active.len() as i64);
        let parallelism = spec.parallelism().unwrap_or(1).max(0);
        let wanted = match spec.completions() {
            _ if spec.suspend() => 0,
            Some(completions) => completions.saturating_sub(succeeded).clamp(0, parallelism),
            // With no `completions`, one success tells the Job that the work is done.
            None if succeeded > 0 => active,
            None => parallelism,
        };
        if spec.suspend() {
            self.ctx.explain(JobReason::Suspended);
        } else if active > wanted {
            self.ctx.explain(JobReason::Excess { count: active - wanted });
        } else if active == wanted {
            self.ctx.explain(JobReason::Waiting { active: self.active.len(), succeeded });
        }
        if active < wanted { self.create_pods(wanted) } else { self.delete_pods((active - wanted) as usize) }
    }

    /// Those that have come least far go first, and of equals the newest. They are not counted as failures.
    pub(super) fn delete_pods(&mut self, count: usize) {
        if (1..self.active.len()).contains(&count) {
            self.active.sort_by_key(|pod| {
                let ready = pod::ready_since(pod.json());
                (!pod::is_running(pod.json()), ready.is_none(), ready, pod::most_restarts(pod.json()))
            });
        }
        for pod in self.active.split_off(self.active.len() - count) {
            self.ctx.drop_finalizer(&pod.reference(), TRACKING);
            pods::delete(self.ctx, self.target, &pod);
        }
    }

    fn create_pods(&mut self, wanted: i64) {
        let failed = self.failed();
        if failed >= MAX_RETRY_ATTEMPTS as i64 {
            return self.ctx.hold(Notice::limit(JobReason::EndlessFailures.korean()));
        }
        if wanted > MAX_PODS_PER_SET as i64 {
            return self.ctx.hold(Notice::limit(JobReason::TooWide { pods: wanted }.korean()));
        }
        if let Some((until, seconds)) = self.backoff().filter(|(until, _)| self.ctx.now() < *until) {
            self.ctx.explain(JobReason::BackingOff { failed, limit: self.backoff_limit(), seconds });
            return self.ctx.wake_at(until);
        }
        let before = self.active.len();
        while (self.active.len() as i64) < wanted {
            let Ok(pod) = pods::create(self.ctx, self.target, self.new_pod()) else { break };
            self.active.push(pod);
        }
        if self.active.len() > before {
            self.ctx.explain(JobReason::PodsCreated { count: self.active.len() - before, failed });
        }
    }

    /// A deleted pod is gone by the next reconcile, so the failures since the last success are kept in memory.
    pub(super) fn note_for_backoff(&mut self, ended: &Pod) {
        if ended.status().phase() == Some(PodPhase::Succeeded) {
            return forget_backoff(self.ctx, &self.job);
        }
        let failures = self.streak().map_or(0, |(failures, _)| failures) + 1;
        self.ctx.remember(&memory_key(&self.job), json!([failures, self.ctx.now().0]));
    }

    /// How many pods have failed in a row, and when the last of them did.
    fn streak(&self) -> Option<(i64, Time)> {
        let kept = self.ctx.recall(&memory_key(&self.job));
        Some((kept[0].as_i64()?, Time(kept[1].as_i64()?)))
    }

    /// Until when those failures keep the next pod waiting, and how long that is in all.
    fn backoff(&self) -> Option<(Time, i64)> {
        let (failures, last) = self.streak()?;
        let seconds = pods::backoff_seconds(failures, LONGEST_BACKOFF_SECONDS);
        Some((last + seconds, seconds))
    }

    fn new_pod(&self) -> Pod {
        let mut pod = pods::from_template(&self.job, self.job.spec().template());
        pod.metadata_mut().finalizers_mut().push(TRACKING);
        pod
    }
}
