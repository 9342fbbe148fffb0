//! A metric with its arguments filled in, and the rules that its settings must obey.
//!
//! Upstream: `ResolveMetricArgs`, `ValidateMetrics` in `utils/analysis/factory.go`.

use sai_kinds::analysis::Verdict;
use sai_kinds::views::{AnalysisMetric, AnalysisRun, MetricResult, MetricRule};
use sai_lang::pattern::{self, BadPattern};
use sai_lang::time::{duration_mistake, parse_duration};

use super::{arguments, script};
use crate::cluster::Context;
use crate::controllers::rollout::analysis_template::{fill_args, is_too_large};
use crate::korean::analysis as korean;
use crate::limits;
use crate::reason::analysis::{AnalysisReason, MetricReason, Tally};
use crate::step::Notice;
use crate::store::Store;

const DEFAULT_RETENTION: usize = 10;
const DEFAULT_CONSECUTIVE_ERROR_LIMIT: i64 = 4;

pub(super) struct Metric {
    pub spec: AnalysisMetric,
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

pub(super) fn resolve(store: &Store, run: &AnalysisRun) -> Result<Vec<Metric>, Refusal> {
    if run.spec().metrics().len() > limits::ANALYSIS_PARTS {
        return Err(Refusal::Unknown(Notice::limit(korean::too_many("metrics")).into()));
    }
    let arguments = arguments::with_secrets(store, run).map_err(Refusal::NoSecret)?;
    let secrets = arguments.iter().filter(|argument| arguments::is_secret(argument));
    let secrets: Vec<String> = secrets.filter_map(|argument| argument.value()).map(str::to_owned).collect();
    let mut metrics = Vec::new();
    for metric in run.spec().metrics() {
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
    apply_rules(run.spec().dry_run(), "dryRun", &mut metrics, |metric, _| metric.is_dry_run = true)?;
    apply_rules(run.spec().measurement_retention(), "measurementRetention", &mut metrics, |metric, rule| {
        let limit = rule.limit().and_then(|limit| usize::try_from(limit).ok());
        metric.retention = limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_RETENTION);
    })?;
    Ok(metrics)
}

/// A rule's `metricName` is a regular expression, which may match any part of a name and must match some metric.
fn apply_rules(
    rules: &[MetricRule],
    field: &str,
    metrics: &mut [Metric],
    apply: fn(&mut Metric, &MetricRule),
) -> Result<(), Refusal> {
    for (index, rule) in rules.iter().enumerate() {
        let pattern = match pattern::compile(rule.metric_name()) {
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

/// The first rule that a metric's settings break: the field, and the controller's message.
pub(super) fn flaw(spec: &AnalysisMetric) -> Option<(&'static str, String)> {
    let (count, failures, streak) =
        (spec.count().count(), spec.failure_limit().count(), spec.consecutive_success_limit().count());
    let (inconclusive, errors) = (spec.inconclusive_limit().count(), spec.consecutive_error_limit().count());
    let negative = |field| Some((field, format!("{field} must be >= 0")));
    let unreadable = |field, called: &str, text: &str| {
        let is_bad = !text.is_empty() && parse_duration(text).is_none();
        is_bad.then(|| (field, format!("invalid {called} string: {}", duration_mistake(text))))
    };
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
        2.. if spec.interval().is_empty() => ("count", "interval must be specified when count > 1"),
        _ => {
            let interval = unreadable("interval", "interval", spec.interval());
            match (
                interval.or(unreadable("initialDelay", "startDelay", spec.initial_delay())),
                spec.provider_names().count(),
            ) {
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
        self.spec.name()
    }

    pub fn reason(&self, what: MetricReason) -> AnalysisReason {
        AnalysisReason::Metric { name: self.name().to_owned(), what }
    }

    pub fn masked(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| !secret.is_empty());
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "*****"))
    }

    /// How many measurements end it. With an interval and no count it goes on until it is stopped.
    pub fn count(&self) -> Option<i64> {
        match self.spec.count().count() {
            0 => self.spec.interval().is_empty().then_some(1),
            count => Some(count),
        }
    }

    /// The successes in a row that end it, if it has such a limit.
    pub fn streak_needed(&self) -> Option<i64> {
        Some(self.spec.consecutive_success_limit().count()).filter(|needed| *needed > 0)
    }

    /// Where it stands against the limit for this kind of measurement. Successes have none, and failures may not.
    pub fn tally(&self, result: &MetricResult, verdict: Verdict) -> Option<Tally> {
        let errors_allowed = self.spec.consecutive_error_limit().present().map(|limit| limit.count());
        let (counted, limit) = match verdict {
            Verdict::Successful => return None,
            Verdict::Inconclusive => (result.inconclusive(), self.spec.inconclusive_limit().count()),
            Verdict::Error => (result.consecutive_error(), errors_allowed.unwrap_or(DEFAULT_CONSECUTIVE_ERROR_LIMIT)),
            Verdict::Failed => (result.failed(), self.spec.failure_limit().count()),
        };
        (limit >= 0).then_some(Tally { verdict, counted: counted.unwrap_or(0), limit })
    }

    /// Whether it would go on for ever as it is going now, so that it must not keep the cluster from being settled.
    pub fn is_ticking(&self, ctx: &Context, result: &MetricResult) -> bool {
        let nears_its_streak = self.streak_needed().is_some() && result.has_consecutive_success();
        self.count().is_none() && result.exists() && !nears_its_streak && !script::has_unread_replies(ctx, self)
    }

    /// Puts its entry in `status.metricResults`, unless that is absent.
    pub fn store_result(&self, run: &mut AnalysisRun, result: MetricResult) {
        match run.status().metric_results().iter().position(|known| known.name() == self.name()) {
            Some(position) => run.status_mut().metric_results_mut()[position] = result,
            None if result.exists() => run.status_mut().metric_results_mut().push(result),
            None => {}
        }
    }
}
