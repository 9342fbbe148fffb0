//! Containers and volumes, of a pod or of a template.

use sai_kinds::views::{Container, ContainerState, ContainerStatus, Pod, PodSpec, PodTemplate};
use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::any_kind::title;
use super::{entry, pairs};
use crate::cluster::Cluster;

pub(super) fn template(template: &Value) -> String {
    let (metadata, spec) = (PodTemplate::of(template).metadata(), PodTemplate::of(template).spec());
    let mut text = "Pod Template:\n".to_owned() + &entry(1, "Labels", &pairs(metadata.labels().json(), "="));
    if metadata.has_annotations() {
        text += &entry(1, "Annotations", &pairs(metadata.annotations().json(), ": "));
    }
    if spec.has_service_account_name() {
        text += &entry(1, "Service Account", spec.service_account_name());
    }
    text + &containers(1, spec, &[]) + &volumes(1, spec)
}

pub(super) fn of_pod(object: &Value, _: &Cluster) -> String {
    let (spec, status) = (Pod::of(object).spec(), Pod::of(object).status());
    let statuses: Vec<_> = status.container_statuses().iter().chain(status.init_container_statuses()).collect();
    containers(0, spec, &statuses) + &volumes(0, spec)
}

fn containers(depth: usize, spec: &PodSpec, statuses: &[&ContainerStatus]) -> String {
    let (margin, mut text) = ("  ".repeat(depth), String::new());
    for (label, list) in [("Init Containers", spec.init_containers()), ("Containers", spec.containers())] {
        text.extend((!list.is_empty()).then(|| format!("{margin}{label}:\n")));
        for container in list {
            let status = statuses.iter().find(|status| status.name() == container.name());
            text += &format!(
                "{}{}:\n{}",
                if depth == 0 { "  " } else { "   " },
                container.name(),
                fields(container, status.copied())
            );
        }
    }
    text
}

/// A label above its lines, or nothing when there are none.
fn block(label: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let lines: String = lines.map(|line| format!("      {}\n", line.trim_end().replace('\n', "\n      "))).collect();
    (!lines.is_empty()).then(|| format!("    {label}:\n{lines}"))
}

fn fields(container: &Container, status: Option<&ContainerStatus>) -> String {
    let ports: Vec<_> = container
        .ports()
        .iter()
        .map(|port| format!("{}/{}", port.container_port().unwrap_or(0), port.protocol()))
        .collect();
    let mut text = entry(2, "Image", container.image())
        + &entry(2, if ports.len() > 1 { "Ports" } else { "Port" }, &ports.join(", "));
    text.extend(block("Command", container.command().iter().map(str::to_owned)));
    text.extend(block("Args", container.args().iter().map(str::to_owned)));
    if let Some(status) = status {
        text += &(state("State", status.state()) + &state("Last State", status.last_state()));
        text += &entry(2, "Ready", if status.ready() { "True" } else { "False" });
        text += &entry(2, "Restart Count", &status.restart_count().unwrap_or(0).to_string());
    }
    for (side, amounts) in container.resources().json().entries("") {
        text.extend(block(
            &title(side),
            amounts.entries("").map(|(name, amount)| format!("{name}:\t{}", plain(amount))),
        ));
    }
    let probes = [
        ("Liveness", container.liveness_probe()),
        ("Readiness", container.readiness_probe()),
        ("Startup", container.startup_probe()),
    ];
    text.extend(
        probes.iter().filter(|(_, found)| found.exists()).map(|(label, found)| entry(2, label, &probe(found.json()))),
    );
    text.extend(block(
        "Environment Variables from",
        container.env_from().iter().map(|source| source_of(source.json())),
    ));
    let variables = container.env().iter().map(|variable| match variable.value_from().present() {
        Some(source) => format!("{}:\t<set from {}>", variable.name(), source_of(source.json())),
        None => format!("{}:\t{}", variable.name(), plain(&variable.json()["value"])),
    });
    text += &block("Environment", variables).unwrap_or_else(|| entry(2, "Environment", ""));
    let mounts = container.volume_mounts().iter().map(|mount| format!("{} from {}", mount.mount_path(), mount.name()));
    text + &block("Mounts", mounts).unwrap_or_else(|| entry(2, "Mounts", ""))
}

/// Where a value comes from, as `configMap settings, key mode`.
pub(in super::super) fn source_of(source: &Value) -> String {
    let Some((kind, reference)) = source.entries("").find(|(_, reference)| reference.is_object()) else {
        return String::new();
    };
    let kind = kind.trim_end_matches("Ref").trim_end_matches("Key");
    let name: String = ["name", "fieldPath", "resource"].iter().map(|field| reference.text(field)).collect();
    reference["key"].as_str().map_or_else(|| format!("{kind} {name}"), |key| format!("{kind} {name}, key {key}"))
}

fn state(label: &str, state: &ContainerState) -> String {
    let Some((name, details)) = state.json().entries("").next() else { return String::new() };
    let shown = [
        ("Reason", "reason"),
        ("Message", "message"),
        ("Exit Code", "exitCode"),
        ("Started", "startedAt"),
        ("Finished", "finishedAt"),
    ];
    let lines = shown.into_iter().filter_map(|(label, field)| Some(entry(3, label, &plain(details.get(field)?))));
    entry(2, label, &title(name)) + &lines.collect::<String>()
}

fn probe(probe: &Value) -> String {
    let check = match probe.entries("").find(|(_, check)| check.is_object()).map(|(kind, check)| (kind.as_str(), check))
    {
        Some(("httpGet", check)) => format!("http-get http://:{}{}", plain(&check["port"]), check.text("path")),
        Some(("exec", check)) => format!("exec {}", super::super::printer::as_go(&check["command"])),
        Some((kind, check)) => format!("{} :{}", kind.replace("Socket", "-socket"), plain(&check["port"])),
        None => "unknown".to_owned(),
    };
    let [delay, timeout, period, success, failure] =
        ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"]
            .map(|field| probe.int(field).unwrap_or(0));
    format!("{check} delay={delay}s timeout={timeout}s period={period}s #success={success} #failure={failure}")
}

fn volumes(depth: usize, spec: &PodSpec) -> String {
    if spec.volumes().is_empty() {
        return entry(depth, "Volumes", "");
    }
    let mut text = format!("{}Volumes:\n", "  ".repeat(depth));
    for volume in spec.volumes() {
        text += &format!("{}{}:\n", if depth == 0 { "  " } else { "   " }, volume.name());
        for (kind, source) in volume.json().entries("").filter(|(_, source)| source.is_object()) {
            text += &entry(2, "Type", &title(kind).replace(' ', ""));
            let names = source.entries("").filter(|(_, value)| value.is_string());
            text.extend(names.map(|(field, value)| entry(2, &title(field).replace(' ', ""), &plain(value))));
        }
    }
    text
}
