//! What a Rollout's ending hangs on that is not simulated. Until the learner has answered, it holds still.

use sai_kinds::ObjectRef;
use sai_kinds::selector::selects;
use sai_lang::json::{Json, item_path, path_covers};
use serde_json::Value;

use super::facts::Facts;
use super::pass::{Pass, write_status};
use super::spec::{Spec, number};
use super::status::Status;
use super::{release, routers};
use crate::api::{unsimulated_fields, unsimulated_in};
use crate::cluster::Context;
use crate::korean::rollout::unknowns as korean;
use crate::reason::rollout::AbortCause;
use crate::step::Choice;

const STEPS: &str = "spec.strategy.canary.steps";
const ROUTING: &str = "spec.strategy.canary.trafficRouting";

/// Asks about all that bears on every reconcile, and says whether the controller may go on.
pub(super) fn ask_about_declaration(ctx: &mut Context, spec: Spec) -> bool {
    let mut fields = unsimulated_fields(spec.object);
    // A step is asked about when it is reached, and `managedRoutes` only lists what such steps make.
    fields.retain(|path| !path_covers(STEPS, path) && !path.ends_with(".managedRoutes"));
    for path in fields.extract_if(.., |path| path_covers(ROUTING, path)).collect::<Vec<_>>() {
        let router = path.trim_start_matches("spec.strategy.canary.");
        ctx.outcome(router, korean::router(router), &[korean::FOLLOWS_WEIGHTS]);
    }
    if spec.object.has("spec.workloadRef") {
        let borrowed = unsimulated_in("PodTemplate", spec.template, &[]);
        fields.extend(borrowed.iter().map(|path| format!("spec.template.{path}")));
    }
    ctx.may_ignore_fields("Rollout", &fields);

    for target in routers::objects(spec).into_iter().chain(release::held_by(spec.object)) {
        let fields = ctx.get(&target).map(|object| unsimulated_fields(&object)).unwrap_or_default();
        ctx.may_ignore_fields(&target.kind, &fields);
    }
    ask_about_autoscalers(ctx, spec);
    !ctx.is_holding()
}

/// A phase that speaks of an earlier declaration must not pass for the ending of this one.
pub(super) fn withdraw_phase(ctx: &mut Context, spec: Spec) {
    let mut status = Status::read(spec.object.at("status"));
    let is_stale = status.observed_generation != spec.generation() || status.condition("InvalidSpec").is_some();
    if is_stale && !status.phase.is_empty() {
        status.remove_condition("InvalidSpec");
        (status.phase, status.message) =
            ("Progressing".into(), "waiting for rollout spec update to be observed".into());
        write_status(ctx, &ObjectRef::of(spec.object), &status);
    }
}

pub(super) fn is_scaled_by(rollout: &Value, autoscaler: &Value) -> bool {
    let scaled = autoscaler.at("spec.scaleTargetRef");
    (scaled.kind(), autoscaler.namespace(), scaled.text("name")) == ("Rollout", rollout.namespace(), rollout.name())
}

/// The world reports no CPU use, so an autoscaler would only act on a count outside its range.
fn ask_about_autoscalers(ctx: &mut Context, spec: Spec) {
    for autoscaler in ctx.store().list("HorizontalPodAutoscaler", spec.namespace()) {
        let fewest = number(&autoscaler, "spec.minReplicas").unwrap_or(1);
        let most = number(&autoscaler, "spec.maxReplicas").unwrap_or(i64::MAX);
        // It leaves a workload of no replicas alone.
        let would_scale = spec.replicas() > 0 && !(fewest..=most).contains(&spec.replicas());
        if would_scale && is_scaled_by(spec.object, &autoscaler) {
            let name = autoscaler.name();
            ctx.may_ignore(&format!("HorizontalPodAutoscaler {name}"), korean::autoscaler(name));
        }
    }
}

impl Pass<'_, '_> {
    /// Whether steps are being taken, and not skipped or given up.
    fn is_stepping(&self) -> bool {
        self.facts.separate_stable().is_some() && !self.is_aborted() && !self.skips_checks()
    }

    /// Whether the Rollout, or anything that it owns, waits for an answer.
    pub fn is_held(&self) -> bool {
        self.ctx.cluster.is_held(self.target)
    }

    /// Whether pods must stay as they are. A held ReplicaSet does not count, since scaling it down is the way out.
    pub fn is_frozen(&self) -> bool {
        let is_held = |run: &Value| self.ctx.cluster.is_held(&ObjectRef::of(run));
        self.is_stepping() && self.runs.iter().flatten().any(|run| is_held(run))
    }

    /// A Deployment that still has replicas would run the new template by itself, and take its share of the requests.
    pub fn ask_about_workload(&mut self) {
        let reference = self.facts.spec.object.at("spec.workloadRef");
        let workload = self.ctx.get(&self.target.sibling(reference.kind(), reference.text("name")));
        let has_pods = |workload: &Value| workload.kind() == "Deployment" && workload.at("spec.replicas") != 0;
        if self.is_stepping() && workload.is_some_and(|workload| has_pods(&workload)) {
            let name = reference.text("name");
            self.ctx.may_ignore(&format!("Deployment {name} pods"), korean::deployment(name));
        }
    }

    /// A restart evicts pods, which a PodDisruptionBudget can refuse for ever.
    pub fn may_evict(&mut self) -> bool {
        let spec = self.facts.spec;
        for budget in self.ctx.store().list("PodDisruptionBudget", spec.namespace()) {
            if budget.has("spec.selector") && selects(budget.at("spec.selector"), spec.template.at("metadata.labels")) {
                self.ctx.may_ignore(&format!("PodDisruptionBudget {}", budget.name()), korean::budget(budget.name()));
            }
        }
        !self.ctx.is_holding()
    }

    /// Upstream's `stepPluginContext.reconcile`, with the learner in the plugin's place.
    pub fn ask_about_step(&mut self) {
        let facts @ Facts { spec, was, .. } = self.facts;
        let Some((index, step)) = facts.step_index().zip(facts.step()).filter(|_| self.is_stepping()) else { return };
        if !["plugin", "setHeaderRoute", "setMirrorRoute"].iter().any(|field| step.has(field)) {
            return;
        }
        let mut fields = unsimulated_fields(spec.object);
        fields.retain(|path| path_covers(&item_path(STEPS, index), path) && !path.ends_with(".plugin"));
        self.step_is_answered = self.ctx.may_ignore_fields("Rollout", &fields) && !step.has("plugin");
        if !step.has("plugin") || was.phase != "Progressing" {
            return;
        }
        let name = step.text("plugin.name");
        let choices = &[Choice::SUCCEEDS, Choice::FAILS];
        let answer = self.ctx.outcome(&format!("step plugin {name}"), korean::step_plugin(name), choices);
        self.step_is_answered = answer == Some(Choice::SUCCEEDS);
        if answer == Some(Choice::FAILS) {
            self.holds.abort = Some(format!("Step Plugin {} ({name}) failed: assumed to fail", index + 1));
            self.holds.abort_cause = Some(AbortCause::Plugin { name: name.to_owned() });
        }
    }
}
