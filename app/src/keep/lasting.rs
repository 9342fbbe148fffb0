//! Asks the browser not to clear the record by itself, as Safari does after a week without a visit.

use std::cell::Cell;

use gloo::timers::callback::Timeout;
use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::StorageManager;

use super::use_kept;

/// By then there is work worth the interruption.
const ADVICE_DELAY_MS: u32 = 15 * 60_000;

thread_local! {
    static HAS_ASKED: Cell<bool> = const { Cell::new(false) };
}

/// Finds out how things stand, without a question to the learner.
pub(super) fn look() {
    note_answer(StorageManager::persisted);
}

/// Call it whenever there is something to lose. Firefox puts the question to the learner.
pub(super) fn ask() {
    if !HAS_ASKED.replace(true) {
        note_answer(StorageManager::persist);
        Timeout::new(ADVICE_DELAY_MS, || use_kept().advises_backup.set(use_kept().may_be_cleared.get_untracked()))
            .forget();
    }
}

fn note_answer(question: fn(&StorageManager) -> Result<Promise, JsValue>) {
    // Plain HTTP has no storage manager, and the call then throws.
    let answer = question(&window().navigator().storage());
    spawn_local(async move {
        let is_lasting = match answer {
            Ok(answer) => JsFuture::from(answer).await.is_ok_and(|answer| answer.is_truthy()),
            Err(_) => false,
        };
        use_kept().may_be_cleared.set(!is_lasting);
    });
}
