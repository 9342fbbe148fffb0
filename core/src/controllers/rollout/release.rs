//! Gives back a Service, a DestinationRule or an ALB's Ingress that its Rollout no longer uses.
//!
//! Upstream: `syncService` in `service/service.go`; `syncDestinationRule` in
//! `rollout/trafficrouting/istio/controller.go`; `syncALBIngress` in `ingress/alb.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{HASH_LABEL, MANAGED_BY};
use sai_kinds::views::{DestinationRule, Ingress, Metadata, Object, Rollout, Service, StringMap};

use super::pass::{edit, tell};
use super::routers::alb;
use crate::cluster::Context;
use crate::reason::rollout::RolloutReason;
use crate::store::Store;

/// The Rollouts that an object names as its managers, and that do not name it in turn.
fn departed_managers(store: &Store, target: &ObjectRef) -> Vec<String> {
    let Some(object) = store.get(target) else { return Vec::new() };
    let mut managers = match Ingress::cast(object) {
        Some(ingress) => alb::managers(ingress),
        None => Vec::from_iter(Object::of(object).annotation(MANAGED_BY).map(str::to_owned)),
    };
    managers.retain(|manager| {
        let rollout = store.get(&target.sibling(Rollout::KIND, manager));
        rollout.is_none_or(|rollout| !Rollout::of(rollout).declaration().references().contains(target))
    });
    managers
}

pub(super) fn is_abandoned(store: &Store, target: &ObjectRef) -> bool {
    !departed_managers(store, target).is_empty()
}

fn without(map: &StringMap, key: &str) -> Option<StringMap> {
    Some(StringMap::from_iter(map.iter().filter(|(other, _)| *other != key))).filter(|map| !map.is_empty())
}

fn unmark(metadata: &mut Metadata) {
    metadata.set_annotations(without(metadata.annotations(), MANAGED_BY));
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let departed = departed_managers(ctx.store(), target);
    let released = match &*target.kind {
        _ if departed.is_empty() => {
            return tell(ctx, RolloutReason::Released { object: target.clone(), abandoned: false });
        }
        Ingress::KIND => {
            let is_reset = edit(ctx, target, |ingress| alb::reset(ingress, &departed)) == Ok(true);
            return tell(ctx, RolloutReason::ActionReset { ingress: target.name.clone(), is_reset });
        }
        Service::KIND => edit(ctx, target, |service: &mut Service| {
            unmark(service.metadata_mut());
            let selector = without(service.spec().selector(), HASH_LABEL);
            service.spec_mut().set_selector(selector);
        }),
        _ => edit(ctx, target, |rule: &mut DestinationRule| {
            unmark(rule.metadata_mut());
            for subset in rule.spec_mut().subsets_mut() {
                subset.set_labels(without(subset.labels(), HASH_LABEL));
            }
        }),
    };
    match released {
        Ok(_) => tell(ctx, RolloutReason::Released { object: target.clone(), abandoned: true }),
        Err(message) => tell(ctx, RolloutReason::Failed { message }),
    }
}
