//! What people have declared in a cluster, without anything that controllers added.

use sai_kinds::ObjectRef;
use sai_kinds::views::{Container, Deployment, Namespace, Rollout};
use sai_lang::json::{Json, object};
use sai_lang::yaml;
use serde_json::Value;

use super::subject::{self, tag};
use crate::cluster::Cluster;
use crate::world::version::repository;

/// Runs of something, and Argo CD, which would put its own declarations in place of these.
const LEFT_OUT: [&str; 7] = ["Pod", "ReplicaSet", "Job", "AnalysisRun", "Experiment", "Workflow", "Application"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Declarations {
    objects: Vec<Value>,
    /// The workload on trial, and the object that holds its template.
    subject: ObjectRef,
    holder: ObjectRef,
    /// The container that names its versions.
    container: String,
}

/// What a trial changes in the workload.
pub(super) struct Overrides<'a> {
    pub image: Option<&'a str>,
    pub tag_argument: Option<&'a str>,
    pub replicas: Option<i64>,
}

impl Declarations {
    pub fn of(cluster: &Cluster) -> Self {
        let is_declared =
            |object: &&Value| !LEFT_OUT.contains(&object.kind()) && !object.has("metadata.ownerReferences");
        let mut objects: Vec<_> = cluster.store.all().map(|object| &**object).filter(is_declared).collect();
        // A namespace comes before what is in it, and a Rollout after what it refers to.
        let turn = |object: &Value| (object.kind() != Namespace::KIND, object.kind() == Rollout::KIND);
        objects.sort_by_key(|object| (turn(object), cluster.store.creation_order(object)));
        let objects = objects.into_iter().map(declaration).collect();
        let Some(workload) = subject::workload(cluster) else { return Self { objects, ..Self::default() } };
        Self {
            objects,
            subject: workload.object().reference(),
            holder: ObjectRef::of(workload.template_holder(&cluster.store)),
            container: workload.naming(&cluster.store, &cluster.world).container().unwrap_or_default().to_owned(),
        }
    }

    pub(super) fn manifests(&self, overrides: &Overrides) -> String {
        let mut objects = self.objects.clone();
        for object in &mut objects {
            let address = ObjectRef::of(object);
            if let Some(image) = overrides.image.filter(|_| address == self.holder) {
                move_to(object, &self.container, image);
            }
            if let Some(replicas) = overrides.replicas.filter(|_| address == self.subject) {
                Deployment::of_mut(object).spec_mut().set_replicas(replicas);
            }
            if let Some((image, name)) = overrides.image.zip(overrides.tag_argument).filter(|_| address == self.subject)
            {
                set_argument(object.slot("spec.strategy"), name, tag(image));
            }
        }
        objects.iter().map(yaml::to_string).collect::<Vec<_>>().join("---\n")
    }
}

/// Changes an image as a person would, along with the labels that held its tag. It goes to the container that runs
/// another tag of it, or else to the one that is named.
pub(crate) fn move_to(holder: &mut Value, named: &str, new: &str) {
    if !Deployment::of(holder).spec().template().spec().has_containers() {
        return;
    }
    let containers = Deployment::of_mut(holder).spec_mut().template_mut().spec_mut().containers_mut();
    let likeness =
        |container: &&mut Container| (repository(container.image()) == repository(new), container.name() == named);
    let Some(container) = containers.iter_mut().rev().max_by_key(likeness) else { return };
    let old_tag = tag(container.image()).to_owned();
    container.set_image(new);
    let selector = holder.at("spec.selector.matchLabels").clone();
    for path in ["metadata.labels", "spec.template.metadata.labels"] {
        let is_version = |(key, value): &(&String, &Value)| **value == old_tag && selector.get(key).is_none();
        let keys: Vec<_> = holder.entries(path).filter(is_version).map(|(key, _)| key.clone()).collect();
        for key in keys {
            holder.slot(path)[key] = tag(new).into();
        }
    }
}

/// Sets an argument wherever a strategy spells its value out.
fn set_argument(part: &mut Value, name: &str, value: &str) {
    if part.text("name") == name && part.has("value") {
        return part.set("value", value);
    }
    match part {
        Value::Array(items) => items.iter_mut().for_each(|item| set_argument(item, name, value)),
        Value::Object(fields) => fields.values_mut().for_each(|field| set_argument(field, name, value)),
        _ => {}
    }
}

fn declaration(live: &Value) -> Value {
    let is_bookkeeping = |key: &str| {
        ["kubectl.kubernetes.io/", "rollout.argoproj.io/", "argo-rollouts.argoproj.io/", "deployment.kubernetes.io/"]
            .iter()
            .any(|prefix| key.starts_with(prefix))
    };
    let annotations = live.entries("metadata.annotations").filter(|(key, _)| !is_bookkeeping(key));
    let mut metadata = object([("name", live.name().into())]);
    metadata.set_or_unset("namespace", live.namespace());
    metadata.set_or_unset("labels", live.at("metadata.labels").clone());
    metadata.set_or_unset(
        "annotations",
        Value::Object(annotations.map(|(key, value)| (key.clone(), value.clone())).collect()),
    );
    let mut declared = live.clone();
    declared.set("metadata", metadata);
    declared.unset("status");
    if live.kind() == "Service" {
        declared.unset("spec.selector.rollouts-pod-template-hash");
    }
    declared
}
