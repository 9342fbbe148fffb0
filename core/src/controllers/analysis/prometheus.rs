//! The prometheus provider: a scripted reply if the query has one, or else the query evaluated over the world's metrics.
//!
//! Upstream: `Run`, `processResponse` in `metricproviders/prometheus/prometheus.go`.

use sai_kinds::policy::network::{self, Direction};
use sai_kinds::views::{NetworkPolicy, PrometheusMetric};
use sai_lang::expr;
use sai_lang::promql::{self, Answer, Labels, Query, Steps, format_labels};
use sai_lang::time::{duration_mistake, parse_duration_exactly};
use serde_json::{Value, json};

use super::measurement::{Reading, authentication_flaw, judge};
use super::metric::Metric;
use super::script;
use crate::cluster::Context;
use crate::korean::{analysis as korean, metrics as words};
use crate::reason::analysis::{MetricReason, Mishap};
use crate::step::{MetricOffer, Notice, NoticeKind, Offer};
use crate::store::Store;
use crate::world::Entry;
use crate::world::metrics::{Survey, Unmodelled};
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
    let Some((reply, which)) = script::take_reply(ctx, metric) else { return evaluate(ctx, metric, settings) };
    let mut reading = match scripted(&reply) {
        Some(answer) => judge_answer(ctx, metric, &answer)?,
        None if reply == script::UNAVAILABLE => unavailable(),
        None => return ask(ctx, metric, Notice::new(NoticeKind::Missing, korean::unreadable_reply())),
    };
    reading.reasons.push(which);
    Some(reading)
}

fn example(metric: &Metric) -> Value {
    if metric.spec.request().trim().starts_with("scalar(") && !metric.spec.is_range_query() {
        json!(0.01)
    } else {
        json!([0.01])
    }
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

/// A vector reaches the conditions as a list of numbers without its labels, and a matrix as one list of all its samples.
fn judge_answer(ctx: &mut Context, metric: &Metric, answer: &Answer) -> Option<Reading> {
    let numbers = answer.numbers();
    let result = match answer {
        Answer::Scalar(number) => expr::Value::Float(*number),
        _ => expr::Value::vector(&numbers),
    };
    let value = answer.to_string();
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

/// Why a range cannot be asked for.
enum BadRange {
    /// The real provider fails too, with this message.
    Real(String),
    /// In Korean.
    Unreadable(String),
}

/// Upstream: `executeQuery`.
fn steps(ctx: &Context, settings: &PrometheusMetric) -> Result<Steps, BadRange> {
    let range = settings.range_query();
    let instant = |field: &str, source: &str| {
        expr::instant(source, ctx.now()).map_err(|error| match error {
            expr::Error::Invalid(message) => {
                BadRange::Real(format!("failed to parse rangeQuery.{field} as time: {message}"))
            }
            _ => BadRange::Unreadable(words::unreadable_time(field, source.trim())),
        })
    };
    let (start, end) = (instant("start", range.start())?, instant("end", range.end())?);
    let step = parse_duration_exactly(range.step()).ok_or_else(|| {
        BadRange::Real(format!("failed to parse rangeQuery.step as duration: {}", duration_mistake(range.step())))
    })?;
    Ok(Steps { start, end, step })
}

/// Asks what the query's metric counts, or else for a reply.
fn ask_about(ctx: &mut Context, metric: &Metric, lack: &Unmodelled, form: Option<(String, Value)>) -> Option<Reading> {
    // The form would carry the query's values into the world.
    let Some((name, guess)) = form.filter(|_| script::asked_as(metric) == metric.spec.request().trim()) else {
        return ask(ctx, metric, Notice::new(NoticeKind::Missing, words::unmodelled(lack)));
    };
    let text = words::what_it_counts(&name, &words::unmodelled(lack));
    let offer = MetricOffer { name, guess, request: script::asked_as(metric), example: example(metric) };
    ctx.hold(Notice::new(NoticeKind::Missing, text).offering(Offer::Metric(offer)));
    None
}

fn evaluate(ctx: &mut Context, metric: &Metric, settings: &PrometheusMetric) -> Option<Reading> {
    let steps = match metric.spec.is_range_query().then(|| steps(ctx, settings)).transpose() {
        Ok(steps) => steps,
        Err(BadRange::Real(message)) => return Some(Reading::error(Mishap::BadRange, message)),
        Err(BadRange::Unreadable(why)) => return ask(ctx, metric, Notice::unsupported(why)),
    };
    let query = match Query::parse(metric.spec.request()) {
        Ok(query) => query,
        Err(error) => return refused(ctx, metric, &error),
    };
    let survey = Survey::new(ctx.cluster.scene(), &ctx.cluster.traffic, &query);
    let described: Vec<String> = survey.described().into_iter().map(str::to_owned).collect();
    let found = match (survey.unmodelled(), steps) {
        (Some((selector, lack)), _) => Err((survey.form(selector, &lack), lack)),
        (None, Some(steps)) => Ok(survey.over(steps).map(|(matrix, gap)| (Answer::Matrix(matrix), gap))),
        (None, None) => Ok(survey.now()),
    };
    described.iter().for_each(|name| ctx.seek(Entry::Metric(name.clone())));
    let found = match found {
        Ok(found) => found,
        Err((form, lack)) => return ask_about(ctx, metric, &lack, form),
    };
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
    let (answer, gap) = match found {
        Ok(found) => found,
        Err(error) => return refused(ctx, metric, &error),
    };
    described.into_iter().for_each(|name| ctx.rest_on(Entry::Metric(name.clone()), words::described(&name)));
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
