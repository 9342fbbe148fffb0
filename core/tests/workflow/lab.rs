//! A cluster in which one Workflow, `build`, is tried out.

use std::rc::Rc;

use sai_core::action::Action;
use sai_core::reason::Reason;
use sai_core::reason::workflow::WorkflowReason;
use sai_core::simulator::{Settling, Simulator};
use sai_core::step::{NoticeKind, Offer, Outcome, Step};
use sai_lang::json::Json;
use serde_json::{Value, json};

#[derive(Default)]
pub struct Lab {
    pub simulator: Simulator,
    pub steps: Vec<Step>,
}

/// A template that runs a script, and then has these further fields.
pub fn sh(name: &str, script: &str, fields: Value) -> Value {
    let mut template = json!({"name": name, "container": {"image": "alpine:3", "command": ["sh", "-c", script]}});
    sai_lang::json::merge_patch(&mut template, &fields);
    template
}

pub fn manifest(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// A spec with the entrypoint `main`, in which `ok`, `fail`, `slow` and `say` need no definition.
pub fn spec(templates: Value, fields: Value) -> Value {
    let mut spec = json!({"entrypoint": "main", "templates": templates});
    for (name, script) in [("ok", "echo done"), ("fail", "exit 1"), ("slow", "sleep 30")] {
        spec.push("templates", sh(name, script, json!({})));
    }
    let inputs = json!({"inputs": {"parameters": [{"name": "word"}]}});
    spec.push("templates", sh("say", "echo '{{inputs.parameters.word}}'", inputs));
    sai_lang::json::merge_patch(&mut spec, &fields);
    spec
}

/// The template `main`, which runs these steps one after another.
pub fn in_turn(steps: &[Value]) -> Value {
    json!({"name": "main", "steps": steps.iter().map(|step| json!([step])).collect::<Value>()})
}

pub fn step(name: &str) -> Value {
    json!({"name": name, "template": name})
}

/// A step or task that passes a word to `say`.
pub fn say(name: &str, word: &str, fields: Value) -> Value {
    let mut step =
        json!({"name": name, "template": "say", "arguments": {"parameters": [{"name": "word", "value": word}]}});
    sai_lang::json::merge_patch(&mut step, &fields);
    step
}

impl Lab {
    pub fn started(spec: Value) -> Lab {
        let mut lab = Lab::default();
        lab.apply(&manifest("Workflow", "build", spec));
        lab
    }

    /// Runs a Workflow until nothing is left to do.
    pub fn finished(templates: Value, fields: Value) -> Lab {
        let mut lab = Lab::started(spec(templates, fields));
        lab.settle();
        lab
    }

    pub fn act(&mut self, action: Action) -> Outcome {
        let step = self.simulator.act(action);
        self.steps.push(step.clone());
        step.outcome.unwrap_or_default()
    }

    pub fn write(&mut self, manifest: &Value) {
        self.act(Action::Write { file: "it.yaml".into(), text: manifest.to_string() });
    }

    /// Runs a command that must succeed, and returns what it printed.
    pub fn run(&mut self, line: &str) -> String {
        let outcome = self.act(Action::run(line));
        assert!(!outcome.fails, "{line}: {}{}", outcome.printed, outcome.help);
        outcome.printed
    }

    pub fn apply(&mut self, manifest: &Value) {
        self.write(manifest);
        self.run("kubectl apply -f it.yaml");
    }

    pub fn wait(&mut self, seconds: i64) {
        let until = self.simulator.now() + seconds;
        self.steps.extend(std::iter::from_fn(|| self.simulator.step_until(until)));
    }

    pub fn settle(&mut self) {
        let mut settling = Settling::new(self.simulator.now());
        self.steps.extend(std::iter::from_fn(|| settling.step(&mut self.simulator)));
        assert!(!self.simulator.is_exhausted());
        assert!(self.steps.iter().all(|step| step.controller().is_none() || !step.reasons.is_empty()));
    }

    pub fn all(&self, kind: &str) -> Vec<Rc<Value>> {
        self.simulator.cluster().store.list(kind, "default")
    }

    pub fn workflow(&self) -> &Value {
        self.simulator.cluster().store.find("Workflow", "default", "build").unwrap()
    }

    /// The Workflow's phase and message.
    pub fn verdict(&self) -> (&str, &str) {
        (self.workflow().text("status.phase"), self.workflow().text("status.message"))
    }

    pub fn seconds(&self) -> i64 {
        self.workflow().time("status.finishedAt").unwrap() - self.workflow().time("status.startedAt").unwrap()
    }

    /// The node with this display name, or null.
    pub fn node(&self, name: &str) -> &Value {
        let mut nodes = self.workflow().entries("status.nodes").map(|(_, node)| node);
        nodes.find(|node| node.text("displayName") == name).unwrap_or(&Value::Null)
    }

    pub fn phases<const N: usize>(&self, names: [&str; N]) -> [&str; N] {
        names.map(|name| self.node(name).text("phase"))
    }

    /// The word that a `say` node was given.
    pub fn word(&self, name: &str) -> &str {
        self.node(name).text("inputs.parameters[0].value")
    }

    pub fn announced(&self) -> impl Iterator<Item = &WorkflowReason> {
        let headlines = self.steps.iter().filter(|step| step.is_notable()).filter_map(Step::main_reason);
        headlines.filter_map(Reason::of)
    }

    /// Whether a question of this kind stands, and has this in its text.
    pub fn asks(&self, kind: NoticeKind, about: &str) -> bool {
        self.simulator
            .cluster()
            .questions()
            .iter()
            .any(|question| question.kind == kind && question.text.contains(about))
    }

    pub fn is_assumed(&self) -> bool {
        self.simulator.cluster().is_assumed(self.workflow())
    }

    /// Gives every question that stands this answer, as the page's form would, and runs on.
    pub fn answer(&mut self, answer: Value) {
        let offers = self.simulator.cluster().questions().into_iter().map(|question| question.offer.clone().unwrap());
        for offer in offers.collect::<Vec<_>>() {
            self.act(Action::World(match offer {
                Offer::Outcome { subject, .. } => json!({"outcomes": {subject: answer}}),
                Offer::Program(program) => json!({"programs": {program.name: answer}}),
                other => panic!("{other:?}"),
            }));
        }
        self.settle();
    }
}
