//! The objects, as JSON trees. Copies share every tree that they have not changed.

mod built_in;
mod census;
mod index;
mod log;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::admission::{self, Refusal};
use sai_kinds::{ObjectRef, StatusField, is_controlled_by, names, rules_for, selector};
use sai_lang::json::{Json, field};
use sai_lang::time::Time;
use serde_json::Value;

use crate::limits;
pub use built_in::DEFAULT_ACCOUNT;
use census::Census;
pub use census::Cohort;
pub(crate) use census::{CohortKey, cohort_key};
use index::{Index, Key};
pub use log::Log;

/// The learner's files, by name.
pub type Files = BTreeMap<String, Rc<str>>;

/// Rises with each object stored, also within one second.
type Serial = u64;

#[derive(Clone, Debug)]
pub struct Store {
    objects: Rc<BTreeMap<Serial, Rc<Value>>>,
    kinds: BTreeMap<String, Rc<BTreeMap<ObjectRef, Serial>>>,
    index: Rc<Index>,
    census: Rc<Census>,
    built_in: Rc<BTreeSet<Serial>>,
    stored: Serial,
    /// Generated names and uids come from this count.
    created: u64,
    version: u64,
}

/// Why an object could not be created.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CreateError {
    #[error("{} \"{}\" already exists", .0.kind, .0.name)]
    AlreadyExists(ObjectRef),
    #[error("the simulator holds at most {} objects, and fewer large ones", limits::MAX_OBJECTS)]
    Full,
    #[error("{0}")]
    Refused(Box<Refusal>),
}

impl Store {
    fn empty() -> Store {
        let (objects, kinds, index, census, built_in) = Default::default();
        Store { objects, kinds, index, census, built_in, stored: 0, created: 0, version: 0 }
    }

    pub fn get(&self, target: &ObjectRef) -> Option<&Rc<Value>> {
        self.objects.get(&self.serial(target)?)
    }

    pub fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Rc<Value>> {
        self.get(&ObjectRef::new(kind, namespace, name))
    }

    /// Every object but the built-in ones, by kind, namespace and name.
    pub fn all(&self) -> impl Iterator<Item = &Rc<Value>> {
        let serials = self.kinds.values().flat_map(|serials| serials.values());
        serials.filter(|serial| !self.built_in.contains(serial)).map(|serial| &self.objects[serial])
    }

    /// Every kind of which there has been an object.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.keys().map(String::as_str)
    }

    /// The objects of a kind in every namespace.
    pub fn of_kind<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Rc<Value>> + use<'a> {
        self.kinds.get(kind).into_iter().flat_map(|serials| serials.values()).map(|serial| &self.objects[serial])
    }

    /// The objects of a kind in one namespace, by name.
    pub fn list(&self, kind: &str, namespace: &str) -> Vec<Rc<Value>> {
        let first = ObjectRef::new(kind, namespace, "");
        let onwards = self.kinds.get(kind).into_iter().flat_map(|serials| serials.range(&first..));
        let inside = onwards.take_while(|(address, _)| address.namespace == namespace);
        inside.map(|(_, serial)| self.objects[serial].clone()).collect()
    }

    /// The objects of a kind that `owner` controls, oldest first.
    pub fn owned_by(&self, owner: &Value, kind: &str) -> Vec<Rc<Value>> {
        let is_wanted = |object: &&Rc<Value>| object.kind() == kind && is_controlled_by(object, owner);
        self.dependents(owner).filter(is_wanted).cloned().collect()
    }

    /// The objects that name `owner` among their owners, oldest first.
    pub fn dependents<'a>(&'a self, owner: &Value) -> impl DoubleEndedIterator<Item = &'a Rc<Value>> + use<'a> {
        self.indexed(Key::owner(owner.uid()))
    }

    /// The objects of a kind in one namespace that carry a label, oldest first.
    pub fn labelled<'a>(
        &'a self,
        kind: &str,
        namespace: &str,
        key: &str,
        value: &str,
    ) -> impl DoubleEndedIterator<Item = &'a Rc<Value>> + use<'a> {
        self.indexed(Key::label(kind, namespace, key, value))
    }

    /// The objects of a kind in one namespace that carry all of a map's labels, oldest first.
    pub fn with_labels(&self, kind: &str, namespace: &str, labels: &Value) -> Vec<Rc<Value>> {
        let keys = labels.entries("").map(|(key, value)| Key::label(kind, namespace, key, value.text("")));
        let Some(rarest) = self.index.rarest(keys) else {
            let mut all = self.list(kind, namespace);
            all.sort_by_cached_key(|object| self.creation_order(object));
            return all;
        };
        let has_all = |object: &&Rc<Value>| selector::has_labels(labels, object.at("metadata.labels"));
        self.indexed(rarest).filter(has_all).cloned().collect()
    }

    /// The objects that an Application manages, oldest first.
    pub fn managed_by<'a>(&'a self, app: &ObjectRef) -> impl Iterator<Item = &'a Rc<Value>> + use<'a> {
        self.indexed(Key::manager(app))
    }

    fn indexed(&self, key: Key) -> impl DoubleEndedIterator<Item = &Rc<Value>> {
        self.index.serials(key).map(|serial| &self.objects[&serial])
    }

    fn serial(&self, target: &ObjectRef) -> Option<Serial> {
        self.kinds.get(&target.kind)?.get(target).copied()
    }

    /// Tells apart the ages of objects made in one second. One that has gone counts as the oldest.
    pub fn creation_order(&self, object: &Value) -> u64 {
        self.serial(&ObjectRef::of(object)).unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.objects.len() - self.built_in.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Rises with every write, so equal versions within one run mean equal contents.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Adds an object, with the metadata that the API server fills in. Nothing is validated or woken: inside a
    /// run, write through a `Context`.
    pub fn create(&mut self, mut object: Value, now: Time) -> Result<Rc<Value>, CreateError> {
        self.check_room(&object)?;
        let generates_name = object.name().is_empty();
        loop {
            self.created += 1;
            if generates_name {
                object.set("metadata.name", names::generated(object.text("metadata.generateName"), self.created));
            }
            let target = ObjectRef::of(&object);
            match self.get(&target) {
                None => break,
                Some(_) if generates_name => {}
                Some(_) => return Err(CreateError::AlreadyExists(target)),
            }
        }
        object.set("metadata.uid", names::uid(self.created));
        admission::identify(&mut object);
        object.set("metadata.creationTimestamp", now);
        if rules_for(&object).has_generation {
            object.set("metadata.generation", 1);
        }
        Ok(self.insert(object))
    }

    /// Adds an object with the uid, age and generation that it brings. It takes no number from the name counter.
    pub(crate) fn restore(&mut self, object: Value) -> Result<Rc<Value>, CreateError> {
        self.check_room(&object)?;
        let target = ObjectRef::of(&object);
        match self.get(&target) {
            Some(_) => Err(CreateError::AlreadyExists(target)),
            None => Ok(self.insert(object)),
        }
    }

    fn check_room(&self, object: &Value) -> Result<(), CreateError> {
        // Large objects come in numbers as copies of one template, so this one stands for all of its kind.
        let alike = self.kinds.get(object.kind()).map_or(0, |serials| serials.len());
        let is_full =
            self.len() >= limits::MAX_OBJECTS || footprint(object).saturating_mul(alike) > limits::MAX_KIND_BYTES;
        if is_full { Err(CreateError::Full) } else { Ok(()) }
    }

    fn insert(&mut self, object: Value) -> Rc<Value> {
        self.stored += 1;
        let target = ObjectRef::of(&object);
        Rc::make_mut(self.kinds.entry(target.kind.clone()).or_default()).insert(target, self.stored);
        Rc::make_mut(&mut self.index).add(self.stored, &object);
        self.put(self.stored, object)
    }

    /// Stores a changed copy of `before`. What the API server owns in its metadata cannot be changed this way.
    pub(crate) fn replace(&mut self, before: &Rc<Value>, mut after: Value) -> Rc<Value> {
        let (owned, metadata) = (field(before, "metadata"), after.slot("metadata"));
        for key in ["name", "namespace", "uid", "creationTimestamp", "generation", "resourceVersion"] {
            match field(owned, key) {
                value if !value.is_null() && value != field(metadata, key) => metadata.set(key, value.clone()),
                _ => {}
            }
        }
        let Some(serial) = self.serial(&ObjectRef::of(before)).filter(|_| after != **before) else {
            return before.clone();
        };
        let counts_status = keeps_status_with_spec(before.kind());
        if let Some(generation) = before.int("metadata.generation")
            && (before.at("spec") != after.at("spec")
                || counts_status && before.at("status") != after.at("status")
                || admission::is_redeclared(before, &after))
        {
            after.set("metadata.generation", generation + 1);
        }
        // Declaring a built-in object takes the number that creating it would have taken.
        self.created += u64::from(self.end_built_in(serial));
        if Index::differs(before, &after) {
            let index = Rc::make_mut(&mut self.index);
            index.remove(serial, before);
            index.add(serial, &after);
        }
        self.put(serial, after)
    }

    pub(crate) fn remove(&mut self, target: &ObjectRef) -> Option<Rc<Value>> {
        self.version += 1;
        let serial = Rc::make_mut(self.kinds.get_mut(&target.kind)?).remove(target)?;
        let object = Rc::make_mut(&mut self.objects).remove(&serial)?;
        Rc::make_mut(&mut self.index).remove(serial, &object);
        self.end_built_in(serial);
        self.note_in_census(serial, Some(&object), None);
        Some(object)
    }

    /// For changing a large object where it lies. The caller leaves alone, or puts back, all that is indexed.
    pub(crate) fn get_mut(&mut self, target: &ObjectRef) -> Option<&mut Value> {
        let serial = self.serial(target)?;
        Rc::make_mut(&mut self.objects).get_mut(&serial).map(Rc::make_mut)
    }

    fn put(&mut self, serial: Serial, mut object: Value) -> Rc<Value> {
        self.version += 1;
        object.set("metadata.resourceVersion", self.version.to_string());
        let object = Rc::new(object);
        let before = Rc::make_mut(&mut self.objects).insert(serial, object.clone());
        self.note_in_census(serial, before.as_ref(), Some(&object));
        object
    }
}

/// About the bytes that a tree takes in memory, the same on every target.
fn footprint(value: &Value) -> usize {
    32 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(footprint).sum(),
        Value::Object(map) => map.iter().fold(600, |sum, (key, value)| sum + key.len() + footprint(value)),
        _ => 0,
    }
}

/// Whether `status` is written like any other field, and not through a subresource.
pub(crate) fn keeps_status_with_spec(kind: &str) -> bool {
    sai_kinds::named(kind).is_some_and(|kind| kind.status == StatusField::Plain)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn large_objects_fill_the_store_sooner() {
        let pod = json!({"kind": "Pod", "metadata": {"generateName": "a-"}, "spec": "x".repeat(8 << 20)});
        let mut store = Store::default();
        let created = (0..40).filter(|_| store.create(pod.clone(), Time::default()).is_ok()).count();
        assert_eq!(created, limits::MAX_KIND_BYTES / (8 << 20));
        assert!(store.create(json!({"kind": "Pod", "metadata": {"name": "small"}}), Time::default()).is_ok());
    }
}
