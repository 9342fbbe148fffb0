//! `workloadRef`: a pod template that lives in another object.
//!
//! Upstream: `Resolve` in `rollout/templateref.go`; `scaleDeployment` in `rollout/scale_utils.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{Declaration, RolloutPhase, ScaleDown, WORKLOAD_GENERATION, typed};
use sai_kinds::views::{Deployment, PodTemplate, Rollout};

use super::pass::{Pass, edit};
use super::template::template_of;
use super::validate::Mistake;
use crate::cluster::Context;
use crate::reason::rollout::{RolloutReason, SpecRule};
use crate::store::Store;

/// The pod template that a Rollout stands for, as the controller reads it.
pub(super) struct Resolved {
    template: PodTemplate,
    /// A ReplicaSet has its selector in the same place, and a PodTemplate has none.
    workload: Option<Rc<Deployment>>,
}

impl Resolved {
    pub fn of(store: &Store, rollout: &Rollout) -> Result<Self, Mistake> {
        let workload = rollout.spec().has_workload_ref().then(|| find(store, rollout)).transpose()?;
        let borrowed = workload.as_ref().map(|workload| PodTemplate::of(template_of(workload.json())));
        Ok(Resolved { template: typed::read(borrowed.unwrap_or(rollout.spec().template())), workload })
    }

    pub fn declaration<'a>(&'a self, rollout: &'a Rollout) -> Declaration<'a> {
        let mut spec = rollout.declaration();
        spec.template = &self.template;
        if let Some(workload) = self.workload.as_ref().filter(|_| !spec.selector.exists()) {
            spec.selector = workload.spec().selector();
        }
        spec
    }

    /// Records which generation of the workload was read, and returns the Rollout as it then is.
    pub fn note_generation(&self, ctx: &mut Context, target: &ObjectRef) -> Option<Rc<Rollout>> {
        let generation =
            self.workload.as_ref().map(|workload| workload.metadata().generation().unwrap_or(0).to_string());
        let rollout = Rollout::shared(ctx.get(target)?);
        if generation.as_deref() == rollout.annotation(WORKLOAD_GENERATION) {
            return Some(rollout);
        }
        let note = |rollout: &mut Rollout| match generation {
            Some(generation) => rollout.set_annotation(WORKLOAD_GENERATION, generation),
            None => _ = rollout.metadata_mut().annotations_mut().remove(WORKLOAD_GENERATION),
        };
        edit(ctx, target, note).ok()?;
        ctx.get(target).map(Rollout::shared)
    }
}

fn find(store: &Store, rollout: &Rollout) -> Result<Rc<Deployment>, Mistake> {
    let (reference, own) = (rollout.spec().workload_ref(), rollout.spec().template().metadata());
    let refused = |message| Err(Mistake { rule: SpecRule::Workload, message });
    if !own.labels().is_empty() || !own.annotations().is_empty() {
        return refused("template must be empty for workload reference rollout".into());
    }
    let group = reference.api_version().split_once('/').map_or("", |(group, _)| group);
    let (kind, resource) = match (group, reference.kind()) {
        ("apps", "Deployment") => ("Deployment", "deployments.apps"),
        ("apps", "ReplicaSet") => ("ReplicaSet", "replicasets.apps"),
        ("", "PodTemplate") => ("PodTemplate", "podtemplates"),
        (group, kind) => return refused(format!("workload of type {group}/{kind} is not supported")),
    };
    let (namespace, name) = (rollout.namespace(), reference.name());
    let missing = || Mistake {
        rule: SpecRule::Missing { kind },
        message: format!("{resource} \"{namespace}/{name}\" not found"),
    };
    store.find(kind, namespace, name).cloned().map(Deployment::shared).ok_or_else(missing)
}

impl Pass<'_, '_> {
    /// Sizes the referenced Deployment as the first revision takes over, if `workloadRef.scaleDown` is this `mode`.
    pub fn take_over_workload(&mut self, mode: ScaleDown, is_shrinking: bool) {
        let (spec, was) = (self.facts.spec, self.facts.was);
        let reference = spec.fields().workload_ref();
        if reference.scale_down() != Some(mode) || self.facts.new.revision != 1 {
            return;
        }
        let to = match mode {
            _ if was.phase == Some(RolloutPhase::Healthy) => 0,
            ScaleDown::Progressively if was.ready > 0 || is_shrinking => (spec.replicas() - was.ready).max(0),
            _ => return,
        };
        let target = Deployment::address(spec.namespace(), reference.name());
        if self.edit(&target, |deployment: &mut Deployment| _ = deployment.spec_mut().set_replicas(to)) == Ok(true) {
            self.tell(RolloutReason::WorkloadScaled { name: target.name, to });
        }
    }
}
