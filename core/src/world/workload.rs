//! What Rollouts and Deployments have in common: a template, a ReplicaSet for each revision of it, and a size.

use sai_kinds::deployment::{self, ProgressReason};
use sai_kinds::rollout::{self, RolloutPhase};
use sai_kinds::views::{Deployment, LabelSelector, Object, PodTemplate, ReplicaSet, Rollout};
use sai_kinds::{ObjectRef, is_controlled_by};
use serde_json::Value;

use super::World;
use super::version::Naming;
use crate::store::Store;

#[derive(Clone, Copy, Debug)]
pub enum Workload<'a> {
    Rollout(&'a Rollout),
    Deployment(&'a Deployment),
}

/// The hash of the template that a pod or a ReplicaSet was made from.
pub fn hash_of(object: &Object) -> &str {
    object.label(rollout::HASH_LABEL).or(object.label(deployment::HASH_LABEL)).unwrap_or_default()
}

/// What controls a pod's ReplicaSet, or else the nearest that there is to that.
pub(super) fn top_owner<'a>(store: &'a Store, object: &'a Value) -> &'a Object {
    let owner =
        |object: &'a Value| ObjectRef::controller_of(object).and_then(|it| store.get(&it)).map_or(object, |it| it);
    let first = owner(object);
    Object::of(if ReplicaSet::cast(first).is_some() { owner(first) } else { first })
}

impl<'a> Workload<'a> {
    pub fn of(object: &'a Value) -> Option<Self> {
        Rollout::cast(object).map(Self::Rollout).or_else(|| Deployment::cast(object).map(Self::Deployment))
    }

    /// Those that users reach: the Rollouts, and then the Deployments that are nobody's part or template.
    pub fn all(store: &'a Store) -> Vec<Self> {
        let mut all: Vec<_> = store.of_kind(Rollout::KIND).filter_map(|object| Self::of(object)).collect();
        let mut lent: Vec<_> = all.iter().filter_map(|rollout| rollout.referent()).collect();
        lent.sort();
        let deployments = store.of_kind(Deployment::KIND).filter_map(|object| Deployment::cast(object));
        let stands_alone = |it: &&Deployment| it.controller().is_none() && lent.binary_search(&it.reference()).is_err();
        all.extend(deployments.filter(stands_alone).map(Self::Deployment));
        all
    }

    pub fn object(self) -> &'a Object {
        match self {
            Self::Rollout(rollout) => rollout,
            Self::Deployment(deployment) => deployment,
        }
    }

    pub fn json(self) -> &'a Value {
        self.object().json()
    }

    pub fn as_rollout(self) -> Option<&'a Rollout> {
        match self {
            Self::Rollout(rollout) => Some(rollout),
            Self::Deployment(_) => None,
        }
    }

    fn referent(self) -> Option<ObjectRef> {
        let reference = self.as_rollout()?.spec().workload_ref().present()?;
        Some(ObjectRef::new(reference.kind(), self.object().namespace(), reference.name()))
    }

    /// The object whose template it runs: itself, or what a Rollout's `workloadRef` names.
    pub fn template_holder(self, store: &'a Store) -> &'a Value {
        self.referent().and_then(|referent| store.get(&referent)).map_or(self.json(), |holder| holder)
    }

    pub fn template(self, store: &'a Store) -> &'a PodTemplate {
        template_in(self.template_holder(store))
    }

    pub fn selector(self, store: &'a Store) -> &'a LabelSelector {
        // Whatever has a selector keeps it where a Deployment does.
        let of = |object| Deployment::of(object).spec().selector();
        of(self.json()).present().unwrap_or(of(self.template_holder(store)))
    }

    pub fn replicas(self) -> i64 {
        Deployment::of(self.json()).replicas()
    }

    /// Oldest first.
    pub fn replica_sets(self, store: &'a Store) -> impl DoubleEndedIterator<Item = &'a ReplicaSet> {
        let dependents = store.dependents(self.json()).filter(move |set| is_controlled_by(set, self.json()));
        dependents.filter_map(|set| ReplicaSet::cast(set))
    }

    /// By its revisions so far, and the one that it declares.
    pub fn naming(self, store: &'a Store, world: &World) -> Naming {
        let revisions = self.replica_sets(store).map(|set| set.spec().template());
        Naming::of(self.object().name(), &revisions.chain([self.template(store)]).collect::<Vec<_>>(), world)
    }

    pub fn revision_of(self, set: &ReplicaSet) -> Option<i64> {
        match self {
            Self::Rollout(_) => set.annotation(rollout::REVISION)?.parse().ok(),
            Self::Deployment(_) => deployment::revision_of(set),
        }
    }

    /// The hash of the version that its controller is working towards.
    pub fn current_hash(self, store: &'a Store) -> &'a str {
        match self {
            Self::Rollout(rollout) => rollout.status().current_pod_hash(),
            Self::Deployment(_) => {
                self.replica_sets(store).max_by_key(|set| self.revision_of(set)).map_or("", |set| hash_of(set))
            }
        }
    }

    /// The hash of the version that was last deployed whole. A Deployment does not record it: until its update is
    /// complete, it is the earliest revision that still has pods, or else the one before the newest.
    pub fn stable_hash(self, store: &'a Store) -> &'a str {
        let deployment = match self {
            Self::Rollout(rollout) => return rollout.status().stable_rs(),
            Self::Deployment(deployment) => deployment,
        };
        let mut sets: Vec<_> = self.replica_sets(store).collect();
        sets.sort_by_key(|set| self.revision_of(set));
        let Some(newest) = sets.pop() else { return "" };
        let running = sets.iter().find(|set| set.spec().replicas() > Some(0) || set.status().replicas() > Some(0));
        let is_finished =
            deployment.progress_reason() == Some(ProgressReason::NewReplicaSetAvailable) || deployment.is_complete();
        hash_of(running.or(sets.last().filter(|_| !is_finished)).unwrap_or(&newest))
    }

    /// A Deployment has no phase of its own, so it is given the one that a Rollout would have in its place.
    pub fn phase(self) -> Option<RolloutPhase> {
        match self {
            Self::Rollout(rollout) => rollout.status().phase(),
            Self::Deployment(deployment) if !deployment.status().has_observed_generation() => None,
            Self::Deployment(deployment) if deployment.spec().paused() => Some(RolloutPhase::Paused),
            Self::Deployment(deployment) if deployment.has_timed_out() && deployment.is_observed() => {
                Some(RolloutPhase::Degraded)
            }
            Self::Deployment(deployment) if deployment.is_complete() => Some(RolloutPhase::Healthy),
            Self::Deployment(_) => Some(RolloutPhase::Progressing),
        }
    }

    pub fn is_aborted(self) -> bool {
        self.as_rollout().is_some_and(|rollout| rollout.status().abort())
    }

    /// Both kinds say so in the same words.
    pub fn has_timed_out(self) -> bool {
        Deployment::of(self.json()).has_timed_out()
    }
}

/// The pod template of a workload, a ReplicaSet or a PodTemplate.
pub fn template_in(holder: &Value) -> &PodTemplate {
    holder.get("template").map_or(Deployment::of(holder).spec().template(), PodTemplate::of)
}
