//! What the generated methods call. There are thousands of those, so what searches a map is kept out of line.

use sai_lang::json::field;
use sai_lang::time::Time;
use serde_json::{Map, Value};

use super::View;

/// The entries of a value, which becomes an object if it was none.
pub(crate) fn entries_mut(value: &mut Value) -> &mut Map<String, Value> {
    if !value.is_object() {
        *value = Value::Object(Map::new());
    }
    value.as_object_mut().expect("it was just made an object")
}

/// The items of a value, which becomes a list if it was none.
pub(super) fn items_mut(value: &mut Value) -> &mut Vec<Value> {
    if !value.is_array() {
        *value = Value::Array(Vec::new());
    }
    value.as_array_mut().expect("it was just made a list")
}

#[inline(never)]
fn slot<'a>(value: &'a mut Value, key: &str) -> &'a mut Value {
    entries_mut(value).entry(key).or_insert(Value::Null)
}

#[inline(never)]
fn put(value: &mut Value, key: &str, inner: Value) {
    if !inner.is_null() {
        *slot(value, key) = inner;
    } else if let Some(entries) = value.as_object_mut() {
        entries.remove(key);
    }
}

impl<T> View<T> {
    pub(crate) fn value_at(&self, key: &str) -> &Value {
        field(&self.0, key)
    }

    pub(crate) fn view_at<U>(&self, key: &str) -> &View<U> {
        View::of(field(&self.0, key))
    }

    pub(crate) fn has_at(&self, key: &str) -> bool {
        !field(&self.0, key).is_null()
    }

    pub(crate) fn optional_text_at(&self, key: &str) -> Option<&str> {
        field(&self.0, key).as_str()
    }

    pub(crate) fn text_at(&self, key: &str) -> &str {
        field(&self.0, key).as_str().unwrap_or_default()
    }

    pub(crate) fn optional_flag_at(&self, key: &str) -> Option<bool> {
        field(&self.0, key).as_bool()
    }

    pub(crate) fn flag_at(&self, key: &str) -> bool {
        *field(&self.0, key) == true
    }

    pub(crate) fn int_at(&self, key: &str) -> Option<i64> {
        field(&self.0, key).as_i64()
    }

    pub(crate) fn time_at(&self, key: &str) -> Option<Time> {
        Time::parse(field(&self.0, key).as_str()?)
    }

    pub(crate) fn put_at(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        put(&mut self.0, key, value.into());
        self
    }

    pub(crate) fn remove_at(&mut self, key: &str) -> &mut Self {
        put(&mut self.0, key, Value::Null);
        self
    }

    pub(crate) fn value_slot(&mut self, key: &str) -> &mut Value {
        slot(&mut self.0, key)
    }

    pub(crate) fn map_slot<U>(&mut self, key: &str) -> &mut View<U> {
        let inner = slot(&mut self.0, key);
        entries_mut(inner);
        View::of_mut(inner)
    }

    pub(crate) fn list_slot<U>(&mut self, key: &str) -> &mut View<U> {
        let inner = slot(&mut self.0, key);
        items_mut(inner);
        View::of_mut(inner)
    }
}
