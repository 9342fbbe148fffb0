//! A Workflow's `status.nodes` during one reconcile: the stored ones, under those that it has changed.
//!
//! Upstream: `markNodePhase`, `addChildNode`, `getOutboundNodes` in `workflow/controller/operator.go`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::views::{Node, Workflow};
use sai_kinds::workflow::{NodePhase, NodeType, node_id};
use sai_lang::time::Time;

use super::index::{Index, Tally};

/// A node's name without the `(2)` of each attempt, and the sum of those numbers.
pub(super) fn without_attempts(name: &str) -> (String, usize) {
    let (mut rest, mut retries) = (String::new(), 0_usize);
    for piece in name.split('(') {
        let attempt = piece.split_once(')').and_then(|(number, after)| Some((number.parse().ok()?, after)));
        retries = retries.saturating_add(attempt.map_or(0, |(number, _)| number));
        rest.push_str(attempt.map_or(piece, |(_, after)| after));
    }
    (rest, retries)
}

pub(crate) struct Nodes {
    /// The Workflow as the reconcile found it.
    pub(super) stored: Rc<Workflow>,
    pub(super) changed: BTreeMap<String, Node>,
    pub(super) index: Index,
}

impl Nodes {
    pub fn new(stored: Rc<Workflow>) -> Nodes {
        Nodes { index: Index::of(stored.status().nodes().iter()), stored, changed: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.index.count
    }

    pub fn all(&self) -> impl Iterator<Item = &Node> {
        let unchanged = self.stored.status().nodes().iter().filter(|(id, _)| !self.changed.contains_key(*id));
        unchanged.map(|(_, node)| node).chain(self.changed.values())
    }

    /// The ids of those that are not final, in the order of their names.
    pub fn open(&self) -> Vec<String> {
        self.index.open.values().cloned().collect()
    }

    pub fn id(&self, name: &str) -> String {
        node_id(self.stored.name(), name)
    }

    /// The node, which reads as empty if there is none.
    pub fn get(&self, id: &str) -> &Node {
        self.changed.get(id).or_else(|| self.stored.status().nodes().get(id)).unwrap_or(Node::absent())
    }

    pub fn exists(&self, id: &str) -> bool {
        self.get(id).exists()
    }

    /// The name that a learner sees in `argo get`. A group, which is not shown there, goes by its whole name.
    pub fn label(&self, id: &str) -> String {
        let node = self.get(id);
        if node.is(NodeType::StepGroup) { node.name() } else { node.display_name() }.to_owned()
    }

    pub fn children<'a>(&'a self, id: &str) -> impl DoubleEndedIterator<Item = &'a Node> + use<'a> {
        self.get(id).children().iter().map(|child| self.get(child))
    }

    /// The ids of a Retry node's attempts, oldest first.
    pub fn attempts(&self, id: &str) -> Vec<String> {
        self.children(id).filter(|child| child.is_attempt()).map(|child| child.id().to_owned()).collect()
    }

    /// The node that speaks for this one: its last attempt, or itself.
    pub fn last_attempt(&self, id: &str) -> &Node {
        let node = self.get(id);
        let last = || self.children(id).rfind(|child| child.is_attempt());
        node.is(NodeType::Retry).then(last).flatten().unwrap_or(node)
    }

    pub(super) fn tally(&self, boundary: &str) -> Tally {
        self.index.tallies.get(boundary).copied().unwrap_or_default()
    }

    pub fn insert(&mut self, node: Node) {
        self.index.add(node.id(), &node);
        self.changed.insert(node.id().to_owned(), node);
    }

    /// Changes a node, if there is one.
    pub fn edit<T>(&mut self, id: &str, change: impl FnOnce(&mut Node) -> T) {
        let stored = || self.stored.status().nodes().get(id).cloned();
        let Some(mut node) = self.changed.remove(id).or_else(stored) else { return };
        self.index.withdraw(id, &node);
        change(&mut node);
        self.index.add(id, &node);
        self.changed.insert(id.to_owned(), node);
    }

    /// Sets the phase, and the message if one is given. Says whether the phase changed.
    pub fn mark(&mut self, id: &str, phase: NodePhase, message: Option<&str>, now: Time) -> bool {
        let node = self.get(id);
        let is_change = node.exists() && !node.is_in(phase);
        if is_change || message.is_some_and(|message| message != node.message()) {
            self.edit(id, |node| {
                node.set_phase(phase);
                if let Some(message) = message {
                    node.set_message(Some(message).filter(|message| !message.is_empty()));
                }
                if phase.is_final() && !node.has_finished_at() {
                    node.set_finished_at(now);
                }
            });
        }
        is_change
    }

    pub fn link(&mut self, parent: &str, child: &str) {
        if self.exists(parent) && self.index.graph.link(parent, child) {
            self.edit(parent, |node| node.children_mut().push(child));
        }
    }

    /// The last nodes of these nodes' work, from which whatever follows them hangs.
    pub fn outbound<'a>(&'a self, of: impl DoubleEndedIterator<Item = &'a str>) -> Vec<String> {
        let mut pending: Vec<&str> = of.rev().collect();
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            let node = self.get(id);
            let containers = || node.children().iter().filter(|child| self.get(child).is(NodeType::Container));
            let Some(kind) = node.type_().filter(|_| seen.insert(id)) else { continue };
            match kind {
                NodeType::Retry if node.has_children() => found.extend(node.children().iter().next_back()),
                NodeType::TaskGroup if node.has_children() => pending.extend(node.children().iter().rev()),
                NodeType::Pod | NodeType::Container if containers().next().is_some() => {
                    pending.extend(containers().rev());
                }
                NodeType::Steps | NodeType::Dag | NodeType::StepGroup if !node.memoization_status().hit() => {
                    pending.extend(node.outbound_nodes().iter().rev());
                }
                _ => found.push(id),
            }
        }
        found.into_iter().map(str::to_owned).collect()
    }

    /// Every node that hangs from this one, itself included, depth first.
    pub fn descendants<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Node> {
        let (mut pending, mut seen) = (vec![id], BTreeSet::new());
        std::iter::from_fn(move || {
            let node = self.get(pending.pop()?);
            pending.extend(node.children().iter().rev().filter(|child| seen.insert(*child)));
            Some(node)
        })
        .filter(|node| node.exists())
    }

    /// The ids of the Container nodes of a `containerSet` pod.
    pub fn containers(&self, pod: &str) -> Vec<String> {
        let is_container = |node: &&Node| node.is(NodeType::Container) && node.boundary_id() == pod;
        let (mut found, mut pending) = (BTreeSet::new(), vec![pod]);
        while let Some(id) = pending.pop() {
            pending.extend(self.children(id).filter(is_container).map(|node| node.id()).filter(|id| found.insert(*id)));
        }
        found.into_iter().map(str::to_owned).collect()
    }

    pub fn leaves_are_fulfilled(&self, id: &str) -> bool {
        self.index.graph.leaves_are_fulfilled(id)
    }

    pub fn is_in_exit_handler(&self, id: &str) -> bool {
        let boundaries = std::iter::successors(self.get(id).present(), |node| self.get(node.boundary_id()).present());
        boundaries.take(super::MAX_CALL_DEPTH).any(|node| node.display_name().ends_with(".onExit"))
    }
}
