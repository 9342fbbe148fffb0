//! The table of nodes under `argo get`.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::views::{Node, Workflow};
use sai_kinds::workflow::{NodePhase, NodeType, loop_index, node_id, pod_name};
use sai_lang::time::Time;

use crate::command::table;
use crate::controllers::workflow::humanize;

/// The nodes that are drawn under each node: a group's or Retry node's children, and otherwise a template's members.
fn branches(workflow: &Workflow) -> BTreeMap<&str, Vec<&Node>> {
    let nodes = || workflow.status().nodes().values();
    let holders = nodes().filter(|node| node.is(NodeType::StepGroup) || node.is(NodeType::Retry));
    let held: BTreeMap<&str, &str> =
        holders.flat_map(|node| node.children().iter().map(|child| (child, node.id()))).collect();
    let mut branches = BTreeMap::<_, Vec<_>>::new();
    for node in nodes().filter(|node| !node.is(NodeType::TaskGroup) && !node.is(NodeType::Container)) {
        branches.entry(held.get(node.id()).copied().unwrap_or(node.boundary_id())).or_default().push(node);
    }
    for siblings in branches.values_mut() {
        siblings.sort_by_key(|node| {
            let name = node.display_name();
            (node.started_at(), name.split('(').next(), loop_index(name), name.len(), name)
        });
    }
    branches
}

fn row(workflow: &str, node: &Node, prefix: &str, now: Time) -> Vec<String> {
    let icon = match node.phase() {
        _ if node.is_active_suspend() => 'ǁ',
        Some(NodePhase::Pending) => '◷',
        Some(NodePhase::Running) => '●',
        Some(NodePhase::Succeeded) => '✔',
        Some(NodePhase::Failed) => '✖',
        Some(NodePhase::Error) => '⚠',
        Some(NodePhase::Skipped | NodePhase::Omitted) | None => '○',
    };
    let library = node.template_ref().present().map(|it| format!("{}/", it.name())).unwrap_or_default();
    let is_pod = node.is(NodeType::Pod);
    vec![
        format!("{prefix}{icon} {}", node.display_name()),
        library + node.called_template(),
        if is_pod { pod_name(workflow, node.name(), node.called_template()) } else { String::new() },
        if is_pod { humanize::short(node.seconds_run(now)) } else { String::new() },
        node.message().to_owned(),
    ]
}

/// What a child adds to its own line and to the lines below it. A step group has no line, only a fork.
fn connector(parent: &Node, is_hidden: bool, index: usize, count: usize) -> (&'static str, &'static str) {
    let is_group = parent.is(NodeType::StepGroup);
    match (index == 0, index + 1 == count) {
        _ if is_hidden && !is_group => ("", ""),
        (true, true) if is_group => ("──", "  "),
        (true, false) if is_group => ("┬─", "│ "),
        (_, true) => ("└─", "  "),
        _ => ("├─", "│ "),
    }
}

pub(super) fn render(workflow: &Workflow, now: Time) -> String {
    let (name, nodes) = (workflow.name(), workflow.status().nodes());
    if nodes.get(name).is_none() {
        return String::new();
    }
    let (branches, mut seen) = (branches(workflow), BTreeSet::new());
    let mut rows = vec![table::header("STEP|TEMPLATE|PODNAME|DURATION|MESSAGE")];
    for root in [name.to_owned(), node_id(name, &format!("{name}.onExit"))].iter().filter_map(|id| nodes.get(id)) {
        rows.extend((rows.len() > 1).then(Vec::new));
        let mut pending = vec![(root, " ".to_owned(), " ".to_owned())];
        while let Some((node, prefix, below)) = pending.pop() {
            let is_hidden = node.is(NodeType::StepGroup)
                || node.is_in(NodePhase::Omitted)
                || (node.is(NodeType::Retry) && node.children().len() == 1);
            if !is_hidden {
                rows.push(row(name, node, &prefix, now));
            }
            let children = branches.get(node.id()).filter(|_| seen.insert(node.id())).map_or(&[][..], Vec::as_slice);
            for (index, child) in children.iter().enumerate().rev() {
                let (fork, rail) = connector(node, is_hidden, index, children.len());
                let stem = if is_hidden && index == 0 { &prefix } else { &below };
                pending.push((child, format!("{stem}{fork}"), format!("{below}{rail}")));
            }
        }
    }
    format!("\n{}", table::render(&rows, 2))
}
