//! Analysis, experiments, traffic and `kubectl argo rollouts`, beyond what the recordings show.

mod commands;
mod experiments;
mod faults;
mod metrics;
mod notifications;
mod providers;
mod questions;
mod replies;
mod runs;
mod traffic;

use sai_core::action::Action;
use sai_core::korean::Korean;
use sai_core::simulator::Simulator;
use sai_core::step::{Outcome, Step};
use sai_core::store::Files;
use sai_core::world::World;
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

/// A simulator, with the steps that it has taken.
struct Lab {
    simulator: Simulator,
    steps: Vec<Step>,
}

impl Lab {
    fn new(world: Value) -> Lab {
        Lab { simulator: Simulator::new(World::new(&world).unwrap(), Files::new()), steps: Vec::new() }
    }

    fn act(&mut self, action: Action) -> Outcome {
        let step = self.simulator.act(action);
        self.steps.push(step.clone());
        step.outcome.unwrap_or_default()
    }

    fn run(&mut self, line: &str) -> String {
        let outcome = self.act(Action::run(line));
        assert!(!outcome.fails, "{line}: {outcome:?}");
        outcome.printed
    }

    fn plugin(&mut self, line: &str) -> String {
        self.run(&format!("kubectl argo rollouts {line}"))
    }

    fn apply(&mut self, manifest: Value) {
        self.act(Action::Write { file: "it.yaml".into(), text: manifest.to_string() });
        self.run("kubectl apply -f it.yaml");
    }

    fn wait(&mut self, seconds: i64) {
        let end = self.simulator.now() + seconds;
        while let Some(step) = self.simulator.step_until(end) {
            assert!(step.controller().is_none() || !step.reasons.is_empty(), "no reason for {step:?}");
            self.steps.push(step);
        }
    }

    fn get(&self, kind: &str, name: &str) -> Value {
        self.simulator.cluster().store.find(kind, "default", name).map_or(Value::Null, |object| Value::clone(object))
    }

    /// Whether any reason so far has these words in it.
    fn said(&self, words: &str) -> bool {
        self.steps.iter().flat_map(|step| &step.reasons).any(|reason| reason.korean().contains(words))
    }

    /// Deploys `web:v1` with a strategy, and lets an update to `web:v2` get as far as it does in ten seconds.
    fn update(&mut self, replicas: i64, strategy: Value) {
        self.apply(rollout(replicas, strategy));
        self.wait(10);
        self.plugin("set image web app=web:v2");
        self.wait(10);
    }

    /// Starts the AnalysisRun `check`.
    fn analyse(&mut self, spec: Value) {
        self.apply(argo("AnalysisRun", "check", spec));
        self.wait(0);
    }

    fn check(&self, path: &str) -> Value {
        self.get("AnalysisRun", "check").at("status").at(path).clone()
    }
}

fn manifest(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn argo(kind: &str, name: &str, spec: Value) -> Value {
    manifest("argoproj.io/v1alpha1", kind, name, spec)
}

fn service(name: &str) -> Value {
    manifest("v1", "Service", name, json!({"selector": {"app": "web"}, "ports": [{"port": 80}]}))
}

fn pod_template(image: &str) -> Value {
    let container = json!({"name": "app", "image": image, "ports": [{"containerPort": 80}]});
    json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}})
}

fn rollout(replicas: i64, strategy: Value) -> Value {
    let (selector, template) = (json!({"matchLabels": {"app": "web"}}), pod_template("web:v1"));
    argo(
        "Rollout",
        "web",
        json!({"replicas": replicas, "selector": selector, "template": template, "strategy": strategy}),
    )
}

fn with(mut base: Value, more: Value) -> Value {
    merge_patch(&mut base, &more);
    base
}

/// A metric named `m` that wants its query below 0.05.
fn metric(query: &str, more: Value) -> Value {
    let provider = json!({"prometheus": {"address": "http://prometheus:9090", "query": query}});
    with(json!({"name": "m", "successCondition": "result[0] < 0.05", "provider": provider}), more)
}

fn paused_at(weight: i64) -> Value {
    json!({"canary": {"steps": [{"setWeight": weight}, {"pause": {}}]}})
}
