//! How a workload or a Workflow stands.

use std::collections::BTreeMap;

use sai_kinds::pod;
use sai_kinds::rollout::RolloutPhase;
use sai_kinds::views::{Pod, Rollout, Workflow};
use sai_kinds::workflow::{NodePhase, WorkflowPhase};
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
    dependents
        .filter_map(|it| Pod::cast(it))
        .filter(|pod| !pod.is_terminating() && !pod::is_finished(pod.json()))
        .collect()
}

/// One sentence for each way in which its pods are not ready.
pub(super) fn pod_troubles(cluster: &Cluster, object: &Value) -> Vec<String> {
    let mut troubles: BTreeMap<(Option<String>, &str), (usize, &str)> = BTreeMap::new();
    let is_troubled = |pod: &&Pod| {
        if pod::is_batch(pod.json()) { !pod::is_running(pod.json()) } else { !pod::is_serving(pod.json()) }
    };
    for pod in pods(cluster, object).into_iter().filter(is_troubled) {
        let is_made_up = cluster.imported().is_some_and(|imported| imported.stand_ins.contains(&pod.reference()));
        let status = (!is_made_up).then(|| pod::status(pod.json()));
        let waiting = pod::statuses(pod).map(|status| status.state().waiting().message());
        let message =
            waiting.chain([pod.status().conditions().of_type(pod::SCHEDULED).message()]).find(|it| !it.is_empty());
        troubles.entry((status, pod::image(pod.json()))).or_insert((0, message.unwrap_or_default())).0 += 1;
    }
    troubles
        .into_iter()
        .map(|((status, image), (count, message))| korean::pod_trouble(image, count, status.as_deref(), message))
        .collect()
}

/// How far it has got.
#[derive(PartialEq)]
pub(super) struct Position {
    pub phase: String,
    pub message: String,
    /// A canary's step, from 1, and how many there are.
    pub step: Option<(usize, usize)>,
    finished_nodes: usize,
}

fn position(object: &Value) -> Position {
    let (phase, message) = phase(object);
    let step = Rollout::cast(object).filter(|rollout| !rollout.status().abort()).and_then(|rollout| {
        let count = rollout.spec().strategy().canary().steps().len();
        let index = usize::try_from(rollout.status().current_step_index()?).ok()?;
        (index < count).then_some((index + 1, count))
    });
    let finished_nodes = Workflow::cast(object).map_or(0, |workflow| {
        workflow.status().nodes().values().filter(|node| node.phase().is_some_and(NodePhase::is_final)).count()
    });
    Position { phase, message, step, finished_nodes }
}

/// What a future is told by.
#[derive(PartialEq)]
pub(super) struct Standing {
    pub position: Position,
    /// The ready pods, by image.
    pub ready: BTreeMap<String, usize>,
    /// The image in the template. A Workflow has none.
    pub declared: Option<String>,
}

pub(super) fn standing(cluster: &Cluster, object: &Value) -> Standing {
    let mut standing = Standing { position: position(object), ready: BTreeMap::new(), declared: None };
    let Some(workload) = Workload::of(object) else { return standing };
    let naming = workload.naming(&cluster.store, &cluster.world);
    for pod in pods(cluster, object).into_iter().filter(|pod| pod::is_serving(pod.json())) {
        *standing.ready.entry(naming.image(pod.spec()).to_owned()).or_default() += 1;
    }
    standing.declared = Some(naming.image(workload.template(&cluster.store).spec()).to_owned());
    standing
}
