//! When two pod templates are the same version.
//!
//! Upstream: `ComputePodTemplateHash` in `utils/hash/hash.go`; `PodTemplateEqualIgnoreHash` in
//! `utils/replicaset/replicaset.go`.

use sai_kinds::names;
use sai_kinds::pod::normalised_template;
use sai_kinds::rollout::{HASH_LABEL, affinity, typed};
use sai_kinds::views::{PodTemplate, ReplicaSet};
use sai_lang::json::Json;
use serde_json::Value;

use super::pod_metadata::undecorated_template;

/// The name of a version, for a template that [`typed::read`] gave. It has the look of the real hash, but not its value.
pub(crate) fn template_hash(template: &PodTemplate) -> String {
    names::template_hash(template.json().to_string().as_bytes())
}

/// `undo` copies a ReplicaSet's template back with the server's defaults in it, so equal versions can differ in hash.
pub(crate) fn same_version(left: &Value, right: &Value) -> bool {
    let essence = |template: &Value| {
        let mut template = with_defaults(&typed::read(PodTemplate::of(template)));
        template.metadata_mut().labels_mut().remove(HASH_LABEL);
        affinity::remove_rule(&mut template);
        // The API server copies `serviceAccountName` into its older name.
        template.json_mut().unset("spec.serviceAccount");
        typed::read(&template)
    };
    essence(left) == essence(right)
}

/// Whether a ReplicaSet is the one that the controller takes for this template.
pub(crate) fn runs_template(set: &Value, template: &Value) -> bool {
    same_version(undecorated_template(ReplicaSet::of(set)).json(), template)
}

/// The pod template of a Rollout, or of an object that a `workloadRef` can name.
pub(crate) fn template_of(holder: &Value) -> &Value {
    holder.at(template_path(holder))
}

pub(crate) fn template_path(holder: &Value) -> &'static str {
    if holder.kind() == "PodTemplate" { "template" } else { "spec.template" }
}

/// The template as the API server stores it in a ReplicaSet.
pub(super) fn with_defaults(template: &PodTemplate) -> PodTemplate {
    normalised_template(template.json()).map_or_else(|_| template.clone(), PodTemplate::from)
}
