//! A pod's status: the states of its containers, and the phase and conditions that follow from them.
//!
//! Upstream: `getPhase` in `pkg/kubelet/kubelet_pods.go`; `GenerateContainersReadyCondition` in
//! `pkg/kubelet/status/generate.go`.

use sai_kinds::pod::{self, CONTAINERS_READY, PodPhase, READY, Waiting};
use sai_kinds::views::{ContainerState, ContainerStatus, omit_empty};
use sai_lang::time::Time;

use super::{Container, KubeletReason, Pass, Role};
use crate::cluster::Cluster;
use crate::controllers::batch_pod::executor::Exit;
use crate::controllers::pods;

pub(super) fn terminated(exit: Exit, since: Time, now: Time) -> ContainerState {
    ContainerState::build(|state| {
        let end = state.terminated_mut().set_exit_code(exit.code).set_message(exit.message);
        end.set_reason(if exit.code == 0 { "Completed" } else { "Error" }).set_started_at(since).set_finished_at(now);
    })
}

impl<'a> Pass<'a, '_> {
    pub(super) fn all(&self) -> impl Iterator<Item = &'a Container<'a>> + use<'a> {
        self.init.iter().chain(self.containers)
    }

    pub(super) fn status(&self, container: &Container) -> &ContainerStatus {
        let status = self.pod.status();
        let statuses = if container.is_init { status.init_container_statuses() } else { status.container_statuses() };
        // A real kubelet sorts them by name, so those of an imported pod can be in another order than its spec.
        statuses.iter().find(|status| status.name() == container.name()).unwrap_or(ContainerStatus::absent())
    }

    pub(super) fn status_mut(&mut self, container: &Container) -> &mut ContainerStatus {
        let status = self.pod.status_mut();
        let statuses =
            if container.is_init { status.init_container_statuses_mut() } else { status.container_statuses_mut() };
        let place = statuses.iter().position(|status| status.name() == container.name()).unwrap_or(statuses.len());
        if place == statuses.len() {
            statuses.push(ContainerStatus::build(|status| {
                status.set_name(container.name()).set_restart_count(0);
            }));
        }
        &mut statuses[place]
    }

    pub(super) fn state(&self, container: &Container) -> &ContainerState {
        self.status(container).state()
    }

    pub(super) fn exit_code(&self, container: &Container) -> Option<i64> {
        self.state(container).terminated().exit_code()
    }

    pub(super) fn has_run(&self, container: &Container) -> bool {
        let status = self.status(container);
        status.state().has_running() || status.state().has_terminated() || status.last_state().has_terminated()
    }

    pub(super) fn set_state(&mut self, container: &Container, state: ContainerState) {
        let is_done = container.is_init && container.role != Role::Sidecar && state.terminated().exit_code() == Some(0);
        self.status_mut(container).set_image(container.image()).set_ready(is_done).set_state(state);
    }

    pub(super) fn set_waiting(&mut self, container: &Container, reason: Waiting, message: &str) {
        let state = ContainerState::build(|state| {
            state.waiting_mut().set_reason(reason).set_message(omit_empty(message));
        });
        self.set_state(container, state);
    }

    pub(super) fn set_running(&mut self, container: &Container) {
        let now = self.ctx.now();
        let Cluster { configs, store, .. } = &mut *self.ctx.cluster;
        configs.note_start(store, &self.pod, container.spec);
        let status = self.status_mut(container);
        if status.last_state().has_terminated() {
            status.set_restart_count(status.restart_count().unwrap_or(0).saturating_add(1));
        }
        self.set_state(
            container,
            ContainerState::build(|state| {
                state.running_mut().set_started_at(now);
            }),
        );
    }

    /// A condition that keeps its status keeps its time.
    pub(super) fn set_condition(&mut self, kind: &str, is_true: bool, reason: &str, message: &str) {
        let condition = pods::condition(kind, is_true, reason, message, self.ctx.now());
        pods::set_condition(self.pod.status_mut().conditions_mut(), condition);
    }

    pub(super) fn set_readiness(&mut self, is_ready: bool) {
        self.set_condition(CONTAINERS_READY, is_ready, "", "");
        self.set_condition(READY, is_ready, "", "");
    }

    /// For a pod that has not ended.
    pub(super) fn update_status(&mut self) {
        let mut is_ready = true;
        for container in self.all().filter(|container| !container.is_init || container.role == Role::Sidecar) {
            let passes = self.is_ready(container);
            self.status_mut(container).set_ready(passes);
            is_ready &= passes;
        }
        let has_begun = self.containers.iter().all(|container| self.has_run(container));
        self.pod.status_mut().set_phase(if has_begun { PodPhase::Running } else { PodPhase::Pending });
        let was_ready = pod::ready_since(self.pod.json()).is_some();
        self.set_readiness(is_ready);
        if is_ready && !pod::is_batch(self.pod.json()) && (!was_ready || self.ctx.step.reasons.is_empty()) {
            self.ctx.explain(KubeletReason::Ready);
        } else if self.ctx.step.reasons.is_empty() {
            self.ctx.explain(KubeletReason::Running);
        }
    }
}
