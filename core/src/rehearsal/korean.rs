use std::collections::BTreeMap;

use sai_kinds::ObjectRef;
use sai_lang::korean::{Korean, duration, nearest_or_all};
use sai_lang::yaml::Problem;

use super::{Case, Flaw, Outcome, Report};
use crate::reason::Reason;
use crate::reason::analysis::AnalysisReason;

pub(super) const NO_ROLLOUT: &str =
    "리허설할 Rollout이 없습니다. Rollout과 그것이 쓰는 AnalysisTemplate, Service를 함께 주세요.";
pub(super) const WHICH_OVERLAY: &str =
    "이 파일은 여러 오버레이에 쓰입니다. 리허설할 오버레이의 kustomization.yaml 파일을 열고 다시 누르세요.";
pub(super) const LEFT_OUT: &str = "Job, Workflow, Application처럼 따로 실행되는 오브젝트는 빼고 배포했습니다.";

pub(super) fn unreadable(file: &str, problems: &[Problem]) -> String {
    format!("{file}: {}", problems.first().map(ToString::to_string).unwrap_or_default())
}

pub(super) fn not_rendered(folder: &str, error: &sai_render::Error) -> String {
    format!("{folder} 폴더를 렌더링하지 못했습니다. {}", error.explanation())
}

pub(super) fn declared_twice(rollout: &ObjectRef) -> String {
    format!("{rollout} 오브젝트가 두 번 선언되어 있습니다. 리허설할 파일이나 오버레이 하나만 고르세요.")
}

pub(super) fn refused(said: &str) -> String {
    let refusals: Vec<_> =
        said.lines().filter(|line| !line.ends_with(" created") && !line.ends_with(" configured")).collect();
    format!("매니페스트가 적용되지 않았습니다. {}", refusals.join("\n"))
}

pub(super) fn no_workload(deployment: &ObjectRef) -> String {
    format!("workloadRef 필드가 가리키는 {deployment} 오브젝트가 없습니다. 그 파일도 함께 주세요.")
}

pub(super) fn no_container(rollout: &ObjectRef, wanted: Option<&str>, known: &[&str]) -> String {
    match wanted {
        Some(name) => format!("{rollout} 오브젝트에 {name} 컨테이너가 없습니다. {}", nearest_or_all(name, known)),
        None => format!("{rollout} 오브젝트의 spec.template 필드에 컨테이너가 없습니다."),
    }
}

pub(super) fn traffic(rate: f64) -> String {
    format!("사용자 요청은 초당 {rate}건이고, 이전 버전은 모든 요청에 성공한다고 보았습니다.")
}

pub(super) fn promoted_by_us(seconds: i64) -> String {
    let when = if seconds == 0 { "바로".to_owned() } else { format!("{} 뒤에", duration(seconds)) };
    format!("사람을 기다리는 일시 정지는 아무것도 확인하지 않고 {when} 승격했습니다.")
}

pub(super) fn never_healthy(message: &str) -> String {
    format!("첫 배포부터 Healthy 상태가 되지 않아 새 버전을 배포하지 못했습니다. ({message})")
}

pub(super) fn not_given(message: &str) -> String {
    format!("Rollout이 가리키는 오브젝트가 매니페스트에 없어 배포하지 못했습니다. 그 파일도 함께 주세요. ({message})")
}

/// Why a run ended as it did. Only the metrics that decided speak, and each is named once.
pub(super) fn verdict(reasons: &[Reason], deciding: &[String]) -> String {
    let mut sentences = Vec::new();
    for metric in deciding {
        let own = reasons.iter().filter_map(|reason| match reason.of::<AnalysisReason>() {
            Some(AnalysisReason::Metric { name, what }) if name == metric => Some(what.korean()),
            _ => None,
        });
        let own: Vec<_> = own.collect();
        if !own.is_empty() {
            sentences.push(format!("{metric} 지표: {}", own.join(" ")));
        }
    }
    if sentences.is_empty() {
        sentences.extend(reasons.iter().map(Korean::korean));
    }
    sentences.join(" ")
}

pub(super) fn stuck(message: &str) -> String {
    format!("승격도 자동 롤백도 되지 않고 그대로 남습니다. ({message})")
}

pub(super) fn promoted(values: &BTreeMap<String, String>) -> String {
    let values: Vec<_> = values.iter().map(|(metric, value)| format!("{metric} {value}")).collect();
    if values.is_empty() {
        "아무것도 측정하지 않고 승격했습니다.".to_owned()
    } else {
        format!("마지막 측정값은 {}입니다.", values.join(", "))
    }
}

impl Korean for Case {
    fn korean(&self) -> String {
        match self {
            Case::Flawless => "문제없는 버전",
            Case::Quiet => "요청이 1분에 한 건일 때",
            Case::Outage => "지표 서버가 죽었을 때",
            Case::Cold => "처음 1분만 10배 느린 버전",
            Case::Errors(percent) => return format!("요청의 {percent}%가 실패하는 버전"),
            Case::Slow => "10배 느린 버전",
            Case::Late => "10분 뒤부터 절반이 실패하는 버전",
            Case::Crash => "뜨자마자 죽는 버전",
            Case::Unpullable => "이미지를 받을 수 없는 버전",
            Case::StableFails => "이전 버전만 실패할 때",
        }
        .to_owned()
    }
}

impl Korean for Outcome {
    fn korean(&self) -> String {
        match self {
            Outcome::Promoted => "승격",
            Outcome::Aborted => "자동 롤백",
            Outcome::Paused => "판정 보류",
            Outcome::Stuck => "진행되지 않음",
            Outcome::Unknown => "알 수 없음",
        }
        .to_owned()
    }
}

impl Korean for Flaw {
    fn korean(&self) -> String {
        match self {
            Flaw::NoAnalysis => "분석이 없어 파드가 준비되기만 하면 어떤 버전이든 승격됩니다.".into(),
            Flaw::Diluted { metric } => {
                format!("{metric} 지표의 쿼리가 이전 버전의 요청도 함께 재므로 새 버전의 오류가 희석됩니다. 새 버전의 파드나 카나리 Service만 고르세요.")
            }
            Flaw::EmptyResult { metric, only_when_quiet: false } => {
                format!("오류가 하나도 없으면 {metric} 지표의 결과가 비어, 문제없는 버전이 승격되지 못합니다.")
            }
            Flaw::EmptyResult { metric, .. } => format!(
                "요청이 드물면 {metric} 지표의 결과가 비거나 NaN이 되어, 문제없는 버전이 승격되지 못합니다. \
                 쿼리의 구간을 늘리거나, 그때 어떻게 할지 조건에 적으세요. 통과시키기로 하면 요청이 없는 동안에는 아무것도 걸러지지 않습니다."
            ),
            Flaw::NoCondition { metric } => format!("{metric} 지표에 successCondition도 failureCondition도 없어 어떤 값이든 성공입니다."),
            Flaw::CannotFail { metric, limit, count } => {
                format!("{metric} 지표는 {count}번 재는데 실패를 {limit}번까지 허용하므로, 모두 실패해도 통과합니다.")
            }
            Flaw::MeasuresTooLate { metric } => format!("{metric} 지표를 처음 재기 전에 마지막 단계가 끝나, 분석 없이 승격됩니다."),
            Flaw::NoAbortAtDeadline => {
                "새 파드가 끝내 준비되지 않으면 Degraded 상태가 될 뿐 자동 롤백되지 않습니다. progressDeadlineAbort 필드를 켜세요.".into()
            }
        }
    }
}

/// The sentence to remember.
impl Korean for Report {
    fn korean(&self) -> String {
        match (self.outcome(Case::Flawless), self.outcome(Case::ERRORS), self.caught_from) {
            (Outcome::Unknown, ..) | (_, Outcome::Unknown, _) => {
                "시뮬레이터가 알 수 없는 것에 결과가 달려 있어 판정하지 않습니다.".into()
            }
            (Outcome::Promoted, _, Some(1)) => "오류율이 1%만 되어도 승격되지 않습니다.".into(),
            (Outcome::Promoted, _, Some(100)) => {
                "요청이 모두 실패해야 걸러집니다. 99%가 실패하는 버전도 승격됩니다.".into()
            }
            (Outcome::Promoted, _, Some(percent)) => format!("오류율이 {percent}%보다 낮은 버전은 그대로 승격됩니다."),
            (Outcome::Promoted, ..) if self.catches_none => "요청이 모두 실패하는 버전도 승격됩니다.".into(),
            (Outcome::Promoted, Outcome::Promoted, None) => "요청의 절반이 실패하는 버전도 승격됩니다.".into(),
            (Outcome::Promoted, ..) => "요청의 절반이 실패하는 버전은 승격되지 않습니다.".into(),
            _ => "문제없는 버전도 승격되지 않습니다.".into(),
        }
    }
}
