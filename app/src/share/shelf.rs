//! The shelf (보관함): what a reset, an import or another tab took the place of, and what could not be read.

use leptos::prelude::*;
use sai_core::limits::SHELVED_RESETS;
use sai_lessons::saved::{Saved, Shelved};

use super::import::Import;
use super::{local_time, received, summary};
use crate::keep::{self, library};
use crate::route::Route;
use crate::state::{Confirm, DRAFT_KEY, use_session};
use crate::widgets::{button, download};

pub(super) fn shelf_box() -> AnyView {
    let (changed, trouble) = (Trigger::new(), RwSignal::new(None));
    let list = move || {
        changed.track();
        let entries = keep::with_vault(|vault| vault.shelf());
        if entries.is_empty() {
            return view! { <p class="empty">"보관함이 비어 있습니다."</p> }.into_any();
        }
        let rows: Vec<_> = entries.into_iter().map(|entry| untrack(|| row(entry, changed, trouble))).collect();
        view! { <ul class="stack">{rows}</ul> }.into_any()
    };
    let about = format!(
        "다른 작업에 밀려났거나 읽을 수 없었던 내용을 여기에 둡니다. 처음부터 다시 한 실습은 실습마다 최근 {SHELVED_RESETS}개까지 남습니다."
    );
    view! {
        <div class="stack">
            <p>{about}</p>
            {move || trouble.get().map(|why: String| view! { <p class="callout bad" role="alert">{why}</p> })}
            {list}
        </div>
    }
    .into_any()
}

fn row(entry: Shelved, changed: Trigger, trouble: RwSignal<Option<String>>) -> AnyView {
    let session = use_session();
    let entry = StoredValue::new(entry);
    let text = move || keep::with_vault(|vault| vault.shelved_text(&entry.read_value()));
    let saved = Saved::from_json(&text()).ok();
    let (place, route) = match entry.read_value().work_key() {
        Some(key) => place(key),
        None => (
            saved.as_ref().map_or_else(|| "학습 기록".to_owned(), |saved| format!("학습 기록({})", summary(saved))),
            Route::Home,
        ),
    };
    let person = saved.map(|saved| saved.learner.name).filter(|name| !name.is_empty()).map(|name| format!("{name} 님"));
    let (cause, time) = entry.with_value(|entry| (entry.cause.korean().to_owned(), local_time(entry.at_ms)));
    let about = person.into_iter().chain([cause]).collect::<Vec<_>>().join(" · ");
    let take_back = move || match Saved::from_json(&text()) {
        Ok(saved) => Import { saved, entry: Some(entry.get_value()), route: Some(route.clone()) }.begin(session),
        Err(why) => trouble.set(Some(why.to_string())),
    };
    let explanation = format!("{place} · {about} · {time}. 지우면 되살릴 수 없습니다.");
    let discard = move || {
        keep::with_vault(|vault| vault.discard(&entry.read_value()));
        changed.notify();
    };
    let ask =
        move || Confirm::new("보관함에서 지울까요?", explanation.clone()).danger("정말 지우기", discard).ask(session);
    view! {
        <li class="card shelf-entry">
            <p><b>{place}</b><br /><span class="muted">{about}<br />{time}</span></p>
            {button("small", "되살리기", take_back)}
            {button("small", "내려받기", move || download("sai-shelf.txt", &text()))}
            {button("small quiet", "지우기", ask)}
        </li>
    }
    .into_any()
}

/// What the learner calls the place that a key stands for, and the way there.
fn place(key: &str) -> (String, Route) {
    match key.split_once('/') {
        Some(("lesson", stage_key)) => match library::find_stage(stage_key) {
            Some((lesson, index)) => {
                let name = sai_lessons::teacher::stage_name(&lesson.entry, index, &lesson.stages[index].title);
                (name, Route::Lesson { id: lesson.entry.id, stage: Some(index + 1) })
            }
            None => (format!("열려 있지 않은 레슨 묶음의 실습({stage_key})"), Route::Map),
        },
        Some(_) => ("공유받은 실행".to_owned(), received::route_to_kept(key)),
        None if key == DRAFT_KEY => ("만들던 수업".to_owned(), Route::Author),
        None if key == "sandbox" => ("샌드박스".to_owned(), Route::Sandbox),
        None => ("열 수 없는 레슨에서 쓴 글".to_owned(), Route::Lesson { id: key.to_owned(), stage: None }),
    }
}
