//! `status.conditions`, and the progress deadline, whose clock is the Progressing condition's `lastUpdateTime`.
//!
//! Upstream: `calculateRolloutConditions`, `checkPausedConditions` in `rollout/sync.go`.

use sai_kinds::rollout::ConditionType::{Available, Completed, Healthy, Paused, Progressing, ReplicaFailure};
use sai_kinds::rollout::{TIMED_OUT, Truth};
use sai_lang::time::Time;

use super::facts::Facts;
use super::pass::{Pass, write_status};
use super::phase;
use super::status::Status;
use crate::reason::rollout::{AbortCause, RolloutReason};

const ABORTED: &str = "RolloutAborted";
const PAUSED: &str = "RolloutPaused";
const UNAVAILABLE: &str = "Rollout does not have minimum availability";

impl Facts<'_> {
    /// Stricter than the Healthy phase: no pod of any other revision may be left in a canary.
    fn is_healthy(self, next: &Status) -> bool {
        let (spec, replicas) = (self.spec, self.spec.replicas());
        let strategy_done = if spec.is_blue_green() {
            next.new_is_active()
                && (spec.blue_green().preview_service().is_empty() || next.preview_hash == next.pod_hash)
        } else {
            let steps_done = spec.last_index().zip(next.step).is_none_or(|(last, step)| last == step);
            steps_done && next.completed() && next.replicas == replicas
        };
        let seen = self.was.observed_generation == spec.generation();
        strategy_done && seen && next.updated == replicas && next.available == replicas
    }

    fn has_moved(self, next: &Status) -> bool {
        let was = self.was;
        let strategy_moved = if self.spec.is_blue_green() {
            was.active_hash != next.active_hash || was.preview_hash != next.preview_hash
        } else {
            let step_moved = was.step.zip(next.step).is_some_and(|(before, after)| before != after);
            step_moved || was.stable_hash != next.stable_hash || was.step_hash != next.step_hash
        };
        strategy_moved
            || next.updated != was.updated
            || next.replicas < was.replicas
            || next.ready > was.ready
            || next.available > was.available
    }

    /// The deadline does not run while the update waits for something other than pods.
    fn waits_by_design(self) -> bool {
        let open_ended =
            self.step().is_some_and(|step| step.has_pause() || step.has_analysis() || step.has_experiment());
        open_ended || self.was.holds(Paused)
    }

    fn deadline(self) -> Option<Time> {
        let condition = self.was.condition(Progressing)?;
        let runs = ![ABORTED, PAUSED, TIMED_OUT].contains(&condition.reason.as_str());
        self.timers.progress.filter(|_| runs)
    }

    fn is_overdue(self) -> bool {
        let passed = self.was.progress_reason() == TIMED_OUT || self.deadline().is_some_and(|time| time < self.now);
        passed && !self.waits_by_design() && self.old_sets().iter().all(|set| set.deadline.is_none())
    }
}

impl Pass<'_, '_> {
    /// Notes a pause, a resume or a retry before anything else, so that time spent waiting is not held against the deadline.
    pub fn record_pausing(&mut self) {
        let Facts { spec, was, now, new, .. } = self.facts;
        let (paused, reason) = (self.facts.is_paused(), was.progress_reason());
        let mut status = was.clone();
        if reason == ABORTED {
            if !was.abort {
                status.set_condition(Progressing, Truth::Unknown, "RolloutRetry", "Retrying Rollout after abort", now);
            }
            if !was.abort && was.aborted_at.is_some() && !self.facts.template_changed() {
                self.tell(RolloutReason::Retried { revision: new.revision, has_steps: spec.last_index().is_some() });
            }
        } else {
            if paused != (reason == PAUSED) && !was.completed() {
                let (reason, message) =
                    if paused { (PAUSED, "Rollout is paused") } else { ("RolloutResumed", "Rollout is resumed") };
                status.set_condition(Progressing, Truth::Unknown, reason, message, now);
            }
            if paused != was.holds(Paused) {
                status.set_condition(Paused, paused.into(), PAUSED, "Rollout is paused", now);
            }
        }
        if status != *was {
            phase::conclude(spec, &mut status);
            write_status(self.ctx, self.target, &status);
            self.interim = Some(status);
        }
    }

    /// Ends a reconcile: works out the conditions, and writes the status.
    pub fn conclude(&mut self) {
        let Facts { spec, was, now, new, .. } = self.facts;
        let healthy = self.facts.is_healthy(&self.next);
        let mut lost_health = false;
        if healthy && !self.facts.is_paused() {
            self.next.set_condition(Healthy, Truth::True, "RolloutHealthy", "Rollout is healthy", now);
        } else if was.condition(Healthy).is_some() {
            lost_health =
                self.next.set_condition(Healthy, Truth::False, "RolloutHealthy", "Rollout is not healthy", now);
        }

        if self.is_aborted() {
            self.record_abort();
        } else if healthy && self.facts.is_paused() && !self.next.completed() {
            // Paused after the switch, the real controller flips Progressing between "paused" and "available" without
            // end. We stay at "paused".
        } else if healthy {
            let message = format!("ReplicaSet {:?} has successfully progressed.", new.name());
            self.next.set_condition(Progressing, Truth::True, "NewReplicaSetAvailable", &message, now);
        } else if lost_health || self.facts.has_moved(&self.next) {
            self.record_progress(lost_health);
        } else if self.facts.is_overdue() && !self.is_held() {
            self.record_timeout();
        }

        let available = if spec.is_blue_green() {
            self.facts.with_hash(&self.next.active_hash).is_some_and(|active| self.facts.is_saturated(active))
        } else {
            self.facts.total(|set| set.available) >= spec.replicas()
        };
        let message = if available { "Rollout has minimum availability" } else { UNAVAILABLE };
        self.next.set_condition(Available, available.into(), "AvailableReason", message, now);
        self.record_replica_failure();

        let completed = self.next.completed();
        if self.next.set_condition(Completed, completed.into(), "RolloutCompleted", "RolloutCompleted", now)
            && !completed
        {
            let message = format!("Rollout not completed, started update to revision {} ({})", new.revision, new.hash);
            self.event("RolloutNotCompleted", message);
        }
        self.save_status();
    }

    /// Passes on a ReplicaSet's word that the API server refuses its pods, the new one's first.
    fn record_replica_failure(&mut self) {
        let Facts { new, sets, now, .. } = self.facts;
        let mut conditions = [new].into_iter().chain(sets).flat_map(|set| set.object.status().conditions());
        match conditions.find(|condition| condition.type_() == ReplicaFailure.as_str()) {
            Some(failure) => {
                _ = self.next.set_condition(ReplicaFailure, Truth::True, failure.reason(), failure.message(), now)
            }
            None => self.next.remove_condition(ReplicaFailure),
        }
    }

    fn record_abort(&mut self) {
        let revision = self.facts.new.revision;
        let detail = self.holds.abort.as_ref().map_or(String::new(), |detail| format!(": {detail}"));
        let message = format!("Rollout aborted update to revision {revision}{detail}");
        let otherwise = match self.facts.was.aborted_at {
            None => AbortCause::Command,
            Some(_) if self.facts.was.progress_reason() == TIMED_OUT => AbortCause::Deadline,
            Some(_) => AbortCause::Earlier,
        };
        if self.next.set_condition(Progressing, Truth::False, ABORTED, &message, self.facts.now) {
            self.warning(ABORTED, message);
            let cause = self.holds.abort_cause.take().unwrap_or(otherwise);
            self.tell(RolloutReason::Aborted { revision, cause });
        }
    }

    /// Any progress restarts the deadline's clock.
    fn record_progress(&mut self, lost_health: bool) {
        let Facts { was, now, new, .. } = self.facts;
        let (reason, message) = if lost_health && self.next.fully_promoted() {
            ("ReplicaSetNotAvailable", UNAVAILABLE.to_owned())
        } else {
            ("ReplicaSetUpdated", format!("ReplicaSet {:?} is progressing.", new.name()))
        };
        self.next.remove_condition(Progressing);
        self.next.set_condition(Progressing, Truth::True, reason, &message, now);
        let earlier = was.condition(Progressing).filter(|condition| condition.status == Truth::True);
        if let Some((condition, earlier)) = self.next.conditions.last_mut().zip(earlier) {
            condition.changed_at = earlier.changed_at;
        }
    }

    fn record_timeout(&mut self) {
        let Facts { spec, now, new, .. } = self.facts;
        let message = format!("ReplicaSet {:?} has timed out progressing.", new.name());
        let aborts = spec.fields().progress_deadline_abort();
        if self.next.set_condition(Progressing, Truth::False, TIMED_OUT, &message, now) {
            let (seconds, is_updating) = (spec.progress_deadline_seconds(), !self.next.fully_promoted());
            self.tell(RolloutReason::DeadlineExceeded { seconds, aborts: is_updating.then_some(aborts) });
            if aborts && self.skips_checks() {
                self.tell(RolloutReason::AbortOverruled);
            }
        }
        if aborts {
            self.holds.abort = Some(message.clone());
            self.warning(ABORTED, message);
        }
    }

    pub fn watch_deadline(&mut self) {
        let facts = self.facts;
        let at_rest = facts.is_healthy(&self.next) || facts.is_paused() || facts.was.abort || facts.waits_by_design();
        let runs = !at_rest && !self.is_held();
        if let Some(deadline) = facts.deadline().filter(|deadline| runs && *deadline >= facts.now) {
            self.ctx.wake_at(deadline + 1);
        }
    }
}
