//! Kubernetes' DaemonSet controller: one pod on each node, replaced node by node.
//!
//! Upstream: `manage`, `updateDaemonSetStatus` in `pkg/controller/daemon/daemon_controller.go`; `rollingUpdate` in
//! `update.go`.

use std::rc::Rc;

use sai_kinds::daemon_set::TEMPLATE_GENERATION;
use sai_kinds::stateful_set::{REVISION_LABEL, UpdateType};
use sai_kinds::views::{ControllerRevision, DaemonSet, Pod};
use sai_kinds::{ObjectRef, pod};

use super::pods::history::History;
use super::pods::{self, PodSetReason, counted};
use super::{ControllerSpec, nodes};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "daemonset",
    kind: "DaemonSet",
    component: "daemonset-controller",
    korean: "데몬셋 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == DaemonSet::KIND && write.changes(|set: &DaemonSet| set.spec()) {
        wake.push(write.object.clone());
    } else if write.object.kind == Pod::KIND && pods::changes_standing(write) {
        pods::wake_claimants(write, store, DaemonSet::KIND, |set| DaemonSet::of(set).spec().selector(), wake);
    }
}

/// One reconcile.
struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    set: &'a DaemonSet,
    hash: &'a str,
    nodes: &'a [&'static str],
}

/// A node's pods that are not Terminating, of the declared template and of another.
struct Placed {
    node: &'static str,
    new: Option<Rc<Pod>>,
    old: Option<Rc<Pod>>,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(set) = ctx.get(target).map(DaemonSet::shared) else { return };
    let spec = set.spec();
    ctx.forget_needs();
    if !pods::may_go_on(ctx, &set) {
        return;
    }
    let Some(nodes) = nodes::fitting(ctx, spec.template().spec()) else { return };
    pods::claim(ctx, &set, spec.selector(), |_| true);
    let Some(history) = History::sync(ctx, &set, spec.selector(), spec.template(), REVISION_LABEL) else { return };
    let hash = history.newest().label(REVISION_LABEL).unwrap_or_default();
    let mut pass = Pass { ctx, set: &set, hash, nodes: &nodes };
    if set.is_terminating() {
        pass.ctx.explain(PodSetReason::Deleting);
    } else if pass.manage().is_ok() {
        pass.update();
    }
    pass.write_status(target);
    let owned = pods::owned(ctx, &set);
    let is_used = |revision: &ControllerRevision| {
        owned.iter().any(|pod| pod.label(REVISION_LABEL) == revision.label(REVISION_LABEL))
    };
    history.truncate(ctx, spec.revision_history_limit().unwrap_or(10), is_used);
}

impl Pass<'_, '_> {
    fn is_new(&self, pod: &Pod) -> bool {
        pod.label(REVISION_LABEL) == Some(self.hash)
    }

    fn is_available(&mut self, pod: &Pod) -> bool {
        pods::is_available(self.ctx, pod, self.set.spec().min_ready_seconds().unwrap_or(0))
    }

    fn max_surge(&self) -> i64 {
        let strategy = self.set.spec().update_strategy();
        let surge = strategy.rolling_update().max_surge().share_rounded_up(self.nodes.len() as i64);
        if strategy.type_() == Some(UpdateType::OnDelete) { 0 } else { surge }
    }

    fn create(&mut self, node: &str, reason: PodSetReason) -> Result<(), Option<String>> {
        let mut pod = pods::from_template(self.set, self.set.spec().template());
        pod.set_label(REVISION_LABEL, self.hash);
        pod.set_label("pod-template-generation", self.set.annotation(TEMPLATE_GENERATION).unwrap_or("1"));
        pod.spec_mut().set_node_name(node);
        pods::create(self.ctx, &self.set.reference(), pod).map(|_| self.ctx.announce(reason))
    }

    fn delete(&mut self, pod: &Pod, reason: fn(String) -> PodSetReason) {
        pods::delete(self.ctx, &self.set.reference(), pod);
        self.ctx.announce(reason(pod.name().to_owned()));
    }

    /// Gives each node that should have one a pod, and deletes all pods but the oldest of each kind that it may have.
    fn manage(&mut self) -> Result<(), Option<String>> {
        let owned = pods::owned(self.ctx, self.set);
        let mut kept: Vec<(&str, bool)> = Vec::new();
        for pod in owned.iter().filter(|pod| !pod.is_terminating()) {
            let slot = (pod.spec().node_name(), self.max_surge() > 0 && self.is_new(pod));
            if pod::is_finished(pod.json()) {
                self.delete(pod, |pod| PodSetReason::Ended { pod });
            } else if !self.nodes.contains(&slot.0) || kept.contains(&slot) {
                self.delete(pod, |pod| PodSetReason::Unwanted { pod });
            } else {
                kept.push(slot);
            }
        }
        // A Terminating pod still holds its node, unless `maxSurge` lets two pods share one.
        let taken: Vec<&str> = match self.max_surge() {
            0 => owned.iter().map(|pod| pod.spec().node_name()).collect(),
            _ => kept.iter().map(|slot| slot.0).collect(),
        };
        for node in self.nodes.iter().filter(|node| !taken.contains(*node)) {
            self.create(node, PodSetReason::Placed { node: (*node).to_owned() })?;
        }
        Ok(())
    }

    fn placed(&mut self) -> Vec<Placed> {
        let owned = pods::owned(self.ctx, self.set);
        let find = |node: &str, is_new: bool| {
            let mut on_node = owned.iter().filter(|pod| !pod.is_terminating() && pod.spec().node_name() == node);
            on_node.find(|pod| self.is_new(pod) == is_new).cloned()
        };
        self.nodes.iter().map(|&node| Placed { node, new: find(node, true), old: find(node, false) }).collect()
    }

    fn update(&mut self) {
        let placed = self.placed();
        let outdated = placed.iter().filter(|placed| placed.old.is_some()).count();
        if outdated == 0 {
            return;
        }
        if self.set.spec().update_strategy().type_() == Some(UpdateType::OnDelete) {
            return self.ctx.explain(PodSetReason::AwaitsDeletion { outdated });
        }
        let unavailable = if self.max_surge() > 0 { self.surge(&placed) } else { self.replace(&placed) };
        if self.ctx.step.reasons.is_empty() {
            self.ctx.explain(PodSetReason::AwaitsAvailability { unavailable });
        }
    }

    /// Deletes old pods as far as `maxUnavailable` allows. Returns how many nodes had no available pod.
    fn replace(&mut self, placed: &[Placed]) -> usize {
        let allowed = self.set.spec().update_strategy().rolling_update().max_unavailable();
        let allowed = allowed.share_rounded_up(placed.len() as i64).max(1) as usize;
        let (mut unavailable, mut candidates) = (0, Vec::new());
        for Placed { new, old, .. } in placed {
            match (new, old) {
                (None, Some(old)) if self.is_available(old) => candidates.push(old),
                (None, Some(old)) => {
                    self.delete(old, |pod| PodSetReason::Replaced { pod });
                    unavailable += 1;
                }
                (Some(new), None) if self.is_available(new) => {}
                _ => unavailable += 1,
            }
        }
        for old in candidates.into_iter().take(allowed.saturating_sub(unavailable)) {
            self.delete(old, |pod| PodSetReason::Replaced { pod });
        }
        unavailable
    }

    /// Starts new pods beside old ones as far as `maxSurge` allows. Returns how many nodes had both.
    fn surge(&mut self, placed: &[Placed]) -> usize {
        let (mut surging, mut urgent, mut candidates) = (0, Vec::new(), Vec::new());
        for Placed { node, new, old } in placed {
            match (new, old) {
                (_, None) => {}
                (None, Some(old)) if self.is_available(old) => candidates.push(*node),
                (None, Some(_)) => urgent.push(*node),
                // An old pod that is not ready is not worth keeping until the new one is.
                (Some(new), Some(old)) if self.is_available(new) || !pod::is_serving(old.json()) => {
                    self.delete(old, |pod| PodSetReason::Replaced { pod })
                }
                (Some(_), Some(_)) => surging += 1,
            }
        }
        let room = (self.max_surge() as usize).saturating_sub(surging + urgent.len());
        for node in urgent.into_iter().chain(candidates.into_iter().take(room)) {
            if self.create(node, PodSetReason::Surged { node: node.to_owned() }).is_err() {
                break;
            }
        }
        surging
    }

    /// A node counts by its oldest pod.
    fn write_status(&mut self, target: &ObjectRef) {
        let owned = pods::owned(self.ctx, self.set);
        let oldest = |node: &&str| owned.iter().find(|pod| pod.spec().node_name() == *node);
        let scheduled: Vec<_> = self.nodes.iter().filter_map(oldest).collect();
        let ready = scheduled.iter().filter(|pod| pod::ready_since(pod.json()).is_some()).count();
        let available = scheduled.iter().filter(|pod| self.is_available(pod)).count();
        let updated = scheduled.iter().filter(|pod| self.is_new(pod)).count();
        let misplaced = owned.iter().filter(|pod| !self.nodes.contains(&pod.spec().node_name())).count();
        let wanted = self.nodes.len();
        if self.ctx.step.reasons.is_empty() {
            self.ctx.explain(if wanted == 0 {
                PodSetReason::NoNode
            } else {
                PodSetReason::Counted { wanted, ready, available }
            });
        }
        let mut changed = self.set.clone();
        let status = changed.status_mut();
        status.set_observed_generation(self.set.metadata().generation()).set_desired_number_scheduled(wanted as i64);
        status.set_current_number_scheduled(scheduled.len() as i64).set_number_misscheduled(misplaced as i64);
        status.set_number_ready(ready as i64).set_updated_number_scheduled(counted(updated));
        status.set_number_available(counted(available)).set_number_unavailable(counted(wanted - available));
        self.ctx.replace(target, changed.into_json());
    }
}
