//! Argo's executor, which shares a Workflow's pod with the user's container: what it is told, and what it reports.
//!
//! Upstream: `runEmissary` in `cmd/argoexec/commands/emissary.go`; `SaveParameters`, `CaptureScriptResult` in
//! `workflow/executor/executor.go`.

use sai_lang::json::{Json, plain};
use sai_lang::time::Time;
use sai_shell::{Data, Doubt, Ending, Files, Gap, Presence, Run};
use serde_json::Value;

use super::EXECUTOR_FAILED;
use crate::cluster::{Cluster, Context};
use crate::controllers::kubelet::{Container, Role};
use crate::limits::SHELL_FILE_BYTES;
use crate::reason::batch::BatchReason;
use crate::world::World;

/// What the controller puts before the user's command.
pub(crate) const EMISSARY: [&str; 3] = ["/var/run/argo/argoexec", "emissary", "--"];
pub(crate) const SCRIPT_PATH: &str = "/argo/staging/script";
/// The annotation that holds a finished pod's outputs. It stands in for a WorkflowTaskResult object.
pub(crate) const OUTPUTS: &str = "workflows.argoproj.io/outputs";
pub(crate) const NODE_NAME: &str = "workflows.argoproj.io/node-name";
/// The annotation that counts a step's earlier pods, where retries around retries make them more than its name tells.
pub(crate) const ATTEMPT: &str = "sai.dev/attempt";
/// So many bytes of outputs count towards a run's work as one pod does, since the Workflow keeps copies of them.
const OUTPUT_BYTES_AS_ONE_POD: usize = 64;

fn setting<'a>(pod: &'a Value, name: &str) -> &'a str {
    let mut variables = pod.items("spec.initContainers[0].env").iter();
    variables.find(|variable| variable.text("name") == name).map_or("", |variable| variable.text("value"))
}

pub(crate) fn template_text(pod: &Value) -> &str {
    setting(pod, "ARGO_TEMPLATE")
}

/// The filled-in template that the pod runs, or null if the pod is not a Workflow's.
pub(crate) fn template(pod: &Value) -> Value {
    serde_json::from_str(template_text(pod)).unwrap_or_default()
}

/// How a container ended.
pub(crate) struct Exit {
    pub code: i64,
    pub message: Option<String>,
}

impl Exit {
    pub fn with(code: i64) -> Exit {
        Exit { code, message: None }
    }
}

pub(crate) fn role_of(pod: &Value, container: &str, is_init: bool) -> Role {
    match (!template_text(pod).is_empty(), container, is_init) {
        (true, "init", true) | (true, "wait", false) => Role::Executor,
        (_, _, true) => Role::Init,
        (true, "main", _) | (false, ..) => Role::Main,
        (true, ..) => Role::Sidecar,
    }
}

/// The executor's `init` container.
pub(crate) fn run_init(_: &mut Context, _: &mut Value) -> Exit {
    Exit::with(0)
}

/// Whether the emissary lets a container's own command begin.
pub(crate) fn may_start(_: &Value, _: &Container) -> bool {
    true
}

/// Gives the main container its script, and says where its input artifacts may be.
pub(crate) fn prepare(_: &Cluster, pod: &Value, container: &str, files: &mut Files) {
    let template = if container == "main" { template(pod) } else { Value::Null };
    template.items("inputs.artifacts").iter().for_each(|artifact| files.put_unknown(artifact.text("path")));
    if template.has("script.source") {
        files.put(SCRIPT_PATH, Data::known(template.text("script.source")));
    }
}

/// The executor's `wait` container, once the main containers have ended.
pub(crate) fn finish(ctx: &mut Context, pod: &mut Value) -> Exit {
    let Some(run) = ctx.cluster.run_of(pod, "main") else { return Exit::with(0) };
    let (report, succeeded) = (report(pod, &template(pod), run, ctx.world()), run.ending == Some(Ending::Exit(0)));
    if !report.outputs.is_null() {
        let outputs = report.outputs.to_string();
        ctx.work += outputs.len() / OUTPUT_BYTES_AS_ONE_POD;
        pod.set_annotation(OUTPUTS, &outputs);
    }
    let Some(message) = report.error else { return Exit::with(0) };
    if succeeded {
        ctx.explain(BatchReason::OutputFileMissing { message: message.clone() });
    }
    Exit { code: EXECUTOR_FAILED, message: Some(message) }
}

/// When the executor kills the user's container.
pub(crate) fn deadline(pod: &Value) -> Option<Time> {
    Time::parse(setting(pod, "ARGO_DEADLINE"))
}

/// The number in the innermost `(2)` of a node's name.
pub(crate) fn attempt_in(node_name: &str) -> Option<usize> {
    node_name.rsplit('(').find_map(|piece| piece.split_once(')')?.0.parse().ok())
}

pub(crate) fn attempt(pod: &Value) -> Option<usize> {
    pod.annotation(ATTEMPT).and_then(|count| count.parse().ok()).or_else(|| attempt_in(pod.annotation(NODE_NAME)?))
}

#[derive(Default)]
pub(crate) struct Report {
    pub outputs: Value,
    /// Why the executor itself fails.
    pub error: Option<String>,
    /// Why something that belongs in `outputs` is not known.
    pub doubt: Option<Doubt>,
}

impl Report {
    fn read(&mut self, data: &Data) -> Option<String> {
        self.doubt = self.doubt.take().or(data.doubt.clone());
        data.doubt.is_none().then(|| data.text.strip_suffix('\n').unwrap_or(&data.text).to_owned())
    }
}

pub(crate) fn report(pod: &Value, template: &Value, run: &Run, world: &World) -> Report {
    let mut report = Report::default();
    if setting(pod, "ARGO_INCLUDE_SCRIPT_OUTPUT") == "true"
        && let Some(result) = report.read(&run.stdout)
    {
        report.outputs.set("result", result);
    }
    // A file that the shell did not write may be the work of the last other program.
    let foreign = run.last_program.as_ref().map(|name| {
        world.program(name).and_then(|program| program.output).map_or_else(|| Data::output_of(name), Data::known)
    });
    let mut bytes = 0;
    for parameter in template.items("outputs.parameters") {
        let (path, mut parameter) = (parameter.text("valueFrom.path"), parameter.clone());
        let unknown = Data::unknown(Doubt::Gap(Gap::File(path.into())));
        let file = match run.files.declared(path) {
            Presence::File(file) => Some(file),
            Presence::Unknown => Some(foreign.as_ref().unwrap_or(&unknown)),
            Presence::Absent | Presence::Folder => None,
        };
        bytes += file.map_or(0, |file| file.text.len());
        match file {
            _ if path.is_empty() => {}
            // Any number of parameters can name one file.
            _ if bytes > SHELL_FILE_BYTES => {
                return Report { doubt: Some(Doubt::Gap(Gap::Bytes)), ..Report::default() };
            }
            Some(file) => match report.read(file) {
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
    report
}
