//! A live object's YAML, with its last change marked and a "왜?" on every field.

use std::sync::Arc;

use leptos::prelude::*;
use sai_core::korean::Korean;
use sai_core::patch::Effect as Written;
use sai_core::store::Store;
use sai_core::timeline::Timeline;
use sai_core::view::Footing;
use sai_core::workbench::history;
use sai_core::workbench::listing::{self, Line};
use sai_kinds::ObjectRef;
use sai_lang::json::{Json, path_covers};

use crate::pictures::parts::{assumption, badge, block};
use crate::state::{Session, use_session};
use crate::widgets::{Windowed, choice, coded};

/// What people come to look at comes first, and the many pods last.
const FIRST_KINDS: [&str; 4] = ["Rollout", "Workflow", "Application", "AnalysisRun"];
const MOST_LISTED: usize = 300;

#[derive(Clone, Default, PartialEq)]
struct Sheet {
    /// Each line, and whether the last change wrote it.
    lines: Vec<(Line, bool)>,
    last_change: String,
}

pub(crate) fn inspector() -> AnyView {
    let session = use_session();
    let objects = Memo::new(move |_| {
        let mut objects = session.cluster(|cluster| listed(&cluster.store));
        let unlisted = session.inspected.get().filter(|chosen| !objects.contains(chosen));
        objects.extend(unlisted);
        objects
    });
    let chosen = Memo::new(move |_| session.inspected.get().or_else(|| objects.read().first().cloned()));
    // Listing a large object is the costly part, so it waits for a step that writes this one.
    let version = Memo::new(move |_| {
        let object = chosen.get()?;
        let written = session.read(|timeline| {
            (timeline.branch_index(), history::last_change(timeline.past(), &object).map(|(step, _)| step.index))
        });
        Some((object, written, session.opened.get()))
    });
    let wanted = RwSignal::new(String::new());
    let sheet = Memo::new(move |_| {
        let Some((object, ..)) = version.get() else { return Sheet::default() };
        session.peek(|timeline| sheet(timeline, &object, &wanted.read()))
    });
    let footing = Memo::new(move |_| {
        let of = |object| session.cluster(|cluster| Some(Footing::of(cluster, cluster.store.get(&object)?)));
        chosen.get().and_then(of).unwrap_or_default()
    });
    let picker = move || {
        let (objects, chosen) = (objects.get(), chosen.get()?);
        let labels = objects.iter().map(label).collect();
        let place = objects.iter().position(|object| *object == chosen).unwrap_or_default();
        Some(choice(
            "오브젝트",
            labels,
            place,
            Box::new(move |index| session.inspected.set(objects.get(index).cloned())),
        ))
    };
    let row = move |index: usize| match (sheet.read().lines.get(index), chosen.get()) {
        (Some((line, is_changed)), Some(object)) => line_view(session, object, line.clone(), *is_changed),
        _ => ().into_any(),
    };
    // Only for another object or search: scrolling under a reader at every step would lose their place.
    let follow = Signal::derive(move || {
        chosen.track();
        wanted.track();
        Some(sheet.read_untracked().lines.iter().position(|(_, is_changed)| *is_changed).unwrap_or_default())
    });
    let count = Signal::derive(move || sheet.read().lines.len());
    let yaml =
        Windowed { class: "live-yaml", label: "오브젝트의 YAML", row_rem: 1.5, count, follow, row: Arc::new(row) };
    let absence = move || match chosen.get() {
        Some(_) if !wanted.read().trim().is_empty() => "찾는 필드가 없습니다.".to_owned(),
        Some(object) => format!("이 시점에는 {object} 오브젝트가 없습니다."),
        None => "클러스터가 비어 있습니다. 파일을 적용해 보세요.".to_owned(),
    };
    view! {
        <div class="toolbar" hidden=move || chosen.read().is_none()>
            {picker}
            <input type="search" aria-label="필드 찾기" placeholder="필드 찾기" on:input=move |event| wanted.set(event_target_value(&event)) />
        </div>
        {move || footing_view(&footing.read())}
        <p class="last-change">{move || sheet.read().last_change.clone()}</p>
        <p class="empty" hidden=move || count.get() != 0>{absence}</p>
        {yaml.view()}
    }
    .into_any()
}

/// What the YAML cannot show: that the object holds still, or that its status rests on an assumption.
fn footing_view(footing: &Footing) -> AnyView {
    let row = |mark, words: &String| block("inspector-footing", vec![mark, block("", vec![coded(words)])]);
    let question = footing.hold().zip(footing.questions.first()).map(|(hold, words)| row(badge(&hold), words));
    let basis = footing.assumptions.first().map(|words| row(assumption(footing), words));
    (question, basis).into_any()
}

fn listed(store: &Store) -> Vec<ObjectRef> {
    let others = store.all().filter(|object| object.kind() != "Pod" && !FIRST_KINDS.contains(&object.kind()));
    let ordered = FIRST_KINDS.iter().flat_map(|kind| store.of_kind(kind)).chain(others).chain(store.of_kind("Pod"));
    ordered.take(MOST_LISTED).map(|object| ObjectRef::of(object)).collect()
}

fn label(object: &ObjectRef) -> String {
    match object.namespace.as_str() {
        "" | "default" => object.to_string(),
        namespace => format!("{object} ({namespace})"),
    }
}

fn sheet(timeline: &Timeline, object: &ObjectRef, wanted: &str) -> Sheet {
    let lines = timeline.cluster().store.get(object).map(|live| listing::lines(live)).unwrap_or_default();
    let Some((step, patches)) = history::last_change(timeline.past(), object) else { return Sheet::default() };
    let changes: Vec<_> =
        patches.iter().flat_map(|patch| patch.changes()).filter(|change| !change.to.is_null()).collect();
    let mark = |line: Line| {
        let is_changed = changes.iter().any(|change| path_covers(&change.path, &line.path));
        (line, is_changed)
    };
    let verb = match patches.last().map(|patch| &patch.effect) {
        Some(Written::Created) => "만듦",
        Some(Written::Removed) => "지움",
        _ => "● 마지막 변경",
    };
    Sheet {
        lines: listing::matching(lines, wanted).into_iter().map(mark).collect(),
        last_change: format!("{verb}: {} {}", step.time.clock(), step.actor.korean()),
    }
}

fn line_view(session: Session, object: ObjectRef, line: Line, is_changed: bool) -> AnyView {
    let Line { path, lead, key, value, .. } = line;
    let name = format!("왜? {path}{}", if is_changed { " (방금 바뀜)" } else { "" });
    let ask = move |_| {
        session.inspected.set(Some(object.clone()));
        session.why(object.clone(), &path);
    };
    view! {
        <div class="yaml-line" class:changed=is_changed>
            <button tabindex="-1" aria-label=name on:click=ask>"왜?"</button>
            <code>{lead} <span class="code-key">{key}</span> {value}</code>
        </div>
    }
    .into_any()
}
