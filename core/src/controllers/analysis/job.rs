//! The job provider: each measurement is a Job, and its verdict is the Job's. Conditions are not read.
//!
//! Upstream: `Run`, `Resume`, `Terminate` in `metricproviders/job/job.go`.

use sai_kinds::{ObjectRef, owner_references};
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::measurement::Reading;
use super::metric::Metric;
use crate::cluster::Context;
use crate::reason::analysis::{MetricReason, Mishap, Verdict};
use crate::step::Notice;

const NAME_BYTES: usize = 63;

/// How a Job has ended, if it has.
pub(super) fn verdict(job: &Value) -> Option<Verdict> {
    let ends = [("Failed", Verdict::Failed), ("Complete", Verdict::Successful)];
    ends.into_iter().find(|(condition, _)| !job.condition(condition).is_null()).map(|(_, verdict)| verdict)
}

pub(super) fn start(ctx: &mut Context, run: &Value, metric: &Metric, result: &Value) -> Option<Reading> {
    let number = ["count", "error"].iter().filter_map(|counter| result.int(counter)).fold(1, i64::saturating_add);
    let room = NAME_BYTES.saturating_sub(format!("{}..{number}", run.uid()).len());
    let name = format!("{}.{:.room$}.{number}", run.uid(), metric.name());
    let (_, settings) = metric.provider();
    let metadata = object([
        ("name", name.as_str().into()),
        ("namespace", run.namespace().into()),
        ("labels", settings.at("metadata.labels").clone()),
        ("annotations", settings.at("metadata.annotations").clone()),
        ("ownerReferences", owner_references(run)),
    ]);
    let mut job = object([
        ("apiVersion", "batch/v1".into()),
        ("kind", "Job".into()),
        ("metadata", metadata),
        ("spec", settings.at("spec").clone()),
    ]);
    job.set_label("analysisrun.argoproj.io/uid", run.uid());
    for (key, value) in [("name", run.name()), ("namespace", run.namespace()), ("metric-name", metric.name())] {
        job.set_annotation(&format!("analysisrun.argoproj.io/{key}"), value);
    }
    match crate::cluster::apply::create(ctx, &job) {
        Ok(_) => Some(
            Reading::new(None, MetricReason::JobStarted { job: name.clone() })
                .with("metadata.job-name", &name)
                .with("metadata.job-namespace", run.namespace()),
        ),
        Err(refusal) if refusal.is_bound() => {
            ctx.hold(Notice::limit(refusal.korean()));
            None
        }
        Err(refusal) => Some(Reading::error(Mishap::Settings, refusal.to_string())),
    }
}

/// Looks at the Job of the measurement that is under way. `None` while it runs on.
pub(super) fn resume(ctx: &mut Context, metric: &Metric, measurement: &Value, stopping: bool) -> Option<Reading> {
    let target =
        ObjectRef::new("Job", measurement.text("metadata.job-namespace"), measurement.text("metadata.job-name"));
    if stopping {
        ctx.delete(&target);
        return Some(
            Reading::new(Some(Verdict::Successful), MetricReason::JobCutShort).with("message", "Metric Terminated"),
        );
    }
    let Some(job) = ctx.get(&target) else {
        return Some(Reading::error(Mishap::JobGone, format!("job.batch {:?} not found", target.name)));
    };
    let Some(verdict) = verdict(&job) else {
        ctx.explain(metric.reason(MetricReason::JobRunning));
        return None;
    };
    let mut reading = Reading::new(Some(verdict), MetricReason::JobEnded { verdict });
    reading.reasons.extend(ctx.cluster.is_assumed(&job).then_some(MetricReason::JobAssumed));
    Some(reading)
}

pub(super) fn delete_oldest(ctx: &mut Context, run: &Value, kept: usize) {
    for job in ctx.store().owned_by(run, "Job").iter().rev().skip(kept) {
        ctx.delete(&ObjectRef::of(job));
    }
}
