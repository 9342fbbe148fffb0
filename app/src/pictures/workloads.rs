//! Deployments, StatefulSets and DaemonSets, and the autoscalers that size them.

use leptos::prelude::*;
use sai_core::view::autoscaler::{AutoscalerPicture, Gauge};
use sai_core::view::workloads::WorkloadPicture;

use super::flow;
use super::parts::{self, Pick, block, group, line, maybe, object_link, placed, text};

pub(super) fn card(picture: WorkloadPicture, pick: Pick) -> AnyView {
    let links = picture.claims.shown.iter().map(|(claim, words)| object_link(claim, words));
    let claims = (!picture.claims.shown.is_empty())
        .then(|| block("workload-claims", std::iter::once(text("pic-note", "볼륨 클레임")).chain(links).collect()));
    let body = vec![
        line("pic-note", &picture.rule),
        flow::rows(&picture.flow, pick),
        flow::remarks(&picture.flow),
        maybe(claims),
        parts::omitted(picture.claims.omitted, "클레임"),
        line("pic-message", &picture.message),
        parts::offers(picture.offers),
    ];
    parts::card(&picture.object, &picture.strategy, parts::standing(&picture.footing, Some(&picture.phase)), body)
}

pub(super) fn autoscaler(picture: AutoscalerPicture) -> AnyView {
    let gauge = |Gauge { label, value, note, level, mark }: &Gauge| {
        let figure = block("share-figure", vec![text("share-number", value), text("pic-note", note)]);
        group(
            "share",
            label,
            vec![text("caption", label), figure, placed("share-bar gauge", *level, *mark, Vec::new())],
        )
    };
    let body = vec![
        block("shares", picture.gauges.iter().map(gauge).collect()),
        line("pic-note", &picture.sentence),
        line("pic-message", &picture.message),
    ];
    let badges = parts::standing(&picture.footing, Some(&picture.standing));
    parts::card(&picture.autoscaler, &format!("대상 {}", picture.target), badges, body)
}
