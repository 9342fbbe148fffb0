//! A held object is shown as waiting, and an answered one as resting on its answer.

use sai_core::action::Action;
use sai_core::view::Tone;
use sai_core::view::compare::compare;
use sai_core::view::gap::{Link, gaps};
use sai_core::view::rollout::rollouts;
use serde_json::json;

use crate::{applied, run, wait, web};

#[test]
fn a_held_rollout_waits_in_every_picture_and_wins_no_comparison() {
    let strategy = "{canary: {steps: [{setWeight: 50}, {plugin: {name: acme/gate}}]}}";
    let mut timeline = applied("{requestsPerSecond: 10}", &web(2, strategy));
    wait(&mut timeline, 10);
    run(&mut timeline, "kubectl argo rollouts set image web app=web:v2");
    wait(&mut timeline, 20);
    let fork = timeline.position();
    run(&mut timeline, "kubectl get pods");
    wait(&mut timeline, 60);

    let (gap, picture) = (gaps(timeline.cluster()).shown.remove(0), rollouts(timeline.cluster()).shown.remove(0));
    assert_eq!((gap.link, gap.verdict.tone), (Link::Closing, Tone::Wait));
    assert!(gap.verdict.text.contains("답을 기다립니다") && picture.position.contains("답을 기다립니다"));
    assert_eq!((picture.footing.hold().unwrap().text.as_str(), picture.footing.assumptions.len()), ("답을 기다림", 0));

    timeline.seek(fork);
    timeline.act(Action::World(json!({"outcomes": {"step plugin acme/gate": "succeeds"}})));
    wait(&mut timeline, 60);
    let gap = gaps(timeline.cluster()).shown.remove(0);
    assert_eq!((gap.link, gap.footing.hold(), gap.footing.assumptions.len()), (Link::Same, None, 1));

    let comparison = compare(&timeline, [0, 1]).unwrap();
    assert_eq!(comparison.tracks.each_ref().map(|track| track.note().contains("답을 기다리는")), [true, false]);
    assert!(comparison.rows().iter().all(|row| row.lower.is_none()));
}
