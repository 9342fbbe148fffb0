//! Kubernetes' HorizontalPodAutoscaler controller: every 15 seconds it sets a workload's `replicas` by its CPU use.
//!
//! Upstream: `reconcileAutoscaler` in `pkg/controller/podautoscaler/horizontal.go`. A turn that could only repeat the
//! last is skipped, so a steady autoscaler takes no steps.

mod behavior;
mod calculator;
mod korean;
mod memory;
mod metrics;
mod reason;
mod target;

use sai_kinds::ObjectRef;
use sai_kinds::autoscaler::{ABLE_TO_SCALE, SCALING_ACTIVE, SCALING_LIMITED};
use sai_kinds::views::{HorizontalPodAutoscaler, omit_empty};
use sai_lang::time::Time;

use self::behavior::Scaling;
use self::memory::Memory;
pub use self::reason::AutoscalerReason;
use self::reason::Restraint;
use self::target::Scale;
use super::{ControllerSpec, pods};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "autoscaler",
    kind: "HorizontalPodAutoscaler",
    component: "horizontal-pod-autoscaler",
    korean: "HPA 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec =
    ControllerSpec { depends_on_world: Some(|_, _| true), ..ControllerSpec::new(CONTROLLER, watch, reconcile) };

const PERIOD_SECONDS: i64 = 15;

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == HorizontalPodAutoscaler::KIND {
        if write.changes(|scaler: &HorizontalPodAutoscaler| scaler.spec()) {
            // Its rivals for one workload are concerned too.
            let target = HorizontalPodAutoscaler::of(write.latest()).target();
            wake.extend(autoscalers_of(store, &target));
        }
    } else if sai_kinds::named(&write.object.kind).is_some_and(|kind| kind.has_scale) {
        wake.extend(autoscalers_of(store, &write.object));
    }
}

fn autoscalers_of(store: &Store, target: &ObjectRef) -> Vec<ObjectRef> {
    let all = store.list(HorizontalPodAutoscaler::KIND, &target.namespace);
    all.iter()
        .map(|it| HorizontalPodAutoscaler::of(it))
        .filter(|it| it.target() == *target)
        .map(|it| it.reference())
        .collect()
}

/// One turn.
struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    address: &'a ObjectRef,
    /// A copy, which is stored at the end.
    scaler: HorizontalPodAutoscaler,
    memory: Memory,
    /// Whether the mere passing of time can change what it decides.
    is_restless: bool,
}

fn reconcile(ctx: &mut Context, address: &ObjectRef) {
    let Some(scaler) = ctx.get(address).map(HorizontalPodAutoscaler::shared) else { return };
    let (key, now) = (format!("autoscaler/{}", scaler.uid()), ctx.now());
    let memory = Memory::read(ctx.recall(&key));
    let next_turn = now + (PERIOD_SECONDS - (now - scaler.created_at()).rem_euclid(PERIOD_SECONDS));
    let is_turn = next_turn - now == PERIOD_SECONDS && now > scaler.created_at() && !memory.has_looked_at(now);
    if !is_turn {
        ctx.explain(AutoscalerReason::AwaitsTurn { seconds: next_turn - now });
        return ctx.wake_at(next_turn);
    }
    let mut pass = Pass { ctx, address, scaler: HorizontalPodAutoscaler::clone(&scaler), memory, is_restless: false };
    pass.take_turn(now);
    let Pass { scaler: mut after, mut memory, is_restless, .. } = pass;
    if ctx.is_holding() {
        after = HorizontalPodAutoscaler::clone(&scaler);
    }
    if is_restless || after != *scaler {
        ctx.wake_at(next_turn);
    } else {
        memory.rest();
    }
    ctx.remember(&key, memory.written());
    ctx.replace(address, after.into_json());
}

impl Pass<'_, '_> {
    fn take_turn(&mut self, now: Time) {
        let scale = match Scale::of(self.ctx.store(), &self.scaler) {
            Ok(scale) => scale,
            Err(cause) => {
                self.ctx.explain(AutoscalerReason::NoTarget { target: self.scaler.target().to_string() });
                let message = format!("the HPA controller was unable to get the target's current scale: {cause}");
                return self.fail(ABLE_TO_SCALE, "FailedGetScale", &cause, &message);
            }
        };
        self.set_condition(
            ABLE_TO_SCALE,
            true,
            "SucceededGetScale",
            "the HPA controller was able to get the target's current scale",
        );
        let (current, min, max) = (scale.replicas, self.scaler.min_replicas(), self.scaler.max_replicas());
        self.memory.begin_look(now, current);
        self.ctx.saw("spec.replicas", current);
        self.scaler.status_mut().set_current_replicas(omit_empty(current)).clear_current_metrics();
        let (desired, cause) = if current == 0 {
            self.ctx.explain(AutoscalerReason::Disabled);
            let message = "scaling is disabled since the replica count of the target is zero";
            self.set_condition(SCALING_ACTIVE, false, "ScalingDisabled", message);
            (0, String::new())
        } else if current > max {
            self.ctx.explain(AutoscalerReason::OutOfBounds { current, bound: max });
            (max, "Current number of replicas above Spec.MaxReplicas".to_owned())
        } else if current < min {
            self.ctx.explain(AutoscalerReason::OutOfBounds { current, bound: min });
            (min, "Current number of replicas below Spec.MinReplicas".to_owned())
        } else {
            let Some((proposal, metric)) = self.propose(&scale) else {
                let status = self.scaler.status_mut();
                status.set_desired_replicas(status.desired_replicas().unwrap_or(0));
                return;
            };
            let cause = if proposal > current {
                format!("{metric} above target")
            } else {
                "All metrics below target".to_owned()
            };
            (self.normalize(now, current, proposal), cause)
        };
        self.scaler.status_mut().set_desired_replicas(desired);
        if desired != current {
            self.rescale(&scale, desired, &cause);
        }
    }

    fn normalize(&mut self, now: Time, current: i64, proposal: i64) -> i64 {
        let behavior = self.scaler.spec().behavior().present();
        let (min, max) = (self.scaler.min_replicas(), self.scaler.max_replicas());
        let scaling = Scaling { now, current, min, max, behavior, memory: &self.memory };
        let steadied = scaling.stabilize(proposal);
        let (desired, limit) = scaling.limit(steadied);
        let window_seconds = scaling.window_seconds(proposal < steadied);
        self.is_restless |= steadied != proposal || scaling.may_go_further(limit);
        self.memory.note_proposal(now, proposal);
        let (reason, message) = match proposal.cmp(&steadied) {
            std::cmp::Ordering::Equal => ("ReadyForNewScale", "recommended size matches current size"),
            std::cmp::Ordering::Less => (
                "ScaleDownStabilized",
                "recent recommendations were higher than current one, applying the highest recent recommendation",
            ),
            std::cmp::Ordering::Greater => (
                "ScaleUpStabilized",
                "recent recommendations were lower than current one, applying the lowest recent recommendation",
            ),
        };
        self.set_condition(ABLE_TO_SCALE, true, reason, message);
        if steadied != proposal {
            self.ctx.explain(AutoscalerReason::Stabilized { proposal, replicas: steadied, window_seconds });
        }
        let (reason, message) = limit_words(limit);
        self.set_condition(SCALING_LIMITED, limit.is_some(), reason, message);
        limit.into_iter().for_each(|limit| self.ctx.explain(AutoscalerReason::Limited { limit, replicas: desired }));
        desired
    }

    fn rescale(&mut self, scale: &Scale, to: i64, cause: &str) {
        let (from, now) = (scale.replicas, self.ctx.now());
        scale.set(self.ctx, to);
        self.memory.note_change(now, to - from);
        self.scaler.status_mut().set_last_scale_time(now);
        let message = format!("the HPA controller was able to update the target scale to {to}");
        self.set_condition(ABLE_TO_SCALE, true, "SucceededRescale", &message);
        self.ctx.event(self.address, "SuccessfulRescale", format!("New size: {to}; reason: {cause}"));
        self.ctx.announce(AutoscalerReason::Rescaled { target: self.scaler.target().to_string(), from, to });
    }

    fn fail(&mut self, kind: &str, reason: &str, event: &str, message: &str) {
        if self.scaler.status().conditions().of_type(kind).message() != message {
            self.ctx.warning(self.address, reason, event);
        }
        self.set_condition(kind, false, reason, message);
    }

    fn set_condition(&mut self, kind: &str, is_true: bool, reason: &str, message: &str) {
        let condition = pods::condition(kind, is_true, reason, message, self.ctx.now());
        pods::set_condition(self.scaler.status_mut().conditions_mut(), condition);
    }
}

fn limit_words(limit: Option<Restraint>) -> (&'static str, &'static str) {
    match limit {
        None => ("DesiredWithinRange", "the desired count is within the acceptable range"),
        Some(Restraint::ScaleUpLimit) => {
            ("ScaleUpLimit", "the desired replica count is increasing faster than the maximum scale rate")
        }
        Some(Restraint::ScaleDownLimit) => {
            ("ScaleDownLimit", "the desired replica count is decreasing faster than the maximum scale rate")
        }
        Some(Restraint::TooManyReplicas) => {
            ("TooManyReplicas", "the desired replica count is more than the maximum replica count")
        }
        Some(Restraint::TooFewReplicas) => {
            ("TooFewReplicas", "the desired replica count is less than the minimum replica count")
        }
    }
}
