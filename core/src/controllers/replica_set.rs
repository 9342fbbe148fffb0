//! Keeps as many pods as a ReplicaSet asks for, and counts them in its status.

use std::cmp::Reverse;
use std::rc::Rc;

use sai_kinds::{ObjectRef, owner_references, pod};
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::reason::cluster::ClusterReason;
use crate::step::Notice;
use crate::store::Store;
use crate::{api, korean, limits};

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "replicaset",
    kind: "ReplicaSet",
    component: "replicaset-controller",
    korean: "레플리카셋 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    match write.object.kind.as_str() {
        "ReplicaSet" if write.changed("spec") => wake.push(write.object.clone()),
        // A Terminating pod is no longer counted, so its end is no news.
        "Pod" if !write.before.as_ref().is_some_and(|pod| pod.is_terminating()) => {
            let own_creation = write.before.is_none();
            wake.extend(write.owner("ReplicaSet").filter(|_| !own_creation));
        }
        _ => {}
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(set) = ctx.get(target) else { return };
    // An owner has asked about its own template already.
    if ObjectRef::controller_of(&set).is_none() && !ctx.may_ignore_fields(set.kind(), &api::unsimulated_fields(&set)) {
        return;
    }
    let asked = usize::try_from(set.int("spec.replicas").unwrap_or(1)).unwrap_or(0);
    let wanted = asked.min(limits::MAX_PODS_PER_SET);
    if wanted < asked {
        ctx.hold(Notice::limit(korean::cluster::too_many_replicas(asked)));
    }
    let mut pods = ctx.store().owned_by(&set, "Pod");
    ctx.work += pods.len();
    pods.retain(|pod| !pod.is_terminating() && !pod::is_finished(pod));
    let found = pods.len();
    ctx.saw("spec.replicas", asked);
    ctx.saw("pods", found);
    if found < wanted {
        create_pods(ctx, &set, wanted, &mut pods);
        ctx.explain(ClusterReason::PodsCreated { wanted: asked, found, created: pods.len() - found });
    } else if found > wanted {
        // The least useful go first: not started, then not ready, then the most recently ready.
        pods.sort_by_key(|pod| {
            let ready = pod::ready_since(pod).map(Reverse);
            Reverse((pod.text("status.phase") == "Running", ready, Reverse(ctx.store().creation_order(pod))))
        });
        for pod in pods.split_off(wanted) {
            ctx.delete(&ObjectRef::of(&pod));
            ctx.event(target, "SuccessfulDelete", format!("Deleted pod: {}", pod.name()));
        }
        ctx.explain(ClusterReason::PodsDeleted { wanted, found });
    }
    let (ready, available) = count(ctx, &set, &pods);
    if found == asked {
        ctx.explain(ClusterReason::PodsCounted { wanted, ready, available });
    }
    ctx.update(target, |set| {
        set.set("status.replicas", pods.len());
        set.set_or_unset("status.fullyLabeledReplicas", pods.len());
        set.set_or_unset("status.readyReplicas", ready);
        set.set_or_unset("status.availableReplicas", available);
        set.set("status.observedGeneration", set.int("metadata.generation"));
    });
}

fn create_pods(ctx: &mut Context, set: &Value, wanted: usize, pods: &mut Vec<Rc<Value>>) {
    let metadata = object([
        ("generateName", format!("{}-", set.name()).into()),
        ("namespace", set.namespace().into()),
        ("labels", set.at("spec.template.metadata.labels").clone()),
        ("annotations", set.at("spec.template.metadata.annotations").clone()),
        ("ownerReferences", owner_references(set)),
    ]);
    let mut template = object([("apiVersion", "v1".into()), ("kind", "Pod".into()), ("metadata", metadata)]);
    template.set("spec", set.at("spec.template.spec").clone());
    template.set("spec.restartPolicy", "Always");
    template.set("status.phase", "Pending");
    while pods.len() < wanted {
        let Ok(pod) = ctx.create(template.clone()) else { break };
        ctx.event(&ObjectRef::of(set), "SuccessfulCreate", format!("Created pod: {}", pod.name()));
        pods.push(pod);
    }
}

/// How many pods are ready, and how many of those have been so for `minReadySeconds`.
fn count(ctx: &mut Context, set: &Value, pods: &[Rc<Value>]) -> (usize, usize) {
    let min_ready_seconds = set.int("spec.minReadySeconds").unwrap_or(0);
    let (mut ready, mut available) = (0, 0);
    for since in pods.iter().filter_map(|pod| pod::ready_since(pod)) {
        ready += 1;
        if since + min_ready_seconds <= ctx.now() {
            available += 1;
        } else {
            ctx.wake_at(since + min_ready_seconds);
        }
    }
    (ready, available)
}
