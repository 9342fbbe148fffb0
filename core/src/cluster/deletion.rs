//! Deleting as the API server does: grace periods, finalizers, and what becomes of an object's dependents.

use sai_kinds::views::Namespace;
use sai_kinds::{ObjectRef, namespace, pod};
use sai_lang::json::Json;
use serde_json::Value;

use super::Context;

const FINALIZERS: &str = "metadata.finalizers";
const GRACE: &str = "metadata.deletionGracePeriodSeconds";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cascade {
    /// The dependents are collected afterwards.
    Background,
    /// The object stays until its dependents have gone.
    Foreground,
    /// The dependents stay, and lose their owner.
    Orphan,
}

impl Cascade {
    pub const FOREGROUND_FINALIZER: &str = "foregroundDeletion";
    pub const ORPHAN_FINALIZER: &str = "orphan";

    fn finalizer(self) -> Option<&'static str> {
        match self {
            Cascade::Background => None,
            Cascade::Foreground => Some(Cascade::FOREGROUND_FINALIZER),
            Cascade::Orphan => Some(Cascade::ORPHAN_FINALIZER),
        }
    }

    /// Whether an object waits for the garbage collector to do this.
    pub fn is_under_way(self, object: &Value) -> bool {
        object.is_terminating() && self.finalizer().is_some_and(|name| has_finalizer(object, name))
    }
}

pub(crate) fn has_finalizer(object: &Value, name: &str) -> bool {
    object.items(FINALIZERS).iter().any(|finalizer| finalizer == name)
}

/// Whether a deleted object has nothing left to wait for.
pub(super) fn is_finalized(object: &Value) -> bool {
    object.is_terminating() && object.items(FINALIZERS).is_empty() && object.int(GRACE).unwrap_or(0) == 0
}

impl Context<'_> {
    /// An unfinished pod, or an object with finalizers, becomes Terminating. Anything else goes at once.
    pub(crate) fn delete(&mut self, target: &ObjectRef) {
        self.delete_with(target, Cascade::Background);
    }

    pub(crate) fn delete_with(&mut self, target: &ObjectRef, cascade: Cascade) {
        let Some(object) = self.get(target) else { return };
        let is_namespace = target.kind == Namespace::KIND;
        if is_namespace && namespace::is_immortal(&target.name) {
            return;
        }
        let finalizers = cascade.finalizer().into_iter().chain(is_namespace.then_some(namespace::FINALIZER));
        for name in finalizers.filter(|name| !has_finalizer(&object, name)) {
            self.update(target, |object| object.push(FINALIZERS, name.into()));
        }
        if target.kind != "Pod" || pod::is_finished(&object) {
            self.remove(target);
        } else if !object.is_terminating() {
            let grace_seconds = object.int("spec.terminationGracePeriodSeconds").unwrap_or(30);
            let deadline = self.now() + grace_seconds.clamp(0, i64::from(i32::MAX));
            let grace_seconds = deadline - self.now();
            self.update(target, |pod| {
                pod.set("metadata.deletionTimestamp", deadline);
                pod.set(GRACE, grace_seconds);
            });
        }
    }

    /// Deletes with no grace period. An object with finalizers stays until the last of them is dropped.
    pub(crate) fn remove(&mut self, target: &ObjectRef) {
        let Some(object) = self.get(target) else { return };
        if object.items(FINALIZERS).is_empty() {
            self.cluster.store.remove(target);
            return self.record(target.clone(), Some(object), None);
        }
        let now = self.now();
        self.update(target, |object| {
            let since = pod::deleted_at(object).unwrap_or(now);
            object.set("metadata.deletionTimestamp", since);
            object.set(GRACE, 0);
        });
    }

    pub(crate) fn drop_finalizer(&mut self, target: &ObjectRef, name: &str) {
        self.update(target, |object| {
            let others: Value = object.items(FINALIZERS).iter().filter(|other| *other != name).cloned().collect();
            object.set_or_unset(FINALIZERS, others);
        });
    }
}
