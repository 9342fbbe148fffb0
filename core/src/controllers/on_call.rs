//! A team's on-call script, which the world can switch on: it runs `undo` whenever a Rollout becomes Degraded.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::RolloutPhase;
use sai_kinds::views::Rollout;
use sai_lang::json::Json;
use serde_json::Value;

use super::ControllerSpec;
use crate::cluster::process::terminal;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::reason::application::ApplicationReason as Reason;
use crate::store::Store;
use crate::world::World;

pub const CONTROLLER: Controller =
    Controller(&Identity {
        id: "on-call", kind: "Rollout", component: "", korean: "당직 스크립트", is_argo: false
    });

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    lag_seconds: LAG_SECONDS,
    is_present: World::on_call,
    depends_on_world: Some(|rollout, world| world.on_call() && is_degraded(rollout)),
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

/// How long it takes the script to notice.
const LAG_SECONDS: i64 = 5;

fn is_degraded(rollout: &Value) -> bool {
    Rollout::of(rollout).phase() == Some(RolloutPhase::Degraded)
}

fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    let is_news =
        write.object.kind == Rollout::KIND && (write.changed("status.phase") || write.changed("status.currentPodHash"));
    if is_news && is_degraded(write.latest()) {
        wake.push(write.object.clone());
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let rollout = ctx.get(target).unwrap_or_default();
    ctx.saw("status.phase", rollout.text("status.phase"));
    if !ctx.world().on_call() || !is_degraded(&rollout) {
        return ctx.explain(Reason::OnCallStandsDown);
    }
    let line = format!("kubectl argo rollouts undo {} -n {}", target.name, target.namespace);
    let outcome = terminal::run_apart(ctx, &line);
    if outcome.fails {
        return ctx.announce(Reason::OnCallFailed { printed: outcome.printed.trim().to_owned() });
    }
    let key = format!("on-call/{}", rollout.uid());
    let count = ctx.recall(&key).as_i64().unwrap_or(0) + 1;
    ctx.remember(&key, count.into());
    ctx.announce(Reason::OnCallUndid { count });
}
