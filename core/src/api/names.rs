//! The API server's rules for names, labels and annotations.

use sai_lang::json::{Json, child_path};
use serde_json::Value;

use super::fault::{Fault, Remedy, Stage};
use crate::korean::api as korean;

const SUBDOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', \
    and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start \
    and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const SERVICE: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic \
    character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is \
    '[a-z]([-a-z0-9]*[a-z0-9])?')";
const WORD: &str =
    "consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character";
const ANNOTATION_BYTES: usize = 256 * 1024;

fn is_word(text: &str, is_inner: fn(char) -> bool) -> bool {
    let is_edge = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(is_edge) && text.ends_with(is_edge) && text.chars().all(is_inner)
}

fn is_dns_label(text: &str) -> bool {
    is_word(text, |letter| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '-')
}

fn is_label_word(text: &str) -> bool {
    text.len() <= 63 && is_word(text, |letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

pub(super) fn check_metadata(object: &Value, faults: &mut Vec<Fault>) {
    let prefix = object.text("metadata.generateName");
    match object.name() {
        "" if prefix.is_empty() => {
            let message = "metadata.name: Required value: name or generateName is required".to_owned();
            faults.push(Fault { message, ..Fault::required("metadata.name") });
        }
        "" => faults.extend(check_name(object.kind(), "metadata.generateName", prefix, &format!("{prefix}x"))),
        name => faults.extend(check_name(object.kind(), "metadata.name", name, name)),
    }
    if !object.namespace().is_empty() {
        faults.extend(check_name("Namespace", "metadata.namespace", object.namespace(), object.namespace()));
    }
    check_labels(object, faults);
}

/// The first objection to a pod template's labels or annotations. Kubernetes leaves `metadata` out of its path.
pub(crate) fn template_label_objection(template: &Value) -> Option<String> {
    let mut faults = Vec::new();
    check_labels(template, &mut faults);
    Some(format!("spec.template{}", faults.first()?.message.strip_prefix("metadata")?))
}

fn check_labels(object: &Value, faults: &mut Vec<Fault>) {
    for map in ["metadata.labels", "metadata.annotations"] {
        for (key, value) in object.entries(map) {
            let (domain, name) = key.split_once('/').unwrap_or(("x", key));
            let text = value.as_str().filter(|text| map.ends_with("labels") && !text.is_empty());
            let fault = if !is_label_word(name) || !domain.to_lowercase().split('.').all(is_dns_label) {
                Fault::invalid(map, &key.as_str().into(), &format!("name part must {WORD}"), korean::label())
                    .with(Remedy::Key)
            } else if text.is_some_and(|text| text.len() > 63) {
                Fault::invalid(map, value, "must be no more than 63 characters", korean::label())
            } else if text.is_some_and(|text| !is_label_word(text)) {
                Fault::invalid(map, value, &format!("a valid label must be an empty string or {WORD}"), korean::label())
            } else {
                continue;
            };
            faults.push(Fault { path: child_path(map, key), ..fault });
        }
    }
    let sizes = object.entries("metadata.annotations").map(|(key, value)| key.len() + value.text("").len());
    if sizes.sum::<usize>() > ANNOTATION_BYTES {
        let message = format!("metadata.annotations: Too long: may not be more than {ANNOTATION_BYTES} bytes");
        faults.push(Fault::new(Stage::Structure, "metadata.annotations", message, korean::annotations_too_long()));
    }
}

/// `whole` is the name as it will be stored, which for `generateName` is longer than what was `written`.
fn check_name(kind: &str, path: &str, written: &str, whole: &str) -> Option<Fault> {
    let (is_valid, longest, rule) = match kind {
        "Service" => (is_dns_label(whole) && whole.starts_with(|first: char| first.is_ascii_lowercase()), 63, SERVICE),
        "Namespace" => (is_dns_label(whole), 63, LABEL),
        "Role" | "ClusterRole" | "RoleBinding" | "ClusterRoleBinding" => {
            (!whole.contains(['/', '%']), 253, "may not contain '/' or '%'")
        }
        _ => (whole.split('.').all(is_dns_label), 253, SUBDOMAIN),
    };
    if whole.len() > longest {
        let detail = format!("must be no more than {longest} characters");
        return Some(Fault::invalid(path, &written.into(), &detail, korean::too_long(longest as i64)));
    }
    if is_valid {
        return None;
    }
    let mended = written.to_lowercase().replace(['_', ' '], "-");
    let helps =
        mended != written && check_name(kind, path, &mended, &whole.to_lowercase().replace(['_', ' '], "-")).is_none();
    let remedy = if helps { Remedy::Replace(mended) } else { Remedy::None };
    Some(Fault::invalid(path, &written.into(), rule, korean::name(kind == "Service")).with(remedy))
}
