//! Starts the pod of a `container`, `script`, `containerSet` or `resource` template.
//!
//! Upstream: `executeContainer`, `executeContainerSet` in `workflow/controller`; `createWorkflowPod` in `workflowpod.go`.

use sai_kinds::views::{Pod, Template};
use sai_kinds::workflow::{NodePhase, NodeType};
use sai_lang::allowance::weight;

use super::nodes::without_attempts;
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters::{integer, seconds};
use crate::reason::workflow::WorkflowReason;
use crate::store::CreateError;
use sai_kinds::workflow::executor::{ATTEMPT, attempt_in};

/// The controller makes no pod that would have under two whole seconds to live.
const SHORTEST_TIMEOUT_SECONDS: i64 = 3;
const REQUEUE_SECONDS: i64 = 10;

/// A pod keeps what it printed only if the template around it mentions its result. The controller searches that
/// template as JSON, where a name in double quotes is escaped and so is never found.
pub(super) fn is_result_used(call: &Call) -> bool {
    let (family, name) = (call.frame.family(), call.step.name().split('(').next().unwrap_or_default());
    let spellings = [format!("{family}.{name}.outputs.result"), format!("{family}['{name}'].outputs.result")];
    spellings.iter().any(|spelling| call.frame.text.contains(spelling))
}

impl Operation<'_, '_> {
    pub fn run_pod(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        self.start_node(call, template, NodeType::Pod, NodePhase::Pending);
        if self.pod(&call.id).is_some() || !self.nodes.get(&call.id).is_in(NodePhase::Pending) {
            return Ok(());
        }
        // Its pods are being collected, and a new one would keep it from ever going.
        if self.workflow.is_terminating() {
            return Err(Stop::Wait);
        }
        let node = self.nodes.label(&call.id);
        if let Some(strategy) = self.shutdown_of(call.frame.in_exit_handler) {
            self.shut_down(&call.id, strategy, &format!("workflow shutdown with strategy: {strategy}"));
            return Ok(());
        }
        let deadline = self.deadline().filter(|_| !call.frame.in_exit_handler);
        // The controller drops the fraction of the second that is under way.
        let remaining = deadline.map(|deadline| (deadline - self.now()).saturating_sub(1));
        if remaining.is_some_and(|seconds| seconds <= 0) {
            self.say(WorkflowReason::TooLateToStart { node });
            self.ctx.wake_at(self.now());
            return Ok(());
        }
        let waited = self.nodes.get(&call.id).seconds_run(self.now());
        let timeout = seconds(template.timeout())?.map(|seconds| seconds.saturating_sub(waited));
        if timeout.is_some_and(|seconds| seconds < SHORTEST_TIMEOUT_SECONDS) {
            return Err(format!("{} exceeded its deadline", call.name).into());
        }
        // A `timeout` takes the place of the template's `activeDeadlineSeconds`, even of a shorter one.
        let limit = [remaining, timeout.or(integer(template.active_deadline_seconds())?)].into_iter().flatten().min();
        self.spend_on_pod(template)?;
        let built = self.build_pod(call, template, limit, deadline.into_iter().chain(call.deadline).min());
        let created = built.and_then(|pod| self.create_pod(call, pod));
        if let Err(Stop::Error(_)) = created {
            self.say(WorkflowReason::PodRefused { node });
        }
        created.and_then(|()| self.add_container_nodes(call, template))
    }

    fn spend_on_pod(&mut self, template: &Template) -> Result<(), Stop> {
        let containers =
            template.init_containers().len() + template.sidecars().len() + template.container_set().containers().len();
        let mirrored = weight(template.volume_mounts().json()).saturating_mul(containers);
        let shared =
            weight(self.spec.pod_metadata().json()) + weight(self.volumes.json()) + self.spec.pod_spec_patch().len();
        self.spend(shared.saturating_add(mirrored))
    }

    fn create_pod(&mut self, call: &Call, mut pod: Pod) -> Result<(), Stop> {
        if let Some(attempt) = self.attempt_among_all(call) {
            pod.metadata_mut().annotations_mut().insert(ATTEMPT, attempt.to_string());
        }
        let pod = match self.ctx.create(pod.into_json()) {
            Ok(pod) => Pod::shared(pod),
            Err(CreateError::Full) => return Err(Stop::Wait),
            Err(CreateError::Refused(refusal)) if refusal.is_bound() => return Err(Stop::Wait),
            Err(refusal) => return Err(self.refused(call, refusal.to_string())),
        };
        let main = pod.spec().containers().iter().find(|container| container.name() != "wait");
        self.say(WorkflowReason::PodCreated {
            node: self.nodes.label(&call.id),
            pod: pod.name().to_owned(),
            image: main.map(|container| container.image().to_owned()).unwrap_or_default(),
            again: self.pods.open.contains_key(&call.id),
        });
        self.pods.add(&pod);
        self.count_active_pod(&call.frame.boundary);
        Ok(())
    }

    /// A full quota is the one refusal that the controller takes to be transient.
    fn refused(&mut self, call: &Call, message: String) -> Stop {
        if !message.contains("exceeded quota") {
            return Stop::Error(message);
        }
        self.mark_with(&call.id, NodePhase::Pending, &message);
        self.say(WorkflowReason::OverQuota { node: self.nodes.label(&call.id), seconds: REQUEUE_SECONDS });
        self.ctx.poll_at(self.now() + REQUEUE_SECONDS);
        Stop::Wait
    }

    /// How many pods have run this step before, if an outer retry makes that more than the node's name tells.
    fn attempt_among_all(&mut self, call: &Call) -> Option<usize> {
        let (step, retries) = without_attempts(&call.name);
        if retries <= attempt_in(&call.name)? {
            return None;
        }
        let last_word = step.rsplit('.').next().unwrap_or_default();
        let pods = self.nodes.all().filter(|node| node.name().contains(last_word) && node.is(NodeType::Pod));
        Some(pods.filter(|node| without_attempts(node.name()).0 == step).count().saturating_sub(1))
    }

    /// Each container of a set has a node, which hangs from those that it depends on.
    fn add_container_nodes(&mut self, pod: &Call, template: &Template) -> Result<(), Stop> {
        let containers = template.container_set().containers();
        if containers.is_empty() {
            return Ok(());
        }
        self.make_room(containers.len())?;
        let frame = Frame { boundary: pod.id.clone(), ..pod.frame.clone() };
        let name_of = |container: &str| format!("{}.{container}", pod.name);

        for container in containers {
            let call = self.call(name_of(container.name()), pod.step, &frame);
            self.add_node(&call, NodeType::Container, NodePhase::Pending);
        }
        for container in containers {
            let id = self.nodes.id(&name_of(container.name()));
            if container.dependencies().is_empty() {
                self.nodes.link(&pod.id, &id);
            }
            for dependency in container.dependencies() {
                self.nodes.link(&self.nodes.id(&name_of(dependency)), &id);
            }
        }
        Ok(())
    }
}
