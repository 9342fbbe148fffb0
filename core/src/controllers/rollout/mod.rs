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
mod maps;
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
mod spec;
mod standing;
mod status;
pub(crate) mod template;
mod traffic;
mod unknowns;
mod validate;
mod watch;
mod workload;

use serde_json::Value;

pub(super) use watch::watch;

use super::ControllerSpec;
use crate::cluster::Context;
use crate::controller::{Controller, Identity};
use crate::korean;
use crate::reason::rollout::RolloutReason;
use crate::store::Store;
use facts::{Facts, Timers};
use pass::{Pass, Stop, tell};
use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use spec::Spec;
use status::Status;
use validate::Mistake;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "rollouts",
    kind: "Rollout",
    component: "rollouts-controller",
    korean: "롤아웃 컨트롤러",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec =
    ControllerSpec { hears_of_deletion: true, ..ControllerSpec::new(CONTROLLER, watch, reconcile) };

/// The longest that the real controller waits before it tries a failed reconcile again.
const RETRY_SECONDS: i64 = 10;
/// How often it looks at a Rollout although nothing has changed.
const RESYNC_SECONDS: i64 = 900;

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    if target.kind != "Rollout" {
        return release::reconcile(ctx, target);
    }
    let Some(rollout) = ctx.get(target) else {
        ctx.event(target, "RolloutDeleted", format!("Rollout {}/{} is deleted.", target.name, target.namespace));
        return tell(ctx, RolloutReason::Deleted);
    };
    if !rollout.has("status") {
        let message = format!("Rollout resource added to informer: {}/{}", target.namespace, target.name);
        ctx.event(target, "RolloutAddedToInformer", message);
    }
    match advance(ctx, target, &rollout) {
        // The write that caused the conflict wakes the controller again.
        Ok(()) | Err(Stop::Conflict) => {}
        Err(Stop::Waiting(wait)) => tell(ctx, RolloutReason::Waiting(wait)),
        Err(Stop::Failed(message)) => {
            // A full store is the simulator's bound, and no failure of the Rollout's.
            if !ctx.is_holding() {
                tell(ctx, RolloutReason::Failed { message });
            }
            ctx.poll_at(ctx.now() + RETRY_SECONDS);
        }
        Err(Stop::Invalid(mistake)) => refuse(ctx, target, &rollout, mistake),
    }
}

fn advance(ctx: &mut Context, target: &ObjectRef, stored: &Value) -> Result<(), Stop> {
    let workload = workload::find(ctx.store(), stored).map_err(Stop::Invalid)?;
    let rollout = workload::note_generation(ctx, target, workload.as_deref()).ok_or(Stop::Conflict)?;
    let spec = workload::resolve(&rollout, workload.as_deref());
    let mut sets = revision::claim(ctx, spec);
    validate::check(spec, ctx.store()).map_err(Stop::Invalid)?;
    if !rollout.has("spec.replicas") {
        ctx.update(target, |rollout| rollout.set("spec.replicas", 1));
        tell(ctx, RolloutReason::ReplicasDefaulted);
        return Ok(());
    }
    // An abort ends the same way whatever the answers are.
    if !rollout.flag("status.abort") && !unknowns::ask_about_declaration(ctx, spec) {
        unknowns::withdraw_phase(ctx, spec);
        return Ok(());
    }

    let mut was = Status::read(rollout.at("status"));
    let new = revision::establish(ctx, spec, &mut was, &mut sets)?;
    let stable = sets.iter().find(|set| !was.stable_hash.is_empty() && set.hash == was.stable_hash);
    let facts = Facts { spec, was: &was, sets: &sets, new: &new, stable, now: ctx.now(), timers: Timers::default() };
    let facts = Facts { timers: Timers::of(ctx.cluster, facts), ..facts };
    standing::show_inputs(ctx, facts);

    let mut pass = Pass::new(ctx, target, facts);
    pass.record_pausing();
    pass.ask_about_workload();
    // A change of `replicas` gets a reconcile to itself, so that no step is judged by the sizes from before it.
    match facts.earlier_replicas() {
        Some(earlier) => pass.follow_replicas(earlier)?,
        None if spec.is_blue_green() => pass.run_blue_green()?,
        None => pass.run_canary()?,
    }
    pass.explain_standing();
    // Not every change to a Service or a router's objects wakes the controller.
    if !spec.services().is_empty() {
        ctx.poll_at(facts.now + RESYNC_SECONDS);
    }
    Ok(())
}

/// What the controller would call InvalidSpec: the path of the field at fault, its message, and the Korean for it.
pub(crate) fn objection(rollout: &Value, store: &Store) -> Option<(String, String, String)> {
    let checked = workload::find(store, rollout)
        .and_then(|workload| validate::check(workload::resolve(rollout, workload.as_deref()), store));
    let mistake = checked.err()?;
    Some((mistake.field(rollout), mistake.message, korean::rollout::spec_rule(mistake.rule)))
}

fn refuse(ctx: &mut Context, target: &ObjectRef, rollout: &Value, Mistake { rule, message }: Mistake) {
    let spec = Spec::unresolved(rollout);
    let mut status = Status::read(rollout.at("status"));
    let full_message = format!("The Rollout \"{}\" is invalid: {message}", target.name);
    let reason = RolloutReason::InvalidSpec { rule, message };
    if status.condition("InvalidSpec").is_some_and(|condition| condition.message == full_message) {
        ctx.explain(reason);
    } else {
        status.remove_condition("InvalidSpec");
        status.set_condition("InvalidSpec", "True", "InvalidSpec", &full_message, ctx.now());
        ctx.announce(reason);
    }
    phase::conclude(spec, &mut status);
    pass::write_status(ctx, target, &status);
}
