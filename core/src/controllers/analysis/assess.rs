//! From measurements to a metric's verdict, and from those to the run's.
//!
//! Upstream: `assessMetricStatus`, `assessRunStatus` in `analysis/analysis.go`.

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::measurement;
use super::metric::Metric;
use crate::cluster::Context;
use crate::reason::analysis::{AnalysisReason, MetricReason, Tally, Verdict};

/// The limit that the metric has passed. A limit is the number tolerated, so reaching it is not yet passing it.
fn exceeded(metric: &Metric, result: &Value) -> Option<Tally> {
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

fn conclusion(metric: &Metric, result: &Value, stopping: bool) -> Option<(Verdict, MetricReason)> {
    let counted = |counter| result.int(counter).unwrap_or(0);
    let (needed, failures) = (metric.streak_needed(), metric.tally(result, Verdict::Failed));
    if !measurement::last(result).has("finishedAt") {
        None
    } else if let Some(tally) = exceeded(metric, result) {
        Some((tally.verdict, MetricReason::Exceeded(tally)))
    } else if let Some(needed) = needed.filter(|needed| counted("consecutiveSuccess") >= *needed) {
        Some((Verdict::Successful, MetricReason::StreakReached { needed }))
    } else if let Some(count) = metric.count().filter(|count| counted("count") >= *count) {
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
        stopping.then(|| (Verdict::Successful, MetricReason::Stopped { taken: counted("count") }))
    }
}

/// Ends the metric if it has come to an end. `fresh` is the verdict of a measurement that this reconcile finished.
pub(super) fn metric(
    ctx: &mut Context,
    run: &Value,
    metric: &Metric,
    result: &mut Value,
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
        _ => measurement::last(result).text("message").to_owned(),
    };
    result.set("phase", verdict.phase());
    result.set_or_unset("message", message);
    if metric.is_dry_run && verdict != Verdict::Successful {
        ctx.announce(metric.reason(MetricReason::DryRun { verdict }));
    }
}

fn explain_progress(ctx: &mut Context, metric: &Metric, result: &Value, fresh: Verdict) {
    let counted = |counter| result.int(counter).unwrap_or(0);
    if let Some(tally) = metric.tally(result, fresh) {
        ctx.announce(metric.reason(MetricReason::Tolerated(tally)));
    }
    if fresh == Verdict::Error {
        return;
    }
    ctx.explain(metric.reason(match metric.streak_needed() {
        Some(needed) => MetricReason::StreakGrows { streak: counted("consecutiveSuccess"), needed },
        None => MetricReason::GoesOn { taken: counted("count"), count: metric.count() },
    }));
}

/// Emits the event for a metric or a run that has ended.
pub(super) fn report(ctx: &mut Context, run: &Value, kind: &str, subject: &str, verdict: Verdict) {
    let emit = if verdict >= Verdict::Error { Context::warning } else { Context::event };
    emit(ctx, &ObjectRef::of(run), &format!("{kind}{verdict}"), format!("{subject} Completed. Result: {verdict}"));
}

/// Sums the metrics up. The run ends when all of them have, or at once when it is stopping.
pub(super) fn run(ctx: &mut Context, run: &mut Value, metrics: &[Metric], stopping: bool) {
    let mut summaries = [object([]), object([])];
    let mut worst = None;
    let mut message = String::from(if run.flag("spec.terminate") { "Run Terminated" } else { "" });
    let mut all_ended = true;
    for metric in metrics {
        let summary = &mut summaries[usize::from(metric.is_dry_run)];
        let mut count = |field: &str| summary.set(field, summary.int(field).unwrap_or(0) + 1);
        count("count");
        let result = metric.result_in(run);
        let Some(verdict) = Verdict::of(result.text("phase")) else {
            all_ended = false;
            continue;
        };
        // The real summary looks at the limits alone, so a metric that missed its streak is counted as successful.
        let exceeded = exceeded(metric, result);
        count(&exceeded.map_or(Verdict::Successful, |tally| tally.verdict).phase().to_lowercase());
        let verdict = if metric.is_dry_run { Verdict::Successful } else { verdict };
        if Some(verdict) > worst {
            worst = Some(verdict);
            if let Some(tally) = exceeded.filter(|_| !metric.is_dry_run) {
                message = format!("Metric \"{}\" assessed {}", metric.name(), due_to(tally));
                if let Some(error) = result.at("message").as_str() {
                    message += &format!(": \"Error Message: {error}\"");
                }
            }
        }
    }
    let [summary, dry_run_summary] = summaries;
    run.set("status.runSummary", summary);
    run.set("status.dryRunSummary", dry_run_summary);
    if !all_ended && !stopping {
        return run.set("status.phase", "Running");
    }
    let verdict = worst.unwrap_or(Verdict::Successful);
    run.set("status.phase", verdict.phase());
    run.set_or_unset("status.message", message);
    run.set("status.completedAt", ctx.now());
    report(ctx, run, "AnalysisRun", "Analysis", verdict);
    let counting = metrics.iter().filter(|metric| !metric.is_dry_run).count();
    match worst {
        None => ctx.announce(AnalysisReason::StoppedUnmeasured),
        Some(_) if counting > 1 => ctx.announce(AnalysisReason::RunEnded { verdict, metrics: counting }),
        Some(_) => ctx.explain(AnalysisReason::RunEnded { verdict, metrics: counting }),
    }
}
