//! The API server's rules for names, labels, annotations and selectors.
//!
//! Upstream: `ValidateObjectMeta` in `k8s.io/apimachinery/pkg/api/validation`, and `pkg/apis/meta/v1/validation`.

use sai_lang::json::Json;
use serde_json::Value;

use super::{Fault, Faults, Field, NameRule, Remedy, Stage};
use crate::KindSpec;
use crate::korean::{self, formats, rules};

const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];
const ANNOTATION_BYTES: usize = 256 * 1024;

pub(super) fn drop_empty_maps(object: &mut Value) {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|_, field| !field.as_object().is_some_and(serde_json::Map::is_empty));
    }
}

/// A `generateName` may end with a dash, since letters will follow.
pub(super) fn completed(prefix: &str) -> String {
    prefix.strip_suffix('-').filter(|stem| !stem.is_empty()).map_or(prefix.to_owned(), |stem| format!("{stem}a"))
}

pub(super) fn check(object: &Value, kind: &KindSpec, faults: &mut Faults) {
    let name_rule = kind.name_rule;
    let metadata = Field::new(&object["metadata"], "metadata");
    let (name, prefix) = (metadata.at("name"), metadata.at("generateName"));
    if !prefix.is_empty() {
        for breach in name_rule.breaches(&completed(prefix.text())) {
            faults.push(prefix.invalid(&breach, formats::rule(name_rule)).with(name_rule.remedy(prefix.text())));
        }
    } else if name.is_empty() {
        faults.push(Fault { stage: Stage::Structure, ..name.required("name or generateName is required") });
    }
    name.check_format(name_rule, faults);
    metadata.at("namespace").check_format(NameRule::Label, faults);
    check_labels(metadata.at("labels"), faults);
    check_annotations(metadata.at("annotations"), faults);
    check_owners(metadata.at("ownerReferences"), faults);
    for finalizer in metadata.at("finalizers").items() {
        finalizer.check_format(NameRule::Key, faults);
        if kind.is_built_in() && !finalizer.text().contains('/') && !STANDARD_FINALIZERS.contains(&finalizer.text()) {
            faults.push(
                finalizer
                    .invalid("name is neither a standard finalizer name nor is it fully qualified", rules::FINALIZER),
            );
        }
    }
}

fn check_owners(owners: Field, faults: &mut Faults) {
    for owner in owners.items() {
        for key in ["apiVersion", "kind", "name", "uid"].into_iter().filter(|key| owner.at(key).is_empty()) {
            let (path, subject) = (owner.at(key).path(), if key == "apiVersion" { "version " } else { "" });
            let message = format!("{owners}.{key}: Invalid value: \"\": {subject}must not be empty");
            faults.push(Fault::new(Stage::Value, &path, message, korean::required(&path)));
        }
    }
    if owners.items().filter(|owner| owner.at("controller").flag()).count() > 1 {
        faults.push(
            owners.invalid("Only one reference can have Controller set to true", korean::repeated_item("controller")),
        );
    }
}

/// The API server names the map in its message, and the editor underlines the entry.
fn entry_fault(map: Field, entry: Field, shown: &str, breach: &str, rule: NameRule) -> Fault {
    Fault { path: entry.path(), ..map.showing(&shown.into()).invalid(breach, formats::rule(rule)) }
}

pub(crate) fn check_labels(labels: Field, faults: &mut Faults) {
    for (key, value) in labels.entries() {
        for breach in NameRule::Key.breaches(key) {
            faults.push(entry_fault(labels, value, key, &breach, NameRule::Key).with(Remedy::Key));
        }
        for breach in NameRule::LabelValue.breaches(value.text()) {
            faults.push(entry_fault(labels, value, value.text(), &breach, NameRule::LabelValue));
        }
    }
}

pub(crate) fn check_annotations(annotations: Field, faults: &mut Faults) {
    for (key, value) in annotations.entries() {
        for breach in NameRule::Key.breaches(&key.to_ascii_lowercase()) {
            faults.push(entry_fault(annotations, value, key, &breach, NameRule::Key).with(Remedy::Key));
        }
    }
    let sizes = annotations.value.entries("").map(|(key, value)| key.len() + value.text("").len());
    if sizes.sum::<usize>() > ANNOTATION_BYTES {
        let message = format!("{annotations}: Too long: may not be more than {ANNOTATION_BYTES} bytes");
        faults.push(Fault::new(Stage::Structure, &annotations.path(), message, korean::annotations_too_long()));
    }
}

pub(crate) fn check_selector(selector: Field, faults: &mut Faults) {
    check_labels(selector.at("matchLabels"), faults);
    for rule in selector.at("matchExpressions").items() {
        check_requirement(rule, faults);
        for value in rule.at("values").items() {
            value.check_format(NameRule::LabelValue, faults);
        }
    }
}

/// One of `matchExpressions`.
pub(crate) fn check_requirement(rule: Field, faults: &mut Faults) {
    let (operator, values) = (rule.at("operator"), rule.at("values"));
    match operator.text() {
        "In" | "NotIn" if values.is_empty() => {
            faults.push(values.required("must be specified when `operator` is 'In' or 'NotIn'"));
        }
        "Exists" | "DoesNotExist" if !values.is_empty() => {
            let detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'";
            faults.push(values.forbidden(detail, korean::not_with("values", "operator", operator.text())));
        }
        "In" | "NotIn" | "Exists" | "DoesNotExist" => {}
        _ => faults.push(
            operator
                .invalid("not a valid selector operator", korean::one_of(&["In", "NotIn", "Exists", "DoesNotExist"])),
        ),
    }
    rule.at("key").require_format(NameRule::Key, faults);
}
