//! Requests flowing to a workload's versions, and the pods of each.

use leptos::prelude::*;
use sai_core::view::flow::{Flow, Pod, Row};
use sai_core::view::serving::PodState;
use sai_core::view::{Tone, percent};

use super::parts::{self, Pick, block, group, hue_class, line, mark, maybe, nothing, object_link, placed, sign, text};
use crate::state::use_session;

pub(super) fn rows(flow: &Flow, pick: Pick) -> AnyView {
    if flow.rows.shown.is_empty() {
        return nothing();
    }
    let Some(rate) = flow.requests_per_second else {
        let plain = |row: &Row| group(&hue_class(&row.release), &row.role, vec![version(row, pick)]);
        return block("flow-plain", flow.rows.shown.iter().map(plain).collect());
    };
    let has_traffic = rate > 0.0;
    let source = if has_traffic {
        format!("요청 초당 {rate}건")
    } else {
        "지금은 요청 없음 · 온다면 이렇게 갑니다".to_owned()
    };
    let piped = |row: &Row| {
        group(
            &format!("flow-row {}", hue_class(&row.release)),
            &row.role,
            vec![pipe(row, has_traffic), version(row, pick)],
        )
    };
    let rows: Vec<_> = flow.rows.shown.iter().map(piped).collect();
    let playing = use_session().playing;
    view! {
        <div class="flow" class:flow-moving=move || has_traffic && playing.get()>
            {text("flow-source", &source)}
            {rows}
        </div>
    }
    .into_any()
}

/// What the rows do not show.
pub(super) fn remarks(flow: &Flow) -> AnyView {
    let left_out = if flow.requests_per_second.is_some() { "레플리카셋" } else { "리비전" };
    (line("callout bad", flow.unserved.as_deref().unwrap_or_default()), parts::omitted(flow.rows.omitted, left_out))
        .into_any()
}

fn pipe(row: &Row, has_traffic: bool) -> AnyView {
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
    block("flow-way", pipe)
}

fn version(row: &Row, pick: Pick) -> AnyView {
    let chosen = row.pods.shown.iter().find(|pod| pick.is(&pod.pod.name)).map(|Pod { pod, status, delete, .. }| {
        let name = block("row", vec![object_link(pod, &pod.name), text("pic-note", status)]);
        block("pic-detail", vec![name, parts::offers(delete.iter().cloned().collect())])
    });
    let mut pods: Vec<_> = row.pods.shown.iter().map(|shown| pod(shown, pick)).collect();
    if row.pods.omitted > 0 {
        pods.push(text("pic-note", &format!("외 {}개", row.pods.omitted)));
    }
    let head = vec![parts::release(&row.release), object_link(&row.object, &row.role)];
    let class = if pods.is_empty() { "flow-set flow-idle" } else { "flow-set" };
    let pods = block("flow-pods", vec![block("pods", pods), text("pic-note", &row.tally)]);
    block(class, vec![block("flow-head", head), pods, line("pic-message", &row.trouble), maybe(chosen)])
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
