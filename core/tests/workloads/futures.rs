//! A Deployment in a comparison and in a trial.

use sai_core::action::Action;
use sai_core::scenario::Scenario;
use sai_core::store::Files;
use sai_core::timeline::Timeline;
use sai_core::trial::{Declarations, Driver, Ending, Trial};
use sai_core::view::compare::compare;
use sai_core::world::World;
use serde_json::json;

use crate::lab::{Lab, workload};

fn wait(timeline: &mut Timeline, seconds: i64) {
    let until = timeline.cluster().now + seconds;
    while timeline.step_until(until).is_some() {}
}

#[test]
fn its_two_strategies_are_compared() {
    let world = World::new(&json!({"requestsPerSecond": 10})).unwrap();
    let mut timeline = Timeline::new(&Scenario { world, ..Scenario::default() });
    let apply = |timeline: &mut Timeline, strategy: &str, image: &str| {
        let mut deployment = workload("Deployment", json!({"replicas": 4, "strategy": {"type": strategy}}));
        deployment["spec"]["template"]["spec"]["containers"][0]["image"] = image.into();
        timeline.act(Action::Write { file: "a.yaml".into(), text: deployment.to_string() });
        timeline.act(Action::run("kubectl apply -f a.yaml"));
        wait(timeline, 20);
    };
    apply(&mut timeline, "Recreate", "web:v1");
    let fork = timeline.position();
    apply(&mut timeline, "Recreate", "web:v2");
    timeline.seek(fork);
    apply(&mut timeline, "RollingUpdate", "web:v2");
    let tracks = compare(&timeline, [0, 1]).unwrap().tracks;
    let figures =
        tracks.each_ref().map(|it| (it.measures.peak_pods, it.measures.failed_requests, it.measures.mixed_seconds));
    assert_eq!(figures, [(4, 30, 0), (5, 0, 2)]);
    assert!(tracks[0].text().contains("받는 파드 없음"), "{}", tracks[0].text());
    assert!(tracks.iter().all(|track| track.text().ends_with("web:v2 100%")), "{}", tracks[1].text());
}

#[test]
fn a_trial_ships_it_or_finds_it_stuck() {
    let mut lab = Lab::new(json!({}));
    let declarations = Declarations::of(lab.apply(&workload("Deployment", json!({"replicas": 2}))).cluster());
    let world = World::new(&json!({"images": {"web:bad": {"fault": "ImagePullBackOff"}}})).unwrap();
    let [good, bad] = ["web:v2", "web:bad"].map(|image| {
        let trial = Trial { world: world.clone(), release: Some(image.into()), ..Trial::default() };
        let mut timeline = trial.empty_cluster(Files::new()).unwrap();
        let mut driver = Driver { timeline: &mut timeline, watch: &mut |_| {} };
        trial.deploy(&declarations, &mut driver).and_then(|()| trial.release(&declarations, &mut driver)).unwrap();
        Ending::of(&timeline, image)
    });
    assert_eq!(good, Ending::Promoted { measured: None });
    assert!(matches!(&bad, Ending::Stuck { message } if message.ends_with("has timed out progressing.")), "{bad:?}");
}
