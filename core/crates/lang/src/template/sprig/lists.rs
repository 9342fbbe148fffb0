//! Lists. A `must` function differs from its plain one only in how Go passes the same error on.

use super::numbers::integer;
use crate::template::Param::{Any, Held, Int};
use crate::template::{Call, CallError, Function, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::variadic("list", &[], Held, |call| Ok(Value::list(call.args.iter().map(stored)))),
    Function::variadic("tuple", &[], Held, |call| Ok(Value::list(call.args.iter().map(stored)))),
    Function::new("first", &[Held], first),
    Function::new("mustFirst", &[Held], first),
    Function::new("last", &[Held], last),
    Function::new("mustLast", &[Held], last),
    Function::new("rest", &[Held], rest),
    Function::new("mustRest", &[Held], rest),
    Function::new("initial", &[Held], initial),
    Function::new("mustInitial", &[Held], initial),
    Function::new("append", &[Held, Held], append),
    Function::new("mustAppend", &[Held, Held], append),
    Function::new("push", &[Held, Held], append),
    Function::new("mustPush", &[Held, Held], append),
    Function::new("prepend", &[Held, Held], prepend),
    Function::new("mustPrepend", &[Held, Held], prepend),
    Function::new("reverse", &[Held], reverse),
    Function::new("mustReverse", &[Held], reverse),
    Function::new("compact", &[Any], compact),
    Function::new("mustCompact", &[Any], compact),
    Function::new("uniq", &[Any], unique),
    Function::new("mustUniq", &[Any], unique),
    Function::variadic("without", &[Any], Any, without),
    Function::variadic("mustWithout", &[Any], Any, without),
    Function::new("has", &[Any, Any], has),
    Function::new("mustHas", &[Any, Any], has),
    Function::variadic("slice", &[Held], Any, slice),
    Function::variadic("mustSlice", &[Held], Any, slice),
    Function::new("chunk", &[Int, Any], chunk),
    Function::new("mustChunk", &[Int, Any], chunk),
    Function::variadic("concat", &[], Any, |call| {
        let lists = call
            .args
            .iter()
            .map(|list| items(list, "").map_err(|_| format!("Cannot concat type {} as list", list.kind_name())));
        Ok(Value::list(lists.collect::<Result<Vec<_>, _>>()?.concat()))
    }),
];

/// Inside a collection, no value is nil.
pub(super) fn stored(value: &Value) -> Value {
    if value.is_nil() { Value::NIL } else { value.clone() }
}

fn items<'a>(list: &'a Value, action: &str) -> Result<&'a [Value], CallError> {
    if list.is_nil() {
        return Err("runtime error: invalid memory address or nil pointer dereference".into());
    }
    Ok(list.as_list().ok_or_else(|| format!("Cannot {action} on type {}", list.kind_name()))?)
}

fn first(call: &mut Call) -> Result<Value, CallError> {
    Ok(items(&call.args[0], "find first")?.first().cloned().unwrap_or_default())
}

fn last(call: &mut Call) -> Result<Value, CallError> {
    Ok(items(&call.args[0], "find last")?.last().cloned().unwrap_or_default())
}

fn rest(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list(items(&call.args[0], "find rest")?.iter().skip(1)))
}

fn initial(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list(items(&call.args[0], "find initial")?.iter().rev().skip(1).rev()))
}

fn append(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list([items(&call.args[0], "push")?, &[stored(&call.args[1])]].concat()))
}

fn prepend(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list([&[stored(&call.args[1])], items(&call.args[0], "prepend")?].concat()))
}

fn reverse(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list(items(&call.args[0], "find reverse")?.iter().rev()))
}

fn compact(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list(items(&call.args[0], "compact")?.iter().filter(|item| item.is_true())))
}

/// Equal for the values that are deeply equal.
fn identity(value: &Value) -> String {
    format!("{} {}", value.kind_name(), value.to_json())
}

fn unique(call: &mut Call) -> Result<Value, CallError> {
    let mut seen = std::collections::BTreeSet::new();
    Ok(Value::list(items(&call.args[0], "find uniq")?.iter().filter(|item| seen.insert(identity(item)))))
}

fn without(call: &mut Call) -> Result<Value, CallError> {
    let unwanted: std::collections::BTreeSet<_> = call.args[1..].iter().map(identity).collect();
    Ok(Value::list(items(&call.args[0], "find without")?.iter().filter(|item| !unwanted.contains(&identity(item)))))
}

fn has(call: &mut Call) -> Result<Value, CallError> {
    let wanted = identity(&call.args[0]);
    Ok((!call.args[1].is_nil() && items(&call.args[1], "find has")?.iter().any(|item| identity(item) == wanted)).into())
}

fn slice(call: &mut Call) -> Result<Value, CallError> {
    let kind = call.args[0].kind_name();
    let all = call.args[0].as_list().ok_or_else(|| format!("list should be type of slice or array but {kind}"))?;
    if all.is_empty() {
        return Ok(Value::NIL);
    }
    let bound = |index: usize| call.args.get(index).map(|bound| usize::try_from(integer(bound)).unwrap_or(usize::MAX));
    let part = all.get(bound(1).unwrap_or(0)..bound(2).unwrap_or(all.len()));
    Ok(Value::list(part.ok_or("reflect.Value.Slice: slice index out of bounds")?))
}

fn chunk(call: &mut Call) -> Result<Value, CallError> {
    if call.count(0) == 0 {
        return Err("runtime error: makeslice: len out of range".into());
    }
    Ok(Value::list(items(&call.args[1], "chunk")?.chunks(call.count(0)).map(Value::list)))
}
