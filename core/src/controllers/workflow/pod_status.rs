//! Brings the nodes up to date with their pods.
//!
//! Upstream: `podReconciliation`, `assessNodeStatus`, `inferFailedReason` in `workflow/controller/operator.go`.

use sai_kinds::pod::PodPhase;
use sai_kinds::views::{ContainerStatus, Outputs, Pod};
use sai_kinds::workflow::{MAIN, NodePhase, NodeType};

use super::operation::{Operation, Stop};
use super::progress;
use super::templates::Library;
use crate::controllers::batch_pod;
use crate::reason::workflow::WorkflowReason;
use sai_kinds::workflow::executor::{self, INIT, WAIT};

/// For this long after a node starts, a missing pod may just not have been seen yet.
const GRACE_SECONDS: i64 = 10;
const KILLED: [i64; 2] = [137, 143];

fn with_detail(text: &str, detail: &str) -> String {
    if detail.is_empty() { text.to_owned() } else { format!("{text}: {detail}") }
}

fn ending(container: &ContainerStatus) -> String {
    let end = container.state().terminated();
    format!("{}: {} (exit code {})", container.name(), end.reason(), end.exit_code().unwrap_or(0))
}

/// How a node ends whose pod has failed. The first container that is to blame decides: one of Argo's own makes it an
/// Error, and one of the user's a failure, unless it is a sidecar that was killed.
fn failure(pod: &Pod) -> (NodePhase, String) {
    if pod.status().has_message() {
        return (NodePhase::Failed, pod.status().message().to_owned());
    }
    let template = executor::template(pod);
    let mut containers: Vec<_> = pod.status().container_statuses().iter().collect();
    containers.sort_by_key(|container| (!template.is_main_container(container.name()), container.name() != WAIT));
    if containers.is_empty() && pod.status().init_container_statuses().is_empty() {
        let (name, namespace) = (pod.name(), pod.namespace());
        return (NodePhase::Failed, format!("can't find failed message for pod {name} namespace {namespace}"));
    }
    for container in pod.status().init_container_statuses().iter().chain(containers) {
        let (name, end) = (container.name(), container.state().terminated());
        if let Some(waiting) = container.state().waiting().present() {
            let (reason, message) = (waiting.reason_text(), waiting.message());
            return (NodePhase::Error, format!("Pod failed before {name} container starts due to {reason}: {message}"));
        }
        let phase = match end.exit_code().unwrap_or(0) {
            0 => continue,
            _ if template.is_main_container(name) => NodePhase::Failed,
            _ if name == INIT || name == WAIT => NodePhase::Error,
            code if KILLED.contains(&code) => continue,
            _ => NodePhase::Failed,
        };
        return (phase, with_detail(&ending(container), end.message()));
    }
    (NodePhase::Succeeded, String::new())
}

/// Why a pod is still Pending, if it says.
fn pending_reason(pod: &Pod) -> Option<String> {
    let waiting = pod.status().container_statuses().iter().find_map(|it| it.state().waiting().present());
    let unschedulable = pod.status().conditions().iter().find(|condition| condition.reason() == "Unschedulable");
    let reason =
        waiting.map(|it| (it.reason_text(), it.message())).or(unschedulable.map(|it| (it.reason(), it.message())));
    reason.map(|(reason, message)| with_detail(reason, message))
}

impl Operation<'_, '_> {
    pub fn read_pods(&mut self) {
        // What has ended is still recorded. The walk then finds the allowance overspent, and starts nothing more.
        self.allowance.spend(self.held_bytes).ok();
        let mut open = self.nodes.open();
        for id in &open {
            match self.pod(id) {
                // It is left over from before `argo retry`, or was deleted before it started.
                Some(pod) if pod.is_terminating() && self.nodes.get(id).is_in(NodePhase::Pending) => {}
                Some(pod) => {
                    self.read_pod(id, &pod);
                    self.interrupt(id, &pod);
                }
                None => self.miss_pod(id),
            }
        }
        // Retry nodes come last, as their end depends on that of their attempts.
        open.sort_by_key(|id| self.nodes.get(id).is(NodeType::Retry));
        for id in &open {
            self.interrupt_podless(id);
            if !self.nodes.get(id).is_final() && self.pod(id).is_some() {
                let boundary = self.nodes.get(id).boundary_id().to_owned();
                self.count_active_pod(&boundary);
            }
        }
    }

    /// The outputs that a node's template declares now. For this the controller fetches the live template, not the
    /// stored one, and fails the node if that is gone.
    fn declared_outputs(&mut self, id: &str) -> Option<Outputs> {
        let node = self.nodes.get(id);
        let Some(library) = Library::of(node.template_ref()) else {
            let own = self.templates.own(node.template_name()).filter(|_| node.template_scope().starts_with("local/"));
            return Some(own.map(|template| template.outputs().clone()).unwrap_or_default());
        };
        match library.template(self.ctx.store(), &self.target.namespace, node.called_template()) {
            Ok(template) => Some(template.outputs().clone()),
            Err(message) => {
                self.mark_with(id, NodePhase::Error, &message);
                self.say(WorkflowReason::SourceGone { library: library.name, message });
                None
            }
        }
    }

    fn read_pod(&mut self, id: &str, pod: &Pod) {
        let node = self.nodes.label(id);
        let Some(declared) = self.declared_outputs(id) else { return };
        self.read_containers(id, pod);
        let is_held = self.ctx.cluster.is_held(&pod.reference());
        if is_held {
            self.say(WorkflowReason::PodHeld { node: node.clone() });
        }
        if pod.status().phase() != Some(PodPhase::Pending) && !self.nodes.get(id).has_host_node_name() {
            self.nodes.edit(id, |node| _ = node.set_host_node_name("node-1"));
        }
        match pod.status().phase() {
            Some(PodPhase::Succeeded | PodPhase::Failed) => self.read_ended_pod(id, pod, &declared),
            Some(PodPhase::Running) if executor::is_daemon(pod) => self.read_running_daemon(id, pod),
            Some(PodPhase::Running) => {
                if self.mark_with(id, NodePhase::Running, "") && !is_held {
                    self.say(WorkflowReason::PodRunning { node });
                }
            }
            _ => {
                let Some(message) = pending_reason(pod) else { return };
                self.mark_with(id, NodePhase::Pending, &message);
                match message.as_str() {
                    _ if is_held => {}
                    "PodInitializing" | "ContainerCreating" => self.say(WorkflowReason::PodInitializing { node }),
                    _ => self.say(WorkflowReason::PodStuck { node, message }),
                }
            }
        }
    }

    fn read_ended_pod(&mut self, id: &str, pod: &Pod, declared: &Outputs) {
        let node = self.nodes.label(id);
        let (phase, message) = match pod.status().phase() {
            Some(PodPhase::Failed) => failure(pod),
            _ if executor::is_daemon(pod) => {
                self.say(WorkflowReason::DaemonExited { node: node.clone() });
                (NodePhase::Failed, String::new())
            }
            _ => (NodePhase::Succeeded, String::new()),
        };
        let mut outputs = executor::reported_outputs(pod);
        let main = pod.status().container_statuses().iter().find(|container| container.name() == MAIN);
        if let Some(code) = main.and_then(|main| main.state().terminated().exit_code()) {
            outputs.set_exit_code(code.to_string());
        }
        let lacks_parameters = !declared.parameters().is_empty() && !outputs.has_parameters();
        let lacks_artifacts = declared.artifacts().iter().any(|it| !it.optional()) && !outputs.has_artifacts();
        if phase == NodePhase::Succeeded && outputs.exists() && (lacks_parameters || lacks_artifacts) {
            return self.say(WorkflowReason::OutputsMissing { node });
        }
        self.publish_globals(&outputs);
        let containers = pod.status().init_container_statuses().iter().chain(pod.status().container_statuses());
        let finished = containers.filter_map(|container| container.state().terminated().finished_at()).max();
        self.nodes.edit(id, |node| {
            node.set_outputs(outputs).set_finished_at(finished).clear_daemoned();
            node.set_resources_duration(progress::resources_duration(pod));
        });
        batch_pod::inherit_assumptions(self.workflow.json_mut(), pod.json());
        self.mark_with(id, phase, &message);
        self.say(WorkflowReason::PodEnded { node, phase, message });
        if phase == NodePhase::Succeeded
            && let Err(Stop::Error(message)) = self.memorize(id)
        {
            self.mark_error(id, &message);
        }
    }

    /// The nodes of a `containerSet` follow their containers. One that waits for its dependency is already Running.
    /// When one has failed, the others are ended too.
    fn read_containers(&mut self, id: &str, pod: &Pod) {
        if !self.nodes.get(id).has_children() {
            return;
        }
        let mut failed = None;
        for container in pod.status().container_statuses() {
            let own = self.nodes.id(&format!("{}.{}", self.nodes.get(id).name(), container.name()));
            let end = container.state().terminated();
            let message = format!("{}: {}", ending(container), end.message());
            match end.exit_code() {
                Some(0) => self.mark(&own, NodePhase::Succeeded),
                Some(executor::FAILED) => self.mark_with(&own, NodePhase::Error, &message),
                Some(_) => self.mark_with(&own, NodePhase::Failed, &message),
                None if pod.status().phase() == Some(PodPhase::Failed) => {
                    self.mark_with(&own, NodePhase::Failed, "Pod Failed whilst container running")
                }
                None if container.state().has_running() => self.mark(&own, NodePhase::Running),
                None => false,
            };
            failed = failed.or(self.nodes.get(&own).is_unsuccessful().then_some(container.name()));
        }
        if let Some(container) = failed.filter(|_| pod.status().phase() == Some(PodPhase::Running)) {
            self.terminate_containers(id);
            self.say(WorkflowReason::SetEnded { node: self.nodes.label(id), container: container.to_owned() });
        }
    }

    fn miss_pod(&mut self, id: &str) {
        let node = self.nodes.get(id);
        if !node.is(NodeType::Pod) || !node.is_in(NodePhase::Running) {
            return;
        }
        let patience_ends = node.started_at().unwrap_or_default() + GRACE_SECONDS;
        let node = self.nodes.label(id);
        if self.now() < patience_ends {
            self.ctx.wake_at(patience_ends);
            return self.say(WorkflowReason::PodMissing { node, seconds: GRACE_SECONDS });
        }
        self.nodes.edit(id, |node| _ = node.clear_daemoned());
        self.mark_with(id, NodePhase::Error, "pod deleted");
        for container in self.nodes.containers(id) {
            self.mark_with(&container, NodePhase::Error, "container deleted");
        }
        self.say(WorkflowReason::PodDeleted { node });
    }
}
