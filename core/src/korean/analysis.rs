use sai_lang::{expr, promql};
use serde_json::Value;

use super::{Korean, duration};
use crate::limits;
use crate::reason::analysis::{AnalysisReason, Gap, MetricReason, Mishap, Tally, Verdict};
use crate::step::Choice;

impl Korean for AnalysisReason {
    fn korean(&self) -> String {
        use AnalysisReason::*;
        match self {
            Metric { name, what } => format!("{name} 지표: {}", what.korean()),
            Unresolved { message } => format!(
                "인자를 채우지 못해 측정도 하지 않고 오류(Error)로 끝냅니다. 지표에서 쓰는 인자는 템플릿의 `args`에 선언하고 값을 주어야 합니다. ({message})"
            ),
            InvalidSpec { message } => {
                format!("지표 설정이 규칙에 맞지 않아 측정도 하지 않고 오류(Error)로 끝냅니다. ({message})")
            }
            NoSecret { message } => format!(
                "인자가 가리키는 시크릿의 값을 읽지 못해 측정도 하지 않고 오류(Error)로 끝냅니다. 같은 네임스페이스에 그 시크릿과 키가 있어야 합니다. ({message})"
            ),
            StoppedUnmeasured => {
                "측정을 한 번도 하기 전에 종료 요청을 받았습니다. 한도를 넘지 않았으므로, 확인한 것이 없는데도 성공(Successful)으로 끝냅니다.".into()
            }
            RunEnded { verdict, metrics: ..2 } => format!("분석 결과는 {}입니다.", verdict.korean()),
            RunEnded { verdict, metrics } => {
                format!("지표 {metrics}개 가운데 가장 나쁜 판정을 따르므로 분석 결과는 {}입니다.", verdict.korean())
            }
            AlreadyEnded { verdict } => format!("이미 {} 판정으로 끝난 분석입니다. 다시 측정하지 않습니다.", verdict.korean()),
            Expired { ttl_seconds } => format!(
                "끝난 뒤 `ttlStrategy`에 적은 시간({})이 지나 이 분석을 지웁니다. 실제 컨트롤러는 이를 감지하는 데 최대 15분이 걸립니다.",
                duration(*ttl_seconds)
            ),
        }
    }
}

impl Korean for MetricReason {
    fn korean(&self) -> String {
        use MetricReason::*;
        match self {
            Delayed { seconds } => format!("`initialDelay` 때문에 첫 측정까지 {} 기다립니다.", duration(*seconds)),
            Waiting { seconds } => format!("다음 측정까지 {} 남았습니다.", duration(*seconds)),
            Measured { value, verdict, success, failure } => {
                let truth = |holds: &bool| if *holds { "참" } else { "거짓" };
                let ground = match (success, failure) {
                    (None, None) => "조건이 없으므로".to_owned(),
                    (Some(holds), None) => format!("`successCondition` 조건이 {}이므로", truth(holds)),
                    (None, Some(holds)) => format!("`failureCondition` 조건이 {}이므로", truth(holds)),
                    (Some(true), Some(true)) => "두 조건이 모두 참일 때는 `failureCondition` 조건이 우선하므로".to_owned(),
                    (Some(false), Some(false)) => "성공 조건과 실패 조건이 모두 거짓이므로".to_owned(),
                    (Some(true), _) => "`successCondition` 조건만 참이므로".to_owned(),
                    _ => "`failureCondition` 조건만 참이므로".to_owned(),
                };
                format!("측정값은 `{value}`입니다. {ground} 이번 측정은 {}입니다.", verdict.korean())
            }
            Scripted { of: ..2, .. } => "실제로 조회하지 않고 미리 정해 둔 응답을 썼습니다.".into(),
            Scripted { position, of } => format!("미리 정해 둔 응답 {of}개 가운데 {position}번째를 썼습니다."),
            Told { verdict } => format!("정해 둔 답에 따라 이번 측정은 {}입니다.", verdict.korean()),
            Empty(gap) => format!("결과는 0이 아니라 빈 목록입니다. {}", empty_result(gap)),
            SeveralSeries { count, first } => format!(
                "결과에 시계열이 {count}개 있지만 조건식은 라벨 없이 값만 받습니다. 이번에는 `{first}` 시계열이 `result[0]` 자리에 왔고, 실제로는 이 순서가 보장되지 않습니다."
            ),
            NotANumber => {
                "결과에 NaN 값이 있습니다. 0을 0으로 나누면 나오는 값이고, `!=` 말고는 어떤 비교도 거짓이 됩니다."
                    .into()
            }
            NotJson => {
                "응답이 JSON 형식이 아닙니다. 이때는 실제 컨트롤러도 조건을 보지 않고 성공(Successful)으로 처리합니다."
                    .into()
            }
            Errored { mishap, message } => format!("{} 이번 측정은 오류(Error)입니다. ({message})", mishap.korean()),
            JobStarted { job } => format!("측정을 맡길 잡(Job)을 만들었습니다. 이름은 {job}입니다."),
            JobRunning => "잡이 끝나기를 기다립니다.".into(),
            JobEnded { verdict } => format!(
                "잡이 {} 이번 측정은 {}입니다. 잡으로 측정하는 지표는 조건식을 읽지 않습니다.",
                if *verdict == Verdict::Successful { "성공했으므로" } else { "실패했으므로" },
                verdict.korean()
            ),
            JobAssumed => "잡이 부른 프로그램은 실제로 실행하지 않았으므로, 이 측정은 가정에 따른 결과입니다.".into(),
            JobCutShort => {
                "분석을 종료하므로 실행 중이던 잡을 지웁니다. 결과를 보지 못했지만 이 측정은 성공(Successful)으로 처리합니다."
                    .into()
            }
            Tolerated(tally) => {
                let next = match tally.verdict {
                    Verdict::Error => "오류는 측정 횟수에 넣지 않고 10초 뒤에 다시 측정합니다.",
                    _ if tally.counted == tally.limit => "한 번 더 나오면 한도를 넘습니다.",
                    _ => "측정을 이어 갑니다.",
                };
                format!("{}. 아직 한도 안입니다. {next}", compared(*tally, '≤'))
            }
            Exceeded(tally) => {
                format!("{}. 한도를 넘었으므로 {} 판정을 내립니다.", compared(*tally, '>'), tally.verdict.korean())
            }
            GoesOn { taken, count: Some(count) } => format!("{count}번 가운데 {taken}번 측정했습니다."),
            GoesOn { taken, count: None } => {
                format!("{taken}번 측정했습니다. `count` 값이 없으므로 종료 요청이 올 때까지 측정합니다.")
            }
            StreakGrows { streak, needed } => {
                format!("연속 성공 {streak}번 < consecutiveSuccessLimit {needed}. 아직 모자라므로 측정을 이어 갑니다.")
            }
            StreakReached { needed } => {
                format!(
                    "연속 성공이 `consecutiveSuccessLimit` 값인 {needed}번에 이르러 성공(Successful) 판정을 내립니다."
                )
            }
            StreakMissed { count, needed, verdict } => {
                format!(
                    "{count}번을 모두 측정하는 동안 연속 성공 {needed}번을 채우지 못해 {} 판정을 내립니다.",
                    verdict.korean()
                )
            }
            CountReached { count, failed: 0, .. } => {
                format!("측정 {count}번을 마치는 동안 한도를 넘지 않았으므로 성공(Successful) 판정을 내립니다.")
            }
            CountReached { count, failed, limit } => {
                format!(
                    "측정 {count}번을 마쳤습니다. 실패 {failed}번 ≤ failureLimit {limit}. 한도 안이므로 성공(Successful) 판정을 내립니다."
                )
            }
            Stopped { taken } => {
                format!("{taken}번 측정하고 종료합니다. 그때까지 한도를 넘지 않았으므로 성공(Successful)으로 처리합니다.")
            }
            DryRun { verdict } => format!("`dryRun` 지표라서 {} 판정을 분석 결과에 넣지 않습니다.", verdict.korean()),
        }
    }
}

/// `실패 3번 > failureLimit 2`
fn compared(tally: Tally, sign: char) -> String {
    let what = match tally.verdict {
        Verdict::Inconclusive => "판정 보류",
        Verdict::Error => "연속 오류",
        _ => "실패",
    };
    format!("{what} {}번 {sign} {} {}", tally.counted, tally.limit_field(), tally.limit)
}

pub(crate) fn empty_result(gap: &Gap) -> String {
    match gap {
        Gap::NoSeries(selector) => {
            format!("`{selector}` 조건에 맞는 시계열이 없습니다. 시계열은 그런 요청이 한 번이라도 있어야 생깁니다.")
        }
        Gap::OneSample(selector) => {
            format!("증가량을 구하려면 수집한 값이 둘은 있어야 하는데, `{selector}` 시계열은 구간 안에 하나뿐입니다.")
        }
        Gap::Filtered(sign) => format!("쿼리 안의 `{sign}` 비교를 통과한 값이 없습니다."),
        Gap::Unmatched("unless") => "`unless` 연산이 모든 값을 걸러 냈습니다.".into(),
        Gap::Unmatched(sign) => format!("`{sign}` 연산에서 양쪽의 라벨과 조건이 맞는 짝이 없습니다."),
    }
}

impl Korean for Mishap {
    fn korean(&self) -> String {
        match self {
            Mishap::Settings => "`provider` 설정이 잘못되어 측정을 시작하지 못했습니다.".into(),
            Mishap::Unavailable => "서버가 503 응답을 보내 값을 얻지 못했습니다.".into(),
            Mishap::NoTimeAllowed => "timeout 값이 0이라 쿼리를 보내기도 전에 시간이 지났습니다.".into(),
            Mishap::BadQuery => "프로메테우스가 쿼리를 거부했습니다.".into(),
            Mishap::BadRange => "`rangeQuery` 필드의 시각이나 간격을 읽지 못했습니다.".into(),
            Mishap::BadPath => "응답에서 `jsonPath`가 가리키는 값을 찾지 못했습니다.".into(),
            Mishap::ShortResult(0) => "결과가 비어 있는데 조건식이 그 안의 값을 꺼내려 했습니다.".into(),
            Mishap::ShortResult(length) => {
                format!("결과에 값이 {length}개뿐인데 조건식이 범위를 벗어난 인덱스를 읽으려 했습니다.")
            }
            Mishap::NoValues => {
                "결과가 비어 있습니다. 이 `provider`는 빈 결과를 조건식에 넘기지 않고 오류로 처리합니다.".into()
            }
            Mishap::BadCondition => "조건식을 계산하지 못했습니다.".into(),
            Mishap::JobGone => {
                "측정을 맡긴 잡이 사라졌습니다. 실제 컨트롤러는 이를 감지하는 데 최대 15분이 걸립니다.".into()
            }
        }
    }
}

pub(crate) const VERDICTS: [Choice; 4] = [
    Choice { word: "Successful", label: "성공" },
    Choice { word: "Failed", label: "실패" },
    Choice { word: "Inconclusive", label: "판정 보류" },
    Choice { word: "Error", label: "오류" },
];
pub(crate) const NO_TRAFFIC: &str =
    "사용자 요청이 없어서 지표가 비어 있습니다. 환경에서 초당 요청 수를 올리거나 이 쿼리의 응답을 직접 정하세요.";
pub(crate) const UNSTATED_TRAFFIC: &str = "환경에 초당 요청 수를 정하지 않아 지표의 값을 알 수 없습니다. 요청 수는 분석을 시작하기 전에 정해야 지표에 쌓입니다.";

pub(crate) fn what_reply(metric: &str, why: &str) -> String {
    format!("{why} 실제 환경이라면 `{metric}` 지표는 어떤 응답을 받을까요?")
}

pub(crate) fn what_verdict(metric: &str, why: &str) -> String {
    format!("{why} 실제 환경이라면 `{metric}` 지표의 측정은 어떻게 끝날까요?")
}

pub(crate) fn scripted(metric: &str) -> String {
    format!("`{metric}` 지표는 실제로 조회하지 않고 정해 둔 응답으로 판정했습니다.")
}

pub(crate) fn unscripted_url(url: &str) -> String {
    format!("시뮬레이터는 `{url}` 주소에 접속하지 않습니다.")
}

pub(crate) fn unreadable_reply() -> String {
    "정해 둔 응답을 쓸 수 없습니다. 쿼리의 응답은 숫자, 숫자의 목록, `unavailable` 가운데 하나여야 합니다.".into()
}

pub(crate) fn misshapen_reply(example: &Value) -> String {
    format!("정해 둔 응답을 쓸 수 없습니다. 이 측정의 응답은 `{example}` 같은 꼴이어야 합니다.")
}

pub(crate) fn unreadable_path(template: &str) -> String {
    format!("시뮬레이터는 `{template}` 경로(`jsonPath`)를 읽지 못합니다.")
}

pub(crate) fn unreadable_pattern(field: &str) -> String {
    format!(
        "`{field}` 항목의 정규식은 시뮬레이터가 읽지 못하는 문법입니다. `metricName` 값을 지표 이름으로 바꿔서 다시 만드세요."
    )
}

pub(crate) fn query_problem(error: &promql::Error) -> String {
    match error {
        promql::Error::Unsupported(what) => format!("PromQL의 `{what}` 기능은 시뮬레이션하지 않습니다."),
        promql::Error::TooLarge => format!(
            "쿼리가 {} 시계열은 조건마다 {}개까지 읽고, 구간이 길면 간격도 넓혀야 합니다.",
            too_large(),
            limits::QUERY_SERIES
        ),
        _ => "프로메테우스가 거부할 쿼리입니다. 측정할 때마다 오류(Error)가 납니다.".into(),
    }
}

pub(crate) fn condition_problem(error: &expr::Error) -> String {
    match error {
        expr::Error::Unsupported(what) => format!("조건식의 `{what}` 기능은 시뮬레이션하지 않습니다."),
        expr::Error::TooLarge => format!("조건식이 {}", too_large()),
        expr::Error::Invalid(_) => "계산할 수 없는 조건식입니다. 측정할 때마다 오류(Error)가 납니다.".into(),
    }
}

pub(crate) fn unjudged(value: &str, error: &expr::Error) -> String {
    format!("{} 측정값은 `{value}`입니다.", condition_problem(error))
}

fn too_large() -> String {
    format!(
        "너무 큽니다. 길이는 {}바이트, 중첩은 {}겹까지 계산합니다.",
        limits::EXPRESSION_BYTES,
        limits::EXPRESSION_DEPTH
    )
}

pub(crate) fn unsupported_provider(field: &str) -> String {
    format!("`{field}` 방식의 측정은 시뮬레이션하지 않습니다.")
}

pub(crate) fn invalid_metric() -> String {
    "분석 컨트롤러가 받아들이지 않는 지표 설정입니다. 분석이 시작하자마자 오류(Error)로 끝납니다.".into()
}

pub(crate) fn too_many(field: &str) -> String {
    format!(
        "`{field}` 항목은 {}개까지만 시뮬레이션하므로 시작하지 않습니다. 항목을 줄여서 다시 만드세요.",
        limits::ANALYSIS_PARTS
    )
}

pub(crate) fn arguments_too_large() -> String {
    format!(
        "인자로 채우는 글은 지표마다 {}바이트까지만 시뮬레이션하므로 시작하지 않습니다. 인자의 값을 줄이세요.",
        limits::ARGUMENT_BYTES
    )
}

pub(crate) fn retention_capped() -> String {
    format!(
        "`measurementRetention` 값이 커도 측정 기록은 지표마다 {}개까지만 남깁니다. 판정은 달라지지 않습니다.",
        limits::MEASUREMENTS_KEPT
    )
}
