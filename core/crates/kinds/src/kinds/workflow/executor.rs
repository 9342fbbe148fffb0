//! What the controller and the executor in a Workflow's pod tell each other through that pod.

use sai_lang::time::Time;

use crate::views::{Outputs, Pod, Template};

/// The executor's containers: one loads the inputs, and one saves the outputs.
pub const INIT: &str = "init";
pub const WAIT: &str = "wait";
/// What the controller puts before the user's command.
pub const EMISSARY: [&str; 3] = ["/var/run/argo/argoexec", "emissary", "--"];
pub const SCRIPT_PATH: &str = "/argo/staging/script";
/// The exit code of a failure in the executor itself.
pub const FAILED: i64 = 64;

/// Variables of the `init` container.
pub const TEMPLATE_VARIABLE: &str = "ARGO_TEMPLATE";
pub const RESULT_VARIABLE: &str = "ARGO_INCLUDE_SCRIPT_OUTPUT";
pub const DEADLINE_VARIABLE: &str = "ARGO_DEADLINE";

/// The annotation that holds a finished pod's outputs. It stands in for a WorkflowTaskResult object.
pub const OUTPUTS: &str = "workflows.argoproj.io/outputs";
/// The annotation that counts a step's earlier pods, where retries around retries make them more than its name tells.
pub const ATTEMPT: &str = "sai.dev/attempt";

fn setting<'a>(pod: &'a Pod, name: &str) -> &'a str {
    let init = pod.spec().init_containers().iter().find(|container| container.name() == INIT);
    let variable = init.and_then(|init| init.env().iter().find(|variable| variable.name() == name));
    variable.and_then(|variable| variable.value()).unwrap_or_default()
}

pub fn template_text(pod: &Pod) -> &str {
    setting(pod, TEMPLATE_VARIABLE)
}

/// The filled-in template that the pod runs. It is absent if the pod is not a Workflow's.
pub fn template(pod: &Pod) -> Template {
    serde_json::from_str::<serde_json::Value>(template_text(pod)).unwrap_or_default().into()
}

pub fn is_daemon(pod: &Pod) -> bool {
    template_text(pod).contains(r#""daemon":true"#) && template(pod).daemon()
}

/// Whether a later step uses what the main container prints.
pub fn wants_result(pod: &Pod) -> bool {
    setting(pod, RESULT_VARIABLE) == "true"
}

/// When the executor kills the user's containers.
pub fn deadline(pod: &Pod) -> Option<Time> {
    Time::parse(setting(pod, DEADLINE_VARIABLE))
}

pub fn reported_outputs(pod: &Pod) -> Outputs {
    serde_json::from_str::<serde_json::Value>(pod.annotation(OUTPUTS).unwrap_or_default()).unwrap_or_default().into()
}

/// The number in the innermost `(2)` of a node's name.
pub fn attempt_in(node_name: &str) -> Option<usize> {
    node_name.rsplit('(').find_map(|piece| piece.split_once(')')?.0.parse().ok())
}

/// How many pods have run this pod's step before it, if the step is retried.
pub fn attempt(pod: &Pod) -> Option<usize> {
    let counted = pod.annotation(ATTEMPT).and_then(|count| count.parse().ok());
    counted.or_else(|| attempt_in(pod.annotation(super::keys::NODE_NAME)?))
}
