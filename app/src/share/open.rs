//! The 열기 box: a stage code, a link from any copy of Sai, or exported work as text or as a file.

use leptos::ev::{Event, KeyboardEvent};
use leptos::prelude::*;
use sai_core::limits::EXPORT_BYTES;
use sai_lessons::Pack;
use sai_lessons::link::{self, Pasted};
use sai_lessons::saved::{Saved, Unreadable};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, HtmlInputElement};

use super::export::summary;
use super::local_time;
use crate::keep;
use crate::route::Route;
use crate::state::use_session;
use crate::widgets::button;

const UNKNOWN: &str = "알 수 없는 코드입니다. 12-2 같은 실습 코드나 사이의 링크, 내보낸 글을 넣으세요.";

/// What the box holds until the learner agrees or tries again.
#[derive(Clone)]
enum Found {
    Export(Saved),
    Trouble(String),
}

impl From<Result<Saved, Unreadable>> for Found {
    fn from(read: Result<Saved, Unreadable>) -> Self {
        read.map_or_else(|why| Self::Trouble(why.to_string()), Self::Export)
    }
}

pub(super) fn open_box(showing: RwSignal<bool>) -> AnyView {
    let (typed, found) = (RwSignal::new(String::new()), RwSignal::new(None));
    let submit = move || match typed.with_untracked(|text| interpret(text)) {
        Ok(route) => {
            showing.set(false);
            route.go();
        }
        Err(other) => found.set(Some(*other)),
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            event.prevent_default();
            submit();
        }
    };
    let on_file = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            spawn_local(async move { drop(found.try_set(Some(read_file(file).await))) });
        }
    };
    let outcome = move || {
        found.get().map(|found| match found {
            Found::Trouble(why) => view! { <p class="callout bad" role="alert">{why}</p> }.into_any(),
            Found::Export(saved) => offer(saved, showing),
        })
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
            <label class="field">
                <span class="caption">"또는 내보낸 파일"</span>
                <input type="file" on:change=on_file />
            </label>
            <div aria-live="polite">{outcome}</div>
        </div>
    }
    .into_any()
}

/// Where the text leads, or else what to show for it.
fn interpret(text: &str) -> Result<Route, Box<Found>> {
    let trouble = |why: String| Box::new(Found::Trouble(why));
    match Pasted::sort(text) {
        Pasted::Export => Err(Box::new(Saved::from_export(text.as_bytes()).into())),
        Pasted::Fragment(fragment) => match Route::parse(&fragment) {
            Route::Shared(payload) => {
                link::read(&payload).map(|_| Route::Shared(payload)).map_err(|why| trouble(why.to_string()))
            }
            route => Ok(route),
        },
        Pasted::Other(code) => {
            let (id, stage) = Pack::built_in().stage_code(&code).ok_or_else(|| trouble(UNKNOWN.to_owned()))?;
            Ok(Route::Lesson { id, stage: Some(stage + 1) })
        }
    }
}

async fn read_file(file: File) -> Found {
    if file.size() > EXPORT_BYTES as f64 {
        return Err(Unreadable::TooLarge { limit_bytes: EXPORT_BYTES }).into();
    }
    match JsFuture::from(file.array_buffer()).await {
        Ok(buffer) => Saved::from_export(&js_sys::Uint8Array::new(&buffer).to_vec()).into(),
        Err(_) => Found::Trouble("파일을 읽지 못했습니다. 파일이 그 자리에 있는지 확인하고 다시 고르세요.".to_owned()),
    }
}

fn offer(saved: Saved, showing: RwSignal<bool>) -> AnyView {
    let session = use_session();
    let name = if saved.learner.name.is_empty() { "이름 없음".to_owned() } else { saved.learner.name.clone() };
    let about = saved.saved_at_ms.map(local_time).into_iter().chain([summary(&saved)]).collect::<Vec<_>>().join(" · ");
    let import = move || {
        keep::replace_saved(session, |vault| vault.import(&saved));
        session.say("가져왔습니다.");
        showing.set(false);
    };
    view! {
        <div class="callout info stack">
            <p><b>{name}</b><br />{about}</p>
            <p>"진도는 지금의 진도에 합칩니다. 같은 실습에서 하던 작업은 보관함으로 옮깁니다."</p>
            <div>{button("primary", "가져오기", import)}</div>
        </div>
    }
    .into_any()
}
