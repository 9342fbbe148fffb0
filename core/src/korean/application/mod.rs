//! The sentences of Argo CD's refresh, and of the on-call script.

mod questions;
mod source;
mod sync;

use sai_kinds::health::HealthStatus;
use serde_json::Value;

pub(crate) use questions::*;
pub(crate) use source::{closure, unreadable};

use super::{Korean, duration};
use crate::reason::application::{ApplicationReason, SyncFault};

pub(crate) fn stands_in(url: &str) -> String {
    format!(
        "`{url}` 저장소에는 접속하지 않고, 이 작업 폴더에서 푸시한 커밋을 대신 읽습니다. HEAD와 master는 main 브랜치로 봅니다."
    )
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
            SkipsReconcile => "skip-reconcile 어노테이션이 있으므로 비교도 동기화도 하지 않습니다.".into(),
            StandsIn { url } => stands_in(url),
            DropsEmpty { path, has_parent } => {
                let parent = if *has_parent {
                    " 부모 애플리케이션은 이것을 차이로 보므로, Git에서도 지워야 Synced 상태가 됩니다."
                } else {
                    ""
                };
                format!("`{path}` 필드는 적지 않은 것과 같은 값이어서 Argo CD가 지웠습니다.{parent}")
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
                    (HealthStatus::Degraded, Some(object)) => {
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
            NamespaceMetadataChanged => {
                "마지막 동기화 뒤에 managedNamespaceMetadata 설정이 바뀌어 OutOfSync 상태입니다.".into()
            }
            WindowClosed { closure: why, opens_in, by_hand } => {
                let opens = opens_in.map(|seconds| format!(" {} 뒤에 다시 할 수 있습니다.", duration(seconds)));
                let by_hand = if *by_hand {
                    " manualSync 설정이 있어 수동 동기화는 할 수 있습니다."
                } else {
                    ""
                };
                format!("{} 자동 동기화를 하지 않습니다.{}{by_hand}", closure(why), opens.unwrap_or_default())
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
            SyncFailed { fault: fault @ SyncFault::Terminated, .. } => {
                format!("동기화를 중지했습니다. {}", fault.korean())
            }
            SyncFailed { fault, retry: Some(retry) } => {
                format!("동기화에 실패해 {retry}번째 재시도를 기다립니다. {}", fault.korean())
            }
            SyncFailed { fault, retry: None } => format!("동기화에 실패했습니다. {}", fault.korean()),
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
