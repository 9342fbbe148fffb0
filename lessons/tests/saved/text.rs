//! Exports and links, as messengers, mail programs and Notepad hand them on.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser};
use sai_core::limits::{CLASS_LEARNERS, LEARNER_NAME_CHARS, LINK_BYTES};
use sai_lessons::Pack;
use sai_lessons::link::{self, Pasted};
use sai_lessons::saved::{Saved, Unreadable};

use crate::{learner, work};

fn sample() -> Saved {
    let work = [("sandbox".to_owned(), work("# 한글 주석\nreplicas: 3\n"))].into();
    Saved { learner: learner("수강생 1", "a/b"), work, saved_at_ms: Some(1_800_000_000_000) }
}

fn only(bytes: &[u8]) -> Result<Saved, Unreadable> {
    let mut all = Saved::all_in_file(bytes);
    assert_eq!(all.len(), 1);
    all.remove(0)
}

/// What a reader copies from a page that has rendered it.
fn rendered(markdown: &str) -> String {
    let text = |event| if let Event::Text(text) = event { text.to_string() } else { " ".to_owned() };
    Parser::new_ext(markdown, Options::all()).map(text).collect()
}

#[test]
fn each_export_in_one_file_is_read_and_a_cut_one_harms_no_other() {
    let (text, other) = (sample().to_export(), Saved { learner: learner("나", "a/b"), ..Saved::default() });
    let file = format!("첫째:\n{text}\n둘째:\n{}\n{}", &text[..90], other.to_export());
    assert_eq!(Saved::all_in(&file), [Ok(sample()), Err(Unreadable::CutOff), Ok(other)]);
    assert_eq!(Saved::all_in(&text.repeat(CLASS_LEARNERS + 1)), [Err(Unreadable::TooMany)]);
}

#[test]
fn a_stage_code_is_read_as_people_type_it() {
    let pack = Pack::from_bundle("", include_str!("fixtures/release-1/my-pack.saipack")).unwrap();
    let stage = |text: &str| {
        let Pasted::Other(code) = Pasted::sort(text) else { panic!("a code") };
        link::stage_of_code(&code, [Pack::built_in(), &pack])
    };
    for text in ["12-2", "１２－２", "12–2", "12 — 2", "12ㅡ2", "\u{3000}12−2"] {
        assert_eq!(stage(text), Some(("rollback-keeps-template".to_owned(), 1)), "{text}");
    }
    assert_eq!((stage("my-pack 1-1"), stage("my-pack 2-1")), (Some(("my-pack.first-canary".to_owned(), 0)), None));
}

#[test]
fn a_manifest_is_not_taken_for_saved_work() {
    let link = format!("링크입니다: #/s/{} 열어 보세요", link::payload(&work("a")).unwrap());
    for (text, is_own) in [
        (r#"{"kind": "ConfigMap", "data": {"sai": "1"}}"#, false),
        ("# https://example.com/#/sandbox\nkind: Rollout", false),
        (include_str!("fixtures/stored-1.json"), true),
        (include_str!("fixtures/release-1/my-pack.saipack"), true),
        (&link, true),
    ] {
        assert_eq!(Pasted::sort(text).is_saved_by_sai("a.txt"), is_own, "{text}");
    }
    assert!(!Pasted::sort(&format!("# {link}\nkind: Rollout")).is_saved_by_sai("web.yaml"));
}

#[test]
fn an_export_survives_the_ways_in_which_people_pass_it_on() {
    let text = sample().to_export();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 7] = [
        text.clone().into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\n', " \u{200b}").into(),
        text.replace('\n', "\n> ").into(),
        format!("과제 보냅니다.\n{text}\n감사합니다. The end.").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants {
        assert_eq!(only(&bytes), Ok(sample()), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn what_is_not_an_export_is_refused_with_its_cause() {
    let text = sample().to_export();
    let mut lines: Vec<&str> = text.lines().collect();
    lines.remove(2);
    for (text, why) in [
        ("", Unreadable::Foreign),
        ("kind: Rollout", Unreadable::Foreign),
        (r#"{"kind": "Rollout"}"#, Unreadable::Foreign),
        (r#"{"sai": 1, "work": 3}"#, Unreadable::Damaged),
        (r#"{"sai": 7, "anything": 3}"#, Unreadable::Newer { format: 7 }),
        (&text.replacen("\n3.", "\n4.", 1), Unreadable::Newer { format: 4 }),
        (&text[..text.len() / 2], Unreadable::CutOff),
        (&lines.join("\n"), Unreadable::Damaged),
    ] {
        assert_eq!(only(text.as_bytes()), Err(why), "{text}");
    }
}

#[test]
fn a_link_that_is_cut_anywhere_says_so() {
    let payload = link::payload(&work("a: 1")).unwrap();
    assert_eq!(link::read(&payload), Ok(work("a: 1")));
    for length in 0..payload.len() {
        assert_eq!(link::read(&payload[..length]), Err(Unreadable::CutOff), "at {length}");
    }
}

#[test]
fn a_link_is_bounded_both_when_made_and_when_unpacked() {
    let too_large = Unreadable::TooLarge { limit_bytes: LINK_BYTES };
    let large = work(&"a".repeat(LINK_BYTES));
    assert_eq!(link::payload(&large), Err(too_large));
    let export = Saved { work: [("link".to_owned(), large)].into(), ..Saved::default() }.to_export();
    assert_eq!(link::read(export.split_once(':').unwrap().1), Err(too_large));
    assert!(too_large.to_string().contains("4 MB"));
}

#[test]
fn the_open_box_takes_a_link_from_any_copy_of_sai() {
    let fragment = |text: &str| Pasted::Fragment(text.to_owned());
    for (text, sorted) in [
        ("file:///C:/바탕 화면/sai.html#/s/1.ab\n cd.end", fragment("#/s/1.abcd.end")),
        ("여기입니다: (https://example.com/sai/#/lesson/a/2) 열어 보세요", fragment("#/lesson/a/2")),
        ("http://example.com/%23/sandbox.", fragment("#/sandbox")),
        (" 12-2\n", Pasted::Other("12-2".to_owned())),
        (&sample().to_export(), Pasted::Export),
    ] {
        assert_eq!(Pasted::sort(text), sorted);
    }
}

#[test]
fn a_name_makes_a_safe_file_name() {
    let file_name = |name: &str| Saved { learner: learner(name, "a/b"), ..Saved::default() }.hand_in_name();
    assert_eq!(file_name("수강생 1"), "sai-수강생-1.txt");
    assert_eq!(file_name("../a:b\n"), "sai-a-b.txt");
    assert_eq!(file_name(" ?"), "sai-work.txt");
    assert_eq!(learner(&"가".repeat(500), "a/b").name, "가".repeat(LEARNER_NAME_CHARS));
}

proptest! {
    #[test]
    fn any_draft_survives_a_link(draft in any::<String>()) {
        prop_assert_eq!(link::read(&link::payload(&work(&draft)).unwrap()), Ok(work(&draft)));
    }

    #[test]
    fn any_export_and_any_link_survive_markdown(draft in "[ -~]{2000}") {
        let saved = Saved { work: [("sandbox".to_owned(), work(&draft))].into(), ..Saved::default() };
        prop_assert_eq!(only(rendered(&saved.to_export()).as_bytes()), Ok(saved));
        prop_assert_eq!(link::read(&rendered(&link::payload(&work(&draft)).unwrap())), Ok(work(&draft)));
    }

    #[test]
    fn a_changed_export_is_refused_or_reads_the_same(at in any::<prop::sample::Index>(), noise in any::<Vec<u8>>()) {
        let mut bytes = sample().to_export().into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..=at, noise);
        prop_assert!(only(&bytes).ok().is_none_or(|saved| saved == sample()));
    }
}
