//! Reads from a pod's spec what one of its containers runs, and with which variables.
//!
//! Upstream: `makeEnvironmentVariables` in `pkg/kubelet/kubelet_pods.go`; `ExpandContainerCommandAndArgs` in
//! `pkg/kubelet/container/helpers.go`.

use std::collections::BTreeMap;

use sai_kinds::views::{self, EnvVar, Pod, Template};
use sai_kinds::workflow::executor::{self as argo, EMISSARY};
use sai_lang::allowance::Allowance;
use sai_lang::time::Time;
use sai_shell::{Data, Dialect, Files, Image, Launch, Machine};

use super::programs::Programs;
use super::volumes::{self, Source};
use super::{Subject, argosay};
use crate::cluster::process::{Mount, Process};
use crate::cluster::{Cluster, Context};
use crate::controllers::batch_pod::executor;
use sai_kinds::workflow::keys::{NODE_ID, WORKFLOW};

/// The runtime's exit code for a container whose command names no program.
const RUNTIME_FAILED: i64 = 128;
/// Images that are a distribution and no more. They have no entrypoint, so their `args` are the command.
const PLAIN_IMAGES: [&str; 4] = ["alpine", "busybox", "debian", "ubuntu"];
/// Images that are built on Alpine, and whose names do not say so.
const ALPINE_IMAGES: [&str; 2] = ["curlimages/curl", "appropriate/curl"];

type Variables = BTreeMap<String, Data>;

pub(super) fn start(
    ctx: &mut Context,
    pod: &Pod,
    template: &Template,
    subject: &Subject,
    programs: &Programs,
    started: Time,
) -> (Process, Vec<Mount>) {
    let (cluster, container) = (&*ctx.cluster, subject.spec);
    // Argo starts main containers and sidecars through its emissary, and leaves init containers to the runtime.
    let is_under_emissary = pod.label(WORKFLOW).is_some() && !subject.is_init;
    // The shell refuses what is past its bound, so expanding need only stop somewhere beyond it.
    let allowance = Allowance::new(2 * sai_shell::limits::MAX_SHELL_BYTES);
    let (mut variables, open_environment) = from_sources(cluster, pod, container);
    for variable in container.env() {
        let value = match variable.has_value_from() {
            true => referred_value(cluster, pod, variable),
            false => Some(expand(variable.value().unwrap_or_default(), &variables, &allowance)),
        };
        let stated = || programs.behaviour(&cluster.world, &format!("${}", variable.name()))?.output.map(Data::known);
        let value = value.map(|value| value.doubt.as_ref().and_then(|_| stated()).unwrap_or(value));
        variables.extend(value.map(|value| (variable.name().to_owned(), value)));
    }
    let command: Vec<Data> = command(container).iter().map(|word| expand(word, &variables, &allowance)).collect();
    for (name, value) in preset_variables(pod, container) {
        variables.entry(name.to_owned()).or_insert(Data::known(value));
    }
    let mut files = Files::new(container.working_dir(), if is_plain(container) { Image::Plain } else { Image::Other });
    let mut mounts = volumes::mount(cluster, pod, container, &mut files);
    volumes::read_first(cluster, pod, container, &mut mounts, &mut files);
    executor::prepare(template, container.name(), &mut files);
    let is_described = |name| programs.key(&cluster.world, name).is_some();
    let is_argosay =
        image_name(container) == argosay::IMAGE && !is_described(argosay::IMAGE) && !is_described("argosay");
    let known = || is_argosay.then(|| argosay::translated(&command)).flatten();
    let command = executor::own_command(template, container.name(), &files).or_else(known).unwrap_or(command);
    ctx.cluster.processes.write_volumes(&mut mounts, &files);
    if container.security_context().read_only_root_filesystem() {
        files.make_read_only();
    }
    let launch = Launch {
        command: Some(command),
        variables,
        open_environment,
        sh: if has_busybox(container) { Dialect::Ash } else { Dialect::Dash },
        serves: subject.serves,
        is_first: !is_under_emissary,
        cannot_start: if is_under_emissary { argo::FAILED } else { RUNTIME_FAILED },
        epoch: started.unix_seconds(),
    };
    (Process::new(Machine::new(launch, files)), mounts)
}

/// With its tag, and without its registry.
fn image_name(container: &views::Container) -> &str {
    container.image().rsplit('/').next().unwrap_or_default()
}

fn has_busybox(container: &views::Container) -> bool {
    let image = container.image();
    ["alpine", "busybox"].iter().any(|name| image_name(container).contains(name) || image.starts_with(name))
        || ALPINE_IMAGES.iter().any(|name| image.contains(name))
}

fn is_plain(container: &views::Container) -> bool {
    image_name(container).split([':', '@']).next().is_some_and(|name| PLAIN_IMAGES.contains(&name))
}

pub(super) fn command(container: &views::Container) -> Vec<String> {
    let mut words = container.command().to_vec();
    if words.iter().map(String::as_str).take(EMISSARY.len()).eq(EMISSARY) {
        words.drain(..EMISSARY.len());
    }
    if words.is_empty() && !is_plain(container) {
        // The entrypoint is inside the image, so the image's name stands for the program.
        words.push(image_name(container).to_owned());
    }
    words.extend(container.args().to_vec());
    words
}

/// The variables of `envFrom`, and whether a source is not known.
fn from_sources(cluster: &Cluster, pod: &Pod, container: &views::Container) -> (Variables, bool) {
    let (mut variables, mut is_open) = (Variables::new(), false);
    for source in container.env_from() {
        let (entries, is_optional) = match (source.config_map_ref(), source.secret_ref()) {
            (_, secret) if secret.exists() => (Source::Secret.entries(cluster, pod, secret.name()), secret.optional()),
            (map, _) => (Source::ConfigMap.entries(cluster, pod, map.name()), map.optional()),
        };
        is_open |= entries.is_none() && !is_optional;
        variables
            .extend(entries.into_iter().flatten().map(|(key, value)| (format!("{}{key}", source.prefix()), value)));
    }
    (variables, is_open)
}

/// `None` for an optional key that is not there.
fn referred_value(cluster: &Cluster, pod: &Pod, variable: &EnvVar) -> Option<Data> {
    let from = variable.value_from();
    let (map, secret) = (from.config_map_key_ref(), from.secret_key_ref());
    let key = |source: Source, name, key: &str| source.entries(cluster, pod, name)?.remove(key);
    let (value, is_optional) = if map.exists() {
        (key(Source::ConfigMap, map.name(), map.key()), map.optional())
    } else if secret.exists() {
        (key(Source::Secret, secret.name(), secret.key()), secret.optional())
    } else {
        (own_field(pod, from.field_ref().field_path()).map(Data::known), false)
    };
    value.or_else(|| (!is_optional).then(|| Data::output_of(&format!("${}", variable.name()))))
}

/// A field of the downward API. Those that a node would fill are not known.
fn own_field<'a>(pod: &'a Pod, path: &str) -> Option<&'a str> {
    let key_in = |map: &str| path.strip_prefix(map)?.strip_prefix("['")?.strip_suffix("']");
    match path {
        "metadata.name" => Some(pod.name()),
        "metadata.namespace" => Some(pod.namespace()),
        "metadata.uid" => Some(pod.uid()),
        "spec.serviceAccountName" => {
            Some(pod.spec().service_account_name()).map(|name| if name.is_empty() { "default" } else { name })
        }
        _ => key_in("metadata.labels")
            .map(|key| pod.label(key))
            .or(key_in("metadata.annotations").map(|key| pod.annotation(key)))
            .map(Option::unwrap_or_default),
    }
}

fn preset_variables<'a>(pod: &'a Pod, container: &'a views::Container) -> Vec<(&'static str, &'a str)> {
    let mut variables = vec![("HOSTNAME", pod.name())];
    let names_user = container.security_context().has_run_as_user() || pod.spec().security_context().has_run_as_user();
    if is_plain(container) && !names_user {
        variables.push(("HOME", "/root"));
    }
    if let Some((workflow, node)) = pod.label(WORKFLOW).zip(pod.annotation(NODE_ID)) {
        let names = [("ARGO_POD_NAME", pod.name()), ("ARGO_CONTAINER_NAME", container.name())];
        variables.extend([("ARGO_WORKFLOW_NAME", workflow), ("ARGO_NODE_ID", node)].into_iter().chain(names));
        variables.push(("ARGO_PROGRESS_FILE", "/var/run/argo/progress"));
    }
    variables
}

/// Kubernetes itself replaces `$(NAME)` in a command and in later variables, and `$$` by `$`.
fn expand(mut rest: &str, variables: &Variables, allowance: &Allowance) -> Data {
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
