//! The table of nodes under `argo get`.

use std::collections::{BTreeMap, BTreeSet};

use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::show::seconds_run;
use crate::command::table;
use crate::controllers::workflow::humanize;
use crate::controllers::workflow::nodes::{ids, is_active_suspend, loop_index, node_id, pod_name, template_name};

/// The nodes that are drawn under each node: a group's or Retry node's children, and otherwise a template's members.
fn branches(workflow: &Value) -> BTreeMap<&str, Vec<&Value>> {
    let nodes = || workflow.entries("status.nodes").map(|(_, node)| node);
    let holders = nodes().filter(|node| matches!(node.text("type"), "StepGroup" | "Retry"));
    let held: BTreeMap<&str, &str> =
        holders.flat_map(|node| ids(node, "children").map(|child| (child, node.text("id")))).collect();
    let mut branches = BTreeMap::<_, Vec<_>>::new();
    for node in nodes().filter(|node| node.text("type") != "TaskGroup") {
        branches.entry(held.get(node.text("id")).copied().unwrap_or(node.text("boundaryID"))).or_default().push(node);
    }
    for (_, siblings) in branches.iter_mut() {
        siblings.sort_by_key(|node| {
            let name = node.text("displayName");
            (node.text("startedAt"), name.split('(').next(), loop_index(name), name.len(), name)
        });
    }
    branches
}

fn row(workflow: &str, node: &Value, prefix: &str, now: Time) -> Vec<String> {
    let icon = match node.text("phase") {
        _ if is_active_suspend(node) => 'ǁ',
        "Pending" => '◷',
        "Running" => '●',
        "Succeeded" => '✔',
        "Failed" => '✖',
        "Error" => '⚠',
        _ => '○',
    };
    let library = node["templateRef"]["name"].as_str().map(|name| format!("{name}/")).unwrap_or_default();
    let is_pod = node.text("type") == "Pod";
    vec![
        format!("{prefix}{icon} {}", node.text("displayName")),
        library + template_name(node),
        if is_pod { pod_name(workflow, node.text("name"), template_name(node)) } else { String::new() },
        if is_pod { humanize::short(seconds_run(node, now)) } else { String::new() },
        node.text("message").to_owned(),
    ]
}

/// What a child adds to its own line and to the lines below it. A step group has no line, only a fork.
fn connector(parent: &Value, is_hidden: bool, index: usize, count: usize) -> (&'static str, &'static str) {
    let is_group = parent.text("type") == "StepGroup";
    match (index == 0, index + 1 == count) {
        _ if is_hidden && !is_group => ("", ""),
        (true, true) if is_group => ("──", "  "),
        (true, false) if is_group => ("┬─", "│ "),
        (_, true) => ("└─", "  "),
        _ => ("├─", "│ "),
    }
}

pub(super) fn render(workflow: &Value, now: Time) -> String {
    let (name, nodes) = (workflow.name(), workflow.at("status.nodes"));
    if nodes.get(name).is_none() {
        return String::new();
    }
    let (branches, mut seen) = (branches(workflow), BTreeSet::new());
    let mut rows = vec![table::header("STEP|TEMPLATE|PODNAME|DURATION|MESSAGE")];
    for root in [name.to_owned(), node_id(name, &format!("{name}.onExit"))].iter().filter_map(|id| nodes.get(id)) {
        rows.extend((rows.len() > 1).then(Vec::new));
        let mut pending = vec![(root, " ".to_owned(), " ".to_owned())];
        while let Some((node, prefix, below)) = pending.pop() {
            let kind = node.text("type");
            let is_hidden = kind == "StepGroup"
                || node.text("phase") == "Omitted"
                || (kind == "Retry" && node.items("children").len() == 1);
            if !is_hidden {
                rows.push(row(name, node, &prefix, now));
            }
            let children =
                branches.get(node.text("id")).filter(|_| seen.insert(node.text("id"))).map_or(&[][..], Vec::as_slice);
            for (index, child) in children.iter().enumerate().rev() {
                let (fork, rail) = connector(node, is_hidden, index, children.len());
                let stem = if is_hidden && index == 0 { &prefix } else { &below };
                pending.push((child, format!("{stem}{fork}"), format!("{below}{rail}")));
            }
        }
    }
    format!("\n{}", table::render(&rows, 2))
}
