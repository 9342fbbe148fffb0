//! Wrong turns in the built-in course: what the learner is told, and the way back.

use sai_core::action::Action;
use sai_core::simulator::Settling;
use sai_core::timeline::Timeline;
use sai_lessons::{Grader, Pack, Pause, Place, Proof, Report};
use serde_json::json;

const RELEASE: &str = "kubectl argo rollouts set image web app=web:v2";
const PROMOTE: &str = "kubectl argo rollouts promote web";
const PROMOTE_FULL: &str = "kubectl argo rollouts promote web --full";

struct Learner {
    grader: Grader,
    timeline: Timeline,
}

impl Learner {
    fn at(code: &str) -> Self {
        let (lesson, stage) = Pack::built_in().stage_code(code).unwrap();
        let grader = Grader::new(Pack::built_in().lesson(&lesson).unwrap().stages[stage].clone()).unwrap();
        Self { timeline: grader.opening(), grader }
    }

    fn act(&mut self, action: Action) -> Option<Pause> {
        let step = self.timeline.act(action);
        assert!(step.outcome.as_ref().is_none_or(|outcome| !outcome.fails), "{:?}", step.outcome);
        self.grader.follow(&self.timeline)
    }

    fn run(&mut self, line: &str) -> Option<Pause> {
        self.act(Action::run(line))
    }

    fn apply(&mut self, file: &str, edits: &[(&str, &str)]) -> Option<Pause> {
        for &(replace, with) in edits {
            self.act(Action::Edit { file: file.into(), replace: replace.into(), with: with.into() });
        }
        self.run(&format!("kubectl apply -f {file}"))
    }

    /// Presses 끝까지 once.
    fn play(&mut self) -> Option<Pause> {
        let mut settling = Settling::new(self.timeline.cluster().now);
        while self.timeline.step_to_settle(&mut settling).is_some() {
            if let Some(pause) = self.grader.follow(&self.timeline) {
                return Some(pause);
            }
        }
        None
    }

    /// Presses it again at every stop.
    fn play_through(&mut self) -> Option<Pause> {
        std::iter::from_fn(|| self.play()).find(|pause| !matches!(pause, Pause::Stop(_)))
    }

    fn report(&mut self) -> Report {
        self.grader.report(&self.timeline)
    }

    #[track_caller]
    fn is_told(&mut self, words: &str) {
        let dead_end = self.report().dead_end.expect("a dead end");
        assert!(dead_end.say.contains(words) && !dead_end.needs_fresh_start, "{dead_end:?}");
    }

    #[track_caller]
    fn is_in_the_way(&mut self, words: &str) {
        let report = self.report();
        let rule = report.goals.last().filter(|goal| goal.is_rule).and_then(|rule| rule.seen.as_ref());
        assert!(rule.is_some_and(|seen| seen.contains(words)), "{report:#?}");
        assert!(!report.is_finished && report.dead_end.is_none(), "{report:#?}");
    }

    #[track_caller]
    fn go_back(&mut self) -> Place {
        let place = self.grader.way_back(&self.timeline).expect("a way back");
        self.timeline.switch_to(place.branch);
        self.timeline.seek(place.position);
        self.timeline.fork();
        assert_eq!(self.report().dead_end, None);
        place
    }

    #[track_caller]
    fn finishes(&mut self) {
        if !self.report().is_finished {
            assert_eq!(self.play_through(), Some(Pause::Finished), "{:#?}", self.report());
        }
    }

    /// Whether each goal was excused.
    fn excused(&mut self) -> Vec<bool> {
        self.report().goals.iter().map(|goal| goal.note.is_some()).collect()
    }
}

#[test]
fn promoting_in_full_is_told_at_once_and_the_way_back_leads_to_just_before_it() {
    let mut learner = Learner::at("12-1");
    learner.run(RELEASE);
    assert!(matches!(learner.play(), Some(Pause::Stop(_))));
    let before = learner.timeline.position();
    assert_eq!(learner.run(PROMOTE_FULL), Some(Pause::DeadEnd));
    learner.run("kubectl get pods");
    assert_eq!(learner.play_through(), None);
    learner.is_told("판정 없이 승격");
    assert_eq!(learner.go_back(), Place { branch: 0, position: before });
    learner.finishes();
}

#[test]
fn a_dead_end_that_comes_later_still_leads_back_to_before_its_cause() {
    let mut learner = Learner::at("1-3");
    learner.play();
    let before = learner.timeline.position();
    assert_eq!(learner.run(PROMOTE), None);
    learner.timeline.step();
    learner.act(Action::Write { file: "memo.txt".into(), text: "a".into() });
    assert_eq!(learner.play_through(), Some(Pause::DeadEnd));
    assert_eq!(learner.go_back().position, before);
}

#[test]
fn a_turn_that_can_be_put_right_is_no_dead_end() {
    let mut learner = Learner::at("12-1");
    learner.run(RELEASE);
    learner.play();
    learner.run("kubectl argo rollouts abort web");
    assert_eq!(learner.play_through(), None);
    assert!(learner.report().goals[1].seen.as_ref().unwrap().contains("재시도 버튼"));
    learner.run("kubectl argo rollouts retry rollout web");
    learner.finishes();
}

#[test]
fn playing_first_leads_back_to_the_very_start() {
    let mut learner = Learner::at("17-2");
    assert_eq!(learner.play(), Some(Pause::DeadEnd));
    learner.is_told("v1 파드가 내려갔습니다");
    learner.go_back();
    learner.apply("web.yaml", &[("web:v2", "web:v1")]);
    learner.finishes();
}

#[test]
fn a_broken_never_goal_needs_no_declaration() {
    let mut learner = Learner::at("17-4");
    let start = learner.timeline.position();
    learner.run("kubectl argo rollouts retry rollout web");
    assert_eq!(learner.play(), Some(Pause::DeadEnd));
    learner.is_told("사용자 요청을 받았습니다");
    assert_eq!(learner.go_back().position, start);

    let mut learner = Learner::at("26-1");
    assert_eq!(learner.run("argo delete tonight"), Some(Pause::DeadEnd));
}

#[test]
fn a_change_of_the_world_is_told_without_its_key() {
    let mut learner = Learner::at("4-1");
    assert_eq!(learner.act(Action::World(json!({"requestsPerSecond": 1}))), Some(Pause::DeadEnd));
    learner.is_told("초당 요청");
    learner.go_back();
    learner.run(RELEASE);
    learner.finishes();
}

#[test]
fn a_deleted_object_is_a_dead_end_only_if_no_file_can_bring_it_back() {
    let mut learner = Learner::at("4-1");
    learner.run("kubectl delete rollout web");
    learner.play();
    learner.is_in_the_way("web.yaml 파일을 다시 적용");
    assert_eq!(learner.act(Action::Remove { file: "web.yaml".into() }), Some(Pause::DeadEnd));
    learner.is_told("Rollout/web");
}

#[test]
fn a_branch_from_inside_the_set_up_leads_back_to_one_that_is_graded() {
    let mut learner = Learner::at("4-1");
    let start = learner.timeline.position();
    learner.timeline.seek(3);
    learner.run(RELEASE);
    learner.is_told("준비 과정");
    assert_eq!(learner.go_back(), Place { branch: 0, position: start });
}

#[test]
fn a_run_with_another_start_is_not_graded_and_has_no_way_back() {
    let mut learner = Learner { timeline: Learner::at("12-1").timeline, ..Learner::at("4-1") };
    let report = learner.report();
    assert!(report.goals.is_empty() && report.dead_end.unwrap().needs_fresh_start);
    assert_eq!(learner.grader.way_back(&learner.timeline), None);
}

#[test]
fn the_compared_branches_can_be_played_on() {
    for branch in [1, 2] {
        let mut learner = Learner::at("18-1");
        learner.timeline.switch_to(branch);
        learner.run(RELEASE);
        learner.finishes();
    }
}

#[test]
fn mending_first_excuses_the_goals_that_watch_the_failure() {
    let mut learner = Learner::at("21-1");
    assert_eq!(learner.excused(), vec![false; learner.report().goals.len()]);
    learner.apply("backup.yaml", &[("duration: 30s", "duration: 10s")]);
    learner.finishes();
    assert_eq!(learner.excused()[..2], [true, false]);

    let mut learner = Learner::at("9-1");
    let hash = r#"{rollouts_pod_template_hash="{{args.hash}}""#;
    learner.apply("check.yaml", &[("{status", &format!("{hash},status")), ("total[", &format!("total{hash}}}["))]);
    learner.run(RELEASE);
    learner.finishes();
    assert_eq!(learner.excused(), [true, true]);
}

#[test]
fn a_condition_that_fails_every_version_is_no_mend() {
    let mut learner = Learner::at("9-1");
    learner.apply("check.yaml", &[("result[0] < 0.05", "'false'")]);
    learner.run(RELEASE);
    assert_eq!(learner.play_through(), None);
    assert!(learner.report().goals[0].seen.as_ref().unwrap().contains("처음대로 적용"));
}

#[test]
fn a_finished_stage_keeps_its_goals_ticked() {
    let mut learner = Learner::at("12-2");
    learner.apply("web.yaml", &[("web:v2", "web:v1")]);
    learner.finishes();
    learner.run(RELEASE);
    learner.run(PROMOTE_FULL);
    learner.play_through();
    let report = learner.report();
    assert!(report.is_finished && report.dead_end.is_none() && report.goals.iter().all(|goal| goal.seen.is_none()));
}

#[test]
fn a_goal_that_needs_only_time_says_until_when() {
    let mut learner = Learner::at("14-2");
    let began = learner.timeline.cluster().now;
    learner.run("argocd app sync shop");
    assert_eq!(learner.play(), None);
    assert_eq!(learner.grader.waits_until(&learner.timeline), Some(began + 300));
    while learner.timeline.step_until(began + 300).is_some() {}
    assert!(learner.report().is_finished);

    let mut idle = Learner::at("4-1");
    assert_eq!(idle.grader.waits_until(&idle.timeline), None);
}

#[test]
fn going_round_git_is_told_and_no_commit_is_claimed() {
    let mut learner = Learner::at("14-1");
    let pause = learner.apply("deploy/web.yaml", &[("web:v1", "web:v2")]);
    assert!(matches!(&pause, Some(Pause::Stop(say)) if say.starts_with("Git을 거치지 않고")), "{pause:?}");
    assert_eq!(learner.play(), None);
    assert!(learner.report().goals[0].seen.as_ref().unwrap().contains("커밋해서 푸시"));
    learner.run("git commit -am v2");
    learner.run("git push");
    assert!(matches!(learner.play(), Some(Pause::Stop(say)) if say.starts_with("푸시한 커밋")));
    learner.finishes();
}

#[test]
fn an_assumed_success_finishes_nothing_and_is_named_until_the_command_is_corrected() {
    let mut learner = Learner::at("26-1");
    learner.run("argo stop tonight");
    learner.play();
    learner.apply("nightly.yaml", &[("export-v2", "exprot-v2")]);
    learner.run("argo resubmit tonight");
    assert_eq!(learner.play_through(), None);
    learner.is_in_the_way("exprot-v2");
    learner.apply("nightly.yaml", &[("exprot-v2", "export-v2")]);
    learner.run("argo resubmit tonight");
    learner.finishes();
}

#[test]
fn a_handed_in_run_that_succeeded_on_a_guess_is_unfinished() {
    let mut learner = Learner::at("19-1");
    learner.act(Action::Edit { file: "ci.yaml".into(), replace: "sleep 40".into(), with: "slep 40".into() });
    learner.run("argo submit ci.yaml");
    assert_eq!(learner.play_through(), None);
    let workflow = learner.timeline.cluster().store.of_kind("Workflow").next().unwrap();
    assert_eq!(workflow["status"]["phase"], "Succeeded");
    assert_eq!(
        learner.grader.verify(&learner.timeline.branch().to_scenario(learner.timeline.position()).to_yaml()),
        Proof::Unfinished
    );
}

#[test]
fn an_analysis_that_rests_on_a_guess_counts_once_it_has_been_run_again() {
    let mut learner = Learner::at("7-3");
    learner.apply("smoke.yaml", &[("[smoke-test", "[smoek-test")]);
    learner.run(RELEASE);
    assert_eq!(learner.play_through(), None);
    learner.is_in_the_way("smoek-test");
    learner.apply("smoke.yaml", &[("[smoek-test", "[smoke-test")]);
    learner.is_in_the_way("smoek-test");
    learner.run("kubectl argo rollouts retry rollout web");
    learner.finishes();
}

#[test]
fn a_long_run_is_graded_the_same_after_a_rewind_past_the_marks_that_are_kept() {
    let mut learner = Learner::at("15-4");
    let mut early = Vec::new();
    while learner.timeline.position() < 3_200 {
        learner.timeline.step().unwrap();
        learner.grader.follow(&learner.timeline);
        if (500..700).contains(&learner.timeline.position()) {
            early.push((learner.timeline.position(), learner.report()));
        }
    }
    assert_eq!(early.len(), 200);
    for (position, report) in early.into_iter().rev().step_by(7) {
        learner.timeline.seek(position);
        assert_eq!(learner.report(), report, "{position}");
    }
}
