//! A Rollout: steps, requests flowing to ReplicaSets and their pods, and the three numbers.

use leptos::prelude::*;
use sai_core::view::percent;
use sai_core::view::rollout::{Progress, RolloutPicture, Shares, Step};

use super::flow;
use super::parts::{self, Pick, block, group, line, mark, maybe, placed, text};

pub(super) fn card(picture: RolloutPicture, pick: Pick) -> AnyView {
    let body = vec![
        steps(picture.steps.shown, picture.earlier_steps, picture.steps.omitted),
        line("pic-note", &picture.position),
        maybe(
            (!picture.metrics.is_empty())
                .then(|| block("", picture.metrics.iter().map(super::analysis::glance).collect())),
        ),
        flow::rows(&picture.flow, pick),
        maybe(picture.shares.map(shares)),
        maybe(
            (!picture.side_routes.is_empty())
                .then(|| block("", picture.side_routes.iter().map(|route| line("pic-note", route)).collect())),
        ),
        flow::remarks(&picture.flow),
        line("pic-message", &picture.message),
        parts::offers(picture.offers),
    ];
    parts::card(&picture.rollout, picture.strategy, parts::standing(&picture.footing, Some(&picture.phase)), body)
}

fn steps(steps: Vec<Step>, before: usize, after: usize) -> AnyView {
    let item = |class: String, current: bool, children: Vec<AnyView>| {
        view! { <li class=class aria-current=current.then_some("step")>{children}</li> }
    };
    let more = |count: usize| {
        (count > 0).then(|| item("step neutral".to_owned(), false, vec![text("", &format!("외 {count}개"))]))
    };
    let shown = steps.into_iter().map(|Step { label, progress }| {
        let face = vec![
            maybe((progress != Progress::Ahead).then(|| mark(progress.tone()))),
            text("", &label),
            text("visually-hidden", progress.word()),
        ];
        item(format!("step {}", parts::tone_class(progress.tone())), progress == Progress::Current, face)
    });
    let items: Vec<_> = more(before).into_iter().chain(shown).chain(more(after)).collect();
    view! { <ol class="steps" aria-label="단계">{items}</ol> }.into_any()
}

fn shares(shares: Shares) -> AnyView {
    let number = |label: &str, fraction: f64, note: &str| {
        let figure = block("share-figure", vec![text("share-number", &percent(fraction)), text("pic-note", note)]);
        group("share", label, vec![text("caption", label), figure, placed("share-bar", fraction, 0.0, Vec::new())])
    };
    let numbers = vec![
        maybe(shares.asked.map(|asked| number("선언한 가중치", asked.weight, asked.note))),
        number("새 버전의 파드 비율", shares.pods(), &format!("{}/{}", shares.new_pods, shares.all_pods)),
        number("새 버전의 요청 비율", shares.requests, ""),
    ];
    block("shares", numbers)
}
