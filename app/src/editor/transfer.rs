//! Files that come from outside: picked, dropped or pasted. None ever replaces one of the learner's.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use sai_core::limits;
use sai_lang::text::{Undecodable, decode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DragEvent, Event, File, FileList};

use crate::dom::read_text;
use crate::keep::use_kept;
use crate::route::Route;
use crate::share;
use crate::state::{Session, use_session};

/// Who gets a file that is dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taker {
    Editor,
    OpenBox,
    /// The class table, or nobody.
    Other,
}

impl Taker {
    fn now(session: Session) -> Self {
        let in_dialog = matches!(document().query_selector("dialog[open]"), Ok(Some(_)));
        match session.route.get_untracked() {
            _ if use_kept().dialogs.open.get_untracked() => Self::OpenBox,
            route if in_dialog || route == Route::Teacher => Self::Other,
            route if route.has_workbench() => Self::Editor,
            _ => Self::OpenBox,
        }
    }
}

pub(crate) fn drop_zone() -> AnyView {
    let session = use_session();
    let hovering = RwSignal::new(false);
    let listen = |name: &'static str, handle: fn(Session, RwSignal<bool>, Taker, &Event)| {
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), name, options, move |event| {
            handle(session, hovering, Taker::now(session), event);
        })
        .forget();
    };
    listen("dragover", |_, hovering, taker, event| {
        let data = event.unchecked_ref::<DragEvent>().data_transfer();
        if data.is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            hovering.set(taker == Taker::Editor);
        }
    });
    listen("dragleave", |_, hovering, _, _| hovering.set(false));
    listen("drop", |session, hovering, taker, event| {
        hovering.set(false);
        let Some(data) = event.unchecked_ref::<DragEvent>().data_transfer() else { return };
        let mut files = files_of(data.files());
        let Some(first) = files.first().cloned() else { return };
        // The browser would show the file in place of the page.
        event.prevent_default();
        match taker {
            Taker::Editor => {
                let folders = super::folders::open_dropped(session, &data);
                files.retain(|file| !folders.contains(&file.name()));
                open_files(session, files);
            }
            Taker::OpenBox => share::take_file(first),
            Taker::Other => {}
        }
    });
    listen("paste", |session, _, taker, event| {
        if taker == Taker::Editor {
            paste(session, event.unchecked_ref());
        }
    });
    view! { <div class="drop-cover" hidden=move || !hovering.get()>"놓으면 새 탭에 열립니다"</div> }.into_any()
}

/// A manifest, or a piece of one, pasted outside every field becomes a file.
fn paste(session: Session, event: &ClipboardEvent) {
    let Some(data) = event.clipboard_data() else { return };
    let text = data.get_data("text/plain").unwrap_or_default();
    let in_field = document().active_element().is_some_and(|element| element.matches("input, textarea") == Ok(true));
    // Word and Excel put a picture of the text beside it.
    let is_picture = |file: &File| file.type_().starts_with("image/");
    let is_text = !text.is_empty() && files_of(data.files()).iter().all(is_picture);
    if !is_text && open_files(session, files_of(data.files())) {
        event.prevent_default();
    } else if !in_field
        && !event.default_prevented()
        && !share::takes_own("붙여 넣은 글", &text)
        && (text.contains("kind") || sai_core::api::fragment::problem(&text).is_some())
    {
        add(session, "pasted.yaml", decode(text.as_bytes()));
    }
}

pub(super) fn files_of(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

/// Whether there were any.
pub(super) fn open_files(session: Session, files: Vec<File>) -> bool {
    let has_any = !files.is_empty();
    spawn_local(async move {
        for file in files.into_iter().take(limits::MAX_FILES) {
            // An export may be far larger than a manifest.
            if !share::read_file(&file).await.is_ok_and(|text| share::takes_own(&file.name(), &text)) {
                add(session, &file.name(), read_text(&file).await);
            }
        }
    });
    has_any
}

fn add(session: Session, wanted: &str, text: Result<String, Undecodable>) {
    match text {
        Ok(_) if session.replaying.get_untracked() => {
            session.say(format!("실행을 재생하는 중이라 {wanted} 파일을 열지 않았습니다. 끝난 뒤에 다시 여세요."));
        }
        Ok(text) => {
            let name = session.free_name(wanted);
            match session.take_in(&name, text) {
                Ok(remark) => {
                    session.open_file(&name);
                    session.say(format!("{name} 파일을 열었습니다. {}", remark.unwrap_or_default()).trim_end());
                }
                Err(why) => session.say(format!("{wanted}: {why}")),
            }
        }
        Err(cause) => session.say(format!("{wanted} 파일을 열지 못했습니다. {cause}")),
    }
}
