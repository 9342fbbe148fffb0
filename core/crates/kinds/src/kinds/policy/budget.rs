//! A PodDisruptionBudget refuses an eviction that would leave too few pods Ready. It has no say in a deletion.
//!
//! Upstream: `EvictionREST.Create` in `pkg/registry/core/pod/storage`, and `getExpectedPodCount` in `pkg/controller/disruption`.

use std::collections::BTreeMap;

use sai_lang::time::Time;
use serde_json::Value;

use super::within;
use crate::ObjectRef;
use crate::admission::{Faults, Field, Objects, metadata};
use crate::columns::Column;
use crate::korean;
use crate::pod::PodPhase;
use crate::views::{Deployment, IntOrString, Pod, PodDisruptionBudget, ReplicaSet};

/// The budget for whose sake the API server would refuse to evict this pod now.
pub fn blocking<'a>(pod: &'a Pod, cluster: &'a dyn Objects) -> Option<&'a PodDisruptionBudget> {
    if pod.is_terminating() || pod.status().phase() != Some(PodPhase::Running) {
        return None;
    }
    let mut budgets = within(cluster, pod.namespace()).filter(|budget| guards(budget, pod));
    let budget = budgets.next()?;
    let spare = spare_pods(budget, cluster);
    let is_allowed = if is_healthy(pod) {
        spare > 0
    } else {
        spare >= 0 || budget.spec().unhealthy_pod_eviction_policy() == "AlwaysAllow"
    };
    // The API server cannot choose between two budgets, and refuses.
    (!is_allowed || budgets.next().is_some()).then_some(budget)
}

fn guards(budget: &PodDisruptionBudget, pod: &Pod) -> bool {
    budget.spec().selector().present().is_some_and(|selector| selector.selects(pod.labels()))
}

fn is_healthy(pod: &Pod) -> bool {
    !pod.is_terminating() && pod.status().conditions().is_true("Ready")
}

/// How many more pods are Ready than the budget demands.
fn spare_pods(budget: &PodDisruptionBudget, cluster: &dyn Objects) -> i64 {
    let pods: Vec<&Pod> = within(cluster, budget.namespace()).filter(|pod| guards(budget, pod)).collect();
    let scales: BTreeMap<_, _> = pods.iter().filter_map(|pod| scale_of(pod.json(), cluster)).collect();
    let expected: i64 = scales.values().sum();
    let pods_of = |amount: &IntOrString| {
        amount.int().or(amount.percent().map(|percent| (expected.saturating_mul(percent) + 99) / 100))
    };
    let spec = budget.spec();
    let demanded =
        pods_of(spec.max_unavailable()).map(|most| (expected - most).max(0)).or(pods_of(spec.min_available()));
    pods.iter().filter(|pod| is_healthy(pod)).count() as i64 - demanded.unwrap_or(0)
}

/// The controller that says how many such pods there should be, and that number. A Deployment speaks for its ReplicaSets.
fn scale_of(object: &Value, cluster: &dyn Objects) -> Option<(ObjectRef, i64)> {
    let target = ObjectRef::controller_of(object)?;
    let owner = cluster.find(&target.kind, &target.namespace, &target.name)?;
    if ObjectRef::controller_of(owner).is_some_and(|above| above.kind == Deployment::KIND) {
        return scale_of(owner, cluster);
    }
    Some((target, ReplicaSet::of(owner).spec().replicas()?))
}

pub(super) fn check(budget: Field, faults: &mut Faults) {
    let spec = budget.at("spec");
    let (least, most) = (spec.at("minAvailable"), spec.at("maxUnavailable"));
    if least.exists() && most.exists() {
        let explanation = korean::only_one("minAvailable maxUnavailable");
        faults.push(spec.invalid("minAvailable and maxUnavailable cannot be both set", explanation));
    }
    for amount in [least, most] {
        amount.check_pod_share(faults);
        amount.check_at_most_all(faults);
    }
    metadata::check_selector(spec.at("selector"), faults);
}

pub(super) fn columns(object: &Value, now: Time) -> Vec<Column> {
    let spec = PodDisruptionBudget::of(object).spec();
    let cell = |amount: &IntOrString| amount.present().map_or("N/A".to_owned(), ToString::to_string);
    vec![
        Column::new("MIN AVAILABLE", cell(spec.min_available())),
        Column::new("MAX UNAVAILABLE", cell(spec.max_unavailable())),
        Column::age(object, now),
    ]
}
