//! The rules that keep work safe in a storage that other tabs share, and that may be blocked, full or corrupt.
//!
//! A tab overwrites only the text that it last read or wrote. Anything else goes to the shelf first, and where the
//! shelf has no room the write waits in memory.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use sai_core::limits::SHELVED_RESETS;

use super::{Cause, Learner, Refusal, Saved, SavedWork, Shelved, Storage, Unreadable};

const LEARNER: &str = "sai:learner";
pub(super) const WORK: &str = "sai:work:";
const PROBE: &str = "sai:probe";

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
    refusal: Option<Refusal>,
    news: Vec<Cause>,
}

impl Vault {
    pub fn new(shared: Box<dyn Storage>, tab: Box<dyn Storage>, now_ms: fn() -> u64) -> Self {
        let refusal = probe(shared.as_ref());
        Self { shared, tab, now_ms, bases: BTreeMap::new(), unsaved: BTreeMap::new(), refusal, news: Vec::new() }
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
    pub fn is_learner_key(key: &str) -> bool {
        key == LEARNER
    }

    pub fn learner(&mut self) -> Learner {
        self.load(LEARNER).unwrap_or_default().learner
    }

    pub fn save_learner(&mut self, learner: &Learner) {
        if self.bases.contains_key(LEARNER) || self.unsaved.contains_key(LEARNER) || *learner != Learner::default() {
            self.save(LEARNER, learner_json(learner.clone()));
        }
    }

    /// The work saved under `key`: this tab's own, where another tab has saved different work since.
    pub fn work(&mut self, key: &str) -> Option<SavedWork> {
        self.load(&work_slot(key))?.work.remove(key)
    }

    pub fn save_work(&mut self, key: &str, work: &SavedWork) {
        self.save(&work_slot(key), Saved::of_work(key, work).to_json());
    }

    /// Keeps work that is about to be reset, so that the reset can be undone even after a reload.
    pub fn shelve_before_reset(&mut self, key: &str, work: &SavedWork) {
        self.shelve_or_hold(Cause::Reset, &work_slot(key), Saved::of_work(key, work).to_json());
        let resets = self.shelf().into_iter().filter(|entry| entry.cause == Cause::Reset);
        for oldest in resets.skip(SHELVED_RESETS) {
            self.forget(&oldest.key());
        }
    }

    /// Moves the work saved under `key` to the shelf, because it cannot be opened.
    pub fn set_aside(&mut self, key: &str, cause: Cause) {
        let slot = work_slot(key);
        if let Some(text) = self.own_text(&slot) {
            self.move_to_shelf(cause, &slot, &text);
        }
    }

    /// Everything that can be read, saved yet or not.
    pub fn export(&self) -> Saved {
        let mut all = Saved { saved_at_ms: Some((self.now_ms)()), ..Saved::default() };
        for slot in self.slots() {
            if let Some(Ok(part)) = self.own_text(&slot).map(|text| Saved::from_json(&text)) {
                all.learner.merge(&part.learner);
                all.work.extend(part.work);
            }
        }
        all
    }

    /// Adds the progress, and puts the work in place of what is here, which goes to the shelf.
    pub fn import(&mut self, saved: &Saved) {
        let mut learner = self.learner();
        learner.merge(&saved.learner);
        self.save_learner(&learner);
        for (key, work) in &saved.work {
            let slot = work_slot(key);
            let here = self.work(key).filter(|here| here != work);
            if let Some(here) = here {
                let text = Saved::of_work(key, &here).to_json();
                if self.shelve(Cause::Replaced, &slot, &text).is_err() {
                    // Without a base, the write below waits until the stored text has been shelved.
                    self.bases.remove(&slot);
                    self.shelve_or_hold(Cause::Replaced, &slot, text);
                }
            }
            self.save_work(key, work);
        }
    }

    /// Starts afresh, for the next person at this computer. All that was here becomes one entry on the shelf.
    pub fn erase(&mut self) {
        let all = self.export();
        for slot in self.slots() {
            // Neither what cannot be read nor another tab's version is in `all`.
            if self.load(&slot).is_none() {
                continue;
            }
            let theirs = self.shared.get(&slot).filter(|stored| Some(stored) != self.bases.get(&slot));
            self.forget(&slot);
            if let Some(theirs) = theirs {
                self.shelve_or_hold(Cause::OtherTab, &slot, theirs);
            }
        }
        self.shelve_or_hold(Cause::Erased, "", all.to_json());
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

    /// Imports an entry, and takes it off the shelf once it is safely back.
    pub fn take_back(&mut self, entry: &Shelved) -> Result<(), Unreadable> {
        self.import(&Saved::from_json(&self.shelved_text(entry))?);
        if self.refusal.is_none() {
            self.discard(entry);
        }
        Ok(())
    }

    pub fn discard(&mut self, entry: &Shelved) {
        self.forget(&entry.key());
        self.flush();
    }

    fn keys(&self) -> Vec<String> {
        let mut keys = self.shared.keys();
        keys.retain(|key| !self.unsaved.contains_key(key));
        keys.extend(self.unsaved.keys().cloned());
        keys
    }

    fn slots(&self) -> Vec<String> {
        self.keys().into_iter().filter(|key| key == LEARNER || key.starts_with(WORK)).collect()
    }

    fn own_text(&self, slot: &str) -> Option<String> {
        let displaced = || {
            let last_written = self.tab.get(slot)?;
            let copies = self.shelf().into_iter().filter(|entry| entry.cause == Cause::OtherTab && entry.slot == slot);
            copies.map(|entry| self.shelved_text(&entry)).find(|text| fingerprint(text) == last_written)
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
                (theirs, _) => {
                    let cause = theirs.err().map_or(Cause::OtherTab, Cause::from);
                    self.shelve(cause, slot, &stored)?;
                    self.news.push(cause);
                }
            }
        }
        self.shared.set(slot, &text)?;
        // Another tab may have shelved the text that this one has now gone on from.
        if let Some(outgrown) = base.and_then(|base| self.find_shelved(Cause::OtherTab, slot, &base)) {
            self.shared.remove(&outgrown.key());
        }
        // Without this mark a reload opens the last work saved by any tab, and this tab's is still on the shelf.
        let _ = self.tab.set(slot, &fingerprint(&text));
        self.bases.insert(slot.to_owned(), text);
        Ok(())
    }

    fn find_shelved(&self, cause: Cause, slot: &str, text: &str) -> Option<Shelved> {
        let same = |entry: &Shelved| entry.cause == cause && entry.slot == slot && self.shelved_text(entry) == text;
        self.shelf().into_iter().find(same)
    }

    fn new_entry(&self, cause: Cause, slot: &str) -> Shelved {
        let after_newest = self.shelf().first().map_or(0, |newest| newest.at_ms.saturating_add(1));
        Shelved { at_ms: (self.now_ms)().max(after_newest), cause, slot: slot.to_owned() }
    }

    /// `Ok` means that the text is in storage, so the original may go.
    fn shelve(&mut self, cause: Cause, slot: &str, text: &str) -> Result<(), Refusal> {
        let entry = self.find_shelved(cause, slot, text).unwrap_or_else(|| self.new_entry(cause, slot));
        self.shared.set(&entry.key(), text)
    }

    fn shelve_or_hold(&mut self, cause: Cause, slot: &str, text: String) {
        if self.find_shelved(cause, slot, &text).is_none() {
            self.unsaved.insert(self.new_entry(cause, slot).key(), text);
            self.flush();
        }
    }

    fn forget(&mut self, key: &str) {
        self.shared.remove(key);
        self.tab.remove(key);
        self.unsaved.remove(key);
        self.bases.remove(key);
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

fn fingerprint(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish().to_string()
}
