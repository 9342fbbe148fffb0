//! Kubernetes' JSONPath: `.a.b`, `['a']`, `a\.b`, `[0]`, `[-1]`, `[1:3]`, `[*]`, `..a` and `[?(@.a == "b")]`.

pub mod strict;

use std::cmp::Ordering;

use serde_json::Value;

use super::allowance::{Allowance, Overspent, VALUE_BYTES};
use crate::json::{Json, child_path, item_path};
use crate::limits;

/// One move from a value to some of those in it.
pub enum Hop {
    /// A key, or on a list an index, which counts from the end when negative.
    Into(String),
    Slice(Option<i64>, Option<i64>),
    Each,
    /// The value itself and all below it.
    Descendants,
    /// Keeps a value whose field compares to the literal in one of these ways, or else is there at all.
    Keep {
        field: String,
        comparison: Option<(&'static [Ordering], Value)>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    Malformed,
    /// Each `..` multiplies the values that the next one goes over.
    TooLarge,
}

impl From<Overspent> for Error {
    fn from(_: Overspent) -> Error {
        Error::TooLarge
    }
}

/// A value, and its field path if that is wanted.
type Place<'a> = (Option<String>, &'a Value);

/// The values that a path names. The allowance also pays for a copy of each.
pub fn search<'a>(path: &str, value: &'a Value, allowance: &Allowance) -> Result<Vec<&'a Value>, Error> {
    allowance.spend(path.len())?;
    values_at(&parse(path).ok_or(Error::Malformed)?, value, allowance)
}

/// [`search`] for a Workflow's `jsonpath()`, whose filters also take `&&`.
pub fn search_with_and<'a>(path: &str, value: &'a Value, allowance: &Allowance) -> Result<Vec<&'a Value>, Error> {
    allowance.spend(path.len())?;
    values_at(&parse_with(path, joined_conditions).ok_or(Error::Malformed)?, value, allowance)
}

fn values_at<'a>(hops: &[Hop], value: &'a Value, allowance: &Allowance) -> Result<Vec<&'a Value>, Error> {
    let found = walk((None, value), hops, allowance)?;
    found.into_iter().map(|(_, value)| Ok(allowance.spend_on(value).map(|()| value)?)).collect()
}

/// Where the hops lead: each value with its field path.
pub fn follow<'a>(start: &'a Value, hops: &[Hop]) -> Vec<(String, &'a Value)> {
    let found = walk((Some(String::new()), start), hops, &Allowance::new(limits::JSONPATH_BYTES));
    found.unwrap_or_default().into_iter().filter_map(|(path, value)| Some((path?, value))).collect()
}

fn walk<'a>(start: Place<'a>, hops: &[Hop], allowance: &Allowance) -> Result<Vec<Place<'a>>, Overspent> {
    hops.iter().try_fold(vec![start], |places, hop| {
        let mut next = Vec::new();
        for place in places {
            hop.take(place, allowance, &mut next)?;
        }
        Ok(next)
    })
}

impl Hop {
    fn take<'a>(&self, place: Place<'a>, allowance: &Allowance, found: &mut Vec<Place<'a>>) -> Result<(), Overspent> {
        let (path, value) = (place.0.as_deref(), place.1);
        allowance.spend(VALUE_BYTES)?;
        let length = value.items("").len();
        let from_start = |index: i64| if index < 0 { index + length as i64 } else { index };
        let items = |from: i64, to: i64| {
            let [from, to] = [from, to].map(|index| index.clamp(0, length as i64) as usize);
            (from..to).map(move |index| (path.map(|path| item_path(path, index)), &value[index]))
        };
        let entry = |key: &str, child| (path.map(|path| child_path(path, key)), child);
        let mut children = items(0, length as i64).chain(value.entries("").map(|(key, child)| entry(key, child)));
        let mut keep = |place: Place<'a>| {
            allowance.spend(VALUE_BYTES + place.0.as_ref().map_or(0, String::len)).map(|()| found.push(place))
        };
        match self {
            Hop::Into(key) => {
                allowance.spend(key.len())?;
                match key.parse::<i32>().ok().filter(|_| value.is_array()).map(|index| from_start(index.into())) {
                    Some(index) => items(index, index + 1).try_for_each(keep),
                    None => value.get(key).map_or(Ok(()), |child| keep(entry(key, child))),
                }
            }
            Hop::Slice(from, to) => {
                items(from.map_or(0, from_start), to.map_or(length as i64, from_start)).try_for_each(keep)
            }
            Hop::Each => children.try_for_each(keep),
            Hop::Descendants => {
                keep(place.clone())?;
                children.try_for_each(|child| self.take(child, allowance, found))
            }
            Hop::Keep { field, comparison } => {
                allowance.spend(field.len())?;
                let is_kept = comparison.as_ref().map_or(value.has(field), |(accepted, literal)| {
                    order(value.at(field), literal).is_some_and(|order| accepted.contains(&order))
                });
                if is_kept { keep(place.clone()) } else { Ok(()) }
            }
        }
    }

    /// Reads `.a.b == "c"`, or a bare field.
    pub fn keep(condition: &str) -> Option<Hop> {
        use Ordering::{Equal, Greater, Less};
        const OPERATORS: [(&str, &[Ordering]); 6] = [
            ("==", &[Equal]),
            ("!=", &[Less, Greater]),
            ("<=", &[Less, Equal]),
            (">=", &[Greater, Equal]),
            ("<", &[Less]),
            (">", &[Greater]),
        ];
        let split =
            OPERATORS.iter().find_map(|(operator, accepted)| Some((condition.split_once(operator)?, *accepted)));
        let (field, comparison) = match split {
            Some(((field, literal), accepted)) => {
                (field, Some((accepted, serde_json::from_str(&literal.replace('\'', "\"")).ok()?)))
            }
            None => (condition, None),
        };
        let field = field.trim().trim_start_matches('@');
        (!field.contains([' ', '|', '('])).then(|| Hop::Keep { field: field.to_owned(), comparison })
    }
}

fn order(own: &Value, other: &Value) -> Option<Ordering> {
    match (own, other) {
        (Value::Number(own), Value::Number(other)) => own.as_f64().partial_cmp(&other.as_f64()),
        (Value::String(own), Value::String(other)) => Some(own.cmp(other)),
        (Value::Bool(own), Value::Bool(other)) => Some(own.cmp(other)),
        _ => None,
    }
}

fn one_condition(filter: &str) -> Option<Vec<Hop>> {
    Some(vec![Hop::keep(filter)?])
}

/// The `&&` may also be within a quoted text.
fn joined_conditions(filter: &str) -> Option<Vec<Hop>> {
    filter.split("&&").map(Hop::keep).collect::<Option<Vec<Hop>>>().or_else(|| one_condition(filter))
}

fn parse(path: &str) -> Option<Vec<Hop>> {
    parse_with(path, one_condition)
}

fn parse_with(path: &str, read_filter: fn(&str) -> Option<Vec<Hop>>) -> Option<Vec<Hop>> {
    let mut rest = path.trim().trim_start_matches(['$', '@']);
    let mut hops = Vec::new();
    while !matches!(rest, "" | ".") {
        if let Some(inner) = rest.strip_prefix("[?(") {
            let (condition, tail) = inner.split_once(")]")?;
            hops.push(Hop::Slice(None, None));
            hops.extend(read_filter(condition)?);
            rest = tail;
        } else if let Some(inner) = rest.strip_prefix('[').or_else(|| rest.strip_prefix(".[")) {
            let (subscript, tail) = inner.split_once(']')?;
            hops.push(read_subscript(subscript.trim())?);
            rest = tail;
        } else if rest.starts_with("..") {
            hops.push(Hop::Descendants);
            rest = &rest[1..];
        } else {
            let inner = rest.strip_prefix('.').unwrap_or(rest);
            let ends_key = |(at, _): &(usize, &str)| !inner[..*at].ends_with('\\');
            let (key, tail) =
                inner.split_at(inner.match_indices(['.', '[']).find(ends_key).map_or(inner.len(), |(at, _)| at));
            if key.is_empty() || key.contains([' ', ']', '(', ')']) {
                return None;
            }
            hops.push(if key == "*" { Hop::Each } else { Hop::Into(key.replace("\\.", ".")) });
            rest = tail;
        }
    }
    Some(hops)
}

fn read_subscript(text: &str) -> Option<Hop> {
    if let Some(key) = text.strip_prefix(['\'', '"']).and_then(|inner| inner.strip_suffix(['\'', '"'])) {
        return Some(Hop::Into(key.replace("\\.", ".")));
    }
    let bound = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
    match text.split_once(':') {
        Some((from, to)) => Some(Hop::Slice(bound(from)?, bound(to)?)),
        None if text == "*" => Some(Hop::Each),
        None => Some(Hop::Into(bound(text)?.unwrap_or(0).to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn sample() -> Value {
        json!({"a.b": 1, "items": [{"name": "x", "size": 1}, {"name": "y", "size": 2}, {"name": "z", "inner": {"name": "w"}}]})
    }

    fn find<'a>(path: &str, value: &'a Value) -> Result<Vec<&'a Value>, Error> {
        search(path, value, &Allowance::new(limits::JSONPATH_BYTES))
    }

    #[test]
    fn a_path_that_multiplies_is_refused_and_not_cut_short() {
        let deep = (0..60).fold(json!(1), |inner, _| json!([inner]));
        assert_eq!(find(&"..*".repeat(20), &deep), Err(Error::TooLarge));
    }

    #[test]
    fn each_kind_of_hop() {
        let found = |path| find(path, &sample()).ok().map(|values| values.into_iter().cloned().collect::<Value>());
        assert_eq!(found("$.items[-1].name"), Some(json!(["z"])));
        assert_eq!(found(".items[:2].size"), Some(json!([1, 2])));
        assert_eq!(found(".items[?(@.size >= 2)].name"), Some(json!(["y"])));
        assert_eq!(found(".items[?(@.name=='x')]['size']"), Some(json!([1])));
        assert_eq!(found("..name"), Some(json!(["x", "y", "z", "w"])));
        assert_eq!(found(r".a\.b"), Some(json!([1])));
        assert_eq!(found(".items[*].absent"), Some(json!([])));
        assert_eq!(found(".items[0"), None);
    }

    #[test]
    fn only_a_workflows_filter_joins_conditions() {
        let (path, value) = ("$.items[?(@.size>0 && @.size<2)].name", sample());
        assert_eq!(search_with_and(path, &value, &Allowance::new(limits::JSONPATH_BYTES)), Ok(vec![&json!("x")]));
        assert_eq!(find(path, &value), Err(Error::Malformed));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_text_panics(path in r#"([.\[\]*:'"\\@?()=<-]|items|9223372036854775807|\PC){0,12}"#) {
            let value = sample();
            assert_ne!(find(&path, &value), Err(Error::TooLarge));
        }
    }
}
