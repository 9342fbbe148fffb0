//! Creating and changing objects, and the record of it that watches and patches are made from.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::{Map, Value};

use super::{Context, deletion};
use crate::patch::{Effect, Patch};
use crate::step::Notice;
use crate::store::CreateError;

/// All that one step did to one object, as the controllers' watches see it.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub object: ObjectRef,
    /// `None` when the step created it.
    pub before: Option<Rc<Value>>,
    /// `None` when the step removed it.
    pub after: Option<Rc<Value>>,
    /// After [`Context::edit`], `before` lacks the entries that were left alone, and cannot be compared with `after`.
    edited: Option<Effect>,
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

    pub(crate) fn patch(&self) -> Option<Patch> {
        let effect = match (&self.before, &self.after) {
            (None, None) => return None,
            (None, Some(_)) => Effect::Created,
            (Some(_), None) => Effect::Removed,
            (Some(before), Some(after)) => self.edited.clone().unwrap_or_else(|| Effect::between(before, after)),
        };
        Some(Patch { object: self.object.clone(), effect })
    }
}

impl Context<'_> {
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
            self.record(target.clone(), Some(before.clone()), Some(after.clone()));
        }
        if before.has("metadata.finalizers") && deletion::is_finalized(&after) {
            self.remove(target);
        }
        Some(after)
    }

    /// Like [`Self::update`], at a cost that does not grow with the map at `path`, such as a Workflow's nodes. `change`
    /// sees only the entries that `keys` names, and may add others. Drop every handle to the object first, or it is copied.
    pub(crate) fn edit(&mut self, target: &ObjectRef, path: &str, keys: &[&str], change: impl FnOnce(&mut Value)) {
        let Some(map) = self.cluster.store.get_mut(target).filter(|object| object.at(path).is_object()) else {
            return drop(self.update(target, change));
        };
        let mut untouched = std::mem::take(map.slot(path).as_object_mut().unwrap_or(&mut Map::new()));
        map.set(path, keys.iter().filter_map(|key| untouched.remove_entry(*key)).collect::<Map<_, _>>());
        // The write stands alone, since it is made of parts of the object.
        self.positions.remove(target);
        self.update(target, change);
        let write = self.positions.remove(target).map(|position| &mut self.writes[position]);
        let write = write.filter(|write| write.after.is_some()).map(|write| {
            write.edited = write.patch().map(|patch| patch.effect);
            write.after = None;
            write
        });
        if let Some(object) = self.cluster.store.get_mut(target) {
            if let Value::Object(touched) = object.slot(path).take() {
                untouched.extend(touched);
            }
            object.set(path, untouched);
        }
        if let Some(write) = write {
            write.after = self.cluster.store.get(target).cloned();
        }
    }

    /// Stores an object with the uid, age, generation and status that it brings, as one from a dump does.
    pub(crate) fn restore(&mut self, object: Value) -> Result<Rc<Value>, CreateError> {
        let restored = self.cluster.store.restore(object)?;
        self.record(ObjectRef::of(&restored), None, Some(restored.clone()));
        Ok(restored)
    }

    pub(super) fn record(&mut self, object: ObjectRef, before: Option<Rc<Value>>, after: Option<Rc<Value>>) {
        // An object that is removed and made again is two writes, so that its dependents are collected.
        match self.positions.get(&object).and_then(|position| self.writes.get_mut(*position)) {
            Some(write) if write.after.is_some() => write.after = after,
            _ => {
                self.positions.insert(object.clone(), self.writes.len());
                self.writes.push(Write { object, before, after, edited: None });
            }
        }
    }
}
