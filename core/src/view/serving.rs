//! The versions of a Rollout: which pods each has, and how much of the traffic.

use sai_kinds::pod;
use sai_kinds::rollout::{HASH_LABEL, REVISION};
use sai_lang::json::Json;
use serde_json::Value;

use super::objects::{self, owned};
use crate::cluster::Cluster;
use crate::controllers::rollout::template::{runs_template, template_of};
use crate::world::traffic;

/// How many colours tell versions apart before they repeat.
pub(super) const HUES: usize = 4;
const POD_SPEC: &str = "spec.template.spec";

/// The images of a pod template, which is what people call a version.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Release {
    pub images: String,
    /// The same images have the same hue in every picture of a Rollout.
    pub hue: usize,
}

impl Release {
    /// The images without their registry and path, which is enough to tell versions apart.
    pub fn short(&self) -> String {
        let names: Vec<_> = self.images.split(", ").filter_map(|image| image.rsplit('/').next()).collect();
        names.join(", ")
    }
}

/// One ReplicaSet of a Rollout, or of an Experiment that the Rollout started.
#[derive(Clone, Debug)]
pub struct Version<'a> {
    pub replica_set: &'a Value,
    pub hash: &'a str,
    /// The hash of the revision whose template it runs: its own, unless it belongs to an Experiment.
    origin: &'a str,
    pub release: Release,
    /// Absent for an Experiment's ReplicaSet.
    pub revision: Option<i64>,
    pub pods: Vec<&'a Value>,
    pub ready: usize,
    /// The fraction of user requests that reach it.
    pub request_share: f64,
}

impl Version<'_> {
    /// Its pods that are not Terminating.
    pub fn live_pods(&self) -> usize {
        self.pods.iter().filter(|pod| !pod.is_terminating()).count()
    }
}

/// Oldest first.
pub fn versions<'a>(cluster: &'a Cluster, rollout: &'a Value) -> Vec<Version<'a>> {
    let mut replica_sets: Vec<_> = owned(cluster, rollout, "ReplicaSet").collect();
    replica_sets
        .extend(owned(cluster, rollout, "Experiment").flat_map(|experiment| owned(cluster, experiment, "ReplicaSet")));
    replica_sets.sort_by_key(|replica_set| cluster.store.creation_order(replica_set));

    let shares = traffic::split(&cluster.store, rollout).shares;
    let mut versions: Vec<Version> = Vec::new();
    for replica_set in replica_sets {
        let hash = replica_set.label(HASH_LABEL).unwrap_or_default();
        let pods: Vec<_> = owned(cluster, replica_set, "Pod").collect();
        let release = release_of(replica_set.at("spec.template"), &versions);
        let revision = replica_set.annotation(REVISION).and_then(|revision| revision.parse().ok());
        // Of two revisions with one image, it copies the one whose pods are like its own.
        let alike = versions.iter().filter(|version| revision.is_none() && version.release == release);
        let copied = alike.max_by_key(|version| version.replica_set.at(POD_SPEC) == replica_set.at(POD_SPEC));
        versions.push(Version {
            replica_set,
            hash,
            origin: copied.map_or(hash, |version| version.origin),
            release,
            revision,
            ready: pods.iter().filter(|pod| pod::is_serving(pod)).count(),
            pods,
            request_share: shares
                .iter()
                .filter(|share| share.hash == hash)
                .fold(0.0, |sum, share| sum + share.fraction),
        });
    }
    versions
}

/// The versions as users meet them: an Experiment's pods and requests count towards the revision that it copies.
pub(super) fn merged<'a>(versions: &[Version<'a>]) -> Vec<Version<'a>> {
    let mut merged: Vec<Version> = Vec::new();
    for version in versions {
        match merged.iter_mut().find(|known| known.hash == version.origin) {
            Some(known) => {
                known.pods.extend(&version.pods);
                known.ready += version.ready;
                known.request_share += version.request_share;
            }
            None => merged.push(version.clone()),
        }
    }
    merged
}

/// Images that no known version runs take the hue that their ReplicaSet will get.
pub(super) fn release_of(template: &Value, known: &[Version]) -> Release {
    let images: Vec<_> = template.items("spec.containers").iter().map(|container| container.text("image")).collect();
    let images = images.join(", ");
    let mut earlier: Vec<&str> = Vec::new();
    for version in known {
        if version.release.images == images {
            return version.release.clone();
        }
        if !earlier.contains(&version.release.images.as_str()) {
            earlier.push(&version.release.images);
        }
    }
    Release { images, hue: earlier.len() % HUES }
}

/// The version that `holder` declares, whether or not the controller has noticed.
pub(super) fn declared_version<'v, 'a>(holder: &Value, versions: &'v [Version<'a>]) -> Option<&'v Version<'a>> {
    let mut revisions = versions.iter().filter(|version| version.revision.is_some());
    revisions.find(|version| runs_template(version.replica_set, template_of(holder)))
}

/// The object whose `spec.template` a Rollout runs: itself, or the Deployment that `workloadRef` names.
pub fn template_holder<'a>(cluster: &'a Cluster, rollout: &'a Value) -> &'a Value {
    objects::beside(cluster, rollout, rollout.text("spec.workloadRef.kind"), rollout.text("spec.workloadRef.name"))
        .unwrap_or(rollout)
}

/// In the order in which pods are drawn when not all fit: the unusual ones first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PodState {
    Broken,
    Terminating,
    Starting,
    Ready,
}

impl PodState {
    pub(super) fn of(pod: &Value) -> Self {
        match pod::status(pod) {
            "Terminating" => Self::Terminating,
            _ if pod::is_serving(pod) => Self::Ready,
            status if status.ends_with("BackOff") || status.contains("Err") => Self::Broken,
            _ => Self::Starting,
        }
    }
}

/// A pod's state as `kubectl get pods` spells it, except that one which takes requests is Ready.
pub(super) fn pod_word(pod: &Value) -> &str {
    if PodState::of(pod) == PodState::Ready { "Ready" } else { pod::status(pod) }
}
