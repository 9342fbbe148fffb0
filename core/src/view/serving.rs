//! The versions of a workload: which pods each has, and how much of the traffic.

use sai_kinds::views::{Experiment, PodTemplate, ReplicaSet};
use sai_kinds::{deployment, pod};
use serde_json::Value;

use super::objects::owned;
use crate::cluster::Cluster;
use crate::controllers::rollout::template::runs_template;
use crate::world::version::Naming;
use crate::world::workload::{Workload, hash_of, template_in};
use crate::world::{World, traffic};

/// How many colours tell versions apart before they repeat.
pub(super) const HUES: usize = 4;

/// The images of a pod template, which is what people call a version.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Release {
    pub images: String,
    /// Those of the containers that tell this workload's versions apart.
    telling: Vec<String>,
    /// The same images have the same hue in every picture of a workload.
    pub hue: usize,
}

impl Release {
    /// Images that no earlier release has take the next hue.
    pub(super) fn of<'a>(
        template: &PodTemplate,
        naming: &Naming,
        earlier: impl Iterator<Item = &'a Release>,
    ) -> Release {
        let images = pod::images(template.json()).collect::<Vec<_>>().join(", ");
        let mut distinct: Vec<&str> = Vec::new();
        for release in earlier {
            if release.images == images {
                return release.clone();
            }
            if !distinct.contains(&release.images.as_str()) {
                distinct.push(&release.images);
            }
        }
        let telling = naming.images(template.spec()).into_iter().map(str::to_owned).collect();
        Release { images, telling, hue: distinct.len() % HUES }
    }

    /// The image that names it.
    pub fn image(&self) -> &str {
        self.telling.first().map_or("", String::as_str)
    }

    /// The telling images without their registry and path.
    pub fn short(&self) -> String {
        self.telling.iter().filter_map(|image| image.rsplit('/').next()).collect::<Vec<_>>().join(", ")
    }
}

/// One ReplicaSet of a workload, of an Experiment that it started, or of the Deployment that it is taking over from.
#[derive(Clone, Debug)]
pub struct Version<'a> {
    pub replica_set: &'a Value,
    pub hash: &'a str,
    /// The hash of the revision whose template it runs.
    origin: &'a str,
    pub release: Release,
    /// Absent for a ReplicaSet that is not the workload's own.
    pub revision: Option<i64>,
    /// Its pods that are not Terminating.
    pub live_pods: usize,
    pub ready: usize,
    /// The fraction of user requests that reach it.
    pub request_share: f64,
}

/// Its own and its Experiments', oldest first, and then those that lend it a template and still have pods.
fn replica_sets<'a>(cluster: &'a Cluster, workload: Workload<'a>) -> Vec<&'a ReplicaSet> {
    let store = &cluster.store;
    let experiments = owned(cluster, workload.json(), Experiment::KIND);
    let borrowed = experiments.flat_map(|experiment| owned(cluster, experiment, ReplicaSet::KIND)).map(ReplicaSet::of);
    let mut sets: Vec<_> = workload.replica_sets(store).chain(borrowed).collect();
    sets.sort_by_cached_key(|set| store.creation_order(set.json()));
    if let Some(lender @ Workload::Deployment(_)) =
        workload.as_rollout().and(Workload::of(workload.template_holder(store)))
    {
        sets.extend(lender.replica_sets(store).filter(|set| store.cohorts_of(set.json()).next().is_some()));
    }
    sets
}

pub fn versions<'a>(cluster: &'a Cluster, workload: Workload<'a>) -> Vec<Version<'a>> {
    let store = &cluster.store;
    let (shares, naming) = (traffic::split(store, workload).shares, workload.naming(store, &cluster.world));
    let mut versions: Vec<Version> = Vec::new();
    for set in replica_sets(cluster, workload) {
        let (hash, template) = (hash_of(set), set.spec().template());
        let release = Release::of(template, &naming, versions.iter().map(|version| &version.release));
        let revision = workload.revision_of(set);
        // Of two revisions with one image, it copies the one whose pods are like its own.
        let alike = versions.iter().filter(|version| revision.is_none() && version.release == release);
        let copied = alike.max_by_key(|version| template_in(version.replica_set).spec() == template.spec());
        // A Rollout and the Deployment whose template it runs can give their ReplicaSets one hash.
        let is_its_own =
            |share: &&traffic::Share| share.hash() == hash && set.spec().selector().selects(share.pod.labels());
        versions.push(Version {
            replica_set: set.json(),
            hash,
            origin: copied.map_or(hash, |version| version.origin),
            release,
            revision,
            live_pods: store.cohorts_of(set.json()).map(|cohort| cohort.active().len()).sum(),
            ready: store.cohorts_of(set.json()).map(|cohort| cohort.ready()).sum(),
            request_share: shares.iter().filter(is_its_own).fold(0.0, |sum, share| sum + share.fraction),
        });
    }
    versions
}

/// The versions as users meet them: pods and requests count towards the revision whose template they run.
pub(super) fn merged<'a>(versions: &[Version<'a>]) -> Vec<Version<'a>> {
    let mut merged: Vec<Version> = Vec::new();
    for version in versions {
        match merged.iter_mut().find(|known| known.hash == version.origin) {
            Some(known) => {
                known.live_pods += version.live_pods;
                known.ready += version.ready;
                known.request_share += version.request_share;
            }
            None => merged.push(version.clone()),
        }
    }
    merged
}

/// The release of a template that is written elsewhere, named by how it differs from the known versions.
pub(super) fn release_of(template: &Value, known: &[Version]) -> Release {
    let template = PodTemplate::of(template);
    let templates: Vec<_> = known.iter().map(|version| template_in(version.replica_set)).chain([template]).collect();
    Release::of(template, &Naming::of("", &templates, &World::default()), known.iter().map(|version| &version.release))
}

/// The version that a workload declares, whether or not its controller has noticed.
pub(super) fn declared_version<'v, 'a>(
    cluster: &Cluster,
    workload: Workload,
    versions: &'v [Version<'a>],
) -> Option<&'v Version<'a>> {
    let template = workload.template(&cluster.store);
    versions.iter().filter(|version| version.revision.is_some()).find(|version| match workload {
        Workload::Rollout(_) => runs_template(version.replica_set, template.json()),
        Workload::Deployment(_) => deployment::runs_template(ReplicaSet::of(version.replica_set), template),
    })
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
        match pod::status(pod).as_str() {
            "Terminating" => Self::Terminating,
            _ if pod::is_serving(pod) => Self::Ready,
            status if status.ends_with("BackOff") || status.contains("Err") || status.contains("Invalid") => {
                Self::Broken
            }
            _ => Self::Starting,
        }
    }
}

/// A pod's state as `kubectl get pods` spells it, except that one which takes requests is Ready.
pub(super) fn pod_word(pod: &Value) -> String {
    if PodState::of(pod) == PodState::Ready { "Ready".to_owned() } else { pod::status(pod) }
}
