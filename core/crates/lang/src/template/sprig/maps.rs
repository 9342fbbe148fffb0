//! Dictionaries. `set`, `unset` and the merges change their first argument.

use super::lists::stored;
use crate::limits;
use crate::template::Param::{Any, Dict, Held, Text, Tree};
use crate::template::value::Map;
use crate::template::{Call, CallError, Data, Function, Object, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::variadic("dict", &[], Held, dict),
    Function::new("get", &[Dict, Text], |call| Ok(call.args[0].get(call.text(1)).unwrap_or_else(|| "".into()))),
    Function::new("hasKey", &[Dict, Text], |call| Ok(call.args[0].get(call.text(1)).is_some().into())),
    Function::new("set", &[Dict, Text, Held], |call| {
        call.map(0).borrow_mut().insert(call.text(1).to_owned(), stored(&call.args[2]));
        Ok(call.args[0].clone())
    }),
    Function::new("unset", &[Dict, Text], |call| {
        call.map(0).borrow_mut().remove(call.text(1));
        Ok(call.args[0].clone())
    }),
    Function::variadic("pluck", &[Text], Dict, |call| {
        Ok(Value::list(call.args[1..].iter().filter_map(|map| map.get(call.text(0)))))
    }),
    Function::variadic("keys", &[], Tree, |call| {
        Ok(Value::list((0..call.args.len()).flat_map(|index| entries(&call.map(index))).map(|(key, _)| key)))
    }),
    Function::new("values", &[Tree], |call| Ok(Value::list(entries(&call.map(0)).map(|(_, value)| value)))),
    Function::variadic("pick", &[Dict], Text, |call| {
        let keys = call.args[1..].iter().filter_map(Value::as_text);
        Ok(Value::map(keys.filter_map(|key| Some((key, call.args[0].get(key)?)))))
    }),
    Function::variadic("omit", &[Tree], Text, |call| {
        let mut kept = call.map(0).borrow().clone();
        call.args[1..].iter().filter_map(Value::as_text).for_each(|key| drop(kept.remove(key)));
        Ok(Value::map(kept))
    }),
    Function::variadic("dig", &[], Held, dig),
    Function::variadic("merge", &[Tree], Tree, |call| merge_all(call, Winner::Destination)),
    Function::variadic("mustMerge", &[Tree], Tree, |call| merge_all(call, Winner::Destination)),
    Function::variadic("mergeOverwrite", &[Tree], Tree, |call| merge_all(call, Winner::Source)),
    Function::variadic("mustMergeOverwrite", &[Tree], Tree, |call| merge_all(call, Winner::Source)),
    Function::new("deepCopy", &[Any], |call| Ok(copy(&call.args[0]))),
    Function::new("mustDeepCopy", &[Any], |call| Ok(copy(&call.args[0]))),
];

/// A snapshot, so that the map may change meanwhile.
fn entries(map: &Map) -> impl Iterator<Item = (String, Value)> + use<> {
    map.borrow().clone().into_iter()
}

fn dict(call: &mut Call) -> Result<Value, CallError> {
    for key in call.args.iter().step_by(2) {
        key.pay(&call.engine.allowance, &mut Vec::new(), 0)?;
    }
    Ok(Value::map(call.args.chunks(2).map(|pair| (pair[0].to_string(), pair.get(1).map_or_else(|| "".into(), stored)))))
}

fn dig(call: &mut Call) -> Result<Value, CallError> {
    let [keys @ .., default, map] = call.args else { return Err("dig needs at least three arguments".into()) };
    let not_a = |value: &Value, wanted: &str| {
        let found = if value.is_nil() { "nil" } else { value.type_name() };
        format!("interface conversion: interface {{}} is {found}, not {wanted}")
    };
    let mut here = map.clone();
    for key in keys {
        // It asserts the type, so Helm's `.Values` will not do.
        if !matches!(here.data, Data::Map(_)) {
            return Err(not_a(&here, "map[string]interface {}").into());
        }
        match here.get(key.as_text().ok_or_else(|| not_a(key, "string"))?) {
            Some(inner) => here = inner,
            None => return Ok(default.clone()),
        }
    }
    Ok(here)
}

#[derive(Clone, Copy, PartialEq)]
enum Winner {
    /// But not with an empty value, so a `false` there is overwritten.
    Destination,
    Source,
}

fn merge_all(call: &mut Call, winner: Winner) -> Result<Value, CallError> {
    for index in 1..call.args.len() {
        merge(call, &call.map(0), &call.map(index), winner, 0)?;
    }
    Ok(call.args[0].clone())
}

fn merge(call: &mut Call, destination: &Map, source: &Map, winner: Winner, depth: usize) -> Result<(), CallError> {
    if depth > limits::TEMPLATE_VALUE_DEPTH {
        return Err(CallError::Bound);
    }
    call.reserve(source.borrow().len(), size_of::<Value>())?;
    call.engine.keep(&Data::Map(destination.clone()).into());
    for (key, value) in entries(source) {
        let present = destination.borrow().get(&key).cloned().unwrap_or_default();
        match (present.plain(), value.plain()) {
            (Data::Map(inner), Data::Map(other)) => merge(call, inner, other, winner, depth + 1)?,
            _ if winner == Winner::Destination && (present.is_true() || value.is_nil()) => {}
            _ => drop(destination.borrow_mut().insert(key, value)),
        }
    }
    Ok(())
}

fn copy(value: &Value) -> Value {
    match &value.data {
        Data::List(items) => Value::list(items.iter().map(copy)),
        Data::Map(map) => Value::map(entries(map).map(|(key, item)| (key, copy(&item)))),
        Data::Object(object) => {
            Object { contents: copy(&object.contents), text: object.text.clone(), ..**object }.into()
        }
        _ => value.clone(),
    }
}
