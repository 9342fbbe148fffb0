//! Kubernetes' Deployment controller: one ReplicaSet for each template, and pods moved from the old ones to the new.
//!
//! Upstream: `syncDeployment` in `pkg/controller/deployment/deployment_controller.go`.

mod korean;
mod progress;
mod reason;
mod recreate;
mod revision;
mod rolling;
mod scale;

use std::rc::Rc;

use sai_kinds::deployment::StrategyType;
use sai_kinds::views::{Deployment, Pod, ReplicaSet};
use sai_kinds::{ObjectRef, pod};

pub use self::reason::DeploymentReason;
use super::{ControllerSpec, pods};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "deployment",
    kind: "Deployment",
    component: "deployment-controller",
    korean: "디플로이먼트 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    match write.object.kind.as_str() {
        Deployment::KIND if is_redeclared(write) => wake.push(write.object.clone()),
        ReplicaSet::KIND => {
            pods::wake_claimants(write, store, Deployment::KIND, |it| Deployment::of(it).spec().selector(), wake);
        }
        Pod::KIND if write.after.as_deref().is_none_or(pod::is_finished) => wake.extend(awaiting_end(write, store)),
        _ => {}
    }
}

fn is_redeclared(write: &Write) -> bool {
    write.changes(|it: &Deployment| it.spec()) || write.changes(|it: &Deployment| it.metadata().annotations())
}

/// A ReplicaSet stops counting a pod when it begins to terminate, but Recreate waits until the last has gone.
fn awaiting_end(write: &Write, store: &Store) -> Option<ObjectRef> {
    let set = store.get(&write.owner(ReplicaSet::KIND)?)?;
    let owner = ObjectRef::controller_of(set).filter(|owner| owner.kind == Deployment::KIND)?;
    let recreates = Deployment::of(store.get(&owner)?).spec().strategy().type_() == Some(StrategyType::Recreate);
    (recreates && store.cohorts_of(set).next().is_none()).then_some(owner)
}

/// One reconcile.
struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    /// A copy, which is stored at the end.
    deployment: Deployment,
    /// The ReplicaSet that has the declared template.
    new: Option<Rc<ReplicaSet>>,
    /// The others, oldest first.
    old: Vec<Rc<ReplicaSet>>,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(deployment) = ctx.get(target).map(Deployment::shared) else { return };
    if !pods::may_go_on(ctx, &deployment) {
        return;
    }
    let mut pass = Pass { ctx, target, deployment: Deployment::clone(&deployment), new: None, old: Vec::new() };
    pass.sync();
    pass.ctx.replace(target, pass.deployment.into_json());
}

impl Pass<'_, '_> {
    fn sync(&mut self) {
        self.ctx.saw("spec.replicas", self.replicas());
        self.claim_sets();
        self.sync_revision();
        if self.deployment.is_terminating() {
            self.ctx.explain(DeploymentReason::Deleting);
            return self.count_pods();
        }
        self.note_pause();
        // A change of `replicas` is shared out first, or it would be mistaken for the progress of an update.
        if self.deployment.spec().paused() || self.is_scaling_event() {
            self.scale();
            self.count_pods();
            if self.deployment.spec().paused() {
                self.ctx.explain(DeploymentReason::Paused);
                self.trim_history();
            }
        } else {
            match self.deployment.spec().strategy().type_() {
                Some(StrategyType::Recreate) => self.recreate(),
                Some(StrategyType::RollingUpdate) | None => self.roll(),
            }
            self.judge_progress();
            if self.deployment.is_complete() {
                self.trim_history();
            }
        }
        if self.ctx.step.reasons.is_empty() {
            self.explain_standstill();
        }
    }

    fn explain_standstill(&mut self) {
        let (available, replicas) = (self.available(), self.replicas());
        self.ctx.explain(match self.old.iter().any(|set| size(set) > 0) {
            true => DeploymentReason::AwaitsAvailability { available, min_available: self.min_available(), replicas },
            false => DeploymentReason::Steady { available, replicas },
        });
    }

    fn sets(&self) -> impl Iterator<Item = &Rc<ReplicaSet>> {
        self.old.iter().chain(&self.new)
    }

    fn replicas(&self) -> i64 {
        self.deployment.replicas()
    }

    fn total_size(&self) -> i64 {
        self.sets().map(|set| size(set)).sum()
    }

    fn available(&self) -> i64 {
        self.sets().map(|set| available(set)).sum()
    }

    fn min_available(&self) -> i64 {
        self.replicas() - self.deployment.max_unavailable()
    }

    /// Changes a ReplicaSet, and the handle that this reconcile has of it.
    fn edit(&mut self, set: &ReplicaSet, change: impl FnOnce(&mut ReplicaSet)) {
        let Some(changed) = self.ctx.update(&set.reference(), |set| change(ReplicaSet::of_mut(set))) else { return };
        if let Some(handle) = self.old.iter_mut().chain(&mut self.new).find(|known| known.name() == set.name()) {
            *handle = ReplicaSet::shared(changed);
        }
    }
}

fn size(set: &ReplicaSet) -> i64 {
    set.spec().replicas().unwrap_or(1)
}

fn available(set: &ReplicaSet) -> i64 {
    set.status().available_replicas().unwrap_or(0)
}
