//! An AnalysisRun: measurements against the threshold, counters against their limits, and each verdict.

mod chart;

use serde_json::Value;

pub use self::chart::{Chart, Point, Threshold, Zone};
use super::footing::{AWAITS_ANSWER, Footing};
use super::objects::{count_at, newest_first};
use super::parts::{Listing, Status, Tone};
use crate::cluster::Cluster;
use crate::controllers::analysis::check_condition;
use crate::controllers::rollout::analysis_template::fill_args;
use crate::limits::{PICTURE_OBJECTS, PICTURE_TABLE_ROWS};
use sai_kinds::ObjectRef;
use sai_kinds::rollout::REVISION;
use sai_lang::json::{Json, plain};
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
    Listing::of(newest_first(cluster, "AnalysisRun"), PICTURE_OBJECTS, |run| AnalysisPicture {
        run: ObjectRef::of(run),
        origin: origin(run),
        phase: Status::of_phase(run.text("status.phase")),
        footing: Footing::of(cluster, run),
        message: run.text("status.message").to_owned(),
        metrics: metrics(cluster, run),
    })
}

pub(super) fn metrics(cluster: &Cluster, run: &Value) -> Listing<Metric> {
    Listing::of(run.items("spec.metrics").iter().collect(), PICTURE_OBJECTS, |spec| metric(cluster, run, spec))
}

fn origin(run: &Value) -> String {
    let kind = match run.label("rollout-type").unwrap_or_default() {
        "Step" => "단계 분석",
        "Background" => "백그라운드 분석",
        "PrePromotion" => "사전 분석",
        "PostPromotion" => "사후 분석",
        _ => "분석",
    };
    match run.annotation(REVISION).unwrap_or_default() {
        "" => kind.to_owned(),
        revision => format!("리비전 {revision}의 {kind}"),
    }
}

fn metric(cluster: &Cluster, run: &Value, spec: &Value) -> Metric {
    // A Secret's value is in no object, so a metric that uses one is shown as it was written.
    let spec = &fill_args(spec, run.items("spec.args")).unwrap_or_else(|_| spec.clone());
    let result = run.items("status.metricResults").iter().find(|result| result.text("name") == spec.text("name"));
    let result = result.unwrap_or(&Value::Null);

    let is_held = cluster.is_held(&ObjectRef::of(run));
    let taken = result.items("measurements");
    let measurements: Vec<_> = taken
        .iter()
        .skip(taken.len().saturating_sub(PICTURE_TABLE_ROWS))
        .map(|taken| Measurement {
            time: taken.time("startedAt").unwrap_or(cluster.now),
            value: taken.text("value").to_owned(),
            outcome: if is_held && !taken.has("finishedAt") { AWAITS_ANSWER.to_owned() } else { outcome(spec, taken) },
            phase: Status::of_phase(taken.text("phase")),
        })
        .collect();

    let phase = match result.text("phase") {
        "" => Status::new(Tone::Quiet, "측정 전"),
        phase => Status::of_phase(phase),
    };
    Metric {
        name: spec.text("name").to_owned(),
        phase,
        is_dry_run: result.flag("dryRun"),
        definition: definition(spec),
        chart: chart::chart(spec, result, &measurements),
        counters: counters(spec, result),
        measurements,
    }
}

fn definition(spec: &Value) -> Vec<(&'static str, String)> {
    let job = spec.items("provider.job.spec.template.spec.containers").first().map(|container| {
        let words = container.items("command").iter().chain(container.items("args")).map(plain);
        std::iter::once(container.text("image").to_owned()).chain(words).collect::<Vec<_>>().join(" ")
    });
    let text = |path| spec.text(path).trim().to_owned();
    let mut fields = vec![("query", text("provider.prometheus.query")), ("url", text("provider.web.url"))];
    match job {
        // The job provider reads no condition.
        Some(job) => fields.push(("job", job)),
        None => fields.extend(CONDITIONS.map(|(field, _)| (field, text(field)))),
    }
    fields.retain(|(_, text)| !text.is_empty());
    fields
}

const CONDITIONS: [(&str, &str); 2] = [("successCondition", "성공 조건"), ("failureCondition", "실패 조건")];

fn outcome(spec: &Value, taken: &Value) -> String {
    let phase = taken.text("phase");
    if phase == "Error" {
        return taken.text("message").to_owned();
    }
    if spec.at("provider.job").is_object() {
        let outcome = match phase {
            _ if !taken.text("message").is_empty() => taken.text("message"),
            "Successful" => "Job 성공",
            "Failed" => "Job 실패",
            "Inconclusive" => "Job 판단 보류",
            _ => "Job 실행 중",
        };
        return outcome.to_owned();
    }
    let outcomes: Vec<_> = CONDITIONS
        .iter()
        .filter(|(field, _)| !spec.text(field).is_empty())
        .filter_map(|(field, name)| {
            let holds = check_condition(spec.text(field), taken.text("value")).ok()?;
            Some(format!("{name} {}", if holds { "참" } else { "거짓" }))
        })
        .collect();
    if CONDITIONS.iter().all(|(field, _)| spec.text(field).is_empty()) {
        "조건 없음".to_owned()
    } else {
        outcomes.join(" · ")
    }
}

fn counters(spec: &Value, result: &Value) -> Vec<Counter> {
    // Label, limit, count, the limit's default, and whether it is a tolerance.
    let kinds = [
        ("측정", "count", "count", 0, false),
        ("실패", "failureLimit", "failed", 0, true),
        ("판단 보류", "inconclusiveLimit", "inconclusive", 0, true),
        ("연속 오류", "consecutiveErrorLimit", "consecutiveError", 4, true),
        ("연속 성공", "consecutiveSuccessLimit", "consecutiveSuccess", 0, false),
    ];
    let counters = kinds.into_iter().filter_map(|(label, field, counted, default, is_tolerance)| {
        let (given, count) = (count_at(spec, field), count_at(result, counted).unwrap_or(0));
        let limit = given.unwrap_or(default);
        let matters = if is_tolerance {
            limit >= 0 && (field == "failureLimit" || given.is_some() || count > 0)
        } else {
            limit > 0
        };
        matters.then_some(Counter { label, field, count, limit, is_tolerance })
    });
    counters.collect()
}
