//! The end of a tab: closing it while work is unsaved, and starting it again once the record is erased or replaced.

use std::cell::Cell;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_lessons::saved::Vault;
use wasm_bindgen::prelude::*;
use web_sys::{BeforeUnloadEvent, EventTarget};

use super::{listen, rescue, save_now, use_kept, with_vault};
use crate::route::Route;
use crate::state::{Confirm, Session};

/// In the tab's own storage: what to say once the page has loaded again.
const NEWS_KEY: &str = "sai.news";
const ERASED_CHANNEL: &str = "sai-erased";
/// Chromium can fail a download that two tabs begin at once, so the tab that asked goes first.
const FOLLOWER_DELAY_MS: u32 = 2_000;

#[wasm_bindgen]
extern "C" {
    /// Reaches the other tabs also where storage is blocked or full.
    #[wasm_bindgen(extends = EventTarget)]
    type BroadcastChannel;
    #[wasm_bindgen(constructor, catch)]
    fn new(name: &str) -> Result<BroadcastChannel, JsValue>;
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post_message(this: &BroadcastChannel, message: &str);
}

thread_local! {
    static IS_RELOADING: Cell<bool> = const { Cell::new(false) };
    static ERASED: Option<BroadcastChannel> = BroadcastChannel::new(ERASED_CHANNEL).ok();
}

pub(super) fn install(session: Session) {
    EventListener::new_with_options(
        &window(),
        "beforeunload",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            if is_reloading() || rescue::has_crashed() {
                return;
            }
            save_now(session);
            if with_vault(Vault::holds_unsaved) {
                event.prevent_default();
                // Chromium before 119 asks only when this is set.
                event.unchecked_ref::<BeforeUnloadEvent>().set_return_value("unsaved");
            }
        },
    )
    .forget();
    // With work that only this tab holds, a notice offers a backup instead.
    Effect::new(move || {
        if use_kept().is_replaced.get() {
            save_now(session);
            if !with_vault(Vault::holds_unsaved) {
                follow_other_tab();
            }
        }
    });
    ERASED.with(|channel| channel.iter().for_each(|channel| listen(channel, "message", |_| follow_other_tab())));
    if let Ok(Some(tab)) = window().session_storage()
        && let Ok(Some(news)) = tab.get_item(NEWS_KEY)
    {
        let _ = tab.remove_item(NEWS_KEY);
        session.say(news);
    }
}

/// Whether the page is on its way out, and must write nothing more.
pub(super) fn is_reloading() -> bool {
    IS_RELOADING.get()
}

/// Erases every record of this browser, and starts every tab afresh.
pub(crate) fn erase() {
    with_vault(Vault::erase);
    ERASED.with(|channel| channel.iter().for_each(|channel| channel.post_message("")));
    reload("모든 기록을 지웠습니다.", 0);
}

pub(super) fn follow_other_tab() {
    reload("다른 탭에서 기록을 지우거나 바꿔서 이 탭도 다시 열었습니다.", FOLLOWER_DELAY_MS);
}

pub(super) fn ask_to_follow(session: Session) {
    let explanation = "이 탭에만 있는 작업은 사라집니다. 전체 백업을 받아 두었다면 나중에 열기에서 가져올 수 있습니다.";
    Confirm::new("이 탭을 다시 열까요?", explanation)
        .danger("다시 열기", || reload("다른 탭에서 바꾼 기록으로 다시 열었습니다.", 0))
        .ask(session);
}

/// Nothing less clears the editor's undo history, the terminal's and the class table.
fn reload(news: &str, delay_ms: u32) {
    if IS_RELOADING.replace(true) {
        return;
    }
    if let Ok(Some(tab)) = window().session_storage() {
        let _ = tab.set_item(NEWS_KEY, news);
    }
    // A link's run is in the address.
    if let (Route::Shared(_), Ok(history)) = (Route::current(), window().history()) {
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&Route::Home.href()));
    }
    // Until then nothing is on show, and nothing can be typed that would be lost.
    document().body().iter().for_each(|body| drop(body.set_attribute("style", "display: none")));
    Timeout::new(delay_ms, || drop(window().location().reload())).forget();
}
