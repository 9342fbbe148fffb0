//! What the API server checks beyond names and types, and the simulator's own bounds on an object.

use sai_kinds::selector;
use sai_lang::json::{Json, item_path};
use serde_json::Value;

use super::fault::{Fault, Stage};
use crate::korean::api as korean;
use crate::limits;

const LOCATIONS: &str = "s3 git http artifactory hdfs raw oss gcs azure plugin";
const TEMPLATE_TYPES: &str = "container script dag steps resource suspend containerSet data http plugin";

/// The CEL rules of the CRDs, under the names that `cargo xtask schema` gives them.
pub(super) fn check_rule(rule: &str, value: &Value, path: &str, faults: &mut Vec<Fault>) {
    let several = |value: &Value, names: &str| names.split(' ').filter(|name| value.has(name)).count() > 1;
    let mut refuse = |is_broken: bool, at: &str, message: &str, explanation: &dyn Fn() -> String| {
        if is_broken {
            let shape = if value.is_array() { "array" } else { "object" };
            faults.push(Fault { path: at.to_owned(), ..Fault::invalid(path, &shape.into(), message, explanation()) });
        }
    };
    let mut only_one =
        |names: &str, message: &str| refuse(several(value, names), path, message, &|| korean::only_one(names));
    match rule {
        "location" => only_one(LOCATIONS, "at most one artifact location can be specified"),
        "sequence" => only_one("count end", "only one of count or end can be defined"),
        "manifest" => only_one("manifest manifestFrom", "only one of manifest or manifestFrom can be specified"),
        "task" => {
            only_one("depends dependencies", "cannot use both 'depends' and 'dependencies'");
            only_one("depends continueOn", "cannot use 'continueOn' when using 'depends'");
            let is_broken = (value.has("depends") || value.has("dependencies"))
                && value.text("name").starts_with(|first: char| first.is_ascii_digit());
            let message = "task name cannot begin with a digit when using 'depends' or 'dependencies'";
            refuse(is_broken, path, message, &korean::task_name);
        }
        "gauge" => {
            let is_broken = value.flag("realtime") && value.text("value").contains("resourcesDuration.");
            let message = "'resourcesDuration.*' metrics cannot be used in real-time gauges";
            refuse(is_broken, path, message, &korean::realtime_gauge);
        }
        "templates" => {
            for (index, template) in value.items("").iter().enumerate().take(limits::PROBLEMS * 2) {
                let (at, is_group) = (item_path(path, index), template.has("steps") || template.has("dag"));
                let message = "template must have at most one template type";
                refuse(several(template, TEMPLATE_TYPES), &at, message, &|| korean::only_one(TEMPLATE_TYPES));
                let message = "timeout cannot be applied to steps or dag templates";
                refuse(is_group && !template.text("timeout").is_empty(), &at, message, &|| {
                    korean::leaf_only("timeout")
                });
                let (field, message) =
                    ("activeDeadlineSeconds", "activeDeadlineSeconds is only valid for leaf templates");
                refuse(is_group && template.has(field), &at, message, &|| korean::leaf_only(field));
            }
        }
        _ => {}
    }
}

pub(super) fn check_kind(object: &Value, faults: &mut Vec<Fault>) {
    match object.kind() {
        "Service" => check_service(object, faults),
        "Pod" => check_pod(object, "spec", faults),
        "Job" => {
            check_pod(object, "spec.template.spec", faults);
            let path = "spec.template.spec.restartPolicy";
            if !["Never", "OnFailure"].contains(&object.text(path)) {
                let message = format!("{path}: Required value: valid values: \"OnFailure\", \"Never\"");
                faults.push(Fault::new(Stage::Value, path, message, korean::job_restart_policy()));
            }
        }
        "Deployment" | "ReplicaSet" => {
            check_pod(object, "spec.template.spec", faults);
            let path = "spec.template.metadata.labels";
            if !selector::selects(object.at("spec.selector"), object.at(path)) {
                let detail = "`selector` does not match template `labels`";
                faults.push(Fault::invalid(path, object.at(path), detail, korean::selector_mismatch()));
            }
        }
        "Rollout" => check_scale(object, faults),
        _ => {}
    }
    if ["Rollout", "ReplicaSet", "Experiment", "Job"].contains(&object.kind()) {
        check_replicas(object.at("spec"), "spec", faults);
    }
}

/// The scale subresource reads `spec.replicas` on its own, and complains on its own.
fn check_scale(rollout: &Value, faults: &mut Vec<Fault>) {
    let message = match rollout.at("spec.replicas") {
        Value::String(text) => {
            format!("0: .spec.replicas accessor error: {text} is of the type string, expected int64")
        }
        number if number.as_i64().is_some_and(|number| number < 0) => {
            format!("{number}: should be a non-negative integer")
        }
        _ => return,
    };
    // The wrong type has been explained already.
    let explanation = if rollout.int("spec.replicas").is_some() { korean::at_least(0) } else { String::new() };
    faults.push(Fault::new(
        Stage::Value,
        "spec.replicas",
        format!(".spec.replicas: Invalid value: {message}"),
        explanation,
    ));
}

fn check_replicas(value: &Value, path: &str, faults: &mut Vec<Fault>) {
    const COUNTS: [&str; 5] = ["replicas", "previewReplicaCount", "minPodsPerReplicaSet", "parallelism", "completions"];
    for (index, item) in value.items("").iter().enumerate() {
        check_replicas(item, &item_path(path, index), faults);
    }
    for (key, inner) in value.entries("").filter(|(key, _)| *key != "template") {
        let path = format!("{path}.{key}");
        if COUNTS.contains(&key.as_str()) && inner.as_u64().is_some_and(|count| count > limits::MAX_PODS_PER_SET as u64)
        {
            let message = format!("{path}: the simulator runs at most {} replicas", limits::MAX_PODS_PER_SET);
            faults.push(Fault::new(Stage::Limit, &path, message, korean::too_many_replicas()));
        }
        check_replicas(inner, &path, faults);
    }
}

fn check_service(service: &Value, faults: &mut Vec<Fault>) {
    let ports = service.items("spec.ports");
    if ports.is_empty() && service.text("spec.type") != "ExternalName" && service.text("spec.clusterIP") != "None" {
        faults.push(Fault::required("spec.ports"));
    }
    for (index, port) in ports.iter().enumerate() {
        if ports.len() > 1 && port.text("name").is_empty() {
            faults.push(Fault::required(&format!("spec.ports[{index}].name")));
        }
    }
}

fn check_pod(object: &Value, spec: &str, faults: &mut Vec<Fault>) {
    for (index, container) in object.at(spec).items("containers").iter().enumerate() {
        if container.is_object() && container.text("image").is_empty() {
            faults.push(Fault::required(&format!("{spec}.containers[{index}].image")));
        }
    }
    if object.at(spec).at("containers").as_array().is_some_and(Vec::is_empty) {
        faults.push(Fault::required(&format!("{spec}.containers")));
    }
}

/// The fields that an update may not change.
pub(super) fn check_update(before: &Value, after: &Value, faults: &mut Vec<Fault>) {
    let fixed: &[&str] = match before.kind() {
        "Rollout" if before.has("spec.selector") && after.has("spec.selector") => &["spec.selector"],
        "Deployment" | "ReplicaSet" => &["spec.selector"],
        "Job" => &["spec.selector", "spec.template", "spec.completions"],
        "Service" if after.text("spec.type") != "ExternalName" && before.has("spec.clusterIP") => &["spec.clusterIP"],
        "ConfigMap" | "Secret" if before.flag("immutable") => &["data", "immutable"],
        _ => &[],
    };
    for path in fixed.iter().filter(|path| before.at(path) != after.at(path)) {
        faults.push(match before.kind() {
            "Rollout" => Fault::invalid(path, &"object".into(), ".spec.selector is immutable", korean::immutable(path)),
            _ => Fault::invalid(path, after.at(path), "field is immutable", korean::immutable(path)),
        });
    }
    if before.kind() == "Pod" && fixed_part_of_pod(before) != fixed_part_of_pod(after) {
        let message = "spec: Forbidden: pod updates may not change fields other than `spec.containers[*].image`";
        faults.push(Fault::new(Stage::Value, "spec", message.to_owned(), korean::immutable("spec")));
    }
}

fn fixed_part_of_pod(pod: &Value) -> Value {
    let mut spec = pod.at("spec").clone();
    for container in spec.slot("containers").as_array_mut().into_iter().flatten() {
        container.unset("image");
    }
    spec.unset("activeDeadlineSeconds");
    spec.unset("tolerations");
    spec
}
