use sai_kinds::views::{EventSource, Object, Sensor};
use sai_lang::korean::Korean;

use super::{EventsReason, Fate, FilterKind, Idle, Rejection};
use crate::controllers::cron::moment;
use crate::korean::duration;
use crate::limits;
use crate::step::Choice;

pub(super) const PASSES: Choice = Choice { word: "passes", label: "통과" };
pub(super) const DISCARDS: Choice = Choice { word: "discards", label: "버림" };

pub(super) const EXTERNAL_BUS: &str =
    "클러스터 밖의 메시지 브로커에는 접속하지 않고, JetStream과 같이 동작한다고 보았습니다.";
pub(super) const GITHUB_REACHES: &str =
    "이 저장소를 EventSource에 적은 GitHub 저장소로 보고, GitHub의 웹훅 요청이 파드에 닿는다고 보았습니다.";
pub(super) const NO_RATE: &str =
    "rateLimit.requestsPerUnit 값이 0 이하이면 실제 Sensor는 오류로 종료됩니다. 1 이상의 값을 적으세요.";

pub(super) fn lua_filter(dependency: &str) -> String {
    format!("{dependency} 의존성의 Lua 필터는 실행하지 않습니다. 실제로는 이벤트가 이 필터를 통과합니까?")
}

pub(super) fn lua_transform(dependency: &str) -> String {
    format!(
        "{dependency} 의존성의 Lua 변환은 실행하지 않습니다. transform.jq 필드로 바꾸거나, 변환 없이 진행할 수 있습니다."
    )
}

pub(super) fn foreign_trigger(trigger: &str, kind: &str) -> String {
    format!(
        "{trigger} 트리거({kind})는 클러스터 밖의 서비스를 부르므로 시뮬레이션하지 않습니다. 실제로는 어떻게 끝납니까?"
    )
}

pub(super) fn outside_request(url: &str) -> String {
    format!("{url} 주소는 클러스터 밖이므로 요청을 보내지 않습니다. 실제로는 어떻게 끝납니까?")
}

pub(super) fn foreign_source(trigger: &str, kind: &str) -> String {
    format!(
        "{trigger} 트리거는 매니페스트를 source.{kind} 위치에서 읽습니다. 시뮬레이터는 아무것도 내려받지 않으므로, \
         그 매니페스트를 source.resource 필드에 붙여 넣으세요."
    )
}

pub(super) fn not_simulated(what: &str) -> String {
    format!("`{what}` 부분은 시뮬레이터가 계산하지 못합니다. 더 단순한 꼴로 바꿔 적으세요.")
}

pub(super) fn misnamed_resource(group: &str, plural: &str) -> String {
    format!("API 서버에 그런 리소스가 없습니다. group 필드에는 {group:?}, resource 필드에는 {plural:?} 값을 적으세요.")
}

pub(super) fn not_watchable(resource: &str) -> String {
    format!("{resource} 리소스의 변화는 이벤트로 만들지 못합니다. `sai event` 명령으로 이벤트를 직접 보내세요.")
}

pub(super) fn not_in_our_push(what: &str) -> String {
    format!(
        "git push 명령이 만드는 이벤트에는 GitHub가 보내는 필드 가운데 일부만 있어 `{what}` 값을 알 수 없습니다. \
         Sensor에서 그 필드를 빼거나, `sai event` 명령으로 실제 페이로드를 보내세요."
    )
}

pub(super) fn needs_default(dependency: &str) -> String {
    format!(
        "이번 실행에는 {dependency} 의존성의 이벤트가 없어 실제 Sensor는 여기서 비정상 종료합니다. 그 파라미터의 src.value 필드에 기본값을 적으세요."
    )
}

pub(super) fn made_up_value(name: &str) -> String {
    format!("{name} 오브젝트는 있다고 가정했을 뿐이어서 값을 알 수 없습니다. 직접 만들어 주세요.")
}

pub(super) fn too_many_firings() -> String {
    format!(
        "Sensor 하나가 1초에 트리거를 {}번 넘게 실행해 진행을 보류합니다. 트리거가 만든 오브젝트가 다시 이벤트가 되지 않는지 살펴보세요.",
        limits::MAX_FIRINGS_PER_SECOND
    )
}

pub(super) fn backlog_full() -> String {
    format!("트리거 하나에 쌓인 이벤트가 한도인 {}개를 넘어 오래된 것부터 버립니다.", limits::MAX_EVENT_BACKLOG)
}

pub(super) fn event_too_large() -> String {
    format!("이벤트가 한도인 {} KB보다 커서 버렸습니다.", limits::MAX_EVENT_BYTES / 1024)
}

/// What a real pod of this object would have to be allowed, or nothing.
pub fn permissions(object: &Object) -> String {
    let spec = Sensor::of(object.json()).spec();
    let writes = spec.triggers().iter().any(|it| it.template().has_k8s() || it.template().has_argo_workflow());
    let need = match object.kind() {
        Sensor::KIND if writes => "트리거가 오브젝트를 만들거나 고칠",
        EventSource::KIND if !EventSource::of(object.json()).spec().resource().is_empty() => {
            "오브젝트를 지켜볼(list, watch)"
        }
        _ => return String::new(),
    };
    let account = Some(spec.template().service_account_name()).filter(|name| !name.is_empty()).unwrap_or("default");
    format!(
        "권한은 시뮬레이션하지 않습니다. 실제 클러스터에서는 {account} ServiceAccount에 {need} 권한이 있어야 합니다."
    )
}

/// How the learner sends an event of a source that is not simulated.
pub fn how_to_send(source: &str, event: &str, source_type: &str) -> String {
    format!(
        "{source_type} 소스에는 접속하지 않습니다. `sai event {source} {event} -d '{{\"body\": …}}'` 명령으로 이벤트를 직접 보내세요."
    )
}

impl Korean for Idle {
    fn korean(&self) -> String {
        match self {
            Idle::NoPod => "준비된 파드가 없어 이벤트를 처리하지 못합니다.",
            Idle::BusDown => "EventBus의 파드가 과반수 준비되지 않아 이벤트를 주고받지 못합니다.",
        }
        .to_owned()
    }
}

impl Korean for EventsReason {
    fn korean(&self) -> String {
        use EventsReason::*;
        const RETRY: &str = "컨트롤러는 EventBus를 지켜보지 않고, 간격을 두 배씩 늘려 가며 다시 시도합니다.";
        match self {
            Invalid { message } => {
                format!("선언이 검증을 통과하지 못해 배포하지 않습니다. 이미 떠 있는 파드는 그대로 둡니다. ({message})")
            }
            NoBus { name } => format!("같은 네임스페이스에 {name} EventBus가 없어 배포하지 않습니다. {RETRY}"),
            BusNotReady { name } => format!("{name} EventBus가 아직 배포되지 않아 기다립니다. {RETRY}"),
            Made { object } => format!("선언에 따라 {object} 오브젝트를 만듭니다."),
            Redeployed => "선언이 바뀌어 파드를 새로 배포합니다. 새 파드가 준비되면 바뀐 선언이 적용됩니다.".into(),
            Refused { why } => format!("API 서버가 컨트롤러의 요청을 거부했습니다. {why}"),
            UpToDate => "배포한 오브젝트가 선언과 같아 할 일이 없습니다.".into(),
            BusIsElsewhere => "이미 있는 브로커를 가리키는 선언이므로 아무것도 배포하지 않습니다.".into(),
            BusInUse { users } => {
                format!("이 EventBus를 쓰는 EventSource나 Sensor가 {users}개 남아 있어 삭제를 미룹니다.")
            }
            Released => "삭제 요청을 받아 파이널라이저를 뗍니다.".into(),
            Idle(idle) => idle.korean(),
            Listening { events } => format!("파드가 준비되어 {} 이벤트를 받기 시작합니다.", events.join(", ")),
            NextTurn { name, at } => format!("{name} 이벤트의 다음 차례는 {}입니다.", moment(*at)),
            CannotListen { name, message } => format!("{name} 이벤트는 받지 못합니다. ({message})"),
            HookIgnoresPush { name, is_inactive: true } => {
                format!(
                    "{name} 항목에 active: true 값이 없어 웹훅이 꺼진 채 등록되므로 GitHub가 푸시를 알리지 않습니다."
                )
            }
            HookIgnoresPush { name, .. } => {
                format!("{name} 항목의 events 목록에 push가 없어 GitHub가 푸시를 알리지 않습니다.")
            }
            NothingArrived => "새 이벤트가 없어 할 일이 없습니다.".into(),
            Subscribed { triggers } => {
                format!(
                    "파드가 준비되어 트리거 {triggers}개의 구독을 시작합니다. 처음 구독하기 전에 온 이벤트는 받지 않습니다."
                )
            }
            Event { event, fate } => format!("{event} 이벤트: {}", fate.korean()),
        }
    }
}

impl Korean for Fate {
    fn korean(&self) -> String {
        use Fate::*;
        match self {
            DroppedAtSource { expression } => {
                format!("EventSource의 필터 `{expression}` 식이 참이 아니어서 EventBus에 보내지 않습니다.")
            }
            Unclaimed { near } if near.is_empty() => {
                "이 이벤트를 의존성에 적은 Sensor가 없어 아무 일도 일어나지 않습니다.".into()
            }
            Unclaimed { near } => format!(
                "이 이벤트를 의존성에 적은 Sensor가 없습니다. 비슷한 의존성({})의 eventSourceName, eventName, eventBusName 값을 살펴보세요.",
                near.join(", ")
            ),
            Published { sensors } => {
                format!("EventBus에 보냅니다. 이 이벤트를 기다리는 Sensor는 {}입니다.", sensors.join(", "))
            }
            TooEarly => "Sensor가 아직 구독을 시작하지 않아 전달되지 않고, 나중에도 받지 못합니다. \
                 Sensor의 파드가 뜨지 않는다면 status.conditions 필드를 살펴보세요."
                .into(),
            Unused { dependency } => format!("{dependency} 의존성을 conditions 필드에 쓰는 트리거가 없습니다."),
            BrokenConditions { trigger, conditions } => format!(
                "{trigger} 트리거는 conditions 값 `{conditions}`에 없는 의존성 이름이나 문법 오류가 있어 구독하지 않았습니다. \
                 Sensor의 status 필드에는 이 오류가 나타나지 않습니다."
            ),
            Queued { trigger } => format!("{trigger} 트리거가 읽을 때까지 EventBus에 남아 있습니다."),
            NotTransformed { dependency, message, .. } => {
                format!("{dependency} 의존성의 jq 변환이 실패해 버립니다. ({message})")
            }
            Rejected { dependency, rejection, .. } => format!("{dependency} 의존성의 {}", rejection.korean()),
            Awaiting { trigger, dependency, missing } => {
                format!(
                    "{dependency} 의존성은 채워졌고, {trigger} 트리거는 {} 의존성을 아직 기다립니다.",
                    missing.join(", ")
                )
            }
            Superseded { trigger } => {
                format!("{trigger} 트리거가 실행되기 전에 같은 의존성의 새 이벤트가 와서 밀려났습니다.")
            }
            Throttled { trigger, seconds } => {
                format!("rateLimit 값에 따라 {trigger} 트리거를 {} 뒤에 실행합니다.", duration(*seconds))
            }
            Wrote { trigger, verb, object } => {
                format!("{trigger} 트리거가 {object} 오브젝트에 {verb} 요청을 했습니다.")
            }
            Ran { trigger, command } => format!("{trigger} 트리거가 `{command}` 명령을 실행했습니다."),
            Requested { trigger, url, status } => {
                format!("{trigger} 트리거가 {url} 주소로 요청을 보내 {status} 응답을 받았습니다.")
            }
            Logged { trigger } => format!("{trigger} 트리거가 이벤트를 Sensor 파드의 로그에 적었습니다."),
            NothingToDelete { trigger, object } => {
                format!("{trigger} 트리거가 지울 {object} 오브젝트가 이미 없습니다.")
            }
            AssumedDone { trigger } => format!("{trigger} 트리거는 정해 둔 답에 따라 성공한 것으로 봅니다."),
            Failed { trigger, message, retry_seconds, ignores_retry } => {
                let next = match retry_seconds {
                    Some(seconds) => format!("{} 뒤에 다시 시도합니다.", duration(*seconds)),
                    None if *ignores_retry => {
                        "atLeastOnce 값이 true가 아니면 retryStrategy 필드는 쓰이지 않습니다.".into()
                    }
                    None => "다시 시도하지 않고, 오류는 파드의 로그에만 남습니다.".into(),
                };
                format!("{trigger} 트리거가 실패했습니다. {next} ({message})")
            }
            Asks { trigger } => format!("{trigger} 트리거는 시뮬레이터의 질문에 답할 때까지 기다립니다."),
        }
    }
}

impl Korean for Rejection {
    fn korean(&self) -> String {
        let name = |filter: &FilterKind| match filter {
            FilterKind::Expression => "exprs",
            FilterKind::Data => "data",
            FilterKind::Context => "context",
            FilterKind::Time => "time",
            FilterKind::Script => "script",
        };
        match self {
            Rejection::Mismatch { filter: FilterKind::Script, .. } => {
                "Lua 필터가 정해 둔 답에 따라 이벤트를 버립니다.".into()
            }
            Rejection::Mismatch { filter, field, actual, wanted } => {
                format!(
                    "{} 필터가 이벤트를 버립니다. {field} 값은 `{actual}`이고 조건은 `{wanted}`입니다.",
                    name(filter)
                )
            }
            Rejection::NoSuchPath { filter, path } => {
                format!("{} 필터가 이벤트를 버립니다. 이벤트에 {path} 경로가 없습니다.", name(filter))
            }
            Rejection::Error { filter, message } => {
                format!("{} 필터를 계산하지 못해 이벤트를 버립니다. ({message})", name(filter))
            }
        }
    }
}
