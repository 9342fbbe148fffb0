use sai_lessons::progress::{StageProgress, stage_key};
use sai_lessons::saved::Saved;
use sai_lessons::teacher::{Class, Sheet, handout};
use sai_lessons::{Grader, Lesson, Pack};

fn lesson() -> Lesson {
    Pack::built_in().lesson("rollback-keeps-template").unwrap()
}

/// The record of a learner who followed the solution of the lesson's first stage.
fn finished(prediction: usize) -> StageProgress {
    let mut grader = Grader::new(lesson().stages[0].clone()).unwrap();
    let mut timeline = grader.solution().unwrap().timeline;
    timeline.seek(timeline.steps().len());
    let finished_run = Some(grader.finished_run(&timeline).unwrap());
    StageProgress { prediction: Some(prediction), finished_run, ..StageProgress::default() }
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
    while class.verify_next() {}
    assert_eq!(class.unverified(), 0);
    class
}

#[test]
fn only_a_run_that_replays_counts_as_finished() {
    let honest =
        StageProgress { hints_used: 1, solution_viewed: true, ..finished(lesson().stages[0].prediction.right) };
    let claiming = |run: String| StageProgress { finished_run: Some(run), ..honest.clone() };
    let start = Grader::new(lesson().stages[0].clone()).unwrap().opening().to_scenario(false).to_yaml();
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
    let start = Grader::new(lesson().stages[0].clone()).unwrap().opening().to_scenario(false).to_yaml();
    class.add("가.txt", file("가", &StageProgress { finished_run: Some(start), ..finished(0) }).to_export().as_bytes());
    while class.verify_while(&mut || false) {}
    let [overview, ..] = class.sheets();
    assert_eq!([&overview.rows[0][..2], &overview.rows[1][..2]], [["가", "0"], ["나", "1"]]);
}

#[test]
fn wrong_predictions_are_counted_with_the_favourite_wrong_choice() {
    assert_eq!(lesson().stages[0].prediction.right, 1);
    let answered = |choice| StageProgress { prediction: Some(choice), ..StageProgress::default() };
    let files =
        [("가", 2), ("나", 2), ("다", 0), ("라", 1), ("마", 99)].map(|(name, choice)| file(name, &answered(choice)));
    let [_, predictions, _] = class(&files).sheets();
    let row = &predictions.rows[0];
    assert_eq!(row[1], "4명 중 3명(75%)");
    assert!(row[2].contains("spec.template") && !row[2].contains(['`', '[', '<']), "{}", row[2]);
    assert!(row[3].starts_with('③') && row[3].ends_with("(2명)") && row[4].starts_with('②'), "{row:?}");
}

#[test]
fn a_later_copy_replaces_the_earlier_and_a_namesake_does_not() {
    let begun = StageProgress { prediction: Some(0), ..StageProgress::default() };
    let files = [file("민수", &begun), file("민수", &finished(0)), file("민수", &begun), file("민수", &finished(1))];
    let class = class(&files);
    let [overview, ..] = class.sheets();
    assert_eq!(overview.rows.iter().map(|row| row[1].as_str()).collect::<Vec<_>>(), ["1", "1"]);
    assert_eq!(class.notes().iter().map(|note| note.contains("따로 셉니다")).collect::<Vec<_>>(), [false, false, true]);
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
        class.notes()[0].contains("없는 실습 1개") && class.notes()[1].starts_with("사진.png: "),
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

#[test]
fn a_worksheet_asks_and_only_the_key_answers() {
    let (worksheet, key) = (handout(&lesson(), false), handout(&lesson(), true));
    assert!(worksheet.contains("<li>① ") && worksheet.contains("<li>☐ ") && !worksheet.contains("<a href"));
    assert!(!worksheet.contains("<b>정답</b>") && !worksheet.contains("<h4>풀이"));
    assert_eq!(key.matches("<b>정답</b>").count(), lesson().stages.len());
    assert!(key.contains("$ kubectl apply -f web.yaml") && key.contains("image: web:v2"), "{key}");
}

#[test]
fn the_timetable_holds_the_class_and_fills_three_hours() {
    let guide = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/teachers.md")).unwrap();
    let (mut minutes, mut numbers) = (0, Vec::new());
    for row in guide.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>()) {
        let ["", start, length, what, ..] = row[..] else { continue };
        let Some(length) = length.strip_suffix('분').and_then(|length| length.parse::<usize>().ok()) else { continue };
        assert_eq!(start, format!("{}:{:02}", minutes / 60, minutes % 60));
        minutes += length;
        numbers.extend(what.split_once(". ").and_then(|(number, _)| number.parse::<usize>().ok()));
    }
    let in_class: Vec<_> =
        Pack::built_in().entries().filter(|entry| entry.in_class).map(|entry| entry.number).collect();
    assert_eq!((minutes, numbers), (180, in_class));
}
