//! Starts and stops serving pods, as the world says that their images behave.

use sai_kinds::{ObjectRef, pod};
use sai_lang::json::{Json, object};
use sai_lang::time::Time;
use serde_json::Value;

use super::ControllerSpec;
use super::batch_pod;
use crate::api;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::korean::asking as korean;
use crate::reason::cluster::ClusterReason;
use crate::store::Store;
use crate::world::{Entry, Fault, World};

pub const CONTROLLER: Controller =
    Controller(&Identity { id: "kubelet", kind: "Pod", component: "kubelet", korean: "kubelet", is_argo: false });

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    depends_on_world: Some(is_out_of_step),
    is_news: |_| false,
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    let concerns = ["spec", "metadata.deletionTimestamp", batch_pod::SIGNAL_PATH];
    if write.object.kind == "Pod" && concerns.iter().any(|path| write.changed(path)) {
        wake.push(write.object.clone());
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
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
    if let Some((index, fault)) = init_fault(&pod, ctx.world()) {
        let image = pod.items("spec.initContainers")[index].text("image").to_owned();
        ctx.explain(ClusterReason::PodBroken { image, fault });
        if shown_init_fault(&pod) != Some((index, fault)) {
            let status = initializing_status(&pod, index, fault, ctx.now());
            ctx.update(target, |pod| pod.set("status", status));
        }
        return;
    }
    let faults = faults(&pod, ctx.world());
    if faults.iter().all(Option::is_none) {
        assume_commands_work(ctx, &pod);
    }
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

fn assume_commands_work(ctx: &mut Context, pod: &Value) {
    let has_command = |container: &&Value| ["command", "args"].iter().any(|field| !container.items(field).is_empty());
    for container in pod.items("spec.initContainers").iter().filter(has_command) {
        ctx.assume_it_serves(korean::assumed_to_initialize(container.text("name")));
    }
    for container in pod.items("spec.containers").iter().filter(has_command) {
        ctx.assume_it_serves(korean::assumed_to_serve(container.text("name")));
    }
}

/// The first init container that cannot finish. They do not run again in a pod that has got past them.
fn init_fault(pod: &Value, world: &World) -> Option<(usize, Fault)> {
    if !pod.items("status.containerStatuses").is_empty() && shown_init_fault(pod).is_none() {
        return None;
    }
    let mut containers = pod.items("spec.initContainers").iter().enumerate();
    containers.find_map(|(index, container)| Some((index, world.image(container.text("image")).fault?)))
}

fn shown_init_fault(pod: &Value) -> Option<(usize, Fault)> {
    pod.items("status.initContainerStatuses").iter().enumerate().find_map(|(index, status)| {
        Some((index, Fault::ALL.into_iter().find(|fault| fault.reason() == status.text("state.waiting.reason"))?))
    })
}

/// What keeps each container from being ready. An image that was pulled stays pulled.
fn faults(pod: &Value, world: &World) -> Vec<Option<Fault>> {
    let pulled = pod.text("status.phase") == "Running";
    let fault = |container: &Value| world.image(container.text("image")).fault;
    let faults = pod.items("spec.containers").iter().map(fault);
    faults.map(|fault| fault.filter(|fault| !(pulled && *fault == Fault::ImagePullBackOff))).collect()
}

/// Whether the world now says something else of a pod than its status does.
fn is_out_of_step(pod: &Value, world: &World) -> bool {
    if pod::is_batch(pod) {
        return !pod::is_finished(pod);
    }
    if let Some(shown) = shown_init_fault(pod) {
        return init_fault(pod, world) != Some(shown);
    }
    let shown = pod.items("status.containerStatuses").iter().map(|status| status.text("state.waiting.reason"));
    shown.zip(faults(pod, world)).any(|(shown, fault)| shown != fault.map_or("", Fault::reason))
}

fn conditions(is_ready: bool, now: Time) -> Value {
    let ready = if is_ready { "True" } else { "False" };
    let condition =
        |kind: &str| object([("type", kind.into()), ("status", ready.into()), ("lastTransitionTime", now.into())]);
    vec![condition("ContainersReady"), condition("Ready")].into()
}

fn container_status(container: &Value, is_ready: bool, fault: Option<Fault>) -> Value {
    object([
        ("name", container.text("name").into()),
        ("image", container.text("image").into()),
        ("ready", is_ready.into()),
        ("restartCount", i64::from(fault == Some(Fault::CrashLoopBackOff)).into()),
    ])
}

/// The status of a pod whose init container at `stuck` has this fault.
fn initializing_status(pod: &Value, stuck: usize, fault: Fault, now: Time) -> Value {
    let waiting = |container: &Value, fault: Option<Fault>| {
        let mut status = container_status(container, false, fault);
        status.set("state.waiting.reason", fault.map_or("PodInitializing", Fault::reason));
        status
    };
    let init = pod.items("spec.initContainers").iter().enumerate().map(|(index, container)| {
        if index >= stuck {
            return waiting(container, (index == stuck).then_some(fault));
        }
        let mut status = container_status(container, true, None);
        status.set("state.terminated", object([("exitCode", 0.into()), ("reason", "Completed".into())]));
        status
    });
    object([
        ("phase", "Pending".into()),
        ("conditions", conditions(false, now)),
        ("initContainerStatuses", init.collect()),
        ("containerStatuses", pod.items("spec.containers").iter().map(|container| waiting(container, None)).collect()),
    ])
}

fn status(pod: &Value, faults: &[Option<Fault>], now: Time) -> Value {
    let containers = pod.items("spec.containers").iter().zip(faults).map(|(container, fault)| {
        let mut status = container_status(container, fault.is_none(), *fault);
        match fault {
            Some(fault) => status.set("state.waiting.reason", fault.reason()),
            None => status.set("state.running.startedAt", now),
        }
        status
    });
    object([
        ("phase", if faults.contains(&Some(Fault::ImagePullBackOff)) { "Pending" } else { "Running" }.into()),
        ("conditions", conditions(faults.iter().all(Option::is_none), now)),
        ("containerStatuses", containers.collect()),
    ])
}
