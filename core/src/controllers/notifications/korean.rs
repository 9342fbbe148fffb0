use sai_lang::korean::{Korean, nearest_or_all};

use super::{NotificationReason, Post, Silence, Unheard};

impl Post {
    /// Who is told, and by which trigger.
    pub fn address(&self) -> String {
        let doubt = if self.is_uncertain { ", 조건의 일부는 계산하지 못함" } else { "" };
        format!("{} {}({} 트리거{doubt})", self.service, self.recipient, self.trigger)
    }
}

impl Korean for Unheard {
    fn korean(&self) -> String {
        let cause = match &self.cause {
            Silence::NoSettings { config_map } => {
                format!(
                    "트리거를 정의하는 {} 컨피그맵이 {} 네임스페이스에 없습니다.",
                    config_map.name, config_map.namespace
                )
            }
            Silence::NoTrigger { name, known } => {
                let known: Vec<_> = known.iter().map(String::as_str).collect();
                let offered = if known.is_empty() { String::new() } else { nearest_or_all(name, &known) };
                format!("구독한 `{name}` 이름의 트리거가 없습니다. {offered}")
            }
            Silence::NoService { name } => format!("알림 컨피그맵에 `service.{name}` 설정이 없습니다."),
            Silence::NoTemplate { name } => {
                format!("트리거가 쓰는 `template.{name}` 템플릿이 알림 컨피그맵에 없습니다.")
            }
        };
        format!("{} 쪽에는 알림이 가지 않습니다. {cause}", self.recipient)
    }
}

impl Korean for NotificationReason {
    fn korean(&self) -> String {
        match self {
            NotificationReason::Posted(post) => format!("{} 쪽으로 알림을 보냅니다: {}", post.address(), post.text),
            NotificationReason::Unheard(unheard) => unheard.korean(),
            NotificationReason::NothingNew => "새로 알릴 일이 없습니다.".to_owned(),
        }
    }
}
