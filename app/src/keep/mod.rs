//! Saves work as it changes, and restores it. The rules are in `sai_lessons::saved`; this ties them to the page.

mod browser;
mod notices;
mod replaying;
mod rescue;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_lessons::progress::Progress;
use sai_lessons::saved::{Cause, Difference, Learner, Refusal, Restored, SavedWork, Vault};
use wasm_bindgen::JsCast;
use web_sys::StorageEvent;

pub(crate) use self::notices::notices;
pub(crate) use self::replaying::{once_replayed, once_restored, stand_in};
pub(crate) use self::rescue::install_panic_hook;
use crate::state::{Session, Work};

const SAVE_DELAY_MS: u32 = 300;
/// Play changes the run in every frame, and loses nothing that playing again would not bring back.
const SAVE_DELAY_PLAYING_MS: u32 = 2_000;

// Plain cells and not signals, so that they can still be read after a panic.
thread_local! {
    static VAULT: RefCell<Vault> = RefCell::new(browser::vault());
    /// Each key's work as it was opened or last saved. Work that is only looked at is never written.
    static UNCHANGED: RefCell<BTreeMap<String, SavedWork>> = RefCell::default();
    static SAVE_IS_DUE: Cell<bool> = const { Cell::new(false) };
    static KEPT: Cell<Option<Kept>> = const { Cell::new(None) };
}

/// The learner's record. Whatever is written here is saved, and reaches the other tabs.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    pub(crate) name: RwSignal<String>,
    pub(crate) progress: RwSignal<Progress>,
    /// The text of each lesson pack that was loaded.
    pub(crate) packs: RwSignal<Vec<String>>,
    pub(crate) dialogs: Dialogs,
    refusal: RwSignal<Option<Refusal>>,
    /// Why something was last set aside without the learner asking.
    set_aside: RwSignal<Option<Cause>>,
    /// How each key's replay differs from what was saved.
    warnings: RwSignal<BTreeMap<String, Warning>>,
}

/// Whether each dialog about saved work is showing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dialogs {
    pub(crate) open: RwSignal<bool>,
    pub(crate) link: RwSignal<bool>,
    pub(crate) export: RwSignal<bool>,
    pub(crate) shelf: RwSignal<bool>,
}

#[derive(Clone, PartialEq)]
enum Warning {
    Lesson(String),
    Simulator(Difference),
}

pub(crate) fn use_kept() -> Kept {
    KEPT.get().expect("the shell installs saved work first")
}

pub(crate) fn install(session: Session) {
    let kept = Kept {
        name: RwSignal::default(),
        progress: RwSignal::default(),
        packs: RwSignal::default(),
        dialogs: Dialogs::default(),
        refusal: RwSignal::default(),
        set_aside: RwSignal::default(),
        warnings: RwSignal::default(),
    };
    KEPT.set(Some(kept));
    load_learner();
    Effect::new(move || {
        let learner = Learner { name: kept.name.get(), progress: kept.progress.get(), packs: kept.packs.get() };
        with_vault(|vault| vault.save_learner(&learner));
        // Saving adds what another tab saved in the meantime.
        load_learner();
    });
    listen(&window(), "storage", |event| {
        if event.unchecked_ref::<StorageEvent>().key().is_some_and(|key| Vault::is_learner_key(&key)) {
            load_learner();
        }
    });

    session.on_leave(|key, work| save(key, SavedWork::of(&work.timeline, work.drafts())));
    Effect::new(move || follow(session));
    listen(&window(), "pagehide", move |_| save_now(session));
    listen(&document(), "visibilitychange", move |_| save_now(session));
}

/// The work that was saved under `key`, or else `start`.
pub(crate) fn restore(key: &str, saved: Option<Restored>, start: impl FnOnce() -> Work) -> Work {
    rescue::note_opening(key);
    use_kept().warnings.update(|warnings| drop(warnings.remove(key)));
    let work = match saved {
        Some(restored) => {
            let changed = key.starts_with("lesson/").then(|| restored.start_differs(&start().timeline)).flatten();
            let work = adopt(key, restored);
            if let Some(how) = changed {
                warn(key, Warning::Lesson(how));
            }
            work
        }
        None => start(),
    };
    UNCHANGED.with_borrow_mut(|works| works.insert(key.to_owned(), SavedWork::of(&work.timeline, work.drafts())));
    work
}

/// Takes a replay as the work of `key`, with a notice if it differs from what was saved.
fn adopt(key: &str, restored: Restored) -> Work {
    if let Some(difference) = restored.difference.clone() {
        warn(key, Warning::Simulator(difference));
    }
    work_of(restored)
}

pub(crate) fn work_of(restored: Restored) -> Work {
    let mut work = Work::new(restored.timeline);
    work.set_drafts(work.timeline.branch_index(), restored.drafts);
    work
}

pub(crate) fn before_reset(key: &str, work: &Work) {
    use_kept().warnings.update(|warnings| drop(warnings.remove(key)));
    with_vault(|vault| vault.shelve_before_reset(key, &SavedWork::of(&work.timeline, work.drafts())));
}

pub(crate) fn save_now(session: Session) {
    // A panic may have left the run half changed, and its locks held.
    if rescue::has_crashed() {
        return;
    }
    let key = session.key.get_untracked();
    if !key.is_empty() {
        save(&key, open_work(session));
    }
}

pub(crate) fn open_work(session: Session) -> SavedWork {
    untrack(|| session.own_work(|work| SavedWork::of(&work.timeline, work.drafts())))
}

/// Changes what is saved behind the page's back, then opens everything again from there.
pub(crate) fn replace_saved<T>(session: Session, change: impl FnOnce(&mut Vault) -> T) -> T {
    session.end_preview();
    save_now(session);
    let result = with_vault(change);
    load_learner();
    session.reopen_all();
    result
}

/// Uses the vault, then shows whatever it has to report.
pub(crate) fn with_vault<T>(work: impl FnOnce(&mut Vault) -> T) -> T {
    let (result, refusal, news) = VAULT.with_borrow_mut(|vault| (work(vault), vault.refusal(), vault.take_news()));
    let kept = use_kept();
    set_if_other(kept.refusal, refusal);
    if let Some(cause) = news.last() {
        set_if_other(kept.set_aside, Some(*cause));
    }
    result
}

fn follow(session: Session) {
    let key = session.key.get();
    session.own_work(|work| rescue::note_open(key, work.timeline.cluster().files.clone(), work.drafts().clone()));
    if !SAVE_IS_DUE.replace(true) {
        let delay = if session.playing.get_untracked() { SAVE_DELAY_PLAYING_MS } else { SAVE_DELAY_MS };
        Timeout::new(delay, move || {
            SAVE_IS_DUE.set(false);
            save_now(session);
        })
        .forget();
    }
}

fn save(key: &str, work: SavedWork) {
    if UNCHANGED.with_borrow(|works| works.get(key) != Some(&work)) {
        with_vault(|vault| vault.save_work(key, &work));
        UNCHANGED.with_borrow_mut(|works| works.insert(key.to_owned(), work));
    }
}

fn load_learner() {
    let (kept, learner) = (use_kept(), with_vault(Vault::learner));
    set_if_other(kept.name, learner.name);
    set_if_other(kept.progress, learner.progress);
    set_if_other(kept.packs, learner.packs);
}

fn warn(key: &str, warning: Warning) {
    use_kept().warnings.update(|warnings| drop(warnings.insert(key.to_owned(), warning)));
}

fn set_if_other<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}

fn listen(target: &web_sys::EventTarget, event: &'static str, handle: impl FnMut(&web_sys::Event) + 'static) {
    EventListener::new(target, event, handle).forget();
}
