//! `sai check` finds the wrong turns that strand a learner, and bounds its own work.

use sai_lessons::{Checked, Mistake, Pack};

const LOST: &str = "    lost: {when: promoted == 'v2', say: 승격했습니다.}\n";

const LESSON: &str = r#"files: [{name: web.yaml, set: {replicas: 2, steps: [setWeight: 50, pause: {}]}}]
setup: [apply: web.yaml, settle]
stages:
- id: pause
  title: 일시 정지
  situation: v1이 돕니다.
  predict:
    ask: 어떻게 될까요?
    choices: [{say: 기다립니다, right: true, if: phase == 'Paused', why: 그렇습니다.}, {say: 끝납니다, why: 아닙니다.}]
  task: v2를 배포하세요.
  goals:
  - name: 일시 정지합니다
    now: phase == 'Paused' && podCount.v2 == 1
    seen: 상태는 ${phase}입니다.
    lost: {when: promoted == 'v2', say: 승격했습니다.}
  stops: [{when: len(replicaSets) == 2, say: 레플리카셋이 생겼습니다.}]
  hints: [이미지를 고치세요.]
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  remember: 기다립니다.
real:
  files: [web.yaml]
  text: "```sh\nkubectl apply -f web.yaml\n```"
"#;

fn pack(id: &str, edits: &[(&str, &str)]) -> Pack {
    let mut lesson = LESSON.to_owned();
    for (old, new) in edits {
        assert!(lesson.contains(old), "{old}");
        lesson = lesson.replacen(old, new, 1);
    }
    let index = format!(
        "{{pack: 1, id: {id}, title: 묶음, publicImages: {{'web:v1': 'argoproj/rollouts-demo:blue'}}, \
         chapters: [{{title: 장, lessons: [{{id: one, title: 레슨, about: 소개, minutes: 1}}]}}]}}"
    );
    let web = include_str!("../../course/shared/web.yaml").to_owned();
    let files = [("pack.yaml", index), ("one/lesson.yaml", lesson), ("one/web.yaml", web)];
    Pack::from_files(files.map(|(path, text)| (path.to_owned(), text))).unwrap()
}

fn check(edits: &[(&str, &str)]) -> Checked {
    pack("team", edits).checking("one").finish()
}

#[track_caller]
fn says(found: &[Mistake], expected: &[&str]) {
    let found: Vec<_> = found.iter().map(ToString::to_string).collect();
    assert!(found.iter().any(|text| expected.iter().all(|part| text.contains(part))), "{expected:?} in {found:#?}");
}

#[test]
fn a_stage_that_declares_its_dead_ends_passes() {
    let Checked { mistakes, warnings, account, .. } = check(&[]);
    assert_eq!((mistakes, warnings), (vec![], vec![]));
    for turn in
        ["그대로 재생", "「승격」", "「끝까지 승격」", "「중단」", "「undo」", "「파드 삭제」", "Rollout/web 삭제"]
    {
        assert!(account.contains(&format!("stops[0]에서 {turn}")), "{turn} in {account}");
    }
}

#[test]
fn stranding_the_learner_in_silence_fails_our_course_and_warns_other_packs() {
    let silent = ["stages[0]", "stops[0]에서 「끝까지 승격」", "알리지 않습니다", "`lost`"];
    let theirs = check(&[(LOST, "")]);
    assert_eq!(theirs.mistakes, []);
    says(&theirs.warnings, &silent);
    let ours = pack("sai", &[(LOST, "")]).checking("one").finish();
    assert_eq!(ours.warnings, []);
    says(&ours.mistakes, &silent);
}

#[test]
fn playing_first_is_a_turn_too() {
    let hurried = check(&[("now: phase ==", "now: seconds < 60 && phase ==")]);
    says(&hurried.warnings, &["출발점에서 그대로 재생", "알리지 않습니다"]);
}

#[test]
fn a_dead_end_must_be_true() {
    let declared = |when| check(&[("promoted == 'v2'", when)]).warnings;
    says(&declared("aborted"), &["goals[0].lost.when", "「중단」", "아직 이룰 수 있습니다"]);
    says(&declared("declared == 'v2'"), &["goals[0].lost.when", "풀이 도중"]);
}

#[test]
fn what_is_said_at_a_dead_end_must_be_computable() {
    says(
        &check(&[("say: 승격했습니다.", r#"say: "${workflow.phase}""#)]).warnings,
        &["lost.say", "계산하지 못했습니다"],
    );
}

#[test]
fn mending_first_must_not_strand_the_learner() {
    let watch = "  goals:\n  - {name: 실패를 봅니다, once: phase == 'Degraded', seen: 아직입니다.}\n";
    let edits = |goals| {
        [
            (
                "setup: [apply: web.yaml, settle]",
                "setup: [apply: web.yaml, settle, {edit: web.yaml, replace: {'50': '500'}}]",
            ),
            (
                "solution: [{apply: web.yaml, set:",
                "solution: [apply: web.yaml, settle, {apply: web.yaml, replace: {'500': '50'}, set:",
            ),
            ("  goals:\n", goals),
        ]
    };
    says(&check(&edits(watch)).warnings, &["먼저 고치기", "`excused`"]);
    let excused = watch.replace("seen:", "excused: true, seen:");
    let account = check(&edits(&excused)).account;
    assert!(account.contains("먼저 고치기: 통과"), "{account}");
}

#[test]
fn a_detour_is_reached_by_a_shortcut_and_not_by_the_solution() {
    let detour =
        |when: &str| check(&[("when: len(replicaSets) == 2,", &format!("when: {when}, detour: true,"))]).mistakes;
    says(&detour("len(replicaSets) == 2"), &["stops[0].when", "풀이도 여기서"]);
    says(&detour("declared == 'v9'"), &["stops[0].when", "어떤 편법도"]);
}

#[test]
fn progress_is_told_for_each_stage_in_both_rounds() {
    let progress: Vec<_> = pack("team", &[]).checking("one").map(|at| (at.stage, at.done, at.total)).collect();
    assert_eq!(progress, [("pause".to_owned(), 1, 2), ("pause".to_owned(), 2, 2)]);
}

#[test]
fn a_lesson_that_takes_too_much_work_is_given_up_with_the_bound_and_nothing_else() {
    let costly_goal = ("now: phase ==", "now: len(repeat('x', 900000)) > 0 && phase ==");
    for edit in [costly_goal, ("replicas: 2,", "replicas: 2000,")] {
        let checked = check(&[edit]);
        assert_eq!(checked.mistakes.len(), 1, "{:#?}", checked.mistakes);
        says(&checked.mistakes, &["stages[0]", "계산량", "`replicas`"]);
    }
}
