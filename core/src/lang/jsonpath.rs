//! Kubernetes' JSONPath: `.a.b`, `['a']`, `a\.b`, `[0]`, `[-1]`, `[1:3]`, `[*]`, `..a` and `[?(@.a == "b")]`.

use std::cmp::Ordering;

use serde_json::Value;

use crate::json::{Json, child_path, item_path};
use crate::limits;

/// One move from a value to some of those in it.
pub(crate) enum Hop {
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

/// The values that a path names, or `None` if it is no path.
pub(crate) fn find<'a>(path: &str, value: &'a Value) -> Option<Vec<&'a Value>> {
    Some(follow(value, &parse(path)?).into_iter().map(|(_, value)| value).collect())
}

/// Where the hops lead: each value with its field path.
pub(crate) fn follow<'a>(start: &'a Value, hops: &[Hop]) -> Vec<(String, &'a Value)> {
    let mut places = vec![(String::new(), start)];
    for hop in hops {
        let mut next = Vec::new();
        for (path, value) in places {
            if next.len() < limits::YAML_VALUES {
                hop.take(path, value, &mut next);
            }
        }
        places = next;
    }
    places
}

impl Hop {
    fn take<'a>(&self, path: String, value: &'a Value, found: &mut Vec<(String, &'a Value)>) {
        let length = value.items("").len() as i64;
        let from_start = |index: i64| if index < 0 { index + length } else { index };
        let items = |range: std::ops::Range<i64>| {
            let chosen = value.items("").iter().enumerate().filter(move |(index, _)| range.contains(&(*index as i64)));
            chosen.map(|(index, item)| (item_path(&path, index), item))
        };
        let children = || items(0..length).chain(value.entries("").map(|(key, child)| (child_path(&path, key), child)));
        match self {
            Hop::Into(key) => {
                match key.parse::<i32>().ok().filter(|_| value.is_array()).map(|index| from_start(index.into())) {
                    Some(index) => found.extend(items(index..index + 1)),
                    None => found.extend(value.get(key).map(|child| (child_path(&path, key), child))),
                }
            }
            Hop::Slice(from, to) => found.extend(items(from.map_or(0, from_start)..to.map_or(length, from_start))),
            Hop::Each => found.extend(children()),
            Hop::Descendants => {
                found.push((path.clone(), value));
                children().for_each(|(path, child)| self.take(path, child, found));
            }
            Hop::Keep { field, comparison: None } => found.extend(value.has(field).then_some((path, value))),
            Hop::Keep { field, comparison: Some((accepted, literal)) } => {
                let order = match (value.at(field), literal) {
                    (Value::Number(own), Value::Number(other)) => own.as_f64().partial_cmp(&other.as_f64()),
                    (Value::String(own), Value::String(other)) => Some(own.cmp(other)),
                    (Value::Bool(own), Value::Bool(other)) => Some(own.cmp(other)),
                    _ => None,
                };
                found.extend(order.filter(|order| accepted.contains(order)).map(|_| (path, value)));
            }
        }
    }

    /// Reads `.a.b == "c"`, or a bare field.
    pub(crate) fn keep(condition: &str) -> Option<Hop> {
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

fn parse(path: &str) -> Option<Vec<Hop>> {
    let mut rest = path.trim().trim_start_matches(['$', '@']);
    let mut hops = Vec::new();
    while !matches!(rest, "" | ".") {
        if let Some(inner) = rest.strip_prefix("[?(") {
            let (condition, tail) = inner.split_once(")]")?;
            hops.extend([Hop::Slice(None, None), Hop::keep(condition)?]);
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

    #[test]
    fn each_kind_of_hop() {
        let found = |path| find(path, &sample()).map(|values| values.into_iter().cloned().collect::<Value>());
        assert_eq!(found("$.items[-1].name"), Some(json!(["z"])));
        assert_eq!(found(".items[:2].size"), Some(json!([1, 2])));
        assert_eq!(found(".items[?(@.size >= 2)].name"), Some(json!(["y"])));
        assert_eq!(found(".items[?(@.name=='x')]['size']"), Some(json!([1])));
        assert_eq!(found("..name"), Some(json!(["x", "y", "z", "w"])));
        assert_eq!(found(r".a\.b"), Some(json!([1])));
        assert_eq!(found(".items[*].absent"), Some(json!([])));
        assert_eq!(found(".items[0"), None);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_text_panics(path in r#"([.\[\]*:'"\\@?()=<-]|items|9223372036854775807|\PC){0,12}"#) {
            let value = sample();
            assert!(find(&path, &value).is_none_or(|found| found.len() <= limits::YAML_VALUES));
        }
    }
}
