//! The rules that keep work safe in a storage that other tabs share, and that may be blocked, full or corrupt.
//!
//! A tab overwrites only the text that it last read or wrote. Anything else goes to the shelf first, and where the
//! shelf has no room the write waits in memory.

mod people;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use sai_core::limits::SHELVED_RESETS;

pub use self::people::Joining;
use super::{Cause, Learner, Refusal, Saved, SavedWork, Shelved, Storage};

const LEARNER: &str = "sai:learner";
pub(super) const WORK: &str = "sai:work:";
const PROBE: &str = "sai:probe";
/// Holds the key of the stage that was open last.
const PLACE: &str = "sai:place";
/// Changes whenever the record is erased, or another person's takes its place.
const GENERATION: &str = "sai:generation";

/// One tab's access to saved work. No method fails: see [`Vault::refusal`] and [`Vault::take_news`].
pub struct Vault {
    shared: Box<dyn Storage>,
    /// This tab's alone, and outlives a reload.
    tab: Box<dyn Storage>,
    now_ms: fn() -> u64,
    /// By storage key, the text that this tab's work goes on from.
    bases: BTreeMap<String, String>,
    /// Writes that storage refused. They are tried again with every later write.
    unsaved: BTreeMap<String, String>,
    /// By storage key, text that did not replay as it was saved. It goes to the shelf before the first write.
    originals: BTreeMap<String, String>,
    /// The record as it was last read, and the texts that it was read from.
    learner: (Learner, Vec<String>),
    /// The stage that this tab had open last.
    place: Option<String>,
    /// That of the record which this tab works on.
    generation: Option<String>,
    refusal: Option<Refusal>,
    news: Vec<Cause>,
}

impl Vault {
    pub fn new(shared: Box<dyn Storage>, tab: Box<dyn Storage>, now_ms: fn() -> u64) -> Self {
        Self {
            refusal: probe(shared.as_ref()),
            generation: shared.get(GENERATION),
            shared,
            tab,
            now_ms,
            bases: BTreeMap::new(),
            unsaved: BTreeMap::new(),
            originals: BTreeMap::new(),
            learner: Default::default(),
            place: None,
            news: Vec::new(),
        }
    }

    /// Whether another tab has erased or replaced the record. This vault then writes nothing, ever again, and
    /// knows only the work that it has held.
    pub fn is_outdated(&self) -> bool {
        self.shared.get(GENERATION).is_some_and(|now| Some(&now) != self.generation.as_ref())
    }

    /// Tries once more to write what storage refused, and says whether closing the tab would lose anything.
    pub fn holds_unsaved(&mut self) -> bool {
        self.flush();
        !self.unsaved.is_empty()
    }

    /// Why work is not being saved, while it is not.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// Why things were set aside, unasked, since the last call.
    pub fn take_news(&mut self) -> Vec<Cause> {
        std::mem::take(&mut self.news)
    }

    /// Whether a change of this storage key by another tab calls for [`Vault::learner`].
    pub fn concerns_learner(key: &str) -> bool {
        key == LEARNER || key == GENERATION
    }

    pub fn learner(&mut self) -> Learner {
        let shelved = self.shelved_by_older_tabs();
        let texts: Vec<_> =
            self.own_text(LEARNER).into_iter().chain(shelved.iter().map(|entry| self.shelved_text(entry))).collect();
        if texts != self.learner.1 {
            let mut learner = self.load(LEARNER).unwrap_or_default().learner;
            for saved in shelved.iter().filter_map(|entry| Saved::from_json(&self.shelved_text(entry)).ok()) {
                learner.merge(&saved.learner);
            }
            self.learner = (learner, texts);
        }
        self.learner.0.clone()
    }

    /// Writes nothing unless it differs from what [`Vault::learner`] gave last.
    pub fn save_learner(&mut self, learner: &Learner) {
        let known = &self.learner.0;
        let mut learner = Learner { began_at_ms: learner.began_at_ms.or(known.began_at_ms), ..learner.clone() };
        if learner == *known {
            return;
        }
        learner.began_at_ms.get_or_insert_with(self.now_ms);
        self.save(LEARNER, learner_json(learner.clone()));
        self.learner = (learner, Vec::new());
        if !self.unsaved.contains_key(LEARNER) {
            self.shelved_by_older_tabs().iter().for_each(|entry| self.forget(&entry.key()));
        }
    }

    /// A tab that still runs an earlier release shelves the record as too new. It counts all the same.
    fn shelved_by_older_tabs(&self) -> Vec<Shelved> {
        let mut entries = self.shelf();
        entries.retain(|entry| {
            entry.cause == Cause::Newer && entry.slot == LEARNER && Saved::from_json(&self.shelved_text(entry)).is_ok()
        });
        entries
    }

    /// The key of the stage that was open last.
    pub fn place(&self) -> Option<String> {
        self.place.clone().or_else(|| self.shared.get(PLACE))
    }

    pub fn note_place(&mut self, stage_key: &str) {
        self.place = Some(stage_key.to_owned());
        // It is no work of the learner's, so a refusal loses nothing.
        let _ = self.write(PLACE, stage_key);
    }

    /// The work saved under `key`: this tab's own, where another tab has saved different work since.
    pub fn work(&mut self, key: &str) -> Option<SavedWork> {
        self.load(&work_slot(key))?.work.remove(key)
    }

    pub fn has_work(&self, key: &str) -> bool {
        self.own_text(&work_slot(key)).is_some()
    }

    pub fn save_work(&mut self, key: &str, work: &SavedWork) {
        let slot = work_slot(key);
        if let Some(original) = self.originals.remove(&slot) {
            self.shelve_before_writing(Cause::Unplayed, &slot, original);
        }
        self.save(&slot, self.work_json(key, work));
    }

    /// Has the work saved under `key` go to the shelf before anything takes its place.
    pub fn keep_original(&mut self, key: &str) {
        let slot = work_slot(key);
        self.originals.extend(self.own_text(&slot).map(|text| (slot, text)));
    }

    /// Keeps work that is about to be reset, so that the reset can be undone even after a reload.
    pub fn shelve_before_reset(&mut self, key: &str, work: &SavedWork) {
        let slot = work_slot(key);
        self.shelve_before_writing(Cause::Reset, &slot, self.work_json(key, work));
        // Attempts at one stage give way to later ones. Free work never does.
        if key.starts_with("lesson/") {
            let resets = self.shelf().into_iter().filter(|entry| entry.cause == Cause::Reset && entry.slot == slot);
            resets.skip(SHELVED_RESETS).for_each(|oldest| self.forget(&oldest.key()));
        }
    }

    /// Drops the work saved under `key`, unless the shelf still waits for room for it.
    pub fn forget_work(&mut self, key: &str) {
        let slot = work_slot(key);
        if self.bases.contains_key(&slot) && self.shared.get(&slot).as_ref() == self.bases.get(&slot) {
            self.forget(&slot);
        }
        self.unsaved.remove(&slot);
    }

    /// Moves the work saved under `key` to the shelf, because it cannot be opened.
    pub fn set_aside(&mut self, key: &str, cause: Cause) {
        let slot = work_slot(key);
        if let Some(text) = self.own_text(&slot) {
            self.move_to_shelf(cause, &slot, &text);
        }
    }

    /// Everything that can be read, saved yet or not, apart from the shelf.
    pub fn export(&mut self) -> Saved {
        let texts = self.slots().into_iter().filter(|slot| slot != LEARNER).filter_map(|slot| self.own_text(&slot));
        let work = texts.filter_map(|text| Saved::from_json(&text).ok()).flat_map(|part| part.work).collect();
        Saved { learner: self.learner(), work, saved_at_ms: Some((self.now_ms)()) }
    }

    /// Newest first.
    pub fn shelf(&self) -> Vec<Shelved> {
        let mut keys = self.keys();
        keys.sort();
        keys.iter().rev().filter_map(|key| Shelved::from_key(key)).collect()
    }

    pub fn shelved_text(&self, entry: &Shelved) -> String {
        let key = entry.key();
        self.unsaved.get(&key).cloned().or_else(|| self.shared.get(&key)).unwrap_or_default()
    }

    pub fn discard(&mut self, entry: &Shelved) {
        self.forget(&entry.key());
        self.flush();
    }

    fn keys(&self) -> Vec<String> {
        let mut keys = if self.is_outdated() { self.bases.keys().cloned().collect() } else { self.shared.keys() };
        keys.retain(|key| !self.unsaved.contains_key(key));
        keys.extend(self.unsaved.keys().cloned());
        keys
    }

    fn slots(&self) -> Vec<String> {
        self.keys().into_iter().filter(|key| key == LEARNER || key.starts_with(WORK)).collect()
    }

    fn own_text(&self, slot: &str) -> Option<String> {
        if self.is_outdated() {
            return self.unsaved.get(slot).or(self.bases.get(slot)).cloned();
        }
        let displaced = || {
            let last_written = self.tab.get(slot)?;
            let copies = self.shelf().into_iter().filter(|entry| entry.cause == Cause::OtherTab && entry.slot == slot);
            copies.map(|entry| self.shelved_text(&entry)).find(|text| self.fingerprint(text) == last_written)
        };
        self.unsaved.get(slot).cloned().or_else(displaced).or_else(|| self.shared.get(slot))
    }

    fn load(&mut self, slot: &str) -> Option<Saved> {
        let Some(text) = self.own_text(slot) else {
            self.bases.remove(slot);
            return None;
        };
        let saved = Saved::from_json(&text);
        match saved {
            Ok(_) if self.unsaved.contains_key(slot) => {}
            Ok(_) => drop(self.bases.insert(slot.to_owned(), text)),
            Err(why) => self.move_to_shelf(why.into(), slot, &text),
        }
        saved.ok()
    }

    fn move_to_shelf(&mut self, cause: Cause, slot: &str, text: &str) {
        self.news.push(cause);
        self.bases.remove(slot);
        self.tab.remove(slot);
        match self.shelve(cause, slot, text) {
            Ok(()) if self.shared.get(slot).as_deref() == Some(text) => self.forget(slot),
            Ok(()) => drop(self.unsaved.remove(slot)),
            Err(refusal) => self.refusal = Some(refusal),
        }
    }

    fn save(&mut self, slot: &str, text: String) {
        if self.unsaved.get(slot).or(self.bases.get(slot)) != Some(&text) {
            self.unsaved.insert(slot.to_owned(), text);
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.is_erased() {
            return self.unsaved.clear();
        } else if self.is_outdated() {
            return;
        }
        self.refusal = self.refusal.and_then(|_| probe(self.shared.as_ref()));
        for (slot, text) in std::mem::take(&mut self.unsaved) {
            if let Err(refusal) = self.commit(&slot, text.clone()) {
                self.refusal = Some(refusal);
                self.unsaved.insert(slot, text);
            }
        }
    }

    fn commit(&mut self, slot: &str, mut text: String) -> Result<(), Refusal> {
        let base = self.bases.get(slot).cloned();
        let foreign = self.shared.get(slot).filter(|stored| Some(stored) != base.as_ref() && *stored != text);
        if let Some(stored) = foreign {
            match (Saved::from_json(&stored), Saved::from_json(&text)) {
                (Ok(theirs), Ok(mut ours)) if slot == LEARNER => {
                    ours.learner.merge(&theirs.learner);
                    text = learner_json(ours.learner);
                }
                _ if self.is_shelved_on_purpose(slot, &stored) => {}
                (theirs, _) => {
                    let cause = theirs.err().map_or(Cause::OtherTab, Cause::from);
                    self.shelve(cause, slot, &stored)?;
                    self.news.push(cause);
                }
            }
        }
        self.write(slot, &text)?;
        // Another tab may have shelved the text that this one has now gone on from.
        if let Some(outgrown) = base.and_then(|base| self.find_shelved(Cause::OtherTab, slot, &base)) {
            self.shared.remove(&outgrown.key());
        }
        // Without this mark a reload opens the last work saved by any tab, and this tab's is still on the shelf.
        let _ = self.tab.set(slot, &self.fingerprint(&text));
        self.bases.insert(slot.to_owned(), text);
        Ok(())
    }

    fn find_shelved(&self, cause: Cause, slot: &str, text: &str) -> Option<Shelved> {
        let same = |entry: &Shelved| entry.cause == cause && entry.slot == slot && self.shelved_text(entry) == text;
        self.shelf().into_iter().find(same)
    }

    /// Whether storage holds a copy that no later write of another tab will take away.
    fn is_shelved_on_purpose(&self, slot: &str, text: &str) -> bool {
        let mut copies = self.shelf().into_iter().filter(|entry| entry.cause != Cause::OtherTab && entry.slot == slot);
        copies.any(|entry| self.shared.get(&entry.key()).as_deref() == Some(text))
    }

    fn new_entry(&self, cause: Cause, slot: &str) -> Shelved {
        Shelved { at_ms: self.next_shelf_ms(), cause, slot: slot.to_owned() }
    }

    fn next_shelf_ms(&self) -> u64 {
        let after_newest = self.shelf().first().map_or(0, |newest| newest.at_ms.saturating_add(1));
        (self.now_ms)().max(after_newest).max(self.generation_ms().unwrap_or(0))
    }

    /// `Ok` means that the text is in storage, so the original may go.
    fn shelve(&mut self, cause: Cause, slot: &str, text: &str) -> Result<(), Refusal> {
        let entry = self.find_shelved(cause, slot, text).unwrap_or_else(|| self.new_entry(cause, slot));
        self.write(&entry.key(), text)
    }

    /// Where the shelf has no room, the copy waits in memory and so does the write that would replace the original.
    fn shelve_before_writing(&mut self, cause: Cause, slot: &str, text: String) {
        if let Err(refusal) = self.shelve(cause, slot, &text) {
            self.refusal = Some(refusal);
            self.bases.remove(slot);
            if self.find_shelved(cause, slot, &text).is_none() {
                self.unsaved.insert(self.new_entry(cause, slot).key(), text);
            }
        }
    }

    fn write(&self, key: &str, text: &str) -> Result<(), Refusal> {
        if self.is_outdated() { Ok(()) } else { self.shared.set(key, text) }
    }

    fn forget(&mut self, key: &str) {
        if !self.is_outdated() {
            self.shared.remove(key);
        }
        self.tab.remove(key);
        self.unsaved.remove(key);
        self.bases.remove(key);
        self.originals.remove(key);
    }

    fn work_json(&self, key: &str, work: &SavedWork) -> String {
        Saved::of_work(&self.learner.0, key, work).to_json()
    }

    /// It covers the generation, so that no tab finds its way back to the work of the person before.
    fn fingerprint(&self, text: &str) -> String {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        self.generation.iter().for_each(|generation| generation.hash(&mut hasher));
        hasher.finish().to_string()
    }
}

fn probe(storage: &dyn Storage) -> Option<Refusal> {
    let refusal = storage.set(PROBE, "").err();
    storage.remove(PROBE);
    refusal
}

fn work_slot(key: &str) -> String {
    format!("{WORK}{key}")
}

fn learner_json(learner: Learner) -> String {
    Saved { learner, ..Saved::default() }.to_json()
}
