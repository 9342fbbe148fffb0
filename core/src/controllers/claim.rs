//! Binds each PersistentVolumeClaim to a volume of its own, and keeps a deleted one while a pod uses it.
//!
//! Upstream: `syncUnboundClaim` in `pkg/controller/volume/persistentvolume/pv_controller.go`; `processPVC` in
//! `pkg/controller/volume/pvcprotection`.

use sai_kinds::claim::{ClaimPhase, PROTECTION};
use sai_kinds::views::{PersistentVolumeClaim, Pod};
use sai_kinds::{ObjectRef, pod};
use sai_lang::korean::Korean;

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "claim",
    kind: "PersistentVolumeClaim",
    component: "persistentvolume-controller",
    korean: "볼륨 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

#[derive(Clone, Debug, PartialEq)]
pub enum ClaimReason {
    Bound { size: String },
    InUse { pod: String },
    Released,
}

impl Korean for ClaimReason {
    fn korean(&self) -> String {
        match self {
            ClaimReason::Bound { size } => format!("요청한 크기({size})의 볼륨을 마련해 클레임에 연결합니다(Bound)."),
            ClaimReason::InUse { pod } => format!("{pod} 파드가 아직 쓰고 있으므로 클레임을 지우지 않고 기다립니다."),
            ClaimReason::Released => "쓰는 파드가 없으므로 클레임이 지워지게 둡니다.".into(),
        }
    }
}

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == PersistentVolumeClaim::KIND {
        let is_deleted = PersistentVolumeClaim::of(write.latest()).is_terminating();
        if is_deleted || write.changes(|claim: &PersistentVolumeClaim| claim.spec().resources()) {
            wake.push(write.object.clone());
        }
    } else if write.object.kind == Pod::KIND && write.after.as_deref().is_none_or(pod::is_finished) {
        let is_deleted =
            |claim: &ObjectRef| store.get(claim).is_some_and(|it| PersistentVolumeClaim::of(it).is_terminating());
        wake.extend(pod::claims(Pod::of(write.latest())).filter(is_deleted));
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(claim) = ctx.get(target).map(PersistentVolumeClaim::shared) else { return };
    if claim.is_terminating() {
        return release(ctx, target);
    }
    let spec = claim.spec();
    match spec.storage_class_name() {
        None => {}
        Some("") => ctx.assume_it_serves("이 클레임에 맞는 퍼시스턴트 볼륨이 있다고 가정했습니다.".to_owned()),
        Some(class) => ctx.assume_it_serves(format!("`{class}` 스토리지 클래스가 볼륨을 마련해 준다고 가정했습니다.")),
    }
    let requested = spec.resources().requests();
    ctx.explain(ClaimReason::Bound { size: requested.get("storage").map(ToString::to_string).unwrap_or_default() });
    let mut bound = PersistentVolumeClaim::clone(&claim);
    if spec.volume_name().is_empty() {
        bound.spec_mut().set_volume_name(format!("pvc-{}", claim.uid()));
    }
    if !claim.metadata().finalizers().contains(PROTECTION) {
        bound.metadata_mut().finalizers_mut().push(PROTECTION);
    }
    bound.status_mut().set_phase(ClaimPhase::Bound).set_access_modes(spec.access_modes()).set_capacity(requested);
    ctx.replace(target, bound.into_json());
}

fn release(ctx: &mut Context, target: &ObjectRef) {
    let pods = ctx.store().list(Pod::KIND, &target.namespace);
    ctx.work += pods.len();
    // A pod that has not been scheduled never will be, now that the claim is going.
    let has_started = |pod: &&Pod| pod.status().has_start_time() && !pod::is_finished(pod.json());
    match pods.iter().map(|pod| Pod::of(pod)).filter(has_started).find(|pod| pod::claims(pod).any(|it| it == *target)) {
        Some(user) => ctx.explain(ClaimReason::InUse { pod: user.name().to_owned() }),
        None => {
            ctx.explain(ClaimReason::Released);
            ctx.drop_finalizer(target, PROTECTION);
        }
    }
}
