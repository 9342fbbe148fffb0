//! Short messages: one that floats over the page, and one that only screen readers hear.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use crate::state::{Toast, use_session};
use crate::widgets::{Icon, button, icon_button};

const READING_MS: u32 = 7_000;
const DECIDING_MS: u32 = 30_000;

pub(super) fn toast() -> AnyView {
    let session = use_session();
    // Returning the timer keeps it alive until the next message replaces it.
    Effect::new(move |_: Option<Option<Timeout>>| {
        let lasts_ms = if session.toast.read().as_ref()?.undoes { DECIDING_MS } else { READING_MS };
        Some(Timeout::new(lasts_ms, move || session.toast.set(None)))
    });
    let floating = move |Toast { text, undoes }| {
        view! {
            <div class="toast">
                <span>{text}</span>
                {undoes.then(|| button("small", "되돌리기", move || session.undo()))}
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
