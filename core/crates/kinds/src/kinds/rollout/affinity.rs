//! `antiAffinity`: a rule in the new pods that keeps them off the stable pods' nodes. Our nodes have room for that.
//!
//! Upstream: `GenerateReplicaSetAffinity`, `RemoveInjectedAntiAffinityRule` in `utils/replicaset/replicaset.go`.

use sai_lang::json::{Json, is_empty};
use serde_json::{Value, json};

use super::{Declaration, HASH_LABEL};
use crate::views::PodTemplate;

const AFFINITY: &str = "spec.affinity";
const RULES: &str = "spec.affinity.podAntiAffinity";
const PREFERRED: &str = "spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution";
const REQUIRED: &str = "spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution";

/// Gives a ReplicaSet's template the declared affinity, and a rule against the pods whose hash is `avoided`.
pub fn keep_apart(template: &mut PodTemplate, spec: Declaration, avoided: Option<&str>) {
    let Some(wish) = spec.strategy().anti_affinity().present() else { return };
    let template = template.json_mut();
    template.set_or_unset(AFFINITY, spec.template.json().at(AFFINITY).clone());
    let Some(hash) = avoided else { return };
    let term = json!({
        "labelSelector": {"matchExpressions": [{"key": HASH_LABEL, "operator": "In", "values": [hash]}]},
        "namespaces": [spec.namespace()],
        "topologyKey": "kubernetes.io/hostname",
    });
    match wish.preferred_during_scheduling_ignored_during_execution().weight() {
        Some(weight) => template.push(PREFERRED, json!({"weight": weight, "podAffinityTerm": term})),
        None => template.push(REQUIRED, term),
    }
}

/// Takes out what [`keep_apart`] has added.
pub fn remove_rule(template: &mut PodTemplate) {
    let is_added = |rule: &Value| {
        let term = rule.get("podAffinityTerm").unwrap_or(rule);
        term.items("labelSelector.matchExpressions").iter().any(|expression| expression["key"] == HASH_LABEL)
    };
    let template = template.json_mut();
    for list in [PREFERRED, REQUIRED] {
        let kept: Vec<Value> = template.items(list).iter().filter(|rule| !is_added(rule)).cloned().collect();
        template.set_or_unset(list, kept);
    }
    for map in [RULES, AFFINITY] {
        if is_empty(template.at(map)) {
            template.unset(map);
        }
    }
}
