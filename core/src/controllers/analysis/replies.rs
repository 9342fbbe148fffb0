//! What each provider that is not simulated makes of its server's reply: the `result` that the conditions get, and the
//! measurement's `value`.
//!
//! Upstream: `parseResponse` and `processResponse` of each folder of `metricproviders/`.

use sai_lang::expr;
use serde_json::{Value, json};

/// A provider whose `result` a script can give.
pub(super) struct Shape {
    /// A reply that it takes.
    pub example: Value,
    pub read: fn(&Value) -> Option<Parsed>,
}

pub(super) enum Parsed {
    Result(expr::Value, String),
    /// The provider takes an empty reply for an error, with this message.
    Nothing(&'static str),
}

pub(super) fn shape(provider: &str) -> Option<Shape> {
    let (example, read): (Value, fn(&Value) -> Option<Parsed>) = match provider {
        "datadog" => (json!(0.01), datadog),
        "wavefront" => (json!(0.01), wavefront),
        "graphite" => (json!([0.01, 0.02]), graphite),
        "influxdb" => (json!([0.01, 0.02]), influxdb),
        "cloudWatch" => (json!([{"Values": [0.01, 0.02]}]), cloud_watch),
        "newRelic" => (json!({"errorRate": 0.01}), new_relic),
        "skywalking" => (json!({"rate": {"values": {"values": [{"value": 9900}]}}}), skywalking),
        _ => return None,
    };
    Some(Shape { example, read })
}

/// A lone number is a list of one, and null an empty one. A point that is null is left out.
fn numbers(reply: &Value) -> Option<Vec<f64>> {
    let points = reply.as_array().map_or(std::slice::from_ref(reply), Vec::as_slice);
    points.iter().filter(|point| !point.is_null()).map(Value::as_f64).collect()
}

fn listed(numbers: &[f64], decimals: usize) -> Parsed {
    let written: Vec<_> = numbers.iter().map(|number| format!("{number:.decimals$}")).collect();
    Parsed::Result(expr::Value::vector(numbers), format!("[{}]", written.join(",")))
}

fn as_json(reply: &Value) -> Parsed {
    let result = expr::Value::decoded(reply);
    let written = result.to_json().to_string();
    Parsed::Result(result, written)
}

/// With no point the result is nil, which `default(result, 0)` is for.
fn datadog(reply: &Value) -> Option<Parsed> {
    match numbers(reply)?[..] {
        [] => Some(Parsed::Result(expr::Value::Nil, "[]".into())),
        [number] => Some(Parsed::Result(expr::Value::Float(number), number.to_string())),
        _ => None,
    }
}

/// One series is a number, and several are a list.
fn wavefront(reply: &Value) -> Option<Parsed> {
    Some(match &numbers(reply)?[..] {
        [] => Parsed::Nothing("No TimeSeries found in response from Wavefront"),
        [number] => Parsed::Result(expr::Value::Float(*number), format!("{number:.2}")),
        several => listed(several, 2),
    })
}

fn graphite(reply: &Value) -> Option<Parsed> {
    let is_empty = reply.is_null() || *reply == json!([]);
    Some(if is_empty {
        Parsed::Nothing("no values found")
    } else {
        listed(&numbers(reply.as_array().and(Some(reply))?)?, 6)
    })
}

fn influxdb(reply: &Value) -> Option<Parsed> {
    if reply.is_null() || reply.as_array()?.is_empty() {
        return Some(Parsed::Nothing("no results returned from flux query"));
    }
    let result = expr::Value::decoded(reply);
    let written = result.to_string();
    Some(Parsed::Result(result, written))
}

/// One entry for each query that returns data. A list of numbers stands for an entry's `Values`.
fn cloud_watch(reply: &Value) -> Option<Parsed> {
    let entries = reply.as_array()?;
    let is_flat = entries.first().is_some_and(Value::is_number);
    let (mut results, mut written) = (Vec::new(), Vec::new());
    for entry in if is_flat { std::slice::from_ref(reply) } else { entries.as_slice() } {
        let values = expr::Value::vector(&numbers(if entry.is_object() { entry.get("Values")? } else { entry })?);
        let fields =
            entry.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), expr::Value::decoded(field)));
        let defaults = [("StatusCode".to_owned(), expr::Value::from("Complete"))];
        let fields = defaults.into_iter().chain(fields).chain([("Values".to_owned(), values.clone())]);
        results.push(expr::Value::from(fields.collect::<std::collections::BTreeMap<_, _>>()));
        written.push(values);
    }
    Some(Parsed::Result(results.into(), expr::Value::from(written).to_string()))
}

/// One row is a map, and several are a list.
fn new_relic(reply: &Value) -> Option<Parsed> {
    let rows = reply.as_array().map_or(std::slice::from_ref(reply), Vec::as_slice);
    match rows {
        [] | [Value::Null] => Some(Parsed::Nothing("no results returned from NRQL query")),
        [Value::Object(row)] if row.is_empty() => Some(Parsed::Nothing("no results returned from NRQL query")),
        _ if !rows.iter().all(Value::is_object) => None,
        [row] => Some(as_json(row)),
        _ => Some(as_json(reply)),
    }
}

fn skywalking(reply: &Value) -> Option<Parsed> {
    match reply {
        Value::Null => Some(Parsed::Nothing("no results returned from SkyWalking query")),
        _ => reply.is_object().then(|| as_json(reply)),
    }
}
