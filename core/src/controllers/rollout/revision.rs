//! One ReplicaSet for each version of the pod template, numbered in the order in which they were declared.
//!
//! Upstream: `getAllReplicaSetsAndSyncRevision`, `createDesiredReplicaSet` in `rollout/sync.go`.

use sai_kinds::rollout::{
    ConditionType, DESIRED_REPLICAS, Declaration, HASH_LABEL, REVISION, REVISION_HISTORY, Truth, affinity,
    selector_text, typed,
};
use sai_kinds::selector::selects;
use sai_kinds::views::{self, List, OwnerReference, Rollout, omit_empty};
use sai_kinds::{ObjectRef, is_controlled_by, owner_references};

use super::facts::ReplicaSet;
use super::pass::{Stop, create, edit, tell, write_status};
use super::status::Status;
use super::template::{runs_template, template_hash, with_defaults};
use super::{phase, pod_metadata};
use crate::api::admit::LAST_APPLIED;
use crate::cluster::Context;
use crate::limits;
use crate::reason::rollout::{Occasion, RolloutReason};

const NOT_INHERITED: [&str; 5] =
    [LAST_APPLIED, "notified.notifications.argoproj.io", REVISION, REVISION_HISTORY, DESIRED_REPLICAS];

/// The Rollout's ReplicaSets, oldest first. It adopts orphans that its selector matches, and lets go of those it does not.
pub(super) fn claim(ctx: &mut Context, spec: Declaration) -> Vec<ReplicaSet> {
    let (store, rollout, kind) = (ctx.store(), spec.object.json(), views::ReplicaSet::KIND);
    let mut candidates = store.with_labels(kind, spec.namespace(), spec.selector.match_labels().json());
    candidates.retain(|set| ObjectRef::controller_of(set).is_none());
    candidates.extend(store.owned_by(rollout, kind));
    let selects_any = !selector_text(spec.selector).is_empty();
    let mut sets = Vec::new();
    for set in candidates {
        let target = ObjectRef::of(&set);
        let labels = views::ReplicaSet::of(&set).metadata().labels();
        let selected = selects_any && selects(spec.selector.json(), labels.json());
        if is_controlled_by(&set, rollout) != selected {
            let owners = selected.then(|| List::<OwnerReference>::from(owner_references(rollout)));
            _ = edit(ctx, &target, |set: &mut views::ReplicaSet| _ = set.metadata_mut().set_owner_references(owners));
            tell(ctx, RolloutReason::Claimed { name: target.name.clone(), adopted: selected });
        }
        sets.extend(ctx.get(&target).filter(|_| selected).map(|set| ReplicaSet::read(set, ctx.store())));
    }
    sets.sort_by_key(|set| set.created);
    sets
}

/// Finds or makes the ReplicaSet of the declared template, and gives it the highest revision.
pub(super) fn establish(
    ctx: &mut Context,
    spec: Declaration,
    status: &mut Status,
    sets: &mut Vec<ReplicaSet>,
) -> Result<ReplicaSet, Stop> {
    let hash = template_hash(spec.template);
    let is_declared = |set: &ReplicaSet| runs_template(set.object.json(), spec.template.json());
    let found = sets.iter().position(|set| set.hash == hash).or_else(|| sets.iter().position(is_declared));
    let others = sets.iter().enumerate().filter(|(index, _)| Some(*index) != found);
    let revision = others.map(|(_, set)| set.revision).max().unwrap_or(0) + 1;
    let target = spec.object.reference();
    let avoided = Some(&*status.stable_hash).filter(|stable| !stable.is_empty() && **stable != hash);

    if let Some(set) = found.and_then(|index| sets.get_mut(index)) {
        renumber(ctx, spec, set, revision, avoided)?;
        number_rollout(ctx, spec, set.revision)?;
        if status.condition(ConditionType::Progressing).is_none() {
            let message = format!("Found new replica set {:?}", set.name());
            status.set_condition(ConditionType::Progressing, Truth::True, "FoundNewReplicaSet", &message, ctx.now());
            write_status(ctx, &target, status);
        }
        return Ok(set.clone());
    }

    let has_stable = sets.iter().any(|set| set.hash == status.stable_hash);
    let mut wanted = new_set(spec, &hash, revision, has_stable);
    affinity::keep_apart(wanted.spec_mut().template_mut(), spec, avoided);
    let address = wanted.reference();
    create(ctx, wanted).inspect_err(|refusal| report_refusal(ctx, spec, status, &address.name, refusal))?;
    let set = ReplicaSet::read(ctx.get(&address).ok_or(Stop::Conflict)?, ctx.store());
    number_rollout(ctx, spec, revision)?;
    ctx.event(&target, "NewReplicaSetCreated", format!("Created ReplicaSet {} (revision {revision})", set.name()));
    let occasion = if status.pod_hash.is_empty() {
        Occasion::FirstSight
    } else if sets.iter().any(|set| set.hash == status.pod_hash) {
        Occasion::NewTemplate
    } else {
        Occasion::SetGone
    };
    tell(ctx, RolloutReason::ReplicaSetCreated { revision, hash, occasion });
    let message = format!("Created new replica set {:?}", set.name());
    status.set_condition(ConditionType::Progressing, Truth::True, "NewReplicaSetCreated", &message, ctx.now());
    write_status(ctx, &target, status);
    sets.push(set.clone());
    Ok(set)
}

fn report_refusal(ctx: &mut Context, spec: Declaration, status: &mut Status, set: &str, refusal: &str) {
    const REASON: &str = "ReplicaSetCreateError";
    let (target, message) = (spec.object.reference(), format!("Failed to create new replica set {set:?}: {refusal}"));
    if !ctx.is_holding() && status.set_condition(ConditionType::Progressing, Truth::False, REASON, &message, ctx.now())
    {
        ctx.warning(&target, REASON, message);
        phase::conclude(spec, status);
        write_status(ctx, &target, status);
    }
}

fn inherited<'a>(spec: Declaration<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    spec.object.metadata().annotations().iter().filter(|(key, _)| !NOT_INHERITED.contains(key))
}

fn new_set(spec: Declaration, hash: &str, revision: i64, has_stable: bool) -> views::ReplicaSet {
    let mut template = with_defaults(spec.template);
    template.metadata_mut().labels_mut().insert(HASH_LABEL, hash);
    let mut selector = spec.selector.clone();
    selector.match_labels_mut().insert(HASH_LABEL, hash);
    let mut set: views::ReplicaSet = spec.child(&format!("{}-{hash}", spec.name()));
    let annotations = set.metadata_mut().set_labels(template.metadata().labels()).annotations_mut();
    annotations.extend(inherited(spec));
    annotations.extend([(REVISION, revision.to_string()), (DESIRED_REPLICAS, spec.replicas().to_string())]);
    set.spec_mut().set_replicas(0).set_selector(selector).set_template(template);
    set.spec_mut().set_min_ready_seconds(omit_empty(spec.min_ready_seconds()));
    pod_metadata::decorate_set(&mut set, pod_metadata::for_role(spec, !has_stable));
    set
}

/// `avoided` is the hash of the pods that `antiAffinity` keeps this revision away from.
fn renumber(
    ctx: &mut Context,
    spec: Declaration,
    set: &mut ReplicaSet,
    revision: i64,
    avoided: Option<&str>,
) -> Result<(), Stop> {
    let earlier = set.revision;
    let own = set.object.metadata().annotations();
    let annotations_differ =
        earlier < revision || inherited(spec).any(|(key, value)| own.get(key).unwrap_or_default() != value);
    if !annotations_differ && set.object.spec().min_ready_seconds().unwrap_or(0) == spec.min_ready_seconds() {
        return Ok(());
    }
    edit(ctx, &set.target(), |set: &mut views::ReplicaSet| {
        set.spec_mut().set_min_ready_seconds(omit_empty(spec.min_ready_seconds()));
        affinity::keep_apart(set.spec_mut().template_mut(), spec, avoided);
        let annotations = set.metadata_mut().annotations_mut();
        annotations.extend(inherited(spec));
        if annotations_differ && earlier > 0 {
            let history = annotations.get(REVISION_HISTORY).map_or(String::new(), |history| format!("{history},"));
            let history = format!("{history}{earlier}");
            let cut = history.rmatch_indices(',').nth(limits::REVISIONS_NOTED - 1).map_or(0, |(comma, _)| comma + 1);
            annotations.insert(REVISION_HISTORY, &history[cut..]);
        }
        annotations.insert(REVISION, revision.max(earlier).to_string());
    })?;
    *set = ReplicaSet::read(ctx.get(&set.target()).ok_or(Stop::Conflict)?, ctx.store());
    if earlier < revision {
        tell(ctx, RolloutReason::ReplicaSetReused { revision, earlier });
    } else {
        tell(ctx, RolloutReason::ReplicaSetUpdated { revision: earlier });
    }
    Ok(())
}

fn number_rollout(ctx: &mut Context, spec: Declaration, revision: i64) -> Result<(), String> {
    let revision = revision.to_string();
    if spec.object.annotation(REVISION) != Some(&revision) {
        write_back(ctx, spec, |rollout| rollout.set_annotation(REVISION, &revision))?;
        let message = format!("Rollout updated to revision {revision}");
        ctx.event(&spec.object.reference(), "RolloutUpdated", message);
    }
    Ok(())
}

/// The real controller sends the whole Rollout as it has read it, so the spec takes Go's spelling and a new generation.
pub(super) fn write_back(
    ctx: &mut Context,
    spec: Declaration,
    change: impl FnOnce(&mut Rollout),
) -> Result<(), String> {
    let written = edit(ctx, &spec.object.reference(), |rollout: &mut Rollout| {
        change(rollout);
        typed::respell_spec(rollout.spec_mut());
    });
    written.map(drop)
}
