//! The row of steps: a canary's own, or the fixed stages that blue-green goes through.

use serde_json::Value;

use crate::json::{Json, plain};
use crate::korean::duration;
use crate::limits::PICTURE_STEPS;
use crate::time::Time;
use crate::view::objects::count_at;
use crate::view::parts::{Listing, Tone, percent};
use crate::view::serving::Version;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub label: String,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Done,
    Current,
    Failed,
    Ahead,
}

impl Progress {
    pub fn tone(self) -> Tone {
        match self {
            Self::Done => Tone::Good,
            Self::Current => Tone::Busy,
            Self::Failed => Tone::Bad,
            Self::Ahead => Tone::Quiet,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Done => "지남",
            Self::Current => "지금",
            Self::Failed => "실패",
            Self::Ahead => "",
        }
    }
}

pub(super) struct Plan {
    pub steps: Listing<Step>,
    pub earlier_steps: usize,
    pub position: String,
    /// The fraction of traffic that the declaration asks for the new version now.
    pub asked_weight: f64,
}

/// A strategy's steps and where a Rollout stands in them.
struct Route {
    labels: Vec<String>,
    current: usize,
    /// The analysis step that caused an abort.
    failed: Option<usize>,
    asked_weight: f64,
    /// How long the present pause lasts, unless it waits for a person.
    pause_seconds: Option<i64>,
}

pub(super) fn plan(rollout: &Value, versions: &[Version], now: Time) -> Plan {
    let is_blue_green = rollout.at("spec.strategy.blueGreen").is_object();
    let route = if is_blue_green { blue_green(rollout, versions) } else { canary(rollout, versions) };
    let total = route.labels.len();
    let aborted = rollout.flag("status.abort");
    let stable = rollout.text("status.stableRS");
    let is_first = versions.iter().all(|version| version.revision.is_none_or(|revision| revision <= 1));

    let position = if stable.is_empty() && versions.is_empty() {
        "아직 시작하지 않았습니다.".to_owned()
    } else if is_first {
        "첫 배포는 단계를 건너뜁니다.".to_owned()
    } else if aborted && is_blue_green {
        // What a retry does depends on whether the aborted pods are still up.
        "중단되었습니다.".to_owned()
    } else if aborted {
        "중단되었습니다. 재시도하면 처음부터 다시 갑니다.".to_owned()
    } else if is_settled(rollout) {
        "진행 중인 업데이트가 없습니다.".to_owned()
    } else {
        let place = if is_blue_green || route.current >= total {
            String::new()
        } else {
            format!("단계 {}/{total} · ", route.current + 1)
        };
        format!("{place}{}", waiting(rollout, route.pause_seconds, now))
    };

    let progress = |index: usize| match route.failed {
        Some(failed) if aborted && index == failed => Progress::Failed,
        Some(failed) if aborted && index < failed => Progress::Done,
        // The status of a finished update does not say whether its steps were taken or skipped.
        _ if aborted || is_first || is_settled(rollout) => Progress::Ahead,
        _ if index < route.current => Progress::Done,
        _ if index == route.current => Progress::Current,
        _ => Progress::Ahead,
    };
    let focus = if is_settled(rollout) { 0 } else { route.failed.filter(|_| aborted).unwrap_or(route.current) };
    let earlier_steps = focus.saturating_sub(PICTURE_STEPS / 2).min(total.saturating_sub(PICTURE_STEPS));
    let steps = route.labels.iter().enumerate().skip(earlier_steps).collect();
    Plan {
        steps: Listing::of(steps, PICTURE_STEPS, |(index, label)| Step {
            label: label.clone(),
            progress: progress(index),
        }),
        earlier_steps,
        position,
        asked_weight: if aborted { 0.0 } else { route.asked_weight },
    }
}

fn waiting(rollout: &Value, pause_seconds: Option<i64>, now: Time) -> String {
    let pause = rollout.items("status.pauseConditions").first();
    let end = pause.and_then(|pause| Some(pause.time("startTime")?.0.saturating_add(pause_seconds?)));
    match (pause, end) {
        _ if rollout.flag("spec.paused") => "일시 정지했습니다. 승격하면 이어 갑니다.".to_owned(),
        (Some(pause), _) if pause.text("reason").starts_with("Inconclusive") => {
            "분석이 판단을 미뤘습니다. 승격하거나 중단해야 합니다.".to_owned()
        }
        (Some(_), Some(end)) => format!("{} 뒤에 이어 갑니다.", duration(end - now.0)),
        (Some(_), None) => "승격을 기다립니다.".to_owned(),
        (None, _) => "진행 중입니다.".to_owned(),
    }
}

fn canary(rollout: &Value, versions: &[Version]) -> Route {
    let steps = rollout.items("spec.strategy.canary.steps");
    let current =
        count_at(rollout, "status.currentStepIndex").and_then(|index| usize::try_from(index).ok()).unwrap_or(0);
    let full = rollout.int("spec.strategy.canary.trafficRouting.maxTrafficWeight").unwrap_or(100).max(1) as f64;
    let asked_weight = if current >= steps.len() || rollout.flag("status.promoteFull") {
        1.0
    } else {
        steps.iter().take(current + 1).rev().find_map(|step| count_at(step, "setWeight")).unwrap_or(0) as f64 / full
    };
    let pause_seconds = steps.get(current).and_then(|step| pause_seconds(step.at("pause.duration")));

    // An abort resets the index, but the name of the failed run still says where it stood: OWNER-HASH-REVISION-STEP[.TRY].
    let run = rollout.at("status.canary.currentStepAnalysisRunStatus");
    let is_ours = versions.iter().any(|version| run.text("name").contains(version.hash));
    let failed = run.text("name").rsplit('-').next().and_then(|tail| tail.split('.').next()?.parse().ok());
    let failed = failed.filter(|_| is_ours && Tone::of_phase(run.text("status")) == Tone::Bad);

    let mut labels: Vec<_> = steps.iter().map(|step| label(step, full)).collect();
    if labels.is_empty() {
        labels.push("단계 없이 교체".to_owned());
    }
    Route { labels, current, failed, asked_weight, pause_seconds }
}

fn is_settled(rollout: &Value) -> bool {
    rollout.text("status.stableRS") == rollout.text("status.currentPodHash")
}

fn pause_seconds(duration: &Value) -> Option<i64> {
    let text = plain(duration);
    text.parse().ok().or_else(|| crate::time::parse_duration(&text))
}

fn label(step: &Value, full_weight: f64) -> String {
    let scale = step.at("setCanaryScale");
    if let Some(weight) = count_at(step, "setWeight") {
        percent(weight as f64 / full_weight)
    } else if step.at("pause").is_object() {
        pause_seconds(step.at("pause.duration"))
            .map_or("승격 대기".to_owned(), |seconds| format!("{} 대기", duration(seconds)))
    } else if step.at("analysis").is_object() {
        "분석".to_owned()
    } else if step.at("experiment").is_object() {
        "실험".to_owned()
    } else if let Some(replicas) = count_at(scale, "replicas") {
        format!("파드 {replicas}개")
    } else if let Some(weight) = count_at(scale, "weight") {
        format!("파드 {weight}%")
    } else if scale.is_object() {
        "파드를 가중치에 맞춤".to_owned()
    } else {
        step.as_object().and_then(|fields| fields.keys().next().cloned()).unwrap_or_else(|| "빈 단계".to_owned())
    }
}

fn blue_green(rollout: &Value, versions: &[Version]) -> Route {
    let strategy = rollout.at("spec.strategy.blueGreen");
    let status = rollout.at("status.blueGreen");
    let hash = rollout.text("status.currentPodHash");
    let is_switched = status.text("activeSelector") == hash;
    let is_paused = !rollout.items("status.pauseConditions").is_empty();
    let is_manual = strategy.at("autoPromotionEnabled") == false;
    let pause_seconds = count_at(strategy, "autoPromotionSeconds").filter(|seconds| *seconds > 0 && !is_manual);
    let is_up = versions.iter().any(|version| {
        version.hash == hash && version.ready > 0 && version.replica_set.at("spec.replicas") == version.ready
    });
    let pre = status.text("prePromotionAnalysisRunStatus.status");
    let post = status.text("postPromotionAnalysisRunStatus.status");

    // Each stage: its label, whether it is over, and the phase of its analysis.
    let mut stages = vec![("새 버전 준비".to_owned(), is_up || is_paused || is_switched, "")];
    if strategy.at("prePromotionAnalysis").is_object() {
        stages.push(("사전 분석".to_owned(), pre == "Successful" || is_switched, pre));
    }
    if is_manual || pause_seconds.is_some() {
        let label = pause_seconds.map_or("승격 대기".to_owned(), |seconds| format!("{} 대기", duration(seconds)));
        stages.push((label, is_switched || (!is_paused && rollout.flag("status.controllerPause")), ""));
    }
    stages.push(("트래픽 전환".to_owned(), is_switched, ""));
    if strategy.at("postPromotionAnalysis").is_object() {
        stages.push(("사후 분석".to_owned(), post == "Successful", post));
    }

    let first_open = stages.iter().position(|(_, is_over, _)| !is_over);
    Route {
        current: first_open.unwrap_or(stages.len()),
        failed: stages.iter().position(|(_, _, phase)| Tone::of_phase(phase) == Tone::Bad),
        labels: stages.into_iter().map(|(label, _, _)| label).collect(),
        asked_weight: if is_switched { 1.0 } else { 0.0 },
        pause_seconds,
    }
}
