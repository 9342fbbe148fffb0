//! An AnalysisRun: measurements against the threshold, counters against their limits, and each verdict.

mod chart;

pub use self::chart::{Chart, Point, Threshold, Zone};
use super::footing::{AWAITS_ANSWER, Footing};
use super::objects::newest_first;
use super::parts::{Listing, Status, Tone};
use crate::cluster::Cluster;
use crate::controllers::analysis::check_condition;
use crate::controllers::rollout::analysis_template::fill_args;
use crate::limits::{PICTURE_OBJECTS, PICTURE_TABLE_ROWS};
use sai_kinds::ObjectRef;
use sai_kinds::analysis::{AnalysisPhase, Verdict};
use sai_kinds::rollout::{Analysis, REVISION, TYPE_LABEL};
use sai_kinds::views::{self, AnalysisMetric, AnalysisRun, IntOrString, MetricResult};
use sai_lang::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct AnalysisPicture {
    pub run: ObjectRef,
    /// What started it, and for which revision.
    pub origin: String,
    pub phase: Status,
    pub footing: Footing,
    pub message: String,
    pub metrics: Listing<Metric>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub name: String,
    pub phase: Status,
    pub is_dry_run: bool,
    /// The query, URL or Job, and the conditions, each under its field name and with the arguments filled in.
    pub definition: Vec<(&'static str, String)>,
    /// Absent when there is no number to plot.
    pub chart: Option<Chart>,
    pub counters: Vec<Counter>,
    /// Oldest first. A run keeps only its last few.
    pub measurements: Vec<Measurement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counter {
    pub label: &'static str,
    pub field: &'static str,
    pub count: i64,
    pub limit: i64,
    /// Whether `limit` is a number tolerated, which trips when it is exceeded, and not a number to reach.
    pub is_tolerance: bool,
}

impl Counter {
    pub fn is_tripped(&self) -> bool {
        self.is_tolerance && self.count > self.limit
    }

    pub fn reading(&self) -> String {
        let sign = match self.count.cmp(&self.limit) {
            _ if !self.is_tolerance => "/",
            std::cmp::Ordering::Greater => ">",
            _ => "≤",
        };
        format!("{} {} {sign} {} {}", self.label, self.count, self.field, self.limit)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measurement {
    pub time: Time,
    pub value: String,
    /// How each condition came out, or the error.
    pub outcome: String,
    pub phase: Status,
}

/// Newest first.
pub fn analyses(cluster: &Cluster) -> Listing<AnalysisPicture> {
    Listing::of(newest_first(cluster, AnalysisRun::KIND), PICTURE_OBJECTS, |run| {
        let run = AnalysisRun::of(run);
        AnalysisPicture {
            run: run.reference(),
            origin: origin(run),
            phase: Status::of_phase(run.status().phase_text()),
            footing: Footing::of(cluster, run.json()),
            message: run.status().message().to_owned(),
            metrics: metrics(cluster, run),
        }
    })
}

pub(super) fn metrics(cluster: &Cluster, run: &AnalysisRun) -> Listing<Metric> {
    Listing::of(run.spec().metrics().iter().collect(), PICTURE_OBJECTS, |spec| metric(cluster, run, spec))
}

fn origin(run: &AnalysisRun) -> String {
    let kind = match run.label(TYPE_LABEL).and_then(Analysis::parse) {
        Some(Analysis::Step) => "단계 분석",
        Some(Analysis::Background) => "백그라운드 분석",
        Some(Analysis::PrePromotion) => "사전 분석",
        Some(Analysis::PostPromotion) => "사후 분석",
        None => "분석",
    };
    match run.annotation(REVISION).unwrap_or_default() {
        "" => kind.to_owned(),
        revision => format!("리비전 {revision}의 {kind}"),
    }
}

fn metric(cluster: &Cluster, run: &AnalysisRun, spec: &AnalysisMetric) -> Metric {
    // A Secret's value is in no object, so a metric that uses one is shown as it was written.
    let spec = &fill_args(spec, run.spec().args()).unwrap_or_else(|_| spec.clone());
    let result = run.result_of(spec.name());

    let is_held = cluster.is_held(&run.reference());
    let taken = result.measurements();
    let measurements: Vec<_> = taken
        .iter()
        .skip(taken.len().saturating_sub(PICTURE_TABLE_ROWS))
        .map(|taken| Measurement {
            time: taken.started_at().unwrap_or(cluster.now),
            value: taken.value().to_owned(),
            outcome: if is_held && !taken.has_finished_at() { AWAITS_ANSWER.to_owned() } else { outcome(spec, taken) },
            phase: Status::of_phase(taken.phase_text()),
        })
        .collect();

    Metric {
        name: spec.name().to_owned(),
        phase: result.phase().map_or(Status::new(Tone::Quiet, "측정 전"), |phase| Status::of_phase(phase.as_str())),
        is_dry_run: result.dry_run(),
        definition: definition(spec),
        chart: chart::chart(spec, result, &measurements),
        counters: counters(spec, result),
        measurements,
    }
}

fn definition(spec: &AnalysisMetric) -> Vec<(&'static str, String)> {
    let provider = spec.provider();
    let job = provider.job().spec().template().spec().containers().first().map(|container| {
        let words = container.command().iter().chain(container.args());
        std::iter::once(container.image()).chain(words).collect::<Vec<_>>().join(" ")
    });
    let mut fields = vec![("query", provider.prometheus().query()), ("url", provider.web().url())];
    match &job {
        // The job provider reads no condition.
        Some(job) => fields.push(("job", job)),
        None => fields.extend(spec.conditions()),
    }
    fields
        .into_iter()
        .map(|(field, text)| (field, text.trim().to_owned()))
        .filter(|(_, text)| !text.is_empty())
        .collect()
}

/// Each under its Korean name. An empty one is not there.
fn conditions(spec: &AnalysisMetric) -> [(&'static str, &str); 2] {
    [("성공 조건", spec.success_condition()), ("실패 조건", spec.failure_condition())]
}

fn outcome(spec: &AnalysisMetric, taken: &views::Measurement) -> String {
    if taken.phase() == Some(AnalysisPhase::Error) {
        return taken.message().to_owned();
    }
    if spec.provider().has_job() {
        let outcome = match Verdict::of(taken.phase()) {
            _ if !taken.message().is_empty() => taken.message(),
            Some(Verdict::Successful) => "Job 성공",
            Some(Verdict::Failed) => "Job 실패",
            Some(Verdict::Inconclusive) => "Job 판단 보류",
            Some(Verdict::Error) | None => "Job 실행 중",
        };
        return outcome.to_owned();
    }
    let given: Vec<_> = conditions(spec).into_iter().filter(|(_, condition)| !condition.is_empty()).collect();
    let outcomes = given.iter().filter_map(|(name, condition)| {
        let holds = check_condition(condition, taken.value()).ok()?;
        Some(format!("{name} {}", if holds { "참" } else { "거짓" }))
    });
    if given.is_empty() { "조건 없음".to_owned() } else { outcomes.collect::<Vec<_>>().join(" · ") }
}

fn counters(spec: &AnalysisMetric, result: &MetricResult) -> Vec<Counter> {
    let goal = |label, field, limit: &IntOrString, count: Option<i64>| {
        let (count, limit) = (count.unwrap_or(0), limit.count());
        (limit > 0).then_some(Counter { label, field, count, limit, is_tolerance: false })
    };
    let tolerance = |label, field, given: &IntOrString, count: Option<i64>, default| {
        let (count, limit) = (count.unwrap_or(0), given.present().map_or(default, IntOrString::count));
        let matters = limit >= 0 && (field == "failureLimit" || given.exists() || count > 0);
        matters.then_some(Counter { label, field, count, limit, is_tolerance: true })
    };
    let counters = [
        goal("측정", "count", spec.count(), result.count()),
        tolerance("실패", "failureLimit", spec.failure_limit(), result.failed(), 0),
        tolerance("판단 보류", "inconclusiveLimit", spec.inconclusive_limit(), result.inconclusive(), 0),
        tolerance("연속 오류", "consecutiveErrorLimit", spec.consecutive_error_limit(), result.consecutive_error(), 4),
        goal("연속 성공", "consecutiveSuccessLimit", spec.consecutive_success_limit(), result.consecutive_success()),
    ];
    counters.into_iter().flatten().collect()
}
