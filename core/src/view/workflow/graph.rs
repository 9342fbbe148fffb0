//! Lays a Workflow's nodes out in rows, from the top down.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sai_kinds::pod::is_finished;

use sai_kinds::workflow::{MAIN, NodeType};

use super::transfers::{Transfer, transfers};
use super::{NodeStatus, Nodes, is_pod_attempt, phase_of};
use crate::limits::{PICTURE_GRAPH_COLUMNS, PICTURE_GRAPH_ROWS};
use crate::view::footing::AWAITS_ANSWER;
use crate::view::parts::{Offer, Status, Tone, joined};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// Row by row.
    pub nodes: Vec<Node>,
    /// From and to, as places in `nodes`.
    pub edges: Vec<(usize, usize)>,
    pub transfers: Vec<Transfer>,
    pub rows: usize,
    /// Nodes below the last row.
    pub omitted: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Empty for the node that stands for the rest of a crowded row.
    pub id: String,
    pub name: String,
    pub phase: Status,
    /// Its kind or its number of attempts, where that tells something.
    pub note: String,
    /// What it waited for, its image and its message.
    pub detail: String,
    pub is_assumed: bool,
    pub offers: Vec<Offer>,
    pub row: usize,
    pub column: usize,
    /// How many nodes its row has.
    pub columns: usize,
}

impl Node {
    /// The node in words.
    pub fn text(&self) -> String {
        let facts = [self.phase.text.as_str(), &self.note, if self.is_assumed { "가정" } else { "" }, &self.detail];
        format!("{}: {}", self.name, joined(&facts))
    }

    /// Its centre, as a fraction of the width.
    pub fn x(&self) -> f64 {
        (self.column as f64 + 0.5) / self.columns.max(1) as f64
    }
}

/// Groups and single attempts only pass edges on.
fn is_drawn(node: &NodeStatus) -> bool {
    !matches!(node.type_(), Some(NodeType::StepGroup | NodeType::TaskGroup)) && !is_pod_attempt(node)
}

pub(super) fn graph(nodes: &Nodes) -> Graph {
    let children = children(nodes);
    let (order, depths) = rank(nodes, &children);

    let mut rows: Vec<Vec<usize>> = Vec::new();
    let mut graph = Graph::default();
    for (index, _) in nodes.all.iter().enumerate().filter(|(_, node)| is_drawn(node)) {
        if depths[index] >= PICTURE_GRAPH_ROWS {
            graph.omitted += 1;
        } else {
            rows.resize(rows.len().max(depths[index] + 1), Vec::new());
            rows[depths[index]].push(index);
        }
    }
    graph.rows = rows.len();

    // Where each drawn node ends up. Those of a crowded row share one place.
    let mut places = vec![None; nodes.all.len()];
    for (row, mut members) in rows.into_iter().enumerate() {
        let columns = members.len().min(PICTURE_GRAPH_COLUMNS);
        let is_crowded = members.len() > columns;
        if is_crowded {
            members.sort_by_key(|index| urgency(phase_of(nodes.all[*index]).tone));
        } else {
            // Under their parents, so that edges cross less.
            members.sort_by_key(|index| {
                let parents = (0..places.len()).filter(|parent| children[*parent].contains(index));
                parents.filter_map(|parent| places[parent]).min()
            });
        }
        let first = graph.nodes.len();
        for (column, index) in members.iter().enumerate() {
            places[*index] = Some(first + column.min(columns - 1));
        }
        for column in 0..columns {
            let node = match members.get(column..).unwrap_or_default() {
                rest if is_crowded && column + 1 == columns => the_rest(nodes, rest),
                _ => node(nodes, nodes.all[members[column]]),
            };
            graph.nodes.push(Node { row, column, columns, ..node });
        }
    }

    let mut sources = vec![BTreeSet::new(); nodes.all.len()];
    for index in order {
        let mut passed = std::mem::take(&mut sources[index]);
        if is_drawn(nodes.all[index]) {
            graph.edges.extend(passed.iter().filter_map(|from| Some((*from, places[index]?))));
            passed = places[index].into_iter().collect();
        }
        for child in &children[index] {
            sources[*child].extend(&passed);
        }
    }
    graph.edges.sort();
    graph.edges.dedup();
    let drawn = nodes.all.iter().zip(&places).filter_map(|(node, place)| Some((*node, (*place)?)));
    let drawn: BTreeMap<_, _> =
        drawn.flat_map(|(node, place)| nodes.runs(node).into_iter().map(move |run| (run.id(), place))).collect();
    graph.transfers = transfers(nodes, |id| drawn.get(id).copied());
    describe_edges(&mut graph);
    graph
}

/// The children of each node, as places in `nodes.all`.
fn children(nodes: &Nodes) -> Vec<Vec<usize>> {
    let places: BTreeMap<_, _> = nodes.all.iter().enumerate().map(|(index, node)| (node.id(), index)).collect();
    let of = |node: &&NodeStatus| node.children().iter().filter_map(|id| places.get(id).copied()).collect();
    nodes.all.iter().map(of).collect()
}

/// Parents before children, and the row of each node. A second root, which is an exit handler, goes below the rest.
fn rank(nodes: &Nodes, children: &[Vec<usize>]) -> (Vec<usize>, Vec<usize>) {
    let mut waiting_for = vec![0_usize; children.len()];
    for child in children.iter().flatten() {
        waiting_for[*child] += 1;
    }
    let roots: Vec<_> = (0..children.len()).filter(|index| waiting_for[*index] == 0).collect();
    let (mut order, mut depths, mut floor) = (Vec::new(), vec![0; children.len()], 0);
    for root in roots {
        depths[root] = floor;
        let mut ready = VecDeque::from([root]);
        while let Some(index) = ready.pop_front() {
            order.push(index);
            let below = depths[index] + usize::from(is_drawn(nodes.all[index]));
            floor = floor.max(below);
            for child in &children[index] {
                depths[*child] = depths[*child].max(below);
                waiting_for[*child] -= 1;
                if waiting_for[*child] == 0 {
                    ready.push_back(*child);
                }
            }
        }
    }
    (order, depths)
}

fn urgency(tone: Tone) -> usize {
    [Tone::Bad, Tone::Wait, Tone::Busy, Tone::Good].iter().position(|other| *other == tone).unwrap_or(usize::MAX)
}

/// What kind of node it is, where that tells something.
fn note(nodes: &Nodes, node: &NodeStatus) -> String {
    match node.type_() {
        _ if node.memoization_status().hit() => "캐시".to_owned(),
        _ if node.has_synchronization_status() && !node.is_final() => "잠금 대기".to_owned(),
        _ if node.daemoned() => "데몬".to_owned(),
        Some(NodeType::Retry) => format!("시도 {}번", nodes.attempts(node).len()),
        Some(NodeType::Skipped) => "건너뜀".to_owned(),
        Some(NodeType::Container) => "컨테이너".to_owned(),
        Some(NodeType::Pod) => String::new(),
        _ => node.type_text().to_lowercase(),
    }
}

fn node(nodes: &Nodes, node: &NodeStatus) -> Node {
    let pod = nodes.runs(node).last().and_then(|run| nodes.pods.get(run.id()));
    let main = pod.and_then(|pod| pod.spec().containers().iter().find(|container| container.name() == MAIN));
    let facts = [main.map_or("", |container| container.image()), node.message()];
    let offers = pod.map(|pod| pod.json()).into_iter().flat_map(|pod| {
        [
            Offer::on(pod, "파드 로그", "kubectl logs", true),
            Offer::on(pod, "파드 삭제", "kubectl delete pod", !is_finished(pod)),
        ]
    });
    let name = node.display_name();
    let is_held = pod.is_some_and(|pod| nodes.cluster.is_held(&pod.reference()));
    Node {
        id: node.id().to_owned(),
        name: name.to_owned(),
        phase: if is_held { Status::new(Tone::Wait, AWAITS_ANSWER) } else { phase_of(node) },
        note: note(nodes, node),
        detail: joined(&facts),
        is_assumed: nodes.is_assumed(node),
        offers: offers.flatten().collect(),
        row: 0,
        column: 0,
        columns: 1,
    }
}

/// `rest` is sorted by urgency, so its first phase is the one to show.
fn the_rest(nodes: &Nodes, rest: &[usize]) -> Node {
    let mut counts = BTreeMap::new();
    for index in rest {
        *counts.entry(nodes.all[*index].phase_text()).or_insert(0_usize) += 1;
    }
    let counts: Vec<_> = counts.iter().map(|(phase, count)| format!("{phase} {count}")).collect();
    Node {
        id: String::new(),
        name: format!("외 {}개", rest.len()),
        phase: rest.first().map_or(Status::of_phase(""), |index| phase_of(nodes.all[*index])),
        note: String::new(),
        detail: counts.join(" · "),
        is_assumed: rest.iter().any(|index| nodes.is_assumed(nodes.all[*index])),
        offers: Vec::new(),
        row: 0,
        column: 0,
        columns: 1,
    }
}

/// Puts the edges into words, for those who cannot see the lines.
fn describe_edges(graph: &mut Graph) {
    for place in 0..graph.nodes.len() {
        let parents =
            graph.edges.iter().filter(|(_, to)| *to == place).map(|(from, _)| graph.nodes[*from].name.as_str());
        let parents = parents.collect::<Vec<_>>().join(", ");
        let received = graph.transfers.iter().filter(|transfer| transfer.to == place);
        let received = received.map(|it| format!("{} 노드의 {} 아티팩트를 받음", graph.nodes[it.from].name, it.names));
        let received = received.collect::<Vec<_>>().join(", ");
        let detail = &mut graph.nodes[place].detail;
        *detail = joined(&[&received, detail]);
        if !parents.is_empty() {
            *detail = joined(&[&format!("{parents} 다음"), detail]);
        }
    }
}
