//! The artifacts that pass from one pod to another, as edges of the graph.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::workflow::NodeType;

use super::Nodes;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// Places among the graph's nodes.
    pub from: usize,
    pub to: usize,
    /// The names that the artifacts have as outputs.
    pub names: String,
}

/// `place` says where the node with an id is drawn. An input is matched to the output under whose key it lies.
pub(super) fn transfers(nodes: &Nodes, place: impl Fn(&str) -> Option<usize>) -> Vec<Transfer> {
    let pods = || nodes.all.iter().filter(|node| node.is(NodeType::Pod));
    let outputs = pods().flat_map(|node| node.outputs().artifacts().iter().map(|output| (output.key(), (node.id(), output.name()))));
    let outputs: BTreeMap<_, _> = outputs.filter(|(key, _)| !key.is_empty()).collect();
    let mut names = BTreeMap::<_, BTreeSet<&str>>::new();
    for (reader, input) in pods().flat_map(|node| node.inputs().artifacts().iter().map(|input| (node.id(), input))) {
        let folders = std::iter::successors(Some(input.key()), |key| Some(key.rsplit_once('/')?.0));
        let Some((writer, name)) = folders.filter_map(|key| outputs.get(key)).next() else { continue };
        if let Some(ends) = place(writer).zip(place(reader)).filter(|(from, to)| from != to) {
            names.entry(ends).or_default().insert(name);
        }
    }
    names.into_iter().map(|((from, to), names)| Transfer { from, to, names: Vec::from_iter(names).join(", ") }).collect()
}
