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

/// Whether the file in the editor is the learner's own, and passes the test.
fn offered_for(test: fn(&File) -> bool) -> Memo<bool> {
    let (session, shelf): (_, Shelf) = (use_session(), expect_context());
    Memo::new(move |_| !session.previewing.get() && shelf.active.get().is_some_and(|file| test(&file)))
}

/// The dialog of a pane about the file that is in the editor when it opens.
fn pane_dialog(
    title: &'static str,
    open: RwSignal<bool>,
    pane: fn(Session, String, RwSignal<bool>) -> AnyView,
) -> AnyView {
    let (session, shelf): (_, Shelf) = (use_session(), expect_context());
    let body =
        move || untrack(|| pane(session, shelf.active.get().map(|file| file.name.clone()).unwrap_or_default(), open));
    view! { <div class="own-dialogs">{dialog(title, open, body)}</div> }.into_any()
}

/// It would give a lesson's answers away, so a lesson has it only by naming it, and after the prediction.
pub(crate) fn rehearse_button() -> AnyView {
    let (session, open, is_offered) = (use_session(), RwSignal::new(false), offered_for(may_hold_rollout));
    let is_named = move || session.panels.read().iter().any(|panel| panel == "rehearsal");
    let is_allowed = move || session.key.get() == SANDBOX || (is_named() && session.hold.read().is_none());
    let is_shown = Memo::new(move |_| is_offered.get() && is_allowed());
    let offer = move || is_shown.get().then(|| button("", "리허설", move || open.set(true)));
    (offer, pane_dialog("리허설", open, rehearsal::pane)).into_any()
}

pub(crate) fn dump_bar() -> AnyView {
    let (open, is_offered) = (RwSignal::new(false), offered_for(|file| file.role == Role::Dump));
    let bar = move || {
        view! {
            <div class="apply-bar">
                {button("primary", "무엇을 기다리는지 보기", move || open.set(true))}
                <span class="muted">"실제 클러스터의 덤프입니다."</span>
            </div>
        }
    };
    (move || is_offered.get().then(bar), pane_dialog("덤프 진단", open, diagnosis::pane)).into_any()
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
    (!lines.is_empty())
        .then(|| view! { <h4 class="caption">{heading}</h4> <ul class="own-notes muted">{items}</ul> })
        .into_any()
}
