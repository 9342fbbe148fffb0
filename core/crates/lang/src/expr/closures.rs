//! The built-ins that run an expression for each item of a list.

use std::collections::BTreeMap;

use super::eval::{Machine, truth};
use super::parser::Node;
use super::{Dialect, Error, Value, builtins, invalid, unsupported};

/// Whether the closure of this function answers yes or no.
pub(super) fn is_test(name: &str) -> bool {
    matches!(name, "all" | "none" | "any" | "one" | "filter" | "count")
        || matches!(name, "find" | "findIndex" | "findLast" | "findLastIndex")
}

pub(super) fn takes_closure(name: &str, dialect: Dialect) -> bool {
    is_test(name)
        || matches!(name, "map" | "groupBy" | "reduce")
        || (dialect == Dialect::Workflows && matches!(name, "sum" | "sortBy"))
}

pub(super) fn call(machine: &mut Machine, name: &str, arguments: &[Node]) -> Result<Value, Error> {
    let list = arguments.first().map_or(Ok(Value::Nil), |list| machine.eval(list))?;
    let Some(items) = list.as_list() else {
        return invalid(format!("builtin {name} takes only array (got {})", list.kind()));
    };
    let closure = arguments.get(1);
    let third = arguments.get(2).map(|argument| machine.eval(argument)).transpose()?;
    if is_test(name) {
        return test_each(machine, name, items, closure);
    }
    if name == "reduce" {
        let mut items = items.iter().enumerate();
        let Some(mut sum) = third.or_else(|| items.next().map(|(_, first)| first.clone())) else {
            return invalid("reflect: slice index out of range");
        };
        for entry in items {
            sum = apply(machine, closure, entry, sum)?;
        }
        return Ok(sum);
    }
    let answers = items.iter().enumerate().map(|entry| apply(machine, closure, entry, Value::Nil));
    let answers = answers.collect::<Result<Vec<_>, _>>()?;
    answers.iter().try_for_each(|answer| machine.weigh(answer))?;
    let value = match name {
        "sum" => builtins::sum(&answers)?,
        "sortBy" => builtins::sorted(items, &answers, third.as_ref())?,
        "groupBy" => grouped(items, &answers)?,
        _ => answers.into(),
    };
    machine.weighed(value)
}

/// Without a closure, an item stands for itself.
fn apply(machine: &mut Machine, closure: Option<&Node>, entry: (usize, &Value), sum: Value) -> Result<Value, Error> {
    let (index, item) = entry;
    let Some(closure) = closure else { return machine.spend(1).map(|()| item.clone()) };
    machine.eval_with(&[("#", item.clone()), ("#index", Value::Int(index as i64)), ("#acc", sum)], closure)
}

fn test_each(machine: &mut Machine, name: &str, items: &[Value], closure: Option<&Node>) -> Result<Value, Error> {
    let mut passed = Vec::new();
    let mut entries = items.iter().enumerate();
    while let Some((index, item)) = if name.contains("Last") { entries.next_back() } else { entries.next() } {
        match (name, truth(&apply(machine, closure, (index, item), Value::Nil)?)?) {
            ("all", false) | ("none", true) => return Ok(Value::Bool(false)),
            ("any", true) => return Ok(Value::Bool(true)),
            ("find" | "findLast", true) => return Ok(item.clone()),
            ("findIndex" | "findLastIndex", true) => return Ok(Value::Int(index as i64)),
            (_, true) => passed.push(item.clone()),
            (_, false) => {}
        }
    }
    Ok(match name {
        "all" | "none" | "any" => Value::Bool(name != "any"),
        "one" => Value::Bool(passed.len() == 1),
        "count" => Value::Int(passed.len() as i64),
        "filter" => passed.into(),
        _ => Value::Nil,
    })
}

fn grouped(items: &[Value], keys: &[Value]) -> Result<Value, Error> {
    if keys.iter().any(|key| key.as_text().is_none()) {
        return unsupported("groupBy() with a key that is not a string");
    }
    let (keys, items) = (builtins::sorted(keys, keys, None)?, builtins::sorted(items, keys, None)?);
    let mut items = items.as_list().unwrap_or_default().iter().cloned();
    let mut groups = BTreeMap::new();
    for group in keys.as_list().unwrap_or_default().chunk_by(Value::eq) {
        groups.insert(group[0].to_string(), Value::List(items.by_ref().take(group.len()).collect()));
    }
    Ok(groups.into())
}
