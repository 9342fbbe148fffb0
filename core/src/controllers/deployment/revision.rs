//! Which ReplicaSets are a Deployment's, which of them is the new one, and how they are numbered.
//!
//! Upstream: `getNewReplicaSet`, `cleanupDeployment` in `pkg/controller/deployment/sync.go`; `ClaimReplicaSets` in
//! `pkg/controller/controller_ref_manager.go`.

use sai_kinds::deployment::{
    self, DESIRED_REPLICAS, HASH_LABEL, MAX_REPLICAS, ProgressReason, REVISION, REVISION_HISTORY, revision_of,
};
use sai_kinds::views::{Deployment, ReplicaSet};

use super::{DeploymentReason, Pass, size};
use crate::controllers::pods;

/// The annotations that a Deployment does not hand down.
const OWN_ANNOTATIONS: [&str; 5] =
    ["kubectl.kubernetes.io/last-applied-configuration", REVISION, REVISION_HISTORY, DESIRED_REPLICAS, MAX_REPLICAS];
const REVISION_HISTORY_CHARS: usize = 2_000;

impl Pass<'_, '_> {
    pub(super) fn claim_sets(&mut self) {
        let (deployment, selector) = (&self.deployment, self.deployment.spec().selector());
        let store = self.ctx.store();
        let mut candidates =
            store.with_labels(ReplicaSet::KIND, deployment.namespace(), selector.match_labels().json());
        candidates.retain(|set| ReplicaSet::of(set).controller().is_none() && !ReplicaSet::of(set).is_terminating());
        candidates.extend(store.owned_by(deployment.json(), ReplicaSet::KIND));
        for set in candidates.iter().map(|set| ReplicaSet::of(set)).filter(|_| !deployment.is_terminating()) {
            match (set.controller().is_some(), selector.selects(set.labels())) {
                (false, true) => {
                    pods::adopt(self.ctx, deployment, &set.reference());
                    self.ctx.announce(DeploymentReason::SetAdopted { name: set.name().to_owned() });
                }
                (true, false) => {
                    pods::release(self.ctx, deployment, &set.reference());
                    self.ctx.announce(DeploymentReason::SetReleased { name: set.name().to_owned() });
                }
                _ => {}
            }
        }
        let owned = self.ctx.store().owned_by(deployment.json(), ReplicaSet::KIND);
        self.old = owned.into_iter().map(ReplicaSet::shared).collect();
        self.old.sort_by_key(|set| set.created_at());
        self.ctx.work += self.old.len();
        let place = self.old.iter().position(|set| deployment::runs_template(set, deployment.spec().template()));
        self.new = place.map(|place| self.old.remove(place));
    }

    fn next_revision(&self) -> i64 {
        self.old.iter().filter_map(|set| revision_of(set)).max().unwrap_or(0).saturating_add(1)
    }

    /// Brings an existing new ReplicaSet up to date. An old one that is wanted again takes the next number.
    pub(super) fn sync_revision(&mut self) {
        let Some(new) = self.new.clone() else { return };
        let (was, next) = (revision_of(&new), self.next_revision());
        let mut changed = ReplicaSet::clone(&new);
        hand_down(&self.deployment, &mut changed);
        if was < Some(next) {
            changed.set_annotation(REVISION, next.to_string());
        }
        if let Some(was) = was.filter(|was| *was < next) {
            changed.set_annotation(REVISION_HISTORY, history_with(new.annotation(REVISION_HISTORY), was));
            self.ctx.announce(DeploymentReason::RevisionReused { was, revision: next });
        }
        self.deployment.set_annotation(REVISION, changed.annotation(REVISION).unwrap_or_default());
        if changed != *new {
            self.edit(&new, |set| *set = changed);
        }
        if !self.deployment.progress().exists() {
            self.set_progress(ProgressReason::FoundNewReplicaSet, format!("Found new replica set {:?}", new.name()));
        }
    }

    pub(super) fn create_new_set(&mut self, replicas: i64) {
        let revision = self.next_revision();
        let mut set = self.described_set();
        set.spec_mut().set_replicas(replicas);
        set.set_annotation(REVISION, revision.to_string());
        self.note_sizes(&mut set);
        let name = set.name().to_owned();
        match self.ctx.create(set.into_json()) {
            Ok(created) => self.new = Some(ReplicaSet::shared(created)),
            Err(_) if self.ctx.is_holding() => return,
            Err(refusal) => {
                let message = format!("Failed to create new replica set {name:?}: {refusal}");
                self.ctx.warning(self.target, ProgressReason::ReplicaSetCreateError.as_str(), &message);
                self.ctx.announce(DeploymentReason::CannotCreateSet { message: refusal.to_string() });
                return self.set_progress(ProgressReason::ReplicaSetCreateError, message);
            }
        }
        self.ctx.announce(DeploymentReason::NewRevision { revision });
        if replicas > 0 {
            self.report_scaling(&name, 0, replicas);
        }
        self.deployment.set_annotation(REVISION, revision.to_string());
        self.set_progress(ProgressReason::NewReplicaSetCreated, format!("Created new replica set {name:?}"));
    }

    fn described_set(&self) -> ReplicaSet {
        let (deployment, spec) = (&self.deployment, self.deployment.spec());
        let name =
            |hash: &str| format!("{}-{hash}", deployment.name().chars().take(252 - hash.len()).collect::<String>());
        let is_free =
            |hash: &str| self.ctx.store().find(ReplicaSet::KIND, deployment.namespace(), &name(hash)).is_none();
        let hash = pods::free_hash(spec.template(), is_free);
        let (mut template, mut selector) = (spec.template().clone(), spec.selector().clone());
        template.metadata_mut().labels_mut().insert(HASH_LABEL, &hash);
        selector.match_labels_mut().insert(HASH_LABEL, &hash);
        let mut set = ReplicaSet::named(deployment.namespace(), &name(&hash));
        set.metadata_mut().set_labels(template.metadata().labels());
        set.set_controller(deployment);
        set.spec_mut().set_selector(selector).set_template(template);
        set.status_mut().set_replicas(0);
        hand_down(deployment, &mut set);
        set
    }

    pub(super) fn trim_history(&mut self) {
        let limit = self.deployment.spec().revision_history_limit().unwrap_or(10);
        let mut kept: Vec<_> = self.old.iter().filter(|set| !set.is_terminating()).collect();
        kept.sort_by_key(|set| revision_of(set));
        kept.truncate(kept.len().saturating_sub(usize::try_from(limit).unwrap_or(usize::MAX)));
        kept.retain(|set| is_empty(set));
        for set in &kept {
            self.ctx.delete(&set.reference());
        }
        if !kept.is_empty() {
            self.ctx.explain(DeploymentReason::HistoryTrimmed { count: kept.len(), limit });
        }
    }
}

fn is_empty(set: &ReplicaSet) -> bool {
    let is_observed = set.status().observed_generation() >= set.metadata().generation();
    is_observed && size(set) == 0 && set.status().replicas().unwrap_or(0) == 0
}

/// What the new ReplicaSet takes from its Deployment, also after it is made.
fn hand_down(deployment: &Deployment, set: &mut ReplicaSet) {
    for (key, value) in deployment.metadata().annotations().iter().filter(|(key, _)| !OWN_ANNOTATIONS.contains(key)) {
        set.set_annotation(key, value);
    }
    set.spec_mut().set_min_ready_seconds(deployment.spec().min_ready_seconds().filter(|seconds| *seconds > 0));
}

/// The numbers that a ReplicaSet has had, without the oldest if they grow too long.
fn history_with(history: Option<&str>, revision: i64) -> String {
    let mut history = history.map_or(revision.to_string(), |earlier| format!("{earlier},{revision}"));
    while let Some((_, later)) = history.split_once(',').filter(|_| history.len() > REVISION_HISTORY_CHARS) {
        history = later.to_owned();
    }
    history
}
