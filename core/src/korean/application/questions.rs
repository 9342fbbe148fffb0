//! What the application controller asks.

use sai_kinds::ObjectRef;

use crate::step::Choice;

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
    format!("시뮬레이터는 `{url}` 저장소에 접속하지 않습니다. 이 작업 폴더의 저장소를 대신 읽을까요?")
}

pub(crate) fn what_rendered(explanation: &str) -> String {
    format!("{explanation} 그대로 진행하려면 답을 골라 주세요. 실제 환경이라면 이 애플리케이션은 어떻게 될까요?")
}

pub(crate) fn what_health(object: &ObjectRef) -> String {
    format!(
        "{object} 오브젝트는 시뮬레이션하지 않는 종류여서 헬스를 알 수 없습니다. 실제 환경이라면 어떤 상태가 될까요?"
    )
}

pub(crate) fn unsupported_setting(key: &str) -> String {
    format!(
        "argocd-cm의 `{key}` 설정은 시뮬레이션하지 않는데, 실제로는 이 설정 때문에 동기화 상태나 헬스가 달라질 수 있습니다. 없는 것처럼 진행할까요?"
    )
}

pub(crate) fn unsupported_jq(path: &str) -> String {
    format!(
        "시뮬레이터는 `{path}` jq 식을 읽지 못해 어떤 차이를 무시할지 알 수 없습니다. 키, `[]`, `select(.a == \"b\")` 꼴과 `jsonPointers` 필드는 읽습니다. 이 식이 없는 것처럼 비교할까요?"
    )
}

pub(crate) fn unsupported_manager(manager: &str) -> String {
    format!(
        "시뮬레이터는 필드 소유권을 기록하지 않아 `{manager}` 관리자가 쓴 필드를 가려내지 못합니다. 그 필드를 `jsonPointers` 목록에 적으면 무시할 수 있습니다. 이 규칙이 없는 것처럼 비교할까요?"
    )
}
