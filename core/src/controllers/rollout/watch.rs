//! Which writes wake the controller.
//!
//! The real one does not watch templates, HTTPRoutes or plain Services. It retries an invalid Rollout every few seconds
//! instead, which we shorten to waking it when such an object changes. A valid one notices only at its next reconcile.
//!
//! Upstream: `NewController` in `rollout/controller.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{HASH_LABEL, MANAGED_BY};
use sai_lang::json::Json;
use serde_json::Value;

use super::spec::Spec;
use super::{release, routers, unknowns};
use crate::cluster::Write;
use crate::store::Store;

pub(crate) fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    let object = &write.object;
    let mut wake_if = |concerned: &dyn Fn(&Value) -> bool| {
        wake.extend(
            store.of_kind("Rollout").filter(|rollout| concerned(rollout)).map(|rollout| ObjectRef::of(rollout)),
        );
    };
    let is_invalid = |rollout: &Value| !rollout.condition("InvalidSpec").is_null();
    let is_workload = |rollout: &Value| {
        let workload = rollout.at("spec.workloadRef");
        workload.kind() == object.kind && workload.text("name") == object.name && write.changed("spec")
    };
    let routes_through = |rollout: &Value| routers::objects(Spec::unresolved(rollout)).contains(object);
    match object.kind.as_str() {
        "Rollout" => {
            wake.push(object.clone());
            if let Some(before) = write.before.as_deref().filter(|_| write.changed("spec.strategy")) {
                wake.extend(release::held_by(before).into_iter().filter(|held| release::is_abandoned(store, held)));
            }
        }
        "ReplicaSet" => {
            wake_if(&is_workload);
            wake.extend(write.owner("Rollout"));
        }
        "Experiment" => wake.extend(write.owner("Rollout")),
        "AnalysisRun" if write.changed("status.phase") => wake.extend(write.owner("Rollout")),
        "Deployment" | "PodTemplate" => wake_if(&is_workload),
        "HorizontalPodAutoscaler" => wake_if(&|rollout| unknowns::is_scaled_by(rollout, write.latest())),
        "AnalysisTemplate" | "ClusterAnalysisTemplate" => wake_if(&is_invalid),
        "Ingress" | "HTTPRoute" | "Service" | "VirtualService" | "DestinationRule" => {
            let uses = |rollout: &Value| routes_through(rollout) || release::held_by(rollout).contains(object);
            wake_if(&|rollout| uses(rollout) && (is_watched(write) || is_invalid(rollout)));
            if write.latest().annotation(MANAGED_BY).is_some() && release::is_abandoned(store, object) {
                wake.push(object.clone());
            }
        }
        _ => {}
    }
}

fn is_watched(write: &Write) -> bool {
    let object = write.after.as_deref().unwrap_or(&Value::Null);
    match write.object.kind.as_str() {
        "Service" => object.at("spec.selector").has(HASH_LABEL),
        "Ingress" => routers::nginx::has_default_class(object),
        "HTTPRoute" => false,
        _ => true,
    }
}
