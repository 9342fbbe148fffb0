//! What the controllers that make pods share: creating and deleting them, claiming them, and keeping revisions.
//!
//! Upstream: `RealPodControl` in `pkg/controller/controller_utils.go`; `ClaimPods` in
//! `pkg/controller/controller_ref_manager.go`.

pub(crate) mod history;
mod korean;
mod reason;

use std::rc::Rc;

use sai_kinds::pod::{self, PodPhase};
use sai_kinds::views::{
    Condition, LabelSelector, LimitRange, List, Object, Pod, PodTemplate, ResourceQuota, omit_empty,
};
use sai_kinds::{ObjectRef, names, support};
use sai_lang::time::Time;

pub use self::reason::PodSetReason;
use crate::cluster::{Context, Write};
use crate::limits::MAX_PODS_PER_SET;
use crate::step::Notice;
use crate::store::{Cohort, Store};

/// The pod that `owner` makes from its template, still without a name.
pub(super) fn from_template(owner: &Object, template: &PodTemplate) -> Pod {
    let (mut pod, described) = (Pod::named(owner.namespace(), ""), template.metadata());
    pod.metadata_mut()
        .set_generate_name(format!("{}-", owner.name()))
        .set_finalizers(described.finalizers())
        .set_labels(described.labels())
        .set_annotations(described.annotations());
    pod.set_controller(owner);
    pod.set_spec(template.spec());
    pod.status_mut().set_phase(PodPhase::Pending);
    pod
}

/// The error is the API server's refusal. There is none at one of the simulator's bounds, which holds the owner.
pub(super) fn try_create(ctx: &mut Context, pod: Pod) -> Result<Rc<Pod>, Option<String>> {
    ctx.create(pod).map(Pod::shared).map_err(|error| {
        let message = (!ctx.is_holding()).then(|| error.to_string())?;
        ctx.await_any(ResourceQuota::KIND);
        ctx.await_any(LimitRange::KIND);
        ctx.announce(PodSetReason::Refused { message: message.clone() });
        Some(message)
    })
}

/// [`try_create`], with the events that most owners emit.
pub(super) fn create(ctx: &mut Context, owner: &ObjectRef, pod: Pod) -> Result<Rc<Pod>, Option<String>> {
    let created = try_create(ctx, pod);
    match &created {
        Ok(pod) => ctx.event(owner, "SuccessfulCreate", format!("Created pod: {}", pod.name())),
        Err(Some(message)) => ctx.warning(owner, "FailedCreate", format!("Error creating: {message}")),
        Err(None) => {}
    }
    created
}

pub(super) fn delete(ctx: &mut Context, owner: &ObjectRef, pod: &Pod) {
    ctx.delete(&pod.reference());
    ctx.event(owner, "SuccessfulDelete", format!("Deleted pod: {}", pod.name()));
}

/// The pods that `owner` controls, oldest first, finished ones too.
pub(super) fn owned(ctx: &mut Context, owner: &Object) -> Vec<Rc<Pod>> {
    let pods: Vec<_> = ctx.store().owned_by(owner.json(), Pod::KIND).into_iter().map(Pod::shared).collect();
    ctx.work += pods.len();
    pods
}

/// Lets go of the pods that no longer match, and takes over those that match and have no controller. Returns the latter.
pub(super) fn claim(
    ctx: &mut Context,
    owner: &Object,
    selector: &LabelSelector,
    is_member: impl Fn(&Pod) -> bool,
) -> Vec<ObjectRef> {
    if owner.is_terminating() || !selector.exists() {
        return Vec::new();
    }
    let matches = |cohort: &&Cohort| selector.selects(Pod::of(cohort.sample()).labels());
    let pods = |cohort: &Cohort| cohort.active().map(|(_, pod)| Pod::shared(pod.clone())).collect::<Vec<_>>();
    let strays: Vec<_> = ctx.store().cohorts_of(owner.json()).filter(|own| !matches(own)).flat_map(pods).collect();
    let orphans = ctx.store().orphan_cohorts(owner.namespace()).filter(matches).flat_map(pods);
    let orphans: Vec<_> = orphans.filter(|pod| is_member(pod)).map(|pod| pod.reference()).collect();
    for pod in &strays {
        release(ctx, owner, &pod.reference());
    }
    for pod in &orphans {
        adopt(ctx, owner, pod);
    }
    if !strays.is_empty() {
        ctx.announce(PodSetReason::Released { count: strays.len() });
    }
    if !orphans.is_empty() {
        ctx.announce(PodSetReason::Adopted { count: orphans.len() });
    }
    orphans
}

pub(super) fn adopt(ctx: &mut Context, owner: &Object, orphan: &ObjectRef) {
    ctx.update(orphan, |orphan| {
        let orphan = Object::of_mut(orphan);
        let mut others = orphan.metadata().owner_references().clone();
        others.retain(|other| other.uid() != owner.uid());
        orphan.set_controller(owner);
        orphan.metadata_mut().owner_references_mut().extend(others.iter());
    });
}

pub(super) fn release(ctx: &mut Context, owner: &Object, stray: &ObjectRef) {
    ctx.update(stray, |stray| {
        let metadata = Object::of_mut(stray).metadata_mut();
        metadata.owner_references_mut().retain(|other| other.uid() != owner.uid());
        if metadata.owner_references().is_empty() {
            metadata.clear_owner_references();
        }
    });
}

/// Adds the objects of `kind` that a write of one of their dependents concerns: its controller before and after, or
/// for an orphan all that `selects` it.
pub(super) fn wake_claimants(
    write: &Write,
    store: &Store,
    kind: &str,
    selector: fn(&serde_json::Value) -> &LabelSelector,
    wake: &mut Vec<ObjectRef>,
) {
    let controllers = write.before.iter().chain(&write.after).filter_map(|object| ObjectRef::controller_of(object));
    wake.extend(controllers.filter(|controller| controller.kind == kind));
    wake.dedup();
    let is_orphan = |object: &&Object| object.controller().is_none() && !object.is_terminating();
    let Some(orphan) = write.after.as_deref().map(Object::of).filter(is_orphan) else { return };
    let claimants = store.list(kind, orphan.namespace());
    let selects =
        |claimant: &&Rc<serde_json::Value>| selector(claimant).exists() && selector(claimant).selects(orphan.labels());
    wake.extend(claimants.iter().filter(selects).map(|claimant| ObjectRef::of(claimant)));
}

/// Whether a write changes how a pod's owner counts it. A restart alone does not.
pub(super) fn changes_standing(write: &Write) -> bool {
    let (Some(before), Some(after)) = (&write.before, &write.after) else { return true };
    let (before, after) = (Pod::of(before), Pod::of(after));
    before.status().phase() != after.status().phase()
        || before.status().conditions() != after.status().conditions()
        || before.is_terminating() != after.is_terminating()
        || before.labels() != after.labels()
        || before.controller() != after.controller()
}

/// Whether a pod has been ready for `min_ready_seconds`. If it is only a matter of time, asks to be woken then.
pub(super) fn is_available(ctx: &mut Context, pod: &Pod, min_ready_seconds: i64) -> bool {
    let Some(due) = pod::ready_since(pod.json()).map(|since| since + min_ready_seconds) else { return false };
    if due > ctx.now() {
        ctx.wake_at(due);
    }
    due <= ctx.now()
}

/// Whether the object has no unsupported field, or may go on without it. An owner has asked about its own template.
pub(super) fn may_go_on(ctx: &mut Context, object: &Object) -> bool {
    object.controller().is_some() || ctx.may_ignore_fields(object.kind(), &support::unsimulated_fields(object.json()))
}

/// As many replicas as the simulator makes. If more are asked for, the owner is held.
pub(super) fn within_bound(ctx: &mut Context, replicas: i64) -> usize {
    let asked = usize::try_from(replicas).unwrap_or(0);
    if asked > MAX_PODS_PER_SET {
        ctx.hold(Notice::limit(korean::too_many_replicas(asked)));
    }
    asked.min(MAX_PODS_PER_SET)
}

/// For a count in a status, which is left out at zero.
pub(super) fn counted(count: usize) -> Option<i64> {
    omit_empty(count as i64)
}

pub(super) fn condition(kind: &str, is_true: bool, reason: &str, message: &str, now: Time) -> Condition {
    Condition::build(|condition| {
        condition.set_type(kind).set_status(if is_true { "True" } else { "False" }).set_last_transition_time(now);
        condition.set_reason(omit_empty(reason)).set_message(omit_empty(message));
    })
}

/// The hash of a template, or where an object of that name is in the way, the next that `is_free`.
pub(super) fn free_hash(template: &PodTemplate, is_free: impl Fn(&str) -> bool) -> String {
    let mut text = template.json().to_string();
    loop {
        let hash = names::template_hash(text.as_bytes());
        if is_free(&hash) {
            return hash;
        }
        text.push('+');
    }
}

/// Adds a condition or replaces the one of its type. One that keeps its status keeps its time of transition.
pub(super) fn set_condition(conditions: &mut List<Condition>, mut condition: Condition) {
    match conditions.iter_mut().find(|known| known.type_() == condition.type_()) {
        Some(known) => {
            if known.status() == condition.status() {
                condition.set_last_transition_time(known.last_transition_time());
            }
            *known = condition;
        }
        None => conditions.push(condition),
    }
}

/// The wait before Kubernetes runs something again that has failed this often.
pub(super) fn backoff_seconds(failures: i64, cap_seconds: i64) -> i64 {
    (10 << (failures.clamp(1, 10) - 1)).min(cap_seconds)
}
