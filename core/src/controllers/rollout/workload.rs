//! `workloadRef`: a pod template that lives in another object.
//!
//! Upstream: `Resolve` in `rollout/templateref.go`; `scaleDeployment` in `rollout/scale_utils.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::WORKLOAD_GENERATION;
use sai_lang::json::{Json, is_empty, plain};
use serde_json::Value;

use super::pass::Pass;
use super::spec::Spec;
use super::template::template_of;
use super::validate::Mistake;
use crate::cluster::Context;
use crate::reason::rollout::{RolloutReason, SpecRule};
use crate::store::Store;

pub(super) fn find(store: &Store, rollout: &Value) -> Result<Option<Rc<Value>>, Mistake> {
    let reference = rollout.at("spec.workloadRef");
    if reference.is_null() {
        return Ok(None);
    }
    let refused = |message| Err(Mistake { rule: SpecRule::Workload, message });
    if ["labels", "annotations"].iter().any(|map| !is_empty(rollout.at("spec.template.metadata").at(map))) {
        return refused("template must be empty for workload reference rollout".into());
    }
    let group = reference.text("apiVersion").split_once('/').map_or("", |(group, _)| group);
    let (kind, resource) = match (group, reference.kind()) {
        ("apps", "Deployment") => ("Deployment", "deployments.apps"),
        ("apps", "ReplicaSet") => ("ReplicaSet", "replicasets.apps"),
        ("", "PodTemplate") => ("PodTemplate", "podtemplates"),
        (group, kind) => return refused(format!("workload of type {group}/{kind} is not supported")),
    };
    let (namespace, name) = (rollout.namespace(), reference.text("name"));
    let missing = || Mistake {
        rule: SpecRule::Missing { kind },
        message: format!("{resource} \"{namespace}/{name}\" not found"),
    };
    store.find(kind, namespace, name).cloned().map(Some).ok_or_else(missing)
}

/// Records which generation of the workload was read, and returns the Rollout as it then is.
pub(super) fn note_generation(ctx: &mut Context, target: &ObjectRef, workload: Option<&Value>) -> Option<Rc<Value>> {
    let generation = workload.map(|workload| plain(workload.at("metadata.generation")));
    let rollout = ctx.get(target)?;
    match generation.as_deref() {
        generation if generation == rollout.annotation(WORKLOAD_GENERATION) => Some(rollout),
        Some(generation) => ctx.update(target, |rollout| rollout.set_annotation(WORKLOAD_GENERATION, generation)),
        None => ctx.update(target, |rollout| rollout.unset_annotation(WORKLOAD_GENERATION)),
    }
}

pub(super) fn resolve<'a>(rollout: &'a Value, workload: Option<&'a Value>) -> Spec<'a> {
    let own = Spec::unresolved(rollout);
    let Some(workload) = workload else { return own };
    let template = template_of(workload);
    Spec { template, selector: if own.selector.is_null() { workload.at("spec.selector") } else { own.selector }, ..own }
}

impl Pass<'_, '_> {
    /// Shrinks the referenced Deployment as the first revision takes over, if `workloadRef.scaleDown` is this `mode`.
    pub fn take_over_workload(&mut self, mode: &str) {
        let (spec, was) = (self.facts.spec, self.facts.was);
        let reference = spec.object.at("spec.workloadRef");
        if reference.text("scaleDown") != mode || self.facts.new.revision != 1 {
            return;
        }
        let to = match was.phase.as_str() {
            "Healthy" => 0,
            _ if mode == "progressively" && was.ready > 0 => (spec.replicas() - was.ready).max(0),
            _ => return,
        };
        let deployment = spec.neighbour("Deployment", reference.text("name"));
        if self.edit(&deployment, &|deployment| deployment.set("spec.replicas", to)) {
            self.tell(RolloutReason::WorkloadScaled { name: deployment.name, to });
        }
    }
}
