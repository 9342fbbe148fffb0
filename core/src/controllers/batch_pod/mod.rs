//! The kubelet's part for pods that run to completion: it runs their shell and reports how that went.

mod container;
pub(crate) mod executor;
mod process;
mod status;

use std::collections::BTreeSet;

use sai_kinds::{ObjectRef, pod};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use crate::api::unsimulated_fields;
use crate::cluster::Context;
use crate::reason::batch::BatchReason;
use crate::reason::cluster::ClusterReason;
use crate::world::Fault;
use container::{Container, Role};

/// The annotation that lists the programs whose success was assumed, on a pod and on its Workflow or Job.
pub const ASSUMED: &str = "sai.dev/assumed";
/// Why a container waits while the init containers run.
pub(crate) const INITIALIZING: &str = "PodInitializing";
/// The annotation that stands in for a controller sending SIGTERM into the containers.
pub(crate) const SIGNAL_PATH: &str = r#"metadata.annotations["sai.dev/signal"]"#;

const KILLED_BY_SIGTERM: i64 = 143;
const EXECUTOR_FAILED: i64 = 64;

/// Notes on a Workflow or Job that its verdict rests on whatever this pod's does.
pub(crate) fn inherit_assumptions(owner: &mut Value, pod: &Value) {
    pod.annotation(ASSUMED).into_iter().for_each(|added| add_assumed(owner, added.split(", ")));
}

fn add_assumed<'a>(object: &mut Value, added: impl Iterator<Item = &'a str>) {
    let listed = object.annotation(ASSUMED).into_iter().flat_map(|list| list.split(", "));
    let programs: BTreeSet<String> = listed.map(str::to_owned).chain(added.map(str::to_owned)).collect();
    if !programs.is_empty() {
        object.set_annotation(ASSUMED, &Vec::from_iter(programs).join(", "));
    }
}

/// The wait before Kubernetes runs something again that has failed this often.
pub(crate) fn backoff_seconds(failures: i64, cap_seconds: i64) -> i64 {
    (10 << (failures.clamp(1, 10) - 1)).min(cap_seconds)
}

struct Batch<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    pod: Value,
    /// Null unless the pod is a Workflow's.
    template: Value,
    init: &'a [Container<'a>],
    containers: &'a [Container<'a>],
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef, pod: &Value) {
    if pod::is_finished(pod) {
        return ctx.explain(BatchReason::PodAlreadyEnded);
    }
    // A Job or a Workflow has asked about the fields of its pods.
    if ObjectRef::controller_of(pod).is_none() && !ctx.may_ignore_fields("Pod", &unsimulated_fields(pod)) {
        return;
    }
    let template = executor::template(pod);
    let (init, containers) = container::all_of(pod, !template.is_null());
    let mut batch = Batch { ctx, target, pod: pod.clone(), template, init: &init, containers: &containers };
    batch.advance();
    batch.ctx.replace(target, batch.pod);
    if ctx.is_holding() {
        // No time passes for its other containers either.
        (ctx.wake, ctx.poll) = (None, None);
    }
}

impl Batch<'_, '_> {
    fn advance(&mut self) {
        let now = self.ctx.now();
        let seconds = self.ctx.world().pod_start_seconds();
        let scheduled = self.pod.time("status.startTime").unwrap_or(self.pod.created_at() + seconds);
        if self.pod.has(SIGNAL_PATH) {
            self.ctx.explain(BatchReason::Signalled);
            return self.kill();
        }
        if now < scheduled {
            self.ctx.explain(ClusterReason::PodStarting { seconds });
            return self.ctx.wake_at(scheduled);
        }
        if self.initialize() && self.pull(self.containers) {
            self.run_containers();
        }
        if !pod::is_finished(&self.pod) {
            self.enforce_deadlines(scheduled);
        }
    }

    fn state(&self, container: &Container) -> &Value {
        self.pod.at(&container.status_path).at("state")
    }

    fn set_state(&mut self, container: &Container, state: Value) {
        status::set_state(&mut self.pod, &container.status_path, container.spec, state);
    }

    fn set_phase(&mut self, phase: &str) {
        status::set_phase(&mut self.pod, phase, self.ctx.now());
    }

    fn exit_code(&self, container: &Container) -> Option<i64> {
        self.state(container).int("terminated.exitCode")
    }

    /// Runs the init containers one after another, and says whether all have succeeded.
    fn initialize(&mut self) -> bool {
        let now = self.ctx.now();
        if self.init.first().is_some_and(|first| self.state(first).is_null()) {
            for container in self.init.iter().chain(self.containers) {
                self.set_state(container, status::waiting(INITIALIZING));
            }
            self.set_phase("Pending");
        }
        for container in self.init {
            match self.exit_code(container) {
                Some(_) => {}
                None if container.role == Role::Executor => self.set_state(container, status::terminated(0, now, now)),
                None if self.pull(std::slice::from_ref(container)) => {
                    self.start(container);
                    self.run(container);
                }
                None => {}
            }
            match self.exit_code(container) {
                Some(0) => continue,
                Some(_) => {
                    self.ctx.announce(BatchReason::InitFailed { container: container.name().to_owned() });
                    self.set_phase("Failed");
                }
                None => {}
            }
            return false;
        }
        true
    }

    /// Whether these containers have their images. None of them starts while one lacks its own.
    fn pull(&mut self, containers: &[Container]) -> bool {
        let fault = Fault::ImagePullBackOff;
        let lacks_image = |container: &&Container| {
            let status = self.pod.at(&container.status_path);
            let has_run = ["state.running", "state.terminated", "lastState"].iter().any(|path| status.has(path));
            !has_run
                && container.role != Role::Executor
                && self.ctx.world().image(container.image()).fault == Some(fault)
        };
        let Some(lacking) = containers.iter().find(lacks_image) else { return true };
        self.ctx.explain(ClusterReason::PodBroken { image: lacking.image().to_owned(), fault });
        containers.iter().for_each(|container| self.set_state(container, status::waiting(fault.reason())));
        self.set_phase("Pending");
        false
    }

    /// The pod ends when its main containers have.
    fn run_containers(&mut self) {
        let containers = self.containers;
        for container in containers {
            self.start(container);
        }
        self.set_phase("Running");
        // A sidecar that ends in the same second as the main container has ended by itself.
        for role in [Role::Sidecar, Role::Main] {
            containers.iter().filter(|container| container.role == role).for_each(|container| self.run(container));
        }
        let mut mains = containers.iter().filter(|container| container.role == Role::Main);
        if self.ctx.is_holding() || mains.any(|container| self.exit_code(container).is_none()) {
            return self.set_phase("Running");
        }
        if containers.iter().any(|container| container.role == Role::Sidecar && self.exit_code(container).is_none()) {
            self.ctx.explain(BatchReason::SidecarsEnded);
        }
        self.kill();
    }

    /// Ends whatever has not ended, and with it the pod.
    fn kill(&mut self) {
        let now = self.ctx.now();
        let running_init = self.init.iter().filter(|container| self.state(container).has("running"));
        for container in running_init.chain(self.containers).collect::<Vec<_>>() {
            if self.exit_code(container).is_none() {
                let since = self.state(container).time("running.startedAt").unwrap_or(now);
                let code = if container.role == Role::Executor { 0 } else { KILLED_BY_SIGTERM };
                self.set_state(container, status::terminated(code, since, now));
            }
        }
        let succeeded = self.containers.iter().all(|container| self.exit_code(container) == Some(0));
        self.set_phase(if succeeded { "Succeeded" } else { "Failed" });
        self.forget_printed();
    }

    /// Fails the executor's `wait` container, which saves the outputs.
    fn fail_executor(&mut self, message: String) {
        let now = self.ctx.now();
        let Some(wait) = self.containers.iter().find(|container| container.role == Role::Executor) else { return };
        let mut state =
            status::terminated(EXECUTOR_FAILED, self.state(wait).time("running.startedAt").unwrap_or(now), now);
        state.set("terminated.message", message);
        self.set_state(wait, state);
    }

    fn enforce_deadlines(&mut self, scheduled: Time) {
        let due = |seconds: i64| self.ctx.cluster.deadline(self.target, scheduled, seconds);
        let allowed = self.pod.int("spec.activeDeadlineSeconds");
        let executors = executor::deadline(&self.pod).filter(|_| self.pod.text("status.phase") == "Running");
        let (own, executors) = (allowed.and_then(due), executors.and_then(|deadline| due(deadline - scheduled)));
        let Some(first) = own.into_iter().chain(executors).min() else { return };
        if self.ctx.now() < first {
            return self.ctx.wake_at(first);
        }
        self.kill();
        if Some(first) == executors {
            return self.ctx.announce(BatchReason::ExecutorDeadline);
        }
        self.ctx.announce(BatchReason::PodDeadline { seconds: allowed.unwrap_or(0) });
        self.pod.set("status.reason", "DeadlineExceeded");
        self.pod.set("status.message", "Pod was active on the node longer than the specified deadline");
    }
}
