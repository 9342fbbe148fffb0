//! The prometheus provider: a scripted reply if the query has one, or else the query evaluated over the world's metrics.
//!
//! Upstream: `Run`, `processResponse` in `metricproviders/prometheus/prometheus.go`.

use sai_kinds::pod;
use sai_kinds::policy::network::{self, Direction};
use sai_kinds::views::{NetworkPolicy, PrometheusMetric, ReplicaSet};
use sai_lang::expr;
use sai_lang::promql::{self, Answer, Labels, Query, format_labels, format_value};
use serde_json::{Value, json};

use super::measurement::{Reading, authentication_flaw, judge};
use super::metric::Metric;
use super::script;
use crate::cluster::Context;
use crate::korean::analysis as korean;
use crate::reason::analysis::{MetricReason, Mishap};
use crate::step::{Notice, NoticeKind};
use crate::store::Store;
use crate::world::metrics;
use crate::world::workload::Workload;

pub(super) fn measure(ctx: &mut Context, metric: &Metric, settings: &PrometheusMetric) -> Option<Reading> {
    let (address, query) = (settings.address(), settings.query());
    let flaw = match super::web::host(address) {
        _ if address.is_empty() => Some("prometheus address is not configured"),
        None => Some("prometheus address is not is url format"),
        _ => authentication_flaw(settings.authentication()),
    };
    let flaw = flaw.or((settings.timeout().unwrap_or(0) < 0).then_some("prometheus timeout should not be negative"));
    if let Some(message) = flaw {
        return Some(Reading::error(Mishap::Settings, message.into()));
    }
    ctx.saw("query", query.trim());
    if settings.timeout() == Some(0) {
        let endpoint = if metric.spec.is_range_query() { "query_range" } else { "query" };
        let message =
            format!("Post \"{}/api/v1/{endpoint}\": context deadline exceeded", address.trim_end_matches('/'));
        return Some(Reading::error(Mishap::NoTimeAllowed, message));
    }
    if ctx.world().metrics_outage() {
        return Some(unavailable());
    }
    if metric.spec.is_range_query() {
        return super::foreign::measure(ctx, metric, "prometheus.rangeQuery");
    }
    let Some((reply, which)) = script::take_reply(ctx, metric) else { return evaluate(ctx, metric) };
    let mut reading = match scripted(&reply) {
        Some(answer) => judge_answer(ctx, metric, &answer)?,
        None if reply == script::UNAVAILABLE => unavailable(),
        None => return ask(ctx, metric, Notice::new(NoticeKind::Missing, korean::unreadable_reply())),
    };
    reading.reasons.push(which);
    Some(reading)
}

fn example(metric: &Metric) -> Value {
    if metric.spec.request().trim().starts_with("scalar(") { json!(0.01) } else { json!([0.01]) }
}

fn ask(ctx: &mut Context, metric: &Metric, why: Notice) -> Option<Reading> {
    script::ask(ctx, metric, why, example(metric))
}

fn several_series(answer: &Answer) -> Option<MetricReason> {
    let Answer::Vector(series) = answer else { return None };
    let [(first, _), _, ..] = series.as_slice() else { return None };
    Some(MetricReason::SeveralSeries { count: series.len(), first: format_labels(first) })
}

fn unavailable() -> Reading {
    Reading::error(Mishap::Unavailable, "server_error: server error: 503".into())
}

/// A vector reaches the conditions as a list of numbers, without its labels.
fn judge_answer(ctx: &mut Context, metric: &Metric, answer: &Answer) -> Option<Reading> {
    let (numbers, result, value) = match answer {
        Answer::Scalar(number) => (vec![*number], expr::Value::Float(*number), format_value(*number)),
        Answer::Vector(series) => {
            let numbers: Vec<f64> = series.iter().map(|(_, number)| *number).collect();
            let written: Vec<String> = numbers.iter().copied().map(format_value).collect();
            (numbers.clone(), expr::Value::vector(&numbers), format!("[{}]", written.join(",")))
        }
    };
    let mut reading = judge(ctx, metric, &result, value)?;
    reading.reasons.extend(numbers.into_iter().any(f64::is_nan).then_some(MetricReason::NotANumber));
    Some(reading)
}

fn scripted(reply: &Value) -> Option<Answer> {
    let number = |item: &Value| item.as_f64().or_else(|| item.as_str()?.parse::<f64>().ok());
    match reply {
        Value::Array(items) => {
            items.iter().map(|item| Some((Labels::new(), number(item)?))).collect::<Option<_>>().map(Answer::Vector)
        }
        _ => number(reply).map(Answer::Scalar),
    }
}

fn evaluate(ctx: &mut Context, metric: &Metric) -> Option<Reading> {
    let query = match Query::parse(metric.spec.request()) {
        Ok(query) => query,
        Err(error) => return refused(ctx, metric, &error),
    };
    let is_tag = |tag: &str| {
        let mut images =
            ctx.store().of_kind(ReplicaSet::KIND).map(|set| pod::image(ReplicaSet::of(set).spec().template().json()));
        images.any(|image| image.rsplit(':').next() == Some(tag))
    };
    if let Some(lack) = metrics::unmodelled(&query, is_tag) {
        return ask(ctx, metric, Notice::new(NoticeKind::Missing, korean::unmodelled(&lack)));
    }
    if !query.selectors().is_empty() && ctx.cluster.traffic.totals(ctx.now()).requests == 0 {
        if !ctx.world().states_traffic() {
            return ask(ctx, metric, Notice::new(NoticeKind::Missing, korean::UNSTATED_TRAFFIC.to_owned()));
        } else if ctx.world().requests_per_second() == 0.0 {
            let notice = Notice::new(NoticeKind::Missing, korean::NO_TRAFFIC.to_owned());
            let object = ctx.step.target().cloned();
            ctx.notice(Notice { object, ..notice.offering(script::offer(metric, example(metric))) });
        }
    }
    if !query.selectors().is_empty()
        && may_drop_requests(ctx.store())
        && !ctx.may_ignore_fields(NetworkPolicy::KIND, &["spec.ingress".to_owned()])
    {
        return None;
    }
    let (answer, gap) = match metrics::evaluate(&query, &ctx.cluster.traffic, ctx.now()) {
        Ok(found) => found,
        Err(error) => return refused(ctx, metric, &error),
    };
    let mut reading = judge_answer(ctx, metric, &answer)?;
    reading.reasons.extend(gap.map(MetricReason::Empty).or_else(|| several_series(&answer)));
    Some(reading)
}

/// Whether a NetworkPolicy might keep users, or Prometheus, from the pods that the metrics are about.
fn may_drop_requests(store: &Store) -> bool {
    let is_isolated = |workload: Workload| {
        let labels = workload.template(store).metadata().labels();
        network::restricting(workload.object().namespace(), labels, Direction::Ingress, store).is_some()
    };
    store.of_kind(NetworkPolicy::KIND).next().is_some() && Workload::all(store).into_iter().any(is_isolated)
}

fn refused(ctx: &mut Context, metric: &Metric, error: &promql::Error) -> Option<Reading> {
    match error {
        promql::Error::Parse(message) => Some(Reading::error(Mishap::BadQuery, format!("bad_data: {message}"))),
        promql::Error::Execution(message) => Some(Reading::error(Mishap::BadQuery, format!("execution: {message}"))),
        promql::Error::Unsupported(_) => ask(ctx, metric, Notice::unsupported(korean::query_problem(error))),
        promql::Error::TooLarge => ask(ctx, metric, Notice::limit(korean::query_problem(error))),
    }
}
