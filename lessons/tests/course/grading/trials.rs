//! What a learner is told of the trials behind a goal, on the built-in course.

use sai_core::action::Action;
use sai_core::timeline::Timeline;
use sai_core::trial::subject;
use sai_lang::json::Json;
use sai_lessons::{Grader, Pack, Standing};

use super::seen;
use crate::sample_files;

fn open(lesson: &str, stage: usize) -> (Grader, Timeline) {
    let grader = Grader::new(Pack::built_in().lesson(lesson).unwrap().stages[stage].clone()).unwrap();
    let timeline = grader.opening();
    (grader, timeline)
}

fn apply(timeline: &mut Timeline, file: &str, edits: &[(&str, &str)]) {
    for (replace, with) in edits {
        let edit = Action::Edit { file: file.into(), replace: (*replace).into(), with: (*with).into() };
        assert_eq!(timeline.act(edit).outcome, None);
    }
    timeline.act(Action::Run(format!("kubectl apply -f {file}")));
}

#[test]
fn a_query_for_one_tag_fails_at_the_next_release_and_is_told_why() {
    let (mut grader, mut timeline) = open("unfiltered-query", 2);
    apply(&mut timeline, "check.yaml", &[("{status", "{version=\"v2\",status"), ("total[", "total{version=\"v2\"}[")]);
    let world = "나쁜 버전(v2 → v3 배포, 새 버전 오류율 20%)";
    let seen = seen(&mut grader, &timeline).remove(0);
    assert!(seen.starts_with(&format!("{world}: 새 버전이 끝까지 승격되었습니다.")), "{seen}");
    assert!(seen.contains("v2를 배포할 때만 맞는 쿼리입니다"), "{seen}");

    let trials = grader.trials(&timeline, 0);
    let standings: Vec<_> = trials.iter().map(|trial| trial.standing).collect();
    assert_eq!(standings[..3], [Standing::Passed, Standing::Failed, Standing::Untried]);
    assert_eq!(trials[1].title, world);
    assert!(grader.open_trial(&timeline, 0, trials.len()).is_none());

    timeline.act(Action::Remove { file: "web.yaml".into() });
    let opened = grader.open_trial(&timeline, 0, 1).unwrap();
    assert_eq!(subject::stable_image(opened.cluster()), Some("web:v3"));
    assert_eq!(opened.cluster().files["check.yaml"], timeline.cluster().files["check.yaml"]);
    assert_eq!(Vec::from_iter(opened.cluster().files.keys()), ["check.yaml", "trial-release.yaml", "trial.yaml"]);
}

#[test]
fn a_query_that_does_not_parse_is_blamed_and_no_version_is() {
    let (mut grader, mut timeline) = open("unfiltered-query", 2);
    apply(&mut timeline, "check.yaml", &[("or vector(0))", "or vector(0)")]);
    for seen in &seen(&mut grader, &timeline)[..3] {
        assert!(seen.contains("쿼리를 거부했습니다") && !seen.contains("안정 버전의 오류"), "{seen}");
    }
}

#[test]
fn a_trial_that_waits_for_an_answer_meets_no_goal() {
    let (mut grader, mut timeline) = open("unfiltered-query", 2);
    apply(&mut timeline, "check.yaml", &[("{status", "{track=\"canary\",status")]);
    for seen in seen(&mut grader, &timeline) {
        assert!(seen.contains("결과를 알 수 없어") && seen.contains("track"), "{seen}");
    }
}

#[test]
fn a_trial_that_breaks_off_gives_no_advice_that_is_meant_for_writers() {
    let (mut grader, mut timeline) = open("incident-workflow", 1);
    assert!(seen(&mut grader, &timeline)[1].ends_with("한 시간이 지나도 끝나지 않습니다."));
    timeline.act(Action::run("kubectl delete workflowtemplate nightly"));
    for seen in seen(&mut grader, &timeline) {
        assert!(seen.contains("명령이 실패했습니다") && !seen.contains("fails") && !seen.contains('`'), "{seen}");
    }
}

#[test]
fn a_condition_that_says_nothing_meets_no_goal() {
    let (mut grader, mut timeline) = open("judge-by-stable-rs", 1);
    for (text, told) in [
        ("", "조건이 비어 있습니다."),
        ("// 나중에\n", "조건이 비어 있습니다."),
        ("len(pods", "식을 읽지 못했습니다"),
        ("pods[99].kind == 'Pod'", "계산하지 못했습니다"),
        ("len(pods)", "계산하지 못했습니다"),
        ("false", "끝났는데 조건이 거짓입니다"),
        ("true", "끝나지 않았는데 조건이 참입니다"),
    ] {
        timeline.act(Action::Write { file: "deployed.expr".into(), text: text.into() });
        for seen in seen(&mut grader, &timeline) {
            assert!(seen.contains(told) && !seen.contains("없음"), "{text}: {seen}");
        }
    }
}

#[test]
fn an_opened_case_holds_the_learners_condition_and_stands_where_it_was_wrong() {
    let (mut grader, mut timeline) = open("judge-by-stable-rs", 1);
    let text = "rollout.status.phase == 'Paused'";
    timeline.act(Action::Write { file: "deployed.expr".into(), text: text.into() });
    let opened = grader.open_trial(&timeline, 0, 0).unwrap();
    assert_eq!(&*opened.cluster().files["deployed.expr"], text);
    assert_eq!(subject::object(opened.cluster()).text("status.phase"), "Paused");
    assert!(!opened.is_at_end());
}

#[test]
fn a_goal_names_a_missing_rollout_and_not_its_missing_values() {
    let (mut grader, mut timeline) = open("judge-by-stable-rs", 0);
    timeline.act(Action::run("kubectl delete rollout web"));
    assert_eq!(seen(&mut grader, &timeline)[0], "클러스터에 롤아웃이 없습니다.");
}

#[test]
fn a_wrong_row_of_vary_is_refused_at_its_place() {
    for (trial, item, says) in [
        ("{release: 'web:v2', vary: [{errorRate: 2}]}", "vary[0].errorRate", "1 이하"),
        ("{release: 'web:v2', vary: [{replicas: [9, 2]}]}", "vary[0].replicas", "[작은 수, 큰 수]"),
        ("{vary: [{replicas: 2.5}]}", "vary[0].replicas", "정수"),
        ("{release: 'web:v2', vary: [{tags: [v2, v2]}]}", "vary[0].tags", "서로 다르게"),
        ("{release: 'web:v2', vary: [{seeds: 9}, {seeds: 9}]}", "vary[1]", "16개를 넘습니다"),
        ("{vary: [{errorRate: 0.1}]}", "vary[0].errorRate", "모르는 키"),
    ] {
        let with_trial = |(path, text): (String, String)| {
            (path, text.replace("  repair: web:v2\n", &format!("  repair: web:v2\n  trials: {{more: {trial}}}\n")))
        };
        let pack = Pack::from_files(sample_files().into_iter().map(with_trial)).unwrap();
        let mistake = pack.lesson("repairs").unwrap_err().remove(0);
        assert!(mistake.item.ends_with(item) && mistake.text.contains(says), "{mistake}");
    }
}

#[test]
fn a_trial_that_rests_on_a_guess_meets_no_goal() {
    let (mut grader, mut timeline) = open("retry-limit", 0);
    apply(&mut timeline, "upload.yaml", &[("limit: 2", "limit: 1"), ("send-report", "sign-report && send-report")]);
    for seen in &seen(&mut grader, &timeline)[1..] {
        assert!(seen.contains("가정에 기댄 결과") && seen.contains("sign-report"), "{seen}");
    }
}

#[test]
fn a_goal_that_breaks_within_the_second_counts_no_seconds() {
    let (mut grader, mut timeline) = open("incident-rollout", 2);
    apply(&mut timeline, "deploy/check.yaml", &[("count: 5", "count: 6")]);
    let seen = seen(&mut grader, &timeline).pop();
    assert_eq!(seen.as_deref(), Some("이대로 두면 곧바로 이렇게 바뀝니다. Application은 OutOfSync 상태입니다."));
}
