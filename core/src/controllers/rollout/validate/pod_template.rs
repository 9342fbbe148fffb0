//! The commonest of the checks that Kubernetes makes on a ReplicaSet's pod template.
//!
//! The API server does not make them on a Rollout, so these mistakes surface only as InvalidSpec.

use serde_json::Value;

use super::{Checked, Mistake, invalid, required};
use crate::json::Json;
use crate::reason::rollout::SpecRule;

const RULE: SpecRule = SpecRule::PodTemplate;
const NAME_RULE: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must \
    start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";

fn mistake(path: &str, problem: &str) -> Checked {
    Err(Mistake { rule: RULE, message: format!("{path}: {problem}") })
}

pub(super) fn check(template: &Value) -> Checked {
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
    let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    if !name.bytes().all(allowed) || name.starts_with('-') || name.ends_with('-') {
        return Err(invalid(RULE, &path_to(path, "name"), name, NAME_RULE));
    }
    if container.text("image").is_empty() {
        return Err(required(RULE, &path_to(path, "image"), ""));
    }
    for (index, port) in container.items("ports").iter().enumerate() {
        let path = format!("{path}.ports[{index}].containerPort");
        match port.int("containerPort").unwrap_or(0) {
            0 => return Err(required(RULE, &path, "")),
            1..=65535 => {}
            number => return Err(invalid(RULE, &path, number, "must be between 1 and 65535, inclusive")),
        }
    }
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
    Ok(())
}
