//! Upstream: `validateAffinity`, `validateTopologySpreadConstraints` and `ValidateTolerations`.

use std::collections::BTreeSet;

use crate::admission::{Faults, Field, NameRule, metadata};
use crate::korean::rules;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn check_affinity(affinity: Field, faults: &mut Faults) {
    let nodes = affinity.at("nodeAffinity");
    if let Some(required) = nodes.at(REQUIRED).present() {
        let terms = required.at("nodeSelectorTerms");
        if terms.is_empty() {
            faults.push(terms.required("must have at least one node selector term"));
        }
        for term in terms.items() {
            check_node_term(term, faults);
            for rule in term.at("matchExpressions").items() {
                rule.at("values").items().for_each(|value| value.check_format(NameRule::LabelValue, faults));
            }
        }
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
    for rule in term.at("matchExpressions").items() {
        if !["Gt", "Lt"].contains(&rule.at("operator").text()) {
            metadata::check_requirement(rule, faults);
            continue;
        }
        if rule.at("values").items().count() != 1 {
            faults.push(rule.at("values").required("must be specified single value when `operator` is 'Lt' or 'Gt'"));
        }
        rule.at("key").check_format_even_if_empty(NameRule::Key, faults);
    }
}

fn check_pod_term(term: Field, faults: &mut Faults) {
    metadata::check_selector(term.at("labelSelector"), faults);
    let namespaces = term.at("namespaces");
    for name in namespaces.items() {
        // Kubernetes names the list in the singular, and without the index.
        namespaces.by_name("namespace").showing(name.value).check_format(NameRule::Label, faults);
    }
    require_topology_key(term.at("topologyKey"), faults);
    term.at("topologyKey").check_format(NameRule::Key, faults);
}

fn require_topology_key(key: Field, faults: &mut Faults) {
    if key.is_empty() {
        faults.push(key.required("can not be empty"));
    }
}

pub(super) fn check_gates(spec: Field, faults: &mut Faults) {
    for gate in spec.at("readinessGates").items() {
        gate.at("conditionType").check_format_even_if_empty(NameRule::Key, faults);
    }
    let mut names = BTreeSet::new();
    for gate in spec.at("schedulingGates").items() {
        let name = gate.showing(&gate.value["name"]);
        name.check_format_even_if_empty(NameRule::Key, faults);
        if !names.insert(name.text().to_owned()) {
            faults.push(name.duplicate());
        }
    }
}

pub(super) fn check_spread(constraints: Field, faults: &mut Faults) {
    let pair = |it: Field| format!("{{{}, {}}}", it.at("topologyKey").text(), it.at("whenUnsatisfiable").text());
    let mut pairs = BTreeSet::new();
    for constraint in constraints.items() {
        constraint.at("maxSkew").check_positive("must be greater than zero", faults);
        require_topology_key(constraint.at("topologyKey"), faults);
        constraint.at("whenUnsatisfiable").require_one_of(&["DoNotSchedule", "ScheduleAnyway"], faults);
        let own = pair(constraint);
        if !pairs.insert(own.clone()) {
            let both = constraint.at("topologyKey").by_name("{topologyKey, whenUnsatisfiable}");
            faults.push(both.showing(&own.into()).duplicate());
        }
        if let Some(domains) = constraint.at("minDomains").present() {
            domains.check_positive("must be greater than zero", faults);
        }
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
        if operator.text() != "Exists" {
            operator.showing(toleration.at("value").value).check_format(NameRule::LabelValue, faults);
        }
        operator.check_one_of(&["Equal", "Exists"], faults);
        effect.check_one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"], faults);
    }
}
