//! Argo's executor, which shares a Workflow's pod with the user's container: what it is told, and what it reports.

use serde_json::Value;

use crate::json::{Json, plain};
use crate::time::Time;
use crate::world::World;
use crate::world::shell::{Data, Run};

/// What the controller puts before the user's command.
pub(crate) const EMISSARY: [&str; 3] = ["/var/run/argo/argoexec", "emissary", "--"];
pub(crate) const SCRIPT_PATH: &str = "/argo/staging/script";
/// The annotation that holds a finished pod's outputs. It stands in for a WorkflowTaskResult object.
pub(crate) const OUTPUTS: &str = "workflows.argoproj.io/outputs";
pub(crate) const NODE_NAME: &str = "workflows.argoproj.io/node-name";

fn setting<'a>(pod: &'a Value, name: &str) -> &'a str {
    let mut variables = pod.items("spec.initContainers[0].env").iter();
    variables.find(|variable| variable.text("name") == name).map_or("", |variable| variable.text("value"))
}

pub(crate) fn template_text(pod: &Value) -> &str {
    setting(pod, "ARGO_TEMPLATE")
}

/// The filled-in template that the pod runs, or null if the pod is not a Workflow's.
pub(super) fn template(pod: &Value) -> Value {
    serde_json::from_str(template_text(pod)).unwrap_or_default()
}

/// When the executor kills the user's container.
pub(super) fn deadline(pod: &Value) -> Option<Time> {
    Time::parse(setting(pod, "ARGO_DEADLINE"))
}

/// The number in the innermost `(2)` of the pod's node name.
pub(super) fn attempt(pod: &Value) -> Option<usize> {
    pod.annotation(NODE_NAME)?.rsplit('(').find_map(|piece| piece.split_once(')')?.0.parse().ok())
}

#[derive(Default)]
pub(super) struct Report {
    pub outputs: Value,
    /// Why the executor itself fails.
    pub error: Option<String>,
    /// A program whose output belongs in `outputs`, and which the world does not state.
    pub needs: Option<String>,
}

pub(super) fn report(pod: &Value, template: &Value, run: &Run, world: &World) -> Report {
    let mut report = Report::default();
    let mut needs = None;
    let mut read = |data: &Data| {
        needs = needs.take().or(data.unknown_from.clone());
        data.unknown_from.is_none().then(|| data.text.strip_suffix('\n').unwrap_or(&data.text).to_owned())
    };
    if setting(pod, "ARGO_INCLUDE_SCRIPT_OUTPUT") == "true"
        && let Some(result) = read(&run.stdout)
    {
        report.outputs.set("result", result);
    }
    // A file that the shell did not write may be the work of the last other program.
    let foreign = run.programs.last().map(|name| {
        world.program(name).and_then(|program| program.output).map_or_else(|| Data::unknown(name), Data::known)
    });
    for parameter in template.items("outputs.parameters") {
        let (path, mut parameter) = (parameter.text("valueFrom.path"), parameter.clone());
        match run.files.get(path).or(foreign.as_ref()) {
            _ if path.is_empty() => {}
            Some(file) => match read(file) {
                Some(value) => parameter.set("value", value),
                None => continue,
            },
            None if parameter.has("valueFrom.default") => {
                parameter.set("value", plain(parameter.at("valueFrom.default")))
            }
            None => {
                report.error = Some(format!("open /var/run/argo/outputs/parameters{path}: no such file or directory"));
                break;
            }
        }
        report.outputs.push("parameters", parameter);
    }
    Report { needs, ..report }
}
