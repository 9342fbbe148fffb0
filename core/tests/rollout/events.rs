//! Holds the reasons and the order of a Rollout's events against those of the real controller.
//!
//! Each line of `events.txt` names a recording and lists what a real cluster showed for it. Kubernetes shows a repeated
//! event once and stops keeping an object's events after about 25, so a line that ends in `...` is only the beginning.
//! Scaling events in a row are listed once, since their number depends on the order in which real pods became ready.
//! `canary/workload-ref` is left out: the real controller lost an event there to a write conflict.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use sai_core::scenario::Scenario;

fn reasons_of_distinct_events(recording: &str) -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../tests/recordings/{recording}.yaml"));
    let (simulator, _) = Scenario::parse(&fs::read_to_string(path).unwrap()).unwrap().play();
    let mut messages = BTreeSet::new();
    let mut reasons = Vec::new();
    for event in simulator.cluster().events.iter().filter(|event| event.object.kind == "Rollout") {
        // A Rollout that is made again is another object, whose events repeat nothing.
        if event.reason == "RolloutAddedToInformer" {
            messages.clear();
        }
        if messages.insert(&event.message) {
            reasons.push(event.reason.replace(' ', "_"));
        }
    }
    reasons
}

#[test]
fn reasons_and_order_are_those_of_a_real_cluster() {
    let mut differences = Vec::new();
    for line in include_str!("events.txt").lines() {
        let mut real: Vec<&str> = line.split(' ').collect();
        let recording = real.remove(0);
        let is_cut = real.pop_if(|last| *last == "...").is_some();
        let mut ours = reasons_of_distinct_events(recording);
        ours.dedup_by(|later, earlier| later == earlier && *later == "ScalingReplicaSet");
        if is_cut {
            ours.truncate(real.len());
        }
        if ours != real {
            differences.push(format!("{recording}\n  real: {real:?}\n  ours: {ours:?}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
