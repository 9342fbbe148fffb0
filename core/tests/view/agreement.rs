//! At every step of every recording, the pictures' words agree with each other and with the objects.

use std::collections::BTreeMap;

use sai_core::action::Action;
use sai_core::cluster::Cluster;
use sai_core::step::Step;
use sai_core::timeline::Timeline;
use sai_core::view::Tone;
use sai_core::view::application::applications;
use sai_core::view::compare::compare;
use sai_core::view::gap::{Gap, Link, gaps};
use sai_core::view::rollout::{Progress, RolloutPicture, rollouts};
use sai_core::workbench::manifest::{Standing, standing};
use sai_lang::json::Json;
use sai_lang::time::Time;
use sai_lang::yaml;

use crate::{read, recordings, wait};

/// The recordings of these families, played.
fn runs(families: &[&str]) -> Vec<(String, Timeline)> {
    let files = families.iter().flat_map(|family| std::fs::read_dir(recordings().join(family)).unwrap());
    let paths = files.map(|file| file.unwrap().path());
    let runs: Vec<_> =
        paths.map(|path| (path.display().to_string(), Timeline::from_scenario(&read(&path)).0)).collect();
    assert!(runs.len() > 20);
    runs
}

fn assert_rollout_agrees(cluster: &Cluster, gap: &Gap, picture: &RolloutPicture) {
    let rollout = cluster.store.get(&gap.workload).unwrap();
    let (phase, verdict, position) = (picture.phase.text.as_str(), &gap.verdict.text, &picture.position);
    let rows = &picture.flow.rows.shown;
    let check = |holds: bool, claim: &str| assert!(holds, "{claim}: {phase} / {verdict} / {position}");
    let says = |words: &str| verdict.contains(words) || position.contains(words);

    check(!says("새 버전") || rows.iter().any(|row| row.role.starts_with("새 버전")), "a new version has a row");
    check(!says("진행 중인 배포가 없") || phase == "Healthy", "only a Healthy Rollout is at rest");
    check(!says("진행 중입니다") || rollout.condition("InvalidSpec").is_null(), "a refused Rollout does not move");
    check(!says("중단되") || rollout.flag("status.abort"), "an abort is in the status");
    check(!says("일시 정지") || phase == "Paused" || rollout.flag("spec.paused"), "a pause is in the status");
    check(!position.contains('-'), "no countdown is negative");
    check(
        (gap.link == Link::Same) == (gap.serving.len() == 1 && says("모두 받")) || gap.verdict.tone != Tone::Good,
        "=",
    );

    let current = picture.steps.shown.iter().filter(|step| step.progress == Progress::Current).count();
    check(current == 0 || !rollout.flag("status.abort"), "an aborted update is at no step");
    for version in &gap.serving {
        let own = rows.iter().filter(|row| row.release == version.release).map(|row| row.request_share);
        check(own.sum::<f64>() > version.share - 1e-9, "both pictures show the same requests");
    }
}

/// By the end of a run, the controller has taken up every declaration that it accepts.
fn assert_caught_up(cluster: &Cluster) {
    for gap in gaps(cluster).shown {
        assert!(!gap.verdict.text.contains("아직 반영하지") || !cluster.switched_off.is_empty(), "{gap:?}");
    }
}

fn assert_applications_agree(cluster: &Cluster) {
    for picture in applications(cluster).shown {
        let has_failed = picture.sync.status.text == "Unknown" || picture.operation.contains("Failed");
        assert!(!has_failed || picture.failure.is_some(), "{picture:?}");
    }
}

fn assert_applied_file_is_the_same(step: &Step, cluster: &Cluster) {
    let Some(Action::Run(line)) = step.action() else { return };
    let Some(text) = line.strip_prefix("kubectl apply -f ").and_then(|file| cluster.files.get(file)) else { return };
    let Ok(documents) = yaml::parse(text) else { return };
    let is_accepted = step.outcome.as_ref().is_some_and(|outcome| !outcome.fails);
    assert_eq!(standing(&documents, &cluster.store) == Standing::Same, is_accepted, "{line}: {text}");
}

#[test]
fn words_agree_with_the_objects_at_every_step() {
    let families = ["analysis", "apply", "bluegreen", "canary", "gitops", "invalid", "routing", "stored"];
    for (name, timeline) in runs(&families) {
        println!("{name}");
        assert_caught_up(timeline.cluster());
        timeline.branch().replay(&mut |step, cluster| {
            assert_applied_file_is_the_same(step, cluster);
            if !step.patches.is_empty() {
                for (gap, picture) in gaps(cluster).shown.iter().zip(&rollouts(cluster).shown) {
                    assert_rollout_agrees(cluster, gap, picture);
                }
                assert_applications_agree(cluster);
            }
        });
    }
}

/// At the fork and around each step, a comparison of the first two branches shows what each branch itself does.
pub fn assert_frames_are_the_branches(timeline: &Timeline) {
    let comparison = compare(timeline, [0, 1]).unwrap();
    for (branch, track) in timeline.branches().iter().zip(&comparison.tracks) {
        let mut shown = BTreeMap::new();
        branch.replay(&mut |step, cluster| drop(shown.insert(step.time, cluster.clone())));
        let times = shown.keys().flat_map(|time| [Time(time.0 - 1), *time]).chain([comparison.start]);
        assert_eq!(track.frames[0].time, comparison.start);
        for time in times.filter(|time| *time >= comparison.start) {
            let own = shown.range(..=time).next_back().and_then(|(_, cluster)| gaps(cluster).shown.into_iter().next());
            assert_eq!(track.frame_at(time).unwrap().gap, own, "at {}", time.clock());
        }
    }
}

#[test]
fn a_comparison_shows_what_each_branch_shows() {
    for (name, mut timeline) in runs(&["bluegreen", "gitops"]) {
        println!("{name}");
        timeline.seek(timeline.steps().len() / 2);
        timeline.act(Action::run("kubectl argo rollouts abort web"));
        wait(&mut timeline, 3600);
        assert_frames_are_the_branches(&timeline);
    }
}
