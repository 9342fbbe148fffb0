//! A Workflow's frozen templates beside the live ones.

use leptos::prelude::*;
use sai_core::view::templates::{Drift, Frozen, Line, Pair};

use super::parts::{self, badge, block, fold, line, sign, text, tone_class};

pub(super) fn card(frozen: Frozen) -> AnyView {
    let mut body = vec![line(&format!("callout {}", tone_class(frozen.verdict.tone)), &frozen.verdict.text)];
    body.extend(frozen.pairs.shown.iter().enumerate().map(|(index, shown)| {
        let summary = vec![text("pic-code", &shown.key), badge(&shown.drift.status())];
        let children = vec![diff(shown, frozen.frozen_use), parts::omitted(shown.lines.omitted, "줄")];
        fold(summary, index == 0 || shown.drift != Drift::Same, children)
    }));
    body.push(parts::omitted(frozen.pairs.omitted, "템플릿"));
    parts::card(&frozen.workflow, "status.storedTemplates", parts::standing(&frozen.footing, Some(&frozen.phase)), body)
}

fn diff(pair: &Pair, frozen_use: &str) -> AnyView {
    let head = |class: &'static str, title: &str, note: &str| {
        view! { <th scope="col" class=class>{block("", vec![text("toned", title)])}{text("pic-note", note)}</th> }
    };
    let cell = |shown: &Line, words: &str, hue: &'static str, glyph| {
        let is_marked = shown.differs && !words.is_empty();
        view! {
            <td class=if is_marked { hue } else { "" }>
                {sign("diff-sign", if is_marked { glyph } else { "" })}
                {text("visually-hidden", if is_marked { "다른 줄: " } else { "" })}
                {words.to_owned()}
            </td>
        }
    };
    let row = |shown: &Line| {
        view! { <tr>{cell(shown, &shown.frozen, "version-1", "−")}{cell(shown, &shown.live, "version-2", "+")}</tr> }
    };
    view! {
        <table class="diff" aria-label=pair.key.clone()>
            <thead>
                <tr>{head("version-1", "고정된 사본", frozen_use)}{head("version-2", "지금의 원본", &pair.owner)}</tr>
            </thead>
            <tbody>{pair.lines.shown.iter().map(row).collect::<Vec<_>>()}</tbody>
        </table>
    }
    .into_any()
}
