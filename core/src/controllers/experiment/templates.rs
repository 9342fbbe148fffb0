//! One template: its ReplicaSet, its Service, and its entry in `status.templateStatuses`.
//!
//! Upstream: `reconcileTemplate` in `experiments/experiment.go`.

use std::rc::Rc;

use sai_kinds::rollout::{HASH_LABEL, SCALE_DOWN_DEADLINE};
use sai_kinds::{ObjectRef, owner_references};
use sai_lang::json::{Json, child_path, object};
use sai_lang::time::Time;
use serde_json::Value;

use super::{TEMPLATE_NAME, TEMPLATES, end_time, entry, is_stopping, progress_deadline_seconds, report};
use crate::cluster::Context;
use crate::cluster::apply::create;
use crate::controllers::rollout::template::template_hash;
use crate::reason::analysis::Verdict;
use crate::reason::experiment::ExperimentReason;
use crate::store::Store;

const DEFAULT_SCALE_DOWN_DELAY_SECONDS: i64 = 30;

/// The counts of a template's status, and where each is in its ReplicaSet's.
pub(super) const COUNTS: [(&str, &str); 4] = [
    ("replicas", "status.replicas"),
    ("updatedReplicas", "status.replicas"),
    ("readyReplicas", "status.readyReplicas"),
    ("availableReplicas", "status.availableReplicas"),
];

pub(super) fn replicas(template: &Value) -> i64 {
    template.int("replicas").unwrap_or(1)
}

/// The ReplicaSet or the Service that belongs to a template.
pub(super) fn owned(store: &Store, experiment: &Value, kind: &str, template: &str) -> Option<Rc<Value>> {
    store.owned_by(experiment, kind).into_iter().find(|object| object.annotation(TEMPLATE_NAME) == Some(template))
}

/// Returns the template's next status.
pub(super) fn reconcile(ctx: &mut Context, experiment: &Value, template: &Value) -> Value {
    let name = template.text("name");
    let before = entry(experiment, TEMPLATES, name);
    let is_over = is_stopping(experiment) || Verdict::of(before.text("status")).is_some();
    let mut work = Work {
        ctx,
        experiment,
        template,
        status: before.clone(),
        wanted: if is_over { 0 } else { replicas(template) },
    };
    let set = owned(work.ctx.store(), experiment, "ReplicaSet", name);
    let outcome = match &set {
        None => work.create_set(),
        Some(set) => work.tend_service(set).map(|()| work.scale(set)),
    };
    // A full store holds the Experiment, and is no error of its own.
    if let Some(message) = outcome.err().filter(|_| !work.ctx.is_holding()) {
        work.status.set("status", "Error");
        work.status.set("message", message);
    }
    for (field, source) in COUNTS {
        let count = set.as_ref().and_then(|set| set.int(source)).unwrap_or(0);
        if count != before.int(field).unwrap_or(0) {
            work.note_transition();
        }
        work.status.set(field, count);
    }
    if Verdict::of(work.status.text("status")).is_none() {
        work.assess();
    }
    let Work { ctx, status, .. } = work;
    let change = (before.text("status"), status.text("status"));
    if change.0 != change.1 {
        report(ctx, experiment, &format!("Template '{name}'"), change, status.text("message"));
    }
    status
}

struct Work<'a, 'c> {
    ctx: &'a mut Context<'c>,
    experiment: &'a Value,
    template: &'a Value,
    status: Value,
    /// The pods that it should have, leaving the scale-down delay aside.
    wanted: i64,
}

impl Work<'_, '_> {
    fn name(&self) -> String {
        self.template.text("name").to_owned()
    }

    fn note_transition(&mut self) {
        self.status.set("lastTransitionTime", self.ctx.now());
    }

    fn child(&self, api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
        let metadata = object([
            ("name", name.into()),
            ("namespace", self.experiment.namespace().into()),
            ("ownerReferences", owner_references(self.experiment)),
        ]);
        let mut child =
            object([("apiVersion", api_version.into()), ("kind", kind.into()), ("metadata", metadata), ("spec", spec)]);
        child.set_annotation("experiment.argoproj.io/name", self.experiment.name());
        child.set_annotation(TEMPLATE_NAME, &self.name());
        child
    }

    /// It starts empty, and the next reconcile scales it.
    fn create_set(&mut self) -> Result<(), String> {
        let mut pod = self.template.at("template").clone();
        pod.unset(&child_path("metadata.labels", HASH_LABEL));
        let hash = template_hash(&pod);
        pod.set_label(HASH_LABEL, &hash);
        let labels = pod.at("metadata.labels").clone();
        let mut spec =
            object([("replicas", 0.into()), ("selector", self.template.at("selector").clone()), ("template", pod)]);
        spec.set(&child_path("selector.matchLabels", HASH_LABEL), hash);
        spec.set_or_unset("minReadySeconds", self.template.at("minReadySeconds").clone());
        let mut set = self.child("apps/v1", "ReplicaSet", &format!("{}-{}", self.experiment.name(), self.name()), spec);
        set.set("metadata.labels", labels);
        create(self.ctx, &set)
            .map_err(|refusal| format!("Failed to create ReplicaSet for template '{}': {refusal}", self.name()))?;
        self.note_transition();
        self.ctx.explain(ExperimentReason::SetCreated { template: self.name() });
        Ok(())
    }

    fn scale(&mut self, set: &Value) {
        let (target, now) = (ObjectRef::of(set), self.ctx.now());
        let delay = self.experiment.int("spec.scaleDownDelaySeconds").unwrap_or(DEFAULT_SCALE_DOWN_DELAY_SECONDS);
        let deadline = set.annotation(SCALE_DOWN_DEADLINE).and_then(Time::parse).unwrap_or(now + delay);
        if self.wanted == 0 {
            self.ctx.update(&target, |set| match delay {
                0 => set.unset_annotation(SCALE_DOWN_DEADLINE),
                _ => set.set_annotation(SCALE_DOWN_DEADLINE, &deadline.to_string()),
            });
        }
        let (from, mut to) = (set.int("spec.replicas").unwrap_or(1), self.wanted);
        if from == to {
            return;
        }
        self.note_transition();
        if to == 0 && delay != 0 && now < deadline {
            to = replicas(self.template);
            self.ctx.wake_at(deadline);
            self.ctx.explain(ExperimentReason::Lingering { template: self.name(), seconds: deadline - now });
        }
        if from != to {
            self.ctx.update(&target, |set| set.set("spec.replicas", to));
            let direction = if to > from { "up" } else { "down" };
            let message = format!("Scaled {direction} ReplicaSet {} from {from} to {to}", set.name());
            self.ctx.event(&ObjectRef::of(self.experiment), "ScalingReplicaSet", message);
            let template = self.name();
            self.ctx.announce(if to == 0 && replicas(self.template) != 0 {
                ExperimentReason::Retired { template, pods: from }
            } else {
                ExperimentReason::Scaled { template, from, to }
            });
        }
    }

    /// A Service lives from the time that pods are wanted until the last one is gone.
    fn tend_service(&mut self, set: &Value) -> Result<(), String> {
        let is_asked_for = self.template.has("service");
        match owned(self.ctx.store(), self.experiment, "Service", &self.name()) {
            None if is_asked_for && self.wanted != 0 => return self.create_service(set),
            Some(service)
                if !is_asked_for || (self.wanted == 0 && set.int("status.availableReplicas").unwrap_or(0) == 0) =>
            {
                self.ctx.delete(&ObjectRef::of(&service));
                self.status.unset("serviceName");
                self.status.unset("podTemplateHash");
                self.ctx.explain(ExperimentReason::ServiceDeleted { service: service.name().to_owned() });
            }
            _ => {}
        }
        Ok(())
    }

    fn create_service(&mut self, set: &Value) -> Result<(), String> {
        let mut spec = object([("selector", set.at("metadata.labels").clone())]);
        for port in set.items("spec.template.spec.containers").iter().flat_map(|container| container.items("ports")) {
            let sources = [
                ("name", "name"),
                ("protocol", "protocol"),
                ("port", "containerPort"),
                ("targetPort", "containerPort"),
            ];
            spec.push("ports", object(sources.map(|(field, source)| (field, port.at(source).clone()))));
        }
        if !spec.has("ports") {
            self.ctx.explain(ExperimentReason::ServiceNeedsPorts { template: self.name() });
            return Ok(());
        }
        let name = Some(self.template.text("service.name")).filter(|name| !name.is_empty()).unwrap_or(set.name());
        let service = self.child("v1", "Service", name, spec);
        create(self.ctx, &service)
            .map_err(|refusal| format!("Failed to create Service {name} for template '{}': {refusal}", self.name()))?;
        self.status.set("serviceName", name);
        self.status.set("podTemplateHash", set.label(HASH_LABEL));
        self.ctx.explain(ExperimentReason::ServiceCreated { template: self.name(), service: name.to_owned() });
        Ok(())
    }

    fn assess(&mut self) {
        let (now, limit) = (self.ctx.now(), progress_deadline_seconds(self.experiment));
        let since = self.status.time("lastTransitionTime").unwrap_or(now);
        let deadline = self.ctx.cluster.deadline(&ObjectRef::of(self.experiment), since, limit);
        let end = end_time(self.ctx.cluster, self.experiment);
        let is_up = self.status.int("availableReplicas") == Some(self.wanted);
        let status = if !is_up && deadline.is_some_and(|deadline| now >= deadline) {
            let message = format!("Template '{}' exceeded its progressDeadlineSeconds ({limit})", self.name());
            self.status.set("message", message);
            "Failed"
        } else if is_stopping(self.experiment) || (is_up && end.is_some_and(|end| now >= end)) {
            "Successful"
        } else if is_up {
            "Running"
        } else {
            deadline.into_iter().for_each(|deadline| self.ctx.wake_at(deadline));
            "Progressing"
        };
        self.status.set("status", status);
    }
}
