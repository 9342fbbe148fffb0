use sai_lessons::progress::{Answer, FinishedRun, StageProgress, stage_key};
use sai_lessons::saved::Saved;
use sai_lessons::teacher::{Class, Sheet};
use sai_lessons::{Grader, Lesson, Pack};

fn lesson() -> Lesson {
    Pack::built_in().lesson("rollback-keeps-template").unwrap()
}

/// The record of a learner who followed the solution of the lesson's first stage.
fn finished(prediction: usize) -> StageProgress {
    let mut grader = Grader::new(lesson().stages[0].clone()).unwrap();
    let mut timeline = grader.solution().unwrap().timeline;
    timeline.seek(timeline.steps().len());
    let mut record = answered(prediction);
    record.finish(lesson().stages[0].edition, grader.finished_run(&timeline).unwrap(), 1);
    record
}

fn answered(index: usize) -> StageProgress {
    StageProgress { prediction: Some(Answer::to(&lesson().stages[0].prediction, index)), ..StageProgress::default() }
}

fn claim(scenario: String) -> Option<FinishedRun> {
    Some(FinishedRun { edition: lesson().stages[0].edition, at_ms: None, scenario })
}

fn file(name: &str, record: &StageProgress) -> Saved {
    let (lesson, mut saved) = (lesson(), Saved::default());
    saved.learner.name = name.to_owned();
    saved.learner.progress.stages.insert(stage_key(&lesson.entry.id, &lesson.stages[0].id), record.clone());
    saved
}

fn class(files: &[Saved]) -> Class {
    let mut class = Class::new(vec![Pack::built_in().clone()]);
    for (index, saved) in files.iter().enumerate() {
        class.add(&format!("{index}.txt"), saved.to_export().as_bytes());
    }
    while class.verify_while(&mut || true) {}
    assert_eq!(class.unverified(), 0);
    class
}

#[test]
fn only_a_run_that_replays_counts_as_finished() {
    let honest =
        StageProgress { hints_used: 1, solution_viewed: true, ..finished(lesson().stages[0].prediction.right) };
    let claiming = |run: String| StageProgress { finished_run: claim(run), ..honest.clone() };
    let start = Grader::new(lesson().stages[0].clone()).unwrap().opening().branch().to_scenario(usize::MAX).to_yaml();
    let files = [
        file("라", &claiming("{".to_owned())),
        file("가", &honest),
        file("나", &claiming(start)),
        file("다", &claiming("scenario: 1\nsteps: []".to_owned())),
    ];
    let [overview, predictions, records] = class(&files).sheets();

    let stages = lesson().stages.len();
    assert_eq!(overview.rows[0], ["가", "1", "0", "1", "1", "0", &format!("{stages}개 중 1개")]);
    assert_eq!(overview.rows[1], ["나", "0", "1", "1", "1", "0", &format!("{stages}개 중 0개")]);
    let verdicts: Vec<_> = records.rows.iter().map(|row| row[2].trim_start_matches("확인되지 않음: ")).collect();
    assert_eq!(
        verdicts,
        ["완료", "재생해도 목표를 이루지 못합니다", "실습의 출발점이 다릅니다", "실행 기록을 읽을 수 없습니다"]
    );
    assert!(predictions.rows.is_empty());
}

#[test]
fn an_interrupted_replay_goes_on_and_is_not_mixed_up_with_a_file_added_meanwhile() {
    let mut class = Class::new(vec![Pack::built_in().clone()]);
    class.add("나.txt", file("나", &finished(0)).to_export().as_bytes());
    assert!(class.verify_while(&mut || false));
    assert_eq!(class.unverified(), 1);
    let start = Grader::new(lesson().stages[0].clone()).unwrap().opening().branch().to_scenario(usize::MAX).to_yaml();
    class
        .add("가.txt", file("가", &StageProgress { finished_run: claim(start), ..finished(0) }).to_export().as_bytes());
    while class.verify_while(&mut || false) {}
    let [overview, ..] = class.sheets();
    assert_eq!([&overview.rows[0][..2], &overview.rows[1][..2]], [["가", "0"], ["나", "1"]]);
}

#[test]
fn wrong_predictions_are_counted_with_the_favourite_wrong_choice() {
    assert_eq!(lesson().stages[0].prediction.right, 1);
    let mut files =
        [("가", 2), ("나", 2), ("다", 0), ("라", 1)].map(|(name, choice)| file(name, &answered(choice))).to_vec();
    let taken_out = Some(Answer { choice: "gone".to_owned(), was_right: Some(false) });
    files.push(file("마", &StageProgress { prediction: taken_out, ..StageProgress::default() }));
    let [overview, predictions, records] = class(&files).sheets();
    assert_eq!((overview.rows[4][5].as_str(), records.rows[4][3].as_str()), ("1", "개정 전 보기 틀림"));
    let row = &predictions.rows[0];
    assert_eq!(row[1], "4명 중 3명(75%)");
    assert!(row[2].contains("spec.template") && !row[2].contains(['`', '[', '<']), "{}", row[2]);
    assert!(row[3].starts_with('③') && row[3].ends_with("(2명)") && row[4].starts_with('②'), "{row:?}");
}

#[test]
fn a_later_copy_replaces_the_earlier_and_a_namesake_does_not() {
    let begun = answered(0);
    let files = [file("민수", &begun), file("민수", &finished(0)), file("민수", &begun), file("민수", &finished(1))];
    let mut class = class(&files);
    let rows = |class: &Class| class.sheets()[0].rows.iter().map(|row| row[..2].join(" ")).collect::<Vec<_>>();
    assert_eq!((rows(&class), class.copies().len()), (vec!["민수 (1) 1".to_owned(), "민수 (2) 1".to_owned()], 2));
    assert!(class.notes()[1].starts_with("3.txt: ") && class.notes()[1].contains("민수 (2)"), "{:?}", class.notes());
    class.count_apart(0);
    assert_eq!((rows(&class)[2].as_str(), class.copies().len()), ("민수 (3) 0", 1));
}

#[test]
fn namesakes_with_the_same_answers_are_both_kept_also_from_one_file() {
    let export = |began_at_ms| {
        let mut saved = file("민수", &answered(0));
        saved.learner.began_at_ms = Some(began_at_ms);
        saved.to_export()
    };
    let mut class = class(&[]);
    class.add("all.txt", [export(1), export(2), export(1)].concat().as_bytes());
    assert_eq!(class.learner_count(), 2);
    assert!(class.copies()[0].starts_with("all.txt의 3번째 글: "), "{:?}", class.copies());
}

#[test]
fn a_packs_stage_has_its_own_code_and_counts_once_the_pack_is_open_labelled_if_it_was_revised() {
    let (text, export) = (
        include_str!("../saved/fixtures/release-1/my-pack.saipack"),
        include_bytes!("../saved/fixtures/release-1/pack.export.txt"),
    );
    let mut class = class(&[]);
    class.add("a.txt", export);
    assert!(class.notes()[0].contains("없는 실습 1개"));
    for (text, completion, standing) in [
        (text.to_owned(), "완료", "완료"),
        (text.replace("replicas: 4", "replicas: 8"), "확인되지 않음", "1개 중 0개"),
        (text.replace("- id: release\n", "- id: release\n  edition: 2\n"), "완료(개정 전)", "완료(개정 전 포함)"),
    ] {
        class.set_packs(vec![Pack::built_in().clone(), Pack::from_bundle("", &text).unwrap()]);
        while class.verify_while(&mut || true) {}
        let [overview, _, records] = class.sheets();
        assert!(class.notes().is_empty() && records.rows[0][1].starts_with("my-pack 1-1 "));
        assert_eq!(records.rows[0][2].split(':').next(), Some(completion));
        assert_eq!(overview.rows[0].last().unwrap(), standing);
    }
}

#[test]
fn unusable_files_and_unknown_stages_are_named() {
    let mut stranger = file("", &StageProgress::default());
    stranger.learner.progress.stages.insert(stage_key("team.intro", "first"), finished(0));
    let mut class = class(&[stranger]);
    class.add("사진.png", b"\x89PNG");
    assert_eq!(class.learner_count(), 1);
    assert_eq!(class.sheets()[0].rows[0][..2], ["이름 없음(0.txt)", "0"]);
    assert!(
        class.notes()[1].contains("없는 실습 1개") && class.notes()[0].starts_with("사진.png: "),
        "{:?}",
        class.notes()
    );
}

#[test]
fn no_cell_becomes_a_formula_or_markup() {
    let cells = ["=1+1", " @SUM(A1)", "＝1", "김\"민,수", "<b>x</b>"].map(str::to_owned).to_vec();
    let sheet = Sheet { title: "표", file_name: "a.csv", head: vec!["이름".to_owned()], rows: vec![cells] };
    assert_eq!(
        sheet.to_csv(),
        "\u{feff}\"이름\"\r\n\"'=1+1\",\"' @SUM(A1)\",\"'＝1\",\"김\"\"민,수\",\"<b>x</b>\"\r\n"
    );
    assert!(sheet.to_html().contains("<td>&lt;b&gt;x&lt;/b&gt;</td>"));
}
