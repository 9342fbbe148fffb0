//! The ways in which a change is combined with a live object.

use serde_json::{Map, Value};

use super::schema::Schema;
use crate::json::Json;
use crate::limits;

/// What `kubectl apply` makes of `live`: fields that `applied` had and `wanted` lacks go, the fields of `wanted` are
/// set, and all others stay. With a schema, which only built-in kinds have here, keyed lists merge item by item.
/// Without one a list is replaced whole, and so loses what a controller wrote into it.
pub(crate) fn three_way(applied: &Value, wanted: &Value, live: &Value, schema: Option<&'static Schema>) -> Value {
    match (wanted, schema.and_then(merge_key)) {
        (Value::Object(entries), _) => {
            let mut merged = live.as_object().cloned().unwrap_or_default();
            merged.retain(|key, _| applied.get(key).is_none() || entries.contains_key(key));
            for (key, value) in entries {
                if !value.is_null() && value.text("$patch") != "delete" && key != "$patch" {
                    let inner = schema.and_then(|schema| schema.root_child(key));
                    let live = if value.text("$patch") == "replace" { &Value::Null } else { &live[key] };
                    merged.insert(key.clone(), three_way(&applied[key], value, live, inner));
                } else if applied.get(key) != Some(value) {
                    merged.remove(key);
                }
            }
            Value::Object(merged)
        }
        (Value::Array(items), Some(key))
            if items.len().max(live.items("").len()) <= limits::KEYED_ITEMS
                && items.iter().all(|item| item.has(key)) =>
        {
            let element = schema.map(Schema::element);
            let kept = items.iter().filter(|item| item.text("$patch") != "delete");
            let mut merged: Vec<_> =
                kept.map(|item| three_way(twin(applied, key, item), item, twin(live, key, item), element)).collect();
            // What others added stays before the item that it stood before, and otherwise comes last.
            let old = live.items("");
            for (index, item) in old.iter().enumerate() {
                if twin(wanted, key, item).is_null() && twin(applied, key, item).is_null() {
                    let next = old[index..].iter().find(|later| !twin(wanted, key, later).is_null());
                    let place = next.and_then(|next| merged.iter().position(|other| other[key] == next[key]));
                    merged.insert(place.unwrap_or(merged.len()), item.clone());
                }
            }
            Value::Array(merged)
        }
        _ => wanted.clone(),
    }
}

fn merge_key(schema: &Schema) -> Option<&'static str> {
    schema.choices("keys").first().copied()
}

fn twin<'a>(list: &'a Value, key: &str, item: &Value) -> &'a Value {
    list.items("").iter().find(|other| other[key] == item[key]).unwrap_or(&Value::Null)
}

/// Applies a JSON patch (RFC 6902). An error gives the index of the operation that does not fit.
pub(crate) fn json_patch(target: &mut Value, operations: &[Value]) -> Result<(), usize> {
    let mut copies = 0;
    for (index, operation) in operations.iter().enumerate() {
        // Each copy can double the object.
        copies += usize::from(operation.text("op") == "copy");
        let fits = copies <= limits::PATCH_COPIES && operate(target, operation).is_some();
        if !fits || crate::yaml::depth(target) > limits::YAML_DEPTH {
            return Err(index);
        }
    }
    Ok(())
}

fn operate(target: &mut Value, operation: &Value) -> Option<()> {
    let (path, from) = (operation.get("path")?.as_str()?, operation.text("from"));
    let value = match operation.text("op") {
        "test" => return (target.pointer(path)? == operation.get("value")?).then_some(()),
        "remove" => return take(target, path).map(drop),
        "add" => operation.get("value")?.clone(),
        "replace" => take(target, path).and(operation.get("value"))?.clone(),
        "move" => take(target, from)?,
        "copy" => target.pointer(from)?.clone(),
        _ => return None,
    };
    match parent(target, path)? {
        (Value::Object(map), key) => drop(map.insert(key, value)),
        (Value::Array(items), key) if key == "-" => items.push(value),
        (Value::Array(items), key) => items.insert(key.parse().ok().filter(|index| *index <= items.len())?, value),
        _ => return None,
    }
    Some(())
}

fn take(target: &mut Value, path: &str) -> Option<Value> {
    match parent(target, path)? {
        (Value::Object(map), key) => Map::remove(map, &key),
        (Value::Array(items), key) => Some(items.remove(key.parse().ok().filter(|index| *index < items.len())?)),
        _ => None,
    }
}

fn parent<'a>(target: &'a mut Value, path: &str) -> Option<(&'a mut Value, String)> {
    let (parent, key) = path.rsplit_once('/')?;
    Some((target.pointer_mut(parent)?, key.replace("~1", "/").replace("~0", "~")))
}
