//! The garbage collector: an object goes when all its owners have gone.

use serde_json::Value;

use crate::cluster::{Context, ObjectRef, Store, Write};
use crate::json::Json;
use crate::reason::cluster::ClusterReason;

fn owners(object: &Value) -> &[Value] {
    object.items("metadata.ownerReferences")
}

pub(super) fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    // Pods own nothing here, and scanning the store for each of a thousand would be quadratic.
    if write.after.is_none() && write.object.kind != "Pod" {
        let uid = write.latest().uid();
        let dependents = store.all().filter(|object| owners(object).iter().any(|owner| owner.text("uid") == uid));
        wake.extend(dependents.map(|object| ObjectRef::of(object)));
    }
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let object = ctx.get(target).unwrap_or_default();
    let address = |owner: &Value| target.sibling(owner.kind(), owner.text("name"));
    let lives = |owner: &Value| ctx.get(&address(owner)).is_some_and(|live| live.uid() == owner.text("uid"));
    match owners(&object).first() {
        Some(owner) if !owners(&object).iter().any(lives) => {
            ctx.explain(ClusterReason::OwnerGone { owner: address(owner) });
            ctx.delete(target);
        }
        _ => ctx.explain(ClusterReason::StillOwned),
    }
}
