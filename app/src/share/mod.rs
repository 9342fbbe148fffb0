//! Work on its way in and out: the 열기 box, links, export, and the shelf.

mod export;
mod import;
mod link;
mod open;
mod received;
mod shelf;

use leptos::prelude::*;
use sai_lessons::saved::Saved;

pub(crate) use self::open::{read_export, read_file, take_file, takes_own};
pub(crate) use self::received::shared;
use crate::keep::{Dialogs, use_kept};
use crate::widgets::{button, copy, copy_box, dialog};

/// For the top bar.
pub(crate) fn buttons() -> AnyView {
    let Dialogs { open, link, export, .. } = use_kept().dialogs;
    let opener = |(label, showing): (&str, RwSignal<bool>)| button("quiet", label, move || showing.set(true));
    [("열기", open), ("공유", link), ("내보내기", export)].map(opener).into_iter().collect_view().into_any()
}

/// Mounted apart from the buttons, whose menu may be folded away.
pub(crate) fn dialogs() -> AnyView {
    let Dialogs { open, link, export, shelf, .. } = use_kept().dialogs;
    vec![
        dialog("열기", open, open::open_box),
        dialog("공유", link, link::link_box),
        dialog("내보내기", export, export::export_box),
        dialog("보관함", shelf, shelf::shelf_box),
    ]
    .into_any()
}

/// Text with a button that copies it. A browser may refuse, so the text can always be selected too.
fn copyable(label: &str, action: &str, text: Signal<String>) -> AnyView {
    let said = RwSignal::new("");
    let press = move || {
        said.set(if copy(&text.get_untracked()) {
            "복사했습니다."
        } else {
            "위의 글을 누르고 Ctrl+C 키로 복사하세요."
        });
    };
    let label = label.to_owned();
    view! {
        {move || copy_box(&label, text.get())}
        <div class="row">{button("", action, press)}<span role="status" class="muted">{said}</span></div>
    }
    .into_any()
}

fn summary(saved: &Saved) -> String {
    let mut parts = vec![format!("마친 실습 {}개", saved.learner.progress.finished_count())];
    for (what, count) in [("저장된 작업", saved.work.len()), ("레슨 묶음", saved.learner.packs.len())] {
        parts.extend((count > 0).then(|| format!("{what} {count}개")));
    }
    parts.join(", ")
}

/// A time in the reader's own zone.
fn local_time(ms: u64) -> String {
    js_sys::Date::new(&(ms as f64).into()).to_locale_string("ko-KR", &wasm_bindgen::JsValue::UNDEFINED).into()
}
