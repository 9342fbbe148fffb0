//! `spec.restartAt`: evicts older pods a few at a time, and leaves it to their ReplicaSets to replace them.
//!
//! Upstream: `Reconcile` in `rollout/restart.go`.

use sai_kinds::pod;
use sai_kinds::policy::budget;
use sai_kinds::views::Pod;

use super::facts::Facts;
use super::pass::Pass;
use crate::reason::rollout::{RolloutReason, Wait};

/// Nothing wakes the controller when a Terminating pod goes, so it looks this often.
const RECHECK_SECONDS: i64 = 30;

impl Pass<'_, '_> {
    /// Says whether any pod was evicted. This is the only part of a reconcile that has to count pods.
    pub fn restart_pods(&mut self) -> bool {
        let facts @ Facts { spec, was, now, .. } = self.facts;
        let Some(restart_at) = spec.restart_at().filter(|time| Some(*time) != was.restarted_at) else { return false };
        if now < restart_at {
            self.ctx.wake_at(restart_at);
            self.wait_for(Wait::RestartTime { seconds_left: restart_at - now });
            return false;
        }
        let mut pods: Vec<_> = facts
            .sets
            .iter()
            .flat_map(|set| self.ctx.store().owned_by(set.object.json(), Pod::KIND))
            .map(Pod::shared)
            .collect();
        let ready_long_enough = |since| since + spec.min_ready_seconds() <= now;
        let available = pods
            .iter()
            .filter(|pod| !pod.is_terminating() && pod::ready_since(pod.json()).is_some_and(ready_long_enough));
        let at_once = spec.max_unavailable().max(1);
        let allowed = available.count() as i64 - spec.replicas().max(facts.total(|set| set.wanted)) + at_once;

        pods.retain(|pod| pod.metadata().creation_timestamp() < Some(restart_at));
        pods.sort_by(|a, b| a.name().cmp(b.name()));
        let remaining: Vec<_> = pods.iter().filter(|pod| !pod.is_terminating()).collect();
        let mut evicted = 0;
        for pod in &remaining {
            if evicted as i64 >= allowed {
                break;
            }
            match budget::blocking(pod, self.ctx.store()) {
                Some(budget) => self.wait_for(Wait::Budget { name: budget.name().to_owned() }),
                None => {
                    self.ctx.delete(&pod.reference());
                    evicted += 1;
                }
            }
        }
        if evicted > 0 {
            self.tell(RolloutReason::PodsRestarted { evicted, left: remaining.len() - evicted, at_once });
        }
        if pods.len() == evicted {
            self.next.restarted_at = Some(restart_at);
            if evicted == 0 {
                self.tell(RolloutReason::RestartFinished);
            }
            return evicted > 0;
        }
        let recheck = now + (RECHECK_SECONDS - (now - restart_at) % RECHECK_SECONDS);
        // While replacements are not ready the check finds nothing new, and their ReplicaSet will wake us.
        if remaining.len() == evicted {
            self.ctx.wake_at(recheck)
        } else {
            self.ctx.poll_at(recheck)
        }
        self.wait_for(Wait::Restart { left: pods.len() });
        evicted > 0
    }
}
