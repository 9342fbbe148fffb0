use sai_core::timeline::Timeline;
use sai_core::view::compare::compare;
use sai_core::view::measures::{Measures, Meter};

use crate::{applied, run, wait, web};

const WORLD: &str = "{requestsPerSecond: 100, images: {'web:v2': {errorRate: 0.5}}}";
const CANARY: &str = "{canary: {steps: [{setWeight: 25}, {pause: {}}]}}";
const SHIP: &str = "kubectl argo rollouts set image web app=web:v2";

fn deployed(strategy: &str) -> Timeline {
    let mut timeline = applied(WORLD, &web(4, strategy));
    wait(&mut timeline, 10);
    timeline
}

/// The measures of these commands, each followed by a wait.
fn measured(strategy: &str, script: &[(&str, i64)]) -> Measures {
    let mut timeline = deployed(strategy);
    let mut meter = Meter::default();
    meter.observe(timeline.cluster());
    for (command, seconds) in script {
        run(&mut timeline, command);
        meter.observe(timeline.cluster());
        let until = timeline.cluster().now + *seconds;
        while timeline.step_until(until).is_some() {
            meter.observe(timeline.cluster());
        }
    }
    meter.measures(timeline.cluster())
}

#[test]
fn an_aborted_canary() {
    let run = measured(CANARY, &[(SHIP, 22), ("kubectl argo rollouts abort web", 18)]);
    // The canary pod is ready from second 2 until the abort at 22, and fails half of a quarter of the requests.
    assert_eq!((run.coexist_seconds, run.mixed_seconds, run.rollback_seconds), (20, 20, Some(0)));
    assert_eq!((run.requests, run.failed_requests), (4000, 250));
}

#[test]
fn blue_green_doubles_the_pods_and_never_mixes_requests() {
    let strategy = "{blueGreen: {activeService: web-active}}";
    let in_time = measured(strategy, &[(SHIP, 12), ("kubectl argo rollouts undo web", 60)]);
    assert_eq!((in_time.peak_pods, in_time.mixed_seconds, in_time.rollback_seconds), (8, 0, Some(0)));
    assert_eq!((in_time.coexist_seconds, in_time.failed_requests), (40, 500));

    let too_late = measured(strategy, &[(SHIP, 60), ("kubectl argo rollouts undo web", 60)]);
    assert_eq!(too_late.rollback_seconds, Some(2));
}

#[test]
fn a_rollback_that_waits_at_a_pause_is_not_over() {
    let script = [(SHIP, 10), ("kubectl argo rollouts promote web --full", 20), ("kubectl argo rollouts undo web", 20)];
    let waiting = measured(CANARY, &script);
    assert_eq!((waiting.rolling_back, waiting.rollback_seconds), (true, None));

    let shipped = measured(CANARY, &script[..2]);
    assert_eq!((shipped.rolling_back, shipped.rollback_seconds), (false, None));
}

#[test]
fn two_branches_are_measured_over_the_same_time() {
    let mut timeline = deployed(CANARY);
    assert_eq!(compare(&timeline, [0, 1]), None);
    run(&mut timeline, SHIP);
    wait(&mut timeline, 10);
    let fork = timeline.position();
    run(&mut timeline, "kubectl argo rollouts promote web --full");
    wait(&mut timeline, 60);
    timeline.seek(fork);
    run(&mut timeline, "kubectl argo rollouts abort web");
    wait(&mut timeline, 20);

    let comparison = compare(&timeline, [0, 1]).unwrap();
    let [promoted, aborted] = &comparison.tracks;
    assert_eq!((comparison.end - comparison.start, promoted.extended_seconds, aborted.extended_seconds), (60, 0, 40));
    assert_eq!(aborted.opening, "$ kubectl argo rollouts abort web");
    // Each version counts whole requests, so a total can be one short.
    assert!(comparison.tracks.iter().all(|track| track.measures.requests.abs_diff(6000) <= 1));
    assert!(promoted.text().ends_with("web:v2 100%") && aborted.text().ends_with("web:v1 100%"));

    let failures = comparison.rows().pop().unwrap();
    assert_eq!((failures.label, failures.lower), ("실패한 요청", Some(1)));
    assert_eq!(compare(&timeline, [1, 1]), None);
}

#[test]
fn a_rollback_that_is_under_way_at_the_fork_counts() {
    let rollbacks = |back: &str, seconds| {
        let mut timeline = deployed(CANARY);
        run(&mut timeline, SHIP);
        wait(&mut timeline, 10);
        if back == "undo" {
            run(&mut timeline, "kubectl argo rollouts promote web --full");
            wait(&mut timeline, 20);
        }
        run(&mut timeline, &format!("kubectl argo rollouts {back} web"));
        if seconds > 0 {
            wait(&mut timeline, seconds);
        }
        let fork = timeline.position();
        run(&mut timeline, "kubectl get pods");
        wait(&mut timeline, 60);
        timeline.seek(fork);
        run(&mut timeline, "kubectl argo rollouts promote web --full");
        wait(&mut timeline, 60);
        compare(&timeline, [0, 1]).unwrap().rows().remove(1).values
    };
    assert_eq!(rollbacks("abort", 0), ["0초", "롤백 없음"]);
    // It waits at the pause, 10 seconds in. The full promotion takes 2 more.
    assert_eq!(rollbacks("undo", 10), ["아직 롤백 중", "12초"]);
}

#[test]
fn a_long_branch_does_not_blur_the_seconds_of_a_short_one() {
    let mut timeline = deployed("{canary: {steps: [{setWeight: 25}, {pause: {duration: 8h}}]}}");
    let fork = timeline.position();
    run(&mut timeline, SHIP);
    wait(&mut timeline, 9 * 3600);
    timeline.seek(fork);
    timeline.fork();
    wait(&mut timeline, 5);
    run(&mut timeline, SHIP);
    run(&mut timeline, "kubectl argo rollouts promote web --full");
    wait(&mut timeline, 30);
    crate::agreement::assert_frames_are_the_branches(&timeline);
}
