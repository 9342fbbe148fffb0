//! One ReplicaSet for each version of the pod template, numbered in the order in which they were declared.
//!
//! Upstream: `getAllReplicaSetsAndSyncRevision`, `createDesiredReplicaSet` in `rollout/sync.go`.

use sai_kinds::rollout::{DESIRED_REPLICAS, HASH_LABEL, REVISION, REVISION_HISTORY};
use sai_kinds::selector::selects;
use sai_kinds::{ObjectRef, is_controlled_by, owner_references};
use sai_lang::json::{Json, is_empty, object};
use serde_json::Value;

use super::facts::ReplicaSet;
use super::maps::{ANNOTATIONS, LABELS, entries, set_entry};
use super::pass::{Stop, create, tell, write_status};
use super::pod_metadata;
use super::spec::Spec;
use super::status::Status;
use super::template::{runs_template, template_hash, with_defaults};
use crate::api::admit::LAST_APPLIED;
use crate::cluster::Context;
use crate::reason::rollout::{Occasion, RolloutReason};

const NOT_INHERITED: [&str; 5] =
    [LAST_APPLIED, "notified.notifications.argoproj.io", REVISION, REVISION_HISTORY, DESIRED_REPLICAS];

/// The Rollout's ReplicaSets, oldest first. It adopts orphans that its selector matches, and lets go of those it does not.
pub(super) fn claim(ctx: &mut Context, spec: Spec) -> Vec<ReplicaSet> {
    let mut sets = Vec::new();
    for set in ctx.store().list("ReplicaSet", spec.namespace()) {
        let owned = is_controlled_by(&set, spec.object);
        if !owned && ObjectRef::controller_of(&set).is_some() {
            continue;
        }
        let selected = !is_empty(spec.selector) && selects(spec.selector, set.at(LABELS));
        let mut claimed = Some(set.clone());
        if owned != selected {
            let owners = if selected { owner_references(spec.object) } else { Value::Null };
            claimed = ctx.update(&ObjectRef::of(&set), |set| set.set_or_unset("metadata.ownerReferences", owners));
            tell(ctx, RolloutReason::Claimed { name: set.name().to_owned(), adopted: selected });
        }
        sets.extend(claimed.filter(|_| selected).map(|set| ReplicaSet::read(set, ctx.store())));
    }
    sets.sort_by_key(|set| set.created);
    sets
}

/// Finds or makes the ReplicaSet of the declared template, and gives it the highest revision.
pub(super) fn establish(
    ctx: &mut Context,
    spec: Spec,
    status: &mut Status,
    sets: &mut Vec<ReplicaSet>,
) -> Result<ReplicaSet, Stop> {
    let hash = template_hash(spec.template);
    let is_declared = |set: &ReplicaSet| runs_template(&set.object, spec.template);
    let found = sets.iter().position(|set| set.hash == hash).or_else(|| sets.iter().position(is_declared));
    let others = sets.iter().enumerate().filter(|(index, _)| Some(*index) != found);
    let revision = others.map(|(_, set)| set.revision).max().unwrap_or(0) + 1;
    let target = ObjectRef::of(spec.object);

    if let Some(set) = found.and_then(|index| sets.get_mut(index)) {
        renumber(ctx, spec, set, revision);
        number_rollout(ctx, spec, set.revision);
        if status.condition("Progressing").is_none() {
            let message = format!("Found new replica set {:?}", set.name());
            status.set_condition("Progressing", "True", "FoundNewReplicaSet", &message, ctx.now());
            write_status(ctx, &target, status);
        }
        return Ok(set.clone());
    }

    let has_stable = sets.iter().any(|set| set.hash == status.stable_hash);
    let set = ReplicaSet::read(create(ctx, new_set(spec, &hash, revision, has_stable))?, ctx.store());
    number_rollout(ctx, spec, revision);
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
    status.set_condition("Progressing", "True", "NewReplicaSetCreated", &message, ctx.now());
    write_status(ctx, &target, status);
    sets.push(set.clone());
    Ok(set)
}

fn inherited<'a>(spec: Spec<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    entries(spec.object, ANNOTATIONS).filter(|(key, _)| !NOT_INHERITED.contains(key))
}

fn new_set(spec: Spec, hash: &str, revision: i64, has_stable: bool) -> Value {
    let mut template = with_defaults(spec.template);
    template.set_label(HASH_LABEL, hash);
    let mut selector = spec.selector.clone();
    set_entry(&mut selector, "matchLabels", HASH_LABEL, hash);
    let mut set = spec.child("apps/v1", "ReplicaSet", &format!("{}-{hash}", spec.object.name()));
    set.set(LABELS, template.at(LABELS).clone());
    set.set("spec", object([("replicas", 0.into()), ("selector", selector), ("template", template)]));
    set.set_or_unset("spec.minReadySeconds", spec.min_ready_seconds());
    inherited(spec).for_each(|(key, value)| set.set_annotation(key, value));
    set.set_annotation(REVISION, &revision.to_string());
    set.set_annotation(DESIRED_REPLICAS, &spec.replicas().to_string());
    pod_metadata::decorate_set(&mut set, pod_metadata::for_role(spec, !has_stable));
    set
}

fn renumber(ctx: &mut Context, spec: Spec, set: &mut ReplicaSet, revision: i64) {
    let earlier = set.revision;
    let annotations_differ = earlier < revision
        || inherited(spec).any(|(key, value)| set.object.annotation(key).unwrap_or_default() != value);
    if !annotations_differ && set.object.int("spec.minReadySeconds").unwrap_or(0) == spec.min_ready_seconds() {
        return;
    }
    let updated = ctx.update(&ObjectRef::of(&set.object), |set| {
        inherited(spec).for_each(|(key, value)| set.set_annotation(key, value));
        set.set_or_unset("spec.minReadySeconds", spec.min_ready_seconds());
        if annotations_differ && earlier > 0 {
            let history = set.annotation(REVISION_HISTORY).map_or(String::new(), |history| format!("{history},"));
            set.set_annotation(REVISION_HISTORY, &format!("{history}{earlier}"));
        }
        set.set_annotation(REVISION, &revision.max(earlier).to_string());
    });
    if let Some(updated) = updated {
        *set = ReplicaSet::read(updated, ctx.store());
    }
    if earlier < revision {
        tell(ctx, RolloutReason::ReplicaSetReused { revision, earlier });
    } else {
        tell(ctx, RolloutReason::ReplicaSetUpdated { revision: earlier });
    }
}

fn number_rollout(ctx: &mut Context, spec: Spec, revision: i64) {
    let revision = revision.to_string();
    if spec.object.annotation(REVISION) != Some(&revision) {
        let target = ObjectRef::of(spec.object);
        ctx.update(&target, |rollout| rollout.set_annotation(REVISION, &revision));
        ctx.event(&target, "RolloutUpdated", format!("Rollout updated to revision {revision}"));
    }
}
