mod assist;
mod commands;
mod docs;
mod patches;
mod problems;
mod random;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::action::Action;
use crate::controller::Controller;
use crate::simulator::Simulator;
use crate::step::Outcome;
use crate::store::Files;
use crate::world::World;

const ROLLOUT: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: web:v1
        env:
        - name: LEVEL
          value: info
  strategy:
    canary:
      steps:
      - setWeight: 20
      - pause: {duration: 10s}
";

const SERVICE: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
  - port: 80
";

const WORKFLOW: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: build-
spec:
  entrypoint: main
  templates:
  - name: main
    retryStrategy:
      retryPolicy: Always
    container:
      image: alpine:3
      command: [echo, hi]
";

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A terminal on an empty cluster. Controllers run only when a test lets them.
struct Desk(Simulator);

impl Desk {
    fn new() -> Self {
        Self(Simulator::new(World::default(), Files::new()))
    }

    fn write(&mut self, file: &str, text: &str) {
        self.0.act(Action::Write { file: file.into(), text: text.into() });
    }

    fn run(&mut self, line: &str) -> Outcome {
        self.0.act(Action::run(line)).outcome.unwrap()
    }

    fn apply(&mut self, text: &str) -> Outcome {
        self.write("a.yaml", text);
        self.run("kubectl apply -f a.yaml")
    }

    fn switch_off(&mut self, controller: Controller) {
        self.0.act(Action::Switch { controller, enabled: false });
    }

    fn settle(&mut self) {
        let mut settling = crate::simulator::Settling::new(self.0.now());
        while settling.step(&mut self.0).is_some() {}
    }

    fn count(&self, kind: &str) -> usize {
        self.0.cluster().store.of_kind(kind).count()
    }

    fn first(&self, kind: &str) -> &Value {
        self.0.cluster().store.of_kind(kind).next().unwrap()
    }
}
