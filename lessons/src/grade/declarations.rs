//! What people have declared in a cluster, without anything that controllers added.

use sai_core::cluster::{Cluster, creation_order};
use sai_core::json::{Json, object};
use sai_core::yaml;
use serde_json::Value;

use super::facts::{image, tag};

/// Runs of something, and Argo CD, which would put its own declarations in place of these.
const LEFT_OUT: [&str; 7] = ["Pod", "ReplicaSet", "Job", "AnalysisRun", "Experiment", "Workflow", "Application"];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Declarations(Vec<Value>);

impl Declarations {
    pub fn of(cluster: &Cluster) -> Self {
        let is_declared =
            |object: &&Value| !LEFT_OUT.contains(&object.kind()) && !object.has("metadata.ownerReferences");
        let mut objects: Vec<_> = cluster.store.all().map(|object| &**object).filter(is_declared).collect();
        // A Rollout comes after what it refers to.
        objects.sort_by_key(|object| (object.kind() == "Rollout", creation_order(object)));
        Self(objects.into_iter().map(declaration).collect())
    }

    /// The manifests, with the Rollout moved to `release` as a person would move it: its image, and labels that held the tag.
    pub fn manifests(&self, release: Option<&str>) -> String {
        let mut objects = self.0.clone();
        if let Some(rollout) = objects.iter_mut().find(|object| object.kind() == "Rollout")
            && let Some((old, new)) = image(rollout).map(|image| tag(image).to_owned()).zip(release)
        {
            rollout.set("spec.template.spec.containers[0].image", new);
            let selector = rollout.at("spec.selector.matchLabels").clone();
            for path in ["metadata.labels", "spec.template.metadata.labels"] {
                let is_version = |(key, value): &(&String, &Value)| **value == old && selector.get(key).is_none();
                let keys: Vec<_> = rollout.entries(path).filter(is_version).map(|(key, _)| key.clone()).collect();
                for key in keys {
                    rollout.slot(path)[key] = tag(new).into();
                }
            }
        }
        objects.iter().map(yaml::to_string).collect::<Vec<_>>().join("---\n")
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
