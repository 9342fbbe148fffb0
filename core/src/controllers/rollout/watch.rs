//! Which writes wake the controller.
//!
//! The real one does not watch templates, HTTPRoutes or plain Services. It retries an invalid Rollout every few seconds
//! instead, which we shorten to waking it when such an object changes. A valid one notices only at its next reconcile.
//!
//! Upstream: `NewController` in `rollout/controller.go`.

use std::collections::BTreeSet;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::HASH_LABEL;
use sai_kinds::views::{
    AnalysisRun, AnalysisTemplate, ClusterAnalysisTemplate, DestinationRule, Experiment, HTTPRoute, Ingress,
    ReplicaSet, Rollout, Service, VirtualService,
};
use serde_json::Value;

use super::release;
use crate::cluster::Write;
use crate::store::Store;

pub(super) fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    let object = &write.object;
    let mut wake_users = |target: &ObjectRef, even_if_valid: bool| {
        let users = store.referring_to(target).filter_map(|user| Rollout::cast(user));
        wake.extend(users.filter(|user| even_if_valid || user.status().is_invalid()).map(|user| user.reference()));
    };
    match object.kind.as_str() {
        Rollout::KIND => {
            wake.push(object.clone());
            let before = write.before.as_deref().map_or(Rollout::absent(), Rollout::of);
            let after = write.after.as_deref().map_or(Rollout::absent(), Rollout::of);
            if before.spec().strategy() != after.spec().strategy() {
                let used = before.declaration().references().into_iter();
                wake.extend(used.filter(|used| release::is_abandoned(store, used)));
            }
        }
        ReplicaSet::KIND | "Deployment" | "PodTemplate" => {
            if write.changed("metadata.generation") {
                wake_users(object, true);
            }
            wake.extend(write.owner(Rollout::KIND));
        }
        Experiment::KIND => wake.extend(write.owner(Rollout::KIND)),
        AnalysisRun::KIND if write.changed("status.phase") => wake.extend(write.owner(Rollout::KIND)),
        AnalysisTemplate::KIND | ClusterAnalysisTemplate::KIND => {
            including_templates(store, object).iter().for_each(|template| wake_users(template, false));
        }
        Ingress::KIND | HTTPRoute::KIND | Service::KIND | VirtualService::KIND | DestinationRule::KIND => {
            wake_users(object, is_watched(write));
            if release::is_abandoned(store, object) {
                wake.push(object.clone());
            }
        }
        _ => {}
    }
}

/// A template, and all that name it, directly or through others.
fn including_templates(store: &Store, template: &ObjectRef) -> BTreeSet<ObjectRef> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![template.clone()]);
    while let Some(template) = pending.pop() {
        if !found.contains(&template) {
            // A cluster's template names one of the Rollout's namespace, which it cannot know.
            let anywhere = ObjectRef { namespace: String::new(), ..template.clone() };
            let users = store.referring_to(&template).chain(store.referring_to(&anywhere));
            pending.extend(users.map(|user| ObjectRef::of(user)).filter(|user| user.kind != Rollout::KIND));
            found.insert(template);
        }
    }
    found
}

fn is_watched(write: &Write) -> bool {
    let object = write.after.as_deref().unwrap_or(&Value::Null);
    match write.object.kind.as_str() {
        Service::KIND => Service::of(object).spec().selector().contains_key(HASH_LABEL),
        Ingress::KIND => matches!(Ingress::of(object).class(), "nginx" | "alb"),
        HTTPRoute::KIND => false,
        _ => true,
    }
}
