//! Labels and annotations that pods carry only while they play a role, such as `canaryMetadata`.
//!
//! Upstream: `reconcileEphemeralMetadata` in `rollout/ephemeralmetadata.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{Declaration, EPHEMERAL_METADATA};
use sai_kinds::views::{self, Metadata, Pod, PodTemplate, StringMap};
use serde_json::Value;

use super::facts::ReplicaSet;
use super::pass::Pass;
use crate::reason::rollout::RolloutReason;

pub(super) fn for_role(spec: Declaration<'_>, stable: bool) -> &Metadata {
    match (spec.is_blue_green(), stable) {
        (false, false) => spec.canary().canary_metadata(),
        (false, true) => spec.canary().stable_metadata(),
        (true, false) => spec.blue_green().preview_metadata(),
        (true, true) => spec.blue_green().active_metadata(),
    }
}

/// What the controller last added to this ReplicaSet's template.
fn added(set: &views::ReplicaSet) -> Metadata {
    let noted = set.annotation(EPHEMERAL_METADATA);
    noted.and_then(|text| serde_json::from_str::<Value>(text).ok()).unwrap_or_default().into()
}

/// The map without what was `added` and with what is `wanted`. Absent when that leaves nothing.
fn swapped(map: &StringMap, added: &StringMap, wanted: &StringMap) -> Option<StringMap> {
    let kept = map.iter().filter(|(key, _)| !added.contains_key(key));
    Some(StringMap::from_iter(kept.chain(wanted.iter()))).filter(|map| !map.is_empty())
}

fn swap(pod: &mut Metadata, added: &Metadata, wanted: &Metadata) {
    if added.has_labels() || wanted.has_labels() {
        pod.set_labels(swapped(pod.labels(), added.labels(), wanted.labels()));
    }
    if added.has_annotations() || wanted.has_annotations() {
        pod.set_annotations(swapped(pod.annotations(), added.annotations(), wanted.annotations()));
    }
}

pub(super) fn undecorated_template(set: &views::ReplicaSet) -> PodTemplate {
    let mut template = set.spec().template().clone();
    swap(template.metadata_mut(), &added(set), Metadata::absent());
    template
}

/// A role that changes nothing in the template is not noted, so what the template had by itself is never taken off.
fn would_change(set: &views::ReplicaSet, wanted: &Metadata) -> bool {
    let before = set.spec().template().metadata();
    let mut after = before.clone();
    swap(&mut after, &added(set), wanted);
    after != *before
}

pub(super) fn decorate_set(set: &mut views::ReplicaSet, wanted: &Metadata) {
    if !would_change(set, wanted) {
        return;
    }
    let added = added(set);
    swap(set.spec_mut().template_mut().metadata_mut(), &added, wanted);
    let annotations = set.metadata_mut().annotations_mut();
    match wanted.present() {
        Some(wanted) => annotations.insert(EPHEMERAL_METADATA, note(wanted)),
        None => _ = annotations.remove(EPHEMERAL_METADATA),
    }
}

/// As Go writes it, with the labels first.
fn note(metadata: &Metadata) -> String {
    let maps = [("labels", metadata.labels()), ("annotations", metadata.annotations())];
    let written = maps.iter().filter(|(_, map)| !map.is_empty()).map(|(key, map)| format!("{key:?}:{}", map.json()));
    format!("{{{}}}", Vec::from_iter(written).join(","))
}

impl Pass<'_, '_> {
    pub fn mark_roles(&mut self) -> Result<(), String> {
        let facts = self.facts;
        for set in facts.sets {
            let is_stable =
                set.hash == facts.was.stable_hash || (set.is(facts.new) && facts.was.stable_hash.is_empty());
            let has_role = is_stable || set.is(facts.new);
            self.mark_role(set, if has_role { for_role(facts.spec, is_stable) } else { Metadata::absent() })?;
        }
        Ok(())
    }

    /// The pods are gone over only when their ReplicaSet's role has changed.
    fn mark_role(&mut self, set: &ReplicaSet, wanted: &Metadata) -> Result<(), String> {
        let added = added(&set.object);
        if added == *wanted || !would_change(&set.object, wanted) {
            return Ok(());
        }
        self.edit(&set.target(), |set| decorate_set(set, wanted))
            .map_err(|error| format!("failed to sync ephemeral metadata: {error}"))?;
        for pod in self.ctx.store().owned_by(set.object.json(), Pod::KIND) {
            self.edit(&ObjectRef::of(&pod), |pod: &mut Pod| swap(pod.metadata_mut(), &added, wanted))?;
        }
        self.tell(RolloutReason::PodsRelabelled { revision: set.revision });
        Ok(())
    }
}
