//! The built-in course, the checks and the grader.

mod authoring;
mod checks;
mod dead_ends;
mod grading;
mod material;
mod predictions;
mod routes;
mod teacher;
mod wrong_turns;

use sai_lessons::Pack;

/// A small pack that uses every part of the format, on the built-in course's manifests.
const SAMPLE: [(&str, &str); 6] = [
    ("pack.yaml", include_str!("sample/pack.yaml")),
    ("repairs/lesson.yaml", include_str!("sample/repairs/lesson.yaml")),
    ("judging/lesson.yaml", include_str!("sample/judging/lesson.yaml")),
    ("shared/web.yaml", include_str!("../../course/shared/web.yaml")),
    ("shared/check.yaml", include_str!("../../course/shared/check.yaml")),
    ("shared/app.yaml", include_str!("../../course/shared/app.yaml")),
];

fn sample_files() -> Vec<(String, String)> {
    SAMPLE.iter().map(|(path, text)| ((*path).to_owned(), (*text).to_owned())).collect()
}

/// The pack that `sai new` writes, with parts of its lesson replaced and more files.
fn starter(changes: &[(&str, &str)], more: &[(&str, &str)]) -> Pack {
    let lesson = changes.iter().fold(
        include_str!("../../../cli/starter/first-canary/lesson.yaml").to_owned(),
        |text, (old, new)| {
            assert!(text.contains(old), "{old}");
            text.replacen(old, new, 1)
        },
    );
    let files = [
        ("pack.yaml", include_str!("../../../cli/starter/pack.yaml")),
        ("first-canary/web.yaml", include_str!("../../../cli/starter/first-canary/web.yaml")),
        ("first-canary/lesson.yaml", &lesson),
    ];
    Pack::from_files(files.iter().chain(more).map(|(path, text)| ((*path).to_owned(), (*text).to_owned()))).unwrap()
}

fn sample() -> Pack {
    Pack::from_files(sample_files()).unwrap()
}

fn mistakes(pack: &Pack) -> Vec<String> {
    let in_lessons: Vec<_> = std::thread::scope(|scope| {
        let checks: Vec<_> = pack.entries().map(|entry| scope.spawn(|| pack.checking(&entry.id).finish())).collect();
        checks.into_iter().flat_map(|check| check.join().unwrap().mistakes).collect()
    });
    pack.check_index().into_iter().chain(in_lessons).map(|mistake| mistake.to_string()).collect()
}

#[test]
fn the_built_in_course_passes_every_check() {
    let pack = Pack::built_in();
    assert!(pack.entries().next().is_some(), "the index cannot be read");
    let mistakes = mistakes(pack);
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn each_of_the_sixteen_competencies_has_a_lesson() {
    let pack = Pack::built_in();
    assert_eq!(pack.competencies.len(), 16);
    for competency in &pack.competencies {
        assert!(competency.lessons.iter().any(|id| pack.entry(id).is_some()), "{}", competency.title);
    }
}

#[test]
fn a_deployment_is_graded_as_a_rollout_is() {
    let files = [
        ("pack.yaml", include_str!("workloads/pack.yaml")),
        ("outage/lesson.yaml", include_str!("workloads/outage/lesson.yaml")),
        ("outage/web.yaml", include_str!("workloads/outage/web.yaml")),
    ];
    let pack = Pack::from_files(files.map(|(path, text)| (path.to_owned(), text.to_owned())).to_vec()).unwrap();
    assert_eq!(mistakes(&pack), [""; 0]);
}

#[test]
fn a_pack_of_format_1_still_opens_and_passes() {
    let pack = Pack::from_bundle("v1.saipack", include_str!("v1.saipack")).unwrap();
    assert_eq!(pack.entries().map(|entry| entry.id.as_str()).collect::<Vec<_>>(), ["sample.repairs", "sample.judging"]);
    assert_eq!(mistakes(&pack), [""; 0]);
}

#[test]
fn a_pack_survives_its_one_file_form() {
    assert_eq!(Pack::from_bundle("a", &sample().to_bundle()), Ok(sample()));
    let refusal = |text: &str| Pack::from_bundle("a.saipack", text).unwrap_err()[0].to_string();
    assert!(refusal("kind: Rollout\n").contains("레슨 묶음 파일이 아닙니다"));
    assert!(refusal("sai-pack 2\n").contains("형식 번호가 2"));
    assert!(refusal("sai-pack 1\n").starts_with("pack.yaml: 파일이 없습니다"));
}

#[test]
fn decomposed_hangul_is_read_as_the_syllables_that_it_shows() {
    let with = |word: &str| {
        let file = (format!("shared/{word}.yaml"), format!("# {word}"));
        Pack::from_files(sample_files().into_iter().chain([file])).unwrap()
    };
    let decomposed = "\u{1100}\u{1161}\u{1109}\u{1173}\u{11bc}\u{1112}\u{1175}\u{11c2}\u{11a8}";
    assert!(with(decomposed).to_bundle().contains("==> shared/가승힣\u{11a8}.yaml <==\n# 가승힣\u{11a8}"));
}

#[test]
fn a_stage_code_names_a_stage_that_exists() {
    let code = |text| Pack::built_in().stage_code(text);
    assert_eq!(code(" 12 - 2 "), Some(("rollback-keeps-template".to_owned(), 1)));
    assert_eq!(code("1"), Some(("no-controller".to_owned(), 0)));
    assert_eq!([code("12-9"), code("0-1"), code("999-1"), code("12-0"), code("a")], [const { None }; 5]);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_pack_is_read_or_refused_with_a_reason(cut in 0..9000usize, length in 0..40usize, junk in "[-:${}\\[\\]'\"a1 \n가]{0,6}") {
        let mut text = sample().to_bundle();
        let start = text.floor_char_boundary(cut % text.len());
        text.replace_range(start..text.floor_char_boundary(start + length), &junk);
        let read = Pack::from_bundle("a", &text).and_then(|pack| pack.entries().try_for_each(|entry| pack.lesson(&entry.id).map(drop)));
        proptest::prop_assert!(read.err().is_none_or(|mistakes| !mistakes.is_empty() && mistakes.iter().all(|mistake| !mistake.text.is_empty())));
    }
}
