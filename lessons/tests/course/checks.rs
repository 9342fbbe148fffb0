//! Each check of `sai check` can fail, and then names the item and the problem.

use sai_lessons::Pack;

use crate::{mistakes, sample, sample_files};

/// Damages one file of the sample, and expects a mistake that says all of `expected`.
#[track_caller]
fn fails(file: &str, old: &str, new: &str, expected: &[&str]) {
    let mut files = sample_files();
    match files.iter_mut().find(|(path, _)| path == file) {
        Some((_, text)) => {
            assert!(text.contains(old), "{old}");
            *text = text.replacen(old, new, 1);
        }
        None => files.push((file.to_owned(), new.to_owned())),
    }
    let lesson = if file.starts_with("judging") { "judging" } else { "repairs" };
    let found = Pack::from_files(files)
        .map_or_else(|found| found, |pack| [pack.check_index(), pack.checking(lesson).finish().mistakes].concat());
    let found: Vec<_> = found.iter().map(ToString::to_string).collect();
    assert!(
        found.iter().any(|mistake| expected.iter().all(|part| mistake.contains(part))),
        "{expected:?} in {found:#?}"
    );
}

#[track_caller]
fn lesson_fails(old: &str, new: &str, expected: &[&str]) {
    fails("repairs/lesson.yaml", old, new, expected);
}

#[test]
fn the_sample_passes_and_meets_every_standard_shortcut() {
    assert_eq!(mistakes(&sample()), [""; 0]);
    let account = sample().checking("repairs").finish().account;
    for name in ["wait", "delete-analysis", "promote-full", "zero-replicas", "always-true", "always-false", "fault-off"]
    {
        assert!(account.contains(&format!(" {name}: 미달")), "{name} in {account}");
    }
}

#[test]
fn the_index_and_the_glossary() {
    fails("pack.yaml", "pack: 1", "pack: 2", &["pack.yaml:1", "형식 번호가 2"]);
    fails("pack.yaml", "id: judging", "id: repairs", &["chapters[0].lessons[1].id", "이미 있습니다"]);
    fails("pack.yaml", "id: judging", "id: Judging!", &["lessons[1].id", "영문 소문자"]);
    fails("pack.yaml", "id: judging", "id: other", &["judging/lesson.yaml", "목차에 없는 레슨"]);
    fails(
        "glossary.yaml",
        "",
        "- {term: 판, english: version, means: 뜻, avoid: [그림]}",
        &["stages[0].situation", "이렇게 쓰세요: 판"],
    );
    fails("glossary.yaml", "", "- {term: 판}", &["glossary.yaml:1 [0].means", "꼭 있어야"]);
    fails("shared/x.yaml", "", "a\n==> b <==\n", &["shared/x.yaml:2", "공백을 넣으세요"]);
    assert!(sample().checking("nothing").finish().mistakes[0].text.contains("목차에 없는 레슨"));
}

#[test]
fn the_shape_of_a_lesson() {
    lesson_fails("  hints: [임", "  hint: [임", &["repairs/lesson.yaml:23 stages[0].hint", "모르는 키", "hints"]);
    lesson_fails("  task: 분석을 고치세요.\n", "", &["stages[0].task", "꼭 있어야"]);
    lesson_fails("  task: 분석을", "  title: 둘\n  task: 분석을", &["repairs/lesson.yaml:", "title"]);
    lesson_fails("panels: [gap]", "panels: [gap", &["repairs/lesson.yaml:"]);
    lesson_fails("panels: [gap]", "panels: [gaps]", &["panels[0]", "모르는 이름"]);
    lesson_fails("- web.yaml", "- webb.yaml", &["files[0]", "파일이 없습니다"]);
    lesson_fails("requestsPerSecond", "rps", &[" world:", "rps"]);
    lesson_fails("now: failedRequests <", "now: failures <", &["goals[0].now", "모르는 변수입니다: failures"]);
    lesson_fails("now: failedRequests < 1000", "now: failedRequests <", &["goals[0].now", "식을 읽지 못했습니다"]);
    lesson_fails("in: bad", "in: worse", &["goals[0].in", "bad, good"]);
    lesson_fails("from: threshold", "from: watch", &["stages[1].from", "모르는 이름"]);
    lesson_fails("right: true, if: stable", "if: stable", &["stages[0].predict.choices", "하나에만"]);
}

#[test]
fn the_prose() {
    lesson_fails("[[분석]]", "[[분석기]]", &["stages[0].situation", "용어집에 없는 용어"]);
    lesson_fails("panel:gap", "panel:gaps", &["없는 패널"]);
    lesson_fails("lesson:judging", "lesson:judge", &["목차에 없는 레슨"]);
    lesson_fails("lesson:judging", "javascript:x", &["열 수 없는 링크"]);
    lesson_fails("임계값을 보세요", "이 **값을 보세요", &["hints[0]", "** 표시"]);
    lesson_fails("첫 실패입니다", "첫 `실패`입니다", &["stops[0].say", "Markdown이 아닙니다"]);
}

#[test]
fn the_start_the_solution_and_the_shortcuts() {
    lesson_fails("apply: web.yaml, settle]", "apply: nothing.yaml]", &["setup[1]", "명령이 실패했습니다"]);
    lesson_fails("apply: web.yaml, settle]", "apply: web.yaml, until: aborted]", &["setup[2]", "참이 되지 않습니다"]);
    lesson_fails("result[0] < 0.5", "result[0] < 0.2", &["stages[0]:", "출발점에서 이미"]);
    lesson_fails("result[0] < 0.05", "result[0] < 0.4", &["stages[0].solution", "나쁜 버전을 배포하면"]);
    lesson_fails("result[0] > 0.1", "result[0] >= 0", &["alternatives.as a failure condition", "멀쩡한 버전을"]);
    lesson_fails("{edit: check.yaml", "{apply: check.yaml", &["shortcuts.not applied", "이 편법으로도"]);
    lesson_fails("failedRequests < 1000", "failedRequests < 10", &["stages[0].solution", "건이 실패했습니다"]);
    let goals = "serving == ['v1']\"]\n    seen: 요청을 받는 판은 ${serving}입니다.\n  - {name: v2는 안정 판이 되지 않습니다, never: stable == 'v2'";
    let lax = goals.replace("serving == ['v1']", "len(serving) == 1").replace("'v2'", "'v3'");
    lesson_fails(goals, &lax, &["stages[1]:", "배포 도중에 promote-full"]);
    lesson_fails(
        r#"set: {image: "web:v2"}}, settle]
  remember"#,
        r#"set: {image: "web:v2", template.spec.readinessGates: [{conditionType: a}]}}, settle]
  remember"#,
        &["stages[1].solution", "보증하지 못하는"],
    );
}

#[test]
fn goals_stops_and_predictions() {
    lesson_fails("never: stable == 'v2'", "never: stable == 'v3'", &["stages[1].goals[1]", "어떤 편법도"]);
    lesson_fails("never: stable == 'v2'", "never: workflow.phase == 'x'", &["goals[1].never", "계산하지 못했습니다"]);
    lesson_fails("${serving}", "${workflow.phase}", &["goals[0].seen", "계산하지 못했습니다"]);
    lesson_fails("when: analysis.failed == 1", "when: analysis.failed == 9", &["stops[0].when", "멈추지 않습니다"]);
    lesson_fails("analysis.failed == 3", "analysis.failed == 2", &["choices[1].if", "정답이라고 적은 보기"]);
    lesson_fails("if: aborted", "if: declared == 'v2'", &["stages[0].predict.choices[1].if", "오답이라고 적은 보기"]);
    lesson_fails("?.phase == 'Failed'", "?.phase == 'Error'", &["predict.when", "드러나는 때가 오지 않습니다"]);
    fails("judging/lesson.yaml", "stays: declared", "now: declared", &["shortcuts.undo", "이 편법으로도"]);
    fails("judging/lesson.yaml", "now: answer == true", "now: answer != nil", &["출발점에서 always-false"]);
}

#[test]
fn the_real_cluster() {
    fails("pack.yaml", "\"web:v1\"", "\"web:v9\"", &["real.files[0]", "공개 이미지가 아닙니다: web:v1"]);
    lesson_fails(
        "files: [web.yaml]",
        "files: [{name: web.yaml, set: {replicas: many}}]",
        &["real.files[0]", "받지 않습니다"],
    );
    lesson_fails("apply -f web.yaml", "apply -f other.yaml", &["real.text", "other.yaml"]);
    lesson_fails("```sh", "```text", &["real.text", "명령이 없습니다"]);
}
