//! Starts and stops serving pods, as the world says that their images behave.

use serde_json::Value;

use super::batch_pod;
use crate::api;
use crate::cluster::{Context, ObjectRef, Store, Write, pod};
use crate::json::{Json, object};
use crate::reason::cluster::ClusterReason;
use crate::time::Time;
use crate::world::{Entry, Fault, World};

pub(super) fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    let concerns = ["spec", "metadata.deletionTimestamp", batch_pod::SIGNAL_PATH];
    if write.object.kind == "Pod" && concerns.iter().any(|path| write.changed(path)) {
        wake.push(write.object.clone());
    }
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(pod) = ctx.get(target) else { return };
    if let Some(deleted_at) = pod::deleted_at(&pod) {
        let seconds = ctx.world().pod_stop_seconds();
        if ctx.now() < deleted_at + seconds {
            ctx.explain(ClusterReason::PodStopping { seconds });
            return ctx.wake_at(deleted_at + seconds);
        }
        ctx.explain(ClusterReason::PodStopped);
        return ctx.remove(target);
    }
    for container in pod.items("spec.containers").iter().chain(pod.items("spec.initContainers")) {
        ctx.seek(Entry::Image(container.text("image").to_owned()));
    }
    if pod::is_batch(&pod) {
        return batch_pod::reconcile(ctx, target, &pod);
    }
    // An owner has asked about its own template already.
    if ObjectRef::controller_of(&pod).is_none() && !ctx.may_ignore_fields(pod.kind(), &api::unsimulated_fields(&pod)) {
        return;
    }
    ctx.saw("image", pod::image(&pod));
    let seconds = ctx.world().pod_start_seconds();
    if ctx.now() < pod.created_at() + seconds && pod.text("status.phase") != "Running" {
        ctx.explain(ClusterReason::PodStarting { seconds });
        return ctx.wake_at(pod.created_at() + seconds);
    }
    let faults = faults(&pod, ctx.world());
    let mut containers = pod.items("spec.containers").iter().zip(&faults);
    ctx.explain(match containers.find_map(|(container, fault)| Some((container, (*fault)?))) {
        Some((container, fault)) => ClusterReason::PodBroken { image: container.text("image").to_owned(), fault },
        None => ClusterReason::PodReady,
    });
    if pod.items("status.containerStatuses").is_empty() || is_out_of_step(&pod, ctx.world()) {
        let status = status(&pod, &faults, ctx.now());
        ctx.update(target, |pod| pod.set("status", status));
    }
}

/// What keeps each container from being ready. An image that was pulled stays pulled.
fn faults(pod: &Value, world: &World) -> Vec<Option<Fault>> {
    let pulled = pod.text("status.phase") == "Running";
    let fault = |container: &Value| world.image(container.text("image")).fault;
    let faults = pod.items("spec.containers").iter().map(fault);
    faults.map(|fault| fault.filter(|fault| !(pulled && *fault == Fault::ImagePullBackOff))).collect()
}

/// Whether the world now says something else of a pod than its status does.
pub(super) fn is_out_of_step(pod: &Value, world: &World) -> bool {
    if pod::is_batch(pod) {
        return !pod::is_finished(pod);
    }
    let shown = pod.items("status.containerStatuses").iter().map(|status| status.text("state.waiting.reason"));
    shown.zip(faults(pod, world)).any(|(shown, fault)| shown != fault.map_or("", Fault::reason))
}

fn status(pod: &Value, faults: &[Option<Fault>], now: Time) -> Value {
    let ready = if faults.iter().all(Option::is_none) { "True" } else { "False" };
    let condition =
        |kind: &str| object([("type", kind.into()), ("status", ready.into()), ("lastTransitionTime", now.into())]);
    let containers = pod.items("spec.containers").iter().zip(faults).map(|(container, fault)| {
        let mut status = object([
            ("name", container.text("name").into()),
            ("image", container.text("image").into()),
            ("ready", fault.is_none().into()),
            ("restartCount", i64::from(*fault == Some(Fault::CrashLoopBackOff)).into()),
        ]);
        match fault {
            Some(fault) => status.set("state.waiting.reason", fault.reason()),
            None => status.set("state.running.startedAt", now),
        }
        status
    });
    object([
        ("phase", if faults.contains(&Some(Fault::ImagePullBackOff)) { "Pending" } else { "Running" }.into()),
        ("conditions", vec![condition("ContainersReady"), condition("Ready")].into()),
        ("containerStatuses", containers.collect()),
    ])
}
