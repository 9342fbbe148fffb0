use super::excerpt;
use crate::korean::{Korean, duration};
use crate::reason::workflow::StorageReason;

impl Korean for StorageReason {
    fn korean(&self) -> String {
        use StorageReason::*;
        match self {
            ClaimCreated { claim } => format!(
                "volumeClaimTemplates 필드에 따라 {claim} 클레임을 만듭니다. 이 볼륨을 마운트한 단계끼리는 파일을 함께 씁니다."
            ),
            ClaimsDeleted { count } => {
                format!("워크플로가 끝났으므로 이 워크플로가 만든 클레임 {count}개를 파일과 함께 지웁니다.")
            }
            ClaimsKept { count } => format!(
                "성공하지 못했으므로 `argo retry` 명령으로 이어서 쓸 수 있게 클레임 {count}개를 남깁니다. \
                 늘 지우려면 volumeClaimGC.strategy 값을 OnWorkflowCompletion으로 정하세요."
            ),
            CacheHit { node, key, age } => format!(
                "캐시에 같은 키({})로 {} 전에 저장한 결과가 있습니다. {node} 노드는 파드 없이 그 출력을 받고 성공합니다.",
                excerpt(key),
                duration(*age)
            ),
            CacheMiss { node, key } => format!("캐시에 이 키({})가 없으므로 {node} 노드를 실행합니다.", excerpt(key)),
            CacheStale { node, key, age, max_age } => format!(
                "이 키({})의 캐시는 {} 전에 저장한 것이라 maxAge 기한({})을 넘겼습니다. {node} 노드를 다시 실행합니다.",
                excerpt(key),
                duration(*age),
                duration(*max_age)
            ),
            CacheSaved { node, key, cache } => {
                format!("{node} 노드의 출력을 argo 네임스페이스의 {cache} 컨피그맵에 {} 키로 저장합니다.", excerpt(key))
            }
            ArtifactsCollected { count } => {
                format!("artifactGC 설정에 따라 아티팩트 {count}개를 아티팩트 저장소에서 지웁니다.")
            }
            PodsCollected { strategy, count } => {
                format!("podGC 설정({strategy})에 따라 끝난 파드 {count}개를 지웁니다.")
            }
            Expires { seconds } => {
                format!("ttlStrategy 설정에 따라 끝난 지 {} 뒤에 이 워크플로를 지웁니다.", duration(*seconds))
            }
            Expired { seconds } => format!(
                "끝난 뒤 ttlStrategy 기한({})이 지나 워크플로를 지웁니다. 파드와 로그도 함께 사라집니다.",
                duration(*seconds)
            ),
            WorkflowGone => "워크플로가 삭제되었으므로 컨트롤러가 기억하던 내용을 지웁니다.".into(),
        }
    }
}
