//! Takes the pod-template hash back out of a Service or DestinationRule that its Rollout no longer uses.
//!
//! Upstream: `syncService` in `service/service.go`; `syncDestinationRule` in
//! `rollout/trafficrouting/istio/controller.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{HASH_LABEL, MANAGED_BY};
use sai_lang::json::Json;
use serde_json::Value;

use super::maps::{ANNOTATIONS, items_mut, remove_entry};
use super::pass::tell;
use super::routers::istio;
use super::spec::Spec;
use crate::cluster::Context;
use crate::reason::rollout::RolloutReason;
use crate::store::Store;

/// The objects into which a Rollout writes hashes.
pub(super) fn held_by(rollout: &Value) -> Vec<ObjectRef> {
    let spec = Spec::unresolved(rollout);
    let services = spec.services().into_iter().map(|(_, name)| spec.neighbour("Service", name));
    services.chain(istio::destination_rule(spec)).collect()
}

pub(super) fn is_abandoned(store: &Store, target: &ObjectRef) -> bool {
    store.get(target).and_then(|object| object.annotation(MANAGED_BY)).is_some_and(|manager| {
        store.get(&target.sibling("Rollout", manager)).is_none_or(|rollout| !held_by(rollout).contains(target))
    })
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let abandoned = is_abandoned(ctx.store(), target);
    if abandoned {
        ctx.update(target, |object| {
            remove_entry(object, ANNOTATIONS, MANAGED_BY);
            remove_entry(object, "spec.selector", HASH_LABEL);
            items_mut(object, "spec.subsets").iter_mut().for_each(|subset| remove_entry(subset, "labels", HASH_LABEL));
        });
    }
    tell(ctx, RolloutReason::Released { object: target.clone(), abandoned });
}
