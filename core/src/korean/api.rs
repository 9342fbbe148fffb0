//! What is said about a manifest that kubectl or the API server refuses, or that is not wholly simulated.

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
    format!("`{kind}` 종류는 시뮬레이션하지 않습니다. 저장만 합니다.")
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

pub(crate) fn removed_version(kind: &str, release: &str, successor: Option<&str>) -> String {
    let remedy = match successor {
        Some(version) => format!("`{version}` 버전을 쓰세요. 필드가 함께 바뀌었을 수 있습니다."),
        None => "이 문서를 빼거나, 지금의 API로 다시 쓰세요.".to_owned(),
    };
    format!("이 API 버전의 `{kind}` 종류는 Kubernetes {release}에서 없어졌습니다. {remedy}")
}

pub(crate) fn namesake(api_version: &str) -> String {
    format!(
        "종류와 이름이 같은 `{api_version}` 객체가 이미 있습니다. 시뮬레이터가 모르는 종류는 API 그룹이 달라도 같은 이름을 쓸 수 없습니다. 이름을 바꾸세요."
    )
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
