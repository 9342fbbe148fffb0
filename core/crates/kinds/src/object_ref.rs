//! The address of an object, and the ownership links between objects.

use std::fmt;

use sai_lang::json::{Json, object};
use serde_json::Value;

/// Names one object. A cluster-scoped object has an empty namespace. Displays as `Kind/name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectRef {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl ObjectRef {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn of(object: &Value) -> Self {
        Self::new(object.kind(), object.namespace(), object.name())
    }

    /// Another object in the same namespace.
    pub fn sibling(&self, kind: &str, name: &str) -> Self {
        Self::new(kind, &self.namespace, name)
    }

    /// The object that controls this one, going by its `ownerReferences`.
    pub fn controller_of(object: &Value) -> Option<Self> {
        let owner = controller_reference(object)?;
        Some(Self::new(owner.kind(), object.namespace(), owner.text("name")))
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.kind, self.name)
    }
}

fn controller_reference(object: &Value) -> Option<&Value> {
    object.items("metadata.ownerReferences").iter().find(|owner| owner.flag("controller"))
}

/// Whether `owner`, and not an earlier object of its name, controls `object`.
pub fn is_controlled_by(object: &Value, owner: &Value) -> bool {
    controller_reference(object).is_some_and(|reference| reference.text("uid") == owner.uid())
}

/// The value of `metadata.ownerReferences` for an object that `owner` controls.
pub fn owner_references(owner: &Value) -> Value {
    Value::Array(vec![object([
        ("apiVersion", owner.text("apiVersion").into()),
        ("kind", owner.kind().into()),
        ("name", owner.name().into()),
        ("uid", owner.uid().into()),
        ("controller", true.into()),
        ("blockOwnerDeletion", true.into()),
    ])])
}
