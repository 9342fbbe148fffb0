use super::Korean;
use crate::limits;
use crate::reason::cluster::ClusterReason;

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
