//! The built-in functions that take plain values, and the conversions that Argo adds to them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::eval::{Machine, not_a, text};
use super::operators::{arithmetic, fetch, order, whole};
use super::value::Kind;
use super::{Dialect, Error, Value, invalid};

pub(super) struct Signature {
    /// The least and the most arguments.
    pub arity: (usize, usize),
    pub returns: Kind,
}

pub(super) fn signature(name: &str, dialect: Dialect) -> Option<Signature> {
    let newer = dialect == Dialect::Workflows;
    let (least, most, returns) = match name {
        "len" | "int" | "asInt" => (1, 1, Kind::Int),
        "float" | "asFloat" | "ceil" | "floor" | "round" => (1, 1, Kind::Float),
        "type" | "string" | "upper" | "lower" | "toJSON" => (1, 1, Kind::Text),
        "abs" | "sum" | "mean" | "median" | "first" | "last" | "fromJSON" => (1, 1, Kind::Any),
        "keys" | "values" | "toPairs" => (1, 1, Kind::List),
        "fromPairs" => (1, 1, Kind::Map),
        "trim" | "trimPrefix" | "trimSuffix" | "join" => (1, 2, Kind::Text),
        "split" => (2, 3, Kind::List),
        "replace" => (3, 4, Kind::Text),
        "repeat" => (2, 2, Kind::Text),
        "indexOf" | "lastIndexOf" => (2, 2, Kind::Int),
        "hasPrefix" | "hasSuffix" => (2, 2, Kind::Bool),
        "get" | "take" => (2, 2, Kind::Any),
        "sort" => (1, 2, Kind::List),
        "max" | "min" => (1, usize::MAX, Kind::Any),
        "isNaN" | "isInf" if !newer => (1, 1, Kind::Bool),
        "reverse" | "uniq" | "flatten" if newer => (1, 1, Kind::List),
        "concat" if newer => (1, usize::MAX, Kind::List),
        _ => return None,
    };
    Some(Signature { arity: (least, most), returns })
}

/// Functions that the real language has and this one lacks.
pub(super) fn is_unsimulated(name: &str, dialect: Dialect) -> bool {
    matches!(name, "now" | "duration" | "date" | "toBase64" | "fromBase64" | "splitAfter" | "sortBy")
        || (dialect == Dialect::Workflows && (name.contains('.') || name.starts_with("bit") || name == "timezone"))
}

pub(super) fn call(machine: &mut Machine, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    let Some((first, rest)) = arguments.split_first() else { return Ok(Value::Nil) };
    let second = rest.first();
    let refuse = || invalid(format!("invalid argument for {name} (type {})", first.kind()));
    Ok(match (name, first) {
        ("len", Value::Text(text)) if machine.dialect == Dialect::Rollouts => Value::Int(text.len() as i64),
        ("len", Value::Text(text)) => Value::Int(text.chars().count() as i64),
        ("len", Value::Map(map)) => Value::Int(map.len() as i64),
        ("type", _) => type_name(first).into(),
        ("string", _) => first.to_string().into(),
        ("toJSON", _) => format!("{:#}", first.to_json()).into(),
        ("int" | "float" | "asInt" | "asFloat", _) => return convert(name, first),
        ("isNaN" | "isInf", _) => match first.as_number() {
            Some(number) => Value::Bool(if name == "isNaN" { number.is_nan() } else { number.is_infinite() }),
            None => return not_a("float64", first),
        },
        ("abs", Value::Int(int)) => Value::Int(int.wrapping_abs()),
        ("abs" | "ceil" | "floor" | "round", _) => match (name, first.as_number()) {
            (_, None) => return refuse(),
            ("abs", Some(number)) => Value::Float(number.abs()),
            ("ceil", Some(number)) => Value::Float(number.ceil()),
            ("floor", Some(number)) => Value::Float(number.floor()),
            (_, Some(number)) => Value::Float(number.round()),
        },
        ("max" | "min", _) if machine.dialect == Dialect::Workflows => extreme(name, &flattened(arguments))?,
        ("max" | "min", _) => extreme(name, arguments)?,
        ("get", _) => second.and_then(|key| fetch(first, key, machine.dialect).ok()).unwrap_or(Value::Nil),
        ("keys", Value::Map(map)) => Value::List(map.keys().map(|key| key.as_str().into()).collect()),
        ("values", Value::Map(map)) => Value::List(map.values().cloned().collect()),
        ("toPairs", Value::Map(map)) => {
            Value::List(map.iter().map(|(key, item)| vec![key.as_str().into(), item.clone()].into()).collect())
        }
        (_, Value::Text(subject)) => return on_text(machine, name, subject, rest)?.map_or_else(refuse, Ok),
        (_, Value::List(items) | Value::Vector(items)) => {
            return on_list(machine, name, items, rest)?.map_or_else(refuse, Ok);
        }
        _ => return refuse(),
    })
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Nil => "nil",
        Value::Bool(_) => "bool",
        Value::Int(_) => "int",
        Value::Float(_) => "float",
        Value::Text(_) => "string",
        Value::List(_) | Value::Vector(_) => "array",
        Value::Map(_) => "map",
    }
}

fn convert(name: &str, value: &Value) -> Result<Value, Error> {
    let to_int = matches!(name, "int" | "asInt");
    let converted = match value {
        Value::Text(text) if to_int => text.parse().ok().map(Value::Int),
        Value::Text(text) => text.parse::<f64>().ok().map(Value::Float),
        _ if to_int => whole(value).ok().map(Value::Int),
        _ => value.as_number().map(Value::Float),
    };
    converted.ok_or_else(|| {
        let parser = if to_int { "ParseInt" } else { "ParseFloat" };
        Error::Invalid(match (name.starts_with("as"), value) {
            (true, Value::Text(text)) => format!("strconv.{parser}: parsing {text:?}: invalid syntax"),
            (true, _) => format!("{name}() not supported on {} {value}", value.kind()),
            (false, Value::Text(text)) => format!("invalid operation: {name}({text})"),
            (false, _) => format!("invalid operation: {name}({})", value.kind()),
        })
    })
}

/// `None` when the function does not take a string.
fn on_text(machine: &mut Machine, name: &str, subject: &str, rest: &[Value]) -> Result<Option<Value>, Error> {
    let argument = |index: usize| rest.get(index).map_or(Ok(" "), text);
    // A negative or missing count means no limit.
    let count = |index: usize| {
        let count = rest.get(index).map_or(Ok(-1), whole)?;
        Ok::<_, Error>(if count < 0 { usize::MAX } else { usize::try_from(count).unwrap_or(usize::MAX) })
    };
    let position = |found: Option<usize>| Value::Int(found.map_or(-1, |index| index as i64));
    Ok(Some(match name {
        "upper" => subject.to_uppercase().into(),
        "lower" => subject.to_lowercase().into(),
        "trim" if rest.is_empty() => subject.trim().into(),
        "trim" => {
            let cut = argument(0)?;
            machine.spend(subject.len().saturating_mul(cut.len()) / 8)?;
            subject.trim_matches(|c| cut.contains(c)).into()
        }
        "trimPrefix" => subject.strip_prefix(argument(0)?).unwrap_or(subject).into(),
        "trimSuffix" => subject.strip_suffix(argument(0)?).unwrap_or(subject).into(),
        "hasPrefix" => Value::Bool(subject.starts_with(argument(0)?)),
        "hasSuffix" => Value::Bool(subject.ends_with(argument(0)?)),
        "indexOf" => position(subject.find(argument(0)?)),
        "lastIndexOf" => position(subject.rfind(argument(0)?)),
        "split" if argument(0)?.is_empty() => Value::List(subject.chars().map(|c| c.to_string().into()).collect()),
        "split" => Value::List(subject.splitn(count(1)?, argument(0)?).map(Value::from).collect()),
        "replace" => {
            machine.spend(subject.matches(argument(0)?).count().saturating_mul(argument(1)?.len()))?;
            subject.replacen(argument(0)?, argument(1)?, count(2)?).into()
        }
        "repeat" => {
            machine.spend(subject.len().max(1).saturating_mul(count(0)?))?;
            subject.repeat(count(0)?).into()
        }
        "fromJSON" => Value::decoded(&serde_json::from_str(subject).or_else(|problem| invalid(problem.to_string()))?),
        _ => return Ok(None),
    }))
}

/// `None` when the function does not take a list.
fn on_list(machine: &mut Machine, name: &str, items: &[Value], rest: &[Value]) -> Result<Option<Value>, Error> {
    let second = rest.first();
    Ok(Some(match name {
        "len" => Value::Int(items.len() as i64),
        "first" => items.first().cloned().unwrap_or(Value::Nil),
        "last" => items.last().cloned().unwrap_or(Value::Nil),
        "sum" => sum(items)?,
        "mean" => mean(items)?,
        "median" => {
            let sorted = sorted(items, items, None)?;
            let middle = items.len().saturating_sub(1) / 2..=items.len() / 2;
            mean(sorted.as_list().and_then(|sorted| sorted.get(middle)).unwrap_or_default())?
        }
        "sort" => sorted(items, items, second)?,
        "reverse" => Value::List(items.iter().rev().cloned().collect()),
        "take" => {
            let count = second.map_or(Ok(0), whole)?.clamp(0, items.len() as i64);
            Value::List(items[..count as usize].into())
        }
        "flatten" => flattened(items).into(),
        "concat" => {
            let mut all = items.to_vec();
            for list in rest {
                let Some(more) = list.as_list() else { return invalid(format!("cannot concat {}", list.kind())) };
                all.extend_from_slice(more);
            }
            all.into()
        }
        "uniq" => {
            let mut unique = Vec::new();
            for item in items {
                unique.iter().try_for_each(|_| machine.weigh(item))?;
                if !unique.contains(item) {
                    unique.push(item.clone());
                }
            }
            unique.into()
        }
        "join" => {
            let glue = second.map_or(Ok(""), text)?;
            machine.spend(items.len().saturating_mul(glue.len()))?;
            items.iter().map(text).collect::<Result<Vec<_>, _>>()?.join(glue).into()
        }
        "fromPairs" => {
            let mut map = BTreeMap::new();
            for pair in items {
                let Some([key, item]) = pair.as_list() else { return invalid(format!("invalid pair {pair}")) };
                map.insert(text(key)?.to_owned(), item.clone());
            }
            map.into()
        }
        _ => return Ok(None),
    }))
}

pub(super) fn sum(items: &[Value]) -> Result<Value, Error> {
    items.iter().try_fold(Value::Int(0), |sum, item| arithmetic("+", &sum, item))
}

fn mean(items: &[Value]) -> Result<Value, Error> {
    arithmetic("/", &sum(items)?, &Value::Int(items.len().max(1) as i64))
}

fn flattened(items: &[Value]) -> Vec<Value> {
    items.iter().flat_map(|item| item.as_list().map_or_else(|| vec![item.clone()], flattened)).collect()
}

fn extreme(name: &str, items: &[Value]) -> Result<Value, Error> {
    let (sign, beaten) = if name == "max" { ("<", Ordering::Less) } else { (">", Ordering::Greater) };
    let mut best = items.first().unwrap_or(&Value::Nil);
    for item in items {
        if item.as_number().is_none() {
            return invalid(format!("invalid argument for {name} (type {})", item.kind()));
        }
        if order(sign, best, item)? == Some(beaten) {
            best = item;
        }
    }
    Ok(best.clone())
}

pub(super) fn sorted(items: &[Value], keys: &[Value], direction: Option<&Value>) -> Result<Value, Error> {
    let descending = match direction.map_or(Ok("asc"), text)? {
        "asc" => false,
        "desc" => true,
        other => return invalid(format!("invalid order {other}, expected asc or desc")),
    };
    keys.iter().zip(keys.iter().skip(1)).try_for_each(|(a, b)| order("<", a, b).map(drop))?;
    let mut keyed: Vec<_> = keys.iter().zip(items).collect();
    // The order must be total, which `<` is not once NaN takes part.
    keyed.sort_by(|(a, _), (b, _)| {
        let ordering = match a.as_number().zip(b.as_number()) {
            Some((a, b)) => a.total_cmp(&b),
            None => a.as_text().cmp(&b.as_text()),
        };
        if descending { ordering.reverse() } else { ordering }
    });
    Ok(Value::List(keyed.into_iter().map(|(_, item)| item.clone()).collect()))
}
