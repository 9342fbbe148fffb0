//! Chooses the weight that the router should give the canary. Pods come first, and the weight follows them.
//!
//! Upstream: `reconcileTrafficRouting` in `rollout/trafficrouting.go`.

use sai_lang::json::{Json, object};
use serde_json::Value;

use super::facts::Facts;
use super::pass::{Pass, Stop};
use super::routers::Route;
use super::spec::number;
use crate::reason::rollout::{RolloutReason, Wait, Weighting};

impl<'a> Facts<'a> {
    /// The abandoned canary's hash, while a shrunken stable ReplicaSet that is declared again grows back.
    pub fn draining_canary(self) -> Option<&'a str> {
        let regrowing =
            self.spec.dynamic_stable() && self.was.fully_promoted() && self.new.available < self.spec.replicas();
        let hash = self.was.weights.text("canary.podTemplateHash");
        (regrowing && !self.was.weights.is_null() && hash != self.new.hash).then_some(hash)
    }

    /// The weight on the way back to the stable version: 0 at once, unless that has to regrow first.
    pub fn retreat_weight(self) -> i64 {
        let (spec, max) = (self.spec, self.spec.max_weight());
        let Some(stable) = self.stable.filter(|_| spec.dynamic_stable() && spec.replicas() > 0) else { return 0 };
        let (asked, uncovered) = (self.asked_weight(), (max - max * stable.available / spec.replicas()).max(0));
        match self.was.weight("canary") {
            None => uncovered.max(asked),
            Some(current) if asked <= 0 => uncovered.min(current),
            Some(current) if uncovered > asked => current,
            Some(current) => asked.min(current),
        }
    }
}

fn destination(service: &str, hash: &str, weight: i64) -> Value {
    let mut destination = object([("weight", weight.into())]);
    destination.set_or_unset("serviceName", service);
    destination.set_or_unset("podTemplateHash", hash);
    destination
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
            (was.weight("canary").unwrap_or(0), Weighting::FullPromotion)
        } else {
            match facts.step_index() {
                None => (0, Weighting::NoSteps),
                Some(index) if !facts.pods_are_in_place(&Value::Null) => {
                    let earlier = spec.steps().iter().take(index).rev().find_map(|step| number(step, "setWeight"));
                    (earlier.unwrap_or(0), Weighting::PodsNotInPlace)
                }
                Some(_) if facts.step().is_some() => (facts.step_weight(), Weighting::Step),
                Some(_) => (max, Weighting::StepsDone),
            }
        }
    }

    /// The shares that a running Experiment's templates ask for.
    fn experiment_destinations(&self) -> Vec<Value> {
        let running = self.experiment.as_ref().filter(|experiment| experiment.text("status.phase") == "Running");
        let Some((experiment, step)) = running.zip(self.facts.latest_in_steps("experiment")) else { return Vec::new() };
        let weighted = |status: &Value| {
            let template =
                step.items("templates").iter().find(|template| template.text("name") == status.text("name"))?;
            Some(destination(status.text("serviceName"), status.text("podTemplateHash"), number(template, "weight")?))
        };
        experiment.items("status.templateStatuses").iter().filter_map(weighted).collect()
    }

    pub fn route_traffic(&mut self) -> Result<(), Stop> {
        let facts @ Facts { spec, was, .. } = self.facts;
        if !spec.has_router() {
            self.next.weights = Value::Null;
            return Ok(());
        }
        let Some(stable) = facts.stable else { return Ok(()) };
        let ((weight, rule), max) = (self.choose_weight(), spec.max_weight());
        let needed = (max - weight) * spec.replicas() / max;
        if stable.available < needed && !facts.has_progressed(stable, needed) {
            self.wait_for(Wait::StablePods { available: stable.available, needed });
            return Ok(());
        }
        let in_steps = matches!(rule, Weighting::NoCanaryPods | Weighting::PodsNotInPlace | Weighting::Step);
        let additional = if in_steps { self.experiment_destinations() } else { Vec::new() };
        let canary_hash = facts.draining_canary().unwrap_or(&facts.new.hash);
        let route = Route { weight, canary_hash, stable_hash: &stable.hash, additional: &additional };
        let verified = self.write_routers(route)?;

        let service = |field| spec.canary().text(field);
        let mut weights = object([
            ("canary", destination(service("canaryService"), canary_hash, weight)),
            ("stable", destination(service("stableService"), &stable.hash, max - weight - route.additional_weight())),
        ]);
        weights.set_or_unset("additional", additional.clone());
        if ["canary", "stable", "additional"].iter().any(|side| weights.at(side) != was.weights.at(side)) {
            self.event(
                "TrafficWeightUpdated",
                format!("Traffic weight updated {}", difference(&was.weights, &weights)),
            );
            if was.weight("canary") == Some(weight) {
                self.tell(RolloutReason::WeightKept { share: facts.share(weight), rule });
            } else {
                self.tell(RolloutReason::WeightSet { share: facts.share(weight), rule });
            }
        }
        weights.set_or_unset("verified", verified);
        self.next.weights = weights;
        Ok(())
    }
}

fn difference(before: &Value, after: &Value) -> String {
    let (from, to) = (before.at("canary.weight"), after.at("canary.weight"));
    if before.is_null() {
        return format!("to {to}");
    }
    let mut parts = Vec::new();
    if from != to {
        parts.push(format!("from {from} to {to}"));
    }
    if before.at("additional") != after.at("additional") {
        let show = |one: &Value| {
            format!("{{{} {} {}}}", one.at("weight"), one.text("serviceName"), one.text("podTemplateHash"))
        };
        parts.push(format!(
            "additional: [{}]",
            after.items("additional").iter().map(show).collect::<Vec<_>>().join(" ")
        ));
    }
    parts.join(", ")
}
