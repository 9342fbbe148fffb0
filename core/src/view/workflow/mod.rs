//! A Workflow: its nodes as a graph, and its attempts on a time axis.

mod attempts;
mod graph;
mod shared;
mod stored;
mod transfers;

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::ObjectRef;
use sai_kinds::views::{Node as NodeStatus, Pod, Workflow};
use sai_kinds::workflow::{NodePhase, NodeType, WorkflowPhase, executor, keys};

pub use self::attempts::{Bar, BarKind, Lane, Schedule};
pub use self::graph::{Graph, Node};
pub use self::shared::{LockPicture, Party, locks};
pub use self::stored::{StoredFile, StoredPicture, stored_artifacts};
pub use self::transfers::Transfer;
use super::footing::Footing;
use super::objects::{newest_first, owned};
use super::parts::{Listing, Offer, Status, Tone};
use crate::cluster::Cluster;
use crate::limits::PICTURE_OBJECTS;

#[derive(Clone, Debug, PartialEq)]
pub struct WorkflowPicture {
    pub workflow: ObjectRef,
    pub phase: Status,
    pub message: String,
    /// The picture in a sentence: how many pods ran and how they ended.
    pub summary: String,
    /// What real pods would need to be allowed. Mostly empty.
    pub permissions: String,
    pub footing: Footing,
    pub graph: Graph,
    pub schedule: Schedule,
    pub offers: Vec<Offer>,
}

/// A Workflow's `status.nodes`, with the pods that run them.
struct Nodes<'a> {
    cluster: &'a Cluster,
    workflow: &'a Workflow,
    /// In the order in which they started.
    all: Vec<&'a NodeStatus>,
    /// By node id.
    pods: BTreeMap<&'a str, &'a Pod>,
    assumed: BTreeSet<&'a str>,
}

impl<'a> Nodes<'a> {
    fn of(cluster: &'a Cluster, workflow: &'a Workflow) -> Self {
        let mut all: Vec<_> = workflow.status().nodes().values().collect();
        // By number before spelling, so that item(9:b) comes before item(10:a).
        all.sort_by_cached_key(|node| {
            let (stem, item) = node.name().rsplit_once('(').unwrap_or((node.name(), ""));
            let number = item.split([':', ')']).next().and_then(|number| number.parse::<usize>().ok());
            (node.started_at(), stem, number, node.name())
        });
        let pods = owned(cluster, workflow.json(), Pod::KIND).map(Pod::of);
        let pods: BTreeMap<_, _> = pods.filter_map(|pod| Some((pod.annotation(keys::NODE_ID)?, pod))).collect();
        let assumed = pods.iter().filter(|(_, pod)| cluster.is_assumed(pod.json())).map(|(id, _)| *id).collect();
        Self { cluster, workflow, all, pods, assumed }
    }

    fn get(&self, id: &str) -> Option<&'a NodeStatus> {
        self.workflow.status().nodes().get(id)
    }

    /// The attempts of a Retry node, whose children also include what follows it.
    fn attempts(&self, node: &NodeStatus) -> Vec<&'a NodeStatus> {
        let children = node.children().iter().filter_map(|id| self.get(id));
        children.filter(|child| node.is(NodeType::Retry) && child.is_attempt()).collect()
    }

    /// The nodes that do a node's work: its attempts if they are pods, or else itself.
    fn runs(&self, node: &'a NodeStatus) -> Vec<&'a NodeStatus> {
        let attempts = self.attempts(node);
        if attempts.first().is_some_and(|attempt| is_pod_attempt(attempt)) { attempts } else { vec![node] }
    }

    fn is_assumed(&self, node: &'a NodeStatus) -> bool {
        self.runs(node).iter().any(|run| self.assumed.contains(run.id()))
    }
}

/// Such an attempt is drawn inside its Retry node.
fn is_pod_attempt(node: &NodeStatus) -> bool {
    node.is(NodeType::Pod) && node.is_attempt()
}

fn phase_of(node: &NodeStatus) -> Status {
    if node.is_active_suspend() {
        Status::new(Tone::Wait, "Suspended")
    } else if node.has_synchronization_status() && !node.is_final() {
        Status::new(Tone::Wait, "잠금 대기")
    } else {
        Status::of_phase(node.phase_text())
    }
}

/// Newest first.
pub fn workflows(cluster: &Cluster) -> Listing<WorkflowPicture> {
    Listing::of(newest_first(cluster, Workflow::KIND), PICTURE_OBJECTS, |object| {
        let nodes = Nodes::of(cluster, Workflow::of(object));
        WorkflowPicture {
            workflow: ObjectRef::of(object),
            phase: Status::of_phase(nodes.workflow.status().phase_text()),
            message: message(&nodes).to_owned(),
            summary: summary(&nodes),
            permissions: permissions(&nodes),
            footing: Footing::of(cluster, object),
            graph: graph::graph(&nodes),
            schedule: attempts::schedule(&nodes, cluster.now),
            offers: offers(&nodes),
        }
    })
}

/// The Workflow's own message, or else that of a Retry node which is waiting.
fn message<'a>(nodes: &Nodes<'a>) -> &'a str {
    let waiting = nodes.all.iter().filter(|node| node.is(NodeType::Retry) && node.is_in(NodePhase::Running));
    let mut messages = std::iter::once(nodes.workflow.status().message()).chain(waiting.map(|node| node.message()));
    messages.find(|message| !message.is_empty()).unwrap_or_default()
}

fn summary(nodes: &Nodes) -> String {
    use NodePhase::*;
    let has_pod = |node: &&&NodeStatus| {
        node.is(NodeType::Pod) && !node.memoization_status().hit() && !node.has_synchronization_status()
    };
    let pods: Vec<_> = nodes.all.iter().filter(has_pod).collect();
    match nodes.workflow.status().phase() {
        None => return "선언만 있습니다. 컨트롤러가 아직 이 Workflow를 조정하지 않아 노드가 없습니다.".to_owned(),
        Some(WorkflowPhase::Pending) => return "잠금을 얻을 때까지 아무 노드도 시작하지 않습니다.".to_owned(),
        _ if pods.is_empty() => return "만든 파드가 없습니다.".to_owned(),
        _ => {}
    }
    let counts = [Succeeded, Failed, Error, Running, Pending].into_iter().filter_map(|phase| {
        let count = pods.iter().filter(|node| node.is_in(phase)).count();
        (count > 0).then(|| format!("{phase} {count}"))
    });
    format!("파드 {}개: {}", pods.len(), counts.collect::<Vec<_>>().join(" · "))
}

/// What a real cluster would ask of the service account, beyond what every Workflow needs.
fn permissions(nodes: &Nodes) -> String {
    let templates = || nodes.pods.values().map(|pod| executor::template_text(pod));
    let needs = [
        (templates().any(|text| text.contains(r#""resource":{"#)), "resource 템플릿이 다루는 오브젝트의 권한"),
        (
            templates().any(|text| text.contains("kubectl ") || text.contains(r#""kubectl""#)),
            "kubectl 명령이 다루는 오브젝트의 권한",
        ),
        (
            nodes.all.iter().any(|node| node.is(NodeType::Http)),
            "http 템플릿을 실행하는 에이전트의 workflowtasksets 권한",
        ),
    ];
    let needs: Vec<_> = needs.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, need)| need).collect();
    let account = match nodes.workflow.running_spec().service_account_name() {
        "" if needs.is_empty() => return String::new(),
        "" => "default",
        name => name,
    };
    let needs = [&["결과를 보고할 workflowtaskresults 권한"], &needs[..]].concat().join(", ");
    format!("권한은 시뮬레이션하지 않습니다. 실제 클러스터에서는 {account} 서비스 어카운트에 {needs}이 있어야 합니다.")
}

fn offers(nodes: &Nodes) -> Vec<Offer> {
    let (workflow, phase) = (nodes.workflow, nodes.workflow.status().phase());
    let is_running = phase == Some(WorkflowPhase::Running);
    let offer = |label, verb, makes_sense| Offer::on(workflow.json(), label, verb, makes_sense);
    let offers = [
        offer("재개", "argo resume", is_running && workflow.is_suspended()),
        offer("중지", "argo stop", is_running),
        offer("강제 종료", "argo terminate", phase == Some(WorkflowPhase::Pending)),
        offer("재시도", "argo retry", matches!(phase, Some(WorkflowPhase::Failed | WorkflowPhase::Error))),
        offer("다시 제출", "argo resubmit", workflow.is_completed()),
        offer("로그", "argo logs", !nodes.pods.is_empty()),
    ];
    offers.into_iter().flatten().collect()
}
