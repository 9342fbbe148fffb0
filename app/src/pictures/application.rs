//! An Argo CD Application: sync and health apart, what differs from Git, and the syncs so far.

use leptos::prelude::*;
use sai_core::view::application::{ApplicationPicture, Question};

use super::parts::{self, badge, block, fold, group, line, maybe, object_link, table, text};
use crate::widgets::coded;

pub(super) fn card(picture: ApplicationPicture) -> AnyView {
    let policy = picture.policy.iter().map(|(name, is_on)| {
        text(if *is_on { "badge info" } else { "badge" }, &format!("{name} {}", if *is_on { "켬" } else { "끔" }))
    });
    let resources = picture.resources.shown.iter().map(|resource| {
        let name = object_link(&resource.object, &format!("{}/{}", resource.object.kind, resource.object.name));
        let name = block("", vec![name, line("pic-note", resource.note)]);
        vec![name, badge(&resource.sync), maybe(resource.health.as_ref().map(badge))]
    });
    let differences = picture.differences.shown.iter().map(|difference| {
        [&difference.field, &difference.in_git, &difference.live].map(|words| text("pic-code", words)).into()
    });
    let history = picture.history.iter().map(|sync| {
        vec![
            text("pic-clock", &sync.time.clock()),
            text("pic-code", &sync.commit),
            text("", &sync.subject),
            text("", sync.cause),
        ]
    });
    let listed = |label, heads, rows: Vec<Vec<AnyView>>| maybe((!rows.is_empty()).then(|| table(label, heads, rows)));
    let history = (!picture.history.is_empty()).then(|| {
        fold(
            vec![text("", "동기화 이력")],
            false,
            vec![listed("동기화 이력", &["시각", "커밋", "메시지", "계기"], history.collect())],
        )
    });
    let failure = picture.failure.as_ref().map(|failure| {
        let words = vec![coded(&failure.explanation), line("pic-message", &failure.message)];
        group("callout bad pic-failure", "실패한 이유", words)
    });
    let body = vec![
        maybe(failure),
        block("questions", vec![question(&picture.sync), question(&picture.health)]),
        block("pic-badges", policy.collect()),
        line("pic-note", &picture.operation),
        listed("Git과 다른 필드", &["다른 필드", "Git", "클러스터"], differences.collect()),
        parts::omitted(picture.differences.omitted, "필드"),
        listed("리소스", &["리소스", "동기화", "헬스"], resources.collect()),
        parts::omitted(picture.resources.omitted, "리소스"),
        maybe(history),
        parts::offers(picture.offers),
    ];
    parts::card(&picture.application, &picture.source, parts::standing(&picture.footing, None), body)
}

fn question(question: &Question) -> AnyView {
    let head = block("row", vec![text("caption", question.label), badge(&question.status)]);
    group("question", question.label, vec![head, line("pic-note", question.meaning)])
}
