//! Creating and changing objects, and the record of it that watches and patches are made from.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::admission::{self, Refusal};
use sai_kinds::views::{Kind, Object, View};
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

    /// [`Self::changed`], for the part of a typed view that `read` picks.
    pub(crate) fn changes<K, Part: PartialEq>(&self, read: impl Fn(&View<K>) -> &Part) -> bool {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => read(View::of(before)) != read(View::of(after)),
            _ => true,
        }
    }

    /// The object's controller, if that is of this kind.
    pub(crate) fn owner(&self, kind: &str) -> Option<ObjectRef> {
        let object = Object::of(self.latest());
        let reference = object.controller().filter(|reference| reference.kind() == kind)?;
        Some(ObjectRef::named_by(reference.json(), object.namespace())).filter(|owner| owner.kind == kind)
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
    /// Stores a new object, with the API server's defaults, if it passes the same checks as a user's. The caller gives
    /// `apiVersion`, `kind`, the namespace, and a name or `generateName`.
    pub(crate) fn create(&mut self, object: impl Into<Value>) -> Result<Rc<Value>, CreateError> {
        let admitted = admission::controller_create(object.into(), self.store());
        let admitted = admitted.map_err(|refusal| CreateError::Refused(self.refused(refusal)))?;
        self.create_admitted(admitted)
    }

    /// What only one of the simulator's bounds refuses, a cluster might have stored. So the writer is held.
    fn refused(&mut self, refusal: Refusal) -> Box<Refusal> {
        if refusal.is_bound() {
            self.hold(Notice::limit(refusal.korean()));
        }
        Box::new(refusal)
    }

    pub(super) fn create_admitted(&mut self, object: Value) -> Result<Rc<Value>, CreateError> {
        self.admit_surroundings(&object).map_err(CreateError::Refused)?;
        let created = self.cluster.store.create(object, self.cluster.now);
        match &created {
            Ok(object) => self.record(ObjectRef::of(object), None, Some(object.clone())),
            Err(CreateError::Full) => self.hold(Notice::limit(crate::korean::cluster::store_full())),
            Err(_) => {}
        }
        created
    }

    /// Changes an object and returns it, or `None` if there is none. Changing nothing writes nothing. A change that
    /// admission refuses is `None` too, and leaves a warning event: use [`Self::try_replace`] to handle it instead.
    pub(crate) fn update(&mut self, target: &ObjectRef, change: impl FnOnce(&mut Value)) -> Option<Rc<Value>> {
        let mut object = Value::clone(self.store().get(target)?);
        change(&mut object);
        self.replace(target, object)
    }

    /// Like [`Self::update`], for a caller that has made its own changed copy.
    pub(crate) fn replace(&mut self, target: &ObjectRef, object: impl Into<Value>) -> Option<Rc<Value>> {
        self.try_replace(target, object).unwrap_or_else(|refusal| {
            self.warning(target, "FailedUpdate", refusal.to_string());
            None
        })
    }

    pub(crate) fn try_replace(
        &mut self,
        target: &ObjectRef,
        object: impl Into<Value>,
    ) -> Result<Option<Rc<Value>>, Box<Refusal>> {
        let Some(live) = self.store().get(target) else { return Ok(None) };
        let admitted = admission::controller_update(live, object.into()).map_err(|refusal| self.refused(refusal))?;
        Ok(self.replace_admitted(target, admitted))
    }

    /// [`Self::get`] as a typed view.
    pub(crate) fn read<K: Kind>(&self, target: &ObjectRef) -> Option<Rc<View<K>>> {
        self.get(target).filter(|_| target.kind == K::NAME).map(View::shared)
    }

    /// [`Self::update`] through a typed view.
    pub(crate) fn modify<K: Kind>(
        &mut self,
        target: &ObjectRef,
        change: impl FnOnce(&mut View<K>),
    ) -> Option<Rc<View<K>>> {
        debug_assert_eq!(target.kind, K::NAME);
        self.update(target, |object| change(View::of_mut(object))).map(View::shared)
    }

    pub(super) fn replace_admitted(&mut self, target: &ObjectRef, object: Value) -> Option<Rc<Value>> {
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
        let mut write = write.filter(|write| write.after.is_some());
        if let Some(write) = &mut write {
            write.edited = write.patch().map(|patch| patch.effect);
            write.after = None;
        }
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
