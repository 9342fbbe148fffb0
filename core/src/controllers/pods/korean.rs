use sai_lang::korean::Korean;

use super::reason::PodSetReason;
use crate::limits::MAX_PODS_PER_SET;

impl Korean for PodSetReason {
    fn korean(&self) -> String {
        use PodSetReason::*;
        match self {
            Created { wanted, found, created } => {
                format!("원하는 파드는 {wanted}개인데 {found}개가 있으므로 {created}개를 만듭니다.")
            }
            Deleted { wanted, found } => format!(
                "원하는 파드는 {wanted}개인데 {found}개가 있으므로 {}개를 지웁니다. 준비되지 않은 파드와 새 파드부터 고릅니다.",
                found - wanted
            ),
            Counted { wanted: 0, .. } => "원하는 파드는 0개이고 더 지울 파드도 없습니다.".into(),
            Counted { wanted, ready, available } if available < ready => format!(
                "파드 {wanted}개 중 {ready}개가 준비되었습니다. 그중 minReadySeconds 시간을 채운 {available}개만 가용 파드로 셉니다."
            ),
            Counted { wanted, ready, .. } => {
                format!("파드 수는 {wanted}개로 맞습니다. 그중 {ready}개가 준비되었다고 status 필드에 적어 둡니다.")
            }
            Refused { message } => format!("API 서버가 거부해서 파드를 만들지 못했습니다: {message}"),
            Adopted { count } => format!("소유자가 없는 파드 {count}개가 셀렉터에 맞으므로 넘겨받습니다."),
            Released { count } => {
                format!("파드 {count}개의 라벨이 셀렉터에 맞지 않게 되었습니다. 지우지 않고 관리 대상에서만 뺍니다.")
            }
            Deleting => "삭제 중인 오브젝트이므로 파드를 새로 만들지 않습니다.".into(),
            NewRevision { revision } => format!("지금의 파드 템플릿을 기록해 둡니다(리비전 {revision})."),
            CreatedInOrder { pod } => {
                format!("{pod} 파드를 만듭니다. 스테이트풀셋은 번호 순서대로, 앞의 파드가 준비된 뒤에 하나씩 만듭니다.")
            }
            CreatedAtOnce { pod } => format!("Parallel 정책이므로 앞의 파드를 기다리지 않고 {pod} 파드를 만듭니다."),
            AwaitsReady { pod } => format!("{pod} 파드가 준비되어 가용해질 때까지 다른 파드를 건드리지 않습니다."),
            StuckOnOutdated { pod } => format!(
                "템플릿이 다시 바뀌었지만 스테이트풀셋은 {pod} 파드가 준비되기를 먼저 기다립니다. 고장 난 파드라면 직접 지워야 지금의 템플릿으로 다시 만듭니다."
            ),
            AwaitsEnd { pod } => format!("{pod} 파드가 완전히 사라지기를 기다립니다."),
            ScaledIn { pod } => format!("replicas 값을 벗어난 파드를 큰 번호부터 지웁니다. 이번에는 {pod} 파드입니다."),
            Ended { pod } => format!("{pod} 파드가 끝나 버렸으므로 지우고 다시 만듭니다."),
            Replaced { pod } => format!("{pod} 파드는 이전 버전이므로 지웁니다. 그 자리에는 새 버전의 파드가 뜹니다."),
            Partitioned { partition, outdated } => {
                format!("번호가 partition 값({partition})보다 작은 파드 {outdated}개는 이전 버전으로 남겨 둡니다.")
            }
            AwaitsDeletion { outdated } => {
                format!("OnDelete 전략이므로 이전 버전의 파드 {outdated}개는 누가 지워야 새 버전으로 바뀝니다.")
            }
            ClaimCreated { claim } => {
                format!("파드가 쓸 {claim} 볼륨 클레임을 만듭니다. 파드를 다시 만들어도 같은 클레임을 씁니다.")
            }
            Placed { node } => format!("데몬셋은 노드마다 파드를 하나씩 둡니다. {node} 노드에 파드를 만듭니다."),
            Surged { node } => {
                format!("maxSurge 값이 있으므로 {node} 노드의 이전 파드를 둔 채 새 버전의 파드를 먼저 만듭니다.")
            }
            Unwanted { pod } => format!("{pod} 파드는 그 노드에 더는 필요하지 않으므로 지웁니다."),
            AwaitsAvailability { unavailable } => {
                format!("노드 {unavailable}곳의 새 파드가 가용해질 때까지 다음 노드로 넘어가지 않습니다.")
            }
            NoNode => "파드 템플릿의 조건에 맞는 노드가 없어 파드를 만들지 않습니다.".into(),
        }
    }
}

pub(crate) fn too_many_replicas(asked: usize) -> String {
    format!(
        "파드 {asked}개를 요청했지만 레플리카셋이나 스테이트풀셋 하나에 {MAX_PODS_PER_SET}개까지만 만듭니다. replicas 값을 줄이세요."
    )
}
