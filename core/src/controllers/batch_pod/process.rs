//! Reads from a pod's spec what one of its containers will run.

use std::collections::BTreeMap;

use sai_lang::allowance::Allowance;
use sai_lang::json::{Json, plain};
use sai_shell::{Behaviour, Data, Dialect, Files, Process};
use serde_json::Value;

use super::{EXECUTOR_FAILED, executor};
use crate::controllers::kubelet::{Container, Role};
use crate::controllers::workflow::{NODE_ID, WORKFLOW};
use crate::limits::MAX_SHELL_BYTES;

/// The exit code of a container that the runtime could not start.
const RUNTIME_FAILED: i64 = 128;
/// Images that are a distribution and no more. They have no entrypoint, so their `args` are the command.
const PLAIN_IMAGES: [&str; 4] = ["alpine", "busybox", "debian", "ubuntu"];
/// What the names and tags of images say when their `sh` is dash.
const DEBIAN_WORDS: [&str; 9] =
    ["debian", "ubuntu", "slim", "buster", "bullseye", "bookworm", "trixie", "jammy", "noble"];

/// `template` is null unless this is the main container of a Workflow's pod.
pub(super) fn of<'a>(
    pod: &Value,
    &Container { spec, role, serves, .. }: &Container,
    template: &Value,
    programs: &'a dyn Fn(&str) -> Option<Behaviour>,
) -> Process<'a> {
    let container = spec.json();
    // Argo starts main containers and sidecars through its emissary, and leaves init containers to the runtime.
    let is_under_emissary = pod.label(WORKFLOW).is_some() && role != Role::Init;
    let image = container.text("image").rsplit('/').next().unwrap_or_default();
    let is_plain = image.split([':', '@']).next().is_some_and(|name| PLAIN_IMAGES.contains(&name));
    // The shell refuses what is past its bound, so expanding need only stop somewhere beyond it.
    let allowance = Allowance::new(4 * MAX_SHELL_BYTES);
    let mut variables = BTreeMap::new();
    for variable in container.items("env") {
        let name = variable.text("name");
        let value = match variable.has("valueFrom") {
            true => Data::output_of(&format!("${name}")),
            false => expand(&plain(variable.at("value")), &variables, &allowance),
        };
        variables.insert(name.to_owned(), value);
    }
    let stated = |(name, value): (&String, &Data)| {
        let stated = value.doubt.as_ref().and_then(|_| programs(&format!("${name}"))?.output);
        (name.clone(), stated.map_or_else(|| value.clone(), Data::known))
    };
    let mut variables: BTreeMap<_, _> = variables.iter().map(stated).collect();
    let command = command(container, image, is_plain).iter().map(|word| expand(word, &variables, &allowance)).collect();
    for (name, value) in preset_variables(pod, container, is_plain) {
        variables.entry(name.to_owned()).or_insert(Data::known(value));
    }
    let mounts = container.items("volumeMounts").iter().map(|mount| mount.text("mountPath"));
    let mounts = mounts.chain(template.items("inputs.artifacts").iter().map(|artifact| artifact.text("path")));
    let mounts = mounts.filter(|path| !path.is_empty()).map(str::to_owned).collect();
    let mut files = Files::new(container.text("workingDir"), mounts, is_plain);
    if template.has("script.source") {
        *files.file(executor::SCRIPT_PATH) = Data::known(template.text("script.source"));
    }
    Process {
        command,
        variables,
        open_environment: container.has("envFrom"),
        files,
        sh: sh_of(image),
        serves,
        is_first: !is_under_emissary,
        elapsed: 0,
        cannot_start: if is_under_emissary { EXECUTOR_FAILED } else { RUNTIME_FAILED },
        programs,
    }
}

fn preset_variables<'a>(pod: &'a Value, container: &'a Value, is_plain: bool) -> Vec<(&'static str, &'a str)> {
    let mut variables = vec![("HOSTNAME", pod.name())];
    if is_plain && !container.has("securityContext.runAsUser") && !pod.has("spec.securityContext.runAsUser") {
        variables.push(("HOME", "/root"));
    }
    if let Some((workflow, node)) = pod.label(WORKFLOW).zip(pod.annotation(NODE_ID)) {
        let names = [("ARGO_POD_NAME", pod.name()), ("ARGO_CONTAINER_NAME", container.text("name"))];
        variables.extend([("ARGO_WORKFLOW_NAME", workflow), ("ARGO_NODE_ID", node)].into_iter().chain(names));
    }
    variables
}

fn sh_of(image: &str) -> Option<Dialect> {
    if image.contains("alpine") || image.contains("busybox") {
        return Some(Dialect::Ash);
    }
    DEBIAN_WORDS.iter().any(|word| image.contains(word)).then_some(Dialect::Dash)
}

fn command(container: &Value, image: &str, is_plain: bool) -> Vec<String> {
    let mut words: Vec<String> = container.items("command").iter().map(plain).collect();
    if words.iter().map(String::as_str).take(executor::EMISSARY.len()).eq(executor::EMISSARY) {
        words.drain(..executor::EMISSARY.len());
    }
    if words.is_empty() && !is_plain {
        // The entrypoint is inside the image, so the image's name stands for the program.
        words.push(image.to_owned());
    }
    words.extend(container.items("args").iter().map(plain));
    words
}

/// Kubernetes itself replaces `$(NAME)` in a command and in later variables, and `$$` by `$`.
fn expand(mut rest: &str, variables: &BTreeMap<String, Data>, allowance: &Allowance) -> Data {
    let mut expanded = Data::default();
    while let Some((before, after)) = rest.split_once('$') {
        expanded.text.push_str(before);
        let reference = after.strip_prefix('(').and_then(|inside| inside.split_once(')'));
        rest = match reference.map(|(name, after)| (name, variables.get(name), after)) {
            Some((_, Some(value), after)) if allowance.spend(value.text.len()).is_ok() => {
                expanded.append(value);
                after
            }
            Some((name, _, after)) => {
                expanded.text.extend(["$(", name, ")"]);
                after
            }
            None if after.starts_with('(') => return Data { text: format!("{}${after}", expanded.text), ..expanded },
            None => {
                expanded.text.push('$');
                after.strip_prefix('$').unwrap_or(after)
            }
        };
    }
    expanded.text.push_str(rest);
    expanded
}
