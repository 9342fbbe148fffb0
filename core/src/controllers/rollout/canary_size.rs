//! How many pods each side of a canary should have now.
//!
//! Upstream: `CalculateReplicaCountsForTrafficRoutedCanary`, `AtDesiredReplicaCountsForCanary` in
//! `utils/replicaset/canary.go`.

use sai_kinds::views::{CanaryScale, CanaryStep, TrafficWeights, WeightDestination};

use super::facts::{Facts, ReplicaSet};
use super::sizing::{Corridor, Split, next_split, pods_for, rounded_split};
use crate::reason::rollout::{Scaling, Share};

impl<'a> Facts<'a> {
    pub fn share(self, weight: i64) -> Share {
        Share { weight, of: self.spec.max_weight() }
    }

    pub fn pods_for(self, weight: i64) -> i64 {
        pods_for(self.spec.replicas(), weight, self.spec.max_weight())
    }

    /// The weight that the steps ask for.
    pub fn step_weight(self) -> i64 {
        match self.step() {
            _ if self.was.abort => 0,
            None => self.spec.max_weight(),
            Some(_) => self.latest_in_steps(CanaryStep::set_weight).unwrap_or(0),
        }
    }

    /// An abort under `dynamicStableScale` walks the weights back down, since the stable side has to regrow first.
    pub fn asked_weight(self) -> i64 {
        match self.stable {
            Some(stable) if self.was.abort && self.spec.dynamic_stable() => {
                let canary_pods = self.new.available.max(self.spec.replicas() - stable.available);
                let mut weights = self.spec.steps().iter().rev().filter_map(CanaryStep::set_weight);
                weights.find(|weight| self.pods_for(*weight) < canary_pods).unwrap_or(0)
            }
            _ => self.step_weight(),
        }
    }

    fn heads_for_full_size(self) -> bool {
        self.was.promote_full || self.was.stable_hash.is_empty() || self.was.fully_promoted()
    }

    /// The `setCanaryScale` in force, if any. An abort ends it, unless the abort delay is 0.
    pub fn canary_scale(self) -> &'a CanaryScale {
        let ended = self.heads_for_full_size() || (self.was.abort && self.spec.declared_abort_delay() != Some(0));
        let scale = self.latest_in_steps(|step| step.set_canary_scale().present());
        scale.filter(|scale| !ended && !scale.match_traffic_weight()).unwrap_or(CanaryScale::absent())
    }

    /// The weight that pods are counted from.
    fn sizing_weight(self) -> i64 {
        let scale = self.canary_scale();
        match scale.weight() {
            _ if self.heads_for_full_size() => self.spec.max_weight(),
            _ if scale.has_replicas() => 0,
            Some(weight) => weight,
            None => self.asked_weight(),
        }
    }

    fn corridor(self) -> Corridor {
        let replicas = self.spec.replicas();
        Corridor {
            most_pods: replicas + self.spec.max_surge(),
            fewest_available: replicas - self.spec.max_unavailable(),
        }
    }

    fn unrouted_goal(self) -> Split {
        let spec = self.spec;
        let (canary, stable) = match self.separate_stable() {
            Some(_) => rounded_split(spec.replicas(), self.sizing_weight(), spec.max_weight(), spec.max_surge()),
            None => (spec.replicas(), 0),
        };
        Split { canary, stable }
    }

    /// A side that still gets traffic keeps the pods for it.
    pub fn canary_split(self, weights: &TrafficWeights) -> Split {
        if !self.spec.is_routed() {
            let old_pods = self.old_sets().iter().map(|set| set.wanted).sum();
            let [stable, promoted] = [self.separate_stable(), self.stable].map(|set| set.map(ReplicaSet::size));
            return next_split(self.unrouted_goal(), self.new.size(), stable, promoted, old_pods, self.corridor());
        }
        let at_least_minimum = |pods: i64| if pods == 0 { 0 } else { pods.max(self.min_pods()) };
        let weight = self.sizing_weight();
        let canary = self.canary_scale().replicas().unwrap_or(at_least_minimum(self.pods_for(weight)));
        if !self.spec.dynamic_stable() {
            return Split { canary, stable: self.spec.replicas() };
        }
        let serving = |side: &WeightDestination| self.pods_for(side.weight().unwrap_or(0));
        let canary = if self.was.abort { canary.max(serving(weights.canary())) } else { canary };
        let stable = self.pods_for(self.spec.max_weight() - weight).max(serving(weights.stable()));
        Split { canary: at_least_minimum(canary), stable: at_least_minimum(stable) }
    }

    fn min_pods(self) -> i64 {
        self.spec.canary().min_pods_per_replica_set().unwrap_or(0)
    }

    /// Whether `set` has the available pods that `replicaProgressThreshold` asks for; by default, exactly `goal`.
    pub fn has_progressed(self, set: &ReplicaSet, goal: i64) -> bool {
        let threshold = self.spec.canary().replica_progress_threshold();
        match threshold.value().filter(|value| *value >= 0) {
            None => set.has_exactly(goal),
            Some(percent) if threshold.type_() == "Percent" => set.available * 100 >= percent * goal,
            Some(pods) => set.available >= pods,
        }
    }

    pub fn pods_are_in_place(self, weights: &TrafficWeights) -> bool {
        let split = self.canary_split(weights);
        let stable_in_place = self.spec.dynamic_stable()
            || self.stable.is_some_and(|stable| stable.wanted == split.stable && stable.existing == split.stable);
        let old_are_gone = self.spec.is_routed() || self.old_sets().iter().all(|set| set.available == 0);
        self.has_progressed(self.new, split.canary) && stable_in_place && old_are_gone
    }

    /// The rule behind `canary_split` for one side.
    pub fn canary_scaling(self, is_stable: bool, pods: i64) -> Scaling {
        let replicas = self.spec.replicas();
        let share = self.share(self.sizing_weight());
        if !self.spec.is_routed() {
            let Split { canary, stable } = self.unrouted_goal();
            let Corridor { most_pods, fewest_available } = self.corridor();
            return match self.separate_stable() {
                _ if pods != if is_stable { stable } else { canary } => {
                    let stable = self.separate_stable().map(|_| stable);
                    Scaling::Corridor { canary, stable, most_pods, fewest_available }
                }
                None => Scaling::Declared { replicas },
                Some(_) if self.was.abort && !self.was.promote_full => Scaling::Aborted,
                Some(_) if canary == replicas && stable == 0 => Scaling::Takeover { replicas },
                Some(_) => Scaling::NearestShare { share, replicas, canary, stable },
            };
        }
        match self.separate_stable() {
            None => Scaling::Declared { replicas },
            Some(_) if is_stable && self.spec.dynamic_stable() => Scaling::DynamicStable { share },
            Some(_) if is_stable => Scaling::StableStaysWhole { replicas },
            Some(_) if self.canary_scale().exists() => Scaling::CanaryScale,
            Some(_) if self.was.abort && !self.was.promote_full => Scaling::Aborted,
            Some(_) if pods == self.min_pods() && pods > self.pods_for(share.weight) => Scaling::MinPods { share },
            Some(_) => Scaling::RoundedUp { share, replicas },
        }
    }
}
