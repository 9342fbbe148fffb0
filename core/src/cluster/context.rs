//! What one reconcile or one command may see and do. It records all of that for the step.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::time::Time;
use serde_json::Value;

use super::Cluster;
use super::process::Commands;
use super::{Message, Write};
use crate::limits;
use crate::reason::{Reason, Rule};
use crate::step::{Event, Notice, Step};
use crate::store::Store;
use crate::world::World;

pub(crate) struct Context<'a> {
    /// For files, Git and reading. Objects are written through the methods below, or nobody would be woken.
    pub cluster: &'a mut Cluster,
    pub(crate) step: &'a mut Step,
    pub(crate) writes: Vec<Write>,
    /// Where in `writes` each object is that a further write can be merged with.
    pub(super) positions: BTreeMap<ObjectRef, usize>,
    pub(crate) sent: Vec<Message>,
    pub(crate) has_received: bool,
    pub(crate) commands: Commands,
    pub(crate) wake: Option<Time>,
    pub(crate) poll: Option<Time>,
    pub(crate) next_turn: Option<Time>,
    pub(crate) is_on_schedule: bool,
    /// What this reconcile adds towards [`limits::MAX_WORK`].
    pub(crate) work: usize,
}

impl<'a> Context<'a> {
    pub(crate) fn new(cluster: &'a mut Cluster, step: &'a mut Step, commands: Commands) -> Self {
        Self {
            cluster,
            step,
            writes: Vec::new(),
            positions: BTreeMap::new(),
            sent: Vec::new(),
            has_received: false,
            commands,
            wake: None,
            poll: None,
            next_turn: None,
            is_on_schedule: false,
            work: 0,
        }
    }

    pub(crate) fn now(&self) -> Time {
        self.cluster.now
    }

    pub(crate) fn store(&self) -> &Store {
        &self.cluster.store
    }

    pub(crate) fn world(&self) -> &World {
        &self.cluster.world
    }

    /// A handle that does not borrow the context, so it can be read while writing.
    pub(crate) fn get(&self, target: &ObjectRef) -> Option<Rc<Value>> {
        self.store().get(target).cloned()
    }

    /// Emits a Kubernetes event of type Normal.
    pub(crate) fn event(&mut self, object: &ObjectRef, reason: &str, message: impl Into<String>) {
        self.emit(object, false, reason, message.into());
    }

    /// Emits a Kubernetes event of type Warning.
    pub(crate) fn warning(&mut self, object: &ObjectRef, reason: &str, message: impl Into<String>) {
        self.emit(object, true, reason, message.into());
    }

    fn emit(&mut self, object: &ObjectRef, warning: bool, reason: &str, message: String) {
        let (time, source) = (self.now(), self.step.controller());
        let event =
            Rc::new(Event { time, source, object: object.clone(), warning, reason: reason.to_owned(), message });
        self.cluster.events.push(event.clone());
        self.step.events.push(event);
    }

    /// Asks for another reconcile of this object, in the next second at the soonest. Only the earliest request
    /// counts, and any earlier reconcile cancels it: ask again every time.
    pub(crate) fn wake_at(&mut self, time: Time) {
        let time = time.max(self.now() + 1);
        self.wake = Some(self.wake.map_or(time, |asked| asked.min(time)));
    }

    /// Like [`Self::wake_at`], for work that goes on for ever and so must not keep the cluster from being settled.
    pub(crate) fn poll_at(&mut self, time: Time) {
        let time = time.max(self.now() + 1);
        self.poll = Some(self.poll.map_or(time, |asked| asked.min(time)));
    }

    /// Like [`Self::poll_at`], for the next turn of a schedule, to which a settled cluster does not even look ahead.
    pub(crate) fn schedule_at(&mut self, time: Time) {
        let time = time.max(self.now() + 1);
        self.next_turn = Some(self.next_turn.map_or(time, |asked| asked.min(time)));
    }

    /// Says that this reconcile is a schedule's turn. Nothing that follows from it keeps the cluster from being settled.
    pub(crate) fn on_schedule(&mut self) {
        self.is_on_schedule = true;
    }

    /// Shows the learner an input of the decision: a field, by its English name, and its value.
    pub(crate) fn saw(&mut self, field: &str, value: impl std::fmt::Display) {
        self.step.saw.push(field);
        self.step.saw.push(value);
    }

    /// Gives a rule that decided. Every reconcile gives at least one, also for doing nothing.
    pub(crate) fn explain(&mut self, reason: impl Rule) {
        self.step.reasons.push(Reason::new(reason));
    }

    /// Like [`Self::explain`], for a turn of events at which "next notable change" stops.
    pub(crate) fn announce(&mut self, reason: impl Rule) {
        self.step.headline = Some(self.step.reasons.len());
        self.explain(reason);
    }

    /// Says where the simulator falls short. If the outcome hangs on it, [`Self::hold`] the object instead.
    pub(crate) fn notice(&mut self, notice: Notice) {
        let known = &mut self.cluster.notices;
        if known.len() < limits::MAX_NOTICES && !known.contains(&notice) {
            Rc::make_mut(known).push(notice.clone());
        }
        if !self.step.notices.contains(&notice) {
            self.step.notices.push(notice);
        }
    }

    /// Reads what [`Self::remember`] kept, or null.
    pub(crate) fn recall(&self, key: &str) -> &Value {
        self.cluster.memory.get(key).map_or(&Value::Null, Rc::as_ref)
    }

    /// Keeps what the real program holds in memory and not in an object. Null forgets.
    pub(crate) fn remember(&mut self, key: &str, value: Value) {
        let memory = Rc::make_mut(&mut self.cluster.memory);
        if value.is_null() {
            memory.remove(key);
        } else {
            memory.insert(key.to_owned(), Rc::new(value));
        }
    }
}
