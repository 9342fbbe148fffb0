//! Tabs that share one storage, which may be blocked, full or corrupt.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use proptest::prelude::*;
use sai_core::limits::SHELVED_RESETS;
use sai_lessons::saved::{Cause, Refusal, Saved, SavedWork, Storage, Unreadable, Vault};

use crate::{learner, work};

const KEY: &str = "sandbox";
const SLOT: &str = "sai:work:sandbox";

#[derive(Clone, Default)]
struct Memory {
    items: Rc<RefCell<BTreeMap<String, String>>>,
    /// Keys that start with this are refused as if storage were full.
    refused: Rc<Cell<Option<&'static str>>>,
}

impl Storage for Memory {
    fn get(&self, key: &str) -> Option<String> {
        self.items.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> Result<(), Refusal> {
        if self.refused.get().is_some_and(|start| key.starts_with(start)) {
            return Err(Refusal::Full);
        }
        self.items.borrow_mut().insert(key.to_owned(), value.to_owned());
        Ok(())
    }

    fn remove(&self, key: &str) {
        self.items.borrow_mut().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.items.borrow().keys().cloned().collect()
    }
}

fn load(shared: &Memory, tab: &Memory) -> Vault {
    Vault::new(Box::new(shared.clone()), Box::new(tab.clone()), || 1_000)
}

fn new_tab(shared: &Memory) -> Vault {
    load(shared, &Memory::default())
}

fn shelved(vault: &Vault) -> Vec<(Cause, SavedWork)> {
    let work = |entry| Saved::from_export(vault.shelved_text(entry).as_bytes()).unwrap().work.remove(KEY).unwrap();
    vault.shelf().iter().map(|entry| (entry.cause, work(entry))).collect()
}

#[test]
fn two_tabs_each_keep_their_own_work_through_a_reload() {
    let (shared, first_tab, second_tab) = (Memory::default(), Memory::default(), Memory::default());
    let (mut first, mut second) = (load(&shared, &first_tab), load(&shared, &second_tab));
    for round in 1..=3 {
        first.save_work(KEY, &work(&format!("first {round}")));
        second.save_work(KEY, &work(&format!("second {round}")));
    }
    assert_eq!(shelved(&second), [(Cause::OtherTab, work("first 3"))]);
    assert_eq!(second.take_news().last(), Some(&Cause::OtherTab));
    assert_eq!(load(&shared, &first_tab).work(KEY), Some(work("first 3")));
    assert_eq!(load(&shared, &second_tab).work(KEY), Some(work("second 3")));
    assert_eq!(new_tab(&shared).work(KEY), Some(work("second 3")));
}

#[test]
fn a_tab_that_only_looks_displaces_nothing() {
    let shared = Memory::default();
    let (mut writer, mut reader) = (new_tab(&shared), new_tab(&shared));
    writer.save_work(KEY, &work("1"));
    let seen = reader.work(KEY).unwrap();
    writer.save_work(KEY, &work("2"));
    reader.save_work(KEY, &seen);
    assert_eq!((new_tab(&shared).work(KEY), writer.shelf()), (Some(work("2")), vec![]));
}

#[test]
fn progress_made_in_two_tabs_adds_up() {
    let shared = Memory::default();
    let (mut first, mut second) = (new_tab(&shared), new_tab(&shared));
    first.save_learner(&learner("가", "a/1"));
    second.save_learner(&learner("", "b/1"));
    let both = second.learner();
    assert_eq!(both.name, "가");
    assert_eq!(both.progress.stages.keys().collect::<Vec<_>>(), ["a/1", "b/1"]);
}

#[test]
fn unreadable_and_newer_data_is_set_aside_byte_for_byte() {
    for (text, cause, why) in [
        (r#"{"sai":1,"wo"#, Cause::Unreadable, Unreadable::Damaged),
        (r#"{"sai":2, "x":[]}"#, Cause::Newer, Unreadable::Newer { format: 2 }),
    ] {
        let shared = Memory::default();
        shared.set(SLOT, text).unwrap();
        let mut vault = new_tab(&shared);
        assert_eq!((vault.work(KEY), vault.take_news()), (None, vec![cause]));
        vault.save_work(KEY, &work("fresh"));
        let [entry] = &vault.shelf()[..] else { panic!("one entry") };
        assert_eq!(vault.take_back(entry), Err(why));
        assert_eq!((entry.cause, entry.work_key(), vault.shelved_text(entry).as_str()), (cause, Some(KEY), text));
    }
}

#[test]
fn what_cannot_be_set_aside_is_not_overwritten() {
    let shared = Memory::default();
    shared.set(SLOT, "broken").unwrap();
    shared.refused.set(Some("sai:shelf"));
    let mut vault = new_tab(&shared);
    assert_eq!(vault.work(KEY), None);
    vault.save_work(KEY, &work("fresh"));
    assert_eq!((shared.get(SLOT).as_deref(), vault.refusal()), (Some("broken"), Some(Refusal::Full)));
}

#[test]
fn refused_work_is_exported_and_is_saved_once_there_is_room() {
    let shared = Memory::default();
    shared.refused.set(Some(""));
    let mut vault = new_tab(&shared);
    assert_eq!(vault.refusal(), Some(Refusal::Full));
    vault.save_work(KEY, &work("held"));
    assert_eq!(vault.export().work[KEY], work("held"));
    shared.refused.set(None);
    vault.save_work("other", &work("later"));
    assert_eq!((vault.refusal(), new_tab(&shared).work(KEY)), (None, Some(work("held"))));
}

#[test]
fn an_import_shelves_the_work_that_it_replaces() {
    let (mut there, mut here) = (new_tab(&Memory::default()), new_tab(&Memory::default()));
    there.save_learner(&learner("가", "a/1"));
    there.save_work(KEY, &work("theirs"));
    here.save_work(KEY, &work("ours"));
    for _ in 0..2 {
        here.import(&there.export());
    }
    assert_eq!((here.work(KEY), here.learner()), (Some(work("theirs")), learner("가", "a/1")));
    assert_eq!(shelved(&here), [(Cause::Replaced, work("ours"))]);
}

#[test]
fn erasing_everything_can_be_undone() {
    let shared = Memory::default();
    let mut vault = new_tab(&shared);
    vault.save_learner(&learner("가", "a/1"));
    vault.save_work(KEY, &work("mine"));
    let before = vault.export();
    vault.erase();
    let mut next = new_tab(&shared);
    assert_eq!((next.work(KEY), next.learner().name.as_str()), (None, ""));
    next.take_back(&next.shelf()[0]).unwrap();
    assert_eq!((next.export(), next.shelf()), (before, vec![]));
}

#[test]
fn the_latest_resets_stay_on_the_shelf() {
    let mut vault = new_tab(&Memory::default());
    for number in 0..=SHELVED_RESETS {
        vault.shelve_before_reset(KEY, &work(&number.to_string()));
    }
    let latest: Vec<_> = (1..=SHELVED_RESETS).rev().map(|number| (Cause::Reset, work(&number.to_string()))).collect();
    assert_eq!(shelved(&vault), latest);
}

proptest! {
    #[test]
    fn no_order_of_saves_loses_a_tabs_latest_work(turns in prop::collection::vec(0..3usize, 1..30)) {
        let shared = Memory::default();
        let tabs: [Memory; 3] = Default::default();
        let mut vaults = tabs.each_ref().map(|tab| load(&shared, tab));
        let mut latest = BTreeMap::new();
        for (number, &tab) in turns.iter().enumerate() {
            vaults[tab].save_work(KEY, &work(&number.to_string()));
            latest.insert(tab, work(&number.to_string()));
        }
        prop_assert_eq!(vaults[0].shelf().len(), latest.len() - 1);
        for (tab, work) in latest {
            prop_assert_eq!(load(&shared, &tabs[tab]).work(KEY), Some(work));
        }
    }
}
