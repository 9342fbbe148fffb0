//! The Rollout controller of Argo Rollouts v1.9.1.
//!
//! A reconcile resolves and checks the declaration, finds or makes the ReplicaSet of its template, takes a snapshot
//! ([`facts`]), and lets one strategy ([`canary`] or [`blue_green`]) act on it through a [`pass::Pass`], which ends by
//! writing the status.
//!
//! Upstream: `syncHandler` in `rollout/controller.go`; `reconcile` in `rollout/context.go`.

pub(crate) mod abort_point;
mod analysis;
pub(crate) mod analysis_template;
mod arguments;
mod blue_green;
mod canary;
mod canary_size;
mod conditions;
mod experiment;
mod facts;
mod history;
mod pass;
mod phase;
mod pod_metadata;
mod promotion;
mod release;
mod restart;
mod retire;
mod revision;
mod routers;
mod scale;
mod services;
pub(crate) mod sizing;
mod standing;
mod status;
pub(crate) mod template;
mod traffic;
mod unknowns;
mod validate;
mod watch;
mod workload;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{ConditionType, Truth, other_instance, typed};
use sai_kinds::views::{Object, Rollout};
use serde_json::Value;

use super::ControllerSpec;
use crate::cluster::Context;
use crate::controller::{Controller, Identity};
use crate::korean;
use crate::reason::rollout::RolloutReason;
use crate::store::Store;
use facts::{Facts, Timers};
use pass::{Pass, Stop, tell};
use status::Status;
use validate::Mistake;
use workload::Resolved;

/// The longest that the real controller waits before it tries a failed reconcile again.
const RETRY_SECONDS: i64 = 10;
/// How often it looks at a Rollout although nothing has changed.
const RESYNC_SECONDS: i64 = 900;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "rollouts",
    kind: "Rollout",
    component: "rollouts-controller",
    korean: "롤아웃 컨트롤러",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec =
    ControllerSpec { hears_of_deletion: true, ..ControllerSpec::new(CONTROLLER, watch::watch, reconcile) };

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    if target.kind != Rollout::KIND {
        return release::reconcile(ctx, target);
    }
    let Some(rollout) = ctx.get(target).map(Rollout::shared) else {
        ctx.event(target, "RolloutDeleted", format!("Rollout {}/{} is deleted.", target.name, target.namespace));
        return tell(ctx, RolloutReason::Deleted);
    };
    if let Some(reason) = why_ignored(&rollout) {
        return tell(ctx, reason);
    }
    if !rollout.has_status() {
        let message = format!("Rollout resource added to informer: {}/{}", target.namespace, target.name);
        ctx.event(target, "RolloutAddedToInformer", message);
    }
    let failure = match advance(ctx, target, &rollout) {
        // The write that caused the conflict wakes the controller again.
        Ok(()) | Err(Stop::Conflict) => return,
        Err(Stop::Waiting(wait)) => return tell(ctx, RolloutReason::Waiting(wait)),
        Err(Stop::Invalid(mistake)) => return refuse(ctx, target, &rollout, mistake),
        Err(Stop::Failed(message)) => RolloutReason::Failed { message },
        Err(Stop::Crashed { ingress }) => RolloutReason::CrashedOnIngress { ingress },
    };
    // A full store is the simulator's bound, and no failure of the Rollout's.
    if !ctx.is_holding() {
        tell(ctx, failure);
    }
    ctx.poll_at(ctx.now() + RETRY_SECONDS);
}

/// Why none of Argo Rollouts' controllers would touch this object.
pub(super) fn why_ignored(object: &Object) -> Option<RolloutReason> {
    let elsewhere =
        other_instance(object).map(|instance| RolloutReason::OtherInstance { instance: instance.to_owned() });
    elsewhere.or(object.is_terminating().then_some(RolloutReason::BeingDeleted))
}

fn advance(ctx: &mut Context, target: &ObjectRef, stored: &Rollout) -> Result<(), Stop> {
    let resolved = Resolved::of(ctx.store(), stored).map_err(Stop::Invalid)?;
    let rollout = resolved.note_generation(ctx, target).ok_or(Stop::Conflict)?;
    let spec = resolved.declaration(&rollout);
    if let Some(quantity) = typed::malformed_quantity(rollout.spec().template()) {
        tell(ctx, RolloutReason::TemplateCutShort { quantity: quantity.to_owned() });
    }
    let mut sets = revision::claim(ctx, spec);
    validate::check(spec, ctx.store()).map_err(Stop::Invalid)?;
    if !rollout.spec().has_replicas() {
        revision::write_back(ctx, spec, |rollout| _ = rollout.spec_mut().set_replicas(1))?;
        tell(ctx, RolloutReason::ReplicasDefaulted);
        return Ok(());
    }
    // An abort ends the same way whatever the answers are.
    if !rollout.status().abort() && !unknowns::ask_about_declaration(ctx, spec) {
        unknowns::withdraw_phase(ctx, spec);
        return Ok(());
    }

    let mut was = Status::read(rollout.status());
    let new = revision::establish(ctx, spec, &mut was, &mut sets)?;
    // Numbering a revision can rewrite the spec, and the rest goes by that generation.
    let rollout = ctx.get(target).map(Rollout::shared).ok_or(Stop::Conflict)?;
    let spec = resolved.declaration(&rollout);
    let stable = sets.iter().find(|set| !was.stable_hash.is_empty() && set.hash == was.stable_hash);
    let facts = Facts { spec, was: &was, sets: &sets, new: &new, stable, now: ctx.now(), timers: Timers::default() };
    let facts = Facts { timers: Timers::of(ctx.cluster, facts), ..facts };
    standing::show_inputs(ctx, facts);

    let mut pass = Pass::new(ctx, target, facts);
    pass.record_pausing();
    // A change of `replicas` gets a reconcile to itself, so that no step is judged by the sizes from before it.
    match facts.earlier_replicas() {
        Some(earlier) => pass.follow_replicas(earlier)?,
        None if spec.is_blue_green() => pass.run_blue_green()?,
        None => pass.run_canary()?,
    }
    pass.explain_standing();
    // Not every change to a Service or a router's objects wakes the controller.
    if spec.services().next().is_some() {
        ctx.poll_at(facts.now + RESYNC_SECONDS);
    }
    Ok(())
}

/// What the controller would call InvalidSpec: the path of the field at fault, its message, and the Korean for it.
pub(crate) fn objection(rollout: &Value, store: &Store) -> Option<(String, String, String)> {
    let rollout = Rollout::of(rollout);
    let checked =
        Resolved::of(store, rollout).and_then(|resolved| validate::check(resolved.declaration(rollout), store));
    let mistake = checked.err()?;
    Some((mistake.field(rollout), mistake.message, korean::rollout::spec_rule(mistake.rule)))
}

fn refuse(ctx: &mut Context, target: &ObjectRef, rollout: &Rollout, Mistake { rule, message }: Mistake) {
    let mut status = Status::read(rollout.status());
    let full_message = format!("The Rollout \"{}\" is invalid: {message}", target.name);
    let reason = RolloutReason::InvalidSpec { rule, message };
    if status.condition(ConditionType::InvalidSpec).is_some_and(|condition| condition.message == full_message) {
        ctx.explain(reason);
    } else {
        status.remove_condition(ConditionType::InvalidSpec);
        status.set_condition(ConditionType::InvalidSpec, Truth::True, "InvalidSpec", &full_message, ctx.now());
        ctx.announce(reason);
    }
    phase::conclude(rollout.declaration(), &mut status);
    pass::write_status(ctx, target, &status);
}

pub(crate) fn step_hash(canary: &sai_kinds::views::Canary) -> String {
    let steps = canary.steps();
    let text = if steps.is_empty() { "null".to_owned() } else { steps.json().to_string() };
    sai_kinds::names::template_hash(text.as_bytes())
}
