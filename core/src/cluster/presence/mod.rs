//! Objects that something needs and the cluster lacks. Each is named, can be made with one command, and wakes those
//! that wait for it when it appears. Under the world's `assumeMissing` it is taken to be there instead.
//!
//! A made-up object is never stored: a later command that creates it must still succeed, and take its number from the
//! name counter.

mod admission;
mod remedy;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

pub use self::remedy::Lack;
use super::{Cluster, Context};
use crate::controller::Controller;
use crate::store::{DEFAULT_ACCOUNT, Store};

const ROOT_CERTIFICATE: &str = "kube-root-ca.crt";

/// The reconcile that needed an object. There is none for a command.
type Waiter = Option<(ObjectRef, Controller)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Needs {
    /// For each object, who has found it wanting, and which of its keys they need.
    objects: Rc<BTreeMap<ObjectRef, BTreeMap<Waiter, BTreeSet<String>>>>,
    /// For each kind, those that any write of one in their namespace may help.
    kinds: Rc<BTreeMap<&'static str, BTreeSet<(ObjectRef, Controller)>>>,
    /// The last step in which a command found something wanting.
    commanded_at: usize,
}

impl Needs {
    /// Those for whom a write of this object may have changed things.
    pub(crate) fn waiters_for(&self, written: &ObjectRef) -> Vec<(ObjectRef, Controller)> {
        let for_kind = self.kinds.get(written.kind.as_str()).into_iter().flatten();
        let for_kind = for_kind.filter(|(waiting, _)| waiting.namespace == written.namespace && waiting != written);
        self.objects.get(written).into_iter().flat_map(BTreeMap::keys).flatten().chain(for_kind).cloned().collect()
    }

    pub(crate) fn all_waiters(&self) -> Vec<(ObjectRef, Controller)> {
        self.objects.values().flat_map(BTreeMap::keys).flatten().cloned().collect()
    }

    fn forget(&mut self, waiter: &Waiter) {
        if self.objects.values().any(|waiters| waiters.contains_key(waiter)) {
            Rc::make_mut(&mut self.objects)
                .retain(|_, waiters| waiters.remove(waiter).is_none() || !waiters.is_empty());
        }
        if let Some(waiter) = waiter.as_ref().filter(|waiter| self.kinds.values().any(|all| all.contains(waiter))) {
            Rc::make_mut(&mut self.kinds).retain(|_, waiters| !waiters.remove(waiter) || !waiters.is_empty());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Absent {
    Object,
    Key,
}

/// Whether it counts as present although no object stands for it.
fn is_implied(object: &ObjectRef) -> bool {
    matches!(
        (object.kind.as_str(), object.name.as_str()),
        ("ConfigMap", ROOT_CERTIFICATE)
            | ("ServiceAccount", DEFAULT_ACCOUNT)
            | ("PriorityClass", "system-cluster-critical" | "system-node-critical")
    )
}

fn has_key(object: &Value, key: &str) -> bool {
    ["data", "binaryData"].iter().any(|field| object[field].get(key).is_some())
}

fn absence(store: &Store, object: &ObjectRef, key: Option<&str>) -> Option<Absent> {
    match store.get(object) {
        Some(found) => key.filter(|key| !has_key(found, key)).map(|_| Absent::Key),
        None => (!is_implied(object)).then_some(Absent::Object),
    }
}

impl Context<'_> {
    /// Checks that an object is there, with this key in its data if one is given. If not, the learner is offered to make
    /// it, and the object that is being reconciled is woken when they do.
    pub(crate) fn require(&mut self, object: &ObjectRef, key: Option<&str>) -> Result<(), Absent> {
        let Some(absent) = absence(self.store(), object, key) else { return Ok(()) };
        if self.world().assumes_missing() {
            self.make_up(object, remedy::made_up(object, key.filter(|_| absent == Absent::Key)));
            return Ok(());
        }
        let waiter = self.waiter();
        if waiter.is_none() {
            self.cluster.needs.commanded_at = self.step.index;
        }
        let waiters = Rc::make_mut(&mut self.cluster.needs.objects).entry(object.clone()).or_default();
        waiters.entry(waiter).or_default().extend(key.map(str::to_owned));
        Err(absent)
    }

    /// Takes back what earlier reconciles of this object have required. Call it before requiring afresh.
    pub(crate) fn forget_needs(&mut self) {
        if !self.cluster.needs.objects.is_empty() || !self.cluster.needs.kinds.is_empty() {
            let waiter = self.waiter();
            self.cluster.needs.forget(&waiter);
        }
    }

    /// Asks to be woken when any other object of this kind in the object's namespace is written.
    pub(crate) fn await_any(&mut self, kind: &'static str) {
        let waiter = self.waiter();
        Rc::make_mut(&mut self.cluster.needs.kinds).entry(kind).or_default().extend(waiter);
    }

    /// A refused command's offer stands until the learner creates something else, perhaps having mended a slip.
    fn forget_earlier_commands(&mut self) {
        if self.waiter().is_none() && self.cluster.needs.commanded_at != self.step.index {
            self.forget_needs();
        }
    }

    fn waiter(&self) -> Waiter {
        self.step.target().cloned().zip(self.step.controller())
    }
}

impl Cluster {
    /// What is needed and still missing.
    pub fn lacks(&self) -> Vec<Lack> {
        if self.world.assumes_missing() {
            return Vec::new();
        }
        self.needs.objects.iter().filter_map(|(object, waiters)| self.lack(object, waiters)).collect()
    }

    fn lack(&self, object: &ObjectRef, waiters: &BTreeMap<Waiter, BTreeSet<String>>) -> Option<Lack> {
        let is_alive =
            |(waiting, _): &(ObjectRef, Controller)| self.store.get(waiting).is_some_and(|it| !it.is_terminating());
        let standing: Vec<_> = waiters.iter().filter(|(waiter, _)| waiter.as_ref().is_none_or(is_alive)).collect();
        let (first, _) = standing.last()?;
        let keys = standing.iter().flat_map(|(_, keys)| keys.iter());
        let keys: BTreeSet<_> = keys.filter(|key| absence(&self.store, object, Some(key)).is_some()).cloned().collect();
        let exists = absence(&self.store, object, None).is_none();
        let needed_by = first.as_ref().map(|(waiting, _)| self.topmost_owner(waiting));
        (!exists || !keys.is_empty()).then(|| Lack { object: object.clone(), exists, keys, needed_by })
    }

    /// The object that the learner wrote.
    fn topmost_owner(&self, object: &ObjectRef) -> ObjectRef {
        let lineage = self.lineage(object);
        let topmost = lineage.iter().find(|object| ObjectRef::controller_of(object).is_none());
        topmost.map_or_else(|| object.clone(), |topmost| ObjectRef::of(topmost))
    }
}
