//! The shelf (보관함): what a reset, an import or another tab took the place of, and what could not be read.

use leptos::prelude::*;
use sai_lessons::Pack;
use sai_lessons::saved::Shelved;

use super::local_time;
use crate::keep::{self, use_kept};
use crate::route::Route;
use crate::state::use_session;
use crate::widgets::{button, download};

pub(super) fn shelf_box() -> AnyView {
    let (changed, trouble) = (Trigger::new(), RwSignal::new(None));
    let list = move || {
        changed.track();
        let entries = keep::with_vault(|vault| vault.shelf());
        if entries.is_empty() {
            return view! { <p class="empty">"보관함이 비어 있습니다."</p> }.into_any();
        }
        let rows: Vec<_> = entries.into_iter().map(|entry| row(entry, changed, trouble)).collect();
        view! { <ul class="stack">{rows}</ul> }.into_any()
    };
    view! {
        <div class="stack">
            <p>"다른 작업에 밀려났거나 읽을 수 없었던 내용을 지우지 않고 여기에 둡니다."</p>
            {move || trouble.get().map(|why: String| view! { <p class="callout bad" role="alert">{why}</p> })}
            {list}
        </div>
    }
    .into_any()
}

fn row(entry: Shelved, changed: Trigger, trouble: RwSignal<Option<String>>) -> AnyView {
    let session = use_session();
    let (place, route) = place(entry.work_key());
    let (title, about) = (entry.cause.korean(), format!("{place} · {}", local_time(entry.at_ms)));
    let entry = StoredValue::new(entry);
    let take_back = move || match keep::replace_saved(session, |vault| vault.take_back(&entry.read_value())) {
        Ok(()) => {
            route.iter().for_each(Route::go);
            session.say("되살렸습니다.");
            use_kept().dialogs.shelf.set(false);
        }
        Err(why) => trouble.set(Some(why.to_string())),
    };
    let save = move || download("sai-shelf.txt", &keep::with_vault(|vault| vault.shelved_text(&entry.read_value())));
    // The one thing here that cannot be undone, so it takes two presses.
    let asked = RwSignal::new(false);
    let discard = move || {
        if asked.get_untracked() {
            keep::with_vault(|vault| vault.discard(&entry.read_value()));
            changed.notify();
        } else {
            asked.set(true);
        }
    };
    view! {
        <li class="card shelf-entry">
            <p><b>{title}</b><br /><span class="muted">{about}</span></p>
            {button("small", "되살리기", take_back)}
            {button("small", "내려받기", save)}
            <button class="button small quiet" on:click=move |_| discard()>
                {move || if asked.get() { "정말 지우기" } else { "지우기" }}
            </button>
        </li>
    }
    .into_any()
}

/// What the learner calls the place that a key stands for, and the way there.
fn place(key: Option<&str>) -> (String, Option<Route>) {
    let parts: Vec<&str> = key.iter().flat_map(|key| key.split('/')).collect();
    match parts[..] {
        [] => ("학습 기록".to_owned(), None),
        ["sandbox"] => ("샌드박스".to_owned(), Some(Route::Sandbox)),
        ["lesson", id, stage_id] => {
            let lesson = Pack::built_in().lesson(id).ok();
            let stage = lesson.iter().flat_map(|lesson| &lesson.stages).position(|stage| stage.id == stage_id);
            let title = lesson.map_or_else(|| id.to_owned(), |lesson| lesson.entry.title);
            (title, Some(Route::Lesson { id: id.to_owned(), stage: stage.map(|index| index + 1) }))
        }
        _ => ("공유받은 실행".to_owned(), None),
    }
}
