//! Permissions are not simulated, but the API server still refuses a role or a binding that says nothing.
//!
//! Upstream: `pkg/apis/rbac`.

use sai_lang::json::Json;
use serde_json::Value;

use super::RBAC;
use crate::admission::{Faults, Field, default, items_mut};

pub(super) fn check_role(role: Field, faults: &mut Faults) {
    for rule in role.at("rules").items() {
        if rule.at("verbs").is_empty() {
            faults.push(rule.at("verbs").required("verbs must contain at least one value"));
        }
        for (list, item) in [("apiGroups", "api group"), ("resources", "resource")] {
            if rule.at("nonResourceURLs").is_empty() && rule.at(list).is_empty() {
                faults.push(rule.at(list).required(&format!("resource rules must supply at least one {item}")));
            }
        }
    }
}

pub(super) fn binding_defaults(binding: &mut Value, _: Option<&Value>) {
    default(binding.slot("roleRef"), "apiGroup", RBAC);
    for subject in items_mut(binding, "subjects").filter(|subject| matches!(subject.text("kind"), "User" | "Group")) {
        default(subject, "apiGroup", RBAC);
    }
}

pub(super) fn check_binding(binding: Field, faults: &mut Faults) {
    let is_namespaced = binding.at("metadata.namespace").exists();
    binding.at("roleRef.apiGroup").check_one_of(&[RBAC], faults);
    binding
        .at("roleRef.kind")
        .require_one_of(if is_namespaced { &["Role", "ClusterRole"] } else { &["ClusterRole"] }, faults);
    binding.at("roleRef.name").require(faults);
    for subject in binding.at("subjects").items() {
        subject.at("name").require(faults);
        subject.at("kind").require_one_of(&["ServiceAccount", "User", "Group"], faults);
        if !is_namespaced && subject.at("kind").text() == "ServiceAccount" {
            subject.at("namespace").require(faults);
        }
    }
}

pub(super) fn check_binding_update(live: &Value, binding: Field, faults: &mut Faults) {
    let role = binding.at("roleRef");
    if live.at("roleRef") != role.value {
        faults.push(role.invalid("cannot change roleRef", crate::korean::immutable("roleRef")));
    }
}
