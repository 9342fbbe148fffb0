//! Fingerprints of a cluster, to tell whether two runs agree.

use sai_kinds::names;
use sai_lang::json::Json;

use super::Cluster;

/// The kinds that run something. The rest only declare, and a later release may make up more of them.
const RUNNING_KINDS: [&str; 9] =
    ["Rollout", "Deployment", "ReplicaSet", "Pod", "Job", "AnalysisRun", "Experiment", "Workflow", "Application"];

impl Cluster {
    /// A short fingerprint of the clock and every object.
    pub fn digest(&self) -> String {
        let objects = self.store.all().map(|object| object.to_string());
        let hash = objects.fold(self.now.0 as u64, |hash, text| names::hash64(hash, text.as_bytes()));
        format!("{:08x}", hash >> 32)
    }

    /// A short fingerprint of what became of everything that runs: its name, phase, images and replicas. A new default
    /// or message leaves it as it is.
    pub fn outcome_digest(&self) -> String {
        let running = self.store.all().filter(|object| RUNNING_KINDS.contains(&object.kind()));
        let hash = running.fold(0, |hash, object| {
            let containers =
                object.items("spec.containers").iter().chain(object.items("spec.template.spec.containers"));
            let replicas = object.int("spec.replicas").map(|count| count.to_string()).unwrap_or_default();
            let facts = [object.kind(), object.namespace(), object.name(), object.text("status.phase"), &replicas];
            facts
                .into_iter()
                .chain(containers.map(|container| container.text("image")))
                .fold(hash, |hash, fact| names::hash64(hash, fact.as_bytes()))
        });
        format!("{:012x}", hash >> 16)
    }

    /// Whether a scenario's `digest`, of either kind, is this cluster's.
    pub fn has_digest(&self, digest: &str) -> bool {
        digest == self.outcome_digest() || digest == self.digest()
    }
}
