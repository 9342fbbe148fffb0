use super::{Korean, duration};
use crate::limits;
use crate::reason::cluster::ClusterReason;
use crate::world::Fault;

impl Korean for ClusterReason {
    fn korean(&self) -> String {
        use ClusterReason::*;
        match self {
            SwitchedOff { controller, object } => format!(
                "{object} 오브젝트는 저장되었지만 {} 스위치가 꺼져 있습니다. 선언을 읽고 처리할 컨트롤러가 없으므로 아무 일도 일어나지 않습니다.",
                controller.korean()
            ),
            Held { asks: true } => "시뮬레이터가 모르는 것에 결과가 달려 있어 답을 기다립니다. 기다리는 동안에는 제한 시간이 흐르지 않습니다.".into(),
            Held { asks: false } => "시뮬레이터가 더 따라갈 수 없어 결과를 정하지 않고 그대로 둡니다.".into(),
            OwnerGone { owner } => format!("소유자인 {owner} 오브젝트가 사라졌으므로 딸린 오브젝트도 지웁니다."),
            StillOwned => "소유자를 모두 잃은 오브젝트가 아니므로 그대로 둡니다.".into(),
            Orphaned { dependents } => format!("딸린 오브젝트 {dependents}개는 소유자 표시만 지워서 남겨 두고, 이 오브젝트만 지웁니다."),
            AwaitsDependents { left: 0 } => "딸린 오브젝트가 모두 사라졌으므로 이 오브젝트의 삭제를 마칩니다.".into(),
            AwaitsDependents { left } => format!("딸린 오브젝트 {left}개가 먼저 사라지기를 기다립니다."),
            PodStarting { seconds } => {
                format!("컨테이너를 띄우는 중입니다. 준비되기까지 {} 걸립니다.", duration(*seconds))
            }
            PodReady => "컨테이너가 떴습니다. 파드가 Ready 상태가 되어 요청을 받을 수 있습니다.".into(),
            PodBroken { image, fault: Fault::ImagePullBackOff } => {
                format!("{image} 이미지를 받아 오지 못했습니다(ImagePullBackOff). 파드는 Pending 상태에 머뭅니다.")
            }
            PodBroken { image, fault: Fault::CrashLoopBackOff } => {
                format!(
                    "{image} 이미지의 컨테이너가 뜨자마자 죽습니다(CrashLoopBackOff). 파드는 Ready 상태가 되지 못합니다."
                )
            }
            PodStopping { seconds } => {
                format!(
                    "파드를 내리는 중입니다. {} 동안 Terminating 상태로 남지만 새 요청은 받지 않습니다.",
                    duration(*seconds)
                )
            }
            PodStopped => "컨테이너가 종료되었으므로 파드를 목록에서 지웁니다.".into(),
            PodsCreated { wanted, found, created } => {
                format!("원하는 파드는 {wanted}개인데 {found}개가 있으므로 {created}개를 만듭니다.")
            }
            PodsDeleted { wanted, found } => format!(
                "원하는 파드는 {wanted}개인데 {found}개가 있으므로 {}개를 지웁니다. 준비되지 않은 파드와 새 파드부터 고릅니다.",
                found - wanted
            ),
            PodsCounted { wanted: 0, .. } => "원하는 파드는 0개이고 더 지울 파드도 없습니다.".into(),
            PodsCounted { wanted, ready, available } if available < ready => format!(
                "파드 {wanted}개 중 {ready}개가 준비되었습니다. 그중 minReadySeconds 시간을 채운 {available}개만 가용 파드로 셉니다."
            ),
            PodsCounted { wanted, ready, .. } => {
                format!("파드 수는 {wanted}개로 맞습니다. 그중 {ready}개가 준비되었다고 status 필드에 적어 둡니다.")
            }
        }
    }
}

pub(crate) fn livelock() -> String {
    format!(
        "같은 오브젝트를 1초 안에 {}번 넘게 조정해서 더 진행하지 않습니다. 두 선언이 같은 필드를 서로 다르게 고치고 있지 않은지 살펴보세요.",
        limits::MAX_RECONCILES_PER_SECOND
    )
}

pub(crate) const OVERWORKED: &str = "수많은 노드나 파드를 너무 여러 번 조정해서 한 실행의 계산량 한도에 이르렀습니다. 되감은 뒤 항목 수, replicas 값, 재시도 횟수를 줄이거나 한 번에 더 많이 실행하게 하세요.";

pub(crate) fn store_full() -> String {
    format!(
        "오브젝트는 {}개까지, 크기가 크면 그보다 적게 담을 수 있습니다. 쓰지 않는 오브젝트를 지우거나 replicas 값을 줄이세요.",
        limits::MAX_OBJECTS
    )
}

pub(crate) fn too_many_replicas(asked: usize) -> String {
    format!(
        "파드 {asked}개를 요청했지만 레플리카셋 하나에 {}개까지만 만듭니다. replicas 값을 줄이세요.",
        limits::MAX_PODS_PER_SET
    )
}
