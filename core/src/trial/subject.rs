//! The workload that a trial or a lesson is about, and the images that name its versions.

use sai_kinds::views::ReplicaSet;
use serde_json::Value;

use crate::cluster::Cluster;
use crate::world::version::repository;
pub use crate::world::version::tag;
use crate::world::workload::{Workload, hash_of, template_in};

/// The oldest Rollout, or where there is none the oldest Deployment.
pub fn workload(cluster: &Cluster) -> Option<Workload<'_>> {
    let rank = |workload: &Workload| (workload.as_rollout().is_none(), cluster.store.creation_order(workload.json()));
    Workload::all(&cluster.store).into_iter().min_by_key(rank)
}

/// The [`workload`] as it is stored, or null.
pub fn object(cluster: &Cluster) -> &Value {
    workload(cluster).map_or(&Value::Null, Workload::json)
}

/// The image that names the version in an object's pod template: the workload's own, a ReplicaSet's or a manifest's.
pub fn image<'a>(cluster: &Cluster, holder: &'a Value) -> Option<&'a str> {
    let naming = workload(cluster).map(|workload| workload.naming(&cluster.store, &cluster.world)).unwrap_or_default();
    Some(naming.image(template_in(holder).spec())).filter(|image| !image.is_empty())
}

pub fn declared_image(cluster: &Cluster) -> Option<&str> {
    image(cluster, workload(cluster)?.template_holder(&cluster.store))
}

pub(super) fn stable_set(cluster: &Cluster) -> Option<&ReplicaSet> {
    let workload = workload(cluster)?;
    let stable = workload.stable_hash(&cluster.store);
    workload.replica_sets(&cluster.store).find(|set| hash_of(set) == stable)
}

pub fn stable_image(cluster: &Cluster) -> Option<&str> {
    image(cluster, stable_set(cluster)?.json())
}

pub(super) fn with_tag(image: &str, tag: &str) -> String {
    format!("{}:{tag}", repository(image))
}

/// Whether it waits for a person to decide what its analysis could not.
pub(super) fn is_inconclusive(workload: Workload) -> bool {
    let mut pauses = workload.as_rollout().into_iter().flat_map(|rollout| rollout.status().pause_conditions());
    pauses.any(|pause| pause.json()["reason"].as_str().is_some_and(|reason| reason.starts_with("Inconclusive")))
}
