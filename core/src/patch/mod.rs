//! What a step did to one object, field by field.

mod texts;

use sai_kinds::ObjectRef;
use sai_lang::json::{child_path, field, item_path, path_covers};
use serde_json::Value;

pub(crate) use texts::Texts;

#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub object: ObjectRef,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Created,
    Changed(Changes),
    Removed,
}

/// Kept as text, which takes a tenth of the memory of the trees: for each change its path, both values, and a mark if it shifts a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Changes(Texts);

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
        let mut texts = Texts::default();
        descend("", before, after, &mut |path, from, to, shifts_list| {
            if path != "metadata.resourceVersion" {
                texts.push(path);
                texts.push_json(from);
                texts.push_json(to);
                texts.push(if shifts_list { "^" } else { "" });
            }
        });
        texts.shrink_to_fit();
        Effect::Changed(Changes(texts))
    }
}

impl Patch {
    /// Whether it changed this field, or one inside it.
    pub fn touches(&self, path: &str) -> bool {
        self.paths().any(|(changed, _)| path_covers(path, changed))
    }

    /// The path of each change, and its [`Change::shifts_list`]. Far cheaper than [`Self::changes`].
    pub fn paths(&self) -> impl Iterator<Item = (&str, bool)> {
        self.rows().map(|[path, _, _, mark]| (path, !mark.is_empty()))
    }

    /// The changed fields of an object that was there before and after.
    pub fn changes(&self) -> Vec<Change> {
        let value = |json| serde_json::from_str(json).unwrap_or_default();
        let change = |[path, from, to, mark]: [_; 4]| Change {
            path: String::from(path),
            from: value(from),
            to: value(to),
            shifts_list: !mark.is_empty(),
        };
        self.rows().map(change).collect()
    }

    fn rows(&self) -> impl Iterator<Item = [&str; 4]> {
        let texts = if let Effect::Changed(Changes(texts)) = &self.effect { Some(texts) } else { None };
        texts.into_iter().flat_map(Texts::rows)
    }
}

/// The smallest subtrees in which two trees differ.
pub fn diff(from: &Value, to: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    if from != to {
        descend("", from, to, &mut |path, from, to, shifts_list| {
            changes.push(Change { path: path.to_owned(), from: from.clone(), to: to.clone(), shifts_list });
        });
    }
    changes
}

/// `found` gets the fields of each [`Change`].
fn descend(path: &str, from: &Value, to: &Value, found: &mut dyn FnMut(&str, &Value, &Value, bool)) {
    match (from, to) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, to) in new.iter().filter(|(key, to)| field(from, key) != *to) {
                descend(&child_path(path, key), field(from, key), to, found);
            }
            for (key, from) in old.iter().filter(|(key, from)| !new.contains_key(*key) && !from.is_null()) {
                found(&child_path(path, key), from, &Value::Null, false);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            // A sliding window, such as the last ten measurements, is one removal and one addition, not ten edits.
            let old = match old.split_first() {
                Some((first, rest)) if rest.len() > 1 && new.starts_with(rest) && !new.starts_with(old) => {
                    found(&item_path(path, 0), first, &Value::Null, true);
                    rest
                }
                _ => old,
            };
            for index in 0..old.len().max(new.len()) {
                let (from, to) = (old.get(index).unwrap_or(&Value::Null), new.get(index).unwrap_or(&Value::Null));
                if from != to {
                    descend(&item_path(path, index), from, to, found);
                }
            }
        }
        _ => found(path, from, to, false),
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
    fn a_patch_gives_back_the_changes_that_it_was_made_of() {
        let from = json!({"가": {"x\u{0}y": 0.1}, "list": [1, 2, 3], "gone": {"a": ""}});
        let to = json!({"가": {"x\u{0}y": "ÿ\n"}, "list": [2, 3, 4], "new": []});
        let patch = Patch { object: ObjectRef::default(), effect: Effect::between(&from, &to) };
        assert_eq!(patch.changes(), diff(&from, &to));
        assert_eq!(patch.changes().len(), 5);
    }

    #[test]
    fn a_sliding_window_is_two_changes() {
        assert_eq!(paths(json!({"m": [1, 2, 3, 4]}), json!({"m": [2, 3, 4, 5]})), ["m[0]", "m[3]"]);
    }
}
