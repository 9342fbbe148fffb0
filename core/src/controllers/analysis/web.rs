//! The web provider. No address is ever contacted: a URL has the world's scripted replies, or none.

use serde_json::Value;

use super::measurement::{Reading, judge};
use super::metric::Metric;
use super::script::{self, offer_script};
use crate::cluster::Context;
use crate::json::Json;
use crate::korean::analysis as korean;
use crate::lang::{expr, jsonpath};
use crate::reason::analysis::{MetricReason, Mishap, Verdict};
use crate::step::NoticeKind;

/// The host of a URL that has a scheme and a host.
pub(super) fn host(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    rest.split(['/', ':', '?', '#']).next().filter(|host| !scheme.is_empty() && !host.is_empty() && !host.contains(' '))
}

pub(super) fn measure(ctx: &mut Context, metric: &Metric, settings: &Value) -> Reading {
    let (url, method) = (settings.text("url"), settings.text("method"));
    let bodies = usize::from(!settings.text("body").is_empty()) + usize::from(settings.has("jsonBody"));
    let flaw = match (bodies, method) {
        (2, _) => Some("use either Body or JSONBody; both cannot exists for WebMetric payload"),
        (1, "" | "GET") => Some("Body/JSONBody can only be used with POST or PUT WebMetric Method types"),
        _ => None,
    };
    if let Some(message) = flaw {
        return Reading::error(Mishap::Settings, message.into());
    }
    ctx.saw("url", url);
    let verb = match method {
        "POST" => "Post",
        "PUT" => "Put",
        _ => "Get",
    };
    let Some(host) = host(url) else {
        return Reading::error(Mishap::Settings, format!("{verb} {url:?}: unsupported protocol scheme \"\""));
    };
    let Some((reply, which)) = script::take_reply(ctx, url) else {
        offer_script(ctx, NoticeKind::Missing, korean::unscripted_url(url), url);
        return Reading::error(Mishap::Unscripted, format!("{verb} {url:?}: dial tcp: lookup {host}: no such host"));
    };
    let mut reading = match reply.as_str().map(|text| (text, serde_json::from_str(text))) {
        Some((script::UNAVAILABLE, _)) => {
            Reading::error(Mishap::Unavailable, "received non 2xx response code: 503".into())
        }
        Some((text, Err(_))) => Reading::new(Some(Verdict::Successful), MetricReason::NotJson).with("value", text),
        Some((_, Ok(body))) => judge_body(ctx, metric, settings.text("jsonPath"), &body),
        None => judge_body(ctx, metric, settings.text("jsonPath"), &reply),
    };
    reading.reasons.push(which);
    reading
}

fn judge_body(ctx: &mut Context, metric: &Metric, template: &str, body: &Value) -> Reading {
    match first_match(template, body) {
        Ok(result) => judge(ctx, metric, &result, result.to_json().to_string()),
        Err(message) => Reading::error(Mishap::BadPath, message),
    }
}

/// `jsonPath` is a template, of which only the first value counts. Text outside the braces is a value too.
fn first_match(template: &str, body: &Value) -> Result<expr::Value, String> {
    let path = match template.split_once('{') {
        _ if template.is_empty() => return Ok(expr::Value::decoded(body)),
        Some(("", opened)) => opened.split_once('}').ok_or("unclosed action")?.0.trim(),
        Some((text, _)) => return Ok(text.into()),
        None => return Ok(template.into()),
    };
    let found = jsonpath::find(path, body).ok_or_else(|| format!("invalid JSONPath {template}"))?;
    found.first().map(|value| expr::Value::decoded(value)).ok_or_else(|| {
        let ends = path.match_indices(['.', '[']).map(|(end, _)| end).chain([path.len()]);
        let mut prefixes = ends.map(|end| &path[..end]);
        let dead_end = prefixes.find(|prefix| jsonpath::find(prefix, body).is_some_and(|found| found.is_empty()));
        match dead_end.and_then(|prefix| prefix.rsplit('.').next()).filter(|key| !key.ends_with(']')) {
            Some(key) => format!("Could not find JSONPath in body: {key} is not found"),
            None => "result of web metric produced no value".to_owned(),
        }
    })
}
