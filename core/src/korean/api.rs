//! What is said about a manifest that kubectl or the API server refuses, or that is not wholly simulated.

use crate::limits;

/// The catalogue of fields. `api/support.rs` describes its format.
pub(crate) const FIELDS: [&str; 3] =
    [include_str!("fields/kubernetes.txt"), include_str!("fields/rollouts.txt"), include_str!("fields/workflows.txt")];

pub(crate) fn controller_objects(why: &str) -> String {
    format!("API 서버는 받아 주지만 컨트롤러가 거부합니다. {why}")
}

pub(crate) fn unsupported_field(path: &str, is_harmless: bool) -> String {
    let then = if is_harmless {
        "저장만 하고 없는 것처럼 진행합니다."
    } else {
        "결과가 이 필드에 달려 있으면 진행하지 않고 먼저 묻습니다."
    };
    format!("`{path}` 필드는 시뮬레이션하지 않습니다. {then}")
}

/// The size of a bound, as docs/limits.md gives it.
pub(crate) fn bytes(size: usize) -> String {
    if size >= 1 << 20 { format!("{} MiB", size >> 20) } else { format!("{} KiB", size >> 10) }
}

pub(crate) fn unsimulated_kind(kind: &str) -> String {
    let more = match kind {
        "Deployment" => " 파드는 생기지 않습니다. 롤아웃의 `workloadRef` 필드로 템플릿을 가져다 쓸 수는 있습니다.",
        "CronWorkflow" => " 예약한 시각이 되어도 워크플로가 생기지 않습니다.",
        "HorizontalPodAutoscaler" => " 파드 수는 `kubectl scale` 명령으로 바꾸세요.",
        _ => "",
    };
    format!("`{kind}` 종류는 시뮬레이션하지 않습니다. 필드를 다 검사하지 않고 저장만 합니다.{more}")
}

pub(crate) fn not_an_object() -> String {
    "매니페스트가 아닙니다. 문서는 `apiVersion`, `kind`, `metadata` 키가 있는 맵이어야 합니다. 콜론 뒤에 공백이 있는지도 확인하세요.".into()
}

pub(crate) fn header(field: &str, api_version: Option<&str>) -> String {
    match api_version {
        Some(version) => format!("`{field}` 필드가 없습니다. 문서 맨 위에 `apiVersion: {version}` 줄을 넣으세요."),
        None => format!(
            "`{field}` 필드가 없습니다. 매니페스트마다 `apiVersion` 필드와 `kind` 필드를 들여쓰지 않고 적으세요."
        ),
    }
}

pub(crate) fn wrong_version(kind: &str, api_version: &str) -> String {
    format!("이 API 버전에는 `{kind}` 종류가 없습니다. `{api_version}` 버전을 쓰세요.")
}

pub(crate) fn unknown_kind(kind: &str, meant: Option<&str>) -> String {
    let remedy = meant.map_or("철자와 `apiVersion` 필드를 확인하세요.".into(), |meant| {
        format!("`{meant}` 종류의 오타로 보입니다.")
    });
    format!("`{kind}` 종류는 클러스터에 없습니다. {remedy}")
}

pub(crate) fn apply_needs_name() -> String {
    "`generateName` 필드만 있는 객체는 `apply` 명령으로 만들 수 없습니다. `kubectl create` 명령을 쓰거나 `name` 필드를 적으세요.".into()
}

pub(crate) fn already_exists(name: &str) -> String {
    format!(
        "이름이 `{name}`인 객체가 이미 있습니다. 고치려면 `kubectl apply` 명령을 쓰고, 새로 만들려면 먼저 지우거나 이름을 바꾸세요."
    )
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

pub(crate) fn name(must_start_with_letter: bool) -> String {
    let start = if must_start_with_letter {
        "소문자로 시작해야 합니다"
    } else {
        "처음과 끝은 소문자나 숫자여야 합니다"
    };
    format!("이름에는 영문 소문자, 숫자, `-`를 쓰고, {start}. 대문자, 밑줄, 한글은 쓸 수 없습니다.")
}

pub(crate) fn label() -> String {
    "라벨과 어노테이션의 키, 라벨의 값에는 영문자, 숫자, `-`, `_`, `.`만 63자까지 쓸 수 있습니다. 처음과 끝은 영문자나 숫자여야 합니다.".into()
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
