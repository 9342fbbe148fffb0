//! A draft in the page: lessons made from runs, and copies of built-in ones.

use sai_core::action::Action;
use sai_core::scenario::Scenario;
use sai_core::timeline::{Timeline, Work};
use sai_lessons::Pack;
use sai_lessons::author::{Changes, Draft, NewLesson, Picks, Recording};

use crate::mistakes;

const SANDBOX: &str = include_str!("../../../app/src/sandbox/start.yaml");
const BAD_RELEASE: &str =
    "- edit: {file: web.yaml, replace: \"web:v1\", with: \"web:v2\"}\n- run: kubectl apply -f web.yaml\n- wait: 3m\n";

fn draft(index: &str) -> Draft {
    Draft([("pack.yaml".to_owned(), index.into())].into())
}

fn changed(mut draft: Draft, change: impl Fn(&Draft) -> Result<Changes, String>) -> Draft {
    let changes = change(&draft).unwrap();
    draft.0.extend(changes.into_iter().map(|(name, text)| (name, text.into())));
    draft
}

fn played(steps: &str) -> Work {
    Work::new(Timeline::from_scenario(&Scenario::parse(&format!("{SANDBOX}{steps}")).unwrap()).0)
}

/// With the goals that the form ticks by itself.
fn pack_from(recording: &Recording, question: usize) -> Pack {
    let observations = recording.observations();
    let goals = (0..observations.len()).filter(|index| observations[*index].is_change).collect();
    let text = "a: \"b\" # <c>\n- d".to_owned();
    let picks = Picks {
        title: "제목: {1}".into(),
        situation: text.clone(),
        task: text.clone(),
        remember: text,
        question,
        goals,
    };
    let lesson = recording.lesson(&picks).unwrap();
    changed(draft(&Draft::first_index(1)), |draft| draft.add_lesson(&lesson)).pack().unwrap()
}

#[test]
fn a_run_becomes_a_lesson_that_passes_whichever_question_is_picked() {
    let recording = Recording::of(&played(BAD_RELEASE)).unwrap();
    assert!(recording.actions()[recording.start].starts_with("01:00"));
    let changes: Vec<_> =
        recording.observations().iter().filter(|one| one.is_change).map(|one| one.sentence()).collect();
    let expected = ["롤아웃의 상태는 Degraded", "클러스터에 선언된 버전은 v2", "마지막 분석의 결과는 Failed"];
    assert_eq!(changes, expected.map(|fact| format!("끝나면 {fact}입니다")));
    assert_eq!(recording.questions().len(), 4);
    for question in 0..4 {
        assert_eq!(mistakes(&pack_from(&recording, question)), [""; 0]);
    }
    let stage = pack_from(&recording, 2).lesson("lesson").unwrap().stages[0].clone();
    assert!(
        stage.prediction.ask.contains("안정 버전") && stage.prediction.choices[stage.prediction.right].say == "`v1`"
    );
}

#[test]
fn every_kind_of_action_is_played_again_as_it_was_and_a_secret_stays_behind() {
    let mut work = played("");
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2-hunter2}\n";
    for action in [
        Action::Write { file: "deep/db.yaml".into(), text: secret.into() },
        Action::run("kubectl apply -f deep/db.yaml"),
        Action::run("kubectl get nothing"),
        Action::World(serde_json::json!({"requestsPerSecond": 40})),
        Action::run("tag=v2; kubectl argo rollouts set image web app=web:${tag}"),
        Action::run("kubectl get pods -w"),
    ] {
        work.act(action);
    }
    while work.timeline.step_until(sai_lang::time::Time(240)).is_some() {}
    let mut recording = Recording::of(&work).unwrap();
    recording.begin_at(6);
    let pack = pack_from(&recording, 0);
    assert_eq!(mistakes(&pack), [""; 0]);
    assert!(recording.has_blanks && !pack.to_bundle().contains("hunter2"));
}

#[test]
fn a_run_in_which_nothing_happens_offers_no_question() {
    assert!(Recording::of(&played("- run: kubectl get pods\n")).unwrap().questions().is_empty());
}

#[test]
fn a_copy_of_each_built_in_lesson_starts_as_the_lesson_does() {
    for entry in Pack::built_in().entries() {
        let pack = changed(draft(&Draft::first_index(1)), |draft| draft.add_lesson(&NewLesson::copy_of(entry)))
            .pack()
            .unwrap();
        let [copy, original] =
            [pack.lesson(&format!("my-{}", entry.id)), Pack::built_in().lesson(&entry.id)].map(Result::unwrap);
        let [copy, original] = [copy, original].map(|lesson| lesson.stages[0].start().unwrap());
        assert!(!copy.cluster().world.assumes_missing() || original.cluster().world.assumes_missing(), "{}", entry.id);
        assert_eq!(copy.cluster().files, original.cluster().files);
        assert_eq!(pack.check_index(), []);
    }
    let lesson = NewLesson::copy_of(Pack::built_in().entry("canary-steps").unwrap());
    let pack = changed(draft(&Draft::first_index(1)), |draft| draft.add_lesson(&lesson)).pack().unwrap();
    assert!(mistakes(&pack).is_empty() && pack.entries().all(|entry| entry.drills == ["pods-at-weight"]));
}

#[test]
fn additions_leave_the_teachers_own_index_as_it_was() {
    let index = "pack: 1\nid: team # 그대로\nchapters:\n  - title: 장\n    lessons:\n      - id: my-blue-green\n        title: 가\n\n        \
        about: 나\n        minutes: 5\n# 끝\ntitle: 팀";
    let lesson = NewLesson::copy_of(Pack::built_in().entry("retry-limit").unwrap());
    let mut grown = draft(index);
    for _ in 0..2 {
        grown = changed(changed(grown, Draft::add_page), |draft| draft.add_lesson(&lesson));
    }
    let pack = grown.pack().unwrap();
    assert_eq!(
        pack.entries().map(|entry| entry.folder()).collect::<Vec<_>>(),
        ["my-blue-green", "my-retry-limit", "my-retry-limit-2"]
    );
    assert_eq!(pack.pages.iter().map(|page| page.name()).collect::<Vec<_>>(), ["page", "page-2"]);
    assert!(index.lines().all(|line| grown.0["pack.yaml"].contains(line)) && pack.check_index().is_empty());
    assert!(draft("pack: 1\npages: [{id: a}]\n").add_page().unwrap_err().contains("`pages` 목록"));
}
