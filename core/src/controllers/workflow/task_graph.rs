//! The tasks of a `dag` template, and which wait for which. A task is known by its place in `dag.tasks`.
//!
//! Upstream: `GetTaskDependencies`, `GetTaskAncestry` in `workflow/common/ancestry.go`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sai_kinds::views::Task;
use sai_lang::depends;

pub(super) struct Vertex {
    pub name: String,
    /// Its `depends`, or the same made from its `dependencies`.
    pub formula: String,
    /// In the order of their names.
    pub parents: Vec<usize>,
    /// The first name in its formula that is no task's.
    pub unknown_parent: Option<String>,
}

pub(super) struct TaskGraph {
    pub tasks: Vec<Vertex>,
    places: BTreeMap<String, usize>,
    /// The tasks that no other waits for, in the order of their names.
    pub leaves: Vec<usize>,
}

impl TaskGraph {
    pub fn new(tasks: &[Task]) -> Self {
        let places: BTreeMap<String, usize> = tasks.iter().map(|task| task.name().to_owned()).zip(0..).collect();
        let vertex = |task: &Task| {
            let formula =
                if task.depends().is_empty() { task.dependencies().join(" && ") } else { task.depends().into() };
            let names: BTreeSet<&str> = depends::mentions(&formula).iter().map(|mention| mention.task).collect();
            let parents = names.iter().filter_map(|name| places.get(*name).copied()).collect();
            let unknown_parent = names.into_iter().find(|name| !places.contains_key(*name)).map(str::to_owned);
            Vertex { name: task.name().to_owned(), formula, parents, unknown_parent }
        };
        let tasks: Vec<Vertex> = tasks.iter().map(vertex).collect();
        let awaited: BTreeSet<usize> = tasks.iter().flat_map(|task| task.parents.iter().copied()).collect();
        let leaves = places.values().copied().filter(|place| !awaited.contains(place)).collect();
        TaskGraph { tasks, places, leaves }
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// These tasks and all that they wait for, each after its parents. `descend` may cut off a task's parents.
    pub fn parents_first(&self, tasks: &[usize], descend: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut pending: Vec<(usize, bool)> = tasks.iter().rev().map(|place| (*place, false)).collect();
        let (mut order, mut seen) = (Vec::new(), vec![false; self.tasks.len()]);
        while let Some((place, parents_are_done)) = pending.pop() {
            if parents_are_done {
                order.push(place);
            } else if !std::mem::replace(&mut seen[place], true) {
                pending.push((place, true));
                if descend(place) {
                    pending.extend(self.tasks[place].parents.iter().rev().map(|parent| (*parent, false)));
                }
            }
        }
        order
    }

    pub fn ancestors(&self, task: usize) -> Vec<usize> {
        let mut found = self.parents_first(&[task], |_| true);
        found.pop();
        found
    }

    /// Layer by layer, or else a task that waits, in the end, for itself.
    pub fn sorted(&self) -> Result<Vec<usize>, usize> {
        let mut children = vec![Vec::new(); self.tasks.len()];
        for (place, task) in self.tasks.iter().enumerate() {
            task.parents.iter().for_each(|parent| children[*parent].push(place));
        }
        let mut awaited: Vec<usize> = self.tasks.iter().map(|task| task.parents.len()).collect();
        let mut ready: VecDeque<usize> = (0..awaited.len()).filter(|place| awaited[*place] == 0).collect();
        let mut order = Vec::new();
        while let Some(place) = ready.pop_front() {
            order.push(place);
            for child in &children[place] {
                awaited[*child] -= 1;
                ready.extend((awaited[*child] == 0).then_some(*child));
            }
        }
        // Following parents that are stuck leads into the cycle.
        let stuck = self.places.values().copied().find(|place| awaited[*place] > 0);
        let stuck_parent = |place: &usize| self.tasks[*place].parents.iter().copied().find(|it| awaited[*it] > 0);
        std::iter::successors(stuck, stuck_parent).nth(self.tasks.len()).map_or(Ok(order), Err)
    }
}
