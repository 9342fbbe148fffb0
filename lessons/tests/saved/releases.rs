//! What each release stored must open whole, now and after every later change. Never regenerate a fixture.

use std::collections::BTreeMap;

use sai_core::action::Action;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::timeline::Work;
use sai_lang::json::Json;
use sai_lessons::progress::stage_key;
use sai_lessons::saved::{HandIn, Restored, Saved, SavedWork, Storage};
use sai_lessons::teacher::Class;
use sai_lessons::{Grader, Pack, link};
use serde_json::{Value, json};

use crate::memory::{Memory, new_tab};
use crate::{read, restored};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/saved/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn storage(name: &str) -> BTreeMap<String, String> {
    serde_json::from_str(&fixture(&format!("{name}.storage.json"))).unwrap()
}

/// The record, which must be the same in storage and in the export. Opening it sets nothing aside.
fn record(name: &str) -> Saved {
    let shared = Memory::default();
    storage(name).iter().for_each(|(key, text)| shared.set(key, text).unwrap());
    let mut vault = new_tab(&shared);
    let stored = vault.export();
    let exported = Saved::all_in(&fixture(&format!("{name}.export.txt"))).remove(0).unwrap();
    assert_eq!((&stored.learner, &stored.work, vault.shelf()), (&exported.learner, &exported.work, vec![]), "{name}");
    stored
}

fn linked(name: &str) -> SavedWork {
    link::read(fixture(name).split_once("#/s/").unwrap().1).unwrap()
}

/// Holds the work against the JSON of format 1, read without the migration: every action at its time, and each draft.
fn assert_whole(work: &Work, name: &str, key: &str) {
    let stored: Value = serde_json::from_str(&storage(name)[&format!("sai:work:{key}")]).unwrap();
    let stored = &stored["work"][key];
    assert_eq!(work.timeline.branches().len(), stored.items("run.branches").len(), "{key}");
    assert_eq!(json!(work.drafts()), stored["drafts"], "{key}");
    for (branch, stored) in work.timeline.branches().iter().zip(stored.items("run.branches")) {
        let scenario = Scenario::from_value(stored).unwrap();
        assert_eq!(branch.simulator_at(0).cluster().files, scenario.files, "{key}");
        let (mut actions, mut now, mut follows_wait) = (Vec::new(), 0, false);
        for instruction in scenario.steps {
            let followed_wait = std::mem::replace(&mut follows_wait, matches!(instruction, Instruction::Wait(_)));
            match instruction {
                Instruction::Act { action, .. } => actions.push((now, action)),
                Instruction::Wait(seconds) => now += seconds,
                Instruction::Reconcile(_) => now += i64::from(followed_wait),
                _ => {}
            }
        }
        let uncommented = |action: &Action| match action {
            Action::Run(line) => Action::run(line.trim_start_matches("# ")),
            other => other.clone(),
        };
        let played = branch.steps().iter().filter_map(|step| Some((step.time.0, uncommented(step.action()?))));
        assert_eq!(played.collect::<Vec<_>>(), actions, "{key}");
    }
}

/// The sandbox of a fixture of release 1, from storage and from its link. No command ends otherwise than it did.
fn sandboxes(name: &str) -> [Work; 2] {
    let name = format!("release-1/{name}");
    [record(&name).work.remove("sandbox").unwrap(), linked(&format!("{name}.link.txt"))].map(|saved| {
        let Restored { work, trouble, .. } = restored(&saved);
        assert_eq!(trouble, None, "{name}");
        assert_whole(&work, &name, "sandbox");
        work
    })
}

fn assert_rollout(work: &Work, namespace: &str, image: &str, replicas: i64) {
    let rollout = work.timeline.cluster().store.find("Rollout", namespace, "web").unwrap();
    let found = (rollout.text("spec.template.spec.containers[0].image"), rollout.int("spec.replicas"));
    assert_eq!((rollout.text("status.phase"), found), ("Healthy", (image, Some(replicas))));
}

#[test]
fn a_run_that_names_a_pod_still_finds_it() {
    for work in sandboxes("names-a-pod") {
        assert_eq!((work.timeline.branch_index(), work.after_run), (1, false));
        assert!(!work.timeline.is_at_end() && work.text_of("web.yaml").unwrap().contains("replicas: 7"));
    }
}

#[test]
fn a_run_in_a_namespace_that_nothing_made_still_ends_healthy() {
    sandboxes("other-namespace").iter().for_each(|work| assert_rollout(work, "shop", "web:v3", 5));
}

#[test]
fn a_run_that_lacks_a_config_map_still_ends_healthy() {
    sandboxes("missing-configmap").iter().for_each(|work| assert_rollout(work, "default", "web:v3", 5));
}

#[test]
fn a_refused_pipe_is_never_run() {
    for work in sandboxes("refused-pipe") {
        assert_rollout(&work, "default", "web:v1", 3);
        assert_eq!(work.timeline.cluster().files, work.timeline.branch().simulator_at(0).cluster().files);
        let is_comment = |action: &&Action| matches!(action, Action::Run(line) if line.starts_with("# kubectl"));
        assert_eq!(work.timeline.steps().iter().filter_map(|step| step.action()).filter(is_comment).count(), 3);
    }
}

#[test]
fn a_failed_sync_still_fails() {
    for work in sandboxes("failed-sync") {
        let application = work.timeline.cluster().store.find("Application", "argocd", "shop").unwrap();
        assert_eq!(application.text("status.operationState.phase"), "Failed");
    }
}

/// Every stage of the record opens whole, is graded unless it was revised, and counts for the teacher.
fn assert_finished(name: &str, pack: &Pack, count: usize) {
    let record = record(name);
    let (mut found, mut revised) = (0, 0);
    for lesson in pack.entries().map(|entry| pack.lesson(&entry.id).unwrap()) {
        for stage in &lesson.stages {
            let key = stage_key(&lesson.entry.id, &stage.id);
            let Some(progress) = record.learner.progress.stages.get(&key) else { continue };
            let (answer, finished) = (progress.prediction.as_ref().unwrap(), progress.finished_run.as_ref().unwrap());
            assert!(answer.choice == "a" && finished.edition == 1, "{key}");
            let is_right = answer.is_right(&stage.prediction);
            assert!(is_right.is_some() && answer.was_right.is_none_or(|then| Some(then) == is_right), "{key}");

            let back = restored(&record.work[&format!("lesson/{key}")]);
            assert_whole(&back.work, name, &format!("lesson/{key}"));
            assert_eq!(back.edition, Some(1), "{key}");
            found += 1;
            revised += usize::from(stage.edition > 1);
            if stage.edition == 1 {
                let mut grader = Grader::new(stage.clone()).unwrap();
                assert_eq!((back.start_differs(&grader.opening()), back.trouble), (None, None), "{key}");
                assert!(grader.report(&back.work.timeline).is_finished, "{key} needs a new edition");
            }
        }
    }
    assert_eq!(found, count);

    let handed = HandIn::new(&record.learner, vec![pack.clone()], 1).finish();
    assert!(handed.unproven.is_empty() && handed.without_pack.is_empty());
    for file in [fixture(&format!("{name}.export.txt")), handed.saved.to_export()] {
        let mut class = Class::new(vec![pack.clone()]);
        class.add("a.txt", file.as_bytes());
        while class.verify_while(&mut || true) {}
        let [_, _, records] = class.sheets();
        let with = |text: &str| records.rows.iter().filter(|row| row[2].starts_with(text)).count();
        assert_eq!((with("완료"), with("완료(개정 전)")), (count, revised), "{:?}", records.rows);
    }
}

#[test]
fn all_stages_of_the_course_are_still_finished() {
    assert_finished("release-1/course", Pack::built_in(), 72);
}

#[test]
fn the_stage_of_a_teachers_pack_is_still_finished() {
    let [pack] = &record("release-1/pack").learner.packs[..] else { panic!("one pack") };
    assert_finished("release-1/pack", &Pack::from_bundle("", pack).unwrap(), 1);
    assert_eq!(restored(&linked("release-1/pack.link.txt")).trouble, None);
}

#[test]
fn the_fixtures_of_format_2_still_open() {
    let record = record("format-2/all");
    let Restored { work, trouble, .. } = restored(&record.work["sandbox"]);
    let timeline = &work.timeline;
    assert_eq!(
        (timeline.branches().len(), timeline.branch_index(), timeline.is_at_end(), trouble),
        (2, 1, false, None)
    );
    assert_eq!(
        [0, 1].map(|branch| work.drafts_of(branch)["web.yaml"].as_str()),
        ["# 첫째 분기의 글", "# 둘째 분기의 글"]
    );
    assert!(work.text_of("db.yaml").unwrap().contains("hunter2"));

    let Restored { work: sent, trouble, .. } = restored(&linked("format-2/all.link.txt"));
    let place = |work: &Work| (work.timeline.cluster().now, work.timeline.position(), work.drafts().clone());
    assert_eq!((sent.timeline.branches().len(), place(&sent), trouble), (1, place(&work), None));
    assert!(sent.text_of("db.yaml").unwrap().contains("redacted-1"));

    let pack = Pack::from_bundle("", &record.learner.packs[0]).unwrap();
    let stage = pack.lesson("first-canary").unwrap().stages[0].clone();
    let lesson_work = restored(&record.work["lesson/my-pack.first-canary/release"]).work;
    assert!(Grader::new(stage).unwrap().report(&lesson_work.timeline).is_finished);
    let mut class = Class::new(vec![pack]);
    for file in ["format-2/all.hand-in.txt", "format-2/all.export.txt"] {
        class.add(file, fixture(file).as_bytes());
    }
    while class.verify_while(&mut || true) {}
    let [_, _, records] = class.sheets();
    assert_eq!((records.rows.len(), &records.rows[0][2..4]), (1, &["완료", "① 맞음"].map(str::to_owned)[..]));
}

#[test]
fn twelve_long_branches_open_with_their_start_played_once() {
    let saved = Saved::from_json(&fixture("twelve-branches-1.json")).unwrap().work.pop_first().unwrap().1;
    assert!(saved.texts()["deploy/web.yaml"].contains("kind: Rollout"));
    let mut replay = saved.replay().unwrap();
    let steps = std::iter::from_fn(|| replay.advance().then_some(())).count();
    let Restored { work, trouble, .. } = replay.finish();
    assert_eq!((work.timeline.branches().len(), work.timeline.branch_index(), trouble), (12, 11, None));
    assert!(steps < work.timeline.steps().len() * 2, "{steps}");
}

#[test]
fn the_first_fixtures_of_format_1_still_open() {
    let stored = Saved::from_json(&fixture("stored-1.json")).unwrap();
    let export = Saved::all_in(&fixture("export-1.txt")).remove(0).unwrap();
    for saved in [&stored.work["sandbox"], &export.work["sandbox"], &linked("link-1.txt")] {
        let Work { timeline, .. } = &restored(saved).work;
        assert_eq!((timeline.branches().len(), timeline.branch_index(), timeline.position()), (2, 1, 3));
        assert_eq!(timeline.cluster().store.of_kind("ReplicaSet").count(), 1);
        assert_eq!(saved.texts()["notes.yaml"], "# 쓰다 만 글\n");
    }
    let stage = &export.learner.progress.stages["a-lesson/a-stage"];
    let choice = stage.prediction.as_ref().unwrap().choice.as_str();
    assert_eq!((export.learner.name.as_str(), choice, stage.hints_used), ("수강생 1", "b", 2));
    assert_eq!(Scenario::parse(&stage.finished_run.as_ref().unwrap().scenario).unwrap().files.len(), 1);
}

#[test]
fn what_format_2_refused_neither_acts_nor_takes_time() {
    let lines = ["kubectl get pods -w", "kubectl create namespace shop", "echo lost > web.yaml", "rm web.yaml"];
    let log = lines.map(|line| json!({"run": line, "fails": true}));
    let branch = json!({"start": {"scenario": 1, "files": {"web.yaml": "kept"}}, "log": log, "files": {}});
    let cursor = json!({"branch": 0, "at": {"action": 4, "time": 0}, "afterRun": false});
    let work = json!({"sandbox": {"branches": [branch], "cursor": cursor}});
    let saved = read(json!({"sai": 2, "name": "", "progress": {}, "packs": [], "work": work}));
    let Restored { work, trouble, .. } = restored(&saved.work["sandbox"]);
    let steps = work.timeline.steps();
    assert_eq!((steps.len(), work.text_of("web.yaml"), trouble), (4, Some("kept"), None));
    assert!(steps.iter().all(|step| step.patches.is_empty() && step.time.0 == 0));
}

#[test]
fn the_fixtures_of_format_3_still_open() {
    let (stored, sent) = (record("format-3/shell").work.remove("sandbox").unwrap(), linked("format-3/shell.link.txt"));
    for (saved, branches, secret) in [(stored, 2, "hunter2"), (sent, 1, "redacted-1")] {
        let Restored { mut work, trouble, .. } = restored(&saved);
        assert_eq!((work.timeline.branches().len(), trouble), (branches, None));
        assert_rollout(&work, "default", "web:v2", 3);
        assert_eq!(work.text_of("notes.txt"), Some("# 쓰다 만 글"));
        assert!(
            work.text_of("deploy/web.yaml").unwrap().contains("web:v2") && work.timeline.simulator().is_following()
        );
        let line = "echo $TAG $PWD; git log --format=%s origin/next; kubectl get secret db -o jsonpath={.data.key} | base64 -d";
        let printed = work.act(Action::run(line)).outcome.clone().unwrap().printed;
        assert_eq!(printed, format!("v2 /work/deploy\nv2\nv1\n{secret}\n"));
    }
}
