//! The picture to remember: what is declared, what really happens, and the gap between them.

use leptos::prelude::*;
use sai_core::view::gap::{Gap, Link, Serving, gaps};
use sai_core::view::templates::{Headline, headline};
use sai_core::view::{Panel, Status, percent};

use super::parts::{
    Pick, badge, block, group, hue_class, line, maybe, nothing, placed, release, sign, text, tone_class,
};
use crate::state::use_session;

pub(crate) fn gap() -> AnyView {
    let session = use_session();
    let pick = Pick::new();
    let rollouts = Memo::new(move |_| session.cluster(gaps).shown);
    let frozen = Memo::new(move |_| if rollouts.with(Vec::is_empty) { session.cluster(headline) } else { None });
    let has_workflows = Memo::new(move |_| session.cluster(|cluster| Panel::Workflow.has_objects(cluster)));
    (move || {
        rollouts.with(|gaps| match (gaps.iter().find(|gap| pick.is(&key(gap))).or(gaps.first()), frozen.get()) {
            (Some(gap), _) => block("", vec![chooser(gaps, gap, pick), gap_figure(gap)]),
            (None, Some(frozen)) => frozen_figure(&frozen),
            (None, None) if has_workflows.get() || Panel::are_for_workflows(&session.panels.read()) => nothing(),
            (None, None) => line("gap-empty", Panel::Gap.when_empty()),
        })
    })
    .into_any()
}

fn key(gap: &Gap) -> String {
    format!("{}/{}", gap.rollout.namespace, gap.rollout.name)
}

/// There is room for one Rollout, so the others are a button away, each with its own sign.
fn chooser(gaps: &[Gap], shown: &Gap, pick: Pick) -> AnyView {
    let buttons = gaps.iter().map(|gap| {
        let class = format!("button small {}", if gap.rollout == shown.rollout { "gap-chosen" } else { "quiet" });
        let label = format!("{}: {}", gap.rollout.name, gap.link.word());
        pick.button(key(gap), class, label, vec![text("", &gap.rollout.name), sign("", glyph(gap.link))])
    });
    maybe((gaps.len() > 1).then(|| group("gap-chooser", "볼 Rollout", buttons.collect())))
}

pub(crate) fn gap_figure(gap: &Gap) -> AnyView {
    let mut cells = Vec::new();
    let mut braces = Vec::new();

    if let Some(git) = &gap.git {
        let (hue, face) = match &git.release {
            Some(in_git) => (hue_class(in_git), release(in_git)),
            None => ("gap-void".to_owned(), text("gap-none", "없음")),
        };
        cells.push(cell(&hue, "Git", vec![face, text("gap-note", &format!("커밋 {}", git.commit))]));
        cells.push(joint(git.link));
        braces.push(brace("동기화", &git.sync));
    }
    let declared = vec![release(&gap.declared), text("gap-note", &gap.declared_note)];
    cells.extend([cell(&hue_class(&gap.declared), "spec.template", declared), joint(gap.link), serving(&gap.serving)]);
    braces.push(gap.git.as_ref().map_or_else(|| brace("상태", &gap.phase), |git| brace("헬스", &git.health)));
    figure(&format!("선언과 동작: {}", gap.rollout.name), cells, braces, &gap.verdict)
}

fn frozen_figure(frozen: &Headline) -> AnyView {
    let side =
        |hue, caption, value: &str, note| cell(hue, caption, vec![text("gap-value", value), text("gap-note", note)]);
    let live_hue = if frozen.link == Link::Same { "version-1" } else { "version-2" };
    let cells = vec![
        side("version-1", "status.storedTemplates", &frozen.frozen, frozen.frozen_use),
        joint(frozen.link),
        side(live_hue, "WorkflowTemplate", &frozen.live, "새 Workflow가 쓸 것"),
    ];
    let braces = vec![brace(&frozen.workflow.name, &frozen.phase)];
    figure(&format!("선언과 동작: {}", frozen.workflow.name), cells, braces, &frozen.verdict)
}

fn figure(label: &str, cells: Vec<AnyView>, braces: Vec<AnyView>, verdict: &Status) -> AnyView {
    let verdict = line(&format!("gap-verdict {}", tone_class(verdict.tone)), &verdict.text);
    let class = if braces.len() > 1 { "gap gap-three" } else { "gap" };
    group(class, label, vec![block("gap-cells", cells), block("gap-braces", braces), verdict])
}

fn cell(class: &str, caption: &str, mut children: Vec<AnyView>) -> AnyView {
    children.insert(0, text("gap-caption", caption));
    group(&format!("gap-cell {class}"), caption, children)
}

fn serving(versions: &[Serving]) -> AnyView {
    const CAPTION: &str = "요청을 받는 버전";
    match versions {
        [] => cell("gap-void", CAPTION, vec![text("gap-none", "없음"), text("gap-note", "요청을 받는 파드 0개")]),
        [only] => {
            let note = format!("파드 {}개 · {}", only.ready, percent(only.share));
            cell(&hue_class(&only.release), CAPTION, vec![release(&only.release), text("gap-note", &note)])
        }
        several => {
            let rows = several.iter().map(|version| {
                let class = format!("gap-share {}", hue_class(&version.release));
                placed(
                    &class,
                    version.share,
                    0.0,
                    vec![release(&version.release), text("number", &percent(version.share))],
                )
            });
            cell("gap-split", CAPTION, rows.collect())
        }
    }
}

fn glyph(link: Link) -> &'static str {
    match link {
        Link::Same => "=",
        Link::Closing => "→",
        Link::Apart => "≠",
    }
}

fn joint(link: Link) -> AnyView {
    let class = match link {
        Link::Same => "gap-joint gap-same",
        Link::Closing => "gap-joint gap-closing",
        Link::Apart => "gap-joint gap-apart",
    };
    block(class, vec![sign("gap-sign", glyph(link)), text("visually-hidden", link.word())])
}

/// A status, bracketed under the two things that it speaks of.
fn brace(label: &str, status: &Status) -> AnyView {
    group("gap-brace", label, vec![text("pic-note", label), badge(status)])
}
