use super::Korean;
use crate::controller::Controller;
use crate::step::{Actor, Cause, NoticeKind, Step};

impl Korean for Controller {
    fn korean(&self) -> String {
        self.0.korean.to_owned()
    }
}

impl Korean for Actor {
    fn korean(&self) -> String {
        match self {
            Actor::Learner(_) => "나".to_owned(),
            Actor::Controller { controller, .. } => controller.korean(),
            Actor::Terminal { .. } => "터미널".to_owned(),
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
            Cause::Command { .. } => "앞서 입력한 명령이 기다리던 일이 생겨 이어 갑니다.".to_owned(),
            Cause::Message { topic, .. } => topic.korean.to_owned(),
        }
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
            (Actor::Terminal { line, .. }, None) => {
                format!("기다리던 명령을 이어서 실행합니다: {}", super::workflow::excerpt(line.trim()))
            }
            (Actor::Clock, None) => "시간이 흘렀습니다. 그동안 깨어난 컨트롤러는 없습니다.".to_owned(),
            (Actor::Controller { .. }, None) => "선언과 상태가 맞으므로 할 일이 없습니다.".to_owned(),
        }
    }
}
