//! Reading and writing maps whose keys hold dots, such as labels and annotations, on objects of any shape.

use sai_lang::json::{Json, child_path};
use serde_json::Value;

pub(super) const LABELS: &str = "metadata.labels";
pub(super) const ANNOTATIONS: &str = "metadata.annotations";

pub(super) fn entry<'a>(object: &'a Value, path: &str, key: &str) -> &'a str {
    object.at(path).get(key).and_then(Value::as_str).unwrap_or_default()
}

pub(super) fn entries<'a>(object: &'a Value, path: &str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let fields = object.at(path).as_object().into_iter().flatten();
    fields.map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default()))
}

fn at_mut<'a>(object: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.').try_fold(object, |value, key| value.get_mut(key))
}

pub(super) fn set_entry(object: &mut Value, path: &str, key: &str, value: &str) {
    object.set(&child_path(path, key), value);
}

pub(super) fn copy_entries(object: &mut Value, path: &str, source: &Value, source_path: &str) {
    for (key, value) in entries(source, source_path) {
        set_entry(object, path, key, value);
    }
}

pub(super) fn remove_entry(object: &mut Value, path: &str, key: &str) {
    if let Some(Value::Object(fields)) = at_mut(object, path)
        && fields.remove(key).is_some()
        && fields.is_empty()
    {
        object.unset(path);
    }
}

pub(super) fn items_mut<'a>(object: &'a mut Value, path: &str) -> &'a mut [Value] {
    at_mut(object, path).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}
