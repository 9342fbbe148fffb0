//! Writing ReplicaSets' sizes and scale-down deadlines.
//!
//! Upstream: `scaleReplicaSet`, `syncReplicasOnly` in `rollout/sync.go`; `reconcileNewReplicaSet` in
//! `rollout/replicaset.go`.

use sai_kinds::rollout::{DESIRED_REPLICAS, SCALE_DOWN_DEADLINE, ScaleDown};
use sai_kinds::views;

use super::RESYNC_SECONDS;
use super::facts::{Facts, ReplicaSet};
use super::pass::{Pass, Stop};
use crate::reason::rollout::{RolloutReason, Scaling, Wait};

impl Pass<'_, '_> {
    /// After `replicas` has changed, a reconcile only resizes: steps, traffic and conditions all wait.
    pub fn follow_replicas(&mut self, earlier: i64) -> Result<(), Stop> {
        let facts @ Facts { spec, was, .. } = self.facts;
        if was.observed_generation != spec.generation() {
            self.tell(RolloutReason::ReplicasChanged { from: earlier, to: spec.replicas() });
        }
        self.wait_for(Wait::ScalingBlocked { replicas: spec.replicas() });
        if spec.is_blue_green() {
            self.size_blue_green()?;
        } else {
            self.size_canary()?;
        }
        self.next = was.clone();
        (self.next.hpa_replicas, self.next.available) = match facts.with_hash(&was.active_hash) {
            Some(active) => (active.existing, active.available),
            None => (facts.total(|set| set.existing), facts.total(|set| set.available)),
        };
        self.save_status();
        Ok(())
    }

    /// Says whether the number of pods changed.
    pub fn scale(&mut self, set: &ReplicaSet, to: i64, rule: Scaling) -> Result<bool, Stop> {
        let (to, replicas) = (to.max(0), self.facts.spec.replicas());
        let drops_deadline = to == 0 && self.abort_delay().is_none();
        let is_done = |set: &ReplicaSet| {
            set.wanted == to
                && set.sized_for == Some(replicas)
                && !(replicas == 0 && drops_deadline && set.deadline.is_some())
        };
        let target = set.target();
        let Some(live) = self.ctx.get(&target).map(|set| ReplicaSet::read(set, self.ctx.store())) else {
            return Ok(false);
        };
        if is_done(set) || is_done(&live) {
            return Ok(false);
        }
        // The API server refuses a write from a stale copy. The next reconcile then sees no deadline, which matters.
        if (live.wanted, live.deadline) != (set.wanted, set.deadline) {
            return Err(Stop::Conflict);
        }
        self.edit(&target, |set: &mut views::ReplicaSet| {
            set.spec_mut().set_replicas(to);
            let annotations = set.metadata_mut().annotations_mut();
            annotations.insert(DESIRED_REPLICAS, replicas.to_string());
            if drops_deadline {
                annotations.remove(SCALE_DOWN_DEADLINE);
            }
        })?;
        let (revision, from) = (set.revision, set.wanted);
        if from == to {
            self.obstacle = Some(RolloutReason::SizeKept { revision, pods: to, replicas });
        } else {
            let way = if from < to { "up" } else { "down" };
            let message = format!("Scaled {way} ReplicaSet {} (revision {revision}) from {from} to {to}", set.name());
            self.event("ScalingReplicaSet", message);
            self.tell(RolloutReason::Scaled { revision, from, to, rule });
        }
        Ok(from != to)
    }

    fn abort_delay(&self) -> Option<i64> {
        self.facts.spec.abort_delay_seconds().filter(|_| self.is_aborted() && self.facts.stable.is_some())
    }

    /// Sizes the new ReplicaSet, except that after an abort it first waits out its delay.
    pub fn scale_new(&mut self, mut to: i64, mut rule: Scaling) -> Result<bool, Stop> {
        let Facts { spec, new, stable, now, .. } = self.facts;
        match (self.abort_delay(), new.deadline) {
            (None, _) => {}
            (Some(seconds), None) => {
                // The delay starts only once the stable side could take every request.
                if stable.is_some_and(|stable| stable.available == spec.replicas()) {
                    self.schedule_scale_down(new, seconds, true)?;
                }
                return Ok(false);
            }
            (Some(_), Some(deadline)) if deadline <= now => (to, rule) = (0, Scaling::DelayOver),
            (Some(_), Some(deadline)) if deadline - now < RESYNC_SECONDS => {
                self.await_scale_down(new);
                return Ok(false);
            }
            // The real controller sets no timer for a deadline beyond its next resync, and forgets to keep the pods.
            (Some(_), Some(deadline)) => self.ctx.wake_at(deadline),
        }
        let scaled = self.scale(new, to, rule)?;
        self.take_over_workload(ScaleDown::Progressively, to < new.wanted);
        Ok(scaled)
    }

    pub fn schedule_scale_down(&mut self, set: &ReplicaSet, seconds: i64, aborted: bool) -> Result<(), String> {
        let deadline = (self.facts.now + seconds).to_string();
        self.edit(&set.target(), |set: &mut views::ReplicaSet| {
            set.set_annotation(SCALE_DOWN_DEADLINE, deadline);
        })?;
        self.tell(RolloutReason::ScaleDownScheduled { revision: set.revision, seconds, aborted });
        Ok(())
    }

    pub fn await_scale_down(&mut self, set: &ReplicaSet) {
        if let Some(deadline) = set.deadline {
            self.ctx.wake_at(deadline);
            self.wait_for(Wait::ScaleDownDelay { revision: set.revision, seconds_left: deadline - self.facts.now });
        }
    }

    /// A ReplicaSet that is in use again must not be removed by a deadline from before.
    pub fn cancel_scale_downs(&mut self) -> Result<(), String> {
        let new = Some(self.facts.new).filter(|_| self.abort_delay().is_none());
        for set in [new, self.facts.stable].into_iter().flatten().filter(|set| set.deadline.is_some()) {
            let cancel =
                |set: &mut views::ReplicaSet| _ = set.metadata_mut().annotations_mut().remove(SCALE_DOWN_DEADLINE);
            if self.edit(&set.target(), cancel)? {
                self.tell(RolloutReason::ScaleDownCancelled { revision: set.revision });
            }
        }
        Ok(())
    }
}
