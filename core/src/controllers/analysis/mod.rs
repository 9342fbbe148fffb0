//! The AnalysisRun controller. It measures each metric when that is due, judges each measurement by the metric's
//! conditions, each metric by its limits, and the run by its worst metric.
//!
//! Upstream: `reconcileAnalysisRun` in `analysis/analysis.go`.

mod arguments;
mod assess;
mod foreign;
mod job;
mod lint;
mod measurement;
mod metric;
mod prometheus;
mod script;
mod web;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, object};
use sai_lang::time::Time;
use serde_json::Value;

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::korean::analysis as korean;
use crate::limits;
use crate::reason::analysis::{AnalysisReason, MetricReason, Verdict};
use crate::step::Notice;
use crate::store::Store;

pub(crate) use lint::{Finding, lint};
use measurement::Reading;
pub(crate) use measurement::check_condition;
use metric::Metric;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "analysis",
    kind: "AnalysisRun",
    component: "rollouts-controller",
    korean: "분석 컨트롤러",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    is_news: |patch| patch.touches("status.phase"),
    // It announces the measurements that bring a metric nearer to one of its limits.
    announces_news: true,
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

const ERROR_RETRY_SECONDS: i64 = 10;

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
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

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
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
        metric::Refusal::NoSecret(message) => {
            ("Unable to resolve metric arguments", message.clone(), AnalysisReason::NoSecret { message })
        }
        metric::Refusal::Unresolved(message) => {
            ("Unable to resolve metric arguments", message.clone(), AnalysisReason::Unresolved { message })
        }
        metric::Refusal::Invalid(message) => {
            ("Analysis spec invalid", message.clone(), AnalysisReason::InvalidSpec { message })
        }
        metric::Refusal::Unknown(_) if is_stopping(run) => return assess::run(ctx, run, &[], true),
        metric::Refusal::Unknown(question) => {
            run.set("status.phase", "Running");
            return ctx.hold(*question);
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
    // Decided before any measuring, so that metrics that are due together are all measured even if one fails.
    let stopping = is_stopping(run);
    let Some(readings) = take_readings(ctx, run, metrics, stopping) else {
        return run.set("status.phase", "Running");
    };
    let mut waiting = Vec::new();
    for (metric, reading) in metrics.iter().zip(readings) {
        let mut result = metric.result_in(run).clone();
        if Verdict::of(result.text("phase")).is_some() {
            continue;
        }
        let reading = match metric.provider().0 {
            "job" if is_under_way(&result) => job::resume(ctx, metric, measurement::last(&result), stopping),
            "job" if !stopping && is_due(ctx, run, metric) => job::start(ctx, run, metric, &result),
            _ => reading,
        };
        if reading.is_some() && result.is_null() {
            result = first_result(metric);
        }
        let fresh = reading.and_then(|reading| measurement::record(ctx, metric, &mut result, reading));
        if !result.is_null() {
            assess::metric(ctx, run, metric, &mut result, fresh, stopping);
            trim(ctx, run, metric, &mut result);
        }
        if let Some(due) = next_due(ctx, run, metric, &result).filter(|_| !stopping) {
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

/// What each metric that is due and needs no Job reads now. If one cannot be known, none is taken: a verdict from the
/// others alone might not be the real one.
fn take_readings(ctx: &mut Context, run: &Value, metrics: &[Metric], stopping: bool) -> Option<Vec<Option<Reading>>> {
    let unread_scripts = ctx.cluster.memory.clone();
    let read = |metric: &Metric| match metric.provider() {
        _ if stopping || !is_due(ctx, run, metric) => None,
        ("job", _) => None,
        ("prometheus", settings) => prometheus::measure(ctx, metric, settings),
        ("web", settings) => web::measure(ctx, metric, settings),
        (provider, _) => foreign::measure(ctx, metric, provider),
    };
    let readings = metrics.iter().map(read).collect();
    if ctx.is_holding() {
        ctx.cluster.memory = unread_scripts;
        return None;
    }
    Some(readings)
}

fn is_under_way(result: &Value) -> bool {
    let last = measurement::last(result);
    !last.is_null() && !last.has("finishedAt")
}

fn is_due(ctx: &Context, run: &Value, metric: &Metric) -> bool {
    next_due(ctx, run, metric, metric.result_in(run)).is_some_and(|due| due <= ctx.now())
}

/// When the next measurement starts. `None` while one is under way or the run is held, and once the metric has ended.
fn next_due(ctx: &Context, run: &Value, metric: &Metric, result: &Value) -> Option<Time> {
    let last = measurement::last(result);
    let (since, seconds) = match last.text("phase") {
        _ if Verdict::of(result.text("phase")).is_some() => return None,
        "" => (run.time("status.startedAt")?, metric.seconds("initialDelay")),
        "Error" => (last.time("finishedAt")?, ERROR_RETRY_SECONDS),
        _ => (last.time("finishedAt")?, metric.seconds("interval").max(1)),
    };
    ctx.cluster.deadline(&ObjectRef::of(run), since, seconds)
}

fn first_result(metric: &Metric) -> Value {
    let mut result = object([("name", metric.name().into()), ("phase", "Running".into())]);
    result.set_or_unset("dryRun", metric.is_dry_run);
    if let Some(query) = metric.spec.at("provider.prometheus.query").as_str() {
        result.set("metadata.ResolvedPrometheusQuery", query);
    }
    result
}

/// Forgets the oldest measurements. The counts keep them.
fn trim(ctx: &mut Context, run: &Value, metric: &Metric, result: &mut Value) {
    let kept = metric.retention.min(limits::MEASUREMENTS_KEPT);
    let Some(measurements) = result.slot("measurements").as_array_mut().filter(|all| all.len() > kept) else { return };
    measurements.drain(..measurements.len() - kept);
    if kept < metric.retention {
        ctx.notice(Notice::limit(korean::retention_capped()).about(&ObjectRef::of(run)));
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
