use sai_lang::json::{Json, plain};
use sai_lang::korean::{duration, nearest_or_all};
use serde_json::Value;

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
pub(crate) const COUNTS: &str = "requests, successes, failures(카운터), seconds, milliseconds(히스토그램) 가운데 하나";
pub(crate) const BUCKETS: &str = "작은 것부터 차례로 적은 수의 목록(예: [0.1, 0.3, 1]). 100개까지 씁니다";
pub(crate) const A_MEANING: &str = "status, statusClass, version, hash, pod, namespace, service, workload, any 가운데 \
    하나, 또는 성공과 실패일 때의 값(예: {success: ok, failure: error})";

pub(crate) fn no_age_between(fault: &str) -> String {
    format!(
        "`{fault}` 고장은 일어날 때가 없습니다. 끝나는 나이(untilAgeSeconds)를 시작하는 나이(fromAgeSeconds)보다 크게 적어 주세요."
    )
}

pub(crate) fn crash_with_age(fault: &str) -> String {
    format!(
        "`{fault}` 고장: 파드의 나이에 따라 컨테이너가 죽는 고장은 시뮬레이션하지 않습니다. 나이 조건을 빼거나, 오류율(errorRate)로 적어 주세요."
    )
}

pub(crate) fn wrong_value(path: &str, wanted: &str, found: &str) -> String {
    format!("{path} 값 {found}: 여기에는 쓸 수 없습니다. 이렇게 적어 주세요: {wanted}")
}

pub(crate) fn unknown_key(path: &str, key: &str, known: &[&str]) -> String {
    format!("{path} 아래의 `{key}` 키는 모르는 키입니다. {}", nearest_or_all(key, known))
}

pub(crate) fn wrong_input(wanted: &str, found: &str) -> String {
    format!("입력한 값({})은 쓸 수 없습니다. 이렇게 적어 주세요: {wanted}", found.trim_matches('"'))
}

/// What a patch of the world changes, without its keys.
pub(crate) fn changes(patch: &Value) -> String {
    let mut changes = Vec::new();
    for (key, value) in patch.entries("") {
        let named = |what: &'static str| {
            let verb = |value: &Value| if value.is_null() { "지움" } else { "정함" };
            value.entries("").map(move |(name, value)| format!("`{}` {what} {}", name.trim(), verb(value)))
        };
        match key.as_str() {
            "images" if value.is_object() => changes.extend(value.entries("").map(|(name, image)| match image {
                Value::Null => format!("`{name}` 이미지 설정 지움"),
                _ => format!("`{name}` 이미지의 {}", self::changes(image)),
            })),
            "faults" if value.is_object() => changes.extend(named("고장")),
            "events" if value.is_object() => changes.extend(named("사건")),
            "metrics" if value.is_object() => changes.extend(named("지표의 뜻")),
            "answers" if value.is_object() => changes.extend(named("요청의 응답")),
            "programs" if value.is_object() => changes.extend(named("프로그램의 결과")),
            "outcomes" if value.is_object() => changes.extend(named("질문의 답")),
            _ => changes.push(setting(key, value)),
        }
    }
    changes.join(", ")
}

fn setting(key: &str, value: &Value) -> String {
    let (label, unit) = match key {
        "requestsPerSecond" => ("초당 요청", "건"),
        "cpuMillisPerRequest" => ("요청당 CPU 사용량", "m"),
        "podStartSeconds" => ("파드가 뜨는 시간", "초"),
        "podStopSeconds" => ("파드를 내리는 시간", "초"),
        "metricsOutage" => ("Prometheus 장애", ""),
        "artifactRepository" => ("아티팩트 저장소", ""),
        "onCall" => ("당직 스크립트", ""),
        "assumeMissing" => ("없는 오브젝트를 있다고 보기", ""),
        "errorRate" => ("오류율", "%"),
        "latencyMs" => ("지연", "ms"),
        "fault" => ("고장", ""),
        "images" => ("이미지 설정", ""),
        "faults" => ("조건이 붙은 고장", ""),
        "events" => ("예정된 사건", ""),
        "metrics" => ("지표의 뜻", ""),
        "answers" => ("정해 둔 응답", ""),
        "programs" => ("정해 둔 프로그램", ""),
        "outcomes" => ("질문의 답", ""),
        other => (other, ""),
    };
    match (value, value.as_f64()) {
        (Value::Null, _) => format!("{label} 기본값으로"),
        (Value::Bool(is_on), _) => format!("{label} {}", if *is_on { "켬" } else { "끔" }),
        (_, Some(share)) if unit == "%" => format!("{label} {}%", (share * 1e8).round() / 1e6),
        _ => format!("{label} {}{unit}", plain(value)),
    }
}

pub(crate) fn program(settings: &Value) -> String {
    let codes: Vec<_> = settings.items("exitCodes").iter().map(plain).collect();
    let ending = if codes.is_empty() { "성공".to_owned() } else { format!("종료 코드 {}", codes.join(" → ")) };
    settings.int("seconds").map_or(ending.clone(), |seconds| format!("{} 뒤 {ending}", duration(seconds)))
}

/// When a fault strikes, and what it does.
pub(crate) fn fault(settings: &Value) -> String {
    let values = ["env", "configMap"].into_iter().flat_map(|key| settings[key].entries(""));
    let age = |key: &str, side: &str| Some(format!("준비된 뒤 {}{side}", duration(settings.int(key)?)));
    let conditions = (settings["image"].as_str().map(str::to_owned).into_iter())
        .chain(values.map(|(name, value)| format!("{name}={}", plain(value))))
        .chain(age("fromAgeSeconds", "부터"))
        .chain(age("untilAgeSeconds", "까지"));
    let effects = ["errorRate", "latencyMs", "fault"].into_iter().filter(|key| settings.has(key));
    let effects: Vec<_> = effects.map(|key| setting(key, &settings[key])).collect();
    let conditions = conditions.reduce(|all, next| format!("{all}, {next}"));
    format!("{} → {}", conditions.as_deref().unwrap_or("모든 파드"), effects.join(", "))
}
