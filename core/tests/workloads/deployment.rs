//! Random Deployments under random commands, from a fixed seed.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sai_kinds::views::Deployment;
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, workload};

/// Each with what it comes to for a number of replicas, rounded up and down.
fn amount() -> impl Strategy<Value = (Value, i64, i64)> {
    select(vec![(json!(0), 0, 0), (json!(1), 1, 0), (json!(3), 3, 0), (json!("10%"), 0, 10), (json!("50%"), 0, 50)])
}

fn world() -> Value {
    json!({"podStopSeconds": 4, "images": {"web:crash": {"fault": "CrashLoopBackOff"}, "web:gone": {"fault": "ImagePullBackOff"}}})
}

fn releases() -> impl Strategy<Value = Vec<(&'static str, i64)>> {
    prop::collection::vec((select(vec!["v1", "v2", "v3", "crash", "gone"]), 0..12_i64), 1..5)
}

/// Releases each image in turn, and at last one that works, showing `check` every step.
fn play(lab: &mut Lab, releases: &[(&str, i64)], check: impl Fn(&Lab)) {
    for (tag, seconds) in releases.iter().chain(&[("last", 200)]) {
        lab.run(&format!("kubectl set image deployment/web app=web:{tag}"));
        let end = lab.0.now() + *seconds;
        while let Some(step) = lab.0.step_until(end) {
            assert!(step.controller().is_none() || !step.reasons.is_empty(), "{step:?}");
            check(lab);
        }
    }
    assert!(Deployment::of(lab.only("Deployment")).is_complete());
    assert!(lab.tags().split(' ').all(|tag| tag == "last"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rolling_update_keeps_within_its_surge_and_its_availability(
        replicas in 1..9_i64, surge in amount(), unavailable in amount(), min_ready in 0..4_i64, releases in releases(),
    ) {
        prop_assume!(surge.0 != 0 || unavailable.0 != 0);
        let most = replicas + surge.1 + (replicas * surge.2 + 99) / 100;
        let fewest = replicas - (unavailable.1 + replicas * unavailable.2 / 100).max(i64::from(most == replicas));
        let strategy = json!({"rollingUpdate": {"maxSurge": surge.0, "maxUnavailable": unavailable.0}});
        let mut lab = Lab::new(world());
        lab.apply(&workload("Deployment", json!({"replicas": replicas, "minReadySeconds": min_ready, "strategy": strategy}))).settle();
        play(&mut lab, &releases, |lab| {
            let live = lab.all("Pod").iter().filter(|pod| !pod.is_terminating()).count();
            assert!(live as i64 <= most, "{live} pods");
            assert!(lab.ready() as i64 >= fewest, "{} ready", lab.ready());
        });
    }

    #[test]
    fn recreate_never_has_two_versions_at_once(replicas in 1..5_i64, releases in releases()) {
        let mut lab = Lab::new(world());
        lab.apply(&workload("Deployment", json!({"replicas": replicas, "strategy": {"type": "Recreate"}}))).settle();
        play(&mut lab, &releases, |lab| {
            let tags = lab.tags();
            assert!(tags.split(' ').all(|tag| tags.starts_with(tag)), "{tags}");
        });
    }
}

#[test]
fn a_deployment_made_again_takes_over_what_the_deleted_one_left() {
    let (mut lab, deployment) = (Lab::new(json!({})), workload("Deployment", json!({})));
    let pod = lab.apply(&deployment).settle().only("Pod").uid().to_owned();
    lab.run("kubectl delete deployment web --cascade=orphan").apply(&deployment).settle();
    assert_eq!(
        (lab.only("Pod").uid(), lab.only("ReplicaSet").text("metadata.ownerReferences[0].uid")),
        (&*pod, lab.only("Deployment").uid())
    );
}

#[test]
fn history_is_trimmed_once_an_update_is_complete() {
    let mut lab = Lab::new(world());
    lab.apply(&workload("Deployment", json!({"revisionHistoryLimit": 1}))).settle();
    for (tag, sets) in [("v2", 2), ("gone", 3), ("v3", 2)] {
        lab.run(&format!("kubectl set image deployment/web app=web:{tag}")).settle();
        assert_eq!(lab.all("ReplicaSet").len(), sets, "{tag}");
    }
}

#[test]
fn a_new_annotation_is_a_new_generation_but_no_new_revision() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&workload("Deployment", json!({}))).settle().run("kubectl label deployment web team=a");
    assert_eq!(lab.settle().only("Deployment").int("metadata.generation"), Some(1));
    lab.run("kubectl annotate deployment web kubernetes.io/change-cause=first").settle();
    assert_eq!(lab.only("Deployment").int("status.observedGeneration"), Some(2));
    assert_eq!(lab.only("ReplicaSet").annotation("kubernetes.io/change-cause"), Some("first"));
}
