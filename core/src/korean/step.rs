use super::Korean;
use crate::controllers::Controller;
use crate::step::{Actor, Cause, NoticeKind, Step};
use crate::timeline::Role;

impl Korean for Controller {
    fn korean(&self) -> String {
        match self {
            Controller::Kubelet => "kubelet",
            Controller::Garbage => "가비지 컬렉터",
            Controller::ReplicaSet => "레플리카셋 컨트롤러",
            Controller::Job => "잡 컨트롤러",
            Controller::Analysis => "분석 컨트롤러",
            Controller::Experiment => "실험 컨트롤러",
            Controller::Rollout => "롤아웃 컨트롤러",
            Controller::Workflow => "워크플로 컨트롤러",
            Controller::OnCall => "당직 스크립트",
            Controller::Application => "Argo CD",
        }
        .to_owned()
    }
}

impl Korean for Actor {
    fn korean(&self) -> String {
        match self {
            Actor::Learner(_) => "나".to_owned(),
            Actor::Controller { controller, .. } => controller.korean(),
            Actor::Clock => "시계".to_owned(),
        }
    }
}

impl Korean for Cause {
    fn korean(&self) -> String {
        match self {
            Cause::Change { object, .. } => format!("{object} 오브젝트가 바뀌어 깨어났습니다."),
            Cause::Timer { .. } => "다시 보기로 한 시각이 되어 깨어났습니다.".to_owned(),
            Cause::SwitchedOn { .. } => "방금 켜져서 맡은 오브젝트를 모두 살펴봅니다.".to_owned(),
            Cause::World { .. } => "환경이 바뀌어 깨어났습니다.".to_owned(),
            Cause::Push { .. } => "깨어나 보니 새로 푸시된 커밋이 있었습니다.".to_owned(),
        }
    }
}

impl Korean for Role {
    fn korean(&self) -> String {
        match self {
            Role::Needed => "이 동작이 없었다면 그때 이 값이 되지 않았을 것입니다.",
            Role::OneOfSeveral => "이 동작만 빼면 결과가 같습니다. 같은 결과를 내는 동작이 더 있었습니다.",
            Role::Spare => "앞선 동작이 없었더라도 이 동작으로 같은 값이 되었을 것입니다.",
            Role::Unchecked => "이 값으로 이어진 동작 가운데 가장 최근의 것입니다.",
        }
        .to_owned()
    }
}

impl Korean for NoticeKind {
    fn korean(&self) -> String {
        match self {
            NoticeKind::Unsupported => "미지원",
            NoticeKind::Assumed => "가정",
            NoticeKind::Missing => "환경",
            NoticeKind::Limit => "한도",
        }
        .to_owned()
    }
}

/// The step in one line: the action, or the main reason.
impl Korean for Step {
    fn korean(&self) -> String {
        match (&self.actor, self.main_reason()) {
            (Actor::Learner(action), _) => action.korean(),
            (_, Some(reason)) => reason.korean(),
            (Actor::Clock, None) => "시간이 흘렀습니다. 그동안 깨어난 컨트롤러는 없습니다.".to_owned(),
            (Actor::Controller { .. }, None) => "선언과 상태가 맞으므로 할 일이 없습니다.".to_owned(),
        }
    }
}
