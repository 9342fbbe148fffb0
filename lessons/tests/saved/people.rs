//! Records of people: they never merge or vanish without a way back, and erasing erases.

use sai_lessons::Pack;
use sai_lessons::progress::Answer;
use sai_lessons::saved::{Cause, Joining, Learner, Refusal, Saved, Shelved, Storage, Vault};

use crate::memory::{Memory, load, new_tab};
use crate::{learner, work};

const KEY: &str = "sandbox";

fn at_work(shared: &Memory, name: &str) -> Vault {
    let mut vault = new_tab(shared);
    vault.save_learner(&learner(name, &format!("{name}/1")));
    vault.save_work(KEY, &work(&format!("{name}의 글")));
    vault.save_work(&format!("lesson/{name}/1"), &work("실습"));
    vault
}

fn record_of(name: &str) -> Saved {
    at_work(&Memory::default(), name).export()
}

fn take_back(vault: &mut Vault, entry: &Shelved, joining: Joining) -> Option<Shelved> {
    let saved = Saved::from_json(&vault.shelved_text(entry)).unwrap();
    vault.take_back(entry, &saved, joining).unwrap()
}

#[test]
fn another_name_beginning_or_first_answer_may_be_another_person() {
    let answered = |name: &str, began_at_ms, choice: &str| {
        let mut learner = Learner { began_at_ms, ..learner(name, "a/1") };
        let answer = Answer { choice: choice.to_owned(), was_right: None };
        learner.progress.stages.get_mut("a/1").unwrap().prediction = Some(answer);
        learner
    };
    let here = answered("가", Some(1), "a");
    for (other, is_asked) in [
        (answered("가", Some(2), "a"), true),
        (answered("가", Some(1), "b"), false),
        (answered("가", None, "a"), false),
        (answered("", Some(1), "a"), false),
        (Learner::default(), false),
        (answered("나", Some(1), "a"), true),
        (answered("가", None, "b"), true),
        (answered("", Some(2), "a"), true),
    ] {
        assert_eq!((here.may_be_another(&other), other.may_be_another(&here)), (is_asked, is_asked), "{other:?}");
    }
}

#[test]
fn a_merge_and_a_replacement_can_each_be_undone_exactly() {
    for joining in [Joining::Merge, Joining::Replace] {
        let shared = Memory::default();
        let mut vault = at_work(&shared, "가");
        let way_back = vault.import(&record_of("나"), joining).unwrap().unwrap();
        let now = new_tab(&shared).export();
        match joining {
            Joining::Replace => assert_eq!(now, record_of("나")),
            Joining::Merge => assert_eq!((now.learner.name.as_str(), now.learner.progress.stages.len()), ("가", 2)),
        }
        take_back(&mut new_tab(&shared), &way_back, Joining::Replace);
        assert_eq!(new_tab(&shared).export(), record_of("가"), "{joining:?}");
    }
}

#[test]
fn an_import_into_nobodys_record_shelves_the_work_that_it_replaces_once() {
    let mut here = new_tab(&Memory::default());
    here.save_work(KEY, &work("ours"));
    for _ in 0..2 {
        assert_eq!(here.import(&record_of("가"), Joining::Merge), Ok(None));
    }
    assert_eq!(here.export(), record_of("가"));
    let [entry] = &here.shelf()[..] else { panic!("one entry") };
    assert_eq!(entry.cause, Cause::Replaced);
    take_back(&mut here, entry, Joining::Merge);
    assert_eq!((here.work(KEY), here.learner().name.as_str()), (Some(work("ours")), "가"));
}

#[test]
fn without_room_for_the_way_back_an_import_changes_nothing() {
    for joining in [Joining::Merge, Joining::Replace] {
        let shared = Memory::default();
        let mut vault = at_work(&shared, "가");
        let before = shared.items.borrow().clone();
        shared.refused.set(Some("sai:shelf"));
        assert_eq!(vault.import(&record_of("나"), joining), Err(Refusal::Full));
        assert_eq!((&*shared.items.borrow(), vault.export()), (&before, record_of("가")));
    }
}

#[test]
fn a_record_that_fits_only_once_can_still_be_replaced() {
    let shared = Memory::default();
    let mut vault = at_work(&shared, "가");
    vault.save_work(KEY, &work(&"a".repeat(50_000)));
    shared.quota.set(Some(shared.used() + 5_000));
    assert!(vault.import(&record_of("나"), Joining::Replace).unwrap().is_some());
    assert_eq!((vault.refusal(), new_tab(&shared).export()), (None, record_of("나")));
}

#[test]
fn no_tab_hands_its_work_to_the_person_who_comes_next() {
    let (shared, tab) = (Memory::default(), Memory::default());
    let mut other = load(&shared, &tab);
    other.save_work(KEY, &work("앞사람의 둘째 탭"));
    let mut vault = at_work(&shared, "가");
    vault.import(&record_of("나"), Joining::Replace).unwrap();
    assert!(other.is_outdated() && !vault.is_outdated());
    other.save_learner(&learner("가", "late/1"));
    assert_eq!(load(&shared, &tab).export(), record_of("나"));
}

#[test]
fn erasing_leaves_nothing_even_with_storage_full_and_another_tab_at_work() {
    let (shared, tab) = (Memory::default(), Memory::default());
    let mut other = at_work(&shared, "가");
    let mut vault = load(&shared, &tab);
    vault.save_work(KEY, &work("displaces the other tab's"));
    vault.shelve_before_reset(KEY, &work("reset"));
    vault.note_place("a/1");
    shared.set("sai:shelf:0000000000001:of-a-later-release:", "text").unwrap();
    shared.set("sai.theme", "dark").unwrap();
    shared.quota.set(Some(shared.used()));
    vault.save_work("held", &work("only in memory"));

    vault.erase();
    other.save_work(KEY, &work("late"));
    other.shelve_before_reset(KEY, &work("late"));
    other.save_learner(&learner("가", "late/1"));
    assert!(other.is_outdated() && !vault.holds_unsaved());
    assert_eq!((shared.keys(), tab.keys()), (vec!["sai.theme".to_owned(), "sai:generation".to_owned()], vec![]));
    assert_eq!((vault.learner(), vault.shelf(), vault.place()), (Learner::default(), vec![], None));
}

#[test]
fn work_on_the_shelf_names_its_person_and_brings_no_name_along() {
    let mut vault = at_work(&Memory::default(), "가");
    vault.shelve_before_reset(KEY, &work("mine"));
    let saved = Saved::from_json(&vault.shelved_text(&vault.shelf()[0])).unwrap();
    assert!(saved.is_loose_work() && saved.learner.name == "가");
    let mut next = new_tab(&Memory::default());
    next.import(&saved, Joining::Merge).unwrap();
    assert_eq!((next.work(KEY), next.export().learner), (Some(work("mine")), Learner::default()));
}

#[test]
fn another_version_of_a_loaded_pack_is_not_added() {
    let pack = include_str!("fixtures/release-1/my-pack.saipack");
    let with =
        |packs: &[&str]| Learner { packs: packs.iter().map(|pack| (*pack).to_owned()).collect(), ..Learner::default() };
    let (revised, other) = (pack.replace("replicas: 4", "replicas: 8"), pack.replace("id: my-pack", "id: other"));
    assert_eq!(Pack::from_bundle("", &other).unwrap().id, "other");
    let mut here = with(&[pack]);
    assert!(here.differs_in_a_pack(&with(&[&revised])) && !here.differs_in_a_pack(&with(&[pack, &other])));
    here.merge(&with(&[&revised, &other]));
    assert_eq!(here, with(&[pack, &other]));
}

#[test]
fn a_record_that_a_tab_of_an_earlier_release_shelved_as_too_new_still_counts() {
    let shared = Memory::default();
    let mut vault = at_work(&shared, "가");
    let text = shared.get("sai:learner").unwrap();
    shared.remove("sai:learner");
    shared.set("sai:shelf:0000000000001:newer:sai:learner", &text).unwrap();
    let mut known = vault.learner();
    assert_eq!(known, learner("가", "가/1"));
    // Writing it back at once would have the two tabs take turns for ever.
    vault.save_learner(&known);
    assert_eq!(shared.get("sai:learner"), None);
    known.merge(&learner("", "b/1"));
    vault.save_learner(&known);
    assert_eq!((new_tab(&shared).learner(), vault.shelf()), (known, vec![]));
}

#[test]
fn work_that_was_shelved_without_a_name_is_not_taken_for_the_next_persons() {
    for has_record in [true, false] {
        let mut vault = new_tab(&Memory::default());
        if has_record {
            vault.save_learner(&Learner { began_at_ms: Some(7), ..learner("", "a/1") });
        }
        let is_asked = |vault: &mut Vault, entry: &Shelved| {
            let saved = Saved::from_json(&vault.shelved_text(entry)).unwrap();
            vault.may_be_anothers(&saved, Some(entry))
        };
        vault.shelve_before_reset(KEY, &work("앞사람의 글"));
        let first = vault.shelf().remove(0);
        assert!(!is_asked(&mut vault, &first));
        vault.import(&record_of("나"), Joining::Replace).unwrap();
        vault.shelve_before_reset(KEY, &work("내 글"));
        let second = vault.shelf().remove(0);
        assert!(is_asked(&mut vault, &first) && !is_asked(&mut vault, &second));
    }
}

#[test]
fn work_that_only_one_tab_holds_outlives_a_replacement_and_not_an_erasure() {
    let shared = Memory::default();
    let mut other = at_work(&shared, "가");
    shared.refused.set(Some("sai:work"));
    other.save_work(KEY, &work("메모리에만 있는 글"));
    shared.refused.set(None);
    let mut vault = new_tab(&shared);
    vault.import(&record_of("나"), Joining::Replace).unwrap();

    assert!(other.holds_unsaved() && !other.is_erased());
    let mut own = record_of("가");
    own.work.insert(KEY.to_owned(), work("메모리에만 있는 글"));
    assert_eq!(other.export(), own);
    assert!(other.import(&own, Joining::Replace).is_err());
    assert_eq!(new_tab(&shared).export(), record_of("나"));

    vault.erase();
    vault.import(&record_of("다"), Joining::Replace).unwrap();
    assert!(other.is_erased() && !other.holds_unsaved());
}
