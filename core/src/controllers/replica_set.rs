//! Keeps as many pods as a ReplicaSet asks for, and counts them in its status.
//!
//! Upstream: `syncReplicaSet`, `manageReplicas` in `pkg/controller/replicaset/replica_set.go`; `calculateStatus` in
//! `replica_set_utils.go`.

use sai_kinds::replica_set::REPLICA_FAILURE;
use sai_kinds::views::{Pod, ReplicaSet};
use sai_kinds::{ObjectRef, selector};

use super::ControllerSpec;
use super::pods::{self, PodSetReason, counted};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "replicaset",
    kind: "ReplicaSet",
    component: "replicaset-controller",
    korean: "레플리카셋 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == ReplicaSet::KIND && write.changes(|set: &ReplicaSet| set.spec()) {
        wake.push(write.object.clone());
    } else if write.object.kind == Pod::KIND {
        // It has counted the pods that it made, and has stopped counting one that is Terminating.
        let is_counted = match write.before.as_deref().map(Pod::of) {
            Some(before) => before.is_terminating(),
            None => Pod::of(write.latest()).controller().is_some(),
        };
        if !is_counted && pods::changes_standing(write) {
            pods::wake_claimants(write, store, ReplicaSet::KIND, |set| ReplicaSet::of(set).spec().selector(), wake);
        }
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(set) = ctx.get(target).map(ReplicaSet::shared) else { return };
    ctx.forget_needs();
    if !pods::may_go_on(ctx, &set) {
        return;
    }
    pods::claim(ctx, &set, set.spec().selector(), |_| true);
    let asked = set.spec().replicas().unwrap_or(1);
    let wanted = pods::within_bound(ctx, asked);
    let found: usize = ctx.store().cohorts_of(set.json()).map(|cohort| cohort.active().len()).sum();
    ctx.saw("spec.replicas", asked);
    ctx.saw("pods", found);
    let mut refusal = None;
    if set.is_terminating() {
        ctx.explain(PodSetReason::Deleting);
    } else if found < wanted {
        refusal = create_pods(ctx, &set, found, wanted).err().flatten();
    } else if found > wanted {
        delete_pods(ctx, &set, found - wanted);
        ctx.explain(PodSetReason::Deleted { wanted, found });
    }
    ctx.work += 1 + found.abs_diff(wanted);
    let tally = Tally::of(ctx, &set);
    if found == wanted {
        ctx.explain(PodSetReason::Counted { wanted, ready: tally.ready, available: tally.available });
    }
    write_status(ctx, target, &tally, refusal);
}

fn create_pods(ctx: &mut Context, set: &ReplicaSet, found: usize, wanted: usize) -> Result<(), Option<String>> {
    let (pod, owner) = (pods::from_template(set, set.spec().template()), set.reference());
    let mut created = 0;
    let outcome = (found..wanted).try_for_each(|_| pods::create(ctx, &owner, pod.clone()).map(|_| created += 1));
    if created > 0 {
        ctx.explain(PodSetReason::Created { wanted, found, created });
    }
    outcome
}

fn delete_pods(ctx: &mut Context, set: &ReplicaSet, count: usize) {
    let candidates = ctx.store().cohorts_of(set.json()).flat_map(|cohort| cohort.active().take(count));
    let mut doomed: Vec<_> = candidates.map(|(usefulness, pod)| (usefulness, pod.clone())).collect();
    doomed.sort_by_key(|(usefulness, _)| *usefulness);
    for (_, pod) in doomed.iter().take(count).rev() {
        pods::delete(ctx, &set.reference(), Pod::of(pod));
    }
}

#[derive(Default)]
struct Tally {
    replicas: usize,
    fully_labelled: usize,
    ready: usize,
    available: usize,
}

impl Tally {
    /// Asks to be woken when the next pod has been ready for `minReadySeconds`.
    fn of(ctx: &mut Context, set: &ReplicaSet) -> Tally {
        let min_ready_seconds = set.spec().min_ready_seconds().unwrap_or(0);
        let labels = set.spec().template().metadata().labels();
        let (mut tally, mut soonest) = (Tally::default(), Vec::new());
        for cohort in ctx.store().cohorts_of(set.json()) {
            let recent: Vec<_> = cohort.ready_after(ctx.now() + -min_ready_seconds).collect();
            tally.replicas += cohort.active().len();
            if selector::has_labels(labels.json(), cohort.labels()) {
                tally.fully_labelled += cohort.active().len();
            }
            tally.ready += cohort.ready();
            tally.available += cohort.ready() - recent.iter().map(|(_, pods)| pods).sum::<usize>();
            soonest.extend(recent.first().map(|(since, _)| *since + min_ready_seconds));
        }
        soonest.into_iter().for_each(|time| ctx.wake_at(time));
        tally
    }
}

fn write_status(ctx: &mut Context, target: &ObjectRef, tally: &Tally, refusal: Option<String>) {
    let now = ctx.now();
    ctx.update(target, |set| {
        let set = ReplicaSet::of_mut(set);
        let generation = set.metadata().generation();
        let status = set.status_mut();
        status.set_replicas(tally.replicas as i64).set_fully_labeled_replicas(counted(tally.fully_labelled));
        status.set_ready_replicas(counted(tally.ready)).set_available_replicas(counted(tally.available));
        status.set_observed_generation(generation);
        match refusal {
            Some(_) if status.conditions().is_true(REPLICA_FAILURE) => status,
            Some(message) => {
                status.set_conditions([pods::condition(REPLICA_FAILURE, true, "FailedCreate", &message, now)])
            }
            None => status.clear_conditions(),
        };
    });
}
