//! What must be there before a container starts: the pod's volumes, its image and its environment.
//!
//! Upstream: `startContainer` in `pkg/kubelet/kuberuntime/kuberuntime_container.go`; `WaitForAttachAndMount` in
//! `pkg/kubelet/volumemanager`; `verifyRunAsNonRoot` in `kuberuntime/security_context_others.go`.

use sai_kinds::pod::{self, Waiting};

use super::references::{self, Reference};
use super::{Container, KubeletReason, Pass, Role};
use crate::world::Fault;

/// Why a container cannot start: its state, the kubelet's message, and what the learner is told.
type Hindrance = (Waiting, String, KubeletReason);

impl Pass<'_, '_> {
    /// Only a volume that some container uses is mounted. A pod that has them keeps them.
    pub(super) fn mount_volumes(&mut self) -> bool {
        if self.all().any(|container| self.has_run(container)) {
            return true;
        }
        let is_first_look = self.pod.status().container_statuses().is_empty();
        let unstarted = if self.init.is_empty() { Waiting::ContainerCreating } else { Waiting::PodInitializing };
        for container in self.all().filter(|_| is_first_look) {
            self.set_waiting(container, unstarted, "");
        }
        let mounts = || self.all().flat_map(|container| container.spec.volume_mounts());
        let used =
            self.pod.spec().volumes().iter().filter(|volume| mounts().any(|mount| mount.name() == volume.name()));
        let mut are_mounted = true;
        for volume in used.collect::<Vec<_>>() {
            let Some((Reference { object, key }, message)) = references::missing_content(self.ctx, &self.pod, volume)
            else {
                continue;
            };
            self.ctx.warning(self.target, "FailedMount", message);
            self.ctx.announce(KubeletReason::CannotMount { volume: volume.name().to_owned(), object, key });
            are_mounted = false;
        }
        are_mounted
    }

    /// Starts a container that is waiting, if nothing keeps it from that.
    pub(super) fn start(&mut self, container: &Container) {
        let state = self.state(container);
        if state.has_running() || state.has_terminated() || !self.has_backed_off(container) {
            return;
        }
        let Some((waiting, message, why)) = self.hindrance(container) else { return self.set_running(container) };
        if self.state(container).waiting().reason() == Some(waiting) {
            self.ctx.explain(why);
        } else if waiting == Waiting::ImagePullBackOff {
            self.ctx.warning(self.target, "Failed", format!("Error: {waiting}"));
            self.ctx.explain(why);
        } else {
            self.ctx.warning(self.target, "Failed", format!("Error: {message}"));
            self.ctx.announce(why);
        }
        self.set_waiting(container, waiting, &message);
    }

    fn hindrance(&mut self, container: &Container) -> Option<Hindrance> {
        let (name, image) = (container.name().to_owned(), container.image().to_owned());
        if container.role == Role::Executor {
            return None;
        }
        // An image that was pulled stays pulled.
        if !self.has_run(container) && self.ctx.world().image(&image).fault == Some(Fault::ImagePullBackOff) {
            return Some((Waiting::ImagePullBackOff, String::new(), KubeletReason::CannotPull { image }));
        }
        if !pod::is_image_name(&image) {
            let message = format!(
                "Failed to apply default image tag {image:?}: couldn't parse image name {image:?}: invalid reference format"
            );
            return Some((Waiting::InvalidImageName, message, KubeletReason::InvalidImage { image }));
        }
        if let Some((Reference { object, key }, message)) =
            references::missing_variable(self.ctx, &self.pod, container.spec)
        {
            return Some((
                Waiting::CreateContainerConfigError,
                message,
                KubeletReason::CannotConfigure { container: name, object, key },
            ));
        }
        self.runs_as_forbidden_root(container).then(|| {
            let pod = format!("{}_{}({})", self.pod.name(), self.pod.namespace(), self.pod.uid());
            let message = format!("container's runAsUser breaks non-root policy (pod: {pod:?}, container: {name})");
            (Waiting::CreateContainerConfigError, message, KubeletReason::RootForbidden { container: name })
        })
    }

    fn runs_as_forbidden_root(&self, container: &Container) -> bool {
        let (own, pods) = (container.spec.security_context(), self.pod.spec().security_context());
        own.run_as_non_root().or(pods.run_as_non_root()) == Some(true)
            && own.run_as_user().or(pods.run_as_user()) == Some(0)
    }
}
