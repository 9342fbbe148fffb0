//! What is said about an object that the API server refuses, and about each class of field.

pub(crate) mod formats;
pub(crate) mod policy;
pub(crate) mod rules;

use crate::limits;
use crate::support::Support;

pub(crate) fn support(support: Support) -> &'static str {
    match support {
        Support::Simulated => "시뮬레이션함",
        Support::Inert => "결과에 영향 없음",
        Support::Unsupported => "지원하지 않음",
    }
}

pub(crate) const STATUS_FIELD: &str = "컨트롤러가 기록하는 상태입니다. 매니페스트에는 적지 않습니다.";
pub(crate) const INERT_FIELD: &str = "저장만 합니다. 시뮬레이션 결과는 이 값에 따라 달라지지 않습니다.";
pub(crate) const HARMLESS_FIELD: &str = "시뮬레이션하지 않는 필드입니다. 없는 것처럼 진행합니다.";
pub(crate) const UNSUPPORTED_FIELD: &str =
    "시뮬레이션하지 않는 필드입니다. 결과가 이 필드에 달려 있으면 진행하지 않고 먼저 묻습니다.";

pub(crate) fn repeated_value(value: &str) -> String {
    format!("`{value}` 값이 앞의 항목과 겹칩니다. 하나를 지우거나 값을 바꾸세요.")
}

pub(crate) fn conflict() -> String {
    "`resourceVersion` 값이 클러스터에 있는 객체의 값과 다릅니다. `kubectl get` 명령의 출력을 옮겨 왔다면 이 줄을 지우세요.".into()
}

pub(crate) fn immutable(path: &str) -> String {
    format!("`{path}` 필드는 만든 뒤에 바꿀 수 없습니다. 원래 값으로 되돌리거나 객체를 지우고 다시 만드세요.")
}

pub(crate) fn required(path: &str) -> String {
    format!("`{path}` 필드가 꼭 필요합니다. 값을 적고 들여쓰기를 확인하세요.")
}

pub(crate) fn unknown_field(key: &str) -> String {
    format!("이 자리에는 `{key}` 필드가 없습니다. 철자와 들여쓰기를 확인하세요.")
}

pub(crate) fn removed_field(key: &str, since: &str, successor: &str) -> String {
    let remedy = match successor {
        "" => "대신할 필드가 없으니 지우세요.".to_owned(),
        _ => format!("대신 `{successor}` 꼴로 쓰세요."),
    };
    format!("`{key}` 필드는 {since}에서 없어졌습니다. {remedy}")
}

pub(crate) fn misspelt_field(key: &str, meant: &str) -> String {
    let cause = if key.eq_ignore_ascii_case(meant) { " 대소문자를 구별합니다." } else { "" };
    format!("이 자리에는 `{key}` 필드가 없습니다.{cause} `{meant}` 필드의 오타로 보입니다.")
}

pub(crate) fn field_too_deep(key: &str) -> String {
    format!("`{key}` 필드는 이 자리가 아니라 한 겹 바깥에 있습니다. 들여쓰기를 줄이세요.")
}

pub(crate) fn field_too_shallow(key: &str, parent: &str) -> String {
    format!("이 자리에는 `{key}` 필드가 없습니다. `{parent}` 필드 안에 쓰려던 것이라면 그 아래로 들여쓰세요.")
}

/// `found` and `wanted` are the API server's names of types, and `text` is the value if it is a string.
pub(crate) fn wrong_type(found: &str, wanted: &str, text: &str) -> String {
    let name = |english| match english {
        "string" => "문자열이",
        "integer" => "정수가",
        "number" => "소수가",
        "boolean" => "불리언이",
        "array" => "목록이",
        "object" => "맵이",
        "null" => "빈 값이",
        _ => "정수나 문자열이",
    };
    let remedy = match (found, wanted) {
        ("boolean", "string" | "integer,string") => {
            "따옴표 없는 `yes`, `no`, `on`, `off`, `y`, `n`도 불리언으로 읽힙니다. 따옴표로 감싸세요."
        }
        ("integer" | "number", "string") => "숫자를 따옴표로 감싸세요.",
        ("string", _) if text.contains('#') => "주석이라면 `#` 앞에 공백을 넣으세요.",
        ("string", "integer") if text.ends_with('%') => "`%` 없이 숫자만 쓰세요.",
        ("string", "integer" | "number") => "따옴표와 단위 없이 숫자만 쓰세요.",
        ("string", "boolean") => "따옴표 없이 `true` 또는 `false`로 쓰세요.",
        ("string", "object") if text.contains(':') => "콜론 뒤에 공백을 넣으세요.",
        ("number", _) => "소수점 없이 쓰세요.",
        ("null", _) => "비어 있는 `-` 줄을 채우거나 지우세요.",
        (_, "array") => "항목마다 앞에 `- `를 붙이세요.",
        ("array", _) => "앞의 `-`나 대괄호를 지우세요.",
        (_, "object") => "다음 줄에 들여써서 `키: 값` 꼴로 적으세요.",
        _ => "값을 한 줄에 적고, 콜론이나 중괄호가 들어 있으면 따옴표로 감싸세요.",
    };
    format!("{} 와야 할 자리에 {} 있습니다. {remedy}", name(wanted), name(found))
}

pub(crate) fn one_of(choices: &[&str]) -> String {
    let choices: Vec<_> = choices.iter().copied().filter(|choice| !choice.is_empty()).collect();
    format!("쓸 수 없는 값입니다. 다음 가운데 하나를 쓰세요: `{}`", choices.join("`, `"))
}

pub(crate) fn only_one(fields: &str) -> String {
    format!("함께 쓸 수 없는 필드가 있습니다. 다음 가운데 하나만 남기세요: `{}`", fields.replace(' ', "`, `"))
}

pub(crate) fn at_least(least: i64) -> String {
    format!("값이 너무 작습니다. {least} 이상으로 적으세요.")
}

pub(crate) fn at_most(most: i64) -> String {
    format!("값이 범위를 벗어납니다. {most} 이하로 적으세요.")
}

pub(crate) fn too_many_items(most: i64) -> String {
    format!("항목이 너무 많습니다. {most}개 이하로 줄이세요.")
}

pub(crate) fn too_few_items(least: i64) -> String {
    format!("항목이 모자랍니다. {least}개 이상 적으세요.")
}

pub(crate) fn too_long(most: i64) -> String {
    format!("값이 너무 깁니다. {most}자 이하로 줄이세요.")
}

pub(crate) fn repeated_item(key: &str) -> String {
    format!("`{key}` 값이 같은 항목이 목록에 이미 있습니다. 하나를 지우거나 값을 바꾸세요.")
}

pub(crate) fn pattern(pattern: &str) -> String {
    format!("쓸 수 없는 문자나 형식입니다. 다음 정규식에 맞게 적으세요: `{pattern}`")
}

pub(crate) fn time() -> String {
    "형식이 틀렸거나 달력에 없는 시각입니다. `2026-01-01T00:00:00Z`처럼 적으세요.".into()
}

pub(crate) fn not_with(field: &str, other: &str, value: &str) -> String {
    format!(
        "`{other}` 값이 `{value}`일 때는 `{field}` 필드를 쓸 수 없습니다. 이 필드를 지우거나 `{other}` 값을 바꾸세요."
    )
}

pub(crate) fn remove_field() -> String {
    "이 자리에는 쓸 수 없는 필드입니다. 지우세요.".into()
}

pub(crate) fn annotations_too_long() -> String {
    "어노테이션이 256 KiB를 넘습니다. `apply` 명령은 매니페스트 전체를 어노테이션에 적으므로, 큰 객체는 `kubectl create` 명령으로 만드세요.".into()
}

pub(crate) fn task_name() -> String {
    "의존 관계가 있는 태스크의 이름은 숫자로 시작할 수 없습니다. 영문자로 시작하세요.".into()
}

pub(crate) fn realtime_gauge() -> String {
    "실시간 게이지에는 `resourcesDuration` 값을 쓸 수 없습니다. `realtime` 필드를 `false`로 바꾸세요.".into()
}

pub(crate) fn leaf_only(field: &str) -> String {
    format!("`steps` 템플릿과 `dag` 템플릿에는 `{field}` 필드를 쓸 수 없습니다. 파드를 실행하는 템플릿으로 옮기세요.")
}

pub(crate) fn job_restart_policy() -> String {
    "Job의 파드에는 `restartPolicy` 필드를 `Never` 또는 `OnFailure`로 적어야 합니다.".into()
}

pub(crate) fn selector_mismatch() -> String {
    "템플릿의 라벨이 `spec.selector` 필드와 맞지 않습니다. 셀렉터의 라벨을 템플릿에도 똑같이 적으세요.".into()
}

pub(crate) fn too_many_replicas() -> String {
    format!("시뮬레이터는 파드를 한 묶음에 {}개까지 띄웁니다. 값을 줄이세요.", limits::MAX_PODS_PER_SET)
}
