//! Reading and writing JSON trees by field path.
//!
//! A path is written as `spec.containers[0].image`. A key that holds a dot or a bracket is quoted:
//! `metadata.annotations["rollout.argoproj.io/revision"]`.

mod key;

use serde_json::{Map, Value};

pub use self::key::field;
use crate::time::Time;

static NULL: Value = Value::Null;

#[derive(Clone, Copy)]
enum Segment<'a> {
    Key(&'a str),
    Index(usize),
}

/// Splits off the first segment of a path.
fn first_segment(path: &str) -> Option<(Segment<'_>, &str)> {
    let path = path.strip_prefix('.').unwrap_or(path);
    if let Some(bracketed) = path.strip_prefix('[').and_then(bracketed_segment) {
        return Some(bracketed);
    }
    let end = path.bytes().skip(1).position(|byte| byte == b'.' || byte == b'[').map_or(path.len(), |at| at + 1);
    (!path.is_empty()).then(|| (Segment::Key(&path[..end]), &path[end..]))
}

/// The same for what follows a `[`.
fn bracketed_segment(inner: &str) -> Option<(Segment<'_>, &str)> {
    if let Some((key, rest)) = inner.strip_prefix('"').and_then(|quoted| quoted.split_once("\"]")) {
        return Some((Segment::Key(key), rest));
    }
    let (index, rest) = inner.split_once(']')?;
    Some((index.parse().map_or(Segment::Key(index), Segment::Index), rest))
}

/// The path of a map's entry.
pub fn child_path(parent: &str, key: &str) -> String {
    let mut path = String::with_capacity(parent.len() + key.len() + 1);
    path.push_str(parent);
    push_key(&mut path, key);
    path
}

/// Turns the path of a map into that of its entry.
pub fn push_key(path: &mut String, key: &str) {
    if key.is_empty() || key.bytes().any(|byte| matches!(byte, b'.' | b'[' | b']')) {
        return path.extend(["[\"", key, "\"]"]);
    }
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}

/// The path of a list's item.
pub fn item_path(parent: &str, index: usize) -> String {
    format!("{parent}[{index}]")
}

/// Whether `inner` is `outer` or lies below it.
pub fn path_covers(outer: &str, inner: &str) -> bool {
    outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// Whether a value is one that Kubernetes leaves out: null, `0`, `false`, `""`, `[]` or `{}`.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.is_empty(),
    }
}

/// A string as it is, null as nothing, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A JSON text with the characters escaped that Go's `json.Marshal` escapes for HTML's sake.
pub fn escaped_as_go(json: &str) -> String {
    ['<', '>', '&', '\u{2028}', '\u{2029}']
        .into_iter()
        .fold(json.to_owned(), |text, character| text.replace(character, &format!("\\u{:04x}", u32::from(character))))
}

/// Builds a map in far less code than `json!` expands to. Null entries are left out.
pub fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    fn build(entries: &mut [(&str, Value)]) -> Value {
        let mut map = Map::new();
        for (key, value) in entries.iter_mut().filter(|(_, value)| !value.is_null()) {
            map.insert((*key).to_owned(), value.take());
        }
        Value::Object(map)
    }
    build(&mut { entries })
}

/// Applies a JSON merge patch (RFC 7386): maps merge, null removes, anything else replaces.
pub fn merge_patch(target: &mut Value, patch: &Value) {
    let Value::Object(entries) = patch else {
        *target = patch.clone();
        return;
    };
    if !target.is_object() {
        *target = Value::Object(Map::new());
    }
    let Value::Object(map) = target else { return };
    for (key, value) in entries {
        if value.is_null() {
            map.remove(key);
        } else {
            merge_patch(map.entry(key).or_insert(Value::Null), value);
        }
    }
}

/// Accessors that never fail: what is absent or of another type reads as empty.
pub trait Json {
    /// The value at a path, or null.
    fn at(&self, path: &str) -> &Value;
    /// The value at a path, made (as null, with the maps on its way) if absent. An index past a list's end appends.
    fn slot(&mut self, path: &str) -> &mut Value;
    /// Removes the value at a path and returns it.
    fn unset(&mut self, path: &str) -> Option<Value>;

    fn set(&mut self, path: &str, value: impl Into<Value>) {
        *self.slot(path) = value.into();
    }
    /// Sets a value, or removes the field when the value is empty, as Go's `omitempty` does.
    fn set_or_unset(&mut self, path: &str, value: impl Into<Value>) {
        match value.into() {
            value if is_empty(&value) => drop(self.unset(path)),
            value => *self.slot(path) = value,
        }
    }
    /// Appends to the list at a path.
    fn push(&mut self, path: &str, value: Value) {
        match self.slot(path) {
            Value::Array(items) => items.push(value),
            other => *other = Value::Array(vec![value]),
        }
    }
    fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }
    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }
    fn int(&self, path: &str) -> Option<i64> {
        self.at(path).as_i64()
    }
    fn flag(&self, path: &str) -> bool {
        self.at(path).as_bool().unwrap_or_default()
    }
    fn time(&self, path: &str) -> Option<Time> {
        Time::parse(self.text(path))
    }
    fn items(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }
    fn entries(&self, path: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.at(path).as_object().into_iter().flatten()
    }
    fn kind(&self) -> &str {
        field(self.at(""), "kind").as_str().unwrap_or_default()
    }
    fn name(&self) -> &str {
        metadata_text(self.at(""), "name")
    }
    fn namespace(&self) -> &str {
        metadata_text(self.at(""), "namespace")
    }
    fn uid(&self) -> &str {
        metadata_text(self.at(""), "uid")
    }
    fn label(&self, key: &str) -> Option<&str> {
        self.at("metadata.labels").get(key)?.as_str()
    }
    fn annotation(&self, key: &str) -> Option<&str> {
        self.at("metadata.annotations").get(key)?.as_str()
    }
    fn set_label(&mut self, key: &str, value: &str) {
        self.set(&child_path("metadata.labels", key), value);
    }
    fn set_annotation(&mut self, key: &str, value: &str) {
        self.set(&child_path("metadata.annotations", key), value);
    }
    fn unset_annotation(&mut self, key: &str) {
        self.unset(&child_path("metadata.annotations", key));
    }
    fn created_at(&self) -> Time {
        self.time("metadata.creationTimestamp").unwrap_or_default()
    }
    fn is_terminating(&self) -> bool {
        self.has("metadata.deletionTimestamp")
    }
    /// The entry of `status.conditions` with this type, or null.
    fn condition(&self, kind: &str) -> &Value {
        self.items("status.conditions").iter().find(|condition| condition.text("type") == kind).unwrap_or(&NULL)
    }
}

/// These are asked for so often that reading their paths would show.
fn metadata_text<'a>(object: &'a Value, key: &str) -> &'a str {
    field(field(object, "metadata"), key).as_str().unwrap_or_default()
}

impl Json for Value {
    #[inline(never)]
    fn at(&self, mut path: &str) -> &Value {
        let mut here = self;
        while let Some((segment, rest)) = first_segment(path) {
            here = match segment {
                Segment::Key(key) => field(here, key),
                Segment::Index(index) => &here[index],
            };
            if here.is_null() {
                break;
            }
            path = rest;
        }
        here
    }

    fn slot(&mut self, path: &str) -> &mut Value {
        let Some((segment, rest)) = first_segment(path) else { return self };
        match segment {
            Segment::Key(key) => {
                if !self.is_object() {
                    *self = Value::Object(Map::new());
                }
                self[key].slot(rest)
            }
            Segment::Index(index) => {
                let length = self.items("").len();
                if index >= length {
                    self.push("", Value::Null);
                }
                self[index.min(length)].slot(rest)
            }
        }
    }

    fn unset(&mut self, path: &str) -> Option<Value> {
        match (first_segment(path)?, self) {
            ((Segment::Key(key), ""), Value::Object(map)) => map.remove(key),
            ((Segment::Index(index), ""), Value::Array(items)) => (index < items.len()).then(|| items.remove(index)),
            ((Segment::Key(key), rest), parent) => parent.get_mut(key)?.unset(rest),
            ((Segment::Index(index), rest), parent) => parent.get_mut(index)?.unset(rest),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn paths_reach_list_items_and_dotted_keys() {
        let mut value = Value::Null;
        value.set("spec.containers[0].image", "web:v1");
        value.set_annotation("a.io/판", "2");
        assert_eq!(value["spec"], json!({"containers": [{"image": "web:v1"}]}));
        assert_eq!(value.text("metadata.annotations[\"a.io/판\"]"), "2");
        assert_eq!(value.unset("spec.containers[0].image"), Some(json!("web:v1")));
        assert!(!value.has("spec.containers[3].image") && !value.has("한글.키"));
    }

    #[test]
    fn a_path_covers_whole_segments_only() {
        assert!(path_covers("spec.steps", "spec.steps[1].pause"));
        assert!(!path_covers("spec.step", "spec.steps"));
    }
}
