//! Whose record this is: importing another, and erasing this one. Only erasing has no way back.

use super::{GENERATION, LEARNER, PLACE, Vault, work_slot};
use crate::saved::{Cause, Refusal, Saved, Shelved};

/// Every key that the vault writes begins with this.
const PREFIX: &str = "sai:";
/// In a generation, stands between the time of the last erasure and that of the last replacement.
const REPLACED_AT: char = '+';
/// The slot of a shelf entry that holds a whole record.
const EVERYTHING: &str = "";

/// How an imported record meets the one that is here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joining {
    /// Its progress is added, and its work takes the place of the same work here.
    Merge,
    /// It takes the place of everything.
    Replace,
}

impl Vault {
    /// Whether another tab has erased the record, and not just put another in its place.
    pub fn is_erased(&self) -> bool {
        self.is_outdated() && erasure(self.shared.get(GENERATION).as_deref()) != erasure(self.generation.as_deref())
    }

    /// Whether a piece of work may be somebody else's. `entry` is where it lies, if it is on the shelf.
    pub fn may_be_anothers(&mut self, work: &Saved, entry: Option<&Shelved>) -> bool {
        let (here, owner) = (self.learner(), &work.learner);
        let is_other_record = match owner.began_at_ms {
            Some(_) => owner.began_at_ms != here.began_at_ms,
            // It was done before its owner had a record, so only its age can tell.
            None => entry.zip(self.generation_ms()).is_some_and(|(entry, since)| entry.at_ms < since),
        };
        is_other_record || !owner.name.is_empty() && owner.name != here.name.trim()
    }

    /// Whatever it changes goes to the shelf first. Where that is the person's record, the entry is returned, and
    /// importing it with [`Joining::Replace`] undoes all. Without room for that entry nothing changes.
    pub fn import(&mut self, saved: &Saved, joining: Joining) -> Result<Option<Shelved>, Refusal> {
        if self.is_outdated() {
            return Err(Refusal::Blocked);
        }
        let here = self.export();
        let mut learner = here.learner.clone();
        match joining {
            Joining::Replace => learner.clone_from(&saved.learner),
            Joining::Merge if saved.is_loose_work() => {}
            Joining::Merge => learner.merge(&saved.learner),
        }
        if here.learner.is_nobody() && !saved.is_loose_work() {
            learner.began_at_ms = saved.learner.began_at_ms.or(learner.began_at_ms);
        }
        let way_back = match joining {
            Joining::Replace => self.clear_record(&here)?,
            Joining::Merge if learner == here.learner || here.learner.is_nobody() => None,
            Joining::Merge => Some(self.shelve_record(&here)?),
        };
        self.save_learner(&learner);
        for (key, work) in &saved.work {
            let replaced = self.work(key).filter(|replaced| replaced != work);
            let is_kept = way_back.as_ref().is_some_and(|entry| !self.unsaved.contains_key(&entry.key()));
            if let Some(replaced) = replaced.filter(|_| !is_kept) {
                let text = Saved::of_work(&here.learner, key, &replaced).to_json();
                self.shelve_before_writing(Cause::Replaced, &work_slot(key), text);
            }
            self.save_work(key, work);
        }
        Ok(way_back)
    }

    /// Imports what an entry holds, and takes that off the shelf once it is safely back.
    pub fn take_back(&mut self, entry: &Shelved, saved: &Saved, joining: Joining) -> Result<Option<Shelved>, Refusal> {
        let way_back = self.import(saved, joining)?;
        // A merge keeps only one of two answers, so the entry still holds something that is nowhere else.
        let is_all_back = joining == Joining::Replace || saved.is_loose_work();
        if is_all_back && self.refusal != Some(Refusal::Full) && way_back.as_ref() != Some(entry) {
            self.discard(entry);
        }
        Ok(way_back)
    }

    /// Removes everything for good, the shelf included. Every other tab becomes outdated.
    pub fn erase(&mut self) {
        for storage in [&self.shared, &self.tab] {
            storage.keys().iter().filter(|key| key.starts_with(PREFIX)).for_each(|key| storage.remove(key));
        }
        self.unsaved.clear();
        self.begin_generation(self.next_generation_ms().to_string());
    }

    /// Where storage is blocked, nothing is in it that could be lost, and the entry waits in memory.
    fn shelve_record(&mut self, record: &Saved) -> Result<Shelved, Refusal> {
        let (entry, text) = (self.new_entry(Cause::Replaced, EVERYTHING), record.to_json());
        match self.write(&entry.key(), &text) {
            Ok(()) => {}
            Err(Refusal::Blocked) => drop(self.unsaved.insert(entry.key(), text)),
            Err(Refusal::Full) => return Err(Refusal::Full),
        }
        Ok(entry)
    }

    /// Moves the record to the shelf. Its own room is freed first, since a long record fits only once.
    fn clear_record(&mut self, record: &Saved) -> Result<Option<Shelved>, Refusal> {
        let mut stored = Vec::new();
        for slot in self.slots() {
            // What cannot be read, and another tab's version, are not in `record`.
            self.load(&slot);
            let Some(text) = self.shared.get(&slot) else { continue };
            if Some(&text) != self.bases.get(&slot) && slot != LEARNER {
                self.shelve(Cause::Replaced, &slot, &text)?;
            }
            stored.push((slot, text));
        }
        stored.iter().for_each(|(slot, _)| self.shared.remove(slot));
        let is_blank = record.learner.is_nobody() && record.learner.packs.is_empty() && record.work.is_empty();
        let entry = (!is_blank).then(|| self.shelve_record(record)).transpose();
        if entry.is_err() {
            stored.iter().try_for_each(|(slot, text)| self.shared.set(slot, text))?;
            return entry;
        }
        let older_copies = self.shelved_by_older_tabs().into_iter().map(|entry| entry.key());
        for key in self.slots().into_iter().chain(older_copies).chain([PLACE.to_owned()]) {
            self.forget(&key);
        }
        let erased_at = erasure(self.generation.as_deref());
        self.begin_generation(format!("{erased_at}{REPLACED_AT}{}", self.next_generation_ms()));
        entry
    }

    /// When the record was last erased or replaced.
    pub(super) fn generation_ms(&self) -> Option<u64> {
        self.generation.as_ref()?.rsplit(REPLACED_AT).next()?.parse().ok()
    }

    /// Later than the last one and than all that is on the shelf, whatever the clock says.
    fn next_generation_ms(&self) -> u64 {
        let after_last = self.generation_ms().map_or(0, |last| last.saturating_add(1));
        after_last.max(self.next_shelf_ms())
    }

    fn begin_generation(&mut self, generation: String) {
        // Where storage takes nothing, no other tab can write to it either.
        let _ = self.shared.set(GENERATION, &generation);
        self.generation = self.shared.get(GENERATION);
        self.bases.clear();
        self.originals.clear();
        (self.learner, self.place) = Default::default();
    }
}

/// The part of a generation that only erasing changes.
fn erasure(generation: Option<&str>) -> &str {
    generation.and_then(|generation| generation.split(REPLACED_AT).next()).unwrap_or_default()
}
