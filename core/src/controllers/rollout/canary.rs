//! The canary strategy: a list of steps, of which one reconcile completes at most one.
//!
//! Upstream: `rolloutCanary`, `syncRolloutStatusCanary` in `rollout/canary.go`.

use sai_kinds::analysis::Verdict;
use sai_kinds::rollout::{Analysis, Pause};
use sai_kinds::views::{CanaryStep, CurrentRun};

use super::facts::Facts;
use super::pass::{Pass, Stop};
use crate::reason::rollout::{RolloutReason, StepEnd};

impl Pass<'_, '_> {
    pub fn run_canary(&mut self) -> Result<(), Stop> {
        let facts = self.facts;
        if facts.template_changed() || facts.was.step_hash != facts.step_hash() {
            self.report_canary();
            self.start_over();
            self.skip_steps_of_a_rollback();
            self.conclude();
            return Ok(());
        }
        // The snapshot still counts evicted pods as available. Scaling down on that count would take away too many,
        // so a restart ends the reconcile.
        if self.ctx.is_holding() || self.restart_pods() {
            return Ok(());
        }
        self.mark_roles()?;
        self.trim_history();
        // Traffic moves before pods do, so that no pod is removed while requests still go to it.
        self.point_canary_services()?;
        self.ask_about_mirror();
        self.route_traffic()?;
        // Verdicts come before sizes, so that an inconclusive one pauses the update with its pods as they are.
        self.run_experiment()?;
        self.run_analyses()?;
        if self.holds.add_pauses.is_empty() && !self.is_frozen() && !self.size_canary()? {
            self.enter_pause_step();
            self.ask_about_plugin();
        }
        self.report_canary();
        self.move_on();
        self.conclude();
        Ok(())
    }

    /// Resizes at most one side, and says whether it did.
    pub fn size_canary(&mut self) -> Result<bool, Stop> {
        let facts = self.facts;
        if facts.is_halted() {
            return Ok(false);
        }
        self.cancel_scale_downs()?;
        if let Some(stable) = facts.separate_stable() {
            // The old weights keep this side one reconcile behind the router. When the steps end, the new ones can
            // give "stable" all the traffic, which would grow this set to full size just before it is retired.
            let pods = facts.canary_split(&facts.was.weights).stable;
            if self.scale(stable, pods, facts.canary_scaling(true, pods))? {
                return Ok(true);
            }
        }
        let pods = facts.canary_split(&self.next.weights).canary;
        Ok(self.scale_new(pods, facts.canary_scaling(false, pods))? || self.retire_canaries()?)
    }

    fn report_canary(&mut self) {
        self.count_pods();
        self.next.step_hash = self.facts.step_hash();
        self.next.stable_ping_pong = self.facts.was.stable_ping_pong;
    }

    fn skip_steps_of_a_rollback(&mut self) {
        let facts @ Facts { spec, was, new, .. } = self.facts;
        let message = match spec.last_index() {
            Some(_) if was.stable_hash == new.hash => "Rollback to stable ReplicaSets",
            Some(_) if facts.within_rollback_window() && new.wanted > 0 => {
                "Rollback to active ReplicaSets within RollbackWindow"
            }
            _ => return,
        };
        self.event("SkipSteps", message.into());
        self.next.step = spec.last_index();
    }

    fn enter_pause_step(&mut self) {
        let facts @ Facts { spec, was, .. } = self.facts;
        if spec.paused() || was.promote_full || !facts.step().is_some_and(CanaryStep::has_pause) {
            return;
        }
        // A `controllerPause` with no condition means that `promote` has just cleared it.
        if was.paused_since(Pause::Step).is_none() && !was.controller_pause {
            self.holds.add_pauses.push(Pause::Step);
        }
        if let Some(end) = facts.pause_end(Pause::Step).filter(|end| *end > facts.now) {
            self.ctx.wake_at(end);
        }
    }

    fn move_on(&mut self) {
        let facts @ Facts { spec, was, .. } = self.facts;
        self.next.step = facts.step_index();
        if self.skips_checks() {
            self.lift_holds();
            self.next.step = spec.last_index();
        }
        if let Some(rule) = self.due_promotion() {
            self.promote(rule);
        } else if self.is_aborted() {
            self.next.step = spec.last_index().map(|last| if self.next.fully_promoted() { last } else { 0 });
        } else if let Some((step, end)) = facts.step().and_then(|step| Some((step, self.step_end(step)?))) {
            let (number, steps) = (self.next.step.unwrap_or(0) + 1, spec.steps().len());
            let message = format!("Rollout step {number}/{} completed ({})", steps.max(number), describe(step));
            self.event("RolloutStepCompleted", message);
            self.tell(RolloutReason::StepCompleted { step: number.min(steps), steps, end });
            // When steps are being skipped, the real controller counts one past the end, and mends that next time.
            self.next.step = Some(number);
            self.next.runs[Analysis::Step as usize] = CurrentRun::new();
            self.holds.end_pause = Some(Pause::Step);
        }
        if self.skips_checks() && was.step < spec.last_index() && !self.next.completed() {
            self.tell(RolloutReason::StepsSkipped { full: was.promote_full });
        }
    }

    fn step_end(&self, step: &CanaryStep) -> Option<StepEnd> {
        let facts @ Facts { spec, was, .. } = self.facts;
        if spec.paused() || self.is_held() {
            None
        } else if step.has_pause() {
            if was.controller_pause && was.paused_since(Pause::Step).is_none() {
                return Some(if was.pauses.is_empty() { StepEnd::Resumed } else { StepEnd::MistakenForResumed });
            }
            let over = facts.pause_end(Pause::Step).is_some_and(|end| end <= facts.now);
            step.pause_seconds().filter(|_| over).map(|seconds| StepEnd::Waited { seconds })
        } else if step.has_set_weight() || step.has_set_canary_scale() {
            let stable = facts.stable.map_or(0, |stable| stable.wanted);
            let in_place = facts.pods_are_in_place(&self.next.weights);
            in_place.then_some(StepEnd::PodsInPlace { canary: facts.new.wanted, stable })
        } else if step.has_experiment() {
            let passed = self.experiment.as_ref().is_some_and(|run| run.verdict() == Some(Verdict::Successful));
            passed.then_some(StepEnd::ExperimentPassed)
        } else if step.has_analysis() {
            self.run_passed(Analysis::Step).then_some(StepEnd::AnalysisPassed)
        } else if step.has_set_header_route() || step.has_set_mirror_route() {
            Some(StepEnd::RouteSet)
        } else {
            self.step_is_answered.then_some(StepEnd::Answered)
        }
    }
}

/// A step as events name it. Upstream: `CanaryStepString` in `utils/rollout/rolloututil.go`.
fn describe(step: &CanaryStep) -> String {
    let scale = step.set_canary_scale();
    if let Some(weight) = step.set_weight() {
        format!("setWeight: {weight}")
    } else if let Some(duration) = step.pause().duration().present() {
        format!("pause: {duration}")
    } else if step.has_pause() {
        "pause".into()
    } else if step.has_experiment() {
        "experiment".into()
    } else if step.has_analysis() {
        "analysis".into()
    } else if let Some(weight) = scale.weight() {
        format!("setCanaryScale{{weight: {weight}}}")
    } else if scale.match_traffic_weight() {
        "setCanaryScale{matchTrafficWeight: true}".into()
    } else if let Some(replicas) = scale.replicas() {
        format!("setCanaryScale{{replicas: {replicas}}}")
    } else if let Some(name) = step.plugin_name() {
        format!("plugin: {name}")
    } else if let Some(route) = step.set_header_route().present() {
        format!("setHeaderRoute: {}", route.name())
    } else if let Some(route) = step.set_mirror_route().present() {
        format!("setMirrorRoute: {}", route.name())
    } else {
        "invalid".into()
    }
}
