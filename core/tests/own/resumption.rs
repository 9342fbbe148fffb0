//! A run that is dumped midway and resumed ends as the unbroken one does.

use std::fs;

use sai_core::action::Action;
use sai_core::scenario::{Instruction, Scenario};
use sai_lang::json::Json;
use serde_json::json;

use crate::fixture;

/// A dump has no metric history, scripted replies or Git.
const BEYOND_A_DUMP: [&str; 6] = ["prometheus", "answers:", "git ", "argocd", "kind: Application", "import:"];
const KINDS: [&str; 6] = ["Rollout", "Deployment", "ReplicaSet", "Service", "AnalysisRun", "Experiment"];
const FIELDS: [&str; 7] = [
    "spec.replicas",
    "spec.template.spec.containers[0].image",
    "status.phase",
    "status.message",
    "status.currentStepIndex",
    "status.stableRS",
    "status.availableReplicas",
];

fn ending(scenario: &Scenario) -> Vec<String> {
    let (simulator, _) = scenario.play();
    let mut lines = Vec::new();
    for object in KINDS.into_iter().flat_map(|kind| simulator.cluster().store.of_kind(kind)) {
        // A restart puts the time into the template, and so into the name. The resumed clock starts over.
        let name = if object.kind() == "ReplicaSet" { "" } else { object.name() };
        let selector = (object.kind() == "Service").then(|| object.at("spec.selector"));
        lines.push(json!([object.kind(), name, selector, FIELDS.map(|path| object.at(path))]).to_string());
    }
    lines.sort();
    lines
}

/// The same run, with a dump in place of its first `cut` steps.
fn resumed(scenario: &Scenario, cut: usize) -> Scenario {
    let (before, after) = scenario.steps.split_at(cut);
    let (mut simulator, _) = Scenario { steps: before.to_vec(), ..scenario.clone() }.play();
    let store = &simulator.cluster().store;
    let kinds: Vec<_> =
        store.kinds().filter(|kind| store.of_kind(kind).next().is_some()).map(str::to_lowercase).collect();
    let dump = simulator.act(Action::Run(format!("kubectl get {} -A -o yaml", kinds.join(",")))).outcome.unwrap();
    assert!(!dump.fails, "{}: {}", scenario.title, dump.printed);
    let is_beside_the_cluster =
        |step: &&Instruction| matches!(step, Instruction::Act { action, .. } if !matches!(action, Action::Run(_)));
    let mut steps: Vec<_> = before.iter().filter(is_beside_the_cluster).cloned().collect();
    steps.push(Action::Write { file: "dump.yaml".to_owned(), text: dump.printed }.into());
    steps.push(Action::Import { file: "dump.yaml".to_owned(), at: Some(simulator.now()) }.into());
    steps.push(Instruction::Wait(0));
    steps.extend_from_slice(after);
    Scenario { steps, ..scenario.clone() }
}

#[test]
fn a_recording_ends_the_same_when_it_is_dumped_midway() {
    let families = fs::read_dir(fixture("recordings")).unwrap();
    let paths =
        families.flat_map(|family| fs::read_dir(family.unwrap().path()).unwrap()).map(|entry| entry.unwrap().path());
    let (mut tried, mut different) = (0, Vec::new());
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let has_workload = text.contains("kind: Rollout") || text.contains("kind: Deployment");
        if !has_workload || BEYOND_A_DUMP.iter().any(|word| text.contains(word)) {
            continue;
        }
        let mut scenario = Scenario::parse(&text).unwrap();
        scenario.steps.retain(|step| !matches!(step, Instruction::Expect(_)));
        let cuts: Vec<_> =
            (1..scenario.steps.len()).filter(|cut| matches!(scenario.steps[cut - 1], Instruction::Wait(_))).collect();
        let Some(&cut) = cuts.get(cuts.len() / 2) else { continue };
        tried += 1;
        if ending(&scenario) != ending(&resumed(&scenario, cut)) {
            different.push(path);
        }
    }
    assert!(tried >= 100 && different.is_empty(), "of {tried}, these end differently: {different:#?}");
}
