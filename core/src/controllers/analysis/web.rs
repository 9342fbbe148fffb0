//! The web provider. No address is ever contacted: a URL has the world's scripted replies, or is asked about.
//!
//! Upstream: `Run`, `parseResponse` in `metricproviders/webmetric/webmetric.go`.

use sai_kinds::analysis::Verdict;
use sai_kinds::views::WebMetric;
use sai_lang::allowance::Allowance;
use sai_lang::json::merge_patch;
use sai_lang::{expr, jsonpath};
use serde_json::{Value, json};

use super::measurement::{Reading, ask_verdict, authentication_flaw, judge};
use super::metric::Metric;
use super::script;
use crate::cluster::Context;
use crate::korean::analysis as korean;
use crate::limits;
use crate::reason::analysis::{MetricReason, Mishap};
use crate::step::{Notice, NoticeKind};

/// The host of a URL that has a scheme and a host.
pub(super) fn host(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    rest.split(['/', ':', '?', '#']).next().filter(|host| !scheme.is_empty() && !host.is_empty() && !host.contains(' '))
}

pub(super) fn measure(ctx: &mut Context, metric: &Metric, settings: &WebMetric) -> Option<Reading> {
    let (url, method) = (settings.url(), settings.method());
    let bodies = usize::from(!settings.body().is_empty()) + usize::from(settings.has_json_body());
    let flaw = match (bodies, method) {
        (2, _) => Some("use either Body or JSONBody; both cannot exists for WebMetric payload"),
        (1, "" | "GET") => Some("Body/JSONBody can only be used with POST or PUT WebMetric Method types"),
        _ => None,
    };
    // The template is parsed before anything is sent.
    let is_unclosed = settings.json_path().rfind('{') > settings.json_path().rfind('}');
    if let Some(message) =
        authentication_flaw(settings.authentication()).or(is_unclosed.then_some("unclosed action")).or(flaw)
    {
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
        return script::ask(ctx, metric, why, example(metric, settings.json_path()));
    };
    let mut reading = match reply.as_str().map(|text| (text, serde_json::from_str(text))) {
        Some((script::UNAVAILABLE, _)) => {
            Reading::error(Mishap::Unavailable, "received non 2xx response code: 503".into())
        }
        Some((text, Err(_))) => Reading::new(Some(Verdict::Successful), MetricReason::NotJson).with_value(text),
        Some((_, Ok(body))) => judge_body(ctx, metric, settings.json_path(), &body)?,
        None => judge_body(ctx, metric, settings.json_path(), &reply)?,
    };
    reading.reasons.push(which);
    Some(reading)
}

/// A body in which a plain `jsonPath` finds what plain conditions pass.
pub(super) fn example(metric: &Metric, template: &str) -> Value {
    let wanted = metric.spec.success_condition().split("&&").map(|clause| (clause, true));
    let unwanted = metric.spec.failure_condition().split("||").map(|clause| (clause, false));
    let mut found = Value::Null;
    for part in unwanted.chain(wanted).filter_map(|(clause, holds)| result_for(clause, holds)) {
        merge_patch(&mut found, &part);
    }
    let found = if found.is_null() { json!(true) } else { found };
    let keys = template.trim_matches(['{', '}', '$', '.', ' ']);
    if keys.chars().all(|c| is_of_path(c) || c == '-') { nested(keys, found) } else { found }
}

fn is_of_path(c: char) -> bool {
    c.is_alphanumeric() || "._".contains(c)
}

fn nested(keys: &str, value: Value) -> Value {
    let keys = keys.rsplit('.').filter(|key| !key.is_empty()).take(limits::EXPRESSION_DEPTH);
    keys.fold(value, |inner, key| json!({key: inner}))
}

/// A result for which a clause such as `result.a.b >= 3` holds, or does not.
fn result_for(clause: &str, holds: bool) -> Option<Value> {
    let (before, after) = clause.split_once("result")?;
    let (keys, rest) = after.split_at(after.find(|c| !is_of_path(c)).unwrap_or(after.len()));
    let Some(at) = rest.find(['=', '!', '<', '>']) else {
        return Some(nested(keys, (holds != before.contains('!')).into()));
    };
    let literal = rest[at..].trim_start_matches(['=', '!', '<', '>']);
    let sign = &rest[at..rest.len() - literal.len()];
    let literal = literal.replace('\'', "\"");
    let literal: Value =
        serde_json::Deserializer::from_str(literal.trim_end_matches([')', ' '])).into_iter().next()?.ok()?;
    let wants_equal = matches!(sign, "==" | "<=" | ">=") == holds;
    let wants_less = sign.starts_with('<') == holds;
    let value = match literal.as_f64() {
        _ if wants_equal => literal,
        Some(number) if wants_less => json!(if number > 0.0 { 0.0 } else { number - 1.0 }),
        Some(number) => json!(number.floor() + 1.0),
        None => literal.as_bool().map_or(json!("other"), |flag| json!(!flag)),
    };
    Some(nested(keys, value))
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
        Some(("", opened)) => opened.split_once('}').ok_or(Miss::Unreadable)?.0.trim(),
        Some((text, _)) => return Ok(text.into()),
        None => return Ok(template.into()),
    };
    let allowance = Allowance::new(limits::JSONPATH_BYTES);
    if let Some(message) = jsonpath::strict::objection(path, body, &allowance).map_err(|_| Miss::Unreadable)? {
        return Err(Miss::Real(format!("Could not find JSONPath in body: {message}")));
    }
    let found = jsonpath::search(path, body, &allowance).map_err(|_| Miss::Unreadable)?;
    let first = found.first().ok_or_else(|| Miss::Real("result of web metric produced no value".into()))?;
    Ok(expr::Value::decoded(first))
}
