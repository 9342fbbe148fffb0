//! Upstream: `ValidateEnv` and `ValidateEnvFrom`.

use crate::admission::{Faults, Field, NameRule};
use crate::korean::{self, rules};

const SOURCES: [&str; 5] = ["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"];
const POD_FIELDS: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const FILE_FIELDS: [&str; 5] =
    ["metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"];
/// Fields that Kubernetes knows of, and that a variable cannot show.
const WHOLE_FIELDS: [&str; 5] =
    ["metadata.annotations", "metadata.labels", "spec.restartPolicy", "spec.schedulerName", "status.phase"];
const AMOUNTS: [&str; 6] = [
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];
const ONLY_ONE: &str = "may not have more than one field specified at a time";

pub(super) fn check(container: Field, faults: &mut Faults) {
    for variable in container.at("env").items() {
        variable.at("name").require_format(NameRule::Variable, faults);
        if let Some(source) = variable.at("valueFrom").present() {
            check_source(source, !variable.at("value").is_empty(), faults);
        }
    }
    let imports = container.at("envFrom");
    for import in imports.items() {
        import.at("prefix").check_format(NameRule::Variable, faults);
        let kinds = ["configMapRef", "secretRef"];
        let references: Vec<_> = kinds.iter().filter_map(|kind| import.at(kind).present()).collect();
        for reference in &references {
            reference.at("name").require_format(NameRule::Subdomain, faults);
        }
        let empty = "".into();
        match references.len() {
            0 => {
                let detail = "must specify one of: `configMapRef` or `secretRef`";
                faults.push(imports.showing(&empty).invalid(detail, rules::needs_one_of(&kinds)));
            }
            1 => {}
            _ => faults.push(imports.showing(&empty).invalid(ONLY_ONE, korean::only_one(&kinds.join(" ")))),
        }
    }
}

fn check_source(source: Field, has_value: bool, faults: &mut Faults) {
    if let Some(reference) = source.at("fieldRef").present() {
        check_field_path(reference, &POD_FIELDS, faults);
    }
    if let Some(reference) = source.at("resourceFieldRef").present() {
        check_amount(reference, faults);
    }
    for reference in ["configMapKeyRef", "secretKeyRef"].iter().filter_map(|kind| source.at(kind).present()) {
        reference.at("name").check_format_even_if_empty(NameRule::Subdomain, faults);
        reference.at("key").require_format(NameRule::DataKey, faults);
    }
    let (detail, explanation) = match SOURCES.iter().filter(|kind| source.at(kind).exists()).count() {
        0 => (
            "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`",
            rules::needs_one_of(&SOURCES[..4]),
        ),
        _ if has_value => ("may not be specified when `value` is not empty", korean::only_one("value valueFrom")),
        1 => return,
        _ => (ONLY_ONE, korean::only_one(&SOURCES.join(" "))),
    };
    faults.push(source.showing(&"".into()).invalid(detail, explanation));
}

/// One file of a `downwardAPI` volume. Kubernetes names the volume in its messages, and not the file.
pub(super) fn check_downward_file(volume: Field, file: Field, faults: &mut Faults) {
    if let Some(reference) = file.at("fieldRef").present() {
        check_field_path(volume.at("fieldRef").showing(reference.value), &FILE_FIELDS, faults);
    } else if let Some(reference) = file.at("resourceFieldRef").present() {
        let reference = volume.at("resourceFieldRef").showing(reference.value);
        reference.at("containerName").require(faults);
        check_amount(reference, faults);
    } else {
        let fault = volume.required("one of fieldRef and resourceFieldRef is required");
        faults.push(fault.explained(rules::needs_one_of(&SOURCES[..2])));
    }
}

fn check_amount(reference: Field, faults: &mut Faults) {
    let (resource, divisor) = (reference.at("resource"), reference.at("divisor"));
    resource.require(faults);
    if !resource.text().contains(".hugepages-") {
        resource.check_one_of(&AMOUNTS, faults);
    }
    if resource.text().ends_with(".cpu") && !["", "0", "1m", "1"].contains(&divisor.text()) {
        let detail = "only divisor's values 1m and 1 are supported with the cpu resource";
        faults.push(divisor.showing(resource.value).invalid(detail, korean::one_of(&["1m", "1"])));
    }
}

fn check_field_path(reference: Field, supported: &[&str], faults: &mut Faults) {
    let (path, version) = (reference.at("fieldPath"), reference.at("apiVersion").text());
    let text = path.text();
    let is_entry =
        text.ends_with("']") && ["metadata.labels['", "metadata.annotations['"].iter().any(|map| text.starts_with(map));
    if text.is_empty() {
        faults.push(path.required(""));
    } else if !["", "v1"].contains(&version) {
        let detail = format!("error converting fieldPath: unsupported pod version: {version}");
        faults.push(path.invalid(&detail, rules::FIELD_VERSION));
    } else if !is_entry && !POD_FIELDS.contains(&text) && !WHOLE_FIELDS.contains(&text) {
        let detail = format!("error converting fieldPath: field label not supported: {text}");
        faults.push(path.invalid(&detail, rules::FIELD_PATH));
    } else if !is_entry && !supported.contains(&text) {
        faults.push(path.unsupported(supported));
    }
}
