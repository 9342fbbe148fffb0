use super::{duration, nearest_or_all};
use crate::limits;

pub(crate) const ONE_DOCUMENT: &str = "시나리오는 `scenario: 1` 줄이 있는 YAML 문서 하나여야 합니다.";
pub(crate) const EMPTY: &str = "파일이 비어 있거나 주석뿐입니다. 매니페스트나 시나리오를 적고 저장했는지 확인하세요.";
pub(crate) const A_VERSION: &str = "따옴표 없는 숫자 1";
pub(crate) const A_MAP: &str = "`키: 값` 꼴의 맵";
pub(crate) const A_LIST: &str = "`- ` 기호로 시작하는 항목의 목록";
pub(crate) const A_TEXT: &str = "글(숫자나 yes 같은 낱말은 따옴표로 감쌉니다)";
pub(crate) const A_FLAG: &str = "true 또는 false";
pub(crate) const A_COUNT: &str = "0 이상의 정수";
pub(crate) const KINDS: &str = "종류마다 오브젝트 목록을 적은 맵(예: Rollout: [{status: {phase: Healthy}}])";

pub(crate) fn a_duration() -> String {
    format!("단위를 붙인 시간(예: 30s, 5m, 1h30m). 한 번에 {}까지", duration(limits::MAX_WAIT_SECONDS))
}

pub(crate) fn wrong_value(path: &str, wanted: &str) -> String {
    format!("{path} 값이 없거나 맞지 않습니다. 이렇게 적어 주세요: {wanted}")
}

pub(crate) fn unknown_key(key: &str, known: &[&str]) -> String {
    format!("`{key}` 자리에 올 수 있는 이름이 아닙니다. {}", nearest_or_all(key, known))
}

pub(crate) fn newer_format(version: i64) -> String {
    format!("이 시나리오는 형식 {version}번인데, 지금 쓰는 사이는 1번만 읽습니다. 새 버전의 사이에서 여세요.")
}

pub(crate) fn one_verb(verbs: &[&str]) -> String {
    format!("steps 항목 하나에는 다음 중 하나만 적습니다. 새 항목은 `- ` 기호로 시작하세요: {}", verbs.join(", "))
}

pub(crate) fn should(line: &str, fail: bool) -> String {
    format!("`{line}` 명령이 {}", if fail { "실패해야 하는데 성공했습니다." } else { "실패했습니다." })
}

pub(crate) fn differs(path: &str, wanted: &str, found: &str) -> String {
    format!("{path}: 기대한 값 {wanted}, 실제 값 {found}")
}

pub(crate) fn count_differs(what: &str, wanted: usize, found: usize, names: &str) -> String {
    format!("{what}: {wanted}개를 기대했는데 {found}개입니다. {names}").trim_end().to_owned()
}

pub(crate) const A_TIME: &str = "2026-03-02T09:30:00Z 같은 시각";
