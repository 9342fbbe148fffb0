//! An Application, and short ways to write what it deploys.

use sai_core::action::Action;
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_lang::json::{Json, merge_patch};
use sai_lang::yaml;
use serde_json::{Value, json};

use crate::Run;

pub const PUSH: &str = "[run: git add ., run: git commit -m change, run: git push]";
pub const REFRESH: &str = "[run: argocd app get store --refresh]";

pub fn parsed(text: &str) -> Value {
    yaml::parse(text).unwrap().remove(0).value
}

/// `marks` are Argo CD's annotations without their prefix: `sync-wave=1 hook=PreSync`.
fn object(api_version: &str, kind: &str, name: &str, marks: &str, rest: Value) -> Value {
    let key = if name.ends_with('-') { "generateName" } else { "name" };
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": {key: name}});
    for (key, value) in marks.split_whitespace().filter_map(|mark| mark.split_once('=')) {
        object.set_annotation(&format!("argocd.argoproj.io/{key}"), value);
    }
    merge_patch(&mut object, &rest);
    object
}

pub fn config(name: &str, marks: &str) -> Value {
    object("v1", "ConfigMap", name, marks, json!({"data": {"size": "small"}}))
}

pub fn namespace(name: &str, marks: &str) -> Value {
    object("v1", "Namespace", name, marks, json!({}))
}

/// The tag `absent` cannot be pulled.
pub fn deployment(name: &str, tag: &str, marks: &str) -> Value {
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "app", "image": format!("store:{tag}")}]}});
    let spec = json!({"progressDeadlineSeconds": 60, "selector": {"matchLabels": {"app": name}}, "template": template});
    object("apps/v1", "Deployment", name, marks, json!({"spec": spec}))
}

pub fn job(name: &str, script: &str, marks: &str) -> Value {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "main", "image": "alpine:3", "command": ["sh", "-c", script]}]});
    object("batch/v1", "Job", name, marks, json!({"spec": {"backoffLimit": 0, "template": {"spec": pod}}}))
}

/// One that deploys the folder of its own name, with `changes` to its spec.
pub fn application(name: &str, changes: &str) -> Value {
    let mut spec = json!({
        "project": "default",
        "source": {"repoURL": "https://git.example.com/shop.git", "path": name},
        "destination": {"server": "https://kubernetes.default.svc", "namespace": "default"},
    });
    merge_patch(&mut spec, &parsed(changes));
    object("argoproj.io/v1alpha1", "Application", name, "", json!({"metadata": {"namespace": "argocd"}, "spec": spec}))
}

impl Run {
    /// The objects are pushed and the Application `store` is applied, in this very second.
    pub fn store(changes: &str, objects: &[Value]) -> Run {
        let world = "{scenario: 1, world: {images: {'store:absent': {fault: ImagePullBackOff}}}}";
        let mut run = Run(Timeline::new(&Scenario::parse(world).unwrap()));
        run.declare("store/all.yaml", objects).declare("app.yaml", &[application("store", changes)]);
        run.steps(PUSH).steps("[run: kubectl apply -f app.yaml]");
        run
    }

    pub fn write(&mut self, file: &str, text: &str) -> &mut Run {
        self.0.act(Action::Write { file: file.into(), text: text.into() });
        self
    }

    pub fn declare(&mut self, file: &str, objects: &[Value]) -> &mut Run {
        self.write(file, &objects.iter().map(|object| format!("---\n{}", yaml::to_string(object))).collect::<String>())
    }

    /// Pushes the objects in place of the last, and has Git read.
    pub fn ship(&mut self, objects: &[Value]) -> &mut Run {
        self.declare("store/all.yaml", objects).steps(PUSH).steps(REFRESH)
    }

    #[track_caller]
    pub fn settle_after(&mut self, line: &str) -> &mut Run {
        self.printed(line);
        self.settle()
    }

    #[track_caller]
    pub fn settle(&mut self) -> &mut Run {
        self.steps("[settle: true]")
    }

    pub fn app(&self) -> &Value {
        self.0.cluster().store.find("Application", "argocd", "store").unwrap()
    }

    /// Sync status, health, and the operation's phase.
    pub fn report(&self) -> String {
        let paths = ["status.sync.status", "status.health.status", "status.operationState.phase"];
        paths.map(|path| self.app().text(path)).join(" ").trim_end().to_owned()
    }

    pub fn message(&self) -> &str {
        self.app().text("status.operationState.message")
    }

    pub fn names(&self, kind: &str) -> Vec<&str> {
        self.0.cluster().store.of_kind(kind).map(|object| object.name()).collect()
    }

    /// The objects that Argo CD wrote to, each where it first did so from this step on.
    pub fn touched_since(&self, step: usize) -> Vec<String> {
        let steps = self.0.past()[step..]
            .iter()
            .filter(|step| step.target().is_some_and(|target| target.kind == "Application"));
        let mut names = Vec::new();
        for patch in steps.flat_map(|step| &step.patches).filter(|patch| patch.object.kind != "Application") {
            if !names.contains(&patch.object.name) {
                names.push(patch.object.name.clone());
            }
        }
        names
    }
}
