//! Runs that are saved and played again, by this version and by later ones.

use std::collections::BTreeMap;

use sai_core::action::Action;
use sai_core::limits::REPLAYED_STEPS;
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_lessons::link;
use sai_lessons::saved::{Restored, Saved, SavedWork, Unreadable};
use serde_json::{Value, json};

use crate::read;

const START: &str = "
scenario: 1
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: 'web:v1'}]}
steps:
- run: kubectl apply -f web.yaml
- wait: 10s
";

fn played(scenario: &str) -> Timeline {
    Timeline::from_scenario(&Scenario::parse(scenario).unwrap()).0
}

fn restored(work: &SavedWork) -> Restored {
    work.replay().unwrap().finish().unwrap()
}

fn with_run(run: Value) -> SavedWork {
    let work = json!({"key": {"run": run, "drafts": {}}});
    read(json!({"sai": 1, "name": "", "progress": {}, "packs": [], "work": work})).work.remove("key").unwrap()
}

#[test]
fn a_link_brings_back_every_branch_the_cursor_and_the_drafts() {
    let mut timeline = played(START);
    timeline.seek(2);
    timeline.act(Action::run("kubectl delete -f web.yaml"));
    while timeline.step().is_some() {}
    let drafts = BTreeMap::from([("web.yaml".to_owned(), "# 쓰다 만 글".to_owned())]);
    for branch in 0..2 {
        timeline.switch_to(branch);
        for position in 0..=timeline.steps().len() {
            timeline.seek(position);
            let back = restored(&link::read(&link::payload(&SavedWork::of(&timeline, &drafts)).unwrap()).unwrap());
            assert_eq!((back.timeline.branch_index(), back.timeline.position()), (branch, position));
            assert_eq!(back.timeline.steps(), timeline.steps());
            assert_eq!(back.timeline.cluster().digest(), timeline.cluster().digest());
            assert_eq!((back.timeline.branches().len(), &back.drafts, back.difference), (2, &drafts, None));
        }
    }
}

#[test]
fn a_run_from_another_simulator_opens_and_says_where_it_differs() {
    let mut timeline = played(START);
    timeline.act(Action::run("kubectl get pods"));
    let mut scenario = timeline.to_scenario(true).to_value();
    // As if pods had started at another pace when it was saved.
    scenario["world"] = json!({"podStartSeconds": 30});
    let back = restored(&with_run(json!({"branches": [scenario], "branch": 0})));
    let difference = back.difference.unwrap();
    assert_eq!(difference.position, back.timeline.steps().len());
    assert!(difference.explanation.contains("00:10 시점($ kubectl get pods)"), "{}", difference.explanation);
}

#[test]
fn a_run_from_another_version_of_its_lesson_says_what_changed() {
    let mut timeline = played(START);
    timeline.act(Action::run("kubectl get pods"));
    let back = restored(&SavedWork::of(&timeline, &BTreeMap::new()));
    assert_eq!(back.start_differs(&played(START)), None);
    for (today, named) in [
        (START.replace("replicas: 2", "replicas: 3"), "web.yaml 파일"),
        (format!("{START}world: {{podStartSeconds: 5}}"), "환경"),
        (format!("{START}- run: git status"), "준비 과정($ git status)"),
    ] {
        assert!(back.start_differs(&played(&today)).unwrap().contains(named), "{named}");
    }
}

#[test]
fn a_run_that_cannot_be_played_is_refused() {
    let empty = json!({"scenario": 1, "steps": []});
    for (run, why) in [
        (json!({"branches": [], "branch": 0}), Unreadable::Damaged),
        (json!({"branches": [empty], "branch": -1}), Unreadable::Damaged),
        (json!({"branches": [{"scenario": 1, "steps": [{"jump": 1}]}], "branch": 0}), Unreadable::Damaged),
        (json!({"branches": [{"scenario": 2}], "branch": 0}), Unreadable::Newer { format: 2 }),
        (json!({"branches": vec![&empty; REPLAYED_STEPS / 50], "branch": 0}), Unreadable::TooLong),
    ] {
        assert_eq!(with_run(run).replay().and_then(|replay| replay.finish()).err(), Some(why));
    }
    let beyond = restored(&with_run(json!({"branches": [empty], "branch": 0, "position": 99})));
    assert_eq!(beyond.timeline.position(), 0);
}

/// The fixtures were written by the first release of their format. Never regenerate them: add new ones.
#[test]
fn the_fixtures_of_format_1_still_open() {
    let stored = Saved::from_export(include_bytes!("fixtures/stored-1.json")).unwrap();
    let export = Saved::from_export(include_bytes!("fixtures/export-1.txt")).unwrap();
    let (_, payload) = include_str!("fixtures/link-1.txt").split_once("#/s/").unwrap();
    for work in [&stored.work["sandbox"], &export.work["sandbox"], &link::read(payload).unwrap()] {
        let Restored { timeline, drafts, .. } = restored(work);
        assert_eq!((timeline.branches().len(), timeline.branch_index(), timeline.position()), (2, 1, 3));
        assert_eq!(timeline.cluster().store.of_kind("ReplicaSet").count(), 1);
        assert_eq!(drafts["notes.yaml"], "# 쓰다 만 글\n");
    }
    let stage = &export.learner.progress.stages["a-lesson/a-stage"];
    assert_eq!((export.learner.name.as_str(), stage.prediction, stage.hints_used), ("수강생 1", Some(1), 2));
    assert_eq!(Scenario::parse(stage.finished_run.as_ref().unwrap()).unwrap().files.len(), 1);
}
