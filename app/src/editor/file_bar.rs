//! File tabs, and the buttons that make, open, download and delete a file.

use std::sync::Arc;

use leptos::html::Input;
use leptos::prelude::*;
use sai_core::workbench::manifest::Standing;
use sai_lessons::cues::Tool;
use web_sys::{HtmlInputElement, KeyboardEvent, SubmitEvent};

use super::file_list::file_list;
use super::{folders, standing_of, transfer};
use crate::dom::{bring_into_view, focus, when_drawn};
use crate::state::{File, Session, Shelf, Tab, use_session};
use crate::widgets::{Icon, button, copy_box, dialog, download, icon, icon_button, move_among_tabs};

/// With more files than this, only the last few that were open have tabs.
const MOST_TABS: usize = 8;
const RECENT_TABS: usize = 3;

pub(super) fn file_bar() -> AnyView {
    let (session, shelf): (_, Shelf) = (use_session(), expect_context());
    let names = Memo::new(move |_| shelf.files.read().iter().map(|file| file.name.clone()).collect::<Vec<_>>());
    let active = Memo::new(move |_| shelf.active.get().map(|file| file.name.clone()));
    let differing = Memo::new(move |_| {
        let differs = |file: &Arc<File>| matches!(standing_of(session, file), Some(Standing::Differs(_)));
        shelf.files.get().into_iter().filter(differs).map(|file| file.name.clone()).collect::<Vec<_>>()
    });
    let is_crowded = Memo::new(move |_| names.read().len() > MOST_TABS);
    let recent = Memo::new(move |earlier: Option<&Vec<String>>| {
        let mut recent = earlier.cloned().unwrap_or_default();
        recent.retain(|name| names.read().contains(name));
        recent.extend(active.get().filter(|name| !recent.contains(name)));
        recent.split_off(recent.len().saturating_sub(RECENT_TABS))
    });
    let tabs = move || if is_crowded.get() { recent.get() } else { names.get() };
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
                <span>{move || if is_crowded.get() { shortened(&name.read_value()) } else { name.get_value() }}</span>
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
    let (naming, exporting, listing) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(false));
    let (picker, folder_picker) = (NodeRef::<Input>::new(), NodeRef::<Input>::new());
    folder_picker.on_load(|input| input.set_webkitdirectory(true));
    let picked_folder = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        input.files().iter().for_each(|files| folders::open_picked(session, files));
        input.set_value("");
    };
    let list_all = move |_| {
        listing.set(true);
        focus("#file-search");
    };
    let picked = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        transfer::open_files(session, transfer::files_of(input.files()));
        input.set_value("");
    };
    let remove = move || {
        if let Some(file) = shelf.active.get_untracked() {
            session.remove_file(&file.name);
        }
    };
    view! {
        <div class="file-bar" class:tabs-only=move || session.hides(Tool::Files)>
            <button type="button" class="all-files" aria-haspopup="dialog" hidden=move || !is_crowded.get() on:click=list_all>
                {move || format!("파일 {}개", names.read().len())}
                {icon(Icon::Fold)}
            </button>
            <div class="file-tabs" role="tablist" aria-label="파일" on:keydown=|event: KeyboardEvent| move_among_tabs(&event)>
                <For each=tabs key=String::clone children=tab />
            </div>
            {icon_button(Icon::Plus, "새 파일", move || {
                naming.set(true);
                focus("#new-file-name");
            })}
            {icon_button(Icon::File, "파일 열기", move || picker.get_untracked().iter().for_each(|input| input.click()))}
            {icon_button(Icon::Open, "폴더 열기", move || folder_picker.get_untracked().iter().for_each(|input| input.click()))}
            {icon_button(Icon::Download, "파일 내려받기", move || exporting.set(shelf.active.read_untracked().is_some()))}
            {icon_button(Icon::Trash, "파일 지우기", remove)}
            <input node_ref=picker id="file-picker" type="file" multiple hidden on:change=picked />
            <input node_ref=folder_picker id="folder-picker" type="file" hidden on:change=picked_folder />
        </div>
        {dialog("모든 파일", listing, move || file_list(session, names.get_untracked(), differing.get_untracked(), listing))}
        {dialog("새 파일", naming, move || new_file(session, naming))}
        {dialog("파일 내려받기", exporting, move || export(shelf))}
    }
    .into_any()
}

/// The file with the folder that it lies in.
fn shortened(name: &str) -> String {
    name.rmatch_indices('/').nth(1).map_or(name, |(at, _)| &name[at + 1..]).to_owned()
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
