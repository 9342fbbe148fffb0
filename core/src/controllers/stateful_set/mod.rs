//! Kubernetes' StatefulSet controller: pods with numbers, made in order and replaced from the last.
//!
//! Upstream: `updateStatefulSet`, `processReplica`, `processCondemned` in
//! `pkg/controller/statefulset/stateful_set_control.go`.

mod identity;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use sai_kinds::stateful_set::{PodManagement, REVISION_LABEL, UpdateType};
use sai_kinds::views::{ControllerRevision, Pod, StatefulSet};
use sai_kinds::{ObjectRef, pod};

use super::ControllerSpec;
use super::pods::history::History;
use super::pods::{self, PodSetReason, counted};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "statefulset",
    kind: "StatefulSet",
    component: "statefulset-controller",
    korean: "스테이트풀셋 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

/// The label that holds the hash on a ControllerRevision itself.
const HASH_LABEL: &str = "controller.kubernetes.io/hash";

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == StatefulSet::KIND && write.changes(|set: &StatefulSet| set.spec()) {
        wake.push(write.object.clone());
    } else if write.object.kind == Pod::KIND && pods::changes_standing(write) {
        pods::wake_claimants(write, store, StatefulSet::KIND, |set| StatefulSet::of(set).spec().selector(), wake);
    }
}

/// One reconcile.
struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    set: &'a StatefulSet,
    /// The revision that all pods last had.
    current: &'a ControllerRevision,
    update: &'a ControllerRevision,
    wanted: Range<i64>,
    /// By ordinal, as they were when the reconcile began.
    pods: BTreeMap<i64, Rc<Pod>>,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(set) = ctx.get(target).map(StatefulSet::shared) else { return };
    let spec = set.spec();
    ctx.forget_needs();
    if !pods::may_go_on(ctx, &set) {
        return;
    }
    pods::claim(ctx, &set, spec.selector(), |pod| identity::ordinal(&set, pod).is_some());
    let Some(history) = History::sync(ctx, &set, spec.selector(), spec.template(), HASH_LABEL) else { return };
    let update = history.newest();
    let current = history.named(set.status().current_revision()).unwrap_or(update);
    let first = spec.ordinals().start().unwrap_or(0);
    let wanted = first..first + pods::within_bound(ctx, spec.replicas().unwrap_or(1)) as i64;
    let owned = pods::owned(ctx, &set);
    let pods = owned.iter().filter_map(|pod| Some((identity::ordinal(&set, pod)?, pod.clone()))).collect();
    let mut pass = Pass { ctx, set: &set, current, update, wanted, pods };
    if set.is_terminating() {
        pass.ctx.explain(PodSetReason::Deleting);
    } else {
        pass.sync_claim_owners();
        let _ = pass.converge();
    }
    pass.write_status(target);
    let is_used = |revision: &ControllerRevision| {
        revision.name() == current.name() || owned.iter().any(|pod| pod.label(REVISION_LABEL) == Some(revision.name()))
    };
    history.truncate(ctx, spec.revision_history_limit().unwrap_or(10), is_used);
}

impl Pass<'_, '_> {
    /// An update comes last, so a pod that never becomes ready blocks even the template that would mend it.
    fn converge(&mut self) -> ControlFlow<()> {
        for ordinal in self.wanted.clone() {
            self.keep_replica(ordinal)?;
        }
        self.remove_condemned()?;
        self.replace_outdated()
    }

    fn is_ordered(&self) -> bool {
        self.set.spec().pod_management_policy() != Some(PodManagement::Parallel)
    }

    /// Under OrderedReady, whatever is done to one pod ends the reconcile.
    fn one_at_a_time(&self) -> ControlFlow<()> {
        if self.is_ordered() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn is_updated(&self, pod: &Pod) -> bool {
        pod.label(REVISION_LABEL) == Some(self.update.name())
    }

    fn is_healthy(&mut self, pod: &Pod) -> bool {
        !pod.is_terminating() && pods::is_available(self.ctx, pod, self.set.spec().min_ready_seconds().unwrap_or(0))
    }

    fn wait_for(&mut self, pod: &Pod) -> ControlFlow<()> {
        let name = pod.name().to_owned();
        let is_abandoned = !self.is_updated(pod) && !pod::is_serving(pod.json());
        self.ctx.explain(match pod.is_terminating() {
            true => PodSetReason::AwaitsEnd { pod: name },
            false if is_abandoned => PodSetReason::StuckOnOutdated { pod: name },
            false => PodSetReason::AwaitsReady { pod: name },
        });
        ControlFlow::Break(())
    }

    fn keep_replica(&mut self, ordinal: i64) -> ControlFlow<()> {
        match self.pods.get(&ordinal).cloned() {
            None => self.create_pod(ordinal)?,
            Some(pod) if pod::is_finished(pod.json()) => {
                self.delete_pod(&pod, PodSetReason::Ended { pod: pod.name().to_owned() });
            }
            Some(pod) if self.is_ordered() && !self.is_healthy(&pod) => {
                self.create_claims(ordinal)?;
                return self.wait_for(&pod);
            }
            Some(_) => return ControlFlow::Continue(()),
        }
        self.one_at_a_time()
    }

    fn remove_condemned(&mut self) -> ControlFlow<()> {
        let outside = self.pods.iter().filter(|(ordinal, _)| !self.wanted.contains(ordinal));
        let condemned: Vec<_> = outside.map(|(_, pod)| pod.clone()).collect();
        let first_unhealthy = condemned.iter().position(|pod| !self.is_healthy(pod));
        for (place, pod) in condemned.iter().enumerate().rev() {
            let must_wait = pod.is_terminating() || !self.is_healthy(pod) && Some(place) != first_unhealthy;
            if must_wait && self.is_ordered() {
                return self.wait_for(pod);
            }
            if !pod.is_terminating() {
                self.delete_pod(pod, PodSetReason::ScaledIn { pod: pod.name().to_owned() });
                self.one_at_a_time()?;
            }
        }
        ControlFlow::Continue(())
    }

    fn replace_outdated(&mut self) -> ControlFlow<()> {
        let strategy = self.set.spec().update_strategy();
        let outdated = self.pods.values().filter(|pod| !self.is_updated(pod)).count();
        if strategy.type_() == Some(UpdateType::OnDelete) {
            if outdated > 0 {
                self.ctx.explain(PodSetReason::AwaitsDeletion { outdated });
            }
            return ControlFlow::Continue(());
        }
        let partition = strategy.rolling_update().partition().unwrap_or(0);
        for ordinal in (self.wanted.start + partition..self.wanted.end).rev() {
            let Some(pod) = self.pods.get(&ordinal).cloned() else { return ControlFlow::Break(()) };
            if !self.is_updated(&pod) && !pod.is_terminating() {
                self.delete_pod(&pod, PodSetReason::Replaced { pod: pod.name().to_owned() });
                return ControlFlow::Break(());
            }
            if !self.is_healthy(&pod) {
                return self.wait_for(&pod);
            }
        }
        if outdated > 0 && partition > 0 {
            self.ctx.announce(PodSetReason::Partitioned { partition, outdated });
        }
        ControlFlow::Continue(())
    }

    fn write_status(&mut self, target: &ObjectRef) {
        let (pods, spec) = (pods::owned(self.ctx, self.set), self.set.spec());
        let ready: Vec<_> = pods.iter().filter(|pod| pod::ready_since(pod.json()).is_some()).collect();
        let min_ready_seconds = spec.min_ready_seconds().unwrap_or(0);
        let available = ready.iter().filter(|pod| pods::is_available(self.ctx, pod, min_ready_seconds)).count();
        let at = |revision: &ControllerRevision| {
            pods.iter()
                .filter(|pod| !pod.is_terminating() && pod.label(REVISION_LABEL) == Some(revision.name()))
                .count()
        };
        let wanted = self.wanted.clone().count();
        let is_rolled_out = spec.update_strategy().type_() != Some(UpdateType::OnDelete)
            && at(self.update) >= wanted
            && ready.len() >= wanted;
        let current = if is_rolled_out { self.update } else { self.current };
        if self.ctx.step.reasons.is_empty() {
            let counts = PodSetReason::Counted { wanted, ready: ready.len(), available };
            let is_news = available == wanted && self.set.status().available_replicas() != Some(available as i64);
            if is_news { self.ctx.announce(counts) } else { self.ctx.explain(counts) }
        }
        let mut changed = self.set.clone();
        let status = changed.status_mut();
        status.set_observed_generation(self.set.metadata().generation()).set_collision_count(0);
        status.set_replicas(pods.len() as i64).set_ready_replicas(counted(ready.len()));
        status.set_available_replicas(available as i64);
        status.set_current_revision(current.name()).set_current_replicas(counted(at(current)));
        status.set_update_revision(self.update.name()).set_updated_replicas(counted(at(self.update)));
        self.ctx.replace(target, changed.into_json());
    }
}
