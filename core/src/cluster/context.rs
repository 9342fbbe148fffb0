//! What one reconcile or one command may see and do. It records all of that for the step.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::{Cluster, CreateError, ObjectRef, Store, pod};
use crate::json::Json;
use crate::limits;
use crate::reason::Reason;
use crate::step::{Event, Notice, Step};
use crate::time::Time;
use crate::world::World;

/// All that one step did to one object, as the controllers' watches see it.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub object: ObjectRef,
    /// `None` when the step created it.
    pub before: Option<Rc<Value>>,
    /// `None` when the step removed it.
    pub after: Option<Rc<Value>>,
}

impl Write {
    /// The object as it is now, or as it last was.
    pub(crate) fn latest(&self) -> &Value {
        self.after.as_deref().or(self.before.as_deref()).unwrap_or(&Value::Null)
    }

    /// Whether the field differs. Creation and removal change every field.
    pub(crate) fn changed(&self, path: &str) -> bool {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => before.at(path) != after.at(path),
            _ => true,
        }
    }

    /// The object's controller, if that is of this kind.
    pub(crate) fn owner(&self, kind: &str) -> Option<ObjectRef> {
        ObjectRef::controller_of(self.latest()).filter(|owner| owner.kind == kind)
    }
}

pub(crate) struct Context<'a> {
    /// For files, Git and reading. Objects are written through the methods below, or nobody would be woken.
    pub cluster: &'a mut Cluster,
    pub(crate) step: &'a mut Step,
    pub(crate) writes: Vec<Write>,
    positions: BTreeMap<ObjectRef, usize>,
    pub(crate) wake: Option<Time>,
    pub(crate) poll: Option<Time>,
    /// What this reconcile adds towards [`limits::MAX_WORK`].
    pub(crate) work: usize,
}

impl<'a> Context<'a> {
    pub(crate) fn new(cluster: &'a mut Cluster, step: &'a mut Step) -> Self {
        Self { cluster, step, writes: Vec::new(), positions: BTreeMap::new(), wake: None, poll: None, work: 0 }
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

    /// Stores a new object as it is: the caller gives `kind`, the namespace, and a name or `generateName`.
    pub(crate) fn create(&mut self, object: Value) -> Result<Rc<Value>, CreateError> {
        let created = self.cluster.store.create(object, self.cluster.now);
        match &created {
            Ok(object) => self.record(ObjectRef::of(object), None, Some(object.clone())),
            Err(CreateError::Full) => self.hold(Notice::limit(crate::korean::cluster::store_full())),
            Err(CreateError::AlreadyExists(_)) => {}
        }
        created
    }

    /// Changes an object and returns it, or `None` if there is none. Changing nothing writes nothing.
    pub(crate) fn update(&mut self, target: &ObjectRef, change: impl FnOnce(&mut Value)) -> Option<Rc<Value>> {
        let mut object = Value::clone(self.store().get(target)?);
        change(&mut object);
        self.replace(target, object)
    }

    /// Like [`Self::update`], for a caller that has made its own changed copy.
    pub(crate) fn replace(&mut self, target: &ObjectRef, object: Value) -> Option<Rc<Value>> {
        let before = self.get(target)?;
        let after = self.cluster.store.replace(&before, object);
        if !Rc::ptr_eq(&before, &after) {
            self.record(target.clone(), Some(before), Some(after.clone()));
        }
        Some(after)
    }

    /// Deletes as the API server does: an unfinished pod becomes Terminating, anything else goes at once.
    pub(crate) fn delete(&mut self, target: &ObjectRef) {
        let Some(object) = self.get(target) else { return };
        if target.kind != "Pod" || pod::is_finished(&object) {
            self.remove(target);
        } else if !object.is_terminating() {
            let grace_seconds = object.int("spec.terminationGracePeriodSeconds").unwrap_or(30);
            let deadline = self.now() + grace_seconds.clamp(0, i64::from(i32::MAX));
            let grace_seconds = deadline - self.now();
            self.update(target, |pod| {
                pod.set("metadata.deletionTimestamp", deadline);
                pod.set("metadata.deletionGracePeriodSeconds", grace_seconds);
            });
        }
    }

    /// Takes an object out of the store with no grace period.
    pub(crate) fn remove(&mut self, target: &ObjectRef) {
        if let Some(before) = self.cluster.store.remove(target) {
            self.record(target.clone(), Some(before), None);
        }
    }

    fn record(&mut self, object: ObjectRef, before: Option<Rc<Value>>, after: Option<Rc<Value>>) {
        // An object that is removed and made again is two writes, so that its dependents are collected.
        match self.positions.get(&object).and_then(|position| self.writes.get_mut(*position)) {
            Some(write) if write.after.is_some() => write.after = after,
            _ => {
                self.positions.insert(object.clone(), self.writes.len());
                self.writes.push(Write { object, before, after });
            }
        }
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

    /// Adds to what a pod has printed.
    pub(crate) fn log(&mut self, pod: &Value, text: &str) {
        if !text.is_empty() {
            self.cluster.logs.push(Rc::new((pod.uid().to_owned(), text.to_owned())));
        }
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

    /// Shows the learner an input of the decision: a field, by its English name, and its value.
    pub(crate) fn saw(&mut self, field: &str, value: impl ToString) {
        self.step.saw.push((field.to_owned(), value.to_string()));
    }

    /// Gives a rule that decided. Every reconcile gives at least one, also for doing nothing.
    pub(crate) fn explain(&mut self, reason: impl Into<Reason>) {
        self.step.reasons.push(reason.into());
    }

    /// Like [`Self::explain`], for a turn of events at which "next notable change" stops.
    pub(crate) fn announce(&mut self, reason: impl Into<Reason>) {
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
