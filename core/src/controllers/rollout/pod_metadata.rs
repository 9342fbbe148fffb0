//! Labels and annotations that pods carry only while they play a role, such as `canaryMetadata`.
//!
//! Upstream: `reconcileEphemeralMetadata` in `rollout/ephemeralmetadata.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::EPHEMERAL_METADATA;
use sai_lang::json::Json;
use serde_json::Value;

use super::facts::ReplicaSet;
use super::maps::{entries, remove_entry, set_entry};
use super::pass::Pass;
use super::spec::Spec;
use crate::reason::rollout::RolloutReason;

pub(super) fn for_role(spec: Spec<'_>, stable: bool) -> &Value {
    spec.strategy().at(match (spec.is_blue_green(), stable) {
        (false, false) => "canaryMetadata",
        (false, true) => "stableMetadata",
        (true, false) => "previewMetadata",
        (true, true) => "activeMetadata",
    })
}

/// What the controller last added to this ReplicaSet's template.
fn added(set: &Value) -> Value {
    set.annotation(EPHEMERAL_METADATA).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

fn swap(pod: &mut Value, added: &Value, wanted: &Value) {
    for map in ["labels", "annotations"] {
        let path = format!("metadata.{map}");
        entries(added, map).for_each(|(key, _)| remove_entry(pod, &path, key));
        entries(wanted, map).for_each(|(key, value)| set_entry(pod, &path, key, value));
    }
}

pub(super) fn undecorated_template(set: &Value) -> Value {
    let mut template = set.at("spec.template").clone();
    swap(&mut template, &added(set), &Value::Null);
    template
}

pub(super) fn decorate_set(set: &mut Value, wanted: &Value) {
    let added = added(set);
    swap(set.slot("spec.template"), &added, wanted);
    match wanted {
        Value::Null => set.unset_annotation(EPHEMERAL_METADATA),
        _ => set.set_annotation(EPHEMERAL_METADATA, &wanted.to_string()),
    }
}

impl Pass<'_, '_> {
    pub fn mark_roles(&mut self) {
        let facts = self.facts;
        for set in facts.sets {
            let is_stable =
                set.hash == facts.was.stable_hash || (set.is(facts.new) && facts.was.stable_hash.is_empty());
            let wanted = if is_stable || set.is(facts.new) { for_role(facts.spec, is_stable) } else { &Value::Null };
            self.mark_role(set, wanted);
        }
    }

    fn mark_role(&mut self, set: &ReplicaSet, wanted: &Value) {
        let added = added(&set.object);
        if added == *wanted || !self.edit(&ObjectRef::of(&set.object), &|set| decorate_set(set, wanted)) {
            return;
        }
        for pod in self.ctx.store().owned_by(&set.object, "Pod") {
            self.edit(&ObjectRef::of(&pod), &|pod| swap(pod, &added, wanted));
        }
        self.tell(RolloutReason::PodsRelabelled { revision: set.revision });
    }
}
