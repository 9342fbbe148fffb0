//! When two pod templates are the same version.
//!
//! Upstream: `ComputePodTemplateHash` in `utils/hash/hash.go`; `PodTemplateEqualIgnoreHash` in
//! `utils/replicaset/replicaset.go`.

use sai_kinds::names;
use sai_kinds::rollout::HASH_LABEL;
use sai_lang::json::Json;
use serde_json::Value;

use super::maps::remove_entry;
use super::pod_metadata::undecorated_template;
use crate::api::defaults::fill_pod_spec;

/// The name of a version. It has the look of the real hash, but not its value.
pub(crate) fn template_hash(template: &Value) -> String {
    let mut template = template.clone();
    drop_empty_fields(&mut template);
    names::template_hash(template.to_string().as_bytes())
}

/// `undo` copies a ReplicaSet's template back with the server's defaults in it, so equal versions can differ in hash.
pub(crate) fn same_version(left: &Value, right: &Value) -> bool {
    let essence = |template: &Value| {
        let mut template = with_defaults(template);
        remove_entry(&mut template, "metadata.labels", HASH_LABEL);
        drop_empty_fields(&mut template);
        template
    };
    essence(left) == essence(right)
}

/// Whether a ReplicaSet is the one that the controller takes for this template.
pub(crate) fn runs_template(set: &Value, template: &Value) -> bool {
    same_version(&undecorated_template(set), template)
}

/// The pod template of a Rollout, or of an object that a `workloadRef` can name.
pub(crate) fn template_of(holder: &Value) -> &Value {
    holder.at(template_path(holder))
}

pub(crate) fn template_path(holder: &Value) -> &'static str {
    if holder.kind() == "PodTemplate" { "template" } else { "spec.template" }
}

/// The template as the API server stores it in a ReplicaSet.
pub(super) fn with_defaults(template: &Value) -> Value {
    let mut template = template.clone();
    fill_pod_spec(template.slot("spec"));
    template
}

/// Go cannot tell these from absent fields. Other empty maps, such as `emptyDir: {}`, do mean something.
fn drop_empty_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fields),
        Value::Object(fields) => fields.retain(|key, field| {
            if !matches!(key.as_str(), "labels" | "annotations") {
                drop_empty_fields(field);
            }
            match field {
                Value::Null => false,
                Value::String(text) => !text.is_empty(),
                Value::Array(items) => !items.is_empty(),
                Value::Object(inner) if inner.is_empty() => {
                    !["metadata", "labels", "annotations", "resources", "limits", "requests", "nodeSelector"]
                        .contains(&key.as_str())
                }
                _ => true,
            }
        }),
        _ => {}
    }
}
