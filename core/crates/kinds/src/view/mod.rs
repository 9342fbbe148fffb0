//! What all typed views share. [`crate::views`] has the views themselves.

mod collections;
mod fields;
mod scalars;

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use bytemuck::TransparentWrapper;
use bytemuck::allocation::TransparentWrapperAlloc;
use serde_json::Value;

pub use collections::{List, Map, StringMap, Strings};
pub(crate) use fields::entries_mut;
pub use scalars::{IntOrString, Quantity, Raw, Text, omit_empty};

use crate::ObjectRef;
use crate::views::Object;

/// A JSON tree that is read and written as a `T`.
#[derive(TransparentWrapper)]
#[repr(transparent)]
#[transparent(Value)]
pub struct View<T>(Value, PhantomData<T>);

/// Marks the view of a whole object.
pub trait Kind {
    const NAME: &'static str;
}

impl<T> View<T> {
    /// An absent value, which writing a field turns into an object.
    pub fn new() -> Self {
        Self::wrap(Value::Null)
    }

    /// A new object, with what `fill` writes into it.
    pub fn build(fill: impl FnOnce(&mut Self)) -> Self {
        let mut view = Self::wrap(Value::Object(serde_json::Map::new()));
        fill(&mut view);
        view
    }

    pub fn of(value: &Value) -> &Self {
        Self::wrap_ref(value)
    }

    pub fn of_mut(value: &mut Value) -> &mut Self {
        Self::wrap_mut(value)
    }

    /// For an object as the store hands it out.
    pub fn shared(value: Rc<Value>) -> Rc<Self> {
        Self::wrap_rc(value)
    }

    /// The view of a field that is not there.
    pub fn absent<'a>() -> &'a Self {
        Self::of(&Value::Null)
    }

    pub fn json(&self) -> &Value {
        &self.0
    }

    pub fn json_mut(&mut self) -> &mut Value {
        &mut self.0
    }

    pub fn into_json(self) -> Value {
        self.0
    }

    pub fn exists(&self) -> bool {
        !self.0.is_null()
    }

    pub fn present(&self) -> Option<&Self> {
        self.exists().then_some(self)
    }
}

impl<T: Kind> View<T> {
    pub const KIND: &'static str = T::NAME;

    /// The view of an object that is of this kind and API group.
    pub fn cast(object: &Value) -> Option<&Self> {
        crate::spec_of(object).filter(|spec| spec.name == T::NAME).map(|_| Self::of(object))
    }

    /// A new object. Where the name is empty, the writer goes on to set `generateName`.
    pub fn named(namespace: &str, name: &str) -> Self {
        Self::build(|view| {
            let object = Object::of_mut(view.json_mut());
            object.set_api_version(crate::named(T::NAME).map(crate::KindSpec::api_version)).set_kind(T::NAME);
            object.metadata_mut().set_namespace(omit_empty(namespace)).set_name(omit_empty(name));
        })
    }

    pub fn address(namespace: &str, name: &str) -> ObjectRef {
        ObjectRef::new(T::NAME, namespace, name)
    }
}

impl<T> Default for View<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for View<T> {
    fn clone(&self) -> Self {
        Self::wrap(self.0.clone())
    }
}

impl<T> PartialEq for View<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for View<T> {}

impl<T> fmt::Debug for View<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, out)
    }
}

impl<T> From<Value> for View<T> {
    fn from(value: Value) -> Self {
        Self::wrap(value)
    }
}

impl<T> From<&View<T>> for View<T> {
    fn from(view: &Self) -> Self {
        view.clone()
    }
}

impl<T> From<Option<View<T>>> for View<T> {
    fn from(view: Option<Self>) -> Self {
        view.unwrap_or_default()
    }
}

impl<T> From<View<T>> for Value {
    fn from(view: View<T>) -> Self {
        view.0
    }
}

impl<T> From<&View<T>> for Value {
    fn from(view: &View<T>) -> Self {
        view.0.clone()
    }
}
