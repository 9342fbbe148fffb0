//! One measurement: judging a value by the metric's conditions, and entering the outcome in the metric's result.
//!
//! Upstream: `runMeasurements` in `analysis/analysis.go`; `EvaluateResult` in `utils/evaluate/evaluate.go`.

use sai_lang::expr;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::metric::Metric;
use crate::cluster::Context;
use crate::korean::analysis as korean;
use crate::reason::analysis::{MetricReason, Mishap, Verdict};

/// What a provider came back with.
pub(super) struct Reading {
    /// `None` while it is under way.
    pub verdict: Option<Verdict>,
    /// The fields that it adds to the measurement, such as `value`.
    pub fields: Value,
    /// The first says what happened, and the rest give background.
    pub reasons: Vec<MetricReason>,
}

impl Reading {
    pub fn new(verdict: Option<Verdict>, reason: MetricReason) -> Reading {
        Reading { verdict, fields: Value::Null, reasons: vec![reason] }
    }

    pub fn with(mut self, field: &str, value: &str) -> Reading {
        self.fields.set(field, value);
        self
    }

    pub fn error(mishap: Mishap, message: String) -> Reading {
        Reading::new(Some(Verdict::Error), MetricReason::Errored { mishap, message })
    }
}

/// The newest measurement of a metric's result, or null.
pub(super) fn last(result: &Value) -> &Value {
    result.items("measurements").last().unwrap_or(&Value::Null)
}

/// Asks how a measurement that the simulator cannot take or judge would have come out. `None` until it is told.
pub(super) fn ask_verdict(ctx: &mut Context, metric: &Metric, why: &str) -> Option<Reading> {
    let question = korean::what_verdict(metric.name(), &metric.masked(why));
    let choice = ctx.outcome(&format!("metric {}", metric.name()), question, &korean::VERDICTS)?;
    let verdict = Verdict::of(choice.word)?;
    Some(Reading::new(Some(verdict), MetricReason::Told { verdict }))
}

/// Holds a measured `result`, whose written form is `value`, against the metric's conditions.
pub(super) fn judge(ctx: &mut Context, metric: &Metric, result: &expr::Value, value: String) -> Option<Reading> {
    ctx.saw("result", &value);
    let mut holds = [None; 2];
    for (field, holds) in ["successCondition", "failureCondition"].into_iter().zip(&mut holds) {
        let condition = metric.spec.text(field);
        if condition.is_empty() {
            continue;
        }
        ctx.saw(field, condition.trim());
        match expr::condition(condition, result) {
            Ok(outcome) => *holds = Some(outcome),
            Err(expr::Error::Invalid(message)) => return Some(Reading::error(mishap(&message, result), message)),
            Err(beyond_us) => {
                let why = korean::unjudged(&value, &beyond_us);
                return Some(ask_verdict(ctx, metric, &why)?.with("value", &value));
            }
        }
    }
    let [success, failure] = holds;
    let verdict = match (success, failure) {
        (_, Some(true)) | (Some(false), None) => Verdict::Failed,
        (Some(false), Some(false)) => Verdict::Inconclusive,
        _ => Verdict::Successful,
    };
    let reason = MetricReason::Measured { value: value.clone(), verdict, success, failure };
    Some(Reading::new(Some(verdict), reason).with("value", &value))
}

fn mishap(message: &str, result: &expr::Value) -> Mishap {
    match result.as_list() {
        Some(items) if message.ends_with("out of range") => Mishap::ShortResult(items.len()),
        _ => Mishap::BadCondition,
    }
}

/// How a condition comes out for the `value` that a measurement recorded.
pub(crate) fn check_condition(condition: &str, value: &str) -> Result<bool, String> {
    let vector = value
        .strip_prefix('[')
        .and_then(|items| items.strip_suffix(']'))
        .and_then(|items| items.split_terminator(',').map(|item| item.parse().ok()).collect::<Option<Vec<f64>>>());
    let result = match (vector, value.parse::<f64>().ok(), serde_json::from_str(value)) {
        (Some(numbers), ..) => expr::Value::vector(&numbers),
        (_, Some(number), _) => expr::Value::Float(number),
        (.., Ok(json)) => expr::Value::decoded(&json),
        _ => value.into(),
    };
    expr::condition(condition, &result).map_err(|error| error.to_string())
}

/// Starts a measurement or completes the one under way. Returns its verdict, once it has one.
pub(super) fn record(ctx: &mut Context, metric: &Metric, result: &mut Value, reading: Reading) -> Option<Verdict> {
    let Reading { verdict, mut fields, mut reasons } = reading;
    if let Some(MetricReason::Errored { message, .. }) = reasons.first_mut() {
        *message = metric.masked(message);
        fields.set("message", message.as_str());
    }
    for (position, what) in reasons.into_iter().enumerate() {
        // An endless metric's routine would never let "next notable change" get anywhere.
        let is_notable = position == 0 && metric.count().is_some();
        if is_notable { ctx.announce(metric.reason(what)) } else { ctx.explain(metric.reason(what)) }
    }
    if last(result).is_null() || last(result).has("finishedAt") {
        result.push("measurements", object([("startedAt", ctx.now().into())]));
    }
    fields.set("phase", verdict.map_or("Running", Verdict::phase));
    if verdict.is_some() {
        fields.set("finishedAt", ctx.now());
    }
    sai_lang::json::merge_patch(result.slot("measurements").as_array_mut()?.last_mut()?, &fields);
    count(result, verdict?);
    verdict
}

fn count(result: &mut Value, verdict: Verdict) {
    let counters: &[&str] = match verdict {
        Verdict::Successful => &["count", "successful", "consecutiveSuccess"],
        Verdict::Failed => &["count", "failed"],
        Verdict::Inconclusive => &["count", "inconclusive"],
        Verdict::Error => &["error", "consecutiveError"],
    };
    for counter in counters {
        result.set(counter, result.int(counter).unwrap_or(0).saturating_add(1));
    }
    for streak in ["consecutiveSuccess", "consecutiveError"].iter().filter(|streak| !counters.contains(streak)) {
        result.unset(streak);
    }
}
