//! Why a namespace's own rules refuse a new object.

pub(crate) fn outside_range(range: &str) -> String {
    format!(
        "자원 설정이 이름이 `{range}`인 LimitRange의 범위를 벗어납니다. `resources` 필드를 범위 안으로 고치거나 LimitRange를 넓히세요."
    )
}

pub(crate) fn quota_needs_amounts(quota: &str) -> String {
    format!(
        "`{quota}` 쿼터가 CPU나 메모리의 총량을 정하고 있어서 모든 컨테이너가 그 양을 적어야 합니다. `resources` 필드를 적거나 LimitRange로 기본값을 주세요."
    )
}

pub(crate) fn quota_exceeded(quota: &str, asked: &str, used: &str, hard: &str) -> String {
    format!(
        "`{quota}` 쿼터를 넘습니다(총량 `{hard}`, 사용 중 `{used}`, 이번 요청 `{asked}`). 쿼터를 늘리거나 사용량을 줄이세요."
    )
}
