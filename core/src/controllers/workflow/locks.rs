//! `synchronization`: a Workflow or a node takes all of its locks at once, or waits in all of their queues.
//!
//! Upstream: `TryAcquire`, `Release`, `ReleaseAll` in `workflow/sync/sync_manager.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::{ConfigMap, Strings, Synchronization, Template, Workflow, omit_empty};
use sai_kinds::workflow::{NodePhase, Shutdown, WorkflowPhase};

use super::lock_status;
use super::operation::{Call, Operation, Stop};
use super::start::Halt;
use crate::cluster::locks::{Holder, Lock, LockName, Obstacle, Waiter};
use crate::cluster::{Context, Message};
use crate::reason::workflow::{LockEvent, LockReason, WorkflowReason};
use crate::step::Topic;
use crate::store::Store;

/// Its payload is the namespace and name of the Workflow whose turn it is.
const TURN: Topic = Topic { id: "lock", korean: "기다리던 잠금에 자리가 났습니다." };

pub(super) fn listen(message: &Message, _: &Store, wake: &mut Vec<ObjectRef>) {
    let words = Strings::of(&message.payload);
    if message.topic.id == TURN.id {
        wake.extend(words.get(0).zip(words.get(1)).map(|(namespace, name)| Workflow::address(namespace, name)));
    }
}

/// The Workflows that wait for a semaphore whose limit is in this ConfigMap.
pub(super) fn users_of(config_map: &ObjectRef, store: &Store) -> Vec<ObjectRef> {
    let prefix = format!("{}/ConfigMap/{}/", config_map.namespace, config_map.name);
    let waits = |workflow: &Workflow| {
        workflow.status().synchronization().semaphore().waiting().iter().any(|it| it.semaphore().starts_with(&prefix))
    };
    store.of_kind(Workflow::KIND).filter(|it| waits(Workflow::of(it))).map(|it| ObjectRef::of(it)).collect()
}

fn lock_mut<'a>(ctx: &'a mut Context, name: &LockName) -> &'a mut Lock {
    Rc::make_mut(&mut ctx.cluster.locks).entry(name.clone()).or_default()
}

fn call_next_in_line(ctx: &mut Context, name: &LockName) {
    let mut next: Vec<ObjectRef> = ctx.cluster.locks[name].next_in_line().map(|it| it.workflow.clone()).collect();
    next.dedup();
    for workflow in next {
        ctx.publish(&TURN, vec![workflow.namespace.as_str(), workflow.name.as_str()].into());
    }
}

/// Takes the chosen out of every lock and queue, and gives each lock that one of them held.
pub(super) fn release(ctx: &mut Context, is_chosen: impl Fn(&Holder) -> bool) -> Vec<(LockName, Holder)> {
    let parties =
        ctx.cluster.locks.iter().flat_map(|(name, lock)| lock.parties().map(move |party| (name, lock, party)));
    let leaving = parties.filter(|(.., party)| is_chosen(party));
    let leaving: Vec<_> =
        leaving.map(|(name, lock, it)| (name.clone(), it.clone(), lock.holders.contains(it))).collect();
    for (name, party, _) in &leaving {
        lock_mut(ctx, name).leave(party);
        call_next_in_line(ctx, name);
    }
    leaving.into_iter().filter(|(.., held)| *held).map(|(name, party, _)| (name, party)).collect()
}

/// The lock that stands in the way, and the controller's message.
struct Blocked {
    lock: LockName,
    message: String,
}

impl Operation<'_, '_> {
    pub fn acquire_workflow_locks(&mut self) -> Result<(), Halt> {
        let Some(wanted) = self.spec.synchronization().present().cloned() else { return Ok(()) };
        let failure =
            |why| Halt::End(WorkflowPhase::Failed, format!("Failed to acquire the synchronization lock. {why}"));
        let Some(blocked) = self.try_acquire(None, &wanted).map_err(failure)? else { return Ok(()) };
        // `argo stop` does not end a Workflow that waits: it goes on waiting, to run its exit handler.
        if self.spec.shutdown() == Some(Shutdown::Terminate) {
            return Err(Halt::End(WorkflowPhase::Failed, format!("Stopped with strategy '{}'", Shutdown::Terminate)));
        }
        self.set_phase(self.workflow.status().phase().unwrap_or(WorkflowPhase::Pending), &blocked.message);
        Err(Halt::Wait)
    }

    /// Says whether the call may run. If not, its node is Pending and says which lock it waits for.
    pub fn acquire_node_locks(&mut self, call: &Call, template: &Template) -> Result<bool, Stop> {
        // A daemon gave its locks up when it became ready.
        if !template.has_synchronization() || self.nodes.get(&call.id).daemoned() {
            return Ok(true);
        }
        let Some(Blocked { lock, message }) = self.try_acquire(Some(call), template.synchronization())? else {
            if self.nodes.get(&call.id).has_synchronization_status() {
                self.nodes.edit(&call.id, |node| _ = node.clear_synchronization_status().clear_message());
            }
            return Ok(true);
        };
        self.start_pending(call, template);
        let node = self.nodes.get(&call.id);
        if node.message() != message {
            self.mark_with(&call.id, node.phase().unwrap_or(NodePhase::Pending), &message);
            self.nodes.edit(&call.id, |node| _ = node.synchronization_status_mut().set_waiting(lock.to_string()));
        }
        Ok(false)
    }

    fn lock_names(&mut self, node: &Option<String>, wanted: &Synchronization) -> Result<Vec<LockName>, String> {
        let own = self.target.namespace.clone();
        let namespace = |named: &str| omit_empty(named).unwrap_or(&own).to_owned();
        let in_database = wanted.semaphores().iter().filter(|it| it.has_database());
        let in_database = in_database
            .map(|it| ("semaphore", it.namespace(), it.database().key()))
            .chain(wanted.mutexes().iter().filter(|it| it.database()).map(|it| ("mutex", it.namespace(), it.name())));
        if let Some((kind, named, name)) = { in_database }.next() {
            let lock = format!("{}/Database/{name}", namespace(named));
            self.say_of_lock(&lock, node, LockEvent::NoDatabase);
            return Err(format!("database session is not available for {kind} {lock}"));
        }
        let mut names = Vec::new();
        for semaphore in wanted.semaphores() {
            let source = semaphore.config_map_key_ref().present();
            let source = source.ok_or("requested configuration is invalid: cannot get LockName for a Semaphore without a ConfigMapRef or Database")?;
            let (config_map, key) = (source.name().to_owned(), source.key().to_owned());
            names.push(LockName::Semaphore { namespace: namespace(semaphore.namespace()), config_map, key });
        }
        let mutexes = wanted.mutexes().iter();
        names.extend(
            mutexes.map(|it| LockName::Mutex { namespace: namespace(it.namespace()), name: it.name().to_owned() }),
        );
        if names.iter().collect::<std::collections::BTreeSet<_>>().len() < names.len() {
            return Err("requested configuration is invalid: duplicate synchronization item found".into());
        }
        Ok(names)
    }

    /// A semaphore whose ConfigMap cannot be read keeps its last limit.
    fn limit(&self, name: &LockName) -> Option<usize> {
        let LockName::Semaphore { namespace, config_map, key } = name else { return Some(1) };
        let map = self.ctx.store().get(&ConfigMap::address(namespace, config_map));
        let read = map.and_then(|map| ConfigMap::of(map).data().get(key)?.parse().ok());
        match self.ctx.cluster.locks.get(name) {
            Some(lock) => read.or(Some(lock.limit)),
            None => read.filter(|limit| *limit > 0),
        }
    }

    fn try_acquire(&mut self, call: Option<&Call>, wanted: &Synchronization) -> Result<Option<Blocked>, String> {
        let holder = Holder { workflow: self.target.clone(), node: call.map(|call| call.id.clone()) };
        let node = call.map(|call| self.display_name(call));
        let names = self.lock_names(&node, wanted)?;
        let priority = self.nodes.stored.spec().priority().unwrap_or(0);
        let age_rank = self.ctx.store().creation_order(self.workflow.json());
        for name in &names {
            let Some(limit) = self.limit(name) else {
                self.say_of_lock(name, &node, LockEvent::NoLimit);
                return Err(format!("failed to initialize semaphore {name} with limit"));
            };
            let lock = lock_mut(self.ctx, name);
            lock.limit = limit;
            lock.enqueue(Waiter { holder: holder.clone(), priority, age_rank });
        }
        let locks = &self.ctx.cluster.locks;
        if let Some((name, obstacle)) = names.iter().find_map(|name| Some((name, locks[name].obstacle(&holder)?))) {
            names.iter().for_each(|name| lock_status::wait(&mut self.workflow, name, &locks[name].holders));
            let lock = &locks[name];
            let free = lock.limit as i64 - lock.holders.len() as i64;
            let message = match lock.limit {
                0 => format!("Failed to get semaphore limit for {name}"),
                limit => format!("Waiting for {name} lock. Lock status: {free}/{limit}"),
            };
            let event = match obstacle {
                Obstacle::Behind(first) => LockEvent::Behind { first: first.workflow.name.to_string() },
                Obstacle::Full => LockEvent::Full {
                    holders: lock.holders.iter().map(|holder| self.ctx.cluster.name_of_holder(holder)).collect(),
                    limit: lock.limit,
                    place: lock.queue.iter().take_while(|waiter| waiter.holder != holder).count() + 1,
                },
            };
            self.say_of_lock(name, &node, event);
            return Ok(Some(Blocked { lock: name.clone(), message }));
        }
        for name in &names {
            let lock = lock_mut(self.ctx, name);
            if lock.take(&holder) {
                let event = LockEvent::Taken { holders: lock.holders.len(), limit: lock.limit };
                lock_status::hold(&mut self.workflow, name, &holder);
                self.say_of_lock(name, &node, event);
                call_next_in_line(self.ctx, name);
            }
        }
        Ok(None)
    }

    fn say_of_lock(&mut self, lock: &dyn ToString, node: &Option<String>, event: LockEvent) {
        self.say(WorkflowReason::Lock(LockReason { lock: lock.to_string(), node: node.clone(), event }));
    }

    fn release_where(&mut self, is_chosen: impl Fn(&super::nodes::Nodes, Option<&str>) -> bool) {
        if !self.workflow.status().has_synchronization() && self.workflow.status().has_phase() {
            return;
        }
        let is_own =
            |holder: &Holder| holder.workflow == *self.target && is_chosen(&self.nodes, holder.node.as_deref());
        for (name, holder) in release(self.ctx, is_own) {
            lock_status::let_go(&mut self.workflow, &name, &holder);
            let event = LockEvent::Released { waiters: self.ctx.cluster.locks[&name].queue.len() };
            self.say_of_lock(&name, &holder.node.map(|id| self.nodes.label(&id)), event);
        }
    }

    pub fn release_locks_of(&mut self, id: &str) {
        self.release_where(|_, node| node == Some(id));
    }

    pub fn release_finished_nodes(&mut self) {
        self.release_where(|nodes, node| node.is_some_and(|id| nodes.get(id).is_fulfilled() || !nodes.exists(id)));
    }

    pub fn release_all_locks(&mut self) {
        self.release_where(|_, _| true);
        self.workflow.status_mut().clear_synchronization();
    }
}
