//! The functions of Go's `text/template/funcs.go`, and the two that kubectl adds.

use std::cmp::Ordering;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::error::CallError;
use super::function::Param::{Any, Held, Text};
use super::function::{Call, Function};
use super::printf::{print, printf};
use super::value::{Data, Value};

pub(super) static GO: &[Function] = &[
    // The evaluator stops at the argument that decides, so only the last is left to give.
    Function::variadic("and", &[Held], Held, |call| Ok(call.args[call.args.len() - 1].clone())),
    Function::variadic("or", &[Held], Held, |call| Ok(call.args[call.args.len() - 1].clone())),
    Function::new("not", &[Held], |call| Ok((!call.args[0].is_true()).into())),
    Function::new("len", &[Held], len),
    Function::variadic("index", &[Held], Any, |call| call.args[1..].iter().try_fold(call.args[0].clone(), index)),
    Function::variadic("slice", &[Held], Any, slice),
    Function::variadic("print", &[], Any, |call| Ok(print(call.args).into())),
    Function::variadic("println", &[], Any, |call| {
        Ok((call.args.iter().map(Value::to_string).collect::<Vec<_>>().join(" ") + "\n").into())
    }),
    Function::variadic("printf", &[Text], Any, |call| Ok(printf(call)?.into())),
    Function::variadic("eq", &[Any], Any, equals_any),
    Function::new("ne", &[Any, Any], |call| Ok((!is_equal(&call.args[0], &call.args[1])?).into())),
    Function::new("lt", &[Any, Any], |call| Ok(order(call)?.is_lt().into())),
    Function::new("le", &[Any, Any], |call| Ok(order(call)?.is_le().into())),
    Function::new("gt", &[Any, Any], |call| Ok(order(call)?.is_gt().into())),
    Function::new("ge", &[Any, Any], |call| Ok(order(call)?.is_ge().into())),
    Function::variadic("html", &[], Any, |call| Ok(print(call.args).chars().map(html).collect::<String>().into())),
    Function::variadic("js", &[], Any, |call| Ok(print(call.args).chars().map(js).collect::<String>().into())),
    Function::variadic("urlquery", &[], Any, |call| Ok(print(call.args).bytes().map(query).collect::<String>().into())),
    Function::variadic("call", &[Held], Held, |call| {
        Err(format!("non-function of type {}", call.args[0].type_name()).into())
    }),
];

pub(super) const KUBECTL: &[Function] = &[
    Function::variadic("exists", &[Held], Any, |call| {
        let found = call.args[1..].iter().try_fold(call.args[0].clone(), index);
        Ok(found.is_ok_and(|value| !value.is_nil()).into())
    }),
    Function::new("base64decode", &[Text], |call| {
        Ok(decode_base64(call.text(0)).map_err(|problem| format!("base64 decode failed: {problem}"))?.into())
    }),
];

pub(super) fn decode_base64(text: &str) -> Result<String, String> {
    let text = text.replace(['\r', '\n'], "");
    let bytes = STANDARD.decode(&text).map_err(|_| {
        let stray = text.find(|character: char| !character.is_ascii_alphanumeric() && !"+/=".contains(character));
        format!("illegal base64 data at input byte {}", stray.unwrap_or(text.len() / 4 * 4))
    })?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn len(call: &mut Call) -> Result<Value, CallError> {
    let length = match call.args[0].plain() {
        Data::Text(text) => text.len(),
        Data::List(items) => items.len(),
        Data::Map(map) => map.borrow().len(),
        Data::Nil => return Err("len of nil pointer".into()),
        Data::Missing => return Err("reflect: call of reflect.Value.Type on zero Value".into()),
        _ => return Err(format!("len of type {}", call.args[0].type_name()).into()),
    };
    Ok(Value::int(length as i64))
}

/// A position from 0 to `length`.
fn position(key: &Value, length: usize) -> Result<usize, CallError> {
    match key.data {
        Data::Int(at) | Data::Int64(at) => usize::try_from(at)
            .ok()
            .filter(|at| *at <= length)
            .ok_or_else(|| format!("index out of range: {at}").into()),
        Data::Missing | Data::Nil => Err("cannot index slice/array with nil".into()),
        _ => Err(format!("cannot index slice/array with type {}", key.type_name()).into()),
    }
}

fn index(item: Value, key: &Value) -> Result<Value, CallError> {
    match (item.plain(), &key.data) {
        (Data::Missing | Data::Nil, _) => Err("index of untyped nil".into()),
        (Data::List(items), _) => {
            items.get(position(key, items.len())?).cloned().ok_or_else(|| "reflect: slice index out of range".into())
        }
        (Data::Text(text), _) => match text.as_bytes().get(position(key, text.len())?) {
            Some(byte) => Ok(Value::int((*byte).into())),
            None => Err("reflect: string index out of range".into()),
        },
        (Data::Map(_), Data::Text(name)) => Ok(item.get(name).unwrap_or_else(|| item.zero_entry())),
        (Data::Map(_), Data::Missing | Data::Nil) => Err("value is nil; should be of type string".into()),
        (Data::Map(_), _) => Err(format!("value has type {}; should be string", key.type_name()).into()),
        _ => Err(format!("can't index item of type {}", item.type_name()).into()),
    }
}

fn slice(call: &mut Call) -> Result<Value, CallError> {
    let bounds = |length| -> Result<_, CallError> {
        let from = call.args.get(1).map_or(Ok(0), |key| position(key, length))?;
        let to = call.args.get(2).map_or(Ok(length), |key| position(key, length))?;
        if from <= to { Ok(from..to) } else { Err(format!("invalid slice index: {from} > {to}").into()) }
    };
    match call.args[0].plain() {
        Data::Text(text) => Ok((*String::from_utf8_lossy(&text.as_bytes()[bounds(text.len())?])).into()),
        Data::List(items) => Ok(Value::list(&items[bounds(items.len())?])),
        Data::Missing | Data::Nil => Err("slice of untyped nil".into()),
        _ => Err(format!("can't slice item of type {}", call.args[0].type_name()).into()),
    }
}

fn incompatible(left: &Value, right: &Value) -> CallError {
    format!("incompatible types for comparison: {} and {}", left.type_name(), right.type_name()).into()
}

fn is_equal(left: &Value, right: &Value) -> Result<bool, CallError> {
    match (&left.data, &right.data) {
        _ if left.is_nil() || right.is_nil() => Ok(left.is_nil() && right.is_nil()),
        (Data::Bool(left), Data::Bool(right)) => Ok(left == right),
        (Data::Int(left) | Data::Int64(left), Data::Int(right) | Data::Int64(right)) => Ok(left == right),
        (Data::Float(left), Data::Float(right)) => Ok(left == right),
        (Data::Text(left), Data::Text(right)) => Ok(left == right),
        (Data::List(_), Data::List(_)) | (Data::Map(_), Data::Map(_)) => {
            Err(format!("non-comparable type {right}: {}", right.type_name()).into())
        }
        _ => Err(incompatible(left, right)),
    }
}

fn equals_any(call: &mut Call) -> Result<Value, CallError> {
    if call.args.len() == 1 {
        return Err("missing argument for comparison".into());
    }
    for other in &call.args[1..] {
        if is_equal(&call.args[0], other)? {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn order(call: &Call) -> Result<Ordering, CallError> {
    let (left, right) = (&call.args[0], &call.args[1]);
    let is_basic = |value: &Value| !matches!(value.kind_name(), "invalid" | "slice" | "map" | "struct");
    match (&left.data, &right.data) {
        (Data::Int(left) | Data::Int64(left), Data::Int(right) | Data::Int64(right)) => Ok(left.cmp(right)),
        (Data::Float(left), Data::Float(right)) => Ok(left.partial_cmp(right).unwrap_or(Ordering::Greater)),
        (Data::Text(left), Data::Text(right)) => Ok(left.cmp(right)),
        _ if is_basic(left) && is_basic(right) && left.kind_name() != right.kind_name() => {
            Err(incompatible(left, right))
        }
        _ => Err("invalid type for comparison".into()),
    }
}

fn html(character: char) -> String {
    match character {
        '"' | '\'' => format!("&#{};", u32::from(character)),
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        _ => character.to_string(),
    }
}

fn js(character: char) -> String {
    match character {
        '\\' | '\'' | '"' => format!("\\{character}"),
        _ if character.is_control() || "<>&=".contains(character) => format!("\\u{:04X}", u32::from(character)),
        _ => character.to_string(),
    }
}

fn query(byte: u8) -> String {
    match byte {
        b' ' => "+".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    }
}
