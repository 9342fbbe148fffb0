//! The Rollout that a trial is about, and the images that name its versions.

use sai_kinds::pod;
use sai_lang::json::Json;
use serde_json::Value;

use crate::cluster::Cluster;

/// The oldest Rollout, or null.
pub fn rollout(cluster: &Cluster) -> &Value {
    cluster
        .store
        .of_kind("Rollout")
        .min_by_key(|object| cluster.store.creation_order(object))
        .map_or(&Value::Null, |object| object)
}

/// The first image in an object's pod template.
pub fn image(object: &Value) -> Option<&str> {
    Some(pod::image(object.at("spec.template"))).filter(|image| !image.is_empty())
}

pub fn stable_image(cluster: &Cluster) -> Option<&str> {
    let rollout = rollout(cluster);
    let name = format!("{}-{}", rollout.name(), rollout.text("status.stableRS"));
    image(cluster.store.find("ReplicaSet", rollout.namespace(), &name)?)
}

pub fn tag(image: &str) -> &str {
    split(image).map_or("latest", |(_, tag)| tag)
}

pub(super) fn with_tag(image: &str, tag: &str) -> String {
    format!("{}:{tag}", split(image).map_or(image, |(name, _)| name))
}

/// A colon before a slash is a registry's port.
fn split(image: &str) -> Option<(&str, &str)> {
    image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'))
}

/// Whether it waits for a person to decide what its analysis could not.
pub(super) fn is_inconclusive(rollout: &Value) -> bool {
    rollout.items("status.pauseConditions").iter().any(|pause| pause.text("reason").starts_with("Inconclusive"))
}
