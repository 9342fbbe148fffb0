//! What a step did to one object, field by field.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::{child_path, item_path, path_covers};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub object: ObjectRef,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Created(Rc<Value>),
    Changed(Vec<Change>),
    Removed,
}

/// One field, from what to what. Null stands for absent.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: String,
    pub from: Value,
    pub to: Value,
    /// This was a list's first item, and the rest moved up by one.
    pub shifts_list: bool,
}

impl Effect {
    pub(crate) fn between(before: &Value, after: &Value) -> Effect {
        let mut changes = diff(before, after);
        changes.retain(|change| change.path != "metadata.resourceVersion");
        changes.shrink_to_fit();
        Effect::Changed(changes)
    }
}

impl Patch {
    /// Whether it changed this field, or one inside it.
    pub fn touches(&self, path: &str) -> bool {
        self.changes().iter().any(|change| path_covers(path, &change.path))
    }

    /// The changed fields of an object that was there before and after.
    pub fn changes(&self) -> &[Change] {
        match &self.effect {
            Effect::Changed(changes) => changes,
            Effect::Created(_) | Effect::Removed => &[],
        }
    }
}

/// The smallest subtrees in which two trees differ.
pub fn diff(from: &Value, to: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    if from != to {
        descend(String::new(), from, to, &mut changes);
    }
    changes
}

fn descend(path: String, from: &Value, to: &Value, changes: &mut Vec<Change>) {
    match (from, to) {
        (Value::Object(old), Value::Object(new)) => {
            for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
                if from[key] != to[key] {
                    descend(child_path(&path, key), &from[key], &to[key], changes);
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            // A sliding window, such as the last ten measurements, is one removal and one addition, not ten edits.
            let old = match old.split_first() {
                Some((first, rest)) if rest.len() > 1 && new.starts_with(rest) && !new.starts_with(old) => {
                    changes.push(Change {
                        path: item_path(&path, 0),
                        from: first.clone(),
                        to: Value::Null,
                        shifts_list: true,
                    });
                    rest
                }
                _ => old,
            };
            for index in 0..old.len().max(new.len()) {
                let (from, to) = (old.get(index).unwrap_or(&Value::Null), new.get(index).unwrap_or(&Value::Null));
                if from != to {
                    descend(item_path(&path, index), from, to, changes);
                }
            }
        }
        _ => changes.push(Change { path, from: from.clone(), to: to.clone(), shifts_list: false }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn paths(from: Value, to: Value) -> Vec<String> {
        diff(&from, &to).into_iter().map(|change| change.path).collect()
    }

    #[test]
    fn names_each_changed_added_and_removed_field() {
        let (from, to) = (json!({"a": {"b.c": 1, "d": [1]}, "gone": 1}), json!({"a": {"b.c": 2, "d": [1, 2]}}));
        assert_eq!(paths(from, to), ["a[\"b.c\"]", "a.d[1]", "gone"]);
    }

    #[test]
    fn a_sliding_window_is_two_changes() {
        assert_eq!(paths(json!({"m": [1, 2, 3, 4]}), json!({"m": [2, 3, 4, 5]})), ["m[0]", "m[3]"]);
    }
}
