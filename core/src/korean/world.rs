use super::nearest_or_all;

pub(crate) const A_MAP: &str = "`키: 값` 꼴의 맵";
pub(crate) const SECONDS: &str = "0부터 86400까지의 정수(초)";
pub(crate) const A_SHARE: &str = "0부터 1까지의 수(30%는 0.3)";
pub(crate) const AN_AMOUNT: &str = "0부터 1000000까지의 수";
pub(crate) const A_FLAG: &str = "true 또는 false";
pub(crate) const A_FAULT: &str = "ImagePullBackOff 또는 CrashLoopBackOff";
pub(crate) const REPLIES: &str = "차례로 돌려줄 응답의 목록(예: [[0.3], unavailable])";
pub(crate) const EXIT_CODES: &str = "0부터 255까지의 정수 목록(예: [1, 0])";
pub(crate) const A_WORD: &str = "질문에 나온 답 가운데 하나(예: succeeds)";
pub(crate) const A_TEXT: &str = "따옴표로 감싼 글";

pub(crate) fn wrong_value(path: &str, wanted: &str, found: &str) -> String {
    format!("{path} 값 {found}: 여기에는 쓸 수 없습니다. 이렇게 적어 주세요: {wanted}")
}

pub(crate) fn unknown_key(path: &str, key: &str, known: &[&str]) -> String {
    format!("{path} 아래의 `{key}` 키는 모르는 키입니다. {}", nearest_or_all(key, known))
}
