//! The `scale` subresource of what an autoscaler points at.
//!
//! Upstream: `scaleForResourceMappings` in `pkg/controller/podautoscaler/horizontal.go`.

use sai_kinds::views::{Deployment, HorizontalPodAutoscaler, LabelSelector, Rollout};
use sai_kinds::{ObjectRef, selector, served};

use crate::cluster::Context;
use crate::store::Store;
use crate::world::workload::Workload;

pub(super) struct Scale {
    address: ObjectRef,
    pub replicas: i64,
    /// The pods that the autoscaler looks at. Absent until a Rollout's controller has written it.
    pub selector: LabelSelector,
    /// The pods that share the load. For a blue-green Rollout they are more than those.
    pub all_pods: LabelSelector,
}

impl Scale {
    /// The error is in the API server's words.
    pub fn of(store: &Store, scaler: &HorizontalPodAutoscaler) -> Result<Scale, String> {
        let address = scaler.target();
        let group = served::split(scaler.spec().scale_target_ref().api_version()).0;
        let Some(kind) = sai_kinds::named(&address.kind).filter(|kind| kind.group == group) else {
            return Err(format!("no matches for kind {:?} in group {group:?}", address.kind));
        };
        if !kind.has_scale {
            return Err("the server could not find the requested resource".to_owned());
        }
        let missing = || format!("{}.{group} {:?} not found", kind.plural, address.name);
        let object = store.get(&address).ok_or_else(missing)?;
        // Every kind that can be scaled keeps these two fields where a Deployment does.
        let spec = Deployment::of(object).spec();
        let all_pods = Workload::of(object).map_or(spec.selector(), |workload| workload.selector(store)).clone();
        let selector = match Rollout::cast(object) {
            Some(rollout) => selector::parse(rollout.status().selector()).unwrap_or_default().into(),
            None => all_pods.clone(),
        };
        Ok(Scale { address, replicas: spec.replicas().unwrap_or(1), selector, all_pods })
    }

    pub fn set(&self, ctx: &mut Context, replicas: i64) {
        ctx.update(&self.address, |object| {
            Deployment::of_mut(object).spec_mut().set_replicas(replicas);
        });
    }
}
