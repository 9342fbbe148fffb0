//! What a Rollout's ending hangs on that is not simulated. Until the learner has answered, it holds still.

use sai_kinds::rollout::{ConditionType, Declaration, RolloutPhase};
use sai_kinds::views::AnalysisRun;
use sai_lang::json::{item_path, path_covers};

use super::facts::Facts;
use super::pass::{Pass, write_status};
use super::status::Status;
use crate::api::{unsimulated_fields, unsimulated_in};
use crate::cluster::Context;
use crate::korean::rollout::unknowns as korean;
use crate::reason::rollout::AbortCause;
use crate::step::Choice;

const STEPS: &str = "spec.strategy.canary.steps";
const ROUTING: &str = "spec.strategy.canary.trafficRouting";

/// Asks about all that bears on every reconcile, and says whether the controller may go on.
pub(super) fn ask_about_declaration(ctx: &mut Context, spec: Declaration) -> bool {
    let mut fields = unsimulated_fields(spec.object.json());
    // A step is asked about when it is reached.
    fields.retain(|path| !path_covers(STEPS, path));
    for path in fields.extract_if(.., |path| path_covers(ROUTING, path)).collect::<Vec<_>>() {
        let router = path.trim_start_matches("spec.strategy.canary.");
        ctx.outcome(router, korean::router(router), &[korean::FOLLOWS_WEIGHTS]);
    }
    if spec.fields().has_workload_ref() {
        let borrowed = unsimulated_in("PodTemplate", spec.template.json(), &[]);
        fields.extend(borrowed.iter().map(|path| format!("spec.template.{path}")));
    }
    ctx.may_ignore_fields("Rollout", &fields);

    for target in spec.router_objects().into_iter().chain(spec.hash_holders()) {
        let fields = ctx.get(&target).map(|object| unsimulated_fields(&object)).unwrap_or_default();
        ctx.may_ignore_fields(&target.kind, &fields);
    }
    !ctx.is_holding()
}

/// A phase that speaks of an earlier declaration must not pass for the ending of this one.
pub(super) fn withdraw_phase(ctx: &mut Context, spec: Declaration) {
    let mut status = Status::read(spec.object.status());
    let is_stale =
        status.observed_generation != spec.generation() || status.condition(ConditionType::InvalidSpec).is_some();
    if is_stale && status.phase.is_some() {
        status.remove_condition(ConditionType::InvalidSpec);
        (status.phase, status.message) =
            (Some(RolloutPhase::Progressing), "waiting for rollout spec update to be observed".into());
        write_status(ctx, &spec.object.reference(), &status);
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
        let is_held = |run: &AnalysisRun| self.ctx.cluster.is_held(&run.reference());
        self.is_stepping() && self.runs.iter().flatten().any(|run| is_held(run))
    }

    /// The route is written, but the copies of requests that it would send are not, and an analysis might measure them.
    pub fn ask_about_mirror(&mut self) {
        let facts = self.facts;
        let Some((index, step)) = facts.step_index().zip(facts.step()).filter(|_| self.is_stepping()) else { return };
        let is_measured = self.ctx.world().requests_per_second() > 0.0 && facts.spec.analyses().next().is_some();
        if is_measured && step.set_mirror_route().has_match() {
            let subject = format!("Rollout {}.setMirrorRoute", item_path(STEPS, index));
            self.ctx.may_ignore(&subject, korean::mirror(step.set_mirror_route().name()));
        }
    }

    /// Upstream's `stepPluginContext.reconcile`, with the learner in the plugin's place.
    pub fn ask_about_plugin(&mut self) {
        let facts @ Facts { was, .. } = self.facts;
        let is_due = self.is_stepping() && was.phase == Some(RolloutPhase::Progressing);
        let plugin = facts.step().and_then(|step| step.plugin_name()).filter(|_| is_due);
        let Some((index, name)) = facts.step_index().zip(plugin) else { return };
        let choices = &[Choice::SUCCEEDS, Choice::FAILS];
        let answer = self.ctx.outcome(&format!("step plugin {name}"), korean::step_plugin(name), choices);
        self.step_is_answered = answer == Some(Choice::SUCCEEDS);
        if answer == Some(Choice::FAILS) {
            self.holds.abort = Some(format!("Step Plugin {} ({name}) failed: assumed to fail", index + 1));
            self.holds.abort_cause = Some(AbortCause::Plugin { name: name.to_owned() });
        }
    }
}
