//! Holds the pictures against runs of the recorded scenarios.

mod agreement;
mod analysis;
mod badge;
mod gap;
mod git;
mod measures;
mod rollout;
mod unknowns;
mod workflow;

use std::path::{Path, PathBuf};

use sai_core::action::Action;
use sai_core::cluster::Cluster;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::timeline::Timeline;
use sai_core::view::{self, Offer, Panel};

fn recordings() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/recordings")
}

fn read(path: &Path) -> Scenario {
    Scenario::parse(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// A recording, played up to its checkpoint of this number, counted from 1.
fn played(name: &str, checkpoint: usize) -> Timeline {
    let mut scenario = read(&recordings().join(format!("{name}.yaml")));
    let mut checkpoints = scenario.steps.iter().enumerate().filter(|(_, step)| matches!(step, Instruction::Expect(_)));
    let (end, _) = checkpoints.nth(checkpoint - 1).expect("the recording has that many checkpoints");
    scenario.steps.truncate(end);
    Timeline::from_scenario(&scenario).0
}

/// A run that starts with this world and these manifests in `app.yaml`, applied.
fn applied(world: &str, manifests: &str) -> Timeline {
    let file = serde_json::Value::from(manifests);
    let scenario =
        Scenario::parse(&format!("scenario: 1\nworld: {world}\nfiles: {{app.yaml: {file}}}\nsteps: []")).unwrap();
    let mut timeline = Timeline::new(&scenario);
    run(&mut timeline, "kubectl apply -f app.yaml");
    timeline
}

/// A Rollout `web` on `web:v1`, and the Service `web-active`.
fn web(replicas: usize, strategy: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata: {{name: web-active}}\nspec: {{selector: {{app: web}}, ports: [{{port: 80}}]}}\n---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {{name: web}}
spec:
  replicas: {replicas}
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata: {{labels: {{app: web}}}}
    spec: {{containers: [{{name: app, image: 'web:v1'}}]}}
  strategy: {strategy}
"
    )
}

fn run(timeline: &mut Timeline, command: &str) {
    let step = timeline.act(Action::run(command));
    assert!(step.outcome.as_ref().is_some_and(|outcome| !outcome.fails), "{command}: {:?}", step.outcome);
}

fn wait(timeline: &mut Timeline, seconds: i64) {
    let until = timeline.cluster().now + seconds;
    while timeline.step_until(until).is_some() {}
}

fn commands(offers: &[Offer]) -> Vec<&str> {
    offers.iter().map(|offer| offer.command.as_str()).collect()
}

/// Draws every picture, and returns the buttons on them.
fn offers(cluster: &Cluster) -> Vec<Offer> {
    view::gap::gaps(cluster);
    view::analysis::analyses(cluster);
    view::templates::frozen_templates(cluster);
    let mut offers = Vec::new();
    for rollout in view::rollout::rollouts(cluster).shown {
        let pods = rollout.flow.rows.shown.into_iter().filter_map(|set| set.pods.shown.into_iter().next());
        offers.extend(rollout.offers.into_iter().chain(pods.filter_map(|pod| pod.delete)));
    }
    for workflow in view::workflow::workflows(cluster).shown {
        offers.extend(workflow.offers.into_iter().chain(workflow.graph.nodes.into_iter().flat_map(|node| node.offers)));
    }
    offers
        .extend(view::application::applications(cluster).shown.into_iter().flat_map(|application| application.offers));
    offers
}

#[test]
fn every_button_runs_a_command_that_works() {
    let moments = [
        ("canary/manual-pause", 2),
        ("analysis/third-failure", 3),
        ("bluegreen/manual", 1),
        ("workflow/suspend", 1),
        ("workflow/retry-limit", 1),
        ("gitops/revert-commit", 2),
    ];
    for (name, checkpoint) in moments {
        let timeline = played(name, checkpoint);
        let offers = offers(timeline.cluster());
        assert!(offers.len() > 1, "{name}");
        for offer in offers {
            run(&mut timeline.clone(), &offer.command);
        }
    }
}

#[test]
fn panels_are_found_by_name_and_start_empty() {
    for panel in Panel::ALL {
        assert_eq!(Panel::from_name(panel.name()), Some(panel));
        assert!(!panel.has_objects(Timeline::default().cluster()));
    }
    assert_eq!(Panel::from_name("editor"), None);
}

#[test]
fn only_a_lesson_without_the_rollout_panel_is_for_workflows() {
    let named = |names: &str| Panel::are_for_workflows(&names.split(' ').map(str::to_owned).collect::<Vec<_>>());
    assert_eq!(["workflow terminal", "gap rollout workflow", "gap", ""].map(named), [true, false, false, false]);
}
