//! Keeps a ResourceQuota's status at what its namespace uses. Admission does the refusing.
//!
//! Upstream: `syncResourceQuota` in Kubernetes' `pkg/controller/resourcequota`.

mod reason;

use sai_kinds::ObjectRef;
use sai_kinds::policy::quota;
use sai_kinds::views::ResourceQuota;
use serde_json::Value;

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;
use reason::QuotaReason;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "quota",
    kind: ResourceQuota::KIND,
    component: "resourcequota-controller",
    korean: "쿼터 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == ResourceQuota::KIND && write.changed("spec") {
        wake.push(write.object.clone());
    }
    for quota in store.of_kind(ResourceQuota::KIND).map(|quota| ResourceQuota::of(quota)) {
        let counts = |object: Option<&Value>| object.is_some_and(|object| quota::counts(quota, object));
        if counts(write.before.as_deref()) != counts(write.after.as_deref()) {
            wake.push(quota.reference());
        }
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(quota) = ctx.get(target).map(ResourceQuota::shared) else { return };
    let used = quota::used(&quota, ctx.store().kinds(), ctx.store());
    let shares =
        quota.spec().hard().iter().filter_map(|(name, hard)| Some(format!("{name} {}/{hard}", used.get(name)?)));
    ctx.explain(QuotaReason::Counted { shares: shares.collect() });
    ctx.modify(target, |changed: &mut ResourceQuota| {
        let status = changed.status_mut().set_hard(quota.spec().hard()).clear_used();
        for (name, amount) in used {
            status.used_mut().insert(name, Value::from(amount.to_string()));
        }
    });
}
