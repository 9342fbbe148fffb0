//! What several parts need to know about a pod.

use sai_lang::time::Time;
use serde_json::Value;

use super::{PodPhase, RestartPolicy};
use crate::ObjectRef;
use crate::views::{Container, ContainerStatus, PersistentVolumeClaim, Pod, PodSpec};

pub const READY: &str = "Ready";
pub const CONTAINERS_READY: &str = "ContainersReady";
pub const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";
pub const SCHEDULED: &str = "PodScheduled";

crate::words! {
    /// Why a container is not running.
    pub enum Waiting {
        ContainerCreating,
        PodInitializing,
        ImagePullBackOff,
        InvalidImageName,
        CreateContainerConfigError,
        CrashLoopBackOff,
    }
}

/// The image of its first container.
pub fn image(pod: &Value) -> &str {
    Pod::of(pod).spec().containers().first().map_or("", |container| container.image())
}

/// Those of its containers, and then those of its init containers.
pub fn images(pod: &Value) -> impl Iterator<Item = &str> {
    let spec = Pod::of(pod).spec();
    spec.containers().iter().chain(spec.init_containers()).map(|container| container.image())
}

/// Whether an init container keeps running beside the others.
pub fn is_sidecar(container: &Container) -> bool {
    container.restart_policy() == Some(RestartPolicy::Always)
}

/// The containers that run for as long as the pod does.
pub fn lasting_containers(spec: &PodSpec) -> impl Iterator<Item = &Container> + Clone {
    spec.containers().iter().chain(spec.init_containers().iter().filter(|container| is_sidecar(container)))
}

/// Those of its init containers, and then the others.
pub fn statuses(pod: &Pod) -> impl Iterator<Item = &ContainerStatus> {
    pod.status().init_container_statuses().iter().chain(pod.status().container_statuses())
}

pub fn most_restarts(pod: &Value) -> i64 {
    Pod::of(pod).status().container_statuses().iter().filter_map(|status| status.restart_count()).max().unwrap_or(0)
}

pub fn claims(pod: &Pod) -> impl Iterator<Item = ObjectRef> {
    let sources = pod.spec().volumes().iter().filter_map(|volume| volume.persistent_volume_claim().present());
    sources.map(|source| PersistentVolumeClaim::address(pod.namespace(), source.claim_name()))
}

/// When its Ready condition became true, if it is. A Terminating pod may still be Ready.
pub fn ready_since(pod: &Value) -> Option<Time> {
    let ready = Pod::of(pod).status().conditions().of_type(READY);
    ready.is_true().then(|| ready.last_transition_time().unwrap_or_default())
}

/// Whether a Service would send it requests.
pub fn is_serving(pod: &Value) -> bool {
    !Pod::of(pod).is_terminating() && Pod::of(pod).status().conditions().is_true(READY)
}

pub fn is_running(pod: &Value) -> bool {
    Pod::of(pod).status().phase() == Some(PodPhase::Running)
}

pub fn is_finished(pod: &Value) -> bool {
    matches!(Pod::of(pod).status().phase(), Some(PodPhase::Succeeded | PodPhase::Failed))
}

/// Whether it runs to completion, as Job and Workflow pods do.
pub fn is_batch(pod: &Value) -> bool {
    matches!(Pod::of(pod).spec().restart_policy(), Some(RestartPolicy::Never | RestartPolicy::OnFailure))
}

/// When it was asked to go. `deletionTimestamp` itself is the end of the grace period.
pub fn deleted_at(pod: &Value) -> Option<Time> {
    let metadata = Pod::of(pod).metadata();
    Some(metadata.deletion_timestamp()? + -metadata.deletion_grace_period_seconds().unwrap_or(0))
}

/// Whether a runtime would try to pull it. Only a registry's host and a tag may hold capitals.
pub fn is_image_name(image: &str) -> bool {
    let named = image.split('@').next().unwrap_or_default();
    let path = named.split_once('/').filter(|(host, _)| host.contains(['.', ':'])).map_or(named, |(_, path)| path);
    let (repository, tag) = path.split_once(':').unwrap_or((path, "latest"));
    image.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-/:@[]".contains(letter))
        && repository.split('/').all(|part| !part.is_empty() && !part.contains(char::is_uppercase))
        && !tag.is_empty()
        && !tag.contains([':', '/'])
}

/// The STATUS column of `kubectl get pods`. Upstream: `printPod` in `pkg/printers/internalversion/printers.go`.
pub fn status(object: &Value) -> String {
    let (pod, status) = (Pod::of(object), Pod::of(object).status());
    if pod.is_terminating() && !is_finished(object) {
        return "Terminating".to_owned();
    }
    if let Some(progress) = init_status(pod) {
        return format!("Init:{progress}");
    }
    let states = status.container_statuses().iter().map(|container| container.state());
    let mut reasons = states.flat_map(|state| [state.waiting().reason_text(), state.terminated().reason()]);
    let telling = reasons.clone().find(|reason| !matches!(*reason, "" | "Completed"));
    let completed = reasons.find(|reason| is_finished(object) && !reason.is_empty());
    let gated = Some(status.conditions().of_type(SCHEDULED).reason()).filter(|reason| *reason == "SchedulingGated");
    telling.or(completed).or(gated).unwrap_or(status.phase_text()).to_owned()
}

fn init_status(pod: &Pod) -> Option<String> {
    let (specs, statuses) = (pod.spec().init_containers(), pod.status().init_container_statuses());
    let is_past = |status: &ContainerStatus| {
        let is_sidecar = specs.iter().any(|spec| spec.name() == status.name() && is_sidecar(spec));
        status.state().terminated().exit_code() == Some(0) || is_sidecar && !status.state().has_waiting()
    };
    let place = statuses.iter().position(|status| !is_past(status)).filter(|_| !is_running(pod.json()))?;
    let state = statuses[place].state();
    Some(match state.waiting().reason_text() {
        _ if state.has_terminated() => state.terminated().reason().to_owned(),
        "" | "PodInitializing" => format!("{place}/{}", specs.len()),
        reason => reason.to_owned(),
    })
}
