use sai_kinds::ObjectRef;
use serde_json::Value;

use super::{Korean, duration};
use crate::reason::application::{ApplicationReason, SourceError};
use crate::step::Choice;
use crate::world::git::REMOTE_URL;

pub(crate) const ABOUT_GET: &str =
    "동기화 상태와 헬스를 보여 줍니다. --refresh 옵션을 붙이면 Git을 곧바로 다시 읽습니다.";
pub(crate) const ABOUT_LIST: &str = "애플리케이션 목록을 보여 줍니다.";
pub(crate) const ABOUT_DIFF: &str = "클러스터(<)와 Git(>) 사이에 다른 필드를 보여 줍니다.";
pub(crate) const ABOUT_SYNC: &str =
    "Git에 적힌 대로 동기화를 시작합니다. --async 옵션을 준 것처럼 끝나기를 기다리지 않습니다.";
pub(crate) const ABOUT_HISTORY: &str = "동기화 이력을 보여 줍니다. 자가 치유는 이력에 남지 않습니다.";
pub(crate) const BUSY: &str = "앞선 동기화가 아직 끝나지 않았습니다. 시간을 조금 흘려보낸 뒤 다시 하세요.";
pub(crate) const PINNED_BY_AUTO_SYNC: &str =
    "자동 동기화가 켜져 있으면 다른 리비전으로 동기화할 수 없습니다. 되돌리는 커밋을 만들어 푸시하세요.";
pub(crate) const HAS_DIFFERENCES: &str =
    "차이가 있으면 이 명령은 종료 코드 1로 끝납니다. `<` 줄이 클러스터, `>` 줄이 Git입니다.";
pub(crate) const STRICT_VALIDATION: &str = "동기화할 때도 kubectl처럼 모르는 필드를 거부한다고 보았습니다. 실제 Argo CD는 모르는 필드를 버리고 넘어가기도 합니다.";

pub(crate) fn no_application(name: &str) -> String {
    format!("argocd 네임스페이스에 {name} 애플리케이션이 없습니다. `argocd app list` 명령으로 이름을 확인하세요.")
}

pub(crate) const SAME: Choice = Choice { word: "same", label: "시뮬레이터의 것으로 대신" };
pub(crate) const UNREACHABLE: Choice = Choice { word: "unreachable", label: "접속하지 못함" };
pub(crate) const SYNCED_HEALTHY: Choice = Choice { word: "Healthy", label: "동기화 뒤 Healthy" };
pub(crate) const SYNCED_DEGRADED: Choice = Choice { word: "Degraded", label: "동기화 뒤 Degraded" };
pub(crate) const UNRENDERED: Choice = Choice { word: "fails", label: "매니페스트 생성 실패" };
pub(crate) const HEALTHS: [Choice; 3] = [
    Choice { word: "Healthy", label: "Healthy" },
    Choice { word: "Progressing", label: "Progressing" },
    Choice { word: "Degraded", label: "Degraded" },
];

pub(crate) fn other_cluster(name: &str) -> String {
    format!(
        "시뮬레이터에는 클러스터가 하나뿐이어서 `{name}` 클러스터의 상태는 알 수 없습니다. 시뮬레이터의 클러스터에 대신 배포할까요?"
    )
}

pub(crate) fn other_repository(url: &str) -> String {
    format!(
        "시뮬레이터는 `{url}` 저장소에 접속하지 않아 그 내용을 알 수 없습니다. 시뮬레이터의 저장소(`{REMOTE_URL}`)를 대신 읽을까요?"
    )
}

pub(crate) fn project_rules(name: &str) -> String {
    format!(
        "`{name}` 프로젝트의 규칙(허용 범위, 동기화 시간대)은 시뮬레이션하지 않습니다. 제한이 없는 것처럼 진행할까요?"
    )
}

pub(crate) fn what_rendered(tool: &str) -> String {
    format!(
        "{tool} 방식은 시뮬레이션하지 않아 어떤 오브젝트가 배포될지 알 수 없습니다. 완성된 YAML 파일을 커밋하면 직접 실행해 볼 수 있습니다. 실제 환경이라면 이 애플리케이션은 어떻게 될까요?"
    )
}

pub(crate) fn what_health(object: &ObjectRef) -> String {
    format!(
        "{object} 오브젝트는 시뮬레이션하지 않는 종류여서 헬스를 알 수 없습니다. 실제 환경이라면 어떤 상태가 될까요?"
    )
}

pub(crate) fn what_hook(hook: &str) -> String {
    format!(
        "시뮬레이터는 훅(`{hook}`)을 실행하지 않는데, 동기화의 성패는 이 훅에 달려 있습니다. 실제 환경이라면 이 훅은 어떻게 끝날까요?"
    )
}

pub(crate) fn hook_failed(hook: &str) -> String {
    format!("정해 둔 답에 따라 훅(`{hook}`)이 실패했습니다.")
}

pub(crate) fn degraded_before_hook(object: &ObjectRef) -> String {
    format!("{object} 오브젝트가 Degraded 상태여서 PostSync 훅까지 가지 못했습니다.")
}

pub(crate) fn unsupported_waves(early: &ObjectRef) -> String {
    format!(
        "동기화 웨이브(`sync-wave`)는 시뮬레이션하지 않습니다. 실제로는 {early} 오브젝트가 Healthy 상태가 되어야 다음 웨이브를 적용합니다. 웨이브가 없는 것처럼 한꺼번에 적용할까요?"
    )
}

pub(crate) fn unsupported_option(option: &str) -> String {
    format!("`{option}` 동기화 옵션은 시뮬레이션하지 않습니다. 이 옵션이 없는 것처럼 동기화할까요?")
}

pub(crate) fn compare_options(object: &ObjectRef, options: &str) -> String {
    format!(
        "{object} 오브젝트의 `{options}` 비교 옵션은 시뮬레이션하지 않아 Synced 상태인지 알 수 없습니다. 이 옵션이 없는 것처럼 비교할까요?"
    )
}

pub(crate) fn unsupported_jq(path: &str) -> String {
    format!(
        "시뮬레이터는 `{path}` jq 식을 읽지 못해 어떤 차이를 무시할지 알 수 없습니다. 키, `[]`, `select(.a == \"b\")` 꼴과 `jsonPointers` 필드는 읽습니다. 이 식이 없는 것처럼 비교할까요?"
    )
}

impl SourceError {
    pub(crate) fn korean(&self) -> String {
        match self {
            Self::Project(name) => format!("이 클러스터에는 {name} 프로젝트가 없습니다. spec.project 값을 default로 바꾸거나 그 AppProject 오브젝트를 적용하세요."),
            Self::Destination(name) => format!("Argo CD에 등록되지 않은 클러스터({name})입니다. destination.server 필드에 https://kubernetes.default.svc 주소를 적으세요."),
            Self::NotAllowed { namespace, project, .. } => {
                format!("{project} 프로젝트는 {namespace} 네임스페이스에 배포하는 것을 허용하지 않습니다. 프로젝트의 destinations 목록에 더하세요.")
            }
            Self::NoDestination => "배포할 클러스터가 적혀 있지 않습니다. destination.server 필드에 https://kubernetes.default.svc 주소를 적으세요.".into(),
            Self::Repository(url) => format!("저장소({url})에 접속하지 못했습니다. repoURL 필드에 {REMOTE_URL} 주소를 적으세요."),
            Self::Revision(name) => {
                format!("원격 저장소에서 `{name}` 리비전을 찾지 못했습니다. main 브랜치에 커밋하고 푸시한 뒤 --refresh 옵션으로 다시 읽게 하세요.")
            }
            Self::Path(path) => format!("푸시한 커밋에 {path} 폴더가 없습니다. source.path 값과 파일 이름을 맞추세요."),
            Self::Syntax(file, problem) => format!("{file} 파일을 읽지 못했습니다. {problem}"),
            Self::Tool(tool) => format!("{tool} 방식으로 만든 매니페스트가 없습니다. 시뮬레이터에서 배포하려면 완성된 YAML 파일을 한 폴더에 담아 커밋하세요."),
        }
    }
}

fn shown(value: &Value) -> String {
    let text = if value.is_null() { "없음".to_owned() } else { sai_lang::json::plain(value) };
    if text.chars().count() > 40 { text.chars().take(39).chain(['…']).collect() } else { text }
}

impl Korean for ApplicationReason {
    fn korean(&self) -> String {
        use ApplicationReason::*;
        match self {
            WrongNamespace { namespace } => format!(
                "Argo CD는 argocd 네임스페이스의 Application 오브젝트만 봅니다. 이것은 {namespace} 네임스페이스에 있으므로 아무 일도 하지 않습니다."
            ),
            Cascade => {
                "resources-finalizer 표시가 붙은 애플리케이션이 지워졌으므로 그것이 만든 오브젝트도 지웁니다.".into()
            }
            NewCommit { id, polled: true } => format!("3분마다 하는 폴링에서 새 커밋({id})을 찾았습니다."),
            NewCommit { id, polled: false } => format!("Git을 읽어 비교할 커밋({id})을 새로 찾았습니다."),
            SameCommit { id, unpushed: 0 } => format!("Git을 다시 읽었습니다. 커밋({id})은 그대로입니다."),
            SameCommit { id, unpushed } => {
                format!(
                    "원격 저장소의 커밋({id})은 그대로입니다. 푸시하지 않은 커밋 {unpushed}개는 Argo CD에 보이지 않습니다."
                )
            }
            CannotCompare { explanation } => format!("Git과 비교할 수 없어 동기화 상태는 Unknown입니다. {explanation}"),
            Synced { health, worst, ignores } => {
                let but = if *ignores { "무시하기로 한 필드를 빼면 " } else { "" };
                let health = match (*health, worst) {
                    ("Degraded", Some(object)) => {
                        format!("{object} 오브젝트는 Degraded 상태지만, 헬스가 나쁘다고 동기화하지는 않습니다.")
                    }
                    (_, Some(object)) => format!("헬스는 {object} 오브젝트를 따라 {health} 상태입니다."),
                    (_, None) => format!("헬스도 {health} 상태입니다."),
                };
                format!("{but}Git에 적은 필드가 클러스터에도 그대로 있으므로 Synced 상태입니다. {health}")
            }
            Told { health } => {
                format!("정해 둔 답에 따라 Synced, {health} 상태로 표시합니다. 오브젝트는 만들지 않습니다.")
            }
            Differs { object, path, live, git } => {
                format!(
                    "{object} 오브젝트의 {path} 값이 달라 OutOfSync 상태입니다(클러스터 {}, Git {}).",
                    shown(live),
                    shown(git)
                )
            }
            NotCreated { object } => format!("Git에 있는 {object} 오브젝트가 클러스터에 없어 OutOfSync 상태입니다."),
            LeftGit { object } => {
                format!("Git에서 빠진 {object} 오브젝트가 클러스터에 남아 있어 OutOfSync 상태입니다.")
            }
            NotAutomated => {
                "자동 동기화가 꺼져 있으므로 누군가 `argocd app sync` 명령을 내릴 때까지 그대로 둡니다.".into()
            }
            PruneOff => "남은 차이는 지울 오브젝트뿐인데 prune 설정이 꺼져 있으므로 그대로 둡니다.".into(),
            WouldWipeOut => "동기화하면 오브젝트가 모두 지워집니다. allowEmpty 설정이 없으므로 하지 않습니다.".into(),
            LastSyncFailed { id } => {
                format!("이 커밋({id})의 동기화는 이미 실패했습니다. 새 커밋이나 수동 동기화를 기다립니다.")
            }
            SelfHealOff { id } => {
                format!(
                    "이 커밋({id})은 이미 동기화했고 selfHeal 설정은 꺼져 있습니다. 무엇이든 새 커밋이 오거나 수동으로 동기화할 때까지 그대로 둡니다."
                )
            }
            SelfHealWaits { attempt, seconds, left_seconds } => format!(
                "{attempt}번째 자가 치유는 앞선 동기화가 끝나고 {} 뒤에 합니다. {} 남았습니다.",
                duration(*seconds),
                duration(*left_seconds)
            ),
            SelfHeal { attempt } => {
                format!("이미 동기화한 커밋인데 클러스터가 Git과 다릅니다. {attempt}번째 자가 치유를 시작합니다.")
            }
            AutoSync { id, is_first: true } => {
                format!("OutOfSync 상태이고 이 커밋({id})은 아직 동기화한 적이 없으므로 자동 동기화를 시작합니다.")
            }
            AutoSync { id, is_first: false } => {
                format!(
                    "OutOfSync 상태이고 이 커밋({id})은 마지막으로 동기화한 커밋과 다르므로 자동 동기화를 시작합니다."
                )
            }
            SourceChanged { id } => {
                format!(
                    "커밋({id})은 그대로지만 마지막 동기화 뒤에 `spec.source` 설정이 바뀌었으므로 자동 동기화를 시작합니다."
                )
            }
            BeginsAgain => {
                "기다리는 사이에 커밋이나 설정이 바뀌었으므로 바뀐 내용으로 동기화를 다시 시작합니다.".into()
            }
            ManualSync => "요청을 받아 동기화를 시작합니다.".into(),
            SyncRunning { left_seconds } => {
                format!("동기화를 진행하는 중입니다. {} 뒤에 매니페스트를 적용합니다.", duration(*left_seconds))
            }
            AwaitsHealth { object } => {
                format!("PostSync 훅은 모든 오브젝트가 Healthy 상태일 때 실행합니다. {object} 오브젝트를 기다립니다.")
            }
            SyncDone { id, written, pruned: pruned @ 1.., self_heal: Some(attempt) } => {
                format!(
                    "{attempt}번째 자가 치유: 오브젝트 {written}개를 Git({id})에 적힌 대로 덮어쓰고, Git에 없는 {pruned}개를 지웠습니다."
                )
            }
            SyncDone { id, written, self_heal: Some(attempt), .. } => {
                format!("{attempt}번째 자가 치유: 오브젝트 {written}개를 Git({id})에 적힌 대로 덮어썼습니다.")
            }
            SyncDone { id, written: 0, pruned: 0, .. } => {
                format!("커밋({id})을 동기화했지만 새로 적용할 내용이 없어 클러스터는 바뀌지 않았습니다.")
            }
            SyncDone { id, written, pruned: 0, .. } => {
                format!("커밋({id})을 동기화해 오브젝트 {written}개를 적용했습니다.")
            }
            SyncDone { id, written, pruned, .. } => {
                format!("커밋({id})을 동기화해 오브젝트 {written}개를 적용하고, Git에서 빠진 {pruned}개를 지웠습니다.")
            }
            SyncFailed { explanation, retry: Some(retry) } => {
                format!("동기화에 실패해 같은 커밋으로 {retry}번째 재시도를 기다립니다. {explanation}")
            }
            SyncFailed { explanation, retry: None } => format!("동기화에 실패했습니다. {explanation}"),
            OnCallUndid { count: 1 } => {
                "롤아웃이 Degraded 상태여서 `undo` 명령을 내렸습니다(1번째). Git은 고치지 않습니다.".into()
            }
            OnCallUndid { count } => {
                format!(
                    "롤아웃이 또 Degraded 상태여서 `undo` 명령을 내렸습니다({count}번째). 문제가 있는 버전이 다시 배포되는 한 끝없이 반복합니다."
                )
            }
            OnCallFailed { printed } => {
                format!("롤아웃이 Degraded 상태여서 `undo` 명령을 내렸지만 실패했습니다: {printed}")
            }
            OnCallStandsDown => {
                "스크립트가 꺼졌거나 롤아웃이 더는 Degraded 상태가 아니므로 아무것도 하지 않습니다.".into()
            }
        }
    }
}
