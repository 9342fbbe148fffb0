//! The life of a pod: its place on a node, its volumes, its containers and their restarts, its readiness and its end.
//! What a running container does is [`super::container`]'s part.
//!
//! Upstream: `SyncPod` in `pkg/kubelet/kubelet.go`; `computePodActions` in `kuberuntime/kuberuntime_manager.go`.

mod container;
mod dumped;
mod korean;
mod probes;
mod reason;
mod references;
mod restarts;
mod scheduling;
mod starting;
mod status;
mod termination;

use sai_kinds::ObjectRef;
use sai_kinds::pod::{self, PodPhase, Waiting};
use sai_kinds::views::{Job, Pod};
use sai_lang::time::Time;
use serde_json::Value;

pub(super) use self::container::{Container, Role};
pub use self::reason::KubeletReason;
use super::batch_pod::{self, executor};
use super::{ControllerSpec, pods};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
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
    if write.object.kind == Pod::KIND && concerns.iter().any(|path| write.changed(path)) {
        wake.push(write.object.clone());
    }
}

/// Whether a pod has started or ended, which a poll may bring about. The Jobs of an analysis or a schedule do that for
/// ever, so theirs do not count.
pub(crate) fn changes_phase(write: &Write, store: &Store) -> bool {
    let (Some(before), Some(after)) = (&write.before, &write.after) else { return false };
    let job = || store.get(&write.owner(Job::KIND)?);
    write.object.kind == Pod::KIND
        && Pod::of(before).status().phase() != Pod::of(after).status().phase()
        && job().is_none_or(|job| ObjectRef::controller_of(job).is_none())
}

/// Whether the world may now say something else of a pod than its status does.
fn is_out_of_step(object: &Value, world: &World) -> bool {
    if pod::is_batch(object) {
        return !pod::is_finished(object);
    }
    if world.has_faults() || pod::lasting_containers(Pod::of(object).spec()).any(probes::runs_command) {
        return true;
    }
    let status = Pod::of(object).status();
    status.init_container_statuses().iter().chain(status.container_statuses()).any(|status| {
        let fault = world.image(status.image()).fault;
        match status.state().waiting().reason() {
            Some(Waiting::ImagePullBackOff) => fault != Some(Fault::ImagePullBackOff),
            Some(Waiting::CrashLoopBackOff) => fault != Some(Fault::CrashLoopBackOff),
            _ => status.state().has_running() && fault == Some(Fault::CrashLoopBackOff),
        }
    })
}

/// One reconcile.
struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    /// A copy, which is stored at the end.
    pod: Pod,
    init: &'a [Container<'a>],
    containers: &'a [Container<'a>],
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(pod) = ctx.get(target).map(Pod::shared) else { return };
    ctx.forget_needs();
    if pod::is_finished(pod.json()) && !pod.is_terminating() {
        return ctx.explain(KubeletReason::AlreadyEnded);
    }
    for image in pod::images(pod.json()) {
        ctx.seek(Entry::Image(image.to_owned()));
    }
    ctx.cluster.scene().faults_of(&pod).into_iter().for_each(|name| ctx.seek(Entry::Fault(name)));
    if !pod.is_terminating() && dumped::stays_as_dumped(ctx, &pod) {
        return;
    }
    if !pod.is_terminating() && !pods::may_go_on(ctx, &pod) {
        return;
    }
    let (init, containers) = container::all_of(&pod);
    let mut pass = Pass { ctx, target, pod: Pod::clone(&pod), init: &init, containers: &containers };
    if pod.is_terminating() {
        return pass.terminate();
    }
    pass.sync();
    pass.ctx.replace(target, pass.pod);
    if ctx.is_holding() {
        // No time passes for its other containers either.
        (ctx.wake, ctx.poll) = (None, None);
    }
}

impl Pass<'_, '_> {
    fn sync(&mut self) {
        if batch_pod::is_signalled(&self.pod) {
            self.ctx.explain(KubeletReason::Signalled);
            return self.kill();
        }
        let Some(started) = self.start_on_node() else { return };
        if self.mount_volumes() && self.initialize() {
            self.run_containers();
        }
        if !pod::is_finished(self.pod.json()) {
            self.update_status();
            self.enforce_deadlines(started);
        }
    }

    /// Runs the init containers one after another, and says whether the others may start.
    fn initialize(&mut self) -> bool {
        // They do not run again in a pod that has got past them, whatever becomes of a sidecar among them.
        let is_past = self.containers.iter().any(|container| self.has_run(container));
        for container in self.init {
            if is_past && container.role != Role::Sidecar {
                continue;
            }
            self.start(container);
            self.run(container);
            match self.exit_code(container) {
                Some(0) => {}
                Some(_) => {
                    self.ctx.announce(KubeletReason::InitFailed { container: container.name().to_owned() });
                    self.fail_in_init();
                    return false;
                }
                None if is_past || container.role == Role::Sidecar && self.has_started_up(container) => {}
                None => return false,
            }
        }
        true
    }

    /// The pod ends when its main containers have.
    fn run_containers(&mut self) {
        let containers = self.containers;
        let with_role = |role| containers.iter().filter(move |container| container.role == role);
        containers.iter().for_each(|container| self.start(container));
        // A sidecar that ends in the same second as the main container has ended by itself.
        with_role(Role::Sidecar).for_each(|container| self.run(container));
        // One main container's end can let another begin that is listed before it.
        let ended = |pass: &Self| with_role(Role::Main).filter(|container| pass.exit_code(container).is_some()).count();
        loop {
            let before = ended(self);
            with_role(Role::Main).for_each(|container| self.run(container));
            if ended(self) == with_role(Role::Main).count() && !self.ctx.is_holding() {
                break;
            }
            if self.ctx.is_holding() || ended(self) == before {
                return;
            }
        }
        for wait in with_role(Role::Executor) {
            let Some(exit) = executor::finish(self.ctx, &mut self.pod) else { return };
            self.end(wait, exit);
        }
        if self.all().any(|container| container.role == Role::Sidecar && self.exit_code(container).is_none()) {
            self.ctx.explain(KubeletReason::SidecarsEnded);
        }
        self.kill();
    }

    fn enforce_deadlines(&mut self, started: Time) {
        let due = |seconds: i64| self.ctx.cluster.deadline(self.target, started, seconds);
        let allowed = self.pod.spec().active_deadline_seconds();
        let is_running = self.pod.status().phase() == Some(PodPhase::Running);
        let executors = sai_kinds::workflow::executor::deadline(&self.pod).filter(|_| is_running);
        let (own, executors) = (allowed.and_then(due), executors.and_then(|deadline| due(deadline - started)));
        let Some(first) = own.into_iter().chain(executors).min() else { return };
        if self.ctx.now() < first {
            return self.ctx.wake_at(first);
        }
        self.kill();
        if Some(first) == executors {
            return self.ctx.announce(KubeletReason::ExecutorDeadline);
        }
        self.ctx.announce(KubeletReason::Deadline { seconds: allowed.unwrap_or(0) });
        let status = self.pod.status_mut().set_phase(PodPhase::Failed).set_reason("DeadlineExceeded");
        status.set_message("Pod was active on the node longer than the specified deadline");
    }
}
