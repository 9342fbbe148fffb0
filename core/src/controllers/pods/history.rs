//! The ControllerRevisions in which a StatefulSet or a DaemonSet keeps its earlier templates.
//!
//! Upstream: `getStatefulSetRevisions`, `truncateHistory` in `pkg/controller/statefulset/stateful_set_control.go`;
//! `constructHistory`, `cleanupHistory` in `pkg/controller/daemon/update.go`.

use std::rc::Rc;

use sai_kinds::views::{ControllerRevision, LabelSelector, Object, PodTemplate};
use serde_json::json;

use super::PodSetReason;
use crate::cluster::Context;

/// Tells kubectl to replace the template, and not to merge with it, when it rolls back.
const DIRECTIVE: &str = "$patch";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(crate) struct History {
    /// Oldest first. The last has the declared template.
    revisions: Vec<Rc<ControllerRevision>>,
}

pub(crate) fn template_of(revision: &ControllerRevision) -> PodTemplate {
    let mut template = revision.data()["spec"]["template"].clone();
    template.as_object_mut().map(|fields| fields.remove(DIRECTIVE));
    template.into()
}

impl History {
    /// Records the template as the newest revision. `hash_label` is the label that holds a revision's hash.
    pub fn sync(
        ctx: &mut Context,
        owner: &Object,
        selector: &LabelSelector,
        template: &PodTemplate,
        hash_label: &str,
    ) -> Option<History> {
        let selected =
            ctx.store().with_labels(ControllerRevision::KIND, owner.namespace(), selector.match_labels().json());
        for revision in selected.iter().map(|revision| Object::of(revision)) {
            if revision.controller().is_none() && selector.selects(revision.labels()) {
                super::adopt(ctx, owner, &revision.reference());
            }
        }
        let owned = ctx.store().owned_by(owner.json(), ControllerRevision::KIND);
        let mut revisions: Vec<_> = owned.into_iter().map(ControllerRevision::shared).collect();
        revisions.sort_by_key(|revision| revision.revision());
        let next = revisions.last().and_then(|last| last.revision()).unwrap_or(0).saturating_add(1);
        let newest = match revisions.iter().rposition(|revision| template_of(revision) == *template) {
            Some(place) if place + 1 == revisions.len() => return Some(History { revisions }),
            Some(place) => ctx.update(&revisions.remove(place).reference(), |revision| {
                ControllerRevision::of_mut(revision).set_revision(next);
            })?,
            None => {
                let revision = snapshot(ctx, owner, template, hash_label, next);
                ctx.create(revision.into_json()).ok()?
            }
        };
        ctx.announce(PodSetReason::NewRevision { revision: next });
        revisions.push(ControllerRevision::shared(newest));
        Some(History { revisions })
    }

    pub fn newest(&self) -> &ControllerRevision {
        self.revisions.last().map_or(ControllerRevision::absent(), Rc::as_ref)
    }

    pub fn named(&self, name: &str) -> Option<&ControllerRevision> {
        self.revisions.iter().map(Rc::as_ref).find(|revision| revision.name() == name)
    }

    /// Deletes the oldest of those that nothing uses, past `limit` of them.
    pub fn truncate(&self, ctx: &mut Context, limit: i64, is_used: impl Fn(&ControllerRevision) -> bool) {
        let unused = self.revisions.iter().rev().skip(1).filter(|revision| !is_used(revision));
        for revision in unused.skip(usize::try_from(limit).unwrap_or(usize::MAX)) {
            ctx.delete(&revision.reference());
        }
    }
}

fn snapshot(
    ctx: &Context,
    owner: &Object,
    template: &PodTemplate,
    hash_label: &str,
    number: i64,
) -> ControllerRevision {
    let name = |hash: &str| format!("{}-{hash}", owner.name());
    let is_free = |hash: &str| ctx.store().find(ControllerRevision::KIND, owner.namespace(), &name(hash)).is_none();
    let hash = super::free_hash(template, is_free);
    let mut revision = ControllerRevision::named(owner.namespace(), &name(&hash));
    revision.metadata_mut().set_labels(template.metadata().labels()).set_annotations(owner.metadata().annotations());
    revision.unset_annotation(LAST_APPLIED);
    revision.set_label(hash_label, hash);
    revision.set_controller(owner);
    let mut kept = template.json().clone();
    kept[DIRECTIVE] = "replace".into();
    revision.set_data(json!({"spec": {"template": kept}})).set_revision(number);
    revision
}
