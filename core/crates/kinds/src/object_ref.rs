//! The address of an object, and the ownership links between objects.

use std::fmt;

use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::served;
use crate::views::Object;

/// Names one object. A cluster-scoped object has an empty namespace. Displays as `Kind/name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectRef {
    /// A [`served::kind_key`], which tells API groups apart: App Mesh's is `VirtualService.appmesh.k8s.aws`.
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl ObjectRef {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn of(object: &Value) -> Self {
        let metadata = Object::of(object).metadata();
        Self::new(&served::kind_key(object), metadata.namespace(), metadata.name())
    }

    /// What an entry of `ownerReferences`, or any reference with `apiVersion`, `kind` and `name`, names from a namespace.
    pub fn named_by(reference: &Value, namespace: &str) -> Self {
        let kind = served::kind_key(reference);
        Self::new(&kind, if served::is_namespaced(&kind) { namespace } else { "" }, reference.text("name"))
    }

    /// The kind as its manifest spells it.
    pub fn kind_name(&self) -> &str {
        served::split_key(&self.kind).0
    }

    /// Another object in the same namespace.
    pub fn sibling(&self, kind: &str, name: &str) -> Self {
        Self::new(kind, &self.namespace, name)
    }

    /// The object that controls this one, going by its `ownerReferences`.
    pub fn controller_of(object: &Value) -> Option<Self> {
        Some(Self::named_by(Object::of(object).controller()?.json(), object.namespace()))
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.kind, self.name)
    }
}

/// Whether `owner`, and not an earlier object of its name, controls `object`.
pub fn is_controlled_by(object: &Value, owner: &Value) -> bool {
    Object::of(object).is_controlled_by(Object::of(owner))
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
