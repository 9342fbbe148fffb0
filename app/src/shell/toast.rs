//! Short messages: one that floats over the page, and one that only screen readers hear.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use crate::state::{Toast, use_session};
use crate::widgets::{Icon, button, icon_button};

const READING_MS: u32 = 6_000;

pub(super) fn toast() -> AnyView {
    let session = use_session();
    // Returning the timer keeps it alive until the next message replaces it. An offer to undo waits for an answer.
    Effect::new(move |_: Option<Option<Timeout>>| {
        let passing = session.toast.with(|toast| toast.as_ref().is_some_and(|toast| !toast.undoes));
        passing.then(|| Timeout::new(READING_MS, move || session.toast.set(None)))
    });
    let floating = move |Toast { text, undoes }| {
        view! {
            <div class="toast">
                <span>{text}</span>
                {undoes.then(|| button("small", "되돌리기", move || session.undo_restart()))}
                {icon_button(Icon::Close, "알림 닫기", move || session.toast.set(None))}
            </div>
        }
    };
    view! {
        <div role="status" aria-label="알림">{move || session.toast.get().map(floating)}</div>
        <div role="status" aria-label="실행 결과" class="visually-hidden">{session.announcement}</div>
    }
    .into_any()
}
