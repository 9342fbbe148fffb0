//! A Workflow: its nodes as a graph, and its attempts on a time axis.

mod attempts;
mod graph;

use std::collections::BTreeSet;

use serde_json::Value;

pub use self::attempts::{Bar, BarKind, Lane, Schedule};
pub use self::graph::{Graph, Node};
use super::footing::Footing;
use super::objects::{newest_first, owned};
use super::parts::{Listing, Offer, Status, Tone};
use crate::cluster::Cluster;
use crate::limits::PICTURE_OBJECTS;
use sai_kinds::ObjectRef;
use sai_lang::json::Json;

#[derive(Clone, Debug, PartialEq)]
pub struct WorkflowPicture {
    pub workflow: ObjectRef,
    pub phase: Status,
    pub message: String,
    /// The picture in a sentence: how many pods ran and how they ended.
    pub summary: String,
    pub footing: Footing,
    pub graph: Graph,
    pub schedule: Schedule,
    pub offers: Vec<Offer>,
}

/// A Workflow's `status.nodes`, with the pods that run them.
struct Nodes<'a> {
    cluster: &'a Cluster,
    workflow: &'a Value,
    /// In the order in which they started.
    all: Vec<&'a Value>,
    pods: Vec<&'a Value>,
    assumed: BTreeSet<&'a str>,
}

const NODE_ID: &str = "workflows.argoproj.io/node-id";

impl<'a> Nodes<'a> {
    fn of(cluster: &'a Cluster, workflow: &'a Value) -> Self {
        let mut all: Vec<_> = workflow.entries("status.nodes").map(|(_, node)| node).collect();
        // By length before spelling, so that item(9) comes before item(10).
        all.sort_by_key(|node| {
            let name = node.text("name");
            let stem = name.rsplit_once('(').map_or(name, |(stem, _)| stem);
            (node.text("startedAt"), stem, name.len(), name)
        });
        let pods: Vec<_> = owned(cluster, workflow, "Pod").collect();
        let assumed = pods
            .iter()
            .filter(|pod| cluster.is_assumed(pod))
            .map(|pod| pod.annotation(NODE_ID).unwrap_or_default())
            .collect();
        Self { cluster, workflow, all, pods, assumed }
    }

    fn get(&self, id: &Value) -> Option<&'a Value> {
        self.workflow.at("status.nodes").get(id.as_str()?)
    }

    /// The attempts of a Retry node, whose children also include what follows it.
    fn attempts(&self, node: &Value) -> Vec<&'a Value> {
        let children = node.items("children").iter().filter_map(|id| self.get(id));
        children.filter(|child| node.text("type") == "Retry" && child.flag("nodeFlag.retried")).collect()
    }

    /// The nodes that do a node's work: its attempts if they are pods, or else itself.
    fn runs(&self, node: &'a Value) -> Vec<&'a Value> {
        let attempts = self.attempts(node);
        if attempts.first().is_some_and(|attempt| is_pod_attempt(attempt)) { attempts } else { vec![node] }
    }

    fn is_assumed(&self, node: &'a Value) -> bool {
        self.runs(node).iter().any(|run| self.assumed.contains(run.text("id")))
    }
}

/// Such an attempt is drawn inside its Retry node.
fn is_pod_attempt(node: &Value) -> bool {
    node.text("type") == "Pod" && node.flag("nodeFlag.retried")
}

fn phase_of(node: &Value) -> Status {
    match (node.text("type"), node.text("phase")) {
        ("Suspend", "Running") => Status::new(Tone::Wait, "Suspended"),
        (_, phase) => Status::of_phase(phase),
    }
}

/// Newest first.
pub fn workflows(cluster: &Cluster) -> Listing<WorkflowPicture> {
    Listing::of(newest_first(cluster, "Workflow"), PICTURE_OBJECTS, |workflow| {
        let nodes = Nodes::of(cluster, workflow);
        WorkflowPicture {
            workflow: ObjectRef::of(workflow),
            phase: Status::of_phase(workflow.text("status.phase")),
            message: message(&nodes).to_owned(),
            summary: summary(&nodes),
            footing: Footing::of(cluster, workflow),
            graph: graph::graph(&nodes),
            schedule: attempts::schedule(&nodes, cluster.now),
            offers: offers(&nodes),
        }
    })
}

/// The Workflow's own message, or else that of a Retry node which is waiting.
fn message<'a>(nodes: &Nodes<'a>) -> &'a str {
    let waiting = nodes.all.iter().filter(|node| node.text("type") == "Retry" && node.text("phase") == "Running");
    let mut messages =
        std::iter::once(nodes.workflow.text("status.message")).chain(waiting.map(|node| node.text("message")));
    messages.find(|message| !message.is_empty()).unwrap_or_default()
}

fn summary(nodes: &Nodes) -> String {
    let pods: Vec<_> = nodes.all.iter().filter(|node| node.text("type") == "Pod").collect();
    if nodes.workflow.text("status.phase").is_empty() {
        return "선언만 있습니다. 컨트롤러가 아직 이 Workflow를 조정하지 않아 노드가 없습니다.".to_owned();
    }
    if pods.is_empty() {
        return "만든 파드가 없습니다.".to_owned();
    }
    let counts = ["Succeeded", "Failed", "Error", "Running", "Pending"].iter().filter_map(|phase| {
        let count = pods.iter().filter(|node| node.text("phase") == *phase).count();
        (count > 0).then(|| format!("{phase} {count}"))
    });
    format!("파드 {}개: {}", pods.len(), counts.collect::<Vec<_>>().join(" · "))
}

fn offers(nodes: &Nodes) -> Vec<Offer> {
    let workflow = nodes.workflow;
    let phase = workflow.text("status.phase");
    let is_suspended = workflow.flag("spec.suspend") || nodes.all.iter().any(|node| phase_of(node).tone == Tone::Wait);
    let offers = [
        Offer::on(workflow, "재개", "argo resume", phase == "Running" && is_suspended),
        Offer::on(workflow, "중지", "argo stop", phase == "Running"),
        Offer::on(workflow, "재시도", "argo retry", Tone::of_phase(phase) == Tone::Bad),
        Offer::on(workflow, "다시 제출", "argo resubmit", !matches!(phase, "" | "Pending" | "Running")),
        Offer::on(workflow, "로그", "argo logs", !nodes.pods.is_empty()),
    ];
    offers.into_iter().flatten().collect()
}
