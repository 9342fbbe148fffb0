//! From measurements to a metric's verdict, and from those to the run's.
//!
//! Upstream: `assessMetricStatus`, `assessRunStatus` in `analysis/analysis.go`.

use sai_kinds::analysis::{AnalysisPhase, Verdict};
use sai_kinds::views::{AnalysisRun, MetricResult, RunSummary, omit_empty};

use super::measurement::one_more;
use super::metric::Metric;
use crate::cluster::Context;
use crate::reason::analysis::{AnalysisReason, MetricReason, Tally};

/// The limit that the metric has passed. A limit is the number tolerated, so reaching it is not yet passing it.
fn exceeded(metric: &Metric, result: &MetricResult) -> Option<Tally> {
    let tallies = [Verdict::Error, Verdict::Inconclusive, Verdict::Failed].map(|verdict| metric.tally(result, verdict));
    tallies.into_iter().flatten().find(|tally| tally.counted > tally.limit)
}

/// `failed (3) > failureLimit (2)`
fn due_to(tally: Tally) -> String {
    let counter = match tally.verdict {
        Verdict::Inconclusive => "inconclusive",
        Verdict::Error => "consecutiveErrors",
        _ => "failed",
    };
    format!("{} due to {counter} ({}) > {} ({})", tally.verdict, tally.counted, tally.limit_field(), tally.limit)
}

fn conclusion(metric: &Metric, result: &MetricResult, stopping: bool) -> Option<(Verdict, MetricReason)> {
    let (taken, streak) = (result.count().unwrap_or(0), result.consecutive_success().unwrap_or(0));
    let (needed, failures) = (metric.streak_needed(), metric.tally(result, Verdict::Failed));
    if !result.latest().has_finished_at() {
        None
    } else if let Some(tally) = exceeded(metric, result) {
        Some((tally.verdict, MetricReason::Exceeded(tally)))
    } else if let Some(needed) = needed.filter(|needed| streak >= *needed) {
        Some((Verdict::Successful, MetricReason::StreakReached { needed }))
    } else if let Some(count) = metric.count().filter(|count| taken >= *count) {
        Some(match (needed, failures) {
            (None, Some(Tally { counted: failed, limit, .. })) => {
                (Verdict::Successful, MetricReason::CountReached { count, failed, limit })
            }
            _ => {
                let verdict = if failures.is_some() { Verdict::Inconclusive } else { Verdict::Failed };
                (verdict, MetricReason::StreakMissed { count, needed: needed.unwrap_or(0), verdict })
            }
        })
    } else {
        stopping.then_some((Verdict::Successful, MetricReason::Stopped { taken }))
    }
}

/// Ends the metric if it has come to an end. `fresh` is the verdict of a measurement that this reconcile finished.
pub(super) fn metric(
    ctx: &mut Context,
    run: &AnalysisRun,
    metric: &Metric,
    result: &mut MetricResult,
    fresh: Option<Verdict>,
    stopping: bool,
) {
    let Some((verdict, why)) = conclusion(metric, result, stopping) else {
        return fresh.into_iter().for_each(|fresh| explain_progress(ctx, metric, result, fresh));
    };
    ctx.announce(metric.reason(why));
    report(ctx, run, "Metric", &format!("Metric '{}'", metric.name()), verdict);
    let message = match exceeded(metric, result) {
        Some(tally) if metric.is_dry_run => format!("Metric assessed {}", due_to(tally)),
        _ => result.latest().message().to_owned(),
    };
    result.set_phase(verdict.phase()).set_message(omit_empty(message));
    if metric.is_dry_run && verdict != Verdict::Successful {
        ctx.announce(metric.reason(MetricReason::DryRun { verdict }));
    }
}

fn explain_progress(ctx: &mut Context, metric: &Metric, result: &MetricResult, fresh: Verdict) {
    let (taken, streak) = (result.count().unwrap_or(0), result.consecutive_success().unwrap_or(0));
    if let Some(tally) = metric.tally(result, fresh) {
        ctx.announce(metric.reason(MetricReason::Tolerated(tally)));
    }
    if fresh == Verdict::Error {
        return;
    }
    ctx.explain(metric.reason(match metric.streak_needed() {
        Some(needed) => MetricReason::StreakGrows { streak, needed },
        None => MetricReason::GoesOn { taken, count: metric.count() },
    }));
}

/// Emits the event for a metric or a run that has ended.
pub(super) fn report(ctx: &mut Context, run: &AnalysisRun, kind: &str, subject: &str, verdict: Verdict) {
    let emit = if verdict >= Verdict::Error { Context::warning } else { Context::event };
    emit(ctx, &run.reference(), &format!("{kind}{verdict}"), format!("{subject} Completed. Result: {verdict}"));
}

/// Sums the metrics up. The run ends when all of them have, or at once when it is stopping.
pub(super) fn run(ctx: &mut Context, run: &mut AnalysisRun, metrics: &[Metric], stopping: bool) {
    let mut summaries = [RunSummary::build(|_| {}), RunSummary::build(|_| {})];
    let mut worst = None;
    let mut message = String::from(if run.spec().terminate() { "Run Terminated" } else { "" });
    let mut all_ended = true;
    for metric in metrics {
        let summary = &mut summaries[usize::from(metric.is_dry_run)];
        summary.set_count(one_more(summary.count()));
        let result = run.result_of(metric.name());
        let Some(verdict) = result.verdict() else {
            all_ended = false;
            continue;
        };
        // The real summary looks at the limits alone, so a metric that missed its streak is counted as successful.
        let exceeded = exceeded(metric, result);
        match exceeded.map_or(Verdict::Successful, |tally| tally.verdict) {
            Verdict::Successful => summary.set_successful(one_more(summary.successful())),
            Verdict::Inconclusive => summary.set_inconclusive(one_more(summary.inconclusive())),
            Verdict::Error => summary.set_error(one_more(summary.error())),
            Verdict::Failed => summary.set_failed(one_more(summary.failed())),
        };
        let verdict = if metric.is_dry_run { Verdict::Successful } else { verdict };
        if Some(verdict) > worst {
            worst = Some(verdict);
            if let Some(tally) = exceeded.filter(|_| !metric.is_dry_run) {
                message = format!("Metric \"{}\" assessed {}", metric.name(), due_to(tally));
                if let Some(error) = omit_empty(result.message()) {
                    message += &format!(": \"Error Message: {error}\"");
                }
            }
        }
    }
    let [summary, dry_run_summary] = summaries;
    let status = run.status_mut().set_run_summary(summary).set_dry_run_summary(dry_run_summary);
    if !all_ended && !stopping {
        status.set_phase(AnalysisPhase::Running);
        return;
    }
    let verdict = worst.unwrap_or(Verdict::Successful);
    status.set_phase(verdict.phase()).set_message(omit_empty(message)).set_completed_at(ctx.now());
    report(ctx, run, "AnalysisRun", "Analysis", verdict);
    let counting = metrics.iter().filter(|metric| !metric.is_dry_run).count();
    match worst {
        None => ctx.announce(AnalysisReason::StoppedUnmeasured),
        Some(_) if counting > 1 => ctx.announce(AnalysisReason::RunEnded { verdict, metrics: counting }),
        Some(_) => ctx.explain(AnalysisReason::RunEnded { verdict, metrics: counting }),
    }
}
