//! Playing: the clock between two steps, and long stretches in which nothing happens.

use sai_core::action::Action;
use sai_core::scenario::Scenario;
use sai_core::timeline::{Pace, Timeline};
use sai_lang::time::Time;

use crate::Run;

const FRAME_SECONDS: f64 = 0.02;

/// At the start of a pause of ten minutes.
fn paused() -> Timeline {
    let mut run = Run::shop();
    run.edit("deploy/web.yaml", "- setWeight: 20", "- setWeight: 20\n      - pause: {duration: 10m}");
    run.steps("[run: kubectl apply -f deploy, settle: true, run: 'kubectl argo rollouts set image web app=web:v3', wait: 30s]");
    run.0
}

/// The real seconds that play takes to get to `time`.
fn seconds_to(timeline: &mut Timeline, time: Time, speed: f64) -> f64 {
    let (mut pace, mut seconds) = (Pace::new(timeline.cluster().now), 0.0);
    while timeline.cluster().now < time {
        seconds += FRAME_SECONDS;
        pace.pass(FRAME_SECONDS, speed, || timeline.quiet_until());
        while let Some(step) = timeline.step_until(pace.target()) {
            pace.note(&step);
        }
    }
    seconds
}

#[test]
fn play_hurries_to_the_end_of_a_long_pause_and_no_further() {
    let mut timeline = paused();
    let (start, end) = (timeline.position(), timeline.quiet_until().unwrap());
    assert!(end - timeline.cluster().now > 500);
    for _first_and_again in 0..2 {
        timeline.seek(start);
        assert!(seconds_to(&mut timeline, end, 5.0) < 10.0);
        assert_eq!(timeline.cluster().now, end);
    }
}

#[test]
fn play_keeps_its_speed_in_real_time_and_when_nothing_is_coming() {
    for (mut timeline, speed) in [(paused(), 1.0), (Timeline::default(), 5.0)] {
        let later = timeline.cluster().now + 100;
        assert_eq!(seconds_to(&mut timeline, later, speed).round(), 100.0 / speed);
    }
}

#[test]
fn a_branch_without_the_action_leaves_where_the_two_differ() {
    let mut timeline = paused();
    let before = timeline.position();
    timeline.act(Action::run("kubectl argo rollouts abort web"));
    timeline.seek(before);
    timeline.fork();
    timeline.step();
    let (left, shared) = timeline.branch().origin().unwrap();
    assert_eq!(timeline.steps()[..shared], timeline.branches()[left].steps()[..shared]);
    assert_ne!(timeline.steps()[shared], timeline.branches()[left].steps()[shared]);
}

#[test]
fn after_a_rewind_the_clock_runs_through_a_pause_and_an_action_comes_at_that_time() {
    let mut timeline = paused();
    let (start, midway) = (timeline.position() - 1, timeline.cluster().now + 200);
    while timeline.step().is_some() {}
    let recorded = timeline.steps().to_vec();
    timeline.seek(start);
    while timeline.step_until(midway).is_some() {}
    assert_eq!((timeline.cluster().now, timeline.steps()), (midway, &recorded[..]));

    assert_eq!(timeline.act(Action::run("kubectl argo rollouts abort web")).time, midway);
    let saved = Scenario::parse(&timeline.branch().to_scenario(timeline.position()).to_yaml()).unwrap();
    assert_eq!(Timeline::from_scenario(&saved).0.steps(), timeline.steps());
    assert_eq!(timeline.branches()[0].steps(), recorded);
}
