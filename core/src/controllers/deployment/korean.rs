use sai_lang::korean::Korean;

use super::reason::DeploymentReason;
use crate::korean::duration;

impl Korean for DeploymentReason {
    fn korean(&self) -> String {
        use DeploymentReason::*;
        match self {
            NewRevision { revision } => {
                format!("지금의 파드 템플릿에 맞는 레플리카셋이 없으므로 새로 만듭니다(리비전 {revision}).")
            }
            RevisionReused { was, revision } => format!(
                "파드 템플릿이 예전 레플리카셋(리비전 {was})과 같습니다. 새로 만들지 않고 그 레플리카셋에 다음 번호(리비전 {revision})를 붙입니다."
            ),
            CannotCreateSet { message } => format!("API 서버가 새 레플리카셋을 거부했습니다: {message}"),
            SetAdopted { name } => format!("소유자가 없는 {name} 레플리카셋이 셀렉터에 맞으므로 넘겨받습니다."),
            SetReleased { name } => format!("{name} 레플리카셋의 라벨이 셀렉터에 맞지 않으므로 더는 관리하지 않습니다."),
            Surged { from, to, replicas, max_surge } => format!(
                "새 버전을 {from}개에서 {to}개로 늘립니다. 파드는 모두 합쳐 {}개(replicas {replicas} + maxSurge {max_surge})까지 둘 수 있습니다.",
                replicas + max_surge
            ),
            Sized { from, to } => format!("replicas 값에 맞춰 레플리카셋의 크기를 {from}개에서 {to}개로 바꿉니다."),
            UnhealthyRemoved { revision, count } => format!(
                "이전 버전(리비전 {revision})에서 가용하지 않은 파드 {count}개를 먼저 줄입니다. 줄여도 가용 파드 수는 그대로입니다."
            ),
            OldScaledDown { revision, from, to, available, min_available } => format!(
                "가용 파드가 {available}개이고 {min_available}개(replicas − maxUnavailable)만 남기면 되므로, 이전 버전(리비전 {revision})을 {from}개에서 {to}개로 줄입니다."
            ),
            Proportional { revision, from, to } => format!(
                "두 버전 이상이 떠 있는 동안에는 늘거나 준 만큼을 크기에 비례해 나눕니다. 레플리카셋(리비전 {revision})의 크기를 {from}개에서 {to}개로 바꿉니다."
            ),
            OldRemovedFirst { revision } => format!(
                "Recreate 전략이므로 이전 버전(리비전 {revision})의 파드를 먼저 모두 내립니다. 새 파드가 준비될 때까지 요청을 받을 파드가 없습니다."
            ),
            AwaitsOldPods => "Recreate 전략은 이전 버전의 파드가 모두 사라진 뒤에 새 파드를 만듭니다. 아직 남은 파드가 있어 기다립니다.".into(),
            AwaitsAvailability { available, min_available, replicas } => format!(
                "새 버전의 파드가 가용해지기를 기다립니다. 목표는 {replicas}개이고 지금 가용한 파드는 {available}개입니다. 가용 파드가 {min_available}개를 넘어야 이전 버전을 더 줄일 수 있습니다."
            ),
            Paused => "spec.paused 필드가 켜져 있어 배포를 일시 정지합니다. 템플릿이 바뀌어도 새 버전을 만들지 않고, replicas 값만 따릅니다.".into(),
            Resumed => "일시 정지가 풀렸으므로 배포를 이어 갑니다. 제한 시간은 지금부터 다시 셉니다.".into(),
            Complete { replicas } => format!("파드 {replicas}개가 모두 선언한 버전이고 가용하므로 배포를 마칩니다."),
            Steady { available, replicas } => {
                format!("바꿀 것이 없습니다. 파드 {replicas}개 중 {available}개가 가용하다고 status 필드에 적어 둡니다.")
            }
            TimedOut { seconds } => format!(
                "{} 동안(progressDeadlineSeconds) 배포가 진행되지 않아 ProgressDeadlineExceeded 조건을 적습니다. 디플로이먼트는 스스로 롤백하지 않고 계속 기다립니다.",
                duration(*seconds)
            ),
            HistoryTrimmed { count, limit } => format!(
                "이전 레플리카셋은 {limit}개(revisionHistoryLimit)만 남기므로 가장 오래된 {count}개를 지웁니다. 지운 리비전으로는 undo 명령을 쓸 수 없습니다."
            ),
            Deleting => "삭제 중인 디플로이먼트이므로 레플리카셋을 바꾸지 않고 status 필드만 적습니다.".into(),
        }
    }
}
