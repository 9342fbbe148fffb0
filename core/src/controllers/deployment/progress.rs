//! A Deployment's counts and conditions, and its progress deadline.
//!
//! Upstream: `syncRolloutStatus`, `requeueStuckDeployment` in `pkg/controller/deployment/progress.go`;
//! `calculateStatus`, `checkPausedConditions` in `sync.go`.

use sai_kinds::deployment::{AVAILABLE, PROGRESSING, ProgressReason};
use sai_kinds::replica_set::REPLICA_FAILURE;
use sai_kinds::views::{Condition, DeploymentStatus, ReplicaSetStatus, omit_empty};

use super::{DeploymentReason, Pass};
use crate::controllers::pods;

/// The value of `progressDeadlineSeconds` that means none.
const NO_DEADLINE: i64 = i32::MAX as i64;

impl Pass<'_, '_> {
    fn deadline_seconds(&self) -> Option<i64> {
        self.deployment.spec().progress_deadline_seconds().filter(|seconds| *seconds != NO_DEADLINE)
    }

    /// A condition keeps its times while its status and reason stay, and its time of transition while its status does.
    fn set_condition(&mut self, mut condition: Condition) {
        let current = self.deployment.status().conditions().of_type(condition.type_());
        if current.status() == condition.status() {
            if current.reason() == condition.reason() {
                return;
            }
            condition.set_last_transition_time(current.last_transition_time());
        }
        self.put_condition(condition);
    }

    fn put_condition(&mut self, mut condition: Condition) {
        condition.set_last_update_time(self.ctx.now());
        self.remove_condition(condition.type_());
        self.deployment.status_mut().conditions_mut().push(condition);
    }

    fn remove_condition(&mut self, kind: &str) {
        self.deployment.status_mut().conditions_mut().retain(|condition| condition.type_() != kind);
    }

    pub(super) fn set_progress(&mut self, reason: ProgressReason, message: String) {
        if self.deadline_seconds().is_some() {
            let mut condition = pods::condition(PROGRESSING, true, reason.as_str(), &message, self.ctx.now());
            condition.set_status(reason.status());
            self.set_condition(condition);
        }
    }

    /// The deadline does not run during a pause, and starts afresh after it. One that has passed stays passed.
    pub(super) fn note_pause(&mut self) {
        match (self.deployment.spec().paused(), self.deployment.progress_reason()) {
            (_, Some(ProgressReason::ProgressDeadlineExceeded)) => {}
            (true, _) => self.set_progress(ProgressReason::DeploymentPaused, "Deployment is paused".into()),
            (false, Some(ProgressReason::DeploymentPaused)) => {
                self.ctx.announce(DeploymentReason::Resumed);
                self.set_progress(ProgressReason::DeploymentResumed, "Deployment is resumed".into());
            }
            (false, _) => {}
        }
    }

    pub(super) fn count_pods(&mut self) {
        let sum = |count: fn(&ReplicaSetStatus) -> Option<i64>| {
            self.sets().filter_map(|set| count(set.status())).sum::<i64>()
        };
        let (replicas, ready) = (sum(ReplicaSetStatus::replicas), sum(ReplicaSetStatus::ready_replicas));
        let updated = self.new.as_ref().and_then(|new| new.status().replicas()).unwrap_or(0);
        let available = self.available();
        let unavailable = (self.total_size() - available).max(0);
        let generation = self.deployment.metadata().generation();
        let status = self.deployment.status_mut();
        status.set_observed_generation(generation).set_replicas(omit_empty(replicas));
        status.set_updated_replicas(omit_empty(updated)).set_ready_replicas(omit_empty(ready));
        status.set_available_replicas(omit_empty(available)).set_unavailable_replicas(omit_empty(unavailable));
        self.ctx.saw("status.availableReplicas", available);
        let is_available = available >= self.min_available();
        let (reason, message) = match is_available {
            true => ("MinimumReplicasAvailable", "Deployment has minimum availability."),
            false => ("MinimumReplicasUnavailable", "Deployment does not have minimum availability."),
        };
        self.set_condition(pods::condition(AVAILABLE, is_available, reason, message, self.ctx.now()));
    }

    pub(super) fn judge_progress(&mut self) {
        let before = self.deployment.status().clone();
        self.count_pods();
        let status = self.deployment.status();
        // Scaling a finished Deployment, or losing its pods, is no update and so has no deadline.
        let is_finished = status.replicas() == status.updated_replicas()
            && self.deployment.progress_reason() == Some(ProgressReason::NewReplicaSetAvailable);
        match self.deadline_seconds() {
            None => self.remove_condition(PROGRESSING),
            Some(_) if is_finished => {}
            Some(_) if self.deployment.is_complete() => {
                self.ctx.announce(DeploymentReason::Complete { replicas: self.replicas() });
                self.set_progress(ProgressReason::NewReplicaSetAvailable, self.about("has successfully progressed"));
            }
            Some(seconds) => {
                if has_advanced(&before, status) {
                    self.restart_deadline();
                }
                self.watch_deadline(seconds);
            }
        }
        self.copy_replica_failure();
    }

    fn about(&self, predicate: &str) -> String {
        match &self.new {
            Some(new) => format!("ReplicaSet {:?} {predicate}.", new.name()),
            None => format!("Deployment {:?} {predicate}.", self.deployment.name()),
        }
    }

    fn restart_deadline(&mut self) {
        let current = self.deployment.progress();
        let since = current.last_transition_time().filter(|_| current.is_true()).unwrap_or(self.ctx.now());
        let reason = ProgressReason::ReplicaSetUpdated.as_str();
        self.put_condition(pods::condition(PROGRESSING, true, reason, &self.about("is progressing"), since));
    }

    fn watch_deadline(&mut self, seconds: i64) {
        use ProgressReason::{NewReplicaSetAvailable, ProgressDeadlineExceeded};
        let is_running =
            !matches!(self.deployment.progress_reason(), Some(NewReplicaSetAvailable | ProgressDeadlineExceeded));
        let Some(since) = self.deployment.progress().last_update_time().filter(|_| is_running) else { return };
        let Some(deadline) = self.ctx.cluster.deadline(self.target, since, seconds) else { return };
        if self.ctx.now() <= deadline {
            return self.ctx.wake_at(deadline + 1);
        }
        self.ctx.announce(DeploymentReason::TimedOut { seconds });
        self.set_progress(ProgressDeadlineExceeded, self.about("has timed out progressing"));
    }

    /// The new ReplicaSet's failure goes before any other's.
    fn copy_replica_failure(&mut self) {
        let mut failures =
            self.new.iter().chain(&self.old).map(|set| set.status().conditions().of_type(REPLICA_FAILURE));
        match failures.find(|failure| failure.exists()).cloned() {
            Some(failure) => self.set_condition(failure),
            None => self.remove_condition(REPLICA_FAILURE),
        }
    }
}

fn has_advanced(before: &DeploymentStatus, after: &DeploymentStatus) -> bool {
    let grew = |count: fn(&DeploymentStatus) -> Option<i64>| count(after).unwrap_or(0) > count(before).unwrap_or(0);
    let outdated = |status: &DeploymentStatus| status.replicas().unwrap_or(0) - status.updated_replicas().unwrap_or(0);
    grew(DeploymentStatus::updated_replicas)
        || grew(DeploymentStatus::ready_replicas)
        || grew(DeploymentStatus::available_replicas)
        || outdated(after) < outdated(before)
}
