//! What becomes of a proposal: recent proposals steady it, and policies and bounds limit it.
//!
//! Upstream: `normalizeDesiredReplicas`, `normalizeDesiredReplicasWithBehaviors` in
//! `pkg/controller/podautoscaler/horizontal.go`.

use sai_kinds::autoscaler::{PolicyType, SelectPolicy};
use sai_kinds::views::{ScalingBehavior, ScalingRules};

use super::memory::Memory;
use super::reason::Restraint;
use sai_lang::time::Time;

/// `--horizontal-pod-autoscaler-downscale-stabilization`
const DOWNSCALE_WINDOW_SECONDS: i64 = 300;

pub(super) struct Scaling<'a> {
    pub now: Time,
    pub current: i64,
    pub min: i64,
    pub max: i64,
    pub behavior: Option<&'a ScalingBehavior>,
    pub memory: &'a Memory,
}

impl Scaling<'_> {
    pub fn window_seconds(&self, is_down: bool) -> i64 {
        let behavior = self.behavior.unwrap_or(ScalingBehavior::absent());
        match is_down {
            true => behavior.scale_down().stabilization_window_seconds().unwrap_or(DOWNSCALE_WINDOW_SECONDS),
            false => behavior.scale_up().stabilization_window_seconds().unwrap_or(0),
        }
    }

    pub fn stabilize(&self, proposal: i64) -> i64 {
        let recent = |is_down| self.memory.proposals_after(self.now + -self.window_seconds(is_down)).chain([proposal]);
        let at_most = recent(true).max().unwrap_or(proposal);
        let at_least = recent(false).min().unwrap_or(proposal);
        if self.behavior.is_some() { self.current.max(at_least).min(at_most) } else { at_most }
    }

    pub fn limit(&self, wanted: i64) -> (i64, Option<Restraint>) {
        let (slowest, fastest) = match self.behavior {
            Some(behavior) => (self.reach(behavior.scale_down(), -1), self.reach(behavior.scale_up(), 1)),
            None => (0, (self.current * 2).max(4)),
        };
        let (most, above) = if self.max > fastest {
            (fastest, Restraint::ScaleUpLimit)
        } else {
            (self.max, Restraint::TooManyReplicas)
        };
        let (fewest, below) = if self.min < slowest {
            (slowest, Restraint::ScaleDownLimit)
        } else {
            (self.min, Restraint::TooFewReplicas)
        };
        if wanted < fewest {
            (fewest, Some(below))
        } else if wanted > most {
            (most, Some(above))
        } else {
            (wanted, None)
        }
    }

    /// Whether a limit can lift by itself, when a change falls out of a policy's period.
    pub fn may_go_further(&self, limit: Option<Restraint>) -> bool {
        let rules = match (limit, self.behavior) {
            (Some(Restraint::ScaleUpLimit), Some(behavior)) => behavior.scale_up(),
            (Some(Restraint::ScaleDownLimit), Some(behavior)) => behavior.scale_down(),
            _ => return false,
        };
        let longest = rules.policies().iter().filter_map(|policy| policy.period_seconds()).max().unwrap_or(0);
        self.memory.changes_after(self.now + -longest).next().is_some()
    }

    /// The furthest count that these rules allow now. `direction` is 1 for up and -1 for down.
    fn reach(&self, rules: &ScalingRules, direction: i64) -> i64 {
        let changes = rules.policies().iter().map(|policy| {
            let period_start = self.now + -policy.period_seconds().unwrap_or(0);
            let at_start = self.current - self.memory.changes_after(period_start).sum::<i64>();
            let amount = direction * policy.value().unwrap_or(0);
            let exact = at_start as f64 * (1.0 + amount as f64 / 100.0);
            let reached = match policy.type_() {
                Some(PolicyType::Percent) if direction > 0 => exact.ceil() as i64,
                Some(PolicyType::Percent) => exact as i64,
                Some(PolicyType::Pods) | None => at_start + amount,
            };
            direction * (reached - self.current)
        });
        let change = match rules.select_policy() {
            Some(SelectPolicy::Max) | None => changes.max(),
            Some(SelectPolicy::Min) => changes.min(),
            Some(SelectPolicy::Disabled) => None,
        };
        self.current + direction * change.unwrap_or(0).max(0)
    }
}
