//! The tasks of a `dag` template, and which wait for which.
//!
//! Upstream: `GetTaskDependencies`, `GetTaskAncestry` in `workflow/common/ancestry.go`.

use std::collections::{BTreeMap, BTreeSet};

use sai_lang::depends;
use sai_lang::json::{Json, plain};
use serde_json::Value;

pub(super) struct Task<'a> {
    pub definition: &'a Value,
    /// Its `depends`, or the same made from its `dependencies`.
    pub formula: String,
    pub parents: BTreeSet<String>,
}

pub(super) struct TaskGraph<'a>(pub BTreeMap<&'a str, Task<'a>>);

impl<'a> TaskGraph<'a> {
    pub fn new(template: &'a Value) -> Self {
        let tasks = template.items("dag.tasks").iter().map(|definition| {
            let formula = match definition.text("depends") {
                "" => definition.items("dependencies").iter().map(plain).collect::<Vec<_>>().join(" && "),
                depends => depends.to_owned(),
            };
            let parents = depends::mentions(&formula).iter().map(|mention| mention.task.to_owned()).collect();
            (definition.text("name"), Task { definition, formula, parents })
        });
        let mut by_name = BTreeMap::new();
        for (name, task) in tasks {
            by_name.insert(name, task);
        }
        TaskGraph(by_name)
    }

    pub fn definition(&self, name: &str) -> &'a Value {
        self.0.get(name).map_or(&Value::Null, |task| task.definition)
    }

    pub fn parents(&self, name: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.0.get(name).into_iter().flat_map(|task| &task.parents).map(String::as_str)
    }

    /// The tasks that no other waits for, by name.
    pub fn leaves(&self) -> Vec<&'a str> {
        let awaited: BTreeSet<&str> = self.0.keys().flat_map(|name| self.parents(name)).collect();
        self.0.keys().copied().filter(|name| !awaited.contains(name)).collect()
    }

    /// These tasks and all that they wait for, each after its parents. `descend` may cut off a task's parents.
    pub fn parents_first<'s>(&'s self, tasks: &[&'s str], descend: &dyn Fn(&str) -> bool) -> Vec<&'s str> {
        let mut pending: Vec<(&str, bool)> = tasks.iter().rev().map(|name| (*name, false)).collect();
        let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some((name, parents_done)) = pending.pop() {
            if parents_done {
                order.push(name);
            } else if seen.insert(name) {
                pending.push((name, true));
                pending.extend(self.parents(name).rev().filter(|_| descend(name)).map(|parent| (parent, false)));
            }
        }
        order
    }

    pub fn ancestors<'s>(&'s self, name: &'s str) -> Vec<&'s str> {
        let mut found = self.parents_first(&[name], &|_| true);
        found.pop();
        found
    }

    /// A task that waits, in the end, for itself.
    pub fn task_in_cycle(&self) -> Option<&str> {
        let names: Vec<&str> = self.0.keys().copied().collect();
        let mut placed = BTreeSet::new();
        self.parents_first(&names, &|_| true).into_iter().find(|name| {
            let is_early = self.parents(name).any(|parent| !placed.contains(parent));
            placed.insert(*name);
            is_early
        })
    }
}
