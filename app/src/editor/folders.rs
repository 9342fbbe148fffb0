//! Folders that are picked or dropped. web/editor/folders.ts walks them, and `workbench::folder` decides what comes in.

use js_sys::{Array, Promise};
use leptos::prelude::*;
use sai_core::limits;
use sai_core::workbench::folder::{self, Entry, SKIPPED};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DataTransfer, File, FileList};

use crate::dom::read_text;
use crate::state::Session;

#[wasm_bindgen(js_namespace = saiEditor)]
extern "C" {
    #[wasm_bindgen(js_name = pickedFolder)]
    fn picked_folder(files: &FileList, skipped: &Array) -> Array;
    #[wasm_bindgen(js_name = droppedFolders)]
    fn dropped_folders(data: &DataTransfer) -> Array;
    #[wasm_bindgen(js_name = walkFolder)]
    fn walk_folder(folder: &JsValue, skipped: &Array, most: usize) -> Promise;
}

fn skipped() -> Array {
    SKIPPED.into_iter().map(JsValue::from_str).collect()
}

pub(super) fn open_picked(session: Session, files: &FileList) {
    spawn_local(open(session, picked_folder(files, &skipped())));
}

/// Gives the names of the folders, which the browser also lists among the dropped files.
pub(super) fn open_dropped(session: Session, data: &DataTransfer) -> Vec<String> {
    let folders = dropped_folders(data);
    let names =
        folders.iter().filter_map(|folder| js_sys::Reflect::get(&folder, &"name".into()).ok()?.as_string()).collect();
    spawn_local(async move {
        for folder in folders {
            match JsFuture::from(walk_folder(&folder, &skipped(), limits::FOLDER_ENTRIES)).await {
                Ok(found) => open(session, found.unchecked_into()).await,
                Err(_) => session.say("브라우저가 이 폴더를 읽지 못했습니다. 폴더 열기 버튼으로 다시 여세요."),
            }
        }
    });
    names
}

async fn open(session: Session, found: Array) {
    if let Some(refusal) = folder::refusal_of_count(found.length() as usize) {
        return session.say(refusal);
    }
    let mut entries = Vec::new();
    for pair in found.iter().map(JsCast::unchecked_into::<Array>) {
        let text = match pair.get(1).dyn_into::<File>() {
            Ok(file) => read_text(&file).await.ok(),
            Err(_) => None,
        };
        entries.push(Entry { path: pair.get(0).as_string().unwrap_or_default(), text });
    }
    if session.replaying.get_untracked() {
        return session.say("실행을 재생하는 중이라 폴더를 열지 않았습니다. 끝난 뒤에 다시 여세요.");
    }
    session.end_preview();
    let own = untrack(|| session.file_names().into_iter().map(|name| (name.clone(), session.text_of(&name))).collect());
    match folder::open(entries, &own) {
        Ok(opened) => {
            let take_in = |(name, text): (String, String)| {
                Some(format!(" {name}: {}", session.take_in(&name, text).unwrap_or_else(Some)?))
            };
            let remarks: String = opened.files.into_iter().filter_map(take_in).collect();
            session.open_file(&opened.first);
            session.say(opened.message + &remarks);
        }
        Err(refusal) => session.say(refusal),
    }
}
