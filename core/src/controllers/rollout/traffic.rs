//! Chooses the weight that the router should give the canary. Pods come first, and the weight follows them.
//!
//! Upstream: `reconcileTrafficRouting` in `rollout/trafficrouting.go`.

use sai_kinds::analysis::AnalysisPhase;
use sai_kinds::views::{CanaryStep, ExperimentTemplateStatus, TrafficWeights, WeightDestination, omit_empty};

use super::facts::Facts;
use super::pass::{Pass, Stop};
use super::routers::{ManagedRoutes, Route};
use crate::reason::rollout::{RolloutReason, Wait, Weighting};

impl<'a> Facts<'a> {
    /// The abandoned canary's hash, while a shrunken stable ReplicaSet that is declared again grows back.
    pub fn draining_canary(self) -> Option<&'a str> {
        let regrowing =
            self.spec.dynamic_stable() && self.was.fully_promoted() && self.new.available < self.spec.replicas();
        let hash = self.was.weights.canary().pod_template_hash();
        (regrowing && self.was.weights.exists() && hash != self.new.hash).then_some(hash)
    }

    /// The weight on the way back to the stable version: 0 at once, unless that has to regrow first.
    pub fn retreat_weight(self) -> i64 {
        let (spec, max) = (self.spec, self.spec.max_weight());
        let Some(stable) = self.stable.filter(|_| spec.dynamic_stable() && spec.replicas() > 0) else { return 0 };
        let (asked, uncovered) = (self.asked_weight(), (max - max * stable.available / spec.replicas()).max(0));
        match self.was.canary_weight() {
            None => uncovered.max(asked),
            Some(current) if asked <= 0 => uncovered.min(current),
            Some(current) if uncovered > asked => current,
            Some(current) => asked.min(current),
        }
    }
}

fn destination(service: &str, hash: &str, weight: i64) -> WeightDestination {
    WeightDestination::build(|destination| {
        destination.set_weight(weight).set_service_name(omit_empty(service)).set_pod_template_hash(omit_empty(hash));
    })
}

impl Pass<'_, '_> {
    fn choose_weight(&self) -> (i64, Weighting) {
        let facts @ Facts { spec, was, new, .. } = self.facts;
        let max = spec.max_weight();
        if facts.draining_canary().is_some() {
            (facts.retreat_weight(), Weighting::StableRegrowing)
        } else if was.fully_promoted() {
            (0, Weighting::NoUpdate)
        } else if self.is_aborted() {
            (
                facts.retreat_weight(),
                if spec.dynamic_stable() { Weighting::StableRegrowing } else { Weighting::Aborted },
            )
        } else if new.available == 0 {
            (0, Weighting::NoCanaryPods)
        } else if was.promote_full && spec.dynamic_stable() {
            // With more pods than `replicas`, the real controller would go above the maximum.
            ((max * new.available / spec.replicas().max(1)).min(max), Weighting::FullPromotion)
        } else if was.promote_full {
            (was.canary_weight().unwrap_or(0), Weighting::FullPromotion)
        } else {
            match facts.step_index() {
                None => (0, Weighting::NoSteps),
                Some(index) if !facts.pods_are_in_place(TrafficWeights::absent()) => {
                    let earlier = spec.steps().iter().take(index).rev().find_map(CanaryStep::set_weight);
                    (earlier.unwrap_or(0), Weighting::PodsNotInPlace)
                }
                Some(_) if facts.step().is_some() => (facts.step_weight(), Weighting::Step),
                Some(_) => (max, Weighting::StepsDone),
            }
        }
    }

    /// The shares that a running Experiment's templates ask for.
    fn experiment_destinations(&self) -> Vec<WeightDestination> {
        let running = self.experiment.as_ref().filter(|run| run.status().phase() == Some(AnalysisPhase::Running));
        let step = self.facts.latest_in_steps(|step| step.experiment().present());
        let Some((experiment, step)) = running.zip(step) else { return Vec::new() };
        let weighted = |status: &ExperimentTemplateStatus| {
            let template = step.templates().iter().find(|template| template.name() == status.name())?;
            Some(destination(status.service_name(), status.pod_template_hash(), template.weight()?))
        };
        experiment.status().template_statuses().iter().filter_map(weighted).collect()
    }

    pub fn route_traffic(&mut self) -> Result<(), Stop> {
        let facts @ Facts { spec, new, .. } = self.facts;
        if !spec.routing().has_router() {
            self.next.weights = TrafficWeights::new();
            return Ok(());
        }
        let Some(stable) = facts.stable else { return Ok(()) };
        let ((weight, rule), max) = (self.choose_weight(), spec.max_weight());
        let needed = (max - weight) * spec.replicas() / max;
        let stable_can_serve = stable.available >= needed || facts.has_progressed(stable, needed);
        let is_on_course =
            matches!(rule, Weighting::NoSteps | Weighting::PodsNotInPlace | Weighting::Step | Weighting::StepsDone);
        self.write_managed_routes(ManagedRoutes {
            cleared_for: Some(rule).filter(|_| !is_on_course && facts.draining_canary().is_none()),
            // A first deploy passes through step 0, and must set no route there.
            step: facts.step().filter(|_| stable_can_serve && new.revision > 1).unwrap_or(CanaryStep::absent()),
        })?;
        if !stable_can_serve {
            self.wait_for(Wait::StablePods { available: stable.available, needed });
            return Ok(());
        }
        let in_steps = matches!(rule, Weighting::NoCanaryPods | Weighting::PodsNotInPlace | Weighting::Step);
        let additional = if in_steps { self.experiment_destinations() } else { Vec::new() };
        let canary_hash = facts.draining_canary().unwrap_or(&new.hash);
        let route = Route { weight, canary_hash, stable_hash: &stable.hash, additional: &additional };
        self.write_routers(route)?;
        self.record_weights(route, rule);
        Ok(())
    }

    fn record_weights(&mut self, route: Route, rule: Weighting) {
        let facts @ Facts { spec, was, .. } = self.facts;
        let stable_weight = spec.max_weight() - route.weight - route.additional_weight();
        let mut weights = TrafficWeights::build(|weights| {
            weights.set_canary(destination(spec.canary().canary_service(), route.canary_hash, route.weight));
            weights.set_stable(destination(spec.canary().stable_service(), route.stable_hash, stable_weight));
            route.additional.iter().for_each(|extra| weights.additional_mut().push(extra));
        });
        if weights != *was.weights.clone().clear_verified() {
            self.event(
                "TrafficWeightUpdated",
                format!("Traffic weight updated {}", difference(&was.weights, &weights)),
            );
            let share = facts.share(route.weight);
            self.tell(match was.canary_weight() == Some(route.weight) {
                true => RolloutReason::WeightKept { share, rule },
                false => RolloutReason::WeightSet { share, rule },
            });
        }
        // Only the Gateway API plugin confirms a weight.
        weights.set_verified(omit_empty(spec.routing().gateway().exists()));
        self.next.weights = weights;
    }
}

fn difference(before: &TrafficWeights, after: &TrafficWeights) -> String {
    let to = after.canary().weight().unwrap_or(0);
    let Some(from) = before.canary().weight() else { return format!("to {to}") };
    let mut parts = Vec::new();
    if from != to {
        parts.push(format!("from {from} to {to}"));
    }
    if before.additional() != after.additional() {
        let show = |one: &WeightDestination| {
            format!("{{{} {} {}}}", one.weight().unwrap_or(0), one.service_name(), one.pod_template_hash())
        };
        parts.push(format!("additional: [{}]", Vec::from_iter(after.additional().iter().map(show)).join(" ")));
    }
    parts.join(", ")
}
