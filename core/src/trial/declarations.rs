//! What people have declared in a cluster, without anything that controllers added.

use sai_lang::json::{Json, object};
use sai_lang::yaml;
use serde_json::Value;

use super::subject::{image, tag};
use crate::cluster::Cluster;

/// Runs of something, and Argo CD, which would put its own declarations in place of these.
const LEFT_OUT: [&str; 7] = ["Pod", "ReplicaSet", "Job", "AnalysisRun", "Experiment", "Workflow", "Application"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Declarations(Vec<Value>);

/// What a trial changes in the Rollout.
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
        // A Rollout comes after what it refers to.
        objects.sort_by_key(|object| (object.kind() == "Rollout", cluster.store.creation_order(object)));
        Self(objects.into_iter().map(declaration).collect())
    }

    pub(super) fn manifests(&self, overrides: &Overrides) -> String {
        let mut objects = self.0.clone();
        if let Some(rollout) = objects.iter_mut().find(|object| object.kind() == "Rollout") {
            if let Some(replicas) = overrides.replicas {
                rollout.set("spec.replicas", replicas);
            }
            if let Some(image) = overrides.image {
                move_to(rollout, image);
                if let Some(name) = overrides.tag_argument {
                    set_argument(rollout.slot("spec.strategy"), name, tag(image));
                }
            }
        }
        objects.iter().map(yaml::to_string).collect::<Vec<_>>().join("---\n")
    }
}

/// Changes the image as a person would, along with the labels that held its tag.
fn move_to(rollout: &mut Value, new: &str) {
    let Some(old_tag) = image(rollout).map(|old| tag(old).to_owned()) else { return };
    rollout.set("spec.template.spec.containers[0].image", new);
    let selector = rollout.at("spec.selector.matchLabels").clone();
    for path in ["metadata.labels", "spec.template.metadata.labels"] {
        let is_version = |(key, value): &(&String, &Value)| **value == old_tag && selector.get(key).is_none();
        let keys: Vec<_> = rollout.entries(path).filter(is_version).map(|(key, _)| key.clone()).collect();
        for key in keys {
            rollout.slot(path)[key] = tag(new).into();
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
        ["kubectl.kubernetes.io/", "rollout.argoproj.io/", "argo-rollouts.argoproj.io/"]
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
