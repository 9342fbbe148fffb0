//! How a workload or a Workflow stands.

use std::collections::BTreeMap;

use sai_kinds::pod;
use sai_kinds::rollout::RolloutPhase;
use sai_kinds::views::{Pod, Workflow};
use sai_kinds::workflow::WorkflowPhase;
use serde_json::Value;

use super::korean;
use crate::cluster::Cluster;
use crate::world::workload::Workload;

pub(super) fn is_at_rest(object: &Value) -> bool {
    match Workload::of(object) {
        Some(workload) => workload.phase() == Some(RolloutPhase::Healthy),
        None => Workflow::of(object).status().phase() == Some(WorkflowPhase::Succeeded),
    }
}

/// With the controller's message.
pub(super) fn phase(object: &Value) -> (String, String) {
    let Some(workload) = Workload::of(object) else {
        let status = Workflow::of(object).status();
        return (status.phase_text().to_owned(), status.message().to_owned());
    };
    let message = match workload {
        Workload::Rollout(rollout) => rollout.status().message(),
        Workload::Deployment(deployment) => deployment.progress().message(),
    };
    (workload.phase().unwrap_or(RolloutPhase::Progressing).to_string(), message.to_owned())
}

fn pods<'a>(cluster: &'a Cluster, object: &'a Value) -> Vec<&'a Pod> {
    let owners: Vec<&Value> = match Workload::of(object) {
        Some(workload) => workload.replica_sets(&cluster.store).map(|set| set.json()).collect(),
        None => vec![object],
    };
    let dependents = owners.into_iter().flat_map(|owner| cluster.store.dependents(owner));
    dependents.filter_map(|it| Pod::cast(it)).filter(|pod| !pod.is_terminating() && !pod::is_finished(pod.json())).collect()
}

/// One sentence for each way in which its pods are not ready.
pub(super) fn pod_troubles(cluster: &Cluster, object: &Value) -> Vec<String> {
    let mut troubles: BTreeMap<(String, &str), (usize, &str)> = BTreeMap::new();
    let is_troubled = |pod: &&Pod| if pod::is_batch(pod.json()) { !pod::is_running(pod.json()) } else { !pod::is_serving(pod.json()) };
    for pod in pods(cluster, object).into_iter().filter(is_troubled) {
        let waiting = pod::statuses(pod).map(|status| status.state().waiting().message());
        let message = waiting.chain([pod.status().conditions().of_type(pod::SCHEDULED).message()]).find(|it| !it.is_empty());
        troubles.entry((pod::status(pod.json()), pod::image(pod.json()))).or_insert((0, message.unwrap_or_default())).0 += 1;
    }
    troubles.into_iter().map(|((status, image), (count, message))| korean::pod_trouble(image, count, &status, message)).collect()
}

pub(super) fn story(cluster: &Cluster, object: &Value, seconds: i64) -> String {
    let (phase, message) = phase(object);
    let Some(workload) = Workload::of(object) else { return korean::story(seconds, &phase, &message, &[], None) };
    let naming = workload.naming(&cluster.store, &cluster.world);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for pod in pods(cluster, object).into_iter().filter(|pod| pod::is_serving(pod.json())) {
        *counts.entry(naming.image(pod.spec())).or_default() += 1;
    }
    let declared = naming.image(workload.template(&cluster.store).spec());
    korean::story(seconds, &phase, &message, &Vec::from_iter(counts), Some(declared))
}
