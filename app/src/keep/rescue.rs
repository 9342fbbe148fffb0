//! What the page that follows a panic (web/rescue.ts) needs. Nothing here touches a signal or the simulator.

use std::cell::RefCell;

use sai_core::store::Files;
use sai_core::timeline::{Drafts, Work};
use sai_lessons::saved::Cause;
use wasm_bindgen::prelude::*;

use super::{UNCHANGED, VAULT};

#[derive(Default)]
struct Wreck {
    panic: Option<String>,
    key: String,
    files: Files,
    /// The current branch, its drafts, and those of its end. Work that is still being opened has none.
    drafts: Option<(usize, Drafts, Drafts)>,
}

thread_local! {
    static WRECK: RefCell<Wreck> = RefCell::default();
}

pub(crate) fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| {
        // The first panic is the cause; the rest follow from it.
        WRECK.with_borrow_mut(|wreck| {
            wreck.panic.get_or_insert_with(|| panic.to_string());
        });
        web_sys::console::error_1(&panic.to_string().into());
    }));
}

pub(super) fn has_crashed() -> bool {
    WRECK.with_borrow(|wreck| wreck.panic.is_some())
}

pub(super) fn note_opening(key: &str) {
    note(key.to_owned(), Files::default(), None);
}

pub(super) fn note_open(key: String, work: &Work) {
    let branch = work.timeline.branch_index();
    let drafts = (branch, work.drafts().clone(), work.drafts_at_end(branch).clone());
    note(key, work.timeline.cluster().files.clone(), Some(drafts));
}

fn note(key: String, files: Files, drafts: Option<(usize, Drafts, Drafts)>) {
    if !has_crashed() {
        WRECK.set(Wreck { panic: None, key, files, drafts });
    }
}

/// Saves the last keystrokes beside the last saved run. Returns the panic's message, the export's file name and
/// text, and then each open file's name and text.
#[wasm_bindgen]
pub fn salvage() -> Vec<String> {
    let Wreck { panic, key, files, drafts } = WRECK.take();
    // Running out of stack or memory calls no hook, yet must stop all saving too.
    let message = panic.unwrap_or_default();
    WRECK.set(Wreck { panic: Some(message.clone()), key: key.clone(), ..Wreck::default() });

    let last = UNCHANGED.with_borrow(|works| works.get(&key).cloned());
    let export = VAULT.with_borrow_mut(|vault| {
        if let (Some(mut work), Some((branch, drafts, at_end))) = (last.clone(), drafts.clone()) {
            work.set_drafts(branch, drafts, at_end);
            if Some(&work) != last.as_ref() {
                vault.save_work(&key, &work);
            }
        }
        vault.export()
    });
    // Where the replay is what panics, the files come from beside its log.
    let mut texts =
        drafts.map(|(_, drafts, _)| drafts).or_else(|| Some(export.work.get(&key)?.texts())).unwrap_or_default();
    for (name, text) in files.iter() {
        texts.entry(name.clone()).or_insert_with(|| text.to_string());
    }
    let texts = texts.into_iter().flat_map(|(name, text)| [name, text]);
    [message, export.backup_name(), export.to_export()].into_iter().chain(texts).collect()
}

/// Moves the open work to the shelf, so that a restart does not play it again.
#[wasm_bindgen]
pub fn abandon() {
    WRECK.with_borrow(|wreck| VAULT.with_borrow_mut(|vault| vault.set_aside(&wreck.key, Cause::Crashed)));
}
