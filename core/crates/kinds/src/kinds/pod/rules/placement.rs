//! Upstream: `validateAffinity`, `validateTopologySpreadConstraints` and `ValidateTolerations`.

use crate::admission::{Faults, Field, NameRule, metadata};
use crate::korean::{self, rules};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn check_affinity(affinity: Field, faults: &mut Faults) {
    let nodes = affinity.at("nodeAffinity");
    if let Some(required) = nodes.at(REQUIRED).present() {
        let terms = required.at("nodeSelectorTerms");
        if terms.is_empty() {
            faults.push(terms.required("must have at least one node selector term"));
        }
        terms.items().for_each(|term| check_node_term(term, faults));
    }
    for preference in nodes.at(PREFERRED).items() {
        check_weight(preference.at("weight"), faults);
        check_node_term(preference.at("preference"), faults);
    }
    for pods in [affinity.at("podAffinity"), affinity.at("podAntiAffinity")] {
        pods.at(REQUIRED).items().for_each(|term| check_pod_term(term, faults));
        for preference in pods.at(PREFERRED).items() {
            check_weight(preference.at("weight"), faults);
            check_pod_term(preference.at("podAffinityTerm"), faults);
        }
    }
}

fn check_weight(weight: Field, faults: &mut Faults) {
    if !matches!(weight.int(), Some(1..=100)) {
        faults.push(
            weight.showing(&weight.int().unwrap_or(0).into()).invalid("must be in the range 1-100", rules::WEIGHT),
        );
    }
}

fn check_node_term(term: Field, faults: &mut Faults) {
    for rule in term.at("matchExpressions").items().filter(|rule| !["Gt", "Lt"].contains(&rule.at("operator").text())) {
        metadata::check_requirement(rule, faults);
    }
}

fn check_pod_term(term: Field, faults: &mut Faults) {
    metadata::check_selector(term.at("labelSelector"), faults);
    check_topology_key(term.at("topologyKey"), faults);
}

fn check_topology_key(key: Field, faults: &mut Faults) {
    if key.is_empty() {
        faults.push(key.required("can not be empty"));
    }
    key.check_format(NameRule::Key, faults);
}

pub(super) fn check_spread(constraints: Field, faults: &mut Faults) {
    for constraint in constraints.items() {
        let (skew, action) = (constraint.at("maxSkew"), constraint.at("whenUnsatisfiable"));
        if skew.int().unwrap_or(0) <= 0 {
            faults.push(
                skew.showing(&skew.int().unwrap_or(0).into()).invalid("must be greater than zero", korean::at_least(1)),
            );
        }
        check_topology_key(constraint.at("topologyKey"), faults);
        action.require_one_of(&["DoNotSchedule", "ScheduleAnyway"], faults);
        metadata::check_selector(constraint.at("labelSelector"), faults);
    }
}

pub(super) fn check_tolerations(tolerations: Field, faults: &mut Faults) {
    for toleration in tolerations.items() {
        let (key, operator, effect) = (toleration.at("key"), toleration.at("operator"), toleration.at("effect"));
        let mut refuse = |field: Field, shown: &str, detail| {
            faults.push(field.showing(&shown.into()).invalid(detail, rules::TOLERATION));
        };
        if key.is_empty() && operator.text() != "Exists" {
            let detail = "operator must be Exists when `key` is empty, which means \"match all values and all keys\"";
            refuse(operator, operator.text(), detail);
        }
        if toleration.at("tolerationSeconds").exists() && effect.text() != "NoExecute" {
            refuse(effect, effect.text(), "effect must be 'NoExecute' when `tolerationSeconds` is set");
        }
        if operator.text() == "Exists" && !toleration.at("value").is_empty() {
            refuse(operator, toleration.at("value").text(), "value must be empty when `operator` is 'Exists'");
        }
        key.check_format(NameRule::Key, faults);
        operator.check_one_of(&["Equal", "Exists"], faults);
        effect.check_one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"], faults);
    }
}
