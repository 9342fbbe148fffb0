//! The lanes of a sync, the tree, and what the picture says of what stands in.

use sai_core::view::Listing;
use sai_core::view::application::{ApplicationPicture, Row, applications};

use super::store::{PUSH, application, config, deployment, job};
use crate::Run;

const AUTOMATED: &str = "{syncPolicy: {automated: {}}}";

fn picture(run: &Run) -> ApplicationPicture {
    applications(run.0.cluster()).shown.remove(0)
}

fn lanes(run: &Run) -> Vec<String> {
    let lanes = picture(run).lanes.unwrap().lanes.shown.into_iter();
    let spelt = lanes.map(|lane| {
        let task = &lane.tasks.shown[0];
        let mark = if lane.waits_for.is_some() { " <" } else { "" };
        format!("{} {} {} {}{mark}", lane.phase, lane.wave, task.name, task.status.text)
    });
    spelt.collect()
}

/// Each row's depth, kind and number of pods.
fn outline(rows: &Listing<Row>) -> Vec<String> {
    rows.shown.iter().map(|row| format!("{} {} {}", row.depth, row.object.kind, row.pods.shown.len())).collect()
}

#[test]
fn the_lanes_follow_a_sync_and_mark_where_it_waits() {
    let objects = [
        job("migrate-", "sleep 10", "hook=PreSync"),
        deployment("web", "absent", ""),
        config("late", "sync-wave=2"),
        job("alarm", "true", "hook=SyncFail"),
    ];
    let mut run = Run::store("{}", &objects);
    assert!(picture(run.settle()).lanes.unwrap().title.starts_with("다음 동기화"));
    run.steps("[run: argocd app sync store, wait: 8s]");
    assert_eq!(
        lanes(&run),
        ["PreSync 0 migrate-… 실행 중 <", "Sync 0 web 대기", "Sync 2 late 대기", "SyncFail 0 alarm 실패하면 실행"]
    );
    assert_eq!(lanes(run.steps("[wait: 20s]"))[..2], ["PreSync 0 migrate-… 성공", "Sync 0 web Progressing <"]);
    assert!(picture(&run).offers.iter().any(|offer| offer.command == "argocd app terminate-op store"));
    assert_eq!(lanes(run.settle())[1..], ["Sync 0 web Degraded", "Sync 2 late 실행 안 함", "SyncFail 0 alarm 성공"]);
    assert!(picture(&run).failure.unwrap().explanation.contains("Deployment/web"));
}

#[test]
fn the_tree_goes_from_a_parent_down_to_the_pods() {
    let mut run = Run::store(AUTOMATED, &[application("child", AUTOMATED)]);
    run.declare("child/all.yaml", &[deployment("web", "absent", "")]).steps(PUSH).settle();
    let parent = picture(&run);
    assert_eq!(outline(&parent.resources), ["0 Application 0", "1 Deployment 0", "2 ReplicaSet 1"]);
    assert!(parent.health.status.text == "Healthy" && parent.resources.shown[0].note.contains("부모가 세지도"));
}

#[test]
fn the_picture_says_when_the_work_tree_stands_in_for_a_repository() {
    let remarks = |changes| picture(Run::store(changes, &[config("a", "")]).settle()).remarks.concat();
    assert_eq!(remarks("{}"), "");
    assert!(remarks("{source: {repoURL: 'https://example.org/a'}}").contains("`https://example.org/a` 저장소에는"));
}

#[test]
fn a_remote_chart_is_asked_about_with_the_way_to_paste_it_in() {
    let chart = "{source: {repoURL: 'https://charts.example.org', path: null, chart: redis, targetRevision: 1.0.0}}";
    let mut run = Run::store(chart, &[config("a", "")]);
    let questions = run.settle().0.cluster().questions();
    assert!(questions[0].text.contains("helm pull --untar"), "{questions:?}");
    assert_eq!((picture(&run).failure, run.report().as_str()), (None, "Unknown Unknown"));
}
