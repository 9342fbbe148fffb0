//! The 열기 box: a stage code, a link from any copy of Sai, exported work or a pack, as text or as a file.

use leptos::ev::{Event, KeyboardEvent};
use leptos::prelude::*;
use sai_core::limits::EXPORT_BYTES;
use sai_lang::text::{Undecodable, decode_within};
use sai_lessons::link::{self, Pasted};
use sai_lessons::saved::{Saved, Unreadable, Vault};
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, HtmlInputElement};

use super::import::Import;
use super::{local_time, summary};
use crate::course;
use crate::keep::{self, Found, library, use_kept};
use crate::route::Route;
use crate::state::use_session;
use crate::widgets::button;

const UNKNOWN_CODE: &str = "알 수 없는 코드입니다. 12-2 같은 실습 코드나 사이의 링크, 내보낸 글을 넣으세요.";
const UNKNOWN_FILE: &str = "사이에서 내보낸 내용이 아닙니다. 내보낸 파일이나 링크가 든 텍스트 파일, 레슨 묶음을 고르세요. \
    매니페스트는 편집기에 끌어다 놓으면 열립니다.";

pub(super) fn open_box() -> AnyView {
    let (typed, found) = (RwSignal::new(String::new()), use_kept().dialogs.found);
    on_cleanup(move || found.set(Vec::new()));
    let submit = move || take_text("붙여 넣은 글", &typed.get_untracked(), UNKNOWN_CODE);
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            event.prevent_default();
            submit();
        }
    };
    let on_file = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        input.files().and_then(|files| files.get(0)).into_iter().for_each(take_file);
        // The same file can then be chosen again.
        input.set_value("");
    };
    let outcome = |found: Result<Saved, String>| match found {
        Ok(saved) => offer(saved),
        Err(why) => view! { <p class="callout bad" role="alert">{why}</p> }.into_any(),
    };
    view! {
        <div class="stack">
            <label class="field">
                <span class="caption">"실습 코드, 링크, 내보낸 글"</span>
                <textarea
                    class="code-input"
                    rows="3"
                    autofocus
                    spellcheck="false"
                    placeholder="예: 12-2"
                    on:input=move |event| typed.set(event_target_value(&event))
                    on:keydown=on_key
                />
            </label>
            <div class="row">{button("primary", "열기", submit)}</div>
            <label class="open-drop">
                <span>"내보낸 파일, 링크가 든 파일, 레슨 묶음을 여기에 끌어다 놓아도 됩니다."</span>
                <span class="button">"파일 고르기"</span>
                <input type="file" class="visually-hidden" on:change=on_file />
            </label>
            <div class="stack" aria-live="polite">{move || found.get().into_iter().map(outcome).collect_view()}</div>
        </div>
    }
    .into_any()
}

pub(crate) fn take_file(file: File) {
    spawn_local(async move {
        match read_file(&file).await {
            Ok(text) => take_text(&file.name(), &text, UNKNOWN_FILE),
            Err(why) => show(vec![Err(why)]),
        }
    });
}

/// Takes what Sai itself wrote, which is no file for the editor, and says whether it was that.
pub(crate) fn takes_own(name: &str, text: &str) -> bool {
    let is_own = Pasted::sort(text).is_saved_by_sai(name);
    if is_own {
        take_text(name, text, UNKNOWN_FILE);
    }
    is_own
}

pub(crate) async fn read_file(file: &File) -> Result<String, String> {
    decode_within(&read_export(file).await?, EXPORT_BYTES)
        .map_err(|why| if why == Undecodable::TooLarge { too_large() } else { why.to_string() })
}

pub(crate) async fn read_export(file: &File) -> Result<Vec<u8>, String> {
    if file.size() > EXPORT_BYTES as f64 {
        return Err(too_large());
    }
    let unread = || "파일을 읽지 못했습니다. 폴더라면 그 안의 파일을 고르세요.".to_owned();
    crate::dom::read_bytes(file, EXPORT_BYTES).await.ok_or_else(unread)
}

fn too_large() -> String {
    Unreadable::TooLarge { limit_bytes: EXPORT_BYTES }.to_string()
}

/// Goes where the text leads, or else shows what it holds.
fn take_text(name: &str, text: &str, unknown: &str) {
    let route = match Pasted::sort(text) {
        Pasted::Export => {
            return show(Saved::all_in(text).into_iter().map(|saved| saved.map_err(|why| why.to_string())).collect());
        }
        Pasted::Pack => {
            course::open_pack_on_map(name, text);
            Ok(Route::Map)
        }
        Pasted::Fragment(fragment) => match Route::parse(&fragment) {
            Route::Shared(payload) => {
                link::read(&payload).map(|_| Route::Shared(payload)).map_err(|why| why.to_string())
            }
            Route::Unknown(_) => Err(unknown.to_owned()),
            route => Ok(route),
        },
        Pasted::Other(code) => link::stage_of_code(&code, untrack(library::packs).iter().map(|pack| &**pack))
            .map(|(id, stage)| Route::Lesson { id, stage: Some(stage + 1) })
            .ok_or_else(|| unknown.to_owned()),
    };
    match route {
        Ok(route) => {
            use_kept().dialogs.open.set(false);
            route.go();
        }
        Err(why) => show(vec![Err(why)]),
    }
}

fn show(found: Found) {
    let dialogs = use_kept().dialogs;
    dialogs.found.set(found);
    // Setting it again would build the box anew, without what was typed.
    if !dialogs.open.get_untracked() {
        dialogs.open.set(true);
    }
}

fn offer(saved: Saved) -> AnyView {
    let session = use_session();
    let name = if saved.learner.name.is_empty() { "이름 없음".to_owned() } else { saved.learner.name.clone() };
    let about = saved.saved_at_ms.map(local_time).into_iter().chain([summary(&saved)]).collect::<Vec<_>>().join(" · ");
    let here = keep::with_vault(Vault::learner);
    let effect = match here.may_be_another(&saved.learner) {
        true => "지금의 기록과 다른 사람의 것일 수 있어서, 바꿀지 합칠지 한 번 더 묻습니다.",
        false => "진도는 지금의 진도에 합칩니다. 같은 곳에서 하던 작업은 보관함에 남습니다.",
    };
    let packs =
        here.differs_in_a_pack(&saved.learner).then_some(" 버전이 다른 레슨 묶음은 지금 열려 있는 것을 그대로 씁니다.");
    let import = Import { saved, entry: None, route: None };
    view! {
        <div class="callout info stack">
            <p><b>{name}</b><br />{about}</p>
            <p>{effect}{packs}</p>
            <div>{button("primary", "가져오기", move || import.clone().begin(session))}</div>
        </div>
    }
    .into_any()
}
