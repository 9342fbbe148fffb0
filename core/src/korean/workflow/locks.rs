use crate::korean::Korean;
use crate::reason::workflow::{LockEvent, LockReason};

impl Korean for LockReason {
    fn korean(&self) -> String {
        let lock = &self.lock;
        let who = self.node.as_ref().map_or("워크플로가".into(), |node| format!("{node} 노드가"));
        match &self.event {
            LockEvent::Taken { holders, limit } => {
                format!("{who} {lock} 잠금을 얻었습니다. 자리 {limit}개 가운데 {holders}개가 찼습니다.")
            }
            LockEvent::Full { holders, limit, place } => format!(
                "{lock} 잠금의 자리 {limit}개가 모두 찼습니다({}). {who} 대기열 {place}번째에서 Pending 상태로 기다립니다.",
                holders.join(", ")
            ),
            LockEvent::Behind { first } => format!(
                "{lock} 잠금에 빈자리가 있지만 {first} 워크플로의 차례여서 {who} 기다립니다. \
                 priority 값이 큰 쪽이 먼저이고, 같으면 먼저 만든 쪽이 먼저입니다."
            ),
            LockEvent::Released { waiters: 0 } => format!("{who} 끝나서 {lock} 잠금을 풉니다."),
            LockEvent::Released { waiters } => {
                format!("{who} 끝나서 {lock} 잠금을 풉니다. 기다리던 {waiters}개 가운데 맨 앞부터 차례가 옵니다.")
            }
            LockEvent::NoLimit => format!(
                "{lock} 세마포어의 자리 수를 읽지 못해 {who} 기다리지 않고 실패합니다. \
                 그 이름의 컨피그맵을 먼저 만들고, 키에 1 이상의 숫자를 적으세요."
            ),
            LockEvent::NoDatabase => format!(
                "{lock} 잠금은 데이터베이스에 두는데, 이 클러스터의 컨트롤러에는 데이터베이스 설정이 없습니다. \
                 database 필드를 빼고 뮤텍스나 컨피그맵 세마포어를 쓰세요."
            ),
        }
    }
}
