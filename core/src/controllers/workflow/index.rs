//! What the controller would otherwise scan all of a Workflow's nodes for.
//!
//! Upstream: `workflow/controller/node_counters.go`.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::views::Node;
use sai_kinds::workflow::NodeType;
use sai_lang::allowance::weight;

use super::progress::Graph;

/// How the direct members of one `steps` or `dag` template stand.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub active: i64,
    pub unsuccessful: i64,
}

#[derive(Clone, Default)]
pub(super) struct Index {
    /// The ids of the nodes that are not final, by name.
    pub open: BTreeMap<String, String>,
    pub unsuccessful: BTreeSet<String>,
    pub tallies: BTreeMap<String, Tally>,
    pub count: usize,
    /// About what the nodes hold.
    pub bytes: usize,
    pub graph: Graph,
}

fn bytes(node: &Node) -> usize {
    weight(node.inputs().json()) + weight(node.outputs().json()) + node.name().len() * 2 + node.message().len()
}

impl Index {
    pub fn of<'a>(nodes: impl Iterator<Item = (&'a str, &'a Node)>) -> Index {
        let mut index = Index::default();
        for (id, node) in nodes {
            index.add(id, node);
            node.children().iter().for_each(|child| _ = index.graph.link(id, child));
        }
        index
    }

    pub fn add(&mut self, id: &str, node: &Node) {
        if !node.is_final() {
            self.open.insert(node.name().to_owned(), id.to_owned());
        }
        if node.is_unsuccessful() {
            self.unsuccessful.insert(id.to_owned());
        }
        self.count += 1;
        self.bytes += bytes(node);
        self.tally(node, 1);
        self.graph.note(id, node);
    }

    /// Takes a node out while it is being changed. Its links stay.
    pub fn withdraw(&mut self, id: &str, node: &Node) {
        self.open.remove(node.name());
        self.unsuccessful.remove(id);
        self.count -= 1;
        self.bytes -= bytes(node);
        self.tally(node, -1);
    }

    fn tally(&mut self, node: &Node, sign: i64) {
        if matches!(node.type_(), Some(NodeType::Pod | NodeType::Steps | NodeType::Dag)) {
            let tally = self.tallies.entry(node.boundary_id().to_owned()).or_default();
            tally.active += sign * i64::from(!node.is_final());
            tally.unsuccessful += sign * i64::from(node.is_unsuccessful());
        }
    }
}
