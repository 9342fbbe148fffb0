//! A team's on-call script, which the world can switch on: it runs `undo` whenever a Rollout becomes Degraded.

use crate::cluster::{Context, ObjectRef, Store, Write};
use crate::command::{self, Outcome};
use crate::json::Json;
use crate::reason::application::ApplicationReason as Reason;

/// How long it takes the script to notice.
pub(super) const LAG_SECONDS: i64 = 5;

pub(super) fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    let is_degraded = write.object.kind == "Rollout" && write.latest().text("status.phase") == "Degraded";
    if is_degraded && (write.changed("status.phase") || write.changed("status.currentPodHash")) {
        wake.push(write.object.clone());
    }
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let rollout = ctx.get(target).unwrap_or_default();
    ctx.saw("status.phase", rollout.text("status.phase"));
    if !ctx.world().on_call() || rollout.text("status.phase") != "Degraded" {
        return ctx.explain(Reason::OnCallStandsDown);
    }
    let line = format!("kubectl argo rollouts undo {} -n {}", target.name, target.namespace);
    let outcome = Outcome::of(command::run(ctx, &line));
    if outcome.fails {
        return ctx.announce(Reason::OnCallFailed { printed: outcome.printed.trim().to_owned() });
    }
    let key = format!("on-call/{}", rollout.uid());
    let count = ctx.recall(&key).as_i64().unwrap_or(0) + 1;
    ctx.remember(&key, count.into());
    ctx.announce(Reason::OnCallUndid { count });
}
