//! The mutexes and semaphores of Argo Workflows, which its controller keeps in memory: who holds each, and who waits.
//!
//! Upstream: `prioritySemaphore` in `workflow/sync/semaphore.go`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use sai_kinds::ObjectRef;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LockName {
    Mutex { namespace: String, name: String },
    Semaphore { namespace: String, config_map: String, key: String },
}

/// As the controller's messages and a Workflow's status spell it.
impl fmt::Display for LockName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LockName::Mutex { namespace, name } => write!(out, "{namespace}/Mutex/{name}"),
            LockName::Semaphore { namespace, config_map, key } => {
                write!(out, "{namespace}/ConfigMap/{config_map}/{key}")
            }
        }
    }
}

/// A whole Workflow, or one of its nodes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub workflow: ObjectRef,
    /// The node's id.
    pub node: Option<String>,
}

impl fmt::Display for Holder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.workflow.namespace, self.workflow.name)?;
        self.node.iter().try_for_each(|node| write!(out, "/{node}"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Waiter {
    pub holder: Holder,
    pub priority: i64,
    /// Rises with the Workflow's creation.
    pub age_rank: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    /// The last that could be read. Lowering it takes the lock from nobody.
    pub limit: usize,
    pub holders: Vec<Holder>,
    /// The highest priority first, and then the oldest Workflow.
    pub queue: Vec<Waiter>,
}

/// Why a lock cannot be taken now.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    Full,
    /// There is room, but it is this one's turn.
    Behind(Holder),
}

impl Lock {
    pub fn free(&self) -> usize {
        self.limit.saturating_sub(self.holders.len())
    }

    pub fn enqueue(&mut self, waiter: Waiter) {
        let is_known = self.holders.contains(&waiter.holder) || self.queue.iter().any(|w| w.holder == waiter.holder);
        if !is_known {
            let rank = |waiter: &Waiter| (Reverse(waiter.priority), waiter.age_rank);
            let place = self.queue.partition_point(|ahead| rank(ahead) <= rank(&waiter));
            self.queue.insert(place, waiter);
        }
    }

    /// The nodes of one Workflow may pass each other in the queue.
    pub fn obstacle(&self, holder: &Holder) -> Option<Obstacle> {
        let is_kin =
            |other: &Holder| other.workflow == holder.workflow && other.node.is_some() == holder.node.is_some();
        match self.queue.first() {
            _ if self.holders.contains(holder) => None,
            _ if self.free() == 0 => Some(Obstacle::Full),
            Some(first) if !is_kin(&first.holder) => Some(Obstacle::Behind(first.holder.clone())),
            _ => None,
        }
    }

    /// Says whether it is a new holder.
    pub fn take(&mut self, holder: &Holder) -> bool {
        self.queue.retain(|waiter| waiter.holder != *holder);
        let is_new = !self.holders.contains(holder);
        if is_new {
            self.holders.push(holder.clone());
        }
        is_new
    }

    pub fn leave(&mut self, holder: &Holder) {
        self.holders.retain(|other| other != holder);
        self.queue.retain(|waiter| waiter.holder != *holder);
    }

    /// Those that hold it or wait for it.
    pub fn parties(&self) -> impl Iterator<Item = &Holder> {
        self.holders.iter().chain(self.queue.iter().map(|waiter| &waiter.holder))
    }

    /// The waiters for whom there is room.
    pub fn next_in_line(&self) -> impl Iterator<Item = &Holder> {
        self.queue.iter().take(self.free()).map(|waiter| &waiter.holder)
    }
}

pub type Locks = BTreeMap<LockName, Lock>;

impl super::Cluster {
    /// A holder as a learner knows it: the Workflow's name, and then the node's.
    pub fn name_of_holder(&self, holder: &Holder) -> String {
        let workflow = self.store.get(&holder.workflow).map(|workflow| sai_kinds::views::Workflow::of(workflow));
        let node = workflow.zip(holder.node.as_ref()).and_then(|(workflow, id)| workflow.status().nodes().get(id));
        match node.map(|node| node.display_name()).filter(|name| *name != holder.workflow.name) {
            Some(node) => format!("{} › {node}", holder.workflow.name),
            None => holder.workflow.name.to_string(),
        }
    }
}
