//! The ways in which a change is combined with a live object.

use std::collections::{BTreeMap, VecDeque};

use json_patch::PatchOperation;
use sai_lang::allowance::Allowance;
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::Value;

use crate::limits;
use sai_kinds::schema::Schema;

/// What `kubectl apply` makes of `live`: fields that `applied` had and `wanted` lacks go, the fields of `wanted` are
/// set, and all others stay. With a schema, which only built-in kinds have here, keyed lists merge item by item.
/// Without one a list is replaced whole, and so loses what a controller wrote into it.
pub(crate) fn three_way(applied: &Value, wanted: &Value, live: &Value, schema: Option<&'static Schema>) -> Value {
    match (wanted, schema.and_then(merge_key)) {
        (Value::Object(entries), _) => {
            let mut merged = live.as_object().cloned().unwrap_or_default();
            merged.retain(|key, _| applied.get(key).is_none() || entries.contains_key(key));
            if let Some(Value::Array(kept)) = entries.get("$retainKeys") {
                merged.retain(|key, _| kept.iter().any(|name| name.as_str() == Some(key.as_str())));
            }
            for (key, value) in entries.iter().filter(|(key, _)| *key != "$retainKeys") {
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
        (Value::Array(items), Some(_)) if items.iter().any(is_replace_directive) => {
            items.iter().filter(|item| !is_replace_directive(item)).cloned().collect()
        }
        (Value::Array(items), Some(key)) if items.iter().all(|item| item.has(key)) => {
            merge_by_key(applied.items(""), items, live.items(""), key, schema.map(Schema::element)).into()
        }
        _ => wanted.clone(),
    }
}

fn merge_key(schema: &Schema) -> Option<&'static str> {
    schema.choices("keys").first().copied()
}

fn is_replace_directive(item: &Value) -> bool {
    item.text("$patch") == "replace" && item.entries("").count() == 1
}

/// The positions of a list's items by their key. Of several with one key, each is paired once, in order.
fn positions(items: &[Value], key: &str) -> BTreeMap<String, VecDeque<usize>> {
    let mut positions: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
    for (position, item) in items.iter().enumerate() {
        positions.entry(item[key].to_string()).or_default().push_back(position);
    }
    positions
}

fn merge_by_key(
    applied: &[Value],
    wanted: &[Value],
    live: &[Value],
    key: &str,
    element: Option<&'static Schema>,
) -> Vec<Value> {
    let (mut in_applied, mut in_live) = (positions(applied, key), positions(live, key));
    // For each live item that is wanted, where it is wanted.
    let mut places = vec![None; live.len()];
    let mut merged = Vec::new();
    for (place, item) in wanted.iter().enumerate() {
        let identity = item[key].to_string();
        let [was, is] =
            [&mut in_applied, &mut in_live].map(|list| list.get_mut(&identity).and_then(VecDeque::pop_front));
        if let Some(position) = is {
            places[position] = Some(place);
        }
        let (was, is) = (was.map_or(&Value::Null, |at| &applied[at]), is.map_or(&Value::Null, |at| &live[at]));
        merged.push((item.text("$patch") != "delete").then(|| three_way(was, item, is, element)));
    }
    // What others added stays before the item that it stood before, and otherwise comes last.
    let (mut before, mut next) = (vec![VecDeque::new(); wanted.len() + 1], wanted.len());
    for (item, place) in live.iter().zip(places).rev() {
        match place {
            Some(place) => next = place,
            None if in_applied.contains_key(&item[key].to_string()) => {}
            None => before[next].push_front(item.clone()),
        }
    }
    merged.push(None);
    before.into_iter().zip(merged).flat_map(|(others, own)| others.into_iter().chain(own)).collect()
}

/// An item of a strategic patch that lacks the key by which its list merges, and that key.
pub(crate) fn item_without_key<'a>(patch: &'a Value, schema: &'static Schema) -> Option<(&'a Value, &'static str)> {
    let items = patch.items("");
    if let Some(key) = merge_key(schema).filter(|_| !items.iter().any(is_replace_directive)) {
        let in_item =
            |item: &'a Value| if item.has(key) { item_without_key(item, schema.element()) } else { Some((item, key)) };
        return items.iter().find_map(in_item);
    }
    patch.entries("").find_map(|(key, inner)| item_without_key(inner, schema.root_child(key)?))
}

/// Why a JSON patch was not applied, with the index of the operation.
pub(crate) enum BadOperation {
    DoesNotFit(usize),
    TooLarge(usize),
}

/// Applies a JSON patch (RFC 6902). After an error the target is half patched.
pub(crate) fn json_patch(target: &mut Value, operations: &[Value]) -> Result<(), BadOperation> {
    let allowance = Allowance::new(limits::PATCH_BYTES);
    for (index, operation) in operations.iter().enumerate() {
        // Each copy can double the object, and each move can deepen it.
        let placed = match operation.text("op") {
            "copy" | "move" => target.pointer(operation.text("from")).unwrap_or(&Value::Null),
            _ => &operation["value"],
        };
        let depth = operation.text("path").matches('/').count() + yaml::depth(placed);
        if allowance.spend_on(placed).is_err() || depth > limits::YAML_DEPTH {
            return Err(BadOperation::TooLarge(index));
        }
        let operation = serde_json::from_value::<PatchOperation>(operation.clone()).ok();
        operation
            .and_then(|operation| json_patch::patch_unsafe(target, &[operation]).ok())
            .ok_or(BadOperation::DoesNotFit(index))?;
    }
    Ok(())
}
