//! The row of steps: a canary's own, or the fixed stages that blue-green goes through.

use std::cmp::Ordering;

use sai_kinds::analysis::AnalysisPhase;
use sai_kinds::rollout::{Analysis, Pause, RolloutPhase};
use sai_kinds::views::{CanaryStep, ReplicaSet, Rollout};

use crate::cluster::Cluster;
use crate::controllers;
use crate::controllers::rollout::abort_point::AbortPoint;
use crate::korean::duration;
use crate::limits::PICTURE_STEPS;
use crate::view::parts::{Listing, Tone, joined, percent};
use crate::view::serving::{Version, declared_version};
use crate::world::workload::Workload;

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
    /// The update was aborted here, by something other than this step.
    Aborted,
    Ahead,
}

impl Progress {
    pub fn tone(self) -> Tone {
        match self {
            Self::Done => Tone::Good,
            Self::Current => Tone::Busy,
            Self::Failed | Self::Aborted => Tone::Bad,
            Self::Ahead => Tone::Quiet,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Done => "지남",
            Self::Current => "지금",
            Self::Failed => "실패",
            Self::Aborted => "중단",
            Self::Ahead => "",
        }
    }
}

/// The weight that the steps declare for the point which the update has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Asked {
    pub weight: f64,
    /// Why it is not simply the weight of the present step.
    pub note: &'static str,
}

pub(super) struct Plan {
    pub steps: Listing<Step>,
    pub earlier_steps: usize,
    pub position: String,
    pub asked: Option<Asked>,
}

/// A strategy's steps and where a Rollout stands in them.
struct Route {
    labels: Vec<String>,
    /// After an abort, the step at which that came, if it is known.
    current: Option<usize>,
    /// Whether the current step's own analysis has failed.
    has_failed: bool,
    asked: Option<Asked>,
    /// How long the present pause lasts, unless it waits for a person.
    pause_seconds: Option<i64>,
}

pub(super) fn plan(cluster: &Cluster, rollout: &Rollout, versions: &[Version]) -> Plan {
    let route = if rollout.declaration().is_blue_green() {
        blue_green(cluster, rollout, versions)
    } else {
        canary(cluster, rollout)
    };
    let aborted = rollout.status().abort();
    // The status of a finished update does not say whether its steps were taken or skipped.
    let current = route.current.filter(|_| !is_settled(rollout));
    let progress = |index: usize| match Some(index).cmp(&current) {
        Ordering::Less => Progress::Done,
        Ordering::Equal if aborted && route.has_failed => Progress::Failed,
        Ordering::Equal if aborted => Progress::Aborted,
        Ordering::Equal => Progress::Current,
        Ordering::Greater => Progress::Ahead,
    };
    let focus = current.unwrap_or(0);
    let earlier_steps = focus.saturating_sub(PICTURE_STEPS / 2).min(route.labels.len().saturating_sub(PICTURE_STEPS));
    let steps = route.labels.iter().enumerate().skip(earlier_steps).collect();
    Plan {
        steps: Listing::of(steps, PICTURE_STEPS, |(index, label)| Step {
            label: label.clone(),
            progress: progress(index),
        }),
        earlier_steps,
        position: position(cluster, rollout, versions, &route),
        asked: route.asked,
    }
}

fn position(cluster: &Cluster, rollout: &Rollout, versions: &[Version], route: &Route) -> String {
    let declared = declared_version(cluster, Workload::Rollout(rollout), versions);
    let is_seen = declared.is_some_and(|version| version.hash == rollout.status().current_pod_hash());
    let is_first = versions.iter().all(|version| version.revision.is_none_or(|revision| revision <= 1));
    let is_off = cluster.switched_off.contains(&controllers::rollout::CONTROLLER);
    let sentence = match rollout.phase() {
        _ if rollout.status().is_invalid() => "컨트롤러가 선언을 거부해 진행되지 않습니다.",
        _ if rollout.status().current_pod_hash().is_empty() => "아직 시작하지 않았습니다.",
        _ if !is_seen => "지금의 선언을 컨트롤러가 아직 반영하지 않았습니다.",
        Some(RolloutPhase::Healthy) if is_first => "첫 배포는 단계를 건너뜁니다.",
        Some(RolloutPhase::Healthy) => "진행 중인 배포가 없습니다.",
        _ if is_off => "롤아웃 컨트롤러가 꺼져 있어 진행되지 않습니다.",
        Some(RolloutPhase::Degraded) if is_settled(rollout) => {
            "남은 단계는 없지만 파드가 제한 시간 안에 준비되지 않았습니다."
        }
        Some(RolloutPhase::Paused) if is_settled(rollout) => "일시 정지했습니다. 남은 단계는 없습니다.",
        _ if is_first => "첫 배포는 단계를 건너뜁니다.",
        _ if is_settled(rollout) => "남은 단계는 없고, 파드를 선언에 맞추는 중입니다.",
        // What a retry does depends on whether the aborted pods are still up.
        _ if rollout.status().abort() && rollout.declaration().is_blue_green() => "중단되었습니다.",
        _ if rollout.status().abort() => "중단되었습니다. 재시도하면 처음부터 다시 배포합니다.",
        _ => {
            let (number, total) = (route.current.unwrap_or(0) + 1, route.labels.len());
            let place = if rollout.declaration().is_blue_green() || number > total {
                ""
            } else {
                &format!("단계 {number}/{total}")
            };
            return joined(&[place, &waiting(cluster, rollout, route.pause_seconds)]);
        }
    };
    sentence.to_owned()
}

fn waiting(cluster: &Cluster, rollout: &Rollout, pause_seconds: Option<i64>) -> String {
    let pauses = rollout.status().pause_conditions();
    let is_paused_for = |reason| rollout.status().is_paused_for(reason);
    let end =
        pauses.first().and_then(|pause| cluster.deadline(&rollout.reference(), pause.start_time()?, pause_seconds?));
    let sentence = match end {
        _ if rollout.spec().paused() => "일시 정지했습니다. 승격하면 이어 갑니다.",
        _ if is_paused_for(Pause::InconclusiveAnalysis) => "분석이 결론을 내지 못했습니다. 승격하거나 중단해야 합니다.",
        _ if is_paused_for(Pause::InconclusiveExperiment) => {
            "실험이 결론을 내지 못했습니다. 승격하거나 중단해야 합니다."
        }
        Some(end) if end > cluster.now => return format!("{} 뒤에 이어 갑니다.", duration(end - cluster.now)),
        Some(_) => "정해 둔 대기 시간이 지났습니다.",
        None if !pauses.is_empty() => "승격을 기다립니다.",
        None if rollout.status().has_timed_out() => "제한 시간이 지나도록 진행되지 않았습니다.",
        None => "진행 중입니다.",
    };
    sentence.to_owned()
}

fn canary(cluster: &Cluster, rollout: &Rollout) -> Route {
    let steps = rollout.declaration().steps();
    let index = rollout.status().current_step_index().and_then(|index| usize::try_from(index).ok());
    let current = AbortPoint::of(cluster, rollout.json()).map_or(index.unwrap_or(0), |point| point.step);
    let full = rollout.declaration().max_weight().max(1) as f64;
    let declared = steps.iter().take(current + 1).rev().find_map(|step| step.set_weight());
    let weight = declared.unwrap_or(0) as f64 / full;
    let asked = if rollout.status().abort() {
        Asked { weight, note: "중단됨" }
    } else if current >= steps.len() || rollout.status().promote_full() {
        Asked { weight: 1.0, note: "남은 단계 없음" }
    } else {
        Asked { weight, note: "" }
    };

    let mut labels: Vec<_> = steps.iter().map(|step| label(step, full)).collect();
    if labels.is_empty() {
        labels.push("단계 없이 교체".to_owned());
    }
    Route {
        labels,
        current: Some(current),
        has_failed: has_failed(rollout.status().current_run(Analysis::Step).status()),
        asked: (!steps.is_empty()).then_some(asked),
        pause_seconds: steps.get(current).and_then(pause_seconds),
    }
}

fn is_settled(rollout: &Rollout) -> bool {
    rollout.status().stable_rs() == rollout.status().current_pod_hash()
}

fn has_failed(phase: Option<AnalysisPhase>) -> bool {
    matches!(phase, Some(AnalysisPhase::Failed | AnalysisPhase::Error))
}

fn pause_seconds(step: &CanaryStep) -> Option<i64> {
    step.pause_seconds().filter(|seconds| *seconds >= 0)
}

fn pause_label(seconds: Option<i64>) -> String {
    seconds.map_or("승격 대기".to_owned(), |seconds| format!("{} 대기", duration(seconds)))
}

fn label(step: &CanaryStep, full_weight: f64) -> String {
    let scale = step.set_canary_scale();
    let word = match (step.set_weight(), scale.replicas(), scale.weight()) {
        (Some(weight), ..) => return percent(weight as f64 / full_weight),
        _ if step.has_pause() => return pause_label(pause_seconds(step)),
        _ if step.has_analysis() => "분석",
        _ if step.has_experiment() => "실험",
        _ if step.plugin_name().is_some() => "플러그인",
        (_, Some(replicas), _) => return format!("파드 {replicas}개"),
        (.., Some(weight)) => return format!("파드 {weight}%"),
        _ if scale.exists() => "파드를 가중치에 맞춤",
        _ if step.set_header_route().has_match() => "헤더 경로",
        _ if step.set_header_route().exists() => "헤더 경로 삭제",
        _ if step.set_mirror_route().has_match() => "요청 복사",
        _ if step.set_mirror_route().exists() => "요청 복사 끝",
        _ => "빈 단계",
    };
    word.to_owned()
}

fn blue_green(cluster: &Cluster, rollout: &Rollout, versions: &[Version]) -> Route {
    let (strategy, status) = (rollout.declaration().blue_green(), rollout.status());
    let hash = status.current_pod_hash();
    let abort_point = AbortPoint::of(cluster, rollout.json());
    let is_switched = abort_point.map_or(status.blue_green().active_selector() == hash, |point| point.was_serving);
    let is_paused = !status.pause_conditions().is_empty();
    let is_manual = strategy.auto_promotion_enabled() == Some(false);
    let pause_seconds = strategy.auto_promotion_seconds().filter(|seconds| *seconds > 0 && !is_manual);
    let is_up = versions.iter().any(|version| {
        let wanted = ReplicaSet::of(version.replica_set).spec().replicas();
        version.hash == hash && version.ready > 0 && wanted == Some(version.ready as i64)
    });
    let [pre, post] = [Analysis::PrePromotion, Analysis::PostPromotion].map(|which| status.current_run(which).status());
    let passed = Some(AnalysisPhase::Successful);

    // Each stage: its label, whether it is over, and the phase of its analysis.
    let mut stages = vec![("새 버전 준비".to_owned(), is_up || is_paused || is_switched, None)];
    if strategy.has_pre_promotion_analysis() {
        stages.push(("사전 분석".to_owned(), pre == passed || is_switched, pre));
    }
    if is_manual || pause_seconds.is_some() {
        stages.push((pause_label(pause_seconds), is_switched || (!is_paused && status.controller_pause()), None));
    }
    stages.push(("트래픽 전환".to_owned(), is_switched, None));
    if strategy.has_post_promotion_analysis() {
        stages.push(("사후 분석".to_owned(), post == passed, post));
    }

    let failed = stages.iter().position(|(_, _, phase)| abort_point.is_some() && has_failed(*phase));
    let first_open = stages.iter().position(|(_, is_over, _)| !is_over);
    // An abort ends a running analysis as Successful and takes the pods away, so they no longer say where it came.
    let current = match abort_point {
        None => Some(first_open.unwrap_or(stages.len())),
        Some(_) => failed.or(is_switched.then_some(stages.len() - 1)),
    };
    Route {
        current,
        has_failed: failed.is_some(),
        labels: stages.into_iter().map(|(label, _, _)| label).collect(),
        asked: None,
        pause_seconds,
    }
}
