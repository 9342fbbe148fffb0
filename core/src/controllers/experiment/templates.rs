//! One template: its ReplicaSet, its Service, and its entry in `status.templateStatuses`.
//!
//! Upstream: `reconcileTemplate` in `experiments/experiment.go`.

use std::rc::Rc;

use sai_kinds::experiment::{EXPERIMENT_NAME, TEMPLATE_NAME, TemplatePhase};
use sai_kinds::rollout::{HASH_LABEL, SCALE_DOWN_DEADLINE, typed};
use sai_kinds::views::{
    Experiment, ExperimentTemplate, ExperimentTemplateStatus, Kind, Object, ReplicaSet, Service, ServicePort, View,
    omit_empty,
};
use sai_lang::time::Time;

use super::{Transition, end_time};
use crate::cluster::Context;
use crate::cluster::apply::create;
use crate::controllers::rollout::template::template_hash;
use crate::reason::experiment::ExperimentReason;
use crate::store::Store;

const DEFAULT_SCALE_DOWN_DELAY_SECONDS: i64 = 30;

pub(super) fn counts(status: &ExperimentTemplateStatus) -> [Option<i64>; 3] {
    [status.replicas(), status.ready_replicas(), status.available_replicas()]
}

pub(super) fn replicas(template: &ExperimentTemplate) -> i64 {
    template.replicas().unwrap_or(1)
}

/// The ReplicaSet or the Service that belongs to a template.
pub(super) fn owned<T: Kind>(store: &Store, experiment: &Experiment, template: &str) -> Option<Rc<View<T>>> {
    let mut owned = store.owned_by(experiment.json(), T::NAME).into_iter();
    owned.find(|object| Object::of(object).annotation(TEMPLATE_NAME) == Some(template)).map(View::shared)
}

/// Returns the template's next status.
pub(super) fn reconcile(
    ctx: &mut Context,
    experiment: &Experiment,
    template: &ExperimentTemplate,
) -> ExperimentTemplateStatus {
    let name = template.name();
    let before = experiment.template_status(name);
    let is_over = experiment.is_stopping() || before.verdict().is_some();
    let wanted = if is_over { 0 } else { replicas(template) };
    let mut work = Work { ctx, experiment, template, status: before.clone(), wanted };
    work.status.set_name(name);
    let set: Option<Rc<ReplicaSet>> = owned(work.ctx.store(), experiment, name);
    let outcome = match &set {
        None => work.create_set(),
        Some(set) => work.tend_service(set).map(|()| work.scale(set)),
    };
    // A full store holds the Experiment, and is no error of its own.
    if let Some(message) = outcome.err().filter(|_| !work.ctx.is_holding()) {
        work.status.set_status(TemplatePhase::Error).set_message(message);
    }
    work.count_pods(set.as_deref().unwrap_or(ReplicaSet::absent()));
    if work.status.verdict().is_none() {
        work.assess();
    }
    let Work { ctx, status, .. } = work;
    if before.status() != status.status() {
        let subject = &format!("Template '{name}'");
        Transition { subject, from: before.status_text(), to: status.status_text(), detail: status.message() }
            .report(ctx, experiment);
    }
    status
}

struct Work<'a, 'c> {
    ctx: &'a mut Context<'c>,
    experiment: &'a Experiment,
    template: &'a ExperimentTemplate,
    status: ExperimentTemplateStatus,
    /// The pods that it should have, leaving the scale-down delay aside.
    wanted: i64,
}

impl Work<'_, '_> {
    fn name(&self) -> String {
        self.template.name().to_owned()
    }

    fn note_transition(&mut self) {
        self.status.set_last_transition_time(self.ctx.now());
    }

    fn count_pods(&mut self, set: &ReplicaSet) {
        let pods = set.status();
        let found = [pods.replicas(), pods.ready_replicas(), pods.available_replicas()].map(|count| count.unwrap_or(0));
        if found != counts(&self.status).map(|count| count.unwrap_or(0)) {
            self.note_transition();
        }
        let [existing, ready, available] = found;
        self.status.set_replicas(existing).set_updated_replicas(existing);
        self.status.set_ready_replicas(ready).set_available_replicas(available);
    }

    fn child<T: Kind>(&self, name: &str) -> View<T> {
        let mut child = View::<T>::named(self.experiment.namespace(), name);
        let object = Object::of_mut(child.json_mut());
        object.set_controller(self.experiment);
        object.set_annotation(EXPERIMENT_NAME, self.experiment.name());
        object.set_annotation(TEMPLATE_NAME, self.name());
        child
    }

    /// It starts empty, and the next reconcile scales it.
    fn create_set(&mut self) -> Result<(), String> {
        let mut pod = typed::read(self.template.template());
        pod.metadata_mut().labels_mut().remove(HASH_LABEL);
        let hash = template_hash(&pod);
        pod.metadata_mut().labels_mut().insert(HASH_LABEL, &hash);
        let mut set: ReplicaSet = self.child(&format!("{}-{}", self.experiment.name(), self.name()));
        set.metadata_mut().set_labels(pod.metadata().labels());
        let spec = set.spec_mut().set_replicas(0).set_template(pod).set_selector(self.template.selector());
        spec.selector_mut().match_labels_mut().insert(HASH_LABEL, hash);
        spec.set_min_ready_seconds(self.template.min_ready_seconds().and_then(omit_empty));
        create(self.ctx, set.json())
            .map_err(|refusal| format!("Failed to create ReplicaSet for template '{}': {refusal}", self.name()))?;
        self.note_transition();
        self.ctx.explain(ExperimentReason::SetCreated { template: self.name() });
        Ok(())
    }

    fn scale(&mut self, set: &ReplicaSet) {
        let (target, now) = (set.reference(), self.ctx.now());
        let delay = self.experiment.spec().scale_down_delay_seconds().unwrap_or(DEFAULT_SCALE_DOWN_DELAY_SECONDS);
        let deadline = set.annotation(SCALE_DOWN_DEADLINE).and_then(Time::parse).unwrap_or(now + delay);
        if self.wanted == 0 {
            self.ctx.modify(&target, |set: &mut ReplicaSet| match delay {
                0 => set.unset_annotation(SCALE_DOWN_DEADLINE),
                _ => set.set_annotation(SCALE_DOWN_DEADLINE, deadline.to_string()),
            });
        }
        let (from, mut to) = (set.spec().replicas().unwrap_or(1), self.wanted);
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
            self.ctx.modify(&target, |set: &mut ReplicaSet| _ = set.spec_mut().set_replicas(to));
            let direction = if to > from { "up" } else { "down" };
            let message = format!("Scaled {direction} ReplicaSet {} from {from} to {to}", set.name());
            self.ctx.event(&self.experiment.reference(), "ScalingReplicaSet", message);
            let template = self.name();
            self.ctx.announce(if to == 0 && replicas(self.template) != 0 {
                ExperimentReason::Retired { template, pods: from }
            } else {
                ExperimentReason::Scaled { template, from, to }
            });
        }
    }

    /// A Service lives from the time that pods are wanted until the last one is gone.
    fn tend_service(&mut self, set: &ReplicaSet) -> Result<(), String> {
        let is_asked_for = self.template.has_service();
        let is_drained = self.wanted == 0 && set.status().available_replicas().unwrap_or(0) == 0;
        let service: Option<Rc<Service>> = owned(self.ctx.store(), self.experiment, &self.name());
        match service {
            None if is_asked_for && self.wanted != 0 => return self.create_service(set),
            Some(service) if !is_asked_for || is_drained => {
                self.ctx.delete(&service.reference());
                self.status.clear_service_name().clear_pod_template_hash();
                self.ctx.explain(ExperimentReason::ServiceDeleted { service: service.name().to_owned() });
            }
            _ => {}
        }
        Ok(())
    }

    fn create_service(&mut self, set: &ReplicaSet) -> Result<(), String> {
        let name = omit_empty(self.template.service().name()).unwrap_or(set.name());
        let mut service: Service = self.child(name);
        service.spec_mut().set_selector(set.labels());
        for port in set.spec().template().spec().containers().iter().flat_map(|container| container.ports()) {
            service.spec_mut().ports_mut().push(ServicePort::build(|exposed| {
                exposed.set_name(omit_empty(port.name())).set_protocol(omit_empty(port.protocol()));
                exposed.set_port(port.container_port()).set_target_port(port.container_port());
            }));
        }
        if !service.spec().has_ports() {
            self.ctx.explain(ExperimentReason::ServiceNeedsPorts { template: self.name() });
            return Ok(());
        }
        let template = self.name();
        let created = match self.ctx.get(&service.reference()) {
            Some(_) => Err(format!("service {name} already exists and is not owned by experiment template {template}")),
            None => create(self.ctx, service.json()).map_err(|refusal| format!("cannot create service: {refusal}")),
        };
        created.map_err(|error| format!("Failed to create Service {name} for template '{template}': {error}"))?;
        self.status.set_service_name(name).set_pod_template_hash(set.label(HASH_LABEL));
        self.ctx.explain(ExperimentReason::ServiceCreated { template, service: name.to_owned() });
        Ok(())
    }

    fn assess(&mut self) {
        let (now, limit) = (self.ctx.now(), self.experiment.progress_deadline_seconds());
        let since = self.status.last_transition_time().unwrap_or(now);
        let deadline = self.ctx.cluster.deadline(&self.experiment.reference(), since, limit);
        let end = end_time(self.ctx.cluster, self.experiment);
        let is_up = self.status.available_replicas() == Some(self.wanted);
        let phase = if !is_up && deadline.is_some_and(|deadline| now >= deadline) {
            self.status.set_message(format!(
                "Template '{}' exceeded its progressDeadlineSeconds ({limit})",
                self.template.name()
            ));
            TemplatePhase::Failed
        } else if self.experiment.is_stopping() || (is_up && end.is_some_and(|end| now >= end)) {
            TemplatePhase::Successful
        } else if is_up {
            TemplatePhase::Running
        } else {
            deadline.into_iter().for_each(|deadline| self.ctx.wake_at(deadline));
            TemplatePhase::Progressing
        };
        self.status.set_status(phase);
    }
}
