//! The sentences of a sync and of an Application's deletion.

use sai_kinds::application::{DeletePolicy, SyncPhase};
use sai_kinds::health::HealthStatus;

use super::closure;
use crate::korean::{Korean, duration};
use crate::reason::application::{Awaited, DeletionFault, DeletionReason, SyncFault, SyncReason, Tally};

fn done(tally: Tally) -> String {
    let counts = [("오브젝트 적용", tally.applied), ("훅 시작", tally.hooks), ("prune", tally.pruned)];
    let parts: Vec<_> =
        counts.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what} {count}개")).collect();
    if parts.is_empty() { "적용한 것 없음".to_owned() } else { parts.join(", ") }
}

impl Korean for SyncReason {
    fn korean(&self) -> String {
        use SyncReason::*;
        match self {
            Blocked { closure: why } => format!("{} 진행하던 동기화는 시간대가 바뀔 때까지 기다립니다.", closure(why)),
            CreatesNamespace { name } => format!("배포할 {name} 네임스페이스가 없으므로 가장 먼저 만듭니다."),
            WaveStarted { phase, wave, tally, is_first } => {
                let why = if *is_first { "가장 이른" } else { "앞 웨이브가 모두 끝났으므로" };
                format!("{why} {phase} 페이즈의 {wave}번 웨이브를 실행했습니다({}).", done(*tally))
            }
            BetweenWaves { left_seconds } => format!(
                "다른 컨트롤러가 변경을 알아챌 수 있도록 웨이브 사이에 2초를 쉽니다. {} 남았습니다.",
                duration(*left_seconds)
            ),
            Awaits { awaited, object, is_hook, health, others } => {
                let rest = if *others > 0 {
                    format!(" 이것 말고도 {others}개를 더 기다립니다.")
                } else {
                    String::new()
                };
                let wait = match (awaited, is_hook, health) {
                    (Awaited::Confirmation, ..) => format!(
                        "{object} 오브젝트는 Prune=confirm 옵션 때문에 `argocd app confirm-deletion` 명령을 받아야 지웁니다."
                    ),
                    (Awaited::Deletion, true, _) => {
                        format!("BeforeHookCreation 정책에 따라, 지난번에 만든 {object} 훅이 지워지면 새로 만듭니다.")
                    }
                    (Awaited::Deletion, false, _) => {
                        format!("{object} 오브젝트가 완전히 지워져야 다음으로 넘어갑니다.")
                    }
                    (Awaited::Health, true, _) => format!("{object} 훅이 끝나기를 기다립니다."),
                    (Awaited::Health, false, Some(HealthStatus::Suspended)) => format!(
                        "{object} 오브젝트가 일시 정지(Suspended) 상태입니다. Healthy 상태가 되어야 다음으로 넘어갑니다."
                    ),
                    (Awaited::Health, false, _) => {
                        format!("{object} 오브젝트가 Healthy 상태가 되어야 다음으로 넘어갑니다.")
                    }
                };
                wait + &rest
            }
            Recreates { object } => format!("Force 옵션에 따라 {object} 오브젝트를 지우고 새로 만듭니다."),
            DropsField { object, path, is_compared } => {
                let effect = if *is_compared {
                    "Git에서 고칠 때까지 OutOfSync 상태로 남습니다"
                } else {
                    "차이로도 세지 않으므로 오타인지 직접 확인하세요"
                };
                format!(
                    "{object} 오브젝트의 `{path}` 필드는 API 서버가 모르는 필드여서 버려졌습니다. kubectl과 달리 Argo CD는 이것을 오류로 보지 않습니다. {effect}."
                )
            }
            PruneNotAsked { object } => format!(
                "{object} 오브젝트는 Git에서 빠졌지만 prune 없이 동기화했으므로 남겨 둡니다. 지우려면 `--prune` 옵션을 붙여 동기화하세요."
            ),
            KeepsUnpruned { object } => {
                format!("{object} 오브젝트는 Git에서 빠졌지만 Prune=false 옵션이 있으므로 지우지 않습니다.")
            }
            PartlyRefused { fault } => {
                format!(
                    "일부를 적용하지 못했습니다. 같은 웨이브의 나머지는 적용했고 되돌리지 않습니다. {}",
                    fault.korean()
                )
            }
            StartsFailureHooks { fault, count } => {
                format!("{} 동기화를 실패로 끝내기 전에 SyncFail 훅 {count}개를 실행합니다.", fault.korean())
            }
            DeletesHooks { policy, count } => {
                let ending = if *policy == DeletePolicy::HookSucceeded { "성공" } else { "실패" };
                format!("동기화가 {ending}했으므로 삭제 정책이 {policy} 값인 훅 {count}개를 지웁니다.")
            }
            Finished { id, awaited_last_wave: true } => {
                format!("남은 작업이 없으므로 커밋({id})의 동기화가 성공으로 끝났습니다.")
            }
            Finished { id, awaited_last_wave: false } => format!(
                "마지막 웨이브까지 적용했으므로 커밋({id})의 동기화가 성공으로 끝났습니다. 뒤에 남은 작업이 없으면 헬스는 기다리지 않습니다."
            ),
            Rehearsed { id } => format!("커밋({id})을 dry run으로 확인만 했습니다. 클러스터는 바뀌지 않았습니다."),
            AwaitsRetry { retry, left_seconds } => {
                format!("{} 뒤에 동기화를 {retry}번째로 재시도합니다.", duration(*left_seconds))
            }
            Retries { retry, id, refreshes: true } => {
                format!("{retry}번째 재시도입니다. retry.refresh 설정에 따라 최신 커밋({id})으로 처음부터 다시 합니다.")
            }
            Retries { retry, id, refreshes: false } => {
                format!("{retry}번째 재시도입니다. 그사이 새 커밋이 왔더라도 같은 커밋({id})으로 처음부터 다시 합니다.")
            }
        }
    }
}

impl Korean for SyncFault {
    fn korean(&self) -> String {
        use SyncFault::*;
        match self {
            CannotCompare { explanation } => explanation.clone(),
            Obstacle(warning) => warning.korean(),
            KindForbidden { object, project, is_namespaced } => {
                let lists = if *is_namespaced { "namespaceResource" } else { "clusterResource" };
                format!(
                    "{project} 프로젝트가 {object} 오브젝트의 종류를 허용하지 않아 아무것도 적용하지 않았습니다. 프로젝트의 {lists}Whitelist, {lists}Blacklist 목록을 확인하세요."
                )
            }
            NamespaceForbidden { object, project } => format!(
                "{project} 프로젝트가 {object} 오브젝트의 네임스페이스({})를 허용하지 않아 아무것도 적용하지 않았습니다. 프로젝트의 destinations 목록을 확인하세요.",
                object.namespace
            ),
            Refused { object, explanation } if explanation.is_empty() => {
                format!("{object} 오브젝트를 적용하지 못했습니다.")
            }
            Refused { object, explanation } => format!("{object} 오브젝트: {explanation}"),
            HookFailed { object, phase: SyncPhase::PreSync } => {
                format!("PreSync 페이즈의 {object} 훅이 실패해 매니페스트는 적용하지 않았습니다.")
            }
            HookFailed { object, phase } => {
                format!("{phase} 페이즈의 {object} 훅이 실패했습니다. 이미 적용한 것은 되돌리지 않습니다.")
            }
            Degraded { object } => {
                format!(
                    "{object} 오브젝트가 Degraded 상태여서 뒤의 웨이브와 훅은 실행하지 않았습니다. 이미 적용한 것은 되돌리지 않습니다."
                )
            }
            Vanished { object } => format!("기다리던 {object} 오브젝트가 사라졌습니다."),
            Terminated => "중지 요청을 받았습니다. 실행 중이던 훅은 지우고, 이미 적용한 것은 그대로 둡니다.".into(),
        }
    }
}

impl Korean for DeletionReason {
    fn korean(&self) -> String {
        use DeletionReason::*;
        match self {
            StartsHooks { moment, count } => {
                format!("애플리케이션을 지우는 중이므로 {moment} 훅 {count}개를 시작합니다.")
            }
            AwaitsHook { moment, hook } => format!("{moment} 훅({hook})이 끝나야 삭제를 이어 갑니다."),
            HooksDone { moment } => format!("{moment} 훅이 모두 끝났으므로 삭제를 이어 갑니다."),
            CleansHooks { moment, count: 0 } => format!("삭제 정책에 따라 지울 {moment} 훅이 남아 있지 않습니다."),
            CleansHooks { moment, count } => format!("삭제 정책에 따라 {moment} 훅 {count}개를 지웁니다."),
            DeletesWave { count, later: 0, .. } => {
                format!(
                    "resources-finalizer 파이널라이저가 있으므로 애플리케이션보다 먼저 오브젝트 {count}개를 지웁니다."
                )
            }
            DeletesWave { wave, count, later } => format!(
                "지울 때는 웨이브를 거꾸로 밟습니다. {wave}번 웨이브의 오브젝트 {count}개를 먼저 지우고, 나머지 {later}개는 그 뒤에 지웁니다."
            ),
            AwaitsRemoval { object } => format!("{object} 오브젝트가 완전히 지워져야 삭제를 이어 갑니다."),
            AwaitsConfirmation { object, app } => {
                format!(
                    "{object} 오브젝트는 확인을 받아야 지웁니다. `argocd app confirm-deletion {app}` 명령을 기다립니다."
                )
            }
            Emptied { kept: 0 } => {
                "배포한 오브젝트가 모두 지워졌으므로 resources-finalizer 파이널라이저를 뗍니다.".into()
            }
            Emptied { kept } => format!(
                "지울 오브젝트가 더 없으므로 resources-finalizer 파이널라이저를 뗍니다. Delete=false 옵션 등으로 보호한 {kept}개는 남깁니다."
            ),
            NoCluster => "배포할 클러스터에 닿을 수 없으므로 오브젝트는 지우지 않고 파이널라이저만 뗍니다.".into(),
            OthersFinalizers { names } => {
                format!("남은 파이널라이저({names})는 Argo CD의 것이 아니므로 그대로 둡니다.")
            }
            Stuck(fault) => format!("애플리케이션을 지우지 못하고 있습니다. {}", fault.korean()),
            Project { apps: 0 } => "이 프로젝트를 쓰는 애플리케이션이 없으므로 프로젝트를 지울 수 있습니다.".into(),
            Project { apps } => {
                format!("이 프로젝트를 쓰는 애플리케이션 {apps}개가 모두 지워질 때까지 프로젝트를 남겨 둡니다.")
            }
        }
    }
}

impl Korean for DeletionFault {
    fn korean(&self) -> String {
        match self {
            Self::NoProject(flaw) => flaw.korean(),
            Self::Source { explanation, .. } => explanation.clone(),
            Self::HooksFailed { moment, .. } => {
                format!(
                    "{moment} 훅이 실패해 지우고 다시 실행합니다. 성공할 때까지 반복하므로 Git에서 훅을 고쳐 푸시하세요."
                )
            }
        }
    }
}
