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
/// Fields that a volume can show, and a variable cannot.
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
        check_field_path(reference.at("fieldPath"), faults);
    }
    if let Some(reference) = source.at("resourceFieldRef").present() {
        let resource = reference.at("resource");
        resource.require(faults);
        if !resource.text().contains(".hugepages-") {
            resource.check_one_of(&AMOUNTS, faults);
        }
    }
    for reference in ["configMapKeyRef", "secretKeyRef"].iter().filter_map(|kind| source.at(kind).present()) {
        let name = reference.at("name");
        for breach in NameRule::Subdomain.breaches(name.text()) {
            let explanation = korean::formats::rule(NameRule::Subdomain);
            faults.push(name.showing(&name.text().into()).invalid(&breach, explanation));
        }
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

fn check_field_path(path: Field, faults: &mut Faults) {
    let text = path.text();
    let is_entry =
        text.ends_with("']") && ["metadata.labels['", "metadata.annotations['"].iter().any(|map| text.starts_with(map));
    if text.is_empty() {
        faults.push(path.required(""));
    } else if WHOLE_FIELDS.contains(&text) {
        faults.push(path.unsupported(&POD_FIELDS));
    } else if !is_entry && !POD_FIELDS.contains(&text) {
        let detail = format!("error converting fieldPath: field label not supported: {text}");
        faults.push(path.invalid(&detail, rules::FIELD_PATH));
    }
}
