//! An empty cluster, and short ways to fill it and look at it.

use sai_core::action::Action;
use sai_core::cluster::Cluster;
use sai_core::simulator::{Settling, Simulator};
use sai_core::step::Outcome;
use sai_core::world::World;
use sai_kinds::pod;
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

pub struct Lab(pub Simulator);

/// A workload named `web` with one container, `app`. `spec` is merged into its spec.
pub fn workload(kind: &str, spec: Value) -> Value {
    let template =
        json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": "web:v1"}]}});
    let version = if kind == "Rollout" { "argoproj.io/v1alpha1" } else { "apps/v1" };
    let mut object = json!({"apiVersion": version, "kind": kind, "metadata": {"name": "web"},
        "spec": {"selector": {"matchLabels": {"app": "web"}}, "template": template}});
    merge_patch(&mut object["spec"], &spec);
    object
}

/// A Deployment of one pod. `container` is merged into its container, and `spec` into the pod's spec.
pub fn serving(container: Value, spec: Value) -> Value {
    let mut deployment = workload("Deployment", json!({"template": {"spec": spec}}));
    merge_patch(deployment.slot("spec.template.spec.containers[0]"), &container);
    deployment
}

impl Lab {
    pub fn new(world: Value) -> Lab {
        Lab(Simulator::new(World::new(&world).unwrap(), Default::default()))
    }

    pub fn cluster(&self) -> &Cluster {
        self.0.cluster()
    }

    /// Lets time pass until the command returns.
    pub fn try_run(&mut self, line: &str) -> Outcome {
        let mut outcome = self.0.act(Action::run(line)).outcome.unwrap();
        while self.0.is_waiting() {
            outcome = self.0.step().unwrap().returned.unwrap_or(outcome);
        }
        outcome
    }

    pub fn run(&mut self, line: &str) -> &mut Lab {
        let outcome = self.try_run(line);
        assert!(!outcome.fails, "{line}: {}{}", outcome.printed, outcome.help);
        self
    }

    pub fn write(&mut self, object: &Value) -> &mut Lab {
        self.0.act(Action::Write { file: "a.yaml".into(), text: object.to_string() });
        self
    }

    pub fn apply(&mut self, object: &Value) -> &mut Lab {
        self.write(object).run("kubectl apply -f a.yaml")
    }

    pub fn world(&mut self, patch: Value) -> &mut Lab {
        self.0.act(Action::World(patch));
        self
    }

    pub fn wait(&mut self, seconds: i64) -> &mut Lab {
        let end = self.0.now() + seconds;
        while self.0.step_until(end).is_some() {}
        self
    }

    pub fn settle(&mut self) -> &mut Lab {
        let mut settling = Settling::new(self.0.now());
        while settling.step(&mut self.0).is_some() {}
        assert_eq!(self.0.bound_met(), None);
        self
    }

    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.cluster().store.of_kind(kind).map(|object| &**object).collect()
    }

    pub fn only(&self, kind: &str) -> &Value {
        let [object] = self.all(kind)[..] else { panic!("{} of kind {kind}", self.all(kind).len()) };
        object
    }

    /// The STATUS column, by the pods' names.
    pub fn statuses(&self) -> Vec<String> {
        self.all("Pod").into_iter().map(pod::status).collect()
    }

    /// The tag of each pod's image, by the pods' names.
    pub fn tags(&self) -> String {
        self.all("Pod").into_iter().filter_map(|pod| pod::image(pod).rsplit(':').next()).collect::<Vec<_>>().join(" ")
    }

    pub fn ready(&self) -> usize {
        self.all("Pod").into_iter().filter(|pod| pod::is_serving(pod)).count()
    }

    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.cluster().events.iter().filter(|event| event.warning);
        warnings.map(|event| format!("{}: {}", event.reason, event.message)).collect()
    }
}
