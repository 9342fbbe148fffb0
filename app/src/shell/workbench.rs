//! The three columns and their tabs.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::notices;
use crate::route::Route;
use crate::state::{Column, Session, Tab, use_session};
use crate::widgets::move_among_tabs;
use crate::{
    author, compare, course, editor, inspector, pictures, sandbox, share, terminal, timeline, transport, world,
};

pub(super) fn workbench() -> AnyView {
    let session = use_session();
    Effect::new(move || {
        // In each column the panel named first ends up in front. Where columns are shared, the lesson does.
        let panels = session.panels.get();
        session.layout.terminal_open.set(panels.is_empty());
        panels.iter().rev().for_each(|panel| session.reveal(panel));
        if !panels.is_empty() {
            session.show(Tab::Lesson);
        }
    });
    // The left pane opens the work, so it is built first and rebuilt whenever the address changes.
    let pane = move || {
        let route = session.route.get();
        untrack(|| match route {
            Route::Lesson { id, stage } => course::lesson(id, stage),
            Route::Shared(payload) => share::shared(payload),
            Route::Sandbox => sandbox::sandbox(),
            Route::Author => author::author(),
            Route::DrillRun { family, seed } => crate::drills::run(&family, seed),
            _ => ().into_any(),
        })
    };
    view! {
        <h1 class="visually-hidden">"사이: Argo 컨트롤러 시뮬레이터"</h1>
        <div class="column">
            {panel(Tab::Lesson, pane.into_any())}
            <div class="goal-pane">{course::goal()}</div>
        </div>
        <div class="column">
            {tabs(Column::Desk, "작업 패널")}
            {panel(Tab::Editor, (editor::editor(), terminal::terminal()).into_any())}
            {lazy_panel(Tab::Timeline, timeline::timeline)}
            {lazy_panel(Tab::World, world_form)}
        </div>
        <div class="column stage-column">
            <div class="gap-pane">{pictures::gap()}</div>
            {notices::notices()}
            {tabs(Column::Stage, "보기 패널")}
            {lazy_panel(Tab::Pictures, pictures_or_timetable)}
            {lazy_panel(Tab::Objects, inspector::inspector)}
            {lazy_panel(Tab::Compare, compare::compare)}
        </div>
        {transport::transport()}
    }
    .into_any()
}

fn pictures_or_timetable() -> AnyView {
    let session = use_session();
    let is_authoring = Memo::new(move |_| session.is_authoring());
    (move || untrack(if is_authoring.get() { author::timetable } else { pictures::pictures })).into_any()
}

/// A preview's world can be read, but takes nothing that would be lost with it.
fn world_form() -> AnyView {
    view! { <fieldset class="bare" disabled=use_session().previewing>{world::world()}</fieldset> }.into_any()
}

fn title(session: Session, tab: Tab) -> &'static str {
    match tab {
        Tab::Lesson if session.route.with(|route| matches!(route, Route::Lesson { .. })) => "레슨",
        Tab::Lesson => "안내",
        Tab::Editor => "편집기",
        Tab::Timeline => "타임라인",
        Tab::World => "환경",
        Tab::Pictures if session.is_authoring() => "시간표",
        Tab::Pictures => "그림",
        Tab::Objects => "오브젝트",
        Tab::Compare => "비교",
    }
}

fn tabs(place: Column, label: &'static str) -> AnyView {
    let session = use_session();
    let layout = session.layout;
    let tab_button = move |tab: Tab| {
        view! {
            <button
                role="tab"
                aria-controls=format!("panel-{}", tab.name())
                aria-selected=move || layout.shows(tab).to_string()
                tabindex=move || if layout.shows(tab) { "0" } else { "-1" }
                on:click=move |_| session.show(tab)
            >
                {move || title(session, tab)}
            </button>
        }
    };
    // A memo, so that the buttons outlive a change of tab and keep the keyboard's focus.
    let offered = Memo::new(move |_| {
        let size = layout.size.get();
        let is_offered = |tab: Tab| layout.shows(tab) || !tab.tool().is_some_and(|tool| session.hides(tool));
        Tab::ALL.into_iter().filter(|tab| size.place(*tab) == place && is_offered(*tab)).collect::<Vec<_>>()
    });
    (move || {
        let here: Vec<_> = offered.get().into_iter().map(tab_button).collect();
        (!here.is_empty()).then(|| {
            view! {
                <div class="tabs" role="tablist" aria-label=label on:keydown=|event: KeyboardEvent| move_among_tabs(&event)>
                    {here}
                </div>
            }
        })
    })
    .into_any()
}

fn panel(tab: Tab, body: AnyView) -> AnyView {
    let session = use_session();
    let has_tab = move || session.layout.size.get().place(tab) != Column::Lesson;
    let scrolls = !matches!(tab, Tab::Editor | Tab::Timeline | Tab::Objects);
    view! {
        <div
            class="panel"
            id=format!("panel-{}", tab.name())
            role=move || if has_tab() { "tabpanel" } else { "region" }
            aria-label=move || title(session, tab)
            tabindex=scrolls.then_some("0")
            hidden=move || !session.layout.shows(tab)
        >
            {body}
        </div>
    }
    .into_any()
}

/// A panel that exists only while it is on screen, so that a hidden one costs a step nothing.
fn lazy_panel(tab: Tab, body: fn() -> AnyView) -> AnyView {
    let layout = use_session().layout;
    let shown = Memo::new(move |_| layout.shows(tab));
    panel(tab, (move || shown.get().then(|| untrack(body))).into_any())
}
