//! The prometheus provider: a scripted reply if the query has one, or else the query evaluated over the world's metrics.

use serde_json::Value;

use super::measurement::{Reading, judge};
use super::metric::Metric;
use super::script::{self, offer_script};
use crate::cluster::Context;
use crate::json::Json;
use crate::korean::analysis as korean;
use crate::lang::expr;
use crate::lang::promql::{self, Answer, Labels, Query, format_labels, format_value};
use crate::reason::analysis::{MetricReason, Mishap};
use crate::step::NoticeKind;
use crate::world::metrics::{self, METRICS};

pub(super) fn measure(ctx: &mut Context, metric: &Metric, settings: &Value) -> Reading {
    let (address, query) = (settings.text("address"), settings.text("query"));
    let flaw = match super::web::host(address) {
        _ if address.is_empty() => Some("prometheus address is not configured"),
        None => Some("prometheus address is not is url format"),
        _ => (settings.int("timeout").unwrap_or(0) < 0).then_some("prometheus timeout should not be negative"),
    };
    if let Some(message) = flaw {
        return Reading::error(Mishap::Settings, message.into());
    }
    ctx.saw("query", query.trim());
    if ctx.world().metrics_outage() {
        return unavailable();
    }
    let (answer, background) = match script::take_reply(ctx, query) {
        Some((reply, which)) => (scripted(ctx, query, &reply), Some(which)),
        None => match evaluate(ctx, query) {
            Ok((answer, gap)) => {
                let background = gap.map(MetricReason::Empty).or_else(|| several_series(&answer));
                (Ok(answer), background)
            }
            Err(error) => (Err(refused(ctx, query, &error)), None),
        },
    };
    let mut reading = answer.map_or_else(|failed| failed, |answer| judge_answer(ctx, metric, &answer));
    reading.reasons.extend(background);
    reading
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
fn judge_answer(ctx: &mut Context, metric: &Metric, answer: &Answer) -> Reading {
    let (numbers, result, value) = match answer {
        Answer::Scalar(number) => (vec![*number], expr::Value::Float(*number), format_value(*number)),
        Answer::Vector(series) => {
            let numbers: Vec<f64> = series.iter().map(|(_, number)| *number).collect();
            let written: Vec<String> = numbers.iter().copied().map(format_value).collect();
            (numbers.clone(), expr::Value::vector(&numbers), format!("[{}]", written.join(",")))
        }
    };
    let mut reading = judge(ctx, metric, &result, value);
    reading.reasons.extend(numbers.into_iter().any(f64::is_nan).then_some(MetricReason::NotANumber));
    reading
}

fn scripted(ctx: &mut Context, query: &str, reply: &Value) -> Result<Answer, Reading> {
    let number = |item: &Value| item.as_f64().or_else(|| item.as_str()?.parse::<f64>().ok());
    let answer = match reply {
        _ if reply == script::UNAVAILABLE => return Err(unavailable()),
        Value::Array(items) => {
            items.iter().map(|item| Some((Labels::new(), number(item)?))).collect::<Option<_>>().map(Answer::Vector)
        }
        _ => number(reply).map(Answer::Scalar),
    };
    answer.ok_or_else(|| {
        offer_script(ctx, NoticeKind::Missing, korean::unreadable_reply(), query);
        Reading::error(
            Mishap::Unsupported,
            "bad_response: the scripted reply is not a number or a list of numbers".into(),
        )
    })
}

fn evaluate(ctx: &mut Context, text: &str) -> Result<(Answer, Option<promql::Gap>), promql::Error> {
    let query = Query::parse(text)?;
    let metrics = query.metrics();
    let labels = metrics::labels_of(&metrics);
    let missing = if let Some(name) = metrics.iter().find(|name| !METRICS.contains(name)) {
        Some(korean::unknown_metric(name))
    } else if let Some(label) = query.labels().into_iter().find(|label| !labels.contains(label)) {
        Some(korean::unknown_label(label, &labels))
    } else {
        let is_silent = ctx.world().requests_per_second() == 0.0 && ctx.cluster.traffic.totals(ctx.now()).requests == 0;
        (is_silent && !metrics.is_empty()).then(korean::no_traffic)
    };
    if let Some(missing) = missing {
        offer_script(ctx, NoticeKind::Missing, missing, text);
    }
    metrics::evaluate(&query, &ctx.cluster.traffic, ctx.now())
}

fn refused(ctx: &mut Context, query: &str, error: &promql::Error) -> Reading {
    let message = match error {
        promql::Error::Parse(message) => return Reading::error(Mishap::BadQuery, format!("bad_data: {message}")),
        promql::Error::Execution(message) => return Reading::error(Mishap::BadQuery, format!("execution: {message}")),
        promql::Error::Unsupported(what) => format!("{what} is not supported by the simulator"),
        promql::Error::TooLarge => "query is too large for the simulator".into(),
    };
    offer_script(ctx, NoticeKind::Unsupported, korean::query_problem(error), query);
    Reading::error(Mishap::Unsupported, message)
}
