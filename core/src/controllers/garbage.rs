//! The garbage collector: an object goes when all its owners have gone.
//!
//! Upstream: `attemptToDeleteItem` and `attemptToOrphanWorker` of Kubernetes' garbagecollector.

use sai_kinds::{ObjectRef, served};
use sai_lang::json::Json;
use serde_json::Value;

use super::ControllerSpec;
use crate::cluster::{Cascade, Context, Write};
use crate::controller::{Controller, Identity};
use crate::reason::cluster::ClusterReason;
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "garbage",
    kind: "",
    component: "garbage-collector-controller",
    korean: "가비지 컬렉터",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

const OWNERS: &str = "metadata.ownerReferences";

fn address(owner: &Value, dependent: &Value) -> ObjectRef {
    ObjectRef::named_by(owner, dependent.namespace())
}

fn find_owner<'a>(store: &'a Store, owner: &Value, dependent: &Value) -> Option<&'a Value> {
    store.get(&address(owner, dependent)).map(|live| &**live).filter(|live| live.uid() == owner.text("uid"))
}

/// An owner of a kind that the API server does not serve cannot be looked up, so it is never found to be missing.
fn keeps_alive(store: &Store, owner: &Value, dependent: &Value) -> bool {
    match find_owner(store, owner, dependent) {
        Some(live) => !Cascade::Foreground.is_under_way(live),
        None => {
            let kind = served::kind_key(owner);
            served::named(&kind).is_none() && store.kinds().all(|stored| stored != kind)
        }
    }
}

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    let object = write.latest();
    let awaits_dependents = Cascade::Foreground.is_under_way(object);
    if write.after.is_none() || awaits_dependents && write.changed("metadata.finalizers") {
        wake.extend(store.dependents(object).map(|dependent| ObjectRef::of(dependent)));
    }
    if awaits_dependents || Cascade::Orphan.is_under_way(object) {
        wake.push(write.object.clone());
    }
    if !write.changed(OWNERS) {
        return;
    }
    if object.items(OWNERS).iter().any(|owner| !keeps_alive(store, owner, object)) {
        wake.push(write.object.clone());
    }
    for owner in write.before.iter().flat_map(|before| before.items(OWNERS)) {
        let waiting = find_owner(store, owner, object).filter(|live| Cascade::Foreground.is_under_way(live));
        wake.extend(waiting.map(ObjectRef::of));
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let object = ctx.get(target).unwrap_or_default();
    if Cascade::Orphan.is_under_way(&object) {
        orphan_dependents(ctx, target, &object);
    } else if Cascade::Foreground.is_under_way(&object) {
        await_dependents(ctx, target, &object);
    } else {
        collect(ctx, target, &object);
    }
}

fn orphan_dependents(ctx: &mut Context, target: &ObjectRef, owner: &Value) {
    let dependents: Vec<_> = ctx.store().dependents(owner).cloned().collect();
    for dependent in &dependents {
        let others = dependent.items(OWNERS).iter().filter(|other| other.text("uid") != owner.uid());
        let others: Value = others.cloned().collect();
        ctx.update(&ObjectRef::of(dependent), |dependent| dependent.set_or_unset(OWNERS, others));
    }
    ctx.explain(ClusterReason::Orphaned { dependents: dependents.len() });
    ctx.drop_finalizer(target, Cascade::ORPHAN_FINALIZER);
}

fn await_dependents(ctx: &mut Context, target: &ObjectRef, owner: &Value) {
    let blocks = |reference: &Value| reference.text("uid") == owner.uid() && reference.flag("blockOwnerDeletion");
    let left = ctx.store().dependents(owner).filter(|dependent| dependent.items(OWNERS).iter().any(blocks)).count();
    ctx.explain(ClusterReason::AwaitsDependents { left });
    if left == 0 {
        ctx.drop_finalizer(target, Cascade::FOREGROUND_FINALIZER);
    }
}

fn collect(ctx: &mut Context, target: &ObjectRef, object: &Value) {
    let (living, gone): (Vec<_>, Vec<_>) =
        object.items(OWNERS).iter().partition(|owner| keeps_alive(ctx.store(), owner, object));
    let Some(first_gone) = gone.first() else { return ctx.explain(ClusterReason::StillOwned) };
    if !living.is_empty() {
        ctx.update(target, |object| object.set(OWNERS, living.into_iter().cloned().collect::<Value>()));
        return ctx.explain(ClusterReason::StillOwned);
    }
    ctx.explain(ClusterReason::OwnerGone { owner: address(first_gone, object) });
    let is_awaited = gone.iter().any(|owner| find_owner(ctx.store(), owner, object).is_some());
    let has_dependents = ctx.store().dependents(object).next().is_some();
    ctx.delete_with(target, if is_awaited && has_dependents { Cascade::Foreground } else { Cascade::Background });
}
