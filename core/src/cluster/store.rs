//! The objects, as JSON trees. Copies share every tree that they have not changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::{ObjectRef, is_controlled_by, names};
use crate::json::Json;
use crate::limits;
use crate::time::Time;

/// Kinds whose `metadata.generation` the API server does not count.
const WITHOUT_GENERATION: [&str; 5] = ["ConfigMap", "Namespace", "Secret", "Service", "ServiceAccount"];
/// Kinds with no status subresource, so that a change of status is a new generation too.
const WITH_PLAIN_STATUS: [&str; 4] = ["AnalysisRun", "Application", "Experiment", "Workflow"];

#[derive(Clone, Debug, Default)]
pub struct Store {
    kinds: BTreeMap<String, Rc<BTreeMap<ObjectRef, Rc<Value>>>>,
    created: u64,
    version: u64,
}

/// Why an object could not be created.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CreateError {
    #[error("{} \"{}\" already exists", .0.kind, .0.name)]
    AlreadyExists(ObjectRef),
    #[error("the simulator holds at most {} objects, and fewer large ones", limits::MAX_OBJECTS)]
    Full,
}

impl Store {
    pub fn get(&self, target: &ObjectRef) -> Option<&Rc<Value>> {
        self.kinds.get(&target.kind)?.get(target)
    }

    pub fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Rc<Value>> {
        self.get(&ObjectRef::new(kind, namespace, name))
    }

    /// Every object, by kind, namespace and name.
    pub fn all(&self) -> impl Iterator<Item = &Rc<Value>> {
        self.kinds.values().flat_map(|objects| objects.values())
    }

    /// The objects of a kind in every namespace.
    pub fn of_kind<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Rc<Value>> + use<'a> {
        self.kinds.get(kind).into_iter().flat_map(|objects| objects.values())
    }

    /// The objects of a kind in one namespace, by name.
    pub fn list(&self, kind: &str, namespace: &str) -> Vec<Rc<Value>> {
        let objects = self.kinds.get(kind).into_iter().flat_map(|objects| objects.iter());
        objects.filter(|(key, _)| key.namespace == namespace).map(|(_, object)| object.clone()).collect()
    }

    /// The objects of a kind that `owner` controls, oldest first.
    pub fn owned_by(&self, owner: &Value, kind: &str) -> Vec<Rc<Value>> {
        let mut owned: Vec<_> = self.of_kind(kind).filter(|object| is_controlled_by(object, owner)).cloned().collect();
        owned.sort_by_key(|object| creation_order(object));
        owned
    }

    pub fn len(&self) -> usize {
        self.kinds.values().map(|objects| objects.len()).sum()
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
        // Large objects come in numbers as copies of one template, so this one stands for all of its kind.
        let alike = self.kinds.get(object.kind()).map_or(0, |objects| objects.len());
        if self.len() >= limits::MAX_OBJECTS || footprint(&object).saturating_mul(alike) > limits::MAX_KIND_BYTES {
            return Err(CreateError::Full);
        }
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
        object.set("metadata.creationTimestamp", now);
        if !WITHOUT_GENERATION.contains(&object.kind()) {
            object.set("metadata.generation", 1);
        }
        Ok(self.put(ObjectRef::of(&object), object))
    }

    /// Stores a changed copy of `before`. What the API server owns in its metadata cannot be changed this way.
    pub(crate) fn replace(&mut self, before: &Rc<Value>, mut after: Value) -> Rc<Value> {
        for field in ["name", "namespace", "uid", "creationTimestamp", "generation", "resourceVersion"] {
            match before.at("metadata").get(field) {
                Some(owned) if after.at("metadata").get(field) != Some(owned) => {
                    after.slot("metadata").set(field, owned.clone());
                }
                _ => {}
            }
        }
        if after == **before {
            return before.clone();
        }
        let counts_status = keeps_status_with_spec(before.kind());
        if let Some(generation) = before.int("metadata.generation")
            && (before.at("spec") != after.at("spec") || counts_status && before.at("status") != after.at("status"))
        {
            after.set("metadata.generation", generation + 1);
        }
        self.put(ObjectRef::of(before), after)
    }

    pub(crate) fn remove(&mut self, target: &ObjectRef) -> Option<Rc<Value>> {
        self.version += 1;
        Rc::make_mut(self.kinds.get_mut(&target.kind)?).remove(target)
    }

    fn put(&mut self, target: ObjectRef, mut object: Value) -> Rc<Value> {
        self.version += 1;
        object.set("metadata.resourceVersion", self.version.to_string());
        let object = Rc::new(object);
        Rc::make_mut(self.kinds.entry(target.kind.clone()).or_default()).insert(target, object.clone());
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
    WITH_PLAIN_STATUS.contains(&kind)
}

/// Rises with each object created, also within one second.
pub fn creation_order(object: &Value) -> u64 {
    object.uid().rsplit('-').next().and_then(|serial| u64::from_str_radix(serial, 16).ok()).unwrap_or_default()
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
