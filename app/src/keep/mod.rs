//! Saves work as it changes, and restores it. The rules are in `sai_lessons::saved`; this ties them to the page.

mod browser;
mod lasting;
mod leaving;
pub(crate) mod library;
mod notices;
mod replaying;
mod rescue;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_lessons::drills::History;
use sai_lessons::progress::Progress;
use sai_lessons::saved::{Cause, Learner, Refusal, Restored, Saved, SavedWork, Trouble, Vault, is_untouched};
use wasm_bindgen::JsCast;
use web_sys::StorageEvent;

pub(crate) use self::leaving::erase;
pub(crate) use self::notices::{backup_advice, notices};
pub(crate) use self::replaying::{once_replayed, once_restored, stand_in};
pub(crate) use self::rescue::install_panic_hook;
use crate::route::Route;
use crate::state::{Session, Work};

/// What the key of a stage's work begins with.
const LESSON: &str = "lesson/";
const SAVE_DELAY_MS: u32 = 300;
/// Play changes the run in every frame, and loses nothing that playing again would not bring back.
const SAVE_DELAY_PLAYING_MS: u32 = 2_000;

// Plain cells and not signals, so that they can still be read after a panic.
thread_local! {
    static VAULT: RefCell<Vault> = RefCell::new(browser::vault());
    /// Each key's work as it was opened or last saved. Work that is only looked at is never written.
    static UNCHANGED: RefCell<BTreeMap<String, SavedWork>> = RefCell::default();
    /// By key, today's edition of each stage that was opened.
    static EDITIONS: RefCell<BTreeMap<String, u64>> = RefCell::default();
    static SAVE_IS_DUE: Cell<bool> = const { Cell::new(false) };
    static KEPT: Cell<Option<Kept>> = const { Cell::new(None) };
}

/// The learner's record. Whatever is written here is saved, and reaches the other tabs.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    pub(crate) name: RwSignal<String>,
    pub(crate) progress: RwSignal<Progress>,
    pub(crate) drills: RwSignal<History>,
    /// The text of each lesson pack that was loaded.
    pub(crate) packs: RwSignal<Vec<String>>,
    pub(crate) dialogs: Dialogs,
    visit: library::Visit,
    refusal: RwSignal<Option<Refusal>>,
    /// Another tab has put another record in the place of this tab's.
    is_replaced: RwSignal<bool>,
    /// The browser has not promised to keep its storage.
    may_be_cleared: RwSignal<bool>,
    pub(crate) advises_backup: RwSignal<bool>,
    /// Work was written or forgotten.
    written: Trigger,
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
    pub(crate) export_kind: RwSignal<Export>,
    pub(crate) found: RwSignal<Found>,
}

pub(crate) type Found = Vec<Result<Saved, String>>;

/// What an export holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Export {
    #[default]
    Progress,
    Backup,
}

#[derive(Clone, PartialEq)]
enum Warning {
    Lesson(String),
    Replay(Trouble),
}

pub(crate) fn use_kept() -> Kept {
    KEPT.get().expect("the shell installs saved work first")
}

pub(crate) fn install(session: Session) {
    let kept = Kept {
        name: RwSignal::default(),
        progress: RwSignal::default(),
        drills: RwSignal::default(),
        packs: RwSignal::default(),
        dialogs: Dialogs::default(),
        visit: library::Visit::new(),
        refusal: RwSignal::default(),
        is_replaced: RwSignal::default(),
        may_be_cleared: RwSignal::default(),
        advises_backup: RwSignal::default(),
        written: Trigger::new(),
        set_aside: RwSignal::default(),
        warnings: RwSignal::default(),
    };
    KEPT.set(Some(kept));
    load_learner();
    library::install();
    lasting::look();
    leaving::install(session);
    Effect::new(move |earlier: Option<()>| {
        let (name, progress, packs) = (kept.name.get(), kept.progress.get(), kept.packs.get());
        let drills = kept.drills.get();
        if !leaving::is_reloading() {
            with_vault(|vault| vault.save_learner(&Learner { name, progress, drills, packs, began_at_ms: None }));
            if !kept.progress.read_untracked().stages.is_empty() && earlier.is_some() {
                lasting::ask();
            }
            // Saving adds what another tab saved in the meantime.
            load_learner();
        }
    });
    listen(&window(), "storage", |event| {
        if event.unchecked_ref::<StorageEvent>().key().is_some_and(|key| Vault::concerns_learner(&key)) {
            load_learner();
        }
    });

    session.on_leave(save);
    session.on_reset(before_reset);
    Effect::new(move || follow(session));
    Effect::new(move || {
        if let Some(stage_key) = session.key.read().strip_prefix(LESSON) {
            with_vault(|vault| vault.note_place(stage_key));
        }
    });
    // Work that this tab holds was opened under the packs of its time, and a new version may revise its stage.
    Effect::new(move |opened_under: Option<Vec<String>>| match opened_under {
        Some(earlier) if session.route.with(|route| !route.has_workbench() || *route == Route::Author) => earlier,
        earlier => {
            session.route.track();
            let packs = kept.packs.get();
            if earlier.is_some_and(|earlier| earlier != packs) {
                replace_saved(session, |_| ());
            }
            packs
        }
    });
    listen(&window(), "pagehide", move |_| save_now(session));
    listen(&document(), "visibilitychange", move |_| {
        save_now(session);
        // A tab that was frozen has missed what the others did.
        if !rescue::has_crashed() {
            load_learner();
        }
    });
}

/// Opens, paused, what was left under `key` in this tab, or else `saved`, or else `start()`.
pub(crate) fn open(session: Session, key: &str, saved: Option<Restored>, start: impl FnOnce() -> Work) {
    session.open(key, || restore(key, saved, start));
}

fn restore(key: &str, saved: Option<Restored>, start: impl FnOnce() -> Work) -> Work {
    rescue::note_opening(key);
    use_kept().warnings.update(|warnings| drop(warnings.remove(key)));
    if let Some((lesson, index)) = key.strip_prefix(LESSON).and_then(|key| untrack(|| library::find_stage(key))) {
        EDITIONS.with_borrow_mut(|editions| editions.insert(key.to_owned(), lesson.stages[index].edition));
    }
    let work = match saved {
        Some(restored) => adopt(key, restored, start),
        None => start(),
    };
    UNCHANGED.with_borrow_mut(|works| works.insert(key.to_owned(), to_saved(key, &work)));
    work
}

/// Takes a replay as the work of `key`, with a notice if it is not what was saved.
fn adopt(key: &str, restored: Restored, start: impl FnOnce() -> Work) -> Work {
    if restored.trouble.is_some() {
        with_vault(|vault| vault.keep_original(key));
    }
    let has_run = matches!(restored.trouble, None | Some(Trouble::Differs(_)));
    let changed = (has_run && key.starts_with(LESSON)).then(|| restored.start_differs(&start().timeline)).flatten();
    if let Some(warning) = changed.map(Warning::Lesson).or(restored.trouble.map(Warning::Replay)) {
        use_kept().warnings.update(|warnings| drop(warnings.insert(key.to_owned(), warning)));
    }
    let mut work = restored.work;
    work.other_edition = restored.edition.filter(|then| edition(key).is_some_and(|today| today != *then));
    work
}

fn edition(key: &str) -> Option<u64> {
    EDITIONS.with_borrow(|editions| editions.get(key).copied())
}

fn to_saved(key: &str, work: &Work) -> SavedWork {
    SavedWork::of(work, edition(key))
}

/// Nothing is open yet under the empty key, and a teacher's try of their draft leaves no trace.
fn is_kept(key: &str) -> bool {
    !key.is_empty() && !key.starts_with(library::REHEARSED_ID)
}

fn before_reset(key: &str, work: &Work) {
    use_kept().warnings.update(|warnings| drop(warnings.remove(key)));
    if !is_untouched(work) && is_kept(key) {
        with_vault(|vault| vault.shelve_before_reset(key, &to_saved(key, work)));
    }
}

pub(crate) fn save_now(session: Session) {
    // A panic may have left the run half changed, and its locks held.
    if !rescue::has_crashed() {
        untrack(|| session.own_work(|work| save(&session.key.get(), work)));
    }
}

/// Whether anything is saved under `key`. It follows every save.
pub(crate) fn is_saved(key: &str) -> bool {
    use_kept().written.track();
    VAULT.with_borrow(|vault| vault.has_work(key))
}

/// Takes the open work as one that was only looked at, and drops what was saved under its key.
pub(crate) fn forget_open(session: Session) {
    let key = session.key.get_untracked();
    with_vault(|vault| vault.forget_work(&key));
    let work = untrack(|| session.own_work(|work| to_saved(&key, work)));
    UNCHANGED.with_borrow_mut(|works| works.insert(key, work));
    use_kept().written.notify();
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
    if VAULT.with_borrow(Vault::is_erased) {
        leaving::follow_other_tab();
    }
    let kept = use_kept();
    set_if_other(kept.is_replaced, VAULT.with_borrow(Vault::is_outdated));
    set_if_other(kept.refusal, refusal);
    if let Some(cause) = news.last() {
        set_if_other(kept.set_aside, Some(*cause));
    }
    result
}

fn follow(session: Session) {
    let key = session.key.get();
    session.own_work(|work| rescue::note_open(key, work));
    if !SAVE_IS_DUE.replace(true) {
        let delay = if session.playing.get_untracked() { SAVE_DELAY_PLAYING_MS } else { SAVE_DELAY_MS };
        Timeout::new(delay, move || {
            SAVE_IS_DUE.set(false);
            save_now(session);
        })
        .forget();
    }
}

fn save(key: &str, work: &Work) {
    if !is_kept(key) || leaving::is_reloading() {
        return;
    }
    let work = to_saved(key, work);
    if UNCHANGED.with_borrow(|works| works.get(key) != Some(&work)) {
        with_vault(|vault| vault.save_work(key, &work));
        UNCHANGED.with_borrow_mut(|works| works.insert(key.to_owned(), work));
        use_kept().written.notify();
        lasting::ask();
    }
}

fn load_learner() {
    let (kept, learner) = (use_kept(), with_vault(Vault::learner));
    // The saved name is trimmed, and the one that is being typed must keep its spaces.
    if kept.name.read_untracked().trim() != learner.name {
        kept.name.set(learner.name);
    }
    set_if_other(kept.progress, learner.progress);
    set_if_other(kept.drills, learner.drills);
    set_if_other(kept.packs, learner.packs);
}

fn set_if_other<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}

fn listen(target: &web_sys::EventTarget, event: &'static str, handle: impl FnMut(&web_sys::Event) + 'static) {
    EventListener::new(target, event, handle).forget();
}
