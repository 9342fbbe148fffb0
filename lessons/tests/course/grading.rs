//! The grader as the page uses it: step by step, with rewinds and branches.

mod trials;

use sai_core::action::Action;
use sai_core::timeline::Timeline;
use sai_lessons::{Grader, Part, Pause, Proof};
use serde_json::json;

use crate::sample;

fn open(lesson: &str, stage: usize) -> (Grader, Timeline) {
    let grader = Grader::new(sample().lesson(lesson).unwrap().stages[stage].clone()).unwrap();
    let timeline = grader.opening();
    (grader, timeline)
}

fn release(timeline: &mut Timeline) {
    timeline.act(Action::run("kubectl argo rollouts set image web app=web:v2"));
}

/// Plays for five minutes, a second at a time as the page does, and returns where it would have paused.
fn play(grader: &mut Grader, timeline: &mut Timeline) -> Vec<(usize, Pause)> {
    let (mut pauses, began) = (Vec::new(), timeline.cluster().now);
    for second in 0..300 {
        while timeline.step_until(began + second).is_some() {
            pauses.extend(grader.follow(timeline).map(|pause| (timeline.position(), pause)));
        }
    }
    pauses
}

fn seen(grader: &mut Grader, timeline: &Timeline) -> Vec<String> {
    grader.report(timeline).goals.into_iter().map(|goal| goal.seen.unwrap_or_default()).collect()
}

#[test]
fn play_pauses_once_at_each_stop_and_at_the_finish() {
    let (mut grader, mut timeline) = open("repairs", 1);
    assert_eq!(seen(&mut grader, &timeline), ["요청을 받는 판은 v1입니다.", ""]);
    release(&mut timeline);
    let pauses = play(&mut grader, &mut timeline);
    let [(stop, Pause::Stop(label)), (_, Pause::Finished)] = &pauses[..] else { panic!("{pauses:?}") };
    assert_eq!(label, "첫 실패입니다.");
    assert!(grader.report(&timeline).shows_answer);

    timeline.seek(*stop);
    let report = grader.report(&timeline);
    assert!(!report.is_finished && !report.shows_answer);
    assert_eq!(report.goals[0].seen.as_deref(), Some("요청을 받는 판은 v1, v2입니다."));
}

#[test]
fn each_branch_is_graded_on_its_own_history() {
    let (mut grader, mut timeline) = open("repairs", 1);
    release(&mut timeline);
    let stop = play(&mut grader, &mut timeline)[0].0;
    timeline.seek(stop);
    timeline.act(Action::run("kubectl argo rollouts promote web --full"));
    assert!(matches!(play(&mut grader, &mut timeline)[..], [(_, Pause::DeadEnd)]));
    timeline.act(Action::run("kubectl argo rollouts undo web"));
    timeline.act(Action::run("kubectl argo rollouts promote web --full"));
    play(&mut grader, &mut timeline);
    let broken = seen(&mut grader, &timeline);
    assert!(broken[1].ends_with("초에 안정 판이 되었습니다."), "{broken:?}");
    // A grader that meets the run only now, as after a reload, says the same.
    assert_eq!(seen(&mut open("repairs", 1).0, &timeline), broken);

    timeline.switch_to(0);
    assert!(grader.report(&timeline).is_finished);
}

#[test]
fn a_change_of_the_world_fails_the_stage_even_when_it_is_put_back() {
    let (mut grader, mut timeline) = open("repairs", 1);
    for rate in [0.9, 0.3] {
        timeline.act(Action::World(json!({"images": {"web:v2": {"errorRate": rate}}})));
    }
    release(&mut timeline);
    play(&mut grader, &mut timeline);
    let report = grader.report(&timeline);
    assert!(!report.is_finished);
    assert_eq!(seen(&mut grader, &timeline)[..2], ["", ""]);
    assert!(report.dead_end.unwrap().say.contains("web:v2 이미지의 오류율 90%"));
}

#[test]
fn a_repair_counts_however_it_reached_the_cluster() {
    let (mut grader, mut timeline) = open("repairs", 0);
    assert!(
        seen(&mut grader, &timeline)[0]
            .starts_with("나쁜 버전 배포: 새 버전이 끝까지 승격되었습니다. 마지막 측정값은 0.3")
    );
    timeline.act(Action::run(
        r#"kubectl patch analysistemplate check --type json -p '[{"op":"replace","path":"/spec/metrics/0/successCondition","value":"result[0] < 0.01"}]'"#,
    ));
    assert_eq!(grader.follow(&timeline), Some(Pause::Finished));
    let trial = grader.open_trial(&timeline, 0, 0).unwrap();
    assert_eq!(trial.cluster().store.of_kind("Rollout").next().unwrap()["status"]["abort"], true);
}

#[test]
fn a_goal_that_must_stay_says_when_it_would_break() {
    let (mut grader, mut timeline) = open("judging", 1);
    timeline.act(Action::run("kubectl argo rollouts undo web"));
    let seen = seen(&mut grader, &timeline).remove(0);
    assert_eq!(seen, "이대로 두면 3초 뒤에 이렇게 바뀝니다. 선언은 v2입니다.");
}

#[test]
fn a_condition_is_judged_on_the_cases_and_its_errors_are_told() {
    let (mut grader, mut timeline) = open("judging", 0);
    assert_eq!((timeline.branches().len(), timeline.branch_index()), (3, 0));
    assert_eq!(seen(&mut grader, &timeline), ["", "결과: true", ""]);
    timeline.act(Action::Write { file: "deployed.expr".into(), text: "stable == 'v2'".into() });
    assert!(seen(&mut grader, &timeline)[0].contains("모르는 변수입니다 (stable)"));
}

#[test]
fn grading_a_step_at_a_time_gives_the_same_report_also_across_branches() {
    let (mut live, mut timeline) = open("repairs", 1);
    let start = timeline.position();
    release(&mut timeline);
    play(&mut live, &mut timeline);
    let finished = live.report(&timeline);
    timeline.seek(start);
    timeline.act(Action::run("kubectl scale rollout web --replicas 9"));
    play(&mut live, &mut timeline);
    let unfinished = live.report(&timeline);
    assert!(finished.is_finished && !unfinished.is_finished);

    let mut late = open("repairs", 1).0;
    assert!(!late.catch_up(&timeline, &mut || false));
    for (branch, report) in [(0, finished), (1, unfinished)] {
        timeline.switch_to(branch);
        let calls = (1..).find(|_| late.catch_up(&timeline, &mut || false));
        assert!(calls > Some(10), "{calls:?}");
        assert_eq!(late.report(&timeline), report);
    }
}

#[test]
fn a_handed_in_run_is_verified_by_replay() {
    let (mut grader, mut timeline) = open("repairs", 1);
    assert_eq!(grader.finished_run(&timeline), None);
    release(&mut timeline);
    play(&mut grader, &mut timeline);
    let run = grader.finished_run(&timeline).unwrap();

    let mut teacher = open("repairs", 1).0;
    assert_eq!(teacher.verify(&run), Proof::Finished);
    assert_eq!(teacher.verify(&run.replace("app=web:v2", "app=web:v1")), Proof::Unfinished);
    assert_eq!(teacher.verify(&run.replace("errorRate: 0.3", "errorRate: 0.9")), Proof::OtherStart);
    assert_eq!(teacher.verify(&run.replace("replicas: 5", "replicas: 4")), Proof::OtherStart);
    assert_eq!(teacher.verify("done"), Proof::Unreadable);
}

#[test]
fn the_solution_is_a_diff_and_a_run_that_waits_at_the_start() {
    let (mut grader, start) = open("repairs", 1);
    let mut solution = grader.solution().unwrap();
    let [Part::Edit { file, diff, .. }, Part::Act(apply), Part::Settle] = &solution.parts[..] else { panic!() };
    let changed: Vec<_> =
        diff.iter().filter(|line| line.sign != ' ').map(|line| (line.sign, line.text.trim())).collect();
    assert_eq!((file.as_str(), changed), ("web.yaml", vec![('-', "image: web:v1"), ('+', "image: web:v2")]));
    assert_eq!(*apply, Action::run("kubectl apply -f web.yaml"));
    assert_eq!(solution.timeline.position(), start.position());
    assert_eq!(play(&mut grader, &mut solution.timeline).pop().map(|(_, pause)| pause), Some(Pause::Finished));
}
