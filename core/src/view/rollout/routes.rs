//! The header routes and mirror routes that an update's steps have set so far.

use std::collections::BTreeMap;

use sai_kinds::views::{HeaderRoute, MirrorRoute, Rollout};

use crate::limits::PICTURE_VERSIONS;

pub(super) fn in_force(rollout: &Rollout) -> Vec<String> {
    let status = rollout.status();
    if !status.is_updating() || status.abort() || status.promote_full() || status.is_invalid() {
        return Vec::new();
    }
    let taken = usize::try_from(status.current_step_index().unwrap_or(0)).unwrap_or(0);
    // A later step of the same name replaces the route, or removes it by having no `match`.
    let mut routes = BTreeMap::new();
    for step in rollout.declaration().steps().iter().take(taken) {
        routes.extend(step.set_header_route().present().map(|route| (route.name(), by_header(route))));
        routes.extend(step.set_mirror_route().present().map(|route| (route.name(), mirrored(route))));
    }
    routes.into_values().flatten().take(PICTURE_VERSIONS).collect()
}

fn by_header(route: &HeaderRoute) -> Option<String> {
    let headers = route.match_().iter().map(|rule| {
        let value = rule.header_value();
        let any_ending = if value.has_prefix() { "…" } else { "" };
        format!("{}: {}{}{}{any_ending}", rule.header_name(), value.exact(), value.regex(), value.prefix())
    });
    let headers = Vec::from_iter(headers).join(", ");
    let sentence =
        format!("{} 경로: 헤더({headers})가 맞는 요청은 가중치와 상관없이 새 버전으로 갑니다.", route.name());
    route.has_match().then_some(sentence)
}

fn mirrored(route: &MirrorRoute) -> Option<String> {
    let (name, share) = (route.name(), route.percentage().unwrap_or(100));
    let sentence = format!("{name} 경로: 조건에 맞는 요청의 {share}%를 새 버전에도 복사해 보내고, 그 응답은 버립니다.");
    route.has_match().then_some(sentence)
}
