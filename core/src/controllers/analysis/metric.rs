//! A metric with its arguments filled in, and the rules that its settings must obey.
//!
//! Upstream: `ResolveMetricArgs`, `ValidateMetrics` in `utils/analysis/factory.go`.

use sai_lang::json::Json;
use sai_lang::pattern::{self, BadPattern};
use sai_lang::time::{duration_mistake, parse_duration};
use serde_json::Value;

use super::{arguments, script};
use crate::cluster::Context;
use crate::controllers::rollout::analysis_template::{fill_args, is_too_large};
use crate::korean::analysis as korean;
use crate::limits;
use crate::reason::analysis::{AnalysisReason, MetricReason, Tally, Verdict};
use crate::step::Notice;
use crate::store::Store;

const DEFAULT_RETENTION: usize = 10;
const DEFAULT_CONSECUTIVE_ERROR_LIMIT: i64 = 4;

pub(super) struct Metric {
    pub spec: Value,
    pub is_dry_run: bool,
    /// How many measurements the status keeps.
    pub retention: usize,
    /// Values that must not show in a message.
    pub secrets: Vec<String>,
}

/// Why a run cannot start.
pub(super) enum Refusal {
    NoSecret(String),
    Unresolved(String),
    Invalid(String),
    /// The real controller might have started it.
    Unknown(Box<Notice>),
}

pub(super) fn resolve(store: &Store, run: &Value) -> Result<Vec<Metric>, Refusal> {
    if run.items("spec.metrics").len() > limits::ANALYSIS_PARTS {
        return Err(Refusal::Unknown(Notice::limit(korean::too_many("metrics")).into()));
    }
    let arguments = arguments::with_secrets(store, run).map_err(Refusal::NoSecret)?;
    let secrets = arguments.iter().filter(|argument| arguments::is_secret(argument));
    let secrets: Vec<String> = secrets.map(|argument| argument.text("value").to_owned()).collect();
    let mut metrics = Vec::new();
    for metric in run.items("spec.metrics") {
        if is_too_large(metric, &arguments) {
            return Err(Refusal::Unknown(Notice::limit(korean::arguments_too_large()).into()));
        }
        let spec = fill_args(metric, &arguments).map_err(Refusal::Unresolved)?;
        metrics.push(Metric { spec, is_dry_run: false, retention: DEFAULT_RETENTION, secrets: secrets.clone() });
    }
    if metrics.is_empty() {
        return Err(Refusal::Invalid("no metrics specified".into()));
    }
    for (index, metric) in metrics.iter().enumerate() {
        let is_repeated = metrics[..index].iter().any(|earlier| earlier.name() == metric.name());
        let repeated = is_repeated.then(|| format!("duplicate name '{}'", metric.name()));
        if let Some(message) = repeated.or_else(|| flaw(&metric.spec).map(|(_, message)| message)) {
            return Err(Refusal::Invalid(format!("metrics[{index}]: {message}")));
        }
    }
    apply_rules(run, "dryRun", &mut metrics, |metric, _| metric.is_dry_run = true)?;
    apply_rules(run, "measurementRetention", &mut metrics, |metric, rule| {
        let limit = rule.int("limit").and_then(|limit| usize::try_from(limit).ok());
        metric.retention = limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_RETENTION);
    })?;
    Ok(metrics)
}

/// A rule's `metricName` is a regular expression, which may match any part of a name and must match some metric.
fn apply_rules(
    run: &Value,
    field: &str,
    metrics: &mut [Metric],
    apply: fn(&mut Metric, &Value),
) -> Result<(), Refusal> {
    for (index, rule) in run.at("spec").items(field).iter().enumerate() {
        let pattern = match pattern::compile(rule.text("metricName")) {
            Err(BadPattern::Unsupported) => {
                return Err(Refusal::Unknown(Notice::unsupported(korean::unreadable_pattern(field)).into()));
            }
            compiled => compiled.ok(),
        };
        let is_named = |metric: &&mut Metric| pattern.as_ref().is_some_and(|pattern| pattern.is_match(metric.name()));
        let mut named = metrics.iter_mut().filter(is_named).peekable();
        if named.peek().is_none() {
            return Err(Refusal::Invalid(format!("{field}[{index}]: Rule didn't match any metric name(s)")));
        }
        named.for_each(|metric| apply(metric, rule));
    }
    Ok(())
}

/// A count or a limit may be a string, so that an argument can fill it. One that is no number counts as 0.
fn number(spec: &Value, field: &str) -> i64 {
    spec.int(field).or_else(|| spec.text(field).parse().ok()).unwrap_or(0)
}

/// The first rule that a metric's settings break: the field, and the controller's message.
pub(super) fn flaw(spec: &Value) -> Option<(&'static str, String)> {
    let [count, failures, streak, inconclusive, errors] =
        ["count", "failureLimit", "consecutiveSuccessLimit", "inconclusiveLimit", "consecutiveErrorLimit"]
            .map(|field| number(spec, field));
    let negative = |field| Some((field, format!("{field} must be >= 0")));
    let unreadable = |field, called: &str| {
        let text = spec.text(field);
        let is_bad = !text.is_empty() && parse_duration(text).is_none();
        is_bad.then(|| (field, format!("invalid {called} string: {}", duration_mistake(text))))
    };
    let plugins = spec.entries("provider.plugin").count();
    let providers =
        spec.entries("provider").filter(|(name, settings)| *name != "plugin" && !settings.is_null()).count();
    let (field, message) = match count {
        _ if streak < 0 => return negative("consecutiveSuccessLimit"),
        _ if failures < -1 => ("failureLimit", "failureLimit must be >= 0, or -1 to be disabled"),
        _ if failures == -1 && streak == 0 => {
            ("failureLimit", "failureLimit and consecutiveSuccessLimit cannot both be disabled")
        }
        _ if inconclusive < 0 => return negative("inconclusiveLimit"),
        _ if errors < 0 => return negative("consecutiveErrorLimit"),
        1.. if failures >= 0 && count < failures.saturating_add(streak) => {
            let sum = format!("failureLimit + consecutiveSuccessLimit ({failures} + {streak})");
            return Some(("count", format!("count ({count}) must be >= {sum} if both >= 0")));
        }
        1.. if count < streak => ("count", "count must be >= consecutiveSuccessLimit"),
        1.. if count < inconclusive => ("count", "count must be >= inconclusiveLimit"),
        2.. if spec.text("interval").is_empty() => ("count", "interval must be specified when count > 1"),
        _ => {
            match (unreadable("interval", "interval").or(unreadable("initialDelay", "startDelay")), providers + plugins)
            {
                (None, 0) => ("provider", "no provider specified"),
                (None, 2..) => ("provider", "multiple providers specified"),
                (found, _) => return found,
            }
        }
    };
    Some((field, message.to_owned()))
}

impl Metric {
    pub fn name(&self) -> &str {
        self.spec.text("name")
    }

    pub fn reason(&self, what: MetricReason) -> AnalysisReason {
        AnalysisReason::Metric { name: self.name().to_owned(), what }
    }

    /// Its one provider's name and settings.
    pub fn provider(&self) -> (&str, &Value) {
        let found = self.spec.entries("provider").find(|(_, settings)| !settings.is_null());
        found.map_or(("", &Value::Null), |(name, settings)| (name, settings))
    }

    /// The query or the URL that its provider is sent. Empty if it has neither.
    pub fn request(&self) -> &str {
        let (_, settings) = self.provider();
        settings.text(if settings.has("url") { "url" } else { "query" })
    }

    pub fn masked(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| !secret.is_empty());
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "*****"))
    }

    pub fn seconds(&self, field: &str) -> i64 {
        parse_duration(self.spec.text(field)).unwrap_or(0)
    }

    /// How many measurements end it. With an interval and no count it goes on until it is stopped.
    pub fn count(&self) -> Option<i64> {
        match number(&self.spec, "count") {
            0 => self.spec.text("interval").is_empty().then_some(1),
            count => Some(count),
        }
    }

    /// The successes in a row that end it, if it has such a limit.
    pub fn streak_needed(&self) -> Option<i64> {
        Some(number(&self.spec, "consecutiveSuccessLimit")).filter(|needed| *needed > 0)
    }

    /// Where it stands against the limit for this kind of measurement. Successes have none, and failures may not.
    pub fn tally(&self, result: &Value, verdict: Verdict) -> Option<Tally> {
        let counter = match verdict {
            Verdict::Successful => return None,
            Verdict::Inconclusive => "inconclusive",
            Verdict::Error => "consecutiveError",
            Verdict::Failed => "failed",
        };
        let mut tally = Tally { verdict, counted: result.int(counter).unwrap_or(0), limit: 0 };
        tally.limit = match tally.limit_field() {
            field if verdict == Verdict::Error && !self.spec.has(field) => DEFAULT_CONSECUTIVE_ERROR_LIMIT,
            field => number(&self.spec, field),
        };
        (tally.limit >= 0).then_some(tally)
    }

    /// Whether it would go on for ever as it is going now, so that it must not keep the cluster from being settled.
    pub fn is_ticking(&self, ctx: &Context, result: &Value) -> bool {
        let nears_its_streak = self.streak_needed().is_some() && result.has("consecutiveSuccess");
        self.count().is_none() && !result.is_null() && !nears_its_streak && !script::has_unread_replies(ctx, self)
    }

    fn position_in(&self, run: &Value) -> Option<usize> {
        run.items("status.metricResults").iter().position(|result| result.text("name") == self.name())
    }

    /// Its entry in `status.metricResults`, which is null before the first measurement.
    pub fn result_in<'a>(&self, run: &'a Value) -> &'a Value {
        self.position_in(run).map_or(&Value::Null, |position| &run.at("status.metricResults")[position])
    }

    pub fn store_result(&self, run: &mut Value, result: Value) {
        match self.position_in(run) {
            Some(position) => run.slot("status.metricResults")[position] = result,
            None if result.is_null() => {}
            None => run.push("status.metricResults", result),
        }
    }
}
