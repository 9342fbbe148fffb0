//! What operators, indexing and slicing do to values.

use std::cmp::Ordering;

use super::eval::{Machine, text, truth};
use super::{Dialect, Error, Value, invalid, unsupported};
use crate::pattern::{self, BadPattern};

/// What compiling a regular expression costs, in units of work.
const REGEX_WORK: usize = 200;

pub(super) fn unary(sign: &str, operand: &Value) -> Result<Value, Error> {
    match (sign, operand) {
        ("!" | "not", _) => Ok(Value::Bool(!truth(operand)?)),
        ("-", Value::Int(int)) => Ok(Value::Int(int.wrapping_neg())),
        ("-", Value::Float(float)) => Ok(Value::Float(-float)),
        ("-", _) => invalid(format!("invalid operation: - {}", operand.kind())),
        _ => Ok(operand.clone()),
    }
}

pub(super) fn binary(machine: &mut Machine, sign: &str, left: &Value, right: &Value) -> Result<Value, Error> {
    // Comparing a large object with nil, or looking for a key in it, does not walk it.
    match (sign, right) {
        (_, Value::Nil) => {}
        ("in", Value::Map(_)) => machine.weigh(left)?,
        _ => machine.weigh(left).and_then(|()| machine.weigh(right))?,
    }
    Ok(Value::Bool(match sign {
        "==" => left == right,
        "!=" => left != right,
        "<" => order(sign, left, right)?.is_some_and(Ordering::is_lt),
        ">" => order(sign, left, right)?.is_some_and(Ordering::is_gt),
        "<=" => order(sign, left, right)?.is_some_and(Ordering::is_le),
        ">=" => order(sign, left, right)?.is_some_and(Ordering::is_ge),
        "in" => match right {
            Value::Nil => false,
            Value::Map(map) => map.contains_key(text(left)?),
            Value::List(items) | Value::Vector(items) => items.contains(left),
            _ => return invalid(format!("operator \"in\" not defined on {}", right.kind())),
        },
        "contains" | "startsWith" | "endsWith" | "matches"
            if machine.dialect == Dialect::Workflows && matches!(left, Value::Nil) =>
        {
            false
        }
        "contains" => text(left)?.contains(text(right)?),
        "startsWith" => text(left)?.starts_with(text(right)?),
        "endsWith" => text(left)?.ends_with(text(right)?),
        "matches" => {
            let (subject, pattern) = (text(left)?, text(right)?);
            machine.spend(REGEX_WORK.saturating_add(subject.len().saturating_mul(pattern.len()) / 8))?;
            pattern::compile(pattern)
                .map_err(|problem| match problem {
                    BadPattern::Invalid(message) => Error::Invalid(message),
                    BadPattern::Unsupported => Error::Unsupported(format!("matches {pattern:?}")),
                })?
                .is_match(subject)
        }
        ".." => {
            let (from, to) = (whole(left)?, whole(right)?);
            machine.spend(usize::try_from(to.saturating_sub(from).max(0)).unwrap_or(usize::MAX))?;
            return Ok(Value::List((from..=to).map(Value::Int).collect()));
        }
        _ => return arithmetic(sign, left, right),
    }))
}

fn mismatch<T>(sign: &str, left: &Value, right: &Value) -> Result<T, Error> {
    invalid(format!("invalid operation: {} {sign} {}", left.kind(), right.kind()))
}

/// `None` when NaN takes part.
pub(super) fn order(sign: &str, left: &Value, right: &Value) -> Result<Option<Ordering>, Error> {
    match (left, right, left.as_number().zip(right.as_number())) {
        (Value::Int(a), Value::Int(b), _) => Ok(Some(a.cmp(b))),
        (Value::Text(a), Value::Text(b), _) => Ok(Some(a.cmp(b))),
        (_, _, Some((a, b))) => Ok(a.partial_cmp(&b)),
        _ => mismatch(sign, left, right),
    }
}

pub(super) fn arithmetic(sign: &str, left: &Value, right: &Value) -> Result<Value, Error> {
    Ok(match (sign, left, right) {
        ("+", Value::Text(a), Value::Text(b)) => format!("{a}{b}").into(),
        ("+", Value::Int(a), Value::Int(b)) => Value::Int(a.wrapping_add(*b)),
        ("-", Value::Int(a), Value::Int(b)) => Value::Int(a.wrapping_sub(*b)),
        ("*", Value::Int(a), Value::Int(b)) => Value::Int(a.wrapping_mul(*b)),
        ("%", Value::Int(_), Value::Int(0)) => return invalid("runtime error: integer divide by zero"),
        ("%", Value::Int(a), Value::Int(b)) => Value::Int(a.wrapping_rem(*b)),
        _ => Value::Float(match (sign, left.as_number().zip(right.as_number())) {
            ("+", Some((a, b))) => a + b,
            ("-", Some((a, b))) => a - b,
            ("*", Some((a, b))) => a * b,
            ("/", Some((a, b))) => a / b,
            ("**" | "^", Some((a, b))) => libm::pow(a, b),
            _ => return mismatch(sign, left, right),
        }),
    })
}

pub(super) fn whole(value: &Value) -> Result<i64, Error> {
    match value {
        Value::Int(int) => Ok(*int),
        Value::Float(float) => Ok(*float as i64),
        _ => invalid(format!("invalid operation: int({})", value.kind())),
    }
}

/// A negative position counts from the end.
fn from_start(position: i64, length: usize) -> i64 {
    if position < 0 { position.saturating_add(length as i64) } else { position }
}

pub(super) fn fetch(container: &Value, key: &Value, dialect: Dialect) -> Result<Value, Error> {
    match container {
        Value::Map(map) => Ok(map.get(text(key)?).cloned().unwrap_or(Value::Nil)),
        Value::List(items) | Value::Vector(items) => {
            let index = from_start(whole(key)?, items.len());
            match (usize::try_from(index).ok().and_then(|index| items.get(index)), dialect) {
                (Some(item), _) => Ok(item.clone()),
                (None, Dialect::Rollouts) => invalid("reflect: slice index out of range"),
                (None, _) => invalid(format!("index out of range: {index} (array length is {})", items.len())),
            }
        }
        Value::Text(_) => whole(key).and_then(|_| unsupported("string[index]")),
        _ => invalid(format!("cannot fetch {key} from {}", container.kind())),
    }
}

pub(super) fn slice(container: &Value, from: &Value, to: &Value) -> Result<Value, Error> {
    let range = |length: usize| {
        let end = |bound: &Value, default| match bound {
            Value::Nil => Ok(default),
            _ => whole(bound).map(|position| from_start(position, length).clamp(0, length as i64) as usize),
        };
        let to = end(to, length)?;
        Ok::<_, Error>(end(from, 0)?.min(to)..to)
    };
    match container {
        Value::List(items) => Ok(Value::List(items[range(items.len())?].into())),
        Value::Vector(items) => Ok(Value::Vector(items[range(items.len())?].into())),
        Value::Text(text) if text.is_ascii() => Ok(text[range(text.len())?].into()),
        Value::Text(_) => unsupported("non-ASCII string[from:to]"),
        _ => invalid(format!("cannot slice {}", container.kind())),
    }
}
