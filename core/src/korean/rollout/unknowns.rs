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

pub(crate) fn mirror(route: &str) -> String {
    format!(
        "`{route}` 경로가 새 버전에 복사해 보내는 요청은 시뮬레이션하지 않습니다. 실제로는 그 요청도 지표에 잡혀 분석 결과가 달라질 수 있습니다. 복사한 요청이 없는 것처럼 진행할까요?"
    )
}
