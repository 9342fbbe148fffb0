//! The Rollout controller's reasons in Korean.

mod standstill;
pub(crate) mod unknowns;

use sai_kinds::ObjectRef;
pub(crate) use standstill::spec_rule;

use super::{Korean, duration};
use crate::reason::rollout::{
    AbortCause, Analysis, Occasion, Pause, Promotion, RolloutReason, Scaling, ServiceRole, Share, StepEnd, Weighting,
};
use standstill::waiting;

impl Korean for RolloutReason {
    fn korean(&self) -> String {
        wording(self)
    }
}

fn wording(reason: &RolloutReason) -> String {
    use RolloutReason as R;
    match reason {
        R::InvalidSpec { rule, message } => format!(
            "API 서버는 받아 주었지만 컨트롤러가 선언을 거부합니다(InvalidSpec). {} 고칠 때까지 아무것도 바꾸지 않습니다. {message}",
            spec_rule(*rule)
        ),
        R::SpecMended => "선언의 문제가 해결되었습니다. InvalidSpec 조건을 지우고 하던 일을 이어 갑니다.".into(),
        R::Failed { message } => {
            format!("조정 도중 오류가 나서 남은 일을 하지 못했습니다. 원인이 사라질 때까지 다시 시도합니다. {message}")
        }
        R::ReplicasDefaulted => {
            "spec.replicas 필드가 없어 기본값 1을 적어 넣습니다. 지금 파드가 몇 개인지는 보지 않습니다.".into()
        }
        R::CrashedOnIngress { ingress } => format!(
            "{ingress} 인그레스에 http 필드가 없는 규칙이나 서비스가 아닌 백엔드가 있어 조정이 도중에 끊깁니다(panic). 그 규칙을 지우거나 다른 인그레스로 옮기면 이어 갑니다. 실제 컨트롤러의 결함을 그대로 따랐습니다."
        ),
        R::TemplateCutShort { quantity } => format!(
            "resources 필드의 {quantity} 값은 올바른 수량이 아닙니다(1Gi, 500m처럼 적습니다). 컨트롤러는 오류를 내지 않고, 파드 템플릿에서 그 뒤의 필드를 버린 채 진행합니다. 실제 컨트롤러의 결함을 그대로 따랐습니다."
        ),
        R::OtherInstance { instance } => format!(
            "controller-instance-id 라벨이 {instance} 인스턴스를 가리킵니다. 이 클러스터의 컨트롤러는 그 라벨이 없는 오브젝트만 맡으므로 아무것도 하지 않습니다."
        ),
        R::BeingDeleted => "삭제 중인 오브젝트라 아무것도 바꾸지 않습니다.".into(),
        R::ActionReset { ingress, is_reset: true } => {
            format!("{ingress} 인그레스를 쓰는 롤아웃이 이제 없습니다. 액션 어노테이션이 요청을 모두 같은 이름의 서비스로 보내게 되돌립니다.")
        }
        R::ActionReset { ingress, is_reset: false } => format!(
            "{ingress} 인그레스를 쓰는 롤아웃이 이제 없습니다. 액션의 대상 가운데 액션과 이름이 같은 서비스가 없어 어노테이션을 되돌리지 못합니다."
        ),
        R::Deleted => "롤아웃이 지워졌습니다. 딸린 레플리카셋과 파드는 가비지 컬렉터가 정리합니다.".into(),
        R::Released { object, abandoned: false } => {
            format!("{object} 오브젝트는 롤아웃이 다시 쓰고 있어 그대로 둡니다.")
        }
        R::Released { object, abandoned: true } => {
            format!("{object} 오브젝트를 쓰는 롤아웃이 이제 없습니다. 넣어 두었던 파드 템플릿 해시를 뺍니다.")
        }
        R::Claimed { name, adopted: true } => format!("소유자가 없는 {name} 레플리카셋이 셀렉터에 맞아 넘겨받습니다."),
        R::Claimed { name, adopted: false } => {
            format!("{name} 레플리카셋이 셀렉터에 맞지 않게 되어 관리 대상에서 뺍니다. 그 파드는 계속 실행됩니다.")
        }

        R::ReplicaSetCreated { revision, hash, occasion: Occasion::FirstSight } => format!(
            "spec.template에 맞는 레플리카셋이 없어 리비전 {revision} 레플리카셋을 만듭니다. 이름 끝은 파드 템플릿의 해시({hash})입니다."
        ),
        R::ReplicaSetCreated { revision, hash, occasion: Occasion::SetGone } => format!(
            "쓰고 있던 레플리카셋이 없어졌습니다. spec.template의 해시({hash})로 리비전 {revision} 레플리카셋을 다시 만듭니다."
        ),
        R::ReplicaSetCreated { revision, hash, occasion: Occasion::NewTemplate } => format!(
            "spec.template이 바뀌어 해시({hash})가 달라졌습니다. 리비전 {revision} 레플리카셋을 파드 0개로 만듭니다."
        ),
        R::ReplicaSetReused { revision, earlier: 0 } => {
            format!("spec.template과 같은 레플리카셋이 이미 있어 그것을 리비전 {revision} 레플리카셋으로 씁니다.")
        }
        R::ReplicaSetReused { revision, earlier } => format!(
            "spec.template이 리비전 {earlier} 때와 같아 그 레플리카셋을 다시 씁니다. 리비전 번호는 돌아가지 않고 {revision}번이 됩니다."
        ),
        R::ReplicaSetUpdated { revision } => format!(
            "롤아웃의 어노테이션과 minReadySeconds 값을 리비전 {revision} 레플리카셋에 옮겨 적습니다. 파드 템플릿은 그대로라 새 배포가 아닙니다."
        ),
        R::HistoryTrimmed { revision, limit } => format!(
            "이전 레플리카셋은 {limit}개까지만 남깁니다(revisionHistoryLimit). 리비전 {revision} 레플리카셋을 지우므로 undo 명령으로는 그 버전에 돌아갈 수 없습니다."
        ),
        R::RecordDeleted { name } => format!("{name} 기록은 보관 한도를 넘었거나 그 레플리카셋이 없어져 지웁니다."),
        R::UpdateStarted { revision, steps, after_abort } => format!(
            "리비전 {revision} 배포를 {}시작합니다.{}",
            if *steps > 0 { format!("{steps}개 단계의 처음부터 ") } else { String::new() },
            if *after_abort {
                " 중단은 이전 리비전에만 걸려 있었으므로, 파드 템플릿이 어디든 바뀌면 풀립니다."
            } else {
                ""
            }
        ),
        R::StepsChanged { revision } => format!(
            "steps 목록이 바뀌었습니다. 같은 리비전 {revision} 레플리카셋으로 첫 단계부터 다시 합니다. 중단이나 일시 정지도 풀립니다."
        ),
        R::BackToStable { revision } => {
            format!("선언된 리비전 {revision} 템플릿이 곧 안정 버전입니다. 검증할 새 버전이 없어 단계와 분석을 건너뜁니다.")
        }
        R::ReplicasChanged { from, to } => format!(
            "replicas 값이 {from}개에서 {to}개로 바뀌었습니다. 새 배포가 아니므로 단계는 그대로 두고 파드 수만 맞춥니다."
        ),
        R::Scaled { revision, from, to, rule } => format!(
            "리비전 {revision} 파드를 {from}개에서 {to}개로 {}. {}",
            if to > from { "늘립니다" } else { "줄입니다" },
            scaling(*rule)
        ),
        R::SizeKept { revision, pods, replicas } => {
            format!("replicas {replicas}개로 다시 계산해도 리비전 {revision} 파드는 {pods}개라, 계산한 기준만 적어 둡니다.")
        }
        R::WorkloadScaled { name, to } => {
            format!("workloadRef.scaleDown 설정에 따라 {name} 디플로이먼트의 replicas 값을 {to}개로 맞춥니다.")
        }
        R::PodsRelabelled { revision } => {
            format!(
                "리비전 {revision} 파드의 라벨과 어노테이션을 지금 역할에 맞게 고칩니다. 파드를 다시 만들지는 않습니다."
            )
        }

        R::ScaleDownScheduled { revision, seconds, aborted: false } => format!(
            "리비전 {revision} 파드는 {seconds}초 뒤에 내립니다(scaleDownDelaySeconds). 트래픽 전환이 모든 노드에 퍼질 시간을 줍니다."
        ),
        R::ScaleDownScheduled { revision, seconds, aborted: true } => {
            format!("중단된 리비전 {revision} 파드는 {seconds}초 뒤에 내립니다(abortScaleDownDelaySeconds).")
        }
        R::ScaleDownCancelled { revision } => {
            format!("리비전 {revision} 파드를 다시 쓰게 되어 내리려던 예약을 지웁니다.")
        }
        R::ServiceSwitched { service, role, revision } => {
            format!("{service} 서비스의 셀렉터를 리비전 {revision} 파드로 바꿉니다. {}", service_role(*role))
        }
        R::RouterWritten { object, share } => {
            format!("{object} 오브젝트에 새 버전의 가중치를 {}로 설정합니다.", percent(*share))
        }
        R::HeaderRouteSet { object, route, headers } => format!(
            "{object} 오브젝트에 {route} 경로를 넣습니다. {} 헤더가 조건에 맞는 요청은 가중치와 상관없이 새 버전으로 갑니다.",
            headers.join(", ")
        ),
        R::MirrorRouteSet { object, route, percent } => format!(
            "{object} 오브젝트에 {route} 경로를 넣습니다. 조건에 맞는 요청의 {percent}%를 복사해 새 버전에도 보내고, 그 응답은 버립니다."
        ),
        R::RouteRemoved { object, route } => format!("match 필드가 없는 단계라 {object} 오브젝트에서 {route} 경로를 지웁니다."),
        R::RoutesCleared { object, rule } => format!(
            "{} {object} 오브젝트에서 managedRoutes 목록의 경로를 모두 지웁니다.",
            match rule {
                Weighting::NoCanaryPods => "새 버전에 준비된 파드가 없어",
                Weighting::NoUpdate => "진행 중인 배포가 없어",
                Weighting::FullPromotion => "남은 단계를 건너뛰므로",
                _ => "배포가 중단되어",
            }
        ),
        R::SubsetsWritten { name } => {
            format!("DestinationRule {name} 오브젝트의 subset마다 파드 템플릿 해시를 적어 안정 버전과 새 버전을 구분합니다.")
        }
        R::WeightKept { share, rule } => format!(
            "새 버전의 가중치는 {}로 두고, 양쪽이 가리키는 대상만 고쳐 적습니다. {}",
            percent(*share),
            weighting(*rule)
        ),
        R::WeightSet { share, rule } => {
            format!("요청의 {}를 새 버전 쪽으로 보냅니다. {}", percent(*share), weighting(*rule))
        }

        R::StepCompleted { step, steps, end } => {
            format!("{steps}개 단계 가운데 {step}개를 마쳤습니다. {}", step_end(*end))
        }
        R::StepsSkipped { full } => format!(
            "{} 남은 단계와 분석을 건너뜁니다. 파드가 모두 준비되면 검증 없이 안정 버전이 됩니다.",
            if *full {
                "promote --full 명령을 받아"
            } else {
                "rollbackWindow 안의 버전으로 돌아가는 것이라"
            }
        ),
        R::Paused { pause, seconds } => match seconds {
            Some(seconds) => format!("{} {} 뒤에 자동으로 넘어갑니다.", pause_cause(*pause), duration(*seconds)),
            None => format!("{} {UNTIL_PROMOTED}", pause_cause(*pause)),
        },
        R::Aborted { revision, cause } => format!(
            "{} 리비전 {revision} 배포를 중단하고 요청은 안정 버전이 받게 합니다. 중단은 status에만 적으므로 spec.template은 여전히 새 버전입니다.",
            match cause {
                AbortCause::Command => "abort 명령을 받았습니다.".into(),
                AbortCause::Earlier => "앞서 걸린 중단이 아직 풀리지 않았습니다.".into(),
                AbortCause::Plugin { name } => format!("{name} 단계 플러그인이 실패했습니다."),
                AbortCause::Deadline => "제한 시간 안에 배포가 진행되지 않았습니다.".into(),
                AbortCause::Verdict { object, verdict } =>
                    format!("{} {}이 {verdict} 상태로 끝났습니다(자동 롤백).", object.name, record(object)),
            }
        ),
        R::Retried { revision, has_steps } => format!(
            "재시도로 중단이 풀렸습니다. 같은 리비전 {revision} 레플리카셋으로 {}다시 배포합니다.",
            if *has_steps { "첫 단계부터 " } else { "" }
        ),
        R::Promoted { revision, rule } => {
            format!("{} 리비전 {revision} 해시를 stableRS에 적어 안정 버전으로 삼습니다.", promotion(*rule))
        }
        R::PreviewPassed { replicas } => {
            format!("미리 보기가 통과했습니다. 트래픽을 넘기기 전에 새 버전을 {replicas}개로 늘립니다.")
        }
        R::DeadlineExceeded { seconds, aborts } => format!(
            "{seconds}초 동안 배포가 진행되지 않아 Degraded 상태가 됩니다(progressDeadlineSeconds). {}",
            match aborts {
                Some(true) => "progressDeadlineAbort 설정이 켜져 있어 배포도 중단합니다.",
                Some(false) => "알리기만 하고 롤백하지는 않습니다. 중단까지 하려면 progressDeadlineAbort 설정을 켭니다.",
                None => "선언된 버전이 곧 안정 버전이라 롤백할 곳은 없습니다.",
            }
        ),
        R::BecameHealthy { revision, replicas } => {
            format!("안정 버전인 리비전 {revision} 파드 {replicas}개가 모두 준비되어 Healthy 상태가 됩니다.")
        }
        R::PodsRestarted { evicted, left, at_once } => format!(
            "restartAt 시각보다 먼저 만든 파드 {evicted}개를 내립니다(evict). 한 번에 {at_once}개까지이고 {left}개가 남았습니다. 새 리비전은 생기지 않습니다."
        ),
        R::RestartFinished => "restartAt 시각보다 먼저 만든 파드가 더는 없어 재시작을 마칩니다.".into(),

        R::AnalysisStarted { name, analysis } => {
            format!("템플릿을 복사해 {name} 분석을 만듭니다. {}", analysis_start(*analysis))
        }
        R::AnalysisPassed { name, analysis } => format!(
            "{name} 분석이 Successful 상태로 끝났습니다.{}",
            if *analysis == Analysis::Background {
                " 남은 단계는 지켜보는 분석 없이 진행합니다."
            } else {
                ""
            }
        ),
        R::ExperimentStarted { name } => {
            format!("experiment 단계라 {name} 실험을 만듭니다. 실험은 자기 레플리카셋을 따로 띄웁니다.")
        }
        R::Terminated { object } => {
            format!("{} {}의 결과가 더는 필요 없어 종료를 요청합니다(terminate).", object.name, record(object))
        }
        R::ExperimentRepeated { name } => format!("일시 정지 중에 끝난 실험은 잊어버리고 {name} 실험을 또 만듭니다. 일시 정지를 풀 때까지 반복합니다. 실제 컨트롤러의 결함을 그대로 따랐습니다."),
        R::AbortOverruled => "그런데 전체 승격이나 rollbackWindow 안의 버전으로 가는 배포는 중단을 곧 풀어 버려, 중단과 재시작이 반복될 수 있습니다. 실제 컨트롤러의 결함입니다. 선언을 고쳐야 끝납니다.".into(),
        R::AbortIgnored => "선언된 버전이 이미 안정 버전이라 중단할 배포가 없습니다. abort 표시만 지웁니다. 이전 버전으로 가려면 선언을 되돌려야 합니다.".into(),
        R::Waiting(wait) => waiting(wait),
    }
}

const UNTIL_PROMOTED: &str = "promote 명령이나 abort 명령이 올 때까지 기다립니다.";

fn record(object: &ObjectRef) -> &'static str {
    if object.kind == "Experiment" { "실험" } else { "분석" }
}

fn percent(Share { weight, of }: Share) -> String {
    match weight * 10_000 / of.max(1) {
        hundredths if hundredths % 100 == 0 => format!("{}%", hundredths / 100),
        hundredths => format!("{}.{:02}%", hundredths / 100, hundredths % 100),
    }
}

fn scaling(rule: Scaling) -> String {
    match rule {
        Scaling::Declared { replicas } => format!("선언된 replicas 값이 {replicas}개입니다."),
        Scaling::NearestShare { share, replicas, canary, stable } => format!(
            "라우터가 없으면 가중치는 파드 수로 맞춥니다. replicas {replicas}개에서 {}에 가장 가까운 조합은 새 버전 {canary}개와 안정 버전 {stable}개({})입니다.",
            percent(share),
            percent(Share { weight: canary, of: canary + stable })
        ),
        Scaling::Corridor { canary, stable, most_pods, fewest_available } => format!(
            "목표는 {}입니다. 파드는 모두 {most_pods}개 이하(maxSurge), 준비된 파드는 {fewest_available}개 이상(maxUnavailable)이어야 해서 여러 번에 나누어 바꿉니다.",
            stable.map_or(format!("안정 버전 {canary}개"), |stable| format!(
                "새 버전 {canary}개와 안정 버전 {stable}개"
            ))
        ),
        Scaling::Takeover { replicas } => format!("이제 새 버전이 파드 {replicas}개를 모두 맡을 차례입니다."),
        Scaling::RoundedUp { share, replicas } => {
            format!(
                "trafficRouting 설정이 있으면 새 버전의 파드 수는 replicas {replicas}개의 {}를 올림한 값입니다.",
                percent(share)
            )
        }
        Scaling::MinPods { share } => {
            format!("가중치 {}로 계산한 수가 minPodsPerReplicaSet 값보다 적어 그 값을 씁니다.", percent(share))
        }
        Scaling::CanaryScale => "setCanaryScale 단계가 트래픽 가중치와 따로 파드 수를 정합니다.".into(),
        Scaling::StableStaysWhole { replicas } => {
            format!("안정 버전은 언제든 트래픽을 모두 받을 수 있게 {replicas}개를 유지합니다.")
        }
        Scaling::DynamicStable { share } => format!(
            "dynamicStableScale 설정에서는 안정 버전도 자기 몫만큼만 둡니다. 새 버전의 목표는 {}이고, 줄이는 것은 트래픽이 옮겨 간 뒤입니다.",
            percent(share)
        ),
        Scaling::Aborted => "배포가 중단되어 안정 버전으로 돌아가는 중입니다.".into(),
        Scaling::Preview => "승격 전에는 previewReplicaCount 값만큼만 띄웁니다.".into(),
        Scaling::FullPreview => {
            "블루그린은 새 버전이 트래픽을 한 번에 모두 받을 수 있게 안정 버전과 같은 크기로 띄웁니다.".into()
        }
        Scaling::Superseded => "안정 버전도 새 버전도 아닌 이전 버전입니다.".into(),
        Scaling::NeverReady => "이전 버전에서 준비되지 않은 파드는 요청을 받지 않으므로 먼저 정리합니다.".into(),
        Scaling::FullSizeWhileDelayed { replicas } => format!(
            "실제 컨트롤러는 내리려고 기다리는 이전 버전도 replicas {replicas}개에 맞춥니다. 작게 띄웠던 미리 보기라도 그렇습니다."
        ),
        Scaling::DelayOver => "내리기로 예약한 시각이 지났습니다.".into(),
        Scaling::TooManyDelayed { limit } => {
            format!("이전 버전은 {limit}개까지만 기다려 줍니다(scaleDownDelayRevisionLimit).")
        }
    }
}

fn weighting(rule: Weighting) -> &'static str {
    match rule {
        Weighting::NoUpdate => "진행 중인 배포가 없으면 요청은 모두 안정 버전 쪽으로 갑니다.",
        Weighting::Aborted => "중단하면 파드보다 트래픽을 먼저 되돌립니다.",
        Weighting::StableRegrowing => {
            "dynamicStableScale 설정으로 줄였던 안정 버전이 다시 늘어나는 만큼씩만 되돌립니다."
        }
        Weighting::NoCanaryPods => "새 버전에 준비된 파드가 아직 없습니다.",
        Weighting::NoSteps => "단계가 없으면 가중치를 올리지 않고, 승격할 때 stableService가 한 번에 옮겨 갑니다.",
        Weighting::FullPromotion => "전체 승격 중에도 새 버전의 파드가 준비되는 것보다 앞서 가지 않습니다.",
        Weighting::PodsNotInPlace => "이번 단계의 파드가 다 준비될 때까지는 앞 단계의 가중치를 씁니다.",
        Weighting::Step => "파드가 준비되어 setWeight 값을 적용합니다. 이 가중치는 파드 수가 아니라 요청의 비율입니다.",
        Weighting::StepsDone => "단계를 모두 마쳤고 새 버전의 파드도 필요한 만큼 준비되었습니다.",
    }
}

fn service_role(role: ServiceRole) -> &'static str {
    match role {
        ServiceRole::Stable => "stableService는 늘 안정 버전만 가리킵니다.",
        ServiceRole::Canary => "canaryService는 선언된 버전에 준비된 파드가 생기면 그쪽을 가리킵니다.",
        ServiceRole::CanaryAfterAbort => "중단하면 canaryService도 안정 버전을 가리킵니다.",
        ServiceRole::PingPong => "ping과 pong 가운데 안정 버전을 맡지 않은 서비스가 새 버전을 가리킵니다.",
        ServiceRole::Preview => "previewService는 파드가 준비되기 전부터 선언된 버전을 가리킵니다.",
        ServiceRole::Active => "파드가 모두 준비되었고 더 기다릴 것이 없어 사용자 트래픽을 한 번에 넘깁니다.",
        ServiceRole::ActiveAfterAbort => "배포가 중단되어 사용자 트래픽을 안정 버전으로 되돌립니다.",
        ServiceRole::ActiveFastTracked => {
            "내리려고 기다리던 레플리카셋으로는 일시 정지도 분석도 없이 곧바로 넘어갑니다. 방금 중단한 버전이어도 그렇습니다."
        }
    }
}

fn step_end(end: StepEnd) -> String {
    match end {
        StepEnd::PodsInPlace { canary, stable } => {
            format!("새 버전 {canary}개와 안정 버전 {stable}개로 파드 수가 맞았습니다.")
        }
        StepEnd::Waited { seconds } => format!("정해 둔 시간({})이 지났습니다.", duration(seconds)),
        StepEnd::Resumed => "promote 명령으로 일시 정지가 풀렸습니다.".into(),
        StepEnd::MistakenForResumed => {
            "다른 이유로 걸린 일시 정지를 보고 이 pause 단계가 이미 풀렸다고 판단합니다. 실제 컨트롤러의 결함을 그대로 따랐습니다.".into()
        }
        StepEnd::AnalysisPassed => "분석이 통과했습니다.".into(),
        StepEnd::ExperimentPassed => "실험이 통과했습니다.".into(),
        StepEnd::RouteSet => "경로를 바꾸는 단계는 파드를 기다리지 않고 바로 끝납니다.".into(),
        StepEnd::Answered => "시뮬레이션하지 않는 단계라 정해 둔 답에 따라 넘어갑니다.".into(),
    }
}

fn pause_cause(pause: Pause) -> &'static str {
    match pause {
        Pause::Step => "pause 단계라 일시 정지합니다.",
        Pause::BlueGreen => "새 버전은 준비되었지만 트래픽을 넘기기 전에 일시 정지합니다.",
        Pause::InconclusiveAnalysis => "분석이 결론을 내지 못해(Inconclusive) 판단을 사람에게 넘깁니다.",
        Pause::InconclusiveExperiment => "실험이 결론을 내지 못해(Inconclusive) 판단을 사람에게 넘깁니다.",
    }
}

fn promotion(rule: Promotion) -> String {
    match rule {
        Promotion::FirstDeploy => {
            "첫 배포에는 비교할 안정 버전이 없어 단계와 분석을 건너뜁니다. 파드가 준비되었는지도 보지 않고".into()
        }
        Promotion::StableGone => "안정 버전의 레플리카셋이 없어져 첫 배포처럼 남은 단계와 분석을 건너뜁니다.".into(),
        Promotion::NothingActive => "activeService가 어느 버전도 가리키지 않아 첫 배포처럼 분석을 건너뜁니다.".into(),
        Promotion::Full => "promote --full 명령은 남은 단계와 분석을 모두 건너뜁니다.".into(),
        Promotion::RollbackWindow { revisions } => {
            format!("최근 {revisions}개 버전(rollbackWindow) 안으로 돌아가는 것이라 단계와 분석을 건너뜁니다.")
        }
        Promotion::StepsDone { steps: 0 } => "거칠 단계가 없고 새 버전의 파드가 필요한 만큼 준비되었습니다.".into(),
        Promotion::StepsDone { steps } => {
            format!("{steps}개 단계를 마쳤고 새 버전의 파드가 필요한 만큼 준비되었습니다.")
        }
        Promotion::WithinDelay => "내리려고 기다리던 버전으로 돌아가는 것이라 승격 후 분석을 건너뜁니다.".into(),
        Promotion::Switched => "activeService가 새 버전을 가리키고 남은 분석도 없습니다.".into(),
    }
}

fn analysis_start(analysis: Analysis) -> &'static str {
    match analysis {
        Analysis::Step => "판정이 날 때까지 이 단계에 머뭅니다.",
        Analysis::Background => "백그라운드 분석은 단계를 막지 않고 함께 돌다가, 실패하면 배포를 중단시킵니다.",
        Analysis::PrePromotion => "이 분석이 통과해야 트래픽을 넘깁니다.",
        Analysis::PostPromotion => "트래픽은 이미 새 버전에 있고, 이 분석이 실패하면 안정 버전으로 되돌립니다.",
    }
}
