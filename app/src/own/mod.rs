//! What the editor offers for files from work: a rehearsal of their Rollouts, and a diagnosis of a dump.

mod diagnosis;
mod rehearsal;

use leptos::prelude::*;
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_core::workbench::role::Role;
use sai_kinds::views::Rollout;

use crate::state::{File, Session, Shelf, Work, use_session};
use crate::widgets::{button, dialog};

const SANDBOX: &str = "sandbox";

fn may_hold_rollout(file: &File) -> bool {
    match file.role {
        Role::Manifest => file.documents.iter().flatten().any(|document| Rollout::cast(&document.value).is_some()),
        Role::Ingredient(_, Some(_)) => true,
        _ => false,
    }
}

pub(crate) fn offers() -> AnyView {
    let (session, shelf): (_, Shelf) = (use_session(), expect_context());
    let (rehearses, diagnoses) = (RwSignal::new(false), RwSignal::new(false));
    let active = move |test: fn(&File) -> bool| !session.previewing.get() && shelf.active.get().is_some_and(|file| test(&file));
    let is_dump = Memo::new(move |_| active(|file| file.role == Role::Dump));
    // In a lesson it would give the answers away.
    let can_rehearse = Memo::new(move |_| session.key.get() == SANDBOX && active(may_hold_rollout));
    let file = move || shelf.active.get_untracked().map(|file| file.name.clone()).unwrap_or_default();
    view! {
        <div class="apply-bar" hidden=move || !is_dump.get()>
            {move || is_dump.get().then(|| button("primary", "무엇을 기다리는지 보기", move || diagnoses.set(true)))}
            <span class="muted">"실제 클러스터의 덤프입니다. 그 상태에서 이어서 실행해 봅니다."</span>
        </div>
        <div class="apply-bar" hidden=move || !can_rehearse.get()>
            {move || can_rehearse.get().then(|| button("", "리허설", move || rehearses.set(true)))}
            <span class="muted">"나쁜 버전을 배포하면 걸러지는지 미리 해 봅니다."</span>
        </div>
        <div class="own-dialogs">
            {dialog("리허설", rehearses, move || untrack(|| rehearsal::pane(session, file(), rehearses)))}
            {dialog("덤프 진단", diagnoses, move || untrack(|| diagnosis::pane(session, &file(), diagnoses)))}
        </div>
    }
    .into_any()
}

/// Opens a run in the workbench, beside the learner's own.
fn show_button(session: Session, scenario: Scenario, open: RwSignal<bool>) -> AnyView {
    button("small", "보기", move || {
        open.set(false);
        session.preview(scenario.title.clone(), Work::new(Timeline::from_scenario(&scenario).0));
    })
}

fn notes(heading: &'static str, lines: &[String]) -> AnyView {
    let items = lines.iter().map(|line| view! { <li>{crate::widgets::coded(line)}</li> }).collect_view();
    (!lines.is_empty()).then(|| view! { <h4 class="caption">{heading}</h4> <ul class="own-notes muted">{items}</ul> }).into_any()
}
