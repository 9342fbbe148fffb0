//! The job provider: each measurement is a Job, and its verdict is the Job's. Conditions are not read.
//!
//! Upstream: `Run`, `Resume`, `Terminate` in `metricproviders/job/job.go`.

use sai_kinds::ObjectRef;
use sai_kinds::analysis::Verdict;
use sai_kinds::views::{AnalysisRun, Job, Measurement, MetricResult};

use super::measurement::Reading;
use super::metric::Metric;
use crate::cluster::Context;
use crate::reason::analysis::{MetricReason, Mishap};
use crate::step::Notice;

const NAME_BYTES: usize = 63;
/// Keys of a measurement's `metadata`.
const JOB_NAME: &str = "job-name";
const JOB_NAMESPACE: &str = "job-namespace";

/// How a Job has ended, if it has.
pub(super) fn verdict(job: &Job) -> Option<Verdict> {
    let ends = [("Failed", Verdict::Failed), ("Complete", Verdict::Successful)];
    ends.into_iter().find(|(end, _)| job.status().conditions().of_type(end).exists()).map(|(_, verdict)| verdict)
}

pub(super) fn start(ctx: &mut Context, run: &AnalysisRun, metric: &Metric, result: &MetricResult) -> Option<Reading> {
    let number = [result.count(), result.error()].into_iter().flatten().fold(1, i64::saturating_add);
    let room = NAME_BYTES.saturating_sub(format!("{}..{number}", run.uid()).len());
    let name = format!("{}.{:.room$}.{number}", run.uid(), metric.name());
    let settings = metric.spec.provider().job();
    let mut job = Job::named(run.namespace(), &name);
    job.metadata_mut().set_labels(settings.metadata().labels()).set_annotations(settings.metadata().annotations());
    job.set_spec(settings.spec()).set_controller(run);
    job.set_label("analysisrun.argoproj.io/uid", run.uid());
    for (key, value) in [("name", run.name()), ("namespace", run.namespace()), ("metric-name", metric.name())] {
        job.set_annotation(&format!("analysisrun.argoproj.io/{key}"), value);
    }
    match crate::cluster::apply::create(ctx, job.json()) {
        Ok(_) => {
            let mut reading = Reading::new(None, MetricReason::JobStarted { job: name.clone() });
            reading.measurement.set_metadata([(JOB_NAME, &*name), (JOB_NAMESPACE, run.namespace())]);
            Some(reading)
        }
        Err(refusal) if refusal.is_bound() => {
            ctx.hold(Notice::limit(refusal.korean()));
            None
        }
        Err(refusal) => Some(Reading::error(Mishap::Settings, refusal.to_string())),
    }
}

/// Looks at the Job of the measurement that is under way. `None` while it runs on.
pub(super) fn resume(ctx: &mut Context, metric: &Metric, measurement: &Measurement, stopping: bool) -> Option<Reading> {
    let noted = |key| measurement.metadata().get(key).unwrap_or_default();
    let target = Job::address(noted(JOB_NAMESPACE), noted(JOB_NAME));
    if stopping {
        ctx.delete(&target);
        let mut reading = Reading::new(Some(Verdict::Successful), MetricReason::JobCutShort);
        reading.measurement.set_message("Metric Terminated");
        return Some(reading);
    }
    let Some(job) = ctx.get(&target) else {
        return Some(Reading::error(Mishap::JobGone, format!("job.batch {:?} not found", target.name)));
    };
    let Some(verdict) = verdict(Job::of(&job)) else {
        ctx.explain(metric.reason(MetricReason::JobRunning));
        return None;
    };
    let mut reading = Reading::new(Some(verdict), MetricReason::JobEnded { verdict });
    reading.reasons.extend(ctx.cluster.is_assumed(&job).then_some(MetricReason::JobAssumed));
    Some(reading)
}

pub(super) fn delete_oldest(ctx: &mut Context, run: &AnalysisRun, kept: usize) {
    for job in ctx.store().owned_by(run.json(), Job::KIND).iter().rev().skip(kept) {
        ctx.delete(&ObjectRef::of(job));
    }
}
