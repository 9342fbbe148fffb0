//! What objects of all kinds share. Each kind's view has these methods too.

use sai_lang::time::Time;

use crate::ObjectRef;
use crate::views::{Condition, LabelSelector, List, Object, OwnerReference, StringMap};

impl Object {
    pub fn name(&self) -> &str {
        self.metadata().name()
    }

    pub fn namespace(&self) -> &str {
        self.metadata().namespace()
    }

    pub fn uid(&self) -> &str {
        self.metadata().uid()
    }

    /// Whether the API server is to make up its name, from `generateName`.
    pub fn wants_generated_name(&self) -> bool {
        self.name().is_empty() && self.metadata().has_generate_name()
    }

    /// The API group, which is empty for the core group.
    pub fn group(&self) -> &str {
        crate::served::split(self.api_version()).0
    }

    pub fn reference(&self) -> ObjectRef {
        ObjectRef::of(self.json())
    }

    pub fn labels(&self) -> &StringMap {
        self.metadata().labels()
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels().get(key)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata().annotations().get(key)
    }

    pub fn set_label(&mut self, key: &str, value: impl Into<String>) {
        self.metadata_mut().labels_mut().insert(key, value);
    }

    pub fn set_annotation(&mut self, key: &str, value: impl Into<String>) {
        self.metadata_mut().annotations_mut().insert(key, value);
    }

    pub fn unset_label(&mut self, key: &str) {
        if self.labels().contains_key(key) {
            self.metadata_mut().labels_mut().remove(key);
        }
    }

    pub fn unset_annotation(&mut self, key: &str) {
        if self.metadata().annotations().contains_key(key) {
            self.metadata_mut().annotations_mut().remove(key);
        }
    }

    pub fn created_at(&self) -> Time {
        self.metadata().creation_timestamp().unwrap_or_default()
    }

    pub fn is_terminating(&self) -> bool {
        self.metadata().has_deletion_timestamp()
    }

    /// The owner that controls it.
    pub fn controller(&self) -> Option<&OwnerReference> {
        self.metadata().owner_references().iter().find(|owner| owner.controller())
    }

    pub fn is_controlled_by(&self, owner: &Object) -> bool {
        self.controller().is_some_and(|controller| controller.uid() == owner.uid())
    }

    /// Makes `owner` its one owner.
    pub fn set_controller(&mut self, owner: &Object) {
        self.metadata_mut().set_owner_references(crate::owner_references(owner.json()));
    }
}

impl Condition {
    pub fn is_true(&self) -> bool {
        self.status() == "True"
    }
}

impl List<Condition> {
    /// The condition of this type, which reads as empty if there is none.
    pub fn of_type(&self, name: &str) -> &Condition {
        self.iter().find(|condition| condition.type_() == name).unwrap_or(Condition::absent())
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.of_type(name).is_true()
    }
}

impl LabelSelector {
    pub fn selects(&self, labels: &StringMap) -> bool {
        crate::selector::selects(self.json(), labels.json())
    }
}
