//! Makes the pod of a `container` or `script` template.
//!
//! Upstream: `createWorkflowPod` in `workflow/controller/workflowpod.go`.

use sai_kinds::owner_references;
use sai_lang::allowance::weight;
use sai_lang::json::{Json, merge_patch, object};
use sai_lang::time::Time;
use serde_json::Value;

use super::nodes::{pod_name, without_attempts};
use super::operation::{Call, Operation, Stop};
use super::parameters::{integer, seconds};
use super::templates::type_of;
use super::{COMPLETED, NODE_ID, ON_EXIT, WORKFLOW};
use crate::controllers::batch_pod::executor::{ATTEMPT, EMISSARY, NODE_NAME, SCRIPT_PATH, attempt_in};
use crate::reason::workflow::WorkflowReason;
use crate::store::CreateError;

/// The controller makes no pod that would have under two whole seconds to live.
const SHORTEST_TIMEOUT_SECONDS: i64 = 3;

fn executor(name: &str) -> Value {
    object([("name", name.into()), ("image", "argoexec".into()), ("command", vec!["argoexec", name].into())])
}

fn main_container(template: &Value) -> Value {
    let mut main = template.at(type_of(template)).clone();
    if main.unset("source").is_some() {
        main.push("args", SCRIPT_PATH.into());
    }
    let command: Value = EMISSARY.into_iter().map(Value::from).chain(main.items("command").iter().cloned()).collect();
    main.set("command", command);
    main.set("name", "main");
    main
}

fn further_containers(template: &Value, list: &str) -> Vec<Value> {
    let mut containers = template.items(list).to_vec();
    for container in &mut containers {
        if container.unset("mirrorVolumeMounts").is_some_and(|mirrors| mirrors == true) {
            let mounts = template.at(type_of(template)).items("volumeMounts");
            container.set_or_unset("volumeMounts", [container.items("volumeMounts"), mounts].concat());
        }
    }
    containers
}

/// A pod keeps what it printed only if the template around it mentions its result.
pub(super) fn is_result_used(call: &Call) -> bool {
    let (family, name) = (call.frame.family(), call.step.text("name").split('(').next().unwrap_or_default());
    let spellings = [format!(".{name}"), format!("['{name}']"), format!("[\\\"{name}\\\"]")];
    spellings.iter().any(|member| call.frame.text.contains(&format!("{family}{member}.outputs.result")))
}

impl Operation<'_, '_> {
    pub fn run_pod(&mut self, call: &Call, template: &Value) -> Result<(), Stop> {
        let is_new = self.start_node(call, template, "Pod", "Pending");
        if self.pods.contains_key(&call.id) || self.nodes.phase(&call.id) != "Pending" {
            return Ok(());
        }
        let node = self.nodes.label(&call.id);
        if !self.may_run(call.frame.in_exit_handler) {
            self.mark(&call.id, "Failed", Some(&format!("workflow shutdown with strategy: {}", self.shutdown())));
            self.say(WorkflowReason::ShutDown { node, strategy: self.shutdown() });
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
        let (own_limit, timeout) = (integer(template.at("activeDeadlineSeconds"))?, seconds(template.at("timeout"))?);
        if timeout.is_some_and(|seconds| seconds < SHORTEST_TIMEOUT_SECONDS) {
            return Err(format!("{} exceeded its deadline", call.name).into());
        }
        // A `timeout` takes the place of the template's `activeDeadlineSeconds`, even of a shorter one.
        let limits = [remaining, timeout.or(own_limit)];
        let further = template.items("initContainers").len() + template.items("sidecars").len();
        let mirrored = weight(template.at(type_of(template)).at("volumeMounts")).saturating_mul(further);
        self.spend(self.spec.get("podMetadata").map_or(0, weight).saturating_add(mirrored))?;
        let mut pod = self.new_pod(call, template, deadline.into_iter().chain(call.deadline).min());
        pod.set_or_unset("spec.activeDeadlineSeconds", limits.into_iter().flatten().min());
        if let Some(attempt) = self.attempt_among_all(call) {
            pod.set_annotation(ATTEMPT, &attempt.to_string());
        }
        let pod = match self.ctx.create(pod) {
            Ok(pod) => pod,
            Err(error @ CreateError::AlreadyExists(_)) => return Err(Stop::Error(error.to_string())),
            Err(_) => return Err(Stop::Wait),
        };
        let image = pod.text("spec.containers[1].image").to_owned();
        self.say(WorkflowReason::PodCreated { node, pod: pod.name().to_owned(), image, again: !is_new });
        self.pods.insert(call.id.clone(), pod);
        self.count_active_pod(&call.frame.boundary);
        Ok(())
    }

    /// How many pods have run this step before, if an outer retry makes that more than the node's name tells.
    fn attempt_among_all(&mut self, call: &Call) -> Option<usize> {
        let in_name = attempt_in(&call.name)?;
        let (step, retries) = without_attempts(&call.name);
        (retries > in_name).then(|| self.nodes.pods_of_step(&step).saturating_sub(1))
    }

    pub fn count_active_pod(&mut self, boundary: &str) {
        for key in [None, Some(boundary.to_owned())] {
            *self.active_pods.entry(key).or_default() += 1;
        }
    }

    fn new_pod(&self, call: &Call, template: &Value, deadline: Option<Time>) -> Value {
        let mut pod = object([("apiVersion", "v1".into()), ("kind", "Pod".into())]);
        for metadata in [self.spec.get("podMetadata"), template.get("metadata")].into_iter().flatten() {
            merge_patch(pod.slot("metadata"), metadata);
        }
        pod.set("metadata.name", pod_name(&self.target.name, &call.name, template.text("name")));
        pod.set("metadata.namespace", self.target.namespace.as_str());
        pod.set("metadata.ownerReferences", owner_references(&self.workflow));
        pod.set_label(WORKFLOW, &self.target.name);
        pod.set_label(COMPLETED, "false");
        if call.frame.in_exit_handler {
            pod.set_label(ON_EXIT, "true");
        }
        pod.set_annotation("kubectl.kubernetes.io/default-container", "main");
        pod.set_annotation(NODE_ID, &call.id);
        pod.set_annotation(NODE_NAME, &call.name);
        let mut init = executor("init");
        let settings = [
            ("ARGO_TEMPLATE", Some(template.to_string())),
            ("ARGO_INCLUDE_SCRIPT_OUTPUT", Some(is_result_used(call).to_string())),
            ("ARGO_DEADLINE", deadline.map(|time| time.to_string())),
        ];
        for (name, value) in settings.into_iter().filter(|(_, value)| value.is_some()) {
            init.push("env", object([("name", name.into()), ("value", value.into())]));
        }
        pod.set("spec.initContainers", [vec![init], further_containers(template, "initContainers")].concat());
        pod.set(
            "spec.containers",
            [vec![executor("wait"), main_container(template)], further_containers(template, "sidecars")].concat(),
        );
        pod.set("spec.restartPolicy", "Never");
        pod.set("status.phase", "Pending");
        pod
    }
}
