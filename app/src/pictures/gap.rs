//! The picture to remember: what is declared, what really happens, and the gap between them.

use leptos::prelude::*;
use sai_core::view::gap::{Gap, Link, Serving, gaps};
use sai_core::view::templates::{Headline, headlines};
use sai_core::view::{Footing, Panel, Status, percent};
use sai_kinds::ObjectRef;

use super::parts::{
    Pick, assumption, badge, block, group, hue_class, line, maybe, nothing, placed, release, sign, text, tone_class,
};
use crate::state::use_session;
use crate::widgets::coded;

pub(crate) fn gap() -> AnyView {
    let session = use_session();
    let pick = Pick::new();
    let workloads = Memo::new(move |_| session.cluster(gaps).shown);
    let frozen =
        Memo::new(move |_| if workloads.with(Vec::is_empty) { session.cluster(headlines) } else { Vec::new() });
    let has_workflows = Memo::new(move |_| session.cluster(|cluster| Panel::Workflow.has_objects(cluster)));
    (move || {
        let (gaps, frozen) = (workloads.read(), frozen.read());
        if !gaps.is_empty() {
            let choices: Vec<_> = gaps.iter().map(|gap| (&gap.workload, gap.link)).collect();
            one_of(&choices, pick, |index| gap_figure(&gaps[index]))
        } else if !frozen.is_empty() {
            let choices: Vec<_> = frozen.iter().map(|headline| (&headline.workflow, headline.link)).collect();
            one_of(&choices, pick, |index| frozen_figure(&frozen[index]))
        } else if has_workflows.get() || Panel::are_for_workflows(&session.panels.read()) {
            nothing()
        } else {
            line("gap-empty", Panel::Gap.when_empty())
        }
    })
    .into_any()
}

/// There is room for one object, so the others are a button away, each with its own sign.
fn one_of(choices: &[(&ObjectRef, Link)], pick: Pick, figure: impl Fn(usize) -> AnyView) -> AnyView {
    let key = |object: &ObjectRef| format!("{}/{object}", object.namespace);
    let shown = choices.iter().position(|(object, _)| pick.is(&key(object))).unwrap_or(0);
    let buttons = choices.iter().enumerate().map(|(index, (object, link))| {
        let class = format!("button small {}", if index == shown { "gap-chosen" } else { "quiet" });
        let label = format!("{}: {}", object.name, link.word());
        pick.button(key(object), class, label, vec![text("", &object.name), sign("", glyph(*link))])
    });
    let chooser =
        choices.get(1).map(|(object, _)| group("gap-chooser", &format!("볼 {}", object.kind), buttons.collect()));
    block("", vec![maybe(chooser), figure(shown)])
}

pub(crate) fn gap_figure(gap: &Gap) -> AnyView {
    let mut cells = Vec::new();
    let mut braces = Vec::new();

    if let Some(git) = &gap.git {
        let (hue, face) = match &git.release {
            Some(in_git) => (hue_class(in_git), release(in_git)),
            None if git.link == Link::Unknown => ("gap-void".to_owned(), text("gap-none", "읽지 못함")),
            None => ("gap-void".to_owned(), text("gap-none", "없음")),
        };
        let commit = if git.commit.is_empty() { "없음" } else { &git.commit };
        cells.push(cell(&hue, "Git", vec![face, text("gap-note", &format!("커밋 {commit}"))]));
        cells.push(joint(git.link));
        braces.push(brace("동기화", None, &git.sync));
    }
    let declared = vec![release(&gap.declared), text("gap-note", &gap.declared_note)];
    cells.extend([cell(&hue_class(&gap.declared), "spec.template", declared), joint(gap.link), serving(&gap.serving)]);
    let (label, status) = gap.git.as_ref().map_or(("상태", &gap.phase), |git| ("헬스", &git.health));
    braces.push(brace(label, gap.footing.hold(), status));
    figure(&format!("선언과 동작: {}", gap.workload.name), cells, braces, &gap.footing, &gap.verdict)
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
    let braces = vec![brace(&frozen.workflow.name, frozen.footing.hold(), &frozen.phase)];
    figure(&format!("선언과 동작: {}", frozen.workflow.name), cells, braces, &frozen.footing, &frozen.verdict)
}

fn figure(label: &str, cells: Vec<AnyView>, braces: Vec<AnyView>, footing: &Footing, verdict: &Status) -> AnyView {
    let verdict =
        view! { <p class=format!("gap-verdict {}", tone_class(verdict.tone))>{assumption(footing)}{coded(&verdict.text)}</p> }.into_any();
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
        Link::Unknown => "?",
    }
}

fn joint(link: Link) -> AnyView {
    let class = match link {
        Link::Same => "gap-joint gap-same",
        Link::Closing => "gap-joint gap-closing",
        Link::Apart | Link::Unknown => "gap-joint gap-apart",
    };
    block(class, vec![sign("gap-sign", glyph(link)), text("visually-hidden", link.word())])
}

/// A status, bracketed under the two things that it speaks of.
fn brace(label: &str, hold: Option<Status>, status: &Status) -> AnyView {
    let words = std::iter::once(text("pic-note", label)).chain(hold.iter().chain([status]).map(badge));
    group("gap-brace", label, words.collect())
}
