//! Where client-go's JSONPath fails on a decoded JSON body: it allows no missing key, and every number is a float.

use std::cmp::Ordering;

use serde_json::Value;

use super::{Error, Hop, parse};
use crate::allowance::Allowance;
use crate::json::Json;

/// The library's message, if it would give one in place of the values that a path names.
pub fn objection(path: &str, body: &Value, allowance: &Allowance) -> Result<Option<String>, Error> {
    let hops = parse(path).ok_or(Error::Malformed)?;
    let mut places = vec![(None, body)];
    for hop in &hops {
        if let Some(message) = places.iter().find_map(|(_, value)| misfit(hop, value)) {
            return Ok(Some(message));
        }
        let had_values = !places.is_empty();
        for place in std::mem::take(&mut places) {
            hop.take(place, allowance, &mut places)?;
        }
        if let Hop::Into(key) = hop
            && had_values
            && places.is_empty()
        {
            return Ok(Some(format!("{key} is not found")));
        }
    }
    Ok(None)
}

fn misfit(hop: &Hop, value: &Value) -> Option<String> {
    match hop {
        Hop::Into(key) => {
            let index = i64::from(key.parse::<i32>().ok().filter(|_| value.get(key).is_none())?);
            range_misfit(value, Some(index), Some(index + 1).filter(|end| *end != 0))
        }
        Hop::Slice(from, to) => range_misfit(value, *from, *to),
        Hop::Keep { field, comparison: Some((accepted, literal)) } => {
            let (parent, key) = field.rsplit_once('.').unwrap_or(("", field));
            if value.at(parent).get(key).is_none() && !value.has(field) {
                return Some(format!("{key} is not found"));
            }
            let asks_for_order = accepted.contains(&Ordering::Less) != accepted.contains(&Ordering::Greater);
            match (value.at(field), literal) {
                (Value::Null | Value::Array(_) | Value::Object(_), _) => Some("invalid type for comparison"),
                (Value::Bool(_), Value::Bool(_)) => asks_for_order.then_some("invalid type for comparison"),
                (Value::String(_), Value::String(_)) => None,
                (Value::Number(_), literal) if literal.is_f64() => None,
                _ => Some("incompatible types for comparison"),
            }
            .map(str::to_owned)
        }
        Hop::Keep { .. } | Hop::Each | Hop::Descendants => None,
    }
}

fn range_misfit(value: &Value, from: Option<i64>, to: Option<i64>) -> Option<String> {
    let length = match value {
        Value::Null => return None,
        Value::Array(items) => items.len() as i64,
        Value::Object(_) => return Some("map[string]interface {} is not array or slice".into()),
        Value::String(_) => return Some("string is not array or slice".into()),
        Value::Number(_) => return Some("float64 is not array or slice".into()),
        Value::Bool(_) => return Some("bool is not array or slice".into()),
    };
    let from_start = |index: i64| if index < 0 { index + length } else { index };
    let (from, to) = (from.map_or(0, from_start), to.map_or(length, from_start));
    let out_of_bounds = |index: i64| Some(format!("array index out of bounds: index {index}, length {length}"));
    if from == to {
        None
    } else if !(0..length).contains(&from) {
        out_of_bounds(from)
    } else if !(0..=length).contains(&to) {
        out_of_bounds(to - 1)
    } else {
        (from > to).then(|| format!("starting index {from} is greater than ending index {to}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn what_a_lenient_search_passes_over_is_an_error() {
        let body = json!({"pools": [{"name": "a", "free": 3, "hot": true}, {"name": "b", "free": 0}]});
        for (path, message) in [
            ("$.pools[?(@.free>1)].name", Some("incompatible types for comparison")),
            ("$.pools[?(@.free>1.0)].name", None),
            ("$.pools[?(@.hot==true)].name", Some("hot is not found")),
            ("$.pools[?(@.name=='c')].free", None),
            ("$.pools[2]", Some("array index out of bounds: index 2, length 2")),
            ("$.pools[-1].name", None),
            ("$.pools[0].name[0]", Some("string is not array or slice")),
            ("$.queues.size", Some("queues is not found")),
        ] {
            let found = objection(path, &body, &Allowance::new(crate::limits::JSONPATH_BYTES));
            assert_eq!(found, Ok(message.map(str::to_owned)), "{path}");
        }
    }
}
