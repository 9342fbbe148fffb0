//! Single-key shortcuts. They match the physical key, so they work in Hangul mode too.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use crate::dom::focus;
use crate::route::Route;
use crate::state::{Session, Tab};

pub(super) struct Shortcut {
    code: &'static str,
    pub(super) label: &'static str,
    pub(super) meaning: &'static str,
    act: fn(Session),
}

pub(super) const SHORTCUTS: [Shortcut; 8] = [
    Shortcut { code: "Period", label: ".", meaning: "조정 한 번", act: Session::step_once },
    Shortcut { code: "Comma", label: ",", meaning: "한 번 되감기", act: Session::step_back },
    Shortcut { code: "KeyN", label: "N", meaning: "다음 변화", act: Session::next_change },
    Shortcut { code: "KeyP", label: "P", meaning: "재생, 멈춤", act: Session::toggle_play },
    Shortcut {
        code: "KeyS", label: "S", meaning: "끝까지 (더 바뀔 것이 없을 때까지)", act: Session::settle
    },
    Shortcut { code: "KeyB", label: "B", meaning: "멈춘 곳으로 되감기", act: Session::back_to_stop },
    Shortcut {
        code: "KeyE", label: "E", meaning: "편집기로 가기", act: |session| type_in(session, ".cm-content")
    },
    Shortcut {
        code: "KeyT",
        label: "T",
        meaning: "터미널로 가기",
        act: |session| type_in(session, ".terminal-line textarea"),
    },
];

/// People who dictate set off single keys by accident, so these can be switched off.
#[derive(Clone, Copy)]
struct Enabled(RwSignal<bool>);

pub(super) fn install(session: Session, help_open: RwSignal<bool>) {
    let enabled = RwSignal::new(true);
    provide_context(Enabled(enabled));
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", options, move |event| {
        let event: &KeyboardEvent = event.unchecked_ref();
        if !enabled.get_untracked() || event.ctrl_key() || event.meta_key() || event.alt_key() || is_typing(event) {
            return;
        }
        let code = event.code();
        if event.shift_key() && code == "Slash" {
            help_open.set(true);
        } else if let Some(shortcut) = SHORTCUTS.iter().find(|shortcut| shortcut.code == code)
            && !session.replaying.get_untracked()
            && !untrack(|| session.is_authoring())
            && session.route.with_untracked(Route::has_workbench)
        {
            event.prevent_default();
            (shortcut.act)(session);
        }
    })
    .forget();
}

pub(super) fn switch() -> AnyView {
    let Enabled(enabled) = expect_context();
    view! {
        <label class="row">
            <input type="checkbox" prop:checked=enabled on:change=move |event| enabled.set(event_target_checked(&event)) />
            "한 글자 단축키 쓰기"
        </label>
    }
    .into_any()
}

fn is_typing(event: &KeyboardEvent) -> bool {
    const FIELDS: &str =
        "dialog, textarea, select, [contenteditable], input:not([type=range], [type=checkbox], [type=radio])";
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    event.is_composing() || target.is_some_and(|target| matches!(target.closest(FIELDS), Ok(Some(_))))
}

fn type_in(session: Session, field: &'static str) {
    session.show(Tab::Editor);
    focus(field);
}
