//! File tabs, and the buttons that make, open, download and delete a file.

use std::sync::Arc;

use leptos::html::Input;
use leptos::prelude::*;
use sai_core::workbench::manifest::Standing;
use web_sys::{HtmlInputElement, KeyboardEvent, SubmitEvent};

use super::{standing_of, transfer};
use crate::dom::{bring_into_view, focus, when_drawn};
use crate::state::{File, Session, Shelf, Tab, use_session};
use crate::widgets::{Icon, button, copy_box, dialog, download, icon_button, move_among_tabs};

pub(super) fn file_bar() -> AnyView {
    let (session, shelf): (_, Shelf) = (use_session(), expect_context());
    let names = Memo::new(move |_| shelf.files.read().iter().map(|file| file.name.clone()).collect::<Vec<_>>());
    let active = Memo::new(move |_| shelf.active.get().map(|file| file.name.clone()));
    let differing = Memo::new(move |_| {
        let differs = |file: &Arc<File>| matches!(standing_of(session, file), Some(Standing::Differs(_)));
        shelf.files.get().into_iter().filter(differs).map(|file| file.name.clone()).collect::<Vec<_>>()
    });
    // A tab outlives a change of the active one, and so keeps the keyboard's focus.
    let tab = move |name: String| {
        let name = StoredValue::new(name);
        let is_active = move || active.get() == Some(name.get_value());
        view! {
            <button
                role="tab"
                title=name.get_value()
                class:unapplied=move || differing.read().contains(&name.read_value())
                aria-selected=move || is_active().to_string()
                tabindex=move || if is_active() { "0" } else { "-1" }
                on:click=move |_| session.open_file(&name.get_value())
            >
                <span>{name.get_value()}</span>
            </button>
        }
    };
    Effect::new(move || {
        names.track();
        active.track();
        differing.track();
        if session.layout.shows(Tab::Editor) {
            when_drawn(".file-tabs [aria-selected=true]", |tab| bring_into_view(&tab));
        }
    });
    let (naming, exporting) = (RwSignal::new(false), RwSignal::new(false));
    let picker = NodeRef::<Input>::new();
    let picked = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        transfer::open_files(session, input.files());
        input.set_value("");
    };
    let remove = move || {
        if let Some(file) = shelf.active.get_untracked() {
            session.remove_file(&file.name);
        }
    };
    view! {
        <div class="file-bar">
            <div class="file-tabs" role="tablist" aria-label="파일" on:keydown=|event: KeyboardEvent| move_among_tabs(&event)>
                <For each=move || names.get() key=String::clone children=tab />
            </div>
            {icon_button(Icon::Plus, "새 파일", move || {
                naming.set(true);
                focus("#new-file-name");
            })}
            {icon_button(Icon::Open, "파일 열기", move || picker.get_untracked().iter().for_each(|input| input.click()))}
            {icon_button(Icon::Download, "파일 내려받기", move || exporting.set(shelf.active.read_untracked().is_some()))}
            {icon_button(Icon::Trash, "파일 지우기", remove)}
            <input node_ref=picker id="file-picker" type="file" multiple hidden on:change=picked />
        </div>
        {dialog("새 파일", naming, move || new_file(session, naming))}
        {dialog("파일 내려받기", exporting, move || export(shelf))}
    }
    .into_any()
}

fn new_file(session: Session, open: RwSignal<bool>) -> AnyView {
    let name = RwSignal::new(session.free_name("new.yaml"));
    let refusal = RwSignal::new("");
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = name.get_untracked();
        let typed = typed.trim();
        let name = if typed.contains('.') { typed.to_owned() } else { format!("{typed}.yaml") };
        if typed.is_empty() {
            refusal.set("파일 이름을 적으세요.");
        } else if untrack(|| session.file_names()).contains(&name) {
            refusal.set("같은 이름의 파일이 이미 있습니다. 다른 이름을 적으세요.");
        } else {
            session.set_text(&name, String::new());
            session.open_file(&name);
            open.set(false);
            focus(".cm-content");
        }
    };
    view! {
        <form class="stack" on:submit=create>
            <label class="field">
                "파일 이름"
                <input id="new-file-name" class="code-input" maxlength="100" autocomplete="off" bind:value=name />
            </label>
            <p class="toned bad" role="alert">{refusal}</p>
            <div><button class="button primary">"만들기"</button></div>
        </form>
    }
    .into_any()
}

fn export(shelf: Shelf) -> AnyView {
    let Some(file) = shelf.active.get_untracked() else { return ().into_any() };
    let copy = copy_box("내려받기가 막혀 있으면 아래 내용을 복사하세요.", file.text.clone());
    let label = format!("{} 내려받기", file.name);
    view! {
        <div class="stack">
            <div>{button("primary", &label, move || download(&file.name, &file.text))}</div>
            {copy}
        </div>
    }
    .into_any()
}
