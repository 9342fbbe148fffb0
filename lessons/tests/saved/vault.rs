//! Tabs that share one storage, which may be blocked, full or corrupt.

use std::collections::BTreeMap;

use proptest::prelude::*;
use sai_core::limits::SHELVED_RESETS;
use sai_lessons::saved::{Cause, Refusal, Saved, SavedWork, Storage, Unreadable, Vault};

use crate::memory::{Memory, load, new_tab};
use crate::{learner, work};

const KEY: &str = "sandbox";
const SLOT: &str = "sai:work:sandbox";

fn shelved(vault: &Vault) -> Vec<(Cause, SavedWork)> {
    let work = |entry| Saved::from_json(&vault.shelved_text(entry)).unwrap().work.remove(KEY).unwrap();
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
        (r#"{"sai":4, "x":[]}"#, Cause::Newer, Unreadable::Newer { format: 4 }),
    ] {
        let shared = Memory::default();
        shared.set(SLOT, text).unwrap();
        let mut vault = new_tab(&shared);
        assert_eq!((vault.work(KEY), vault.take_news()), (None, vec![cause]));
        vault.save_work(KEY, &work("fresh"));
        let [entry] = &vault.shelf()[..] else { panic!("one entry") };
        assert_eq!(Saved::from_json(&vault.shelved_text(entry)), Err(why));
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
    assert!(vault.holds_unsaved());
    shared.refused.set(None);
    vault.save_work("other", &work("later"));
    assert_eq!((vault.refusal(), new_tab(&shared).work(KEY)), (None, Some(work("held"))));
}

#[test]
fn only_attempts_at_one_stage_give_way_to_later_ones() {
    let mut vault = new_tab(&Memory::default());
    for number in 0..=SHELVED_RESETS {
        for key in [KEY, "lesson/a/1", "lesson/a/2"] {
            vault.shelve_before_reset(key, &work(&number.to_string()));
        }
    }
    let count = |key| vault.shelf().iter().filter(|entry| entry.work_key() == Some(key)).count();
    assert_eq!([KEY, "lesson/a/1", "lesson/a/2"].map(count), [SHELVED_RESETS + 1, SHELVED_RESETS, SHELVED_RESETS]);
}

#[test]
fn a_reset_overwrites_nothing_until_the_shelf_has_room() {
    let shared = Memory::default();
    let mut vault = new_tab(&shared);
    vault.save_work(KEY, &work("mine"));
    shared.refused.set(Some("sai:shelf"));
    vault.shelve_before_reset(KEY, &work("mine"));
    vault.save_work(KEY, &work("fresh"));
    assert_eq!(new_tab(&shared).work(KEY), Some(work("mine")));
    shared.refused.set(None);
    assert!(!vault.holds_unsaved());
    assert_eq!((shelved(&vault), vault.take_news()), (vec![(Cause::Reset, work("mine"))], vec![]));
}

#[test]
fn work_that_did_not_replay_as_it_was_saved_is_shelved_by_the_first_change() {
    let (shared, original) = (Memory::default(), include_str!("fixtures/stored-1.json"));
    shared.set(SLOT, original).unwrap();
    let mut vault = new_tab(&shared);
    vault.work(KEY).unwrap();
    vault.keep_original(KEY);
    assert_eq!(vault.shelf(), []);
    vault.save_work(KEY, &work("first"));
    vault.save_work(KEY, &work("second"));
    let [entry] = &vault.shelf()[..] else { panic!("one entry") };
    assert_eq!((entry.cause, vault.shelved_text(entry).as_str()), (Cause::Unplayed, original));
}

#[test]
fn a_record_of_format_1_is_not_written_by_looking_at_it() {
    let (shared, text) = (Memory::default(), r#"{"sai":1,"name":"가","progress":{},"packs":[],"work":{}}"#);
    shared.set("sai:learner", text).unwrap();
    let mut vault = new_tab(&shared);
    let known = vault.learner();
    vault.save_learner(&known);
    assert_eq!((known.name.as_str(), shared.get("sai:learner").as_deref()), ("가", Some(text)));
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
