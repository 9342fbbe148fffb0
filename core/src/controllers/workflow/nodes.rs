//! A Workflow's `status.nodes`: their names, phases and links.
//!
//! Upstream: `addChildNode`, `getOutboundNodes` in `workflow/controller/operator.go`.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::names::fnv32;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::{Map, Value};

/// The id of the node with this name.
pub fn node_id(workflow: &str, node_name: &str) -> String {
    if node_name == workflow { workflow.to_owned() } else { format!("{workflow}-{}", fnv32(node_name.as_bytes())) }
}

/// The name of the pod that runs a node.
pub fn pod_name(workflow: &str, node_name: &str, template: &str) -> String {
    if node_name == workflow {
        return workflow.to_owned();
    }
    let prefix = if template.is_empty() { workflow.to_owned() } else { format!("{workflow}-{template}") };
    format!("{}-{}", prefix.chars().take(242).collect::<String>(), fnv32(node_name.as_bytes()))
}

/// The name of the template that a node, step or task runs.
pub fn template_name(node: &Value) -> &str {
    [node.text("templateRef.template"), node.text("templateName")]
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or_default()
}

/// The `2` of a loop's `each(2:item)`.
pub(crate) fn loop_index(name: &str) -> Option<usize> {
    name.rsplit_once('(')?.1.split_once(':')?.0.parse().ok()
}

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

pub(crate) fn is_unsuccessful(phase: &str) -> bool {
    matches!(phase, "Failed" | "Error")
}

/// It ran, and ended.
pub(crate) fn is_completed(phase: &str) -> bool {
    phase == "Succeeded" || is_unsuccessful(phase)
}

/// Nothing more will happen to it.
pub(crate) fn is_fulfilled(phase: &str) -> bool {
    is_completed(phase) || matches!(phase, "Skipped" | "Omitted")
}

pub(crate) fn is_active_suspend(node: &Value) -> bool {
    node.text("type") == "Suspend" && node.text("phase") == "Running"
}

/// The ids in one of a node's lists.
pub(crate) fn ids<'a>(node: &'a Value, list: &str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    node.items(list).iter().filter_map(Value::as_str)
}

/// How the direct members of one `steps` or `dag` template stand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub active: i64,
    pub unsuccessful: i64,
}

/// The nodes by id. The tallies and the set of links spare a large loop a scan for each of its items.
pub(crate) struct Nodes {
    workflow: String,
    map: Map<String, Value>,
    links: BTreeSet<(String, String)>,
    tallies: BTreeMap<String, Tally>,
    /// The Pod nodes by their name without its attempts. Counted when first asked for.
    pods_by_step: Option<BTreeMap<String, usize>>,
}

impl Nodes {
    pub fn new(workflow: &str, nodes: Option<Value>) -> Nodes {
        let map = if let Some(Value::Object(map)) = nodes { map } else { Map::new() };
        let links = map.iter().flat_map(|(id, node)| ids(node, "children").map(|child| (id.clone(), child.to_owned())));
        let mut nodes = Nodes {
            workflow: workflow.to_owned(),
            links: links.collect(),
            map,
            tallies: BTreeMap::new(),
            pods_by_step: None,
        };
        for id in nodes.all_ids() {
            nodes.count(&id, 1);
        }
        nodes
    }

    pub fn into_map(self) -> Map<String, Value> {
        self.map
    }

    pub fn len(&self) -> usize {
        self.map.len()
    }

    pub fn all(&self) -> impl Iterator<Item = &Value> {
        self.map.values()
    }

    pub fn all_ids(&self) -> Vec<String> {
        self.map.keys().cloned().collect()
    }

    pub fn id(&self, name: &str) -> String {
        node_id(&self.workflow, name)
    }

    /// The node, or null.
    pub fn get(&self, id: &str) -> &Value {
        self.map.get(id).unwrap_or(&Value::Null)
    }

    pub fn exists(&self, id: &str) -> bool {
        self.map.contains_key(id)
    }

    /// Empty for a node that does not exist.
    pub fn phase(&self, id: &str) -> &str {
        self.get(id).text("phase")
    }

    pub fn is_fulfilled(&self, id: &str) -> bool {
        is_fulfilled(self.phase(id))
    }

    /// The name that a learner sees in `argo get`. A group, which is not shown there, goes by its whole name.
    pub fn label(&self, id: &str) -> String {
        let node = self.get(id);
        node.text(if node.text("type") == "StepGroup" { "name" } else { "displayName" }).to_owned()
    }

    pub fn children(&self, id: &str) -> Vec<String> {
        ids(self.get(id), "children").map(str::to_owned).collect()
    }

    /// A Retry node's attempts, oldest first.
    pub fn attempts(&self, id: &str) -> Vec<String> {
        ids(self.get(id), "children")
            .filter(|child| self.get(child).flag("nodeFlag.retried"))
            .map(str::to_owned)
            .collect()
    }

    /// How many Pod nodes have this name once their attempts are left out.
    pub fn pods_of_step(&mut self, step: &str) -> usize {
        let counts = self.pods_by_step.get_or_insert_with(|| {
            let mut counts = BTreeMap::new();
            for node in self.map.values().filter(|node| node.text("type") == "Pod") {
                *counts.entry(without_attempts(node.text("name")).0).or_default() += 1;
            }
            counts
        });
        counts.get(step).copied().unwrap_or(0)
    }

    pub fn tally(&self, boundary: &str) -> Tally {
        self.tallies.get(boundary).copied().unwrap_or_default()
    }

    fn count(&mut self, id: &str, sign: i64) {
        let Some(node) = self.map.get(id).filter(|node| matches!(node.text("type"), "Pod" | "Steps" | "DAG")) else {
            return;
        };
        let tally = self.tallies.entry(node.text("boundaryID").to_owned()).or_default();
        tally.active += sign * i64::from(!is_fulfilled(node.text("phase")));
        tally.unsuccessful += sign * i64::from(is_unsuccessful(node.text("phase")));
    }

    pub fn insert(&mut self, id: &str, node: Value) {
        self.count(id, -1);
        if let Some(counts) =
            self.pods_by_step.as_mut().filter(|_| node.text("type") == "Pod" && !self.map.contains_key(id))
        {
            *counts.entry(without_attempts(node.text("name")).0).or_default() += 1;
        }
        self.map.insert(id.to_owned(), node);
        self.count(id, 1);
    }

    /// Sets a field other than the phase. An empty value removes it.
    pub fn set(&mut self, id: &str, path: &str, value: Value) {
        if let Some(node) = self.map.get_mut(id) {
            node.set_or_unset(path, value);
        }
    }

    /// Sets the phase, and the message if one is given. Says whether the phase changed.
    pub fn mark(&mut self, id: &str, phase: &str, message: Option<&str>, now: Time) -> bool {
        let changed = self.exists(id) && self.phase(id) != phase;
        self.count(id, -1);
        self.set(id, "phase", phase.into());
        self.count(id, 1);
        if let Some(message) = message {
            self.set(id, "message", message.into());
        }
        if is_fulfilled(phase) && !self.get(id).has("finishedAt") {
            self.set(id, "finishedAt", now.into());
        }
        changed
    }

    pub fn link(&mut self, parent: &str, child: &str) {
        if let Some(node) = self.map.get_mut(parent)
            && self.links.insert((parent.to_owned(), child.to_owned()))
        {
            node.push("children", child.into());
        }
    }

    /// The last nodes of these nodes' work, from which whatever follows them hangs.
    pub fn outbound(&self, of: &[String]) -> Vec<String> {
        let mut pending: Vec<&str> = of.iter().rev().map(String::as_str).collect();
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            let node = self.get(id);
            match (node.text("type"), ids(node, "children").next_back()) {
                _ if !seen.insert(id) => {}
                ("Retry", Some(last)) => found.push(last.to_owned()),
                ("TaskGroup", Some(_)) => pending.extend(ids(node, "children").rev()),
                ("Pod" | "Skipped" | "Suspend" | "TaskGroup", _) => found.push(id.to_owned()),
                _ => pending.extend(ids(node, "outboundNodes").rev()),
            }
        }
        found
    }

    /// Every node that hangs from this one, itself included, depth first.
    pub fn descendants<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Value> {
        let (mut pending, mut seen) = (vec![id], BTreeSet::new());
        std::iter::from_fn(move || {
            let node = self.get(pending.pop()?);
            pending.extend(ids(node, "children").rev().filter(|child| seen.insert(*child)));
            Some(node)
        })
        .filter(|node| !node.is_null())
    }

    /// Whether every branch from this node ends in a node that is done.
    pub fn leaves_are_fulfilled(&self, id: &str) -> bool {
        self.descendants(id).all(|node| node.has("children") || is_fulfilled(node.text("phase")))
    }

    pub fn is_in_exit_handler(&self, id: &str) -> bool {
        let boundaries = std::iter::successors(self.map.get(id), |node| self.map.get(node.text("boundaryID")));
        boundaries.take(super::MAX_CALL_DEPTH).any(|node| node.text("displayName").ends_with(".onExit"))
    }
}
