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
mod replies;
mod script;
mod web;

use sai_kinds::ObjectRef;
use sai_kinds::analysis::{AnalysisPhase, Verdict};
use sai_kinds::views::{AnalysisRun, Job, MetricResult, omit_empty};
use sai_lang::time::{Time, parse_duration};

use super::ControllerSpec;
use super::rollout::why_ignored;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::korean::analysis as korean;
use crate::limits;
use crate::reason::analysis::{AnalysisReason, MetricReason, Mishap};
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
        AnalysisRun::KIND => {
            let run = AnalysisRun::of(write.latest());
            let must_stop = run.verdict().is_none() && is_stopping(run);
            if must_stop || write.changed("spec") || !run.status().has_phase() {
                wake.push(write.object.clone());
            }
        }
        // A Job that has ended, or was deleted before it could.
        Job::KIND if job::verdict(Job::of(write.latest())).is_some() == write.after.is_some() => {
            let phase = |run: &ObjectRef| AnalysisRun::of(store.get(run)?).status().phase();
            wake.extend(write.owner(AnalysisRun::KIND).filter(|run| phase(run) == Some(AnalysisPhase::Running)));
        }
        _ => {}
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(before) = ctx.get(target).map(AnalysisRun::shared) else { return };
    if let Some(reason) = why_ignored(&before) {
        return ctx.explain(reason);
    }
    if let Some(verdict) = before.verdict() {
        if !expire(ctx, &before) {
            ctx.explain(AnalysisReason::AlreadyEnded { verdict });
        }
        return;
    }
    let mut run = AnalysisRun::clone(&before);
    match metric::resolve(ctx.store(), &before) {
        Ok(metrics) => advance(ctx, &mut run, &metrics),
        Err(refusal) => refuse(ctx, &mut run, refusal),
    }
    // Go writes the summary also when it is empty.
    run.status_mut().run_summary_mut();
    if let Some(run) = ctx.replace(target, run.into_json()) {
        expire(ctx, AnalysisRun::of(&run));
    }
}

fn refuse(ctx: &mut Context, run: &mut AnalysisRun, refusal: metric::Refusal) {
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
            run.status_mut().set_phase(AnalysisPhase::Running);
            return ctx.hold(*question);
        }
    };
    run.status_mut().set_phase(AnalysisPhase::Error).set_message(format!("{heading}: {message}"));
    assess::report(ctx, run, "AnalysisRun", "Analysis", Verdict::Error);
    ctx.announce(reason);
}

/// Whether it was told to stop, or a metric has already decided against it. It starts no measurement after that.
fn is_stopping(run: &AnalysisRun) -> bool {
    let is_bad = |result: &MetricResult| !result.dry_run() && result.verdict() > Some(Verdict::Successful);
    run.spec().terminate() || run.status().metric_results().iter().any(is_bad)
}

fn advance(ctx: &mut Context, run: &mut AnalysisRun, metrics: &[Metric]) {
    let started = run.status().started_at().unwrap_or(ctx.now());
    run.status_mut().set_started_at(started);
    // Decided before any measuring, so that metrics that are due together are all measured even if one fails.
    let stopping = is_stopping(run);
    let Some(readings) = take_readings(ctx, run, metrics, stopping) else {
        run.status_mut().set_phase(AnalysisPhase::Running);
        return;
    };
    let mut waiting = Vec::new();
    for (metric, reading) in metrics.iter().zip(readings) {
        let mut result = run.result_of(metric.name()).clone();
        if result.verdict().is_some() {
            continue;
        }
        let reading = match metric.spec.provider().has_job() {
            true if is_under_way(&result) => job::resume(ctx, metric, result.latest(), stopping),
            true if !stopping && is_due(ctx, run, metric) => job::start(ctx, run, metric, &result),
            _ => reading,
        };
        if reading.is_some() && !result.exists() {
            result = first_result(metric, reading.as_ref());
        }
        let fresh = reading.and_then(|reading| measurement::record(ctx, metric, &mut result, reading));
        if result.exists() {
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
                if result.exists() { MetricReason::Waiting { seconds } } else { MetricReason::Delayed { seconds } };
            waiting.extend(fresh.is_none().then(|| metric.reason(what)));
        }
        metric.store_result(run, result);
    }
    assess::run(ctx, run, metrics, stopping);
    waiting.into_iter().for_each(|reason| ctx.explain(reason));
}

/// What each metric that is due and needs no Job reads now. If one cannot be known, none is taken: a verdict from the
/// others alone might not be the real one.
fn take_readings(
    ctx: &mut Context,
    run: &AnalysisRun,
    metrics: &[Metric],
    stopping: bool,
) -> Option<Vec<Option<Reading>>> {
    let unread_scripts = ctx.cluster.memory.clone();
    let read = |metric: &Metric| match metric.spec.provider() {
        provider if stopping || !is_due(ctx, run, metric) || provider.has_job() => None,
        provider if provider.has_prometheus() => prometheus::measure(ctx, metric, provider.prometheus()),
        provider if provider.has_web() => web::measure(ctx, metric, provider.web()),
        _ => foreign::measure(ctx, metric, metric.spec.provider_names().next().unwrap_or_default()),
    };
    let readings = metrics.iter().map(read).collect();
    if ctx.is_holding() {
        ctx.cluster.memory = unread_scripts;
        return None;
    }
    Some(readings)
}

fn is_under_way(result: &MetricResult) -> bool {
    let last = result.latest();
    last.exists() && !last.has_finished_at()
}

fn is_due(ctx: &Context, run: &AnalysisRun, metric: &Metric) -> bool {
    next_due(ctx, run, metric, run.result_of(metric.name())).is_some_and(|due| due <= ctx.now())
}

/// When the next measurement starts. `None` while one is under way or the run is held, and once the metric has ended.
fn next_due(ctx: &Context, run: &AnalysisRun, metric: &Metric, result: &MetricResult) -> Option<Time> {
    let last = result.latest();
    let seconds = |duration| parse_duration(duration).unwrap_or(0);
    let (since, seconds) = match last.phase() {
        _ if result.verdict().is_some() => return None,
        None => (run.status().started_at()?, seconds(metric.spec.initial_delay())),
        Some(AnalysisPhase::Error) => (last.finished_at()?, ERROR_RETRY_SECONDS),
        _ => (last.finished_at()?, seconds(metric.spec.interval()).max(1)),
    };
    ctx.cluster.deadline(&run.reference(), since, seconds)
}

/// A provider that cannot be set up notes no query.
fn first_result(metric: &Metric, reading: Option<&Reading>) -> MetricResult {
    let is_set_up = reading.and_then(Reading::mishap) != Some(Mishap::Settings);
    let query = omit_empty(metric.spec.provider().prometheus().query()).filter(|_| is_set_up);
    MetricResult::build(|result| {
        result.set_name(metric.name()).set_phase(AnalysisPhase::Running).set_dry_run(omit_empty(metric.is_dry_run));
        if let Some(query) = query {
            result.metadata_mut().insert("ResolvedPrometheusQuery", query);
        }
    })
}

/// Forgets the oldest measurements. The counts keep them.
fn trim(ctx: &mut Context, run: &AnalysisRun, metric: &Metric, result: &mut MetricResult) {
    let kept = metric.retention.min(limits::MEASUREMENTS_KEPT);
    let Some(excess @ 1..) = result.measurements().len().checked_sub(kept) else { return };
    result.set_measurements(result.measurements()[excess..].to_vec());
    if kept < metric.retention {
        ctx.notice(Notice::limit(korean::retention_capped()).about(&run.reference()));
    }
    if metric.spec.provider().has_job() {
        job::delete_oldest(ctx, run, kept);
    }
}

/// Deletes a finished run whose time to live is over, and says whether it did.
fn expire(ctx: &mut Context, run: &AnalysisRun) -> bool {
    let strategy = run.spec().ttl_strategy();
    let own_ttl = match run.verdict() {
        Some(Verdict::Successful) => strategy.seconds_after_success(),
        Some(Verdict::Failed) => strategy.seconds_after_failure(),
        _ => None,
    };
    let ttl = own_ttl.or(strategy.seconds_after_completion());
    let Some((ttl_seconds, completed)) = ttl.zip(run.status().completed_at()) else { return false };
    let is_over = ctx.now() > completed + ttl_seconds;
    if is_over {
        ctx.delete(&run.reference());
        ctx.explain(AnalysisReason::Expired { ttl_seconds });
    } else {
        ctx.wake_at(completed + ttl_seconds + 1);
    }
    is_over
}
