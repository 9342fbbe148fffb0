//! The AnalysisRun controller. It measures each metric when that is due, judges each measurement by the metric's
//! conditions, each metric by its limits, and the run by its worst metric.

mod arguments;
mod assess;
mod job;
mod lint;
mod measurement;
mod metric;
mod prometheus;
mod script;
mod web;

use serde_json::Value;

use crate::cluster::{Context, ObjectRef, Store, Write};
use crate::json::{Json, object};
use crate::korean::analysis as korean;
use crate::limits;
use crate::reason::analysis::{AnalysisReason, MetricReason, Mishap, Verdict};
use crate::step::Notice;
use crate::time::Time;
pub(crate) use lint::{Finding, lint};
use measurement::Reading;
pub(crate) use measurement::check_condition;
use metric::Metric;

const ERROR_RETRY_SECONDS: i64 = 10;

pub(super) fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    match write.object.kind.as_str() {
        // Its own bookkeeping gives it nothing to do, unless a metric's verdict has just doomed the others.
        "AnalysisRun" => {
            let run = write.latest();
            let must_stop = Verdict::of(run.text("status.phase")).is_none() && is_stopping(run);
            if must_stop || write.changed("spec") || !run.has("status.phase") {
                wake.push(write.object.clone());
            }
        }
        // A Job that has ended, or was deleted before it could.
        "Job" if job::verdict(write.latest()).is_some() == write.after.is_some() => {
            let is_open = |run: &ObjectRef| store.get(run).is_some_and(|run| run.text("status.phase") == "Running");
            wake.extend(write.owner("AnalysisRun").filter(is_open));
        }
        _ => {}
    }
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(before) = ctx.get(target) else { return };
    if let Some(verdict) = Verdict::of(before.text("status.phase")) {
        if !expire(ctx, &before) {
            ctx.explain(AnalysisReason::AlreadyEnded { verdict });
        }
        return;
    }
    let mut run = Value::clone(&before);
    match metric::resolve(ctx.store(), &before) {
        Ok(metrics) => advance(ctx, &mut run, &metrics),
        Err(refusal) => refuse(ctx, &mut run, refusal),
    }
    if !run.has("status.runSummary") {
        run.set("status.runSummary", object([]));
    }
    if let Some(run) = ctx.replace(target, run) {
        expire(ctx, &run);
    }
}

fn refuse(ctx: &mut Context, run: &mut Value, refusal: metric::Refusal) {
    let (heading, message, reason) = match refusal {
        metric::Refusal::Unresolved(message) => {
            ("Unable to resolve metric arguments", message.clone(), AnalysisReason::Unresolved { message })
        }
        metric::Refusal::Invalid(message) => {
            ("Analysis spec invalid", message.clone(), AnalysisReason::InvalidSpec { message })
        }
        metric::Refusal::TooManyMetrics => {
            measurement::notify(ctx, Notice::limit(korean::too_many("metrics")));
            ("Not simulated", format!("more than {} metrics", limits::ANALYSIS_PARTS), AnalysisReason::TooManyMetrics)
        }
    };
    run.set("status.phase", Verdict::Error.phase());
    run.set("status.message", format!("{heading}: {message}"));
    assess::report(ctx, run, "AnalysisRun", "Analysis", Verdict::Error);
    ctx.announce(reason);
}

/// Whether it was told to stop, or a metric has already decided against it. It starts no measurement after that.
fn is_stopping(run: &Value) -> bool {
    let is_bad =
        |result: &Value| !result.flag("dryRun") && Verdict::of(result.text("phase")) > Some(Verdict::Successful);
    run.flag("spec.terminate") || run.items("status.metricResults").iter().any(is_bad)
}

fn advance(ctx: &mut Context, run: &mut Value, metrics: &[Metric]) {
    let started = run.time("status.startedAt").unwrap_or(ctx.now());
    run.set("status.startedAt", started);
    let stopping = is_stopping(run);
    let mut waiting = Vec::new();
    for metric in metrics {
        let mut result = metric.result_in(run).clone();
        if Verdict::of(result.text("phase")).is_some() {
            continue;
        }
        let reading = match next_due(metric, &result, started) {
            None => job::resume(ctx, metric, measurement::last(&result), stopping),
            Some(due) if due <= ctx.now() && !stopping => Some(measure(ctx, run, metric, &mut result)),
            Some(_) => None,
        };
        let fresh = reading.and_then(|reading| measurement::record(ctx, metric, &mut result, reading));
        if !result.is_null() {
            assess::metric(ctx, run, metric, &mut result, fresh, stopping);
            trim(ctx, run, metric, &mut result);
        }
        if let Some(due) = next_due(metric, &result, started)
            && Verdict::of(result.text("phase")).is_none()
            && !stopping
        {
            if metric.is_ticking(ctx, &result) {
                ctx.poll_at(due)
            } else {
                ctx.wake_at(due)
            }
            let seconds = due - ctx.now();
            let what =
                if result.is_null() { MetricReason::Delayed { seconds } } else { MetricReason::Waiting { seconds } };
            waiting.extend(fresh.is_none().then(|| metric.reason(what)));
        }
        metric.store_result(run, result);
    }
    assess::run(ctx, run, metrics, stopping);
    waiting.into_iter().for_each(|reason| ctx.explain(reason));
}

/// When the next measurement starts. `None` while one is under way.
fn next_due(metric: &Metric, result: &Value, started: Time) -> Option<Time> {
    let last = measurement::last(result);
    if last.is_null() {
        return Some(started + metric.seconds("initialDelay"));
    }
    let pause = if last.text("phase") == "Error" { ERROR_RETRY_SECONDS } else { metric.seconds("interval").max(1) };
    Some(last.time("finishedAt")? + pause)
}

fn measure(ctx: &mut Context, run: &Value, metric: &Metric, result: &mut Value) -> Reading {
    if result.is_null() {
        *result = object([("name", metric.name().into()), ("phase", "Running".into())]);
        result.set_or_unset("dryRun", metric.is_dry_run);
        if let Some(query) = metric.spec.at("provider.prometheus.query").as_str() {
            result.set("metadata.ResolvedPrometheusQuery", query);
        }
    }
    let (provider, settings) = metric.provider();
    match provider {
        "prometheus" if settings.has("rangeQuery") => unsupported_provider(ctx, "prometheus.rangeQuery"),
        "prometheus" => prometheus::measure(ctx, metric, settings),
        "web" => web::measure(ctx, metric, settings),
        "job" => job::start(ctx, run, metric, result),
        _ => unsupported_provider(ctx, provider),
    }
}

fn unsupported_provider(ctx: &mut Context, field: &str) -> Reading {
    measurement::notify(ctx, Notice::unsupported(korean::unsupported_provider(field)));
    Reading::error(Mishap::Unsupported, format!("provider.{field} is not supported by the simulator"))
}

/// Forgets the oldest measurements. The counts keep them.
fn trim(ctx: &mut Context, run: &Value, metric: &Metric, result: &mut Value) {
    let kept = metric.retention.min(limits::MEASUREMENTS_KEPT);
    let Some(measurements) = result.slot("measurements").as_array_mut().filter(|all| all.len() > kept) else { return };
    measurements.drain(..measurements.len() - kept);
    if kept < metric.retention {
        measurement::notify(ctx, Notice::limit(korean::retention_capped()));
    }
    if metric.provider().0 == "job" {
        job::delete_oldest(ctx, run, kept);
    }
}

/// Deletes a finished run whose time to live is over, and says whether it did.
fn expire(ctx: &mut Context, run: &Value) -> bool {
    let own_ttl = match run.text("status.phase") {
        "Successful" => run.int("spec.ttlStrategy.secondsAfterSuccess"),
        "Failed" => run.int("spec.ttlStrategy.secondsAfterFailure"),
        _ => None,
    };
    let ttl = own_ttl.or(run.int("spec.ttlStrategy.secondsAfterCompletion"));
    let Some((ttl_seconds, completed)) = ttl.zip(run.time("status.completedAt")) else { return false };
    let is_over = ctx.now() > completed + ttl_seconds;
    if is_over {
        ctx.delete(&ObjectRef::of(run));
        ctx.explain(AnalysisReason::Expired { ttl_seconds });
    } else {
        ctx.wake_at(completed + ttl_seconds + 1);
    }
    is_over
}
