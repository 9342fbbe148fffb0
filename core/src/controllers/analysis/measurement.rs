//! One measurement: judging a value by the metric's conditions, and entering the outcome in the metric's result.
//!
//! Upstream: `runMeasurements` in `analysis/analysis.go`; `EvaluateResult` in `utils/evaluate/evaluate.go`.

use sai_kinds::analysis::{AnalysisPhase, Verdict};
use sai_kinds::views::{Measurement, MetricAuthentication, MetricResult};
use sai_lang::expr;
use sai_lang::json::merge_patch;

use super::metric::Metric;
use crate::cluster::Context;
use crate::korean::analysis as korean;
use crate::reason::analysis::{MetricReason, Mishap};

/// What a provider came back with.
pub(super) struct Reading {
    /// `None` while it is under way.
    pub verdict: Option<Verdict>,
    /// The fields that it adds to the measurement, such as `value`.
    pub measurement: Measurement,
    /// The first says what happened, and the rest give background.
    pub reasons: Vec<MetricReason>,
}

impl Reading {
    pub fn new(verdict: Option<Verdict>, reason: MetricReason) -> Reading {
        Reading { verdict, measurement: Measurement::build(|_| {}), reasons: vec![reason] }
    }

    pub fn with_value(mut self, value: &str) -> Reading {
        self.measurement.set_value(value);
        self
    }

    pub fn mishap(&self) -> Option<Mishap> {
        match self.reasons.first()? {
            MetricReason::Errored { mishap, .. } => Some(*mishap),
            _ => None,
        }
    }

    pub fn error(mishap: Mishap, message: String) -> Reading {
        Reading::new(Some(Verdict::Error), MetricReason::Errored { mishap, message })
    }
}

/// Why an HTTP provider cannot be set up with these credentials.
pub(super) fn authentication_flaw(authentication: &MetricAuthentication) -> Option<&'static str> {
    let oauth = authentication.oauth2();
    let is_incomplete =
        !oauth.token_url().is_empty() && (oauth.client_id().is_empty() || oauth.client_secret().is_empty());
    is_incomplete.then_some("missing mandatory parameter in metric for OAuth2 setup")
}

/// What the world calls a metric that has no query or URL to go by.
pub(super) fn verdict_subject(metric: &Metric) -> String {
    format!("metric {}", metric.name())
}

/// Asks how a measurement that the simulator cannot take or judge would have come out. `None` until it is told.
pub(super) fn ask_verdict(ctx: &mut Context, metric: &Metric, why: &str) -> Option<Reading> {
    let question = korean::what_verdict(metric.name(), &metric.masked(why));
    let choice = ctx.outcome(&verdict_subject(metric), question, &korean::VERDICTS)?;
    let verdict = Verdict::parse(choice.word)?;
    Some(Reading::new(Some(verdict), MetricReason::Told { verdict }))
}

/// Holds a measured `result`, whose written form is `value`, against the metric's conditions.
pub(super) fn judge(ctx: &mut Context, metric: &Metric, result: &expr::Value, value: String) -> Option<Reading> {
    ctx.saw("result", &value);
    let mut holds = [None; 2];
    for ((field, condition), holds) in metric.spec.conditions().into_iter().zip(&mut holds) {
        if condition.is_empty() {
            continue;
        }
        ctx.saw(field, condition.trim());
        match expr::condition(condition, result) {
            Ok(outcome) => *holds = Some(outcome),
            Err(expr::Error::Invalid(message)) => return Some(Reading::error(mishap(&message, result), message)),
            Err(beyond_us) => {
                let why = korean::unjudged(&value, &beyond_us);
                return Some(ask_verdict(ctx, metric, &why)?.with_value(&value));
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
    Some(Reading::new(Some(verdict), reason).with_value(&value))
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
pub(super) fn record(
    ctx: &mut Context,
    metric: &Metric,
    result: &mut MetricResult,
    reading: Reading,
) -> Option<Verdict> {
    let Reading { verdict, mut measurement, mut reasons } = reading;
    if let Some(MetricReason::Errored { message, .. }) = reasons.first_mut() {
        *message = metric.masked(message);
        measurement.set_message(message.as_str());
    }
    for (position, what) in reasons.into_iter().enumerate() {
        // An endless metric's routine would never let "next notable change" get anywhere.
        let is_notable = position == 0 && metric.count().is_some();
        if is_notable { ctx.announce(metric.reason(what)) } else { ctx.explain(metric.reason(what)) }
    }
    if !result.latest().exists() || result.latest().has_finished_at() {
        result.measurements_mut().push(Measurement::build(|started| _ = started.set_started_at(ctx.now())));
    }
    measurement
        .set_phase(verdict.map_or(AnalysisPhase::Running, Verdict::phase))
        .set_finished_at(verdict.map(|_| ctx.now()));
    merge_patch(result.measurements_mut().last_mut()?.json_mut(), measurement.json());
    count(result, verdict?);
    verdict
}

pub(super) fn one_more(counter: Option<i64>) -> i64 {
    counter.unwrap_or(0).saturating_add(1)
}

/// An error is no measurement towards `count`.
fn count(result: &mut MetricResult, verdict: Verdict) {
    let streak = |counter, of: Verdict| (verdict == of).then(|| one_more(counter));
    result.set_consecutive_success(streak(result.consecutive_success(), Verdict::Successful));
    result.set_consecutive_error(streak(result.consecutive_error(), Verdict::Error));
    match verdict {
        Verdict::Successful => result.set_successful(one_more(result.successful())),
        Verdict::Failed => result.set_failed(one_more(result.failed())),
        Verdict::Inconclusive => result.set_inconclusive(one_more(result.inconclusive())),
        Verdict::Error => result.set_error(one_more(result.error())),
    };
    if verdict != Verdict::Error {
        result.set_count(one_more(result.count()));
    }
}
