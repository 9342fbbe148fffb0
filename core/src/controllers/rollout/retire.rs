//! Scaling down the ReplicaSets that are neither new nor stable.
//!
//! Upstream: `reconcileOtherReplicaSets` in `rollout/replicaset.go`.

use std::cmp::Reverse;

use sai_kinds::rollout::{Analysis, HASH_LABEL};
use sai_kinds::views::DestinationRule;

use super::facts::{Facts, ReplicaSet};
use super::pass::{Pass, Stop};
use crate::reason::rollout::{RolloutReason, Scaling, Wait};

impl Facts<'_> {
    /// Highest revision first.
    fn old_with_pods(self) -> Vec<ReplicaSet> {
        let mut old: Vec<ReplicaSet> = self.old_sets().into_iter().filter(|set| set.wanted > 0).cloned().collect();
        old.sort_by_key(|set| Reverse(set.revision));
        old
    }
}

impl Pass<'_, '_> {
    /// Says whether any pod was given up.
    pub fn retire_canaries(&mut self) -> Result<bool, Stop> {
        let facts @ Facts { spec, was, .. } = self.facts;
        let mut old = facts.old_with_pods();
        if old.iter().any(|set| set.available > set.wanted) {
            return Ok(false);
        }
        let mut scaled = false;
        for set in old.iter_mut().rev().filter(|set| set.available < set.wanted) {
            scaled |= self.scale(set, set.available, Scaling::NeverReady)?;
            *set = ReplicaSet::read(self.ctx.get(&set.target()).ok_or(Stop::Conflict)?, self.ctx.store());
        }

        let mut spare = facts.total(|set| set.available) - (spec.replicas() - spec.max_unavailable());
        if spare <= 0 {
            return Ok(false);
        }
        let mut delayed = 0;
        for set in old.iter().filter(|set| set.wanted > 0) {
            if spare <= 0 || (spec.is_routed() && self.is_referenced(set)) {
                continue;
            }
            // A revision that an update interrupted has had no traffic since, and so gets no delay.
            let (to, rule) = if !spec.is_routed() {
                ((set.wanted - spare).max(0), Scaling::Superseded)
            } else if !spec.dynamic_stable() && (was.fully_promoted() || set.deadline.is_some()) {
                self.size_during_delay(set, &mut delayed, set.wanted)?
            } else {
                (0, Scaling::Superseded)
            };
            if to != set.wanted {
                scaled |= self.scale(set, to, rule)?;
                spare -= set.wanted - to;
            }
        }
        Ok(scaled)
    }

    pub fn retire_previews(&mut self) -> Result<(), Stop> {
        let facts @ Facts { spec, .. } = self.facts;
        let strategy = spec.blue_green();
        let kept_for_analysis = strategy.has_post_promotion_analysis()
            && !strategy.has_scale_down_delay_seconds()
            && self.is_due(Analysis::PostPromotion)
            && !self.run_passed(Analysis::PostPromotion);
        if facts.awaits_verdict() || kept_for_analysis {
            return Ok(());
        }
        let mut delayed = 0;
        for set in &facts.old_with_pods() {
            if !self.is_referenced(set) {
                let (to, rule) = self.size_during_delay(set, &mut delayed, spec.replicas())?;
                if to != set.wanted {
                    self.scale(set, to, rule)?;
                }
            }
        }
        Ok(())
    }

    /// Starts or follows a ReplicaSet's scale-down delay. `delayed` counts the newer ones that are waiting too.
    fn size_during_delay(
        &mut self,
        set: &ReplicaSet,
        delayed: &mut i64,
        meanwhile: i64,
    ) -> Result<(i64, Scaling), String> {
        let spec = self.facts.spec;
        *delayed += 1;
        if let Some(limit) = spec.strategy().scale_down_delay_revision_limit().filter(|limit| *delayed > *limit) {
            return Ok((0, Scaling::TooManyDelayed { limit }));
        }
        let rule = Scaling::FullSizeWhileDelayed { replicas: spec.replicas() };
        match (set.deadline, spec.scale_down_delay_seconds()) {
            (Some(deadline), _) if deadline <= self.facts.now => return Ok((0, Scaling::DelayOver)),
            (Some(_), _) => {
                self.await_scale_down(set);
                return Ok((meanwhile, rule));
            }
            (None, 0) => self.obstacle = Some(RolloutReason::Waiting(Wait::ZeroDelay { revision: set.revision })),
            (None, seconds) => self.schedule_scale_down(set, seconds, false)?,
        }
        Ok((set.wanted, rule))
    }

    /// Whether the status, a Service or a subset could still send it requests.
    fn is_referenced(&self, set: &ReplicaSet) -> bool {
        let Facts { spec, was, .. } = self.facts;
        let weighted = [was.weights.canary(), was.weights.stable()].map(|side| side.pod_template_hash());
        let in_status = [&was.stable_hash, &was.pod_hash, &was.active_hash, &was.preview_hash].contains(&&set.hash);
        let mut services = spec.services().filter(|(_, name)| !spec.ping_pong_services().contains(name));
        let rule = spec.destination_rule().and_then(|rule| self.ctx.get(&rule)).map(DestinationRule::shared);
        let mut subsets = rule.iter().flat_map(|rule| rule.spec().subsets());
        !set.hash.is_empty()
            && (in_status
                || weighted.contains(&set.hash.as_str())
                || subsets.any(|subset| subset.labels().get(HASH_LABEL) == Some(&set.hash))
                || services.any(|(_, name)| self.selected_hash(name) == set.hash))
    }
}
