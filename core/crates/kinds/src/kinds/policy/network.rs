//! Which NetworkPolicy may cut a pod off. Whether it does is up to a cluster's network plugin, so callers ask.

use sai_lang::time::Time;
use serde_json::Value;

use super::within;
use crate::admission::Objects;
use crate::columns::{self, Column};
use crate::views::{NetworkPolicy, StringMap};

crate::words! {
    pub enum Direction { Ingress, Egress }
}

/// A policy that isolates pods with these labels, unless another lets everything through again.
pub fn restricting<'a>(
    namespace: &'a str,
    labels: &StringMap,
    direction: Direction,
    cluster: &'a dyn Objects,
) -> Option<&'a NetworkPolicy> {
    let applies = |policy: &&NetworkPolicy| {
        policy.spec().policy_types().contains(direction.as_str()) && policy.spec().pod_selector().selects(labels)
    };
    let allows_all = |policy: &&NetworkPolicy| match direction {
        Direction::Ingress => {
            policy.spec().ingress().iter().any(|rule| rule.from().is_empty() && rule.ports().is_empty())
        }
        Direction::Egress => policy.spec().egress().iter().any(|rule| rule.to().is_empty() && rule.ports().is_empty()),
    };
    let policies: Vec<_> = within(cluster, namespace).filter(applies).collect();
    policies.first().copied().filter(|_| !policies.iter().any(allows_all))
}

pub(super) fn defaults(policy: &mut Value, _: Option<&Value>) {
    let spec = NetworkPolicy::of_mut(policy).spec_mut();
    spec.pod_selector_mut();
    if spec.policy_types().is_empty() {
        let egress = (!spec.egress().is_empty()).then_some(Direction::Egress);
        spec.set_policy_types(
            [Direction::Ingress].into_iter().chain(egress).map(Direction::as_str).collect::<Vec<_>>(),
        );
    }
}

pub(super) fn columns(object: &Value, now: Time) -> Vec<Column> {
    let selector = NetworkPolicy::of(object).spec().pod_selector();
    vec![Column::new("POD-SELECTOR", columns::selector(selector)), Column::age(object, now)]
}
