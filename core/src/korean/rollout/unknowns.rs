//! What a Rollout asks where the simulator does not know.

use crate::step::Choice;

pub(crate) const FOLLOWS_WEIGHTS: Choice = Choice { word: "follows", label: "가중치대로 나눔" };

pub(crate) fn router(path: &str) -> String {
    format!(
        "`{path}` 라우터는 시뮬레이션하지 않습니다. 실제로는 라우터 설정이 틀리면 배포가 진행되지 않습니다. 라우터가 가중치대로 요청을 나눈다고 보고 진행할까요?"
    )
}

pub(crate) fn step_plugin(name: &str) -> String {
    format!("`{name}` 단계 플러그인은 시뮬레이션하지 않습니다. 실패하면 배포가 중단됩니다. 이 단계는 어떻게 끝날까요?")
}

pub(crate) fn deployment(name: &str) -> String {
    format!(
        "{name} 디플로이먼트의 파드는 시뮬레이션하지 않습니다. replicas 값이 0이 아니면 실제로는 그 파드도 새 버전으로 바뀌어 요청을 받습니다. 그 파드가 없는 것처럼 진행할까요?"
    )
}

pub(crate) fn autoscaler(name: &str) -> String {
    format!(
        "{name} 오토스케일러(HPA)는 시뮬레이션하지 않습니다. replicas 값이 그 범위 밖이라 실제로는 파드 수가 바뀝니다. 오토스케일러가 없는 것처럼 진행할까요?"
    )
}

pub(crate) fn budget(name: &str) -> String {
    format!(
        "{name} PodDisruptionBudget 오브젝트는 시뮬레이션하지 않습니다. 실제로는 이 때문에 재시작이 진행되지 않을 수 있습니다. 없는 것처럼 진행할까요?"
    )
}
