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

/// `place` says where the node with an id is drawn. An input comes from each output whose key is its own, lies around
/// it or lies within it.
pub(super) fn transfers(nodes: &Nodes, place: impl Fn(&str) -> Option<usize>) -> Vec<Transfer> {
    let pods =
        || nodes.all.iter().filter(|node| node.is(NodeType::Pod)).filter_map(|node| Some((node, place(node.id())?)));
    let mut outputs = BTreeMap::<String, BTreeSet<_>>::new();
    for (node, writer) in pods() {
        for output in node.outputs().artifacts().iter().filter(|output| !output.key().is_empty()) {
            outputs.entry(output.key().trim_matches('/').to_owned()).or_default().insert((writer, output.name()));
        }
    }
    let inputs = pods().flat_map(|(node, reader)| node.inputs().artifacts().iter().map(move |it| (reader, it.key())));
    let mut names = BTreeMap::<_, BTreeSet<&str>>::new();
    for (reader, key) in inputs.collect::<BTreeSet<_>>() {
        let key = key.trim_matches('/');
        let around = std::iter::successors(Some(key), |key| Some(key.rsplit_once('/')?.0));
        let within = outputs.range(format!("{key}/")..format!("{key}0")).map(|(_, writers)| writers);
        for (writer, name) in around.filter_map(|key| outputs.get(key)).chain(within).flatten() {
            // Places go down the rows, so a later one wrote too late.
            if *writer < reader {
                names.entry((*writer, reader)).or_default().insert(name);
            }
        }
    }
    names
        .into_iter()
        .map(|((from, to), names)| Transfer { from, to, names: Vec::from_iter(names).join(", ") })
        .collect()
}
