//! Providers that are not simulated. The learner gives the value that one would have measured or, where that is no
//! plain number, the measurement's verdict.

use sai_lang::expr;
use sai_lang::json::Json;
use serde_json::{Value, json};

use super::measurement::{Reading, ask_verdict, judge};
use super::metric::Metric;
use super::script;
use crate::cluster::Context;
use crate::korean::analysis as korean;
use crate::reason::analysis::Mishap;
use crate::step::Notice;

/// A `result` of the shape that the provider hands to the conditions, if that is simple.
fn example(provider: &str) -> Option<Value> {
    match provider {
        "datadog" | "wavefront" => Some(json!(0.01)),
        "prometheus.rangeQuery" | "graphite" | "influxdb" => Some(json!([0.01, 0.02])),
        _ => None,
    }
}

/// The message of a provider that takes an empty list for an error.
fn complaint_if_empty(provider: &str) -> Option<&'static str> {
    match provider {
        "graphite" => Some("no values found"),
        "influxdb" => Some("no results returned from flux query"),
        _ => None,
    }
}

pub(super) fn measure(ctx: &mut Context, metric: &Metric, provider: &str) -> Option<Reading> {
    let why = korean::unsupported_provider(provider);
    let example = example(provider).filter(|_| !metric.spec.request().trim().is_empty());
    let Some((reply, which)) = script::take_reply(ctx, metric) else {
        return match example {
            Some(example) => script::ask(ctx, metric, Notice::unsupported(why), example),
            None => ask_verdict(ctx, metric, &why),
        };
    };
    let result = match (example, reply.items("")) {
        _ if reply == script::UNAVAILABLE => None,
        (Some(Value::Number(_)), [only]) => Some(only),
        (Some(example), _) if !reply.is_null() && !has_shape(&reply, &example) => {
            return script::ask(ctx, metric, Notice::unsupported(korean::misshapen_reply(&example)), example);
        }
        _ => Some(&reply),
    };
    let mut reading = match (result, complaint_if_empty(provider)) {
        (Some(result), Some(message)) if *result == json!([]) => Reading::error(Mishap::NoValues, message.into()),
        (Some(result), _) => judge(ctx, metric, &expr::Value::decoded(result), result.to_string())?,
        (None, _) => Reading::error(Mishap::Unavailable, "received non 2xx response code: 503".into()),
    };
    reading.reasons.push(which);
    Some(reading)
}

fn has_shape(reply: &Value, example: &Value) -> bool {
    if example.is_array() { reply.is_array() } else { reply.is_number() }
}
