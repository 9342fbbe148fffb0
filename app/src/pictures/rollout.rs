//! A Rollout: steps, requests flowing to ReplicaSets and their pods, and the three numbers.

use leptos::prelude::*;
use sai_core::view::rollout::{Pod, Progress, ReplicaSetRow, RolloutPicture, Shares, Step};
use sai_core::view::serving::PodState;
use sai_core::view::{Tone, percent};

use super::parts::{self, Pick, block, group, hue_class, line, mark, maybe, object_link, placed, sign, text};
use crate::state::use_session;

pub(super) fn card(picture: RolloutPicture, pick: Pick) -> AnyView {
    let has_traffic = picture.requests_per_second > 0.0;
    let source = if has_traffic {
        format!("요청 초당 {}건", picture.requests_per_second)
    } else {
        "지금은 요청 없음 · 온다면 이렇게 갑니다".to_owned()
    };
    let rows: Vec<_> = picture.replica_sets.shown.into_iter().map(|row| replica_set(row, has_traffic, pick)).collect();
    let playing = use_session().playing;
    let flow = (!rows.is_empty()).then(|| {
        view! {
            <div class="flow" class:flow-moving=move || has_traffic && playing.get()>
                {text("flow-source", &source)}
                {rows}
            </div>
        }
        .into_any()
    });
    let body = vec![
        steps(picture.steps.shown, picture.earlier_steps, picture.steps.omitted),
        line("pic-note", &picture.position),
        maybe(
            (!picture.metrics.is_empty())
                .then(|| block("", picture.metrics.iter().map(super::analysis::glance).collect())),
        ),
        maybe(flow),
        maybe(picture.shares.map(shares)),
        line("callout bad", &picture.unserved.unwrap_or_default()),
        parts::omitted(picture.replica_sets.omitted, "레플리카셋"),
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

fn replica_set(row: ReplicaSetRow, has_traffic: bool, pick: Pick) -> AnyView {
    let is_served = row.request_share > 0.0;
    let failures = (is_served && has_traffic && row.error_rate > 0.0).then(|| {
        block("flow-failures bad", vec![mark(Tone::Bad), text("", &format!("{} 실패", percent(row.error_rate)))])
    });
    let pipe = vec![
        text("visually-hidden", "요청의 "),
        text("flow-share", &percent(row.request_share)),
        placed(if is_served { "flow-pipe" } else { "flow-pipe flow-dry" }, row.request_share, 0.0, Vec::new()),
        maybe(failures),
    ];

    let chosen = row.pods.shown.iter().find(|pod| pick.is(&pod.pod.name)).map(|Pod { pod, status, delete, .. }| {
        let name = block("row", vec![object_link(pod, &pod.name), text("pic-note", status)]);
        block("pic-detail", vec![name, parts::offers(delete.iter().cloned().collect())])
    });
    let mut pods: Vec<_> = row.pods.shown.iter().map(|shown| pod(shown, pick)).collect();
    if row.pods.omitted > 0 {
        pods.push(text("pic-note", &format!("외 {}개", row.pods.omitted)));
    }
    let head = vec![parts::release(&row.release), object_link(&row.replica_set, &row.role)];
    let class = if pods.is_empty() { "flow-set flow-idle" } else { "flow-set" };
    let pods = block("flow-pods", vec![block("pods", pods), text("pic-note", &row.tally)]);
    let set = block(class, vec![block("flow-head", head), pods, maybe(chosen)]);
    group(&format!("flow-row {}", hue_class(&row.release)), &row.role, vec![block("flow-way", pipe), set])
}

fn pod(pod: &Pod, pick: Pick) -> AnyView {
    let (class, glyph) = match pod.state {
        PodState::Ready => ("pod pod-ready", "✓"),
        PodState::Starting => ("pod pod-starting", "…"),
        PodState::Terminating => ("pod pod-leaving", "↓"),
        PodState::Broken => ("pod pod-broken", "✕"),
    };
    let label = format!("파드 {}: {}", pod.pod.name, pod.status);
    pick.button(pod.pod.name.clone(), class.to_owned(), label, vec![sign("", glyph)])
}
