//! The commonest of the checks that Kubernetes makes on a ReplicaSet's pod template.
//!
//! The API server does not make them on a Rollout, so these mistakes surface only as InvalidSpec.
//!
//! Upstream calls them from `ValidateRolloutSpec` in `pkg/apis/rollouts/validation/validation.go`.

use sai_kinds::quantity;
use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::{Checked, Mistake, invalid, required};
use crate::api::template_label_objection;
use crate::reason::rollout::SpecRule;

const RULE: SpecRule = SpecRule::PodTemplate;
const NAME_RULE: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must \
    start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";

fn mistake(path: &str, problem: &str) -> Checked {
    Err(Mistake { rule: RULE, message: format!("{path}: {problem}") })
}

pub(super) fn check(template: &Value) -> Checked {
    if let Some(message) = template_label_objection(template) {
        return Err(Mistake { rule: RULE, message });
    }
    let pod = template.at("spec");
    if pod.items("containers").is_empty() {
        return Err(required(RULE, "spec.template.spec.containers", ""));
    }
    let mut names = Vec::new();
    for list in ["containers", "initContainers"] {
        for (index, container) in pod.items(list).iter().enumerate() {
            let path = format!("spec.template.spec.{list}[{index}]");
            check_container(&path, container, pod)?;
            let name = container.text("name");
            if names.contains(&name) {
                return mistake(&path_to(&path, "name"), &format!("Duplicate value: {name:?}"));
            }
            names.push(name);
            if list == "containers" {
                check_probes(&path, container)?;
            }
        }
    }
    let restart = pod.text("restartPolicy");
    if !matches!(restart, "" | "Always") {
        let known = matches!(restart, "OnFailure" | "Never");
        let supported = if known { r#""Always""# } else { r#""Always", "OnFailure", "Never""# };
        let problem = format!("Unsupported value: {restart:?}: supported values: {supported}");
        return mistake("spec.template.spec.restartPolicy", &problem);
    }
    if !pod.at("activeDeadlineSeconds").is_null() {
        let problem = "Forbidden: activeDeadlineSeconds in ReplicaSet is not Supported";
        return mistake("spec.template.spec.activeDeadlineSeconds", problem);
    }
    Ok(())
}

fn path_to(path: &str, field: &str) -> String {
    format!("{path}.{field}")
}

fn check_container(path: &str, container: &Value, pod: &Value) -> Checked {
    let name = container.text("name");
    if name.is_empty() {
        return Err(required(RULE, &path_to(path, "name"), ""));
    }
    if !name.bytes().all(is_name_byte) || name.starts_with('-') || name.ends_with('-') {
        return Err(invalid(RULE, &path_to(path, "name"), name, NAME_RULE));
    }
    if container.text("image").is_empty() {
        return Err(required(RULE, &path_to(path, "image"), ""));
    }
    check_ports(path, container.items("ports"))?;
    for (index, mount) in container.items("volumeMounts").iter().enumerate() {
        let volume = mount.text("name");
        if !pod.items("volumes").iter().any(|declared| declared.text("name") == volume) {
            return mistake(&format!("{path}.volumeMounts[{index}].name"), &format!("Not found: {volume:?}"));
        }
    }
    let pull = container.text("imagePullPolicy");
    if !matches!(pull, "" | "Always" | "IfNotPresent" | "Never") {
        let problem = format!(r#"Unsupported value: {pull:?}: supported values: "Always", "IfNotPresent", "Never""#);
        return mistake(&path_to(path, "imagePullPolicy"), &problem);
    }
    for (resource, request) in container.entries("resources.requests") {
        let (request, limit) = (plain(request), plain(&container.at("resources.limits")[resource]));
        // The margin keeps rounding from telling 100m and 0.1 apart.
        // The controller does not refuse a quantity that it cannot read.
        let amounts = quantity::parse(&request).zip(quantity::parse(&limit));
        if amounts.is_some_and(|(request, limit)| request > limit * (1.0 + 1e-12)) {
            let detail = format!("must be less than or equal to {resource} limit of {limit}");
            return Err(invalid(RULE, &path_to(path, "resources.requests"), request, &detail));
        }
    }
    Ok(())
}

fn check_ports(path: &str, ports: &[Value]) -> Checked {
    for (index, port) in ports.iter().enumerate() {
        let at = |field: &str| format!("{path}.ports[{index}].{field}");
        let name = port.text("name");
        if !name.is_empty() {
            if let Some(detail) = port_name_flaw(name) {
                return Err(invalid(RULE, &at("name"), name, detail));
            }
            if ports[..index].iter().any(|earlier| earlier.text("name") == name) {
                return mistake(&at("name"), &format!("Duplicate value: {name:?}"));
            }
        }
        match port.int("containerPort").unwrap_or(0) {
            0 => return Err(required(RULE, &at("containerPort"), "")),
            1..=65535 => {}
            number => {
                return Err(invalid(RULE, &at("containerPort"), number, "must be between 1 and 65535, inclusive"));
            }
        }
        let protocol = port.text("protocol");
        if !matches!(protocol, "" | "SCTP" | "TCP" | "UDP") {
            let problem = format!(r#"Unsupported value: {protocol:?}: supported values: "SCTP", "TCP", "UDP""#);
            return mistake(&at("protocol"), &problem);
        }
    }
    Ok(())
}

fn port_name_flaw(name: &str) -> Option<&'static str> {
    Some(if name.len() > 15 {
        "must be no more than 15 characters"
    } else if !name.bytes().all(is_name_byte) {
        "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)"
    } else if !name.bytes().any(|byte| byte.is_ascii_lowercase()) {
        "must contain at least one letter (a-z)"
    } else if name.contains("--") {
        "must not contain consecutive hyphens"
    } else if name.starts_with('-') || name.ends_with('-') {
        "must not begin or end with a hyphen"
    } else {
        return None;
    })
}

fn is_name_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')
}

fn check_probes(path: &str, container: &Value) -> Checked {
    for probe in ["livenessProbe", "readinessProbe", "startupProbe"] {
        let (path, probe) = (path_to(path, probe), container.at(probe));
        let mut handlers = ["exec", "httpGet", "tcpSocket", "grpc"].into_iter().filter(|key| probe.at(key).is_object());
        if probe.is_object() && handlers.next().is_none() {
            return Err(required(RULE, &path, "must specify a handler type"));
        }
        if let Some(second) = handlers.next() {
            return mistake(&path_to(&path, second), "Forbidden: may not specify more than 1 handler type");
        }
    }
    Ok(())
}
