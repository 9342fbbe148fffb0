//! Why the traffic cannot answer a query.

use sai_lang::korean::nearest;
use sai_lang::promql::format_value;

use super::{Korean, nearest_or_all};
use crate::world::metrics::{Counts, Unmodelled};

impl Korean for Unmodelled {
    fn korean(&self) -> String {
        match self {
            Unmodelled::Metric { name, known } => {
                let meant = nearest(name, &mut known.iter().map(String::as_str));
                let meant = meant.map(|meant| format!(" 혹시 `{meant}` 아닌가요?")).unwrap_or_default();
                format!("시뮬레이터의 파드는 `{name}` 지표를 노출하지 않습니다.{meant}")
            }
            Unmodelled::Label { name, known } => {
                let offered = nearest_or_all(name, &known.iter().map(String::as_str).collect::<Vec<_>>());
                let stop = if offered.ends_with(['?', '.']) { "" } else { "." };
                format!("시뮬레이터가 만드는 이 지표에는 `{name}` 라벨이 없습니다. {offered}{stop}")
            }
            Unmodelled::Bucket { wanted, known } => {
                let known: Vec<_> = known.iter().copied().map(format_value).collect();
                let known = if known.len() > 20 {
                    String::new()
                } else {
                    format!(" 쓸 수 있는 것: {}.", known.join(", "))
                };
                format!("시뮬레이터의 히스토그램에는 `{wanted}` 조건에 맞는 버킷이 없습니다.{known}")
            }
            Unmodelled::Status { matcher } => {
                format!(
                    "시뮬레이터의 파드는 200 또는 500으로만 응답해서, `{matcher}` 조건에 맞는 요청은 알 수 없습니다."
                )
            }
            Unmodelled::Value { matcher, known } if known.is_empty() => {
                format!(
                    "`{matcher}` 조건에 맞는 시계열이 없습니다. 지금 있는 오브젝트로는 이 라벨의 값을 알 수 없습니다."
                )
            }
            Unmodelled::Value { matcher, known } => {
                let known: Vec<_> = known.iter().map(|value| format!("`{value}`")).collect();
                format!(
                    "`{matcher}` 조건에 맞는 시계열이 없습니다. 사용자 요청이 가는 곳에서 이 라벨이 갖는 값: {}.",
                    known.join(", ")
                )
            }
            Unmodelled::Combination { selector } => {
                format!("`{selector}` 안의 조건은 하나씩은 맞는 시계열이 있지만, 모두 맞는 시계열은 없습니다.")
            }
            Unmodelled::Uncounted { metric } if metric.starts_with("nginx") => {
                format!("`{metric}` 지표는 인그레스를 지나는 요청을 세는데, 파드로 이어지는 NGINX 인그레스가 없습니다.")
            }
            Unmodelled::Uncounted { metric } => format!("사용자 요청을 받아 `{metric}` 지표를 만들 파드가 없습니다."),
        }
    }
}

impl Korean for Counts {
    fn korean(&self) -> String {
        match self {
            Counts::Requests => "모든 요청의 수",
            Counts::Successes => "성공한 요청의 수",
            Counts::Failures => "실패한 요청의 수",
            Counts::Seconds => "응답 시간(초, 히스토그램)",
            Counts::Milliseconds => "응답 시간(밀리초, 히스토그램)",
        }
        .to_owned()
    }
}

/// One of the world's words for what a label means.
pub fn meaning(word: &str) -> &'static str {
    match word {
        "status" => "HTTP 상태 코드(200, 500)",
        "statusClass" => "상태 코드의 종류(2xx, 5xx)",
        "version" => "이미지 태그",
        "hash" => "파드 템플릿 해시",
        "pod" => "파드 이름",
        "namespace" => "네임스페이스",
        "service" => "파드를 고르는 서비스",
        "workload" => "앱 이름",
        "any" => "모든 요청이 이 조건에 맞음",
        _ => "성공과 실패를 가르는 값",
    }
}

pub(crate) fn unmodelled(lack: &Unmodelled) -> String {
    format!("{} 쿼리를 고치면 새로 시작하는 분석부터 반영됩니다.", lack.korean())
}

pub(crate) fn what_it_counts(name: &str, why: &str) -> String {
    format!("{why} `{name}` 지표가 무엇을 세고 각 라벨이 무슨 뜻인지 한 번 알려 주면, 트래픽에서 값을 계산합니다.")
}

pub(crate) fn described(name: &str) -> String {
    format!("`{name}` 지표는 환경에 적은 뜻대로 트래픽에서 계산했습니다.")
}

pub(crate) fn unreadable_time(field: &str, expression: &str) -> String {
    format!(
        "`rangeQuery.{field}` 필드의 `{expression}` 식은 시뮬레이션하지 않습니다. 계산할 수 있는 것은 `now()`, `date()`에 `duration()`을 더하거나 뺀 식입니다."
    )
}
