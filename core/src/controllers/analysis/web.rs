//! The web provider. No address is ever contacted: a URL has the world's scripted replies, or is asked about.

use serde_json::{Value, json};

use super::measurement::{Reading, ask_verdict, judge};
use super::metric::Metric;
use super::script;
use crate::cluster::Context;
use crate::json::Json;
use crate::korean::analysis as korean;
use crate::lang::allowance::Allowance;
use crate::lang::{expr, jsonpath};
use crate::limits;
use crate::reason::analysis::{MetricReason, Mishap, Verdict};
use crate::step::{Notice, NoticeKind};

/// The host of a URL that has a scheme and a host.
pub(super) fn host(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    rest.split(['/', ':', '?', '#']).next().filter(|host| !scheme.is_empty() && !host.is_empty() && !host.contains(' '))
}

pub(super) fn measure(ctx: &mut Context, metric: &Metric, settings: &Value) -> Option<Reading> {
    let (url, method) = (settings.text("url"), settings.text("method"));
    let bodies = usize::from(!settings.text("body").is_empty()) + usize::from(settings.has("jsonBody"));
    let flaw = match (bodies, method) {
        (2, _) => Some("use either Body or JSONBody; both cannot exists for WebMetric payload"),
        (1, "" | "GET") => Some("Body/JSONBody can only be used with POST or PUT WebMetric Method types"),
        _ => None,
    };
    if let Some(message) = flaw {
        return Some(Reading::error(Mishap::Settings, message.into()));
    }
    ctx.saw("url", url);
    let verb = match method {
        "POST" => "Post",
        "PUT" => "Put",
        _ => "Get",
    };
    if host(url).is_none() {
        return Some(Reading::error(Mishap::Settings, format!("{verb} {url:?}: unsupported protocol scheme \"\"")));
    }
    let Some((reply, which)) = script::take_reply(ctx, metric) else {
        let why = Notice::new(NoticeKind::Missing, korean::unscripted_url(url));
        return script::ask(ctx, metric, why, example(metric, settings.text("jsonPath")));
    };
    let mut reading = match reply.as_str().map(|text| (text, serde_json::from_str(text))) {
        Some((script::UNAVAILABLE, _)) => {
            Reading::error(Mishap::Unavailable, "received non 2xx response code: 503".into())
        }
        Some((text, Err(_))) => Reading::new(Some(Verdict::Successful), MetricReason::NotJson).with("value", text),
        Some((_, Ok(body))) => judge_body(ctx, metric, settings.text("jsonPath"), &body)?,
        None => judge_body(ctx, metric, settings.text("jsonPath"), &reply)?,
    };
    reading.reasons.push(which);
    Some(reading)
}

/// A body in which a plain `jsonPath` finds something.
fn example(metric: &Metric, template: &str) -> Value {
    let conditions = [metric.spec.text("successCondition"), metric.spec.text("failureCondition")];
    let found = if conditions.concat().contains(['<', '>']) { json!(0.01) } else { json!(true) };
    let keys = template.trim_matches(['{', '}', '$', '.', ' ']);
    let is_plain = !keys.is_empty() && keys.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    let keys = if is_plain { keys } else { "ok" };
    keys.rsplit('.').take(limits::EXPRESSION_DEPTH).fold(found, |inner, key| json!({key: inner}))
}

fn judge_body(ctx: &mut Context, metric: &Metric, template: &str, body: &Value) -> Option<Reading> {
    match first_match(template, body) {
        Ok(result) => judge(ctx, metric, &result, result.to_json().to_string()),
        Err(Miss::Real(message)) => Some(Reading::error(Mishap::BadPath, message)),
        Err(Miss::Unreadable) => ask_verdict(ctx, metric, &korean::unreadable_path(template)),
    }
}

/// Why `jsonPath` gave no value.
enum Miss {
    /// The real provider fails too, with this message.
    Real(String),
    /// It is beyond the JSONPath that is read here, and may be right.
    Unreadable,
}

/// `jsonPath` is a template, of which only the first value counts. Text outside the braces is a value too.
fn first_match(template: &str, body: &Value) -> Result<expr::Value, Miss> {
    let path = match template.split_once('{') {
        _ if template.is_empty() => return Ok(expr::Value::decoded(body)),
        Some(("", opened)) => opened.split_once('}').ok_or_else(|| Miss::Real("unclosed action".into()))?.0.trim(),
        Some((text, _)) => return Ok(text.into()),
        None => return Ok(template.into()),
    };
    let allowance = Allowance::new(limits::JSONPATH_BYTES);
    let found = jsonpath::search(path, body, &allowance).map_err(|_| Miss::Unreadable)?;
    found.first().map(|value| expr::Value::decoded(value)).ok_or_else(|| {
        let ends = path.match_indices(['.', '[']).map(|(end, _)| end).chain([path.len()]);
        let mut prefixes = ends.map(|end| &path[..end]);
        let dead_end =
            prefixes.find(|prefix| jsonpath::search(prefix, body, &allowance).is_ok_and(|found| found.is_empty()));
        Miss::Real(match dead_end.and_then(|prefix| prefix.rsplit('.').next()).filter(|key| !key.ends_with(']')) {
            Some(key) => format!("Could not find JSONPath in body: {key} is not found"),
            None => "result of web metric produced no value".to_owned(),
        })
    })
}
