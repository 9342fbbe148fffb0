//! A pod's containers, and the part that each plays.

use sai_kinds::pod::{self, RestartPolicy};
use sai_kinds::views::{self, Pod};
use sai_kinds::workflow::executor::is_daemon;

use crate::controllers::batch_pod::executor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// Argo's own, which runs no shell here.
    Executor,
    Init,
    Main,
    /// It runs beside the main containers, and is ended when they have ended.
    Sidecar,
}

pub(crate) struct Container<'a> {
    pub spec: &'a views::Container,
    pub role: Role,
    /// The first main container, whose output is the pod's log.
    pub is_primary: bool,
    /// Whether it is meant to keep running, as an unknown program in it is then taken to do.
    pub serves: bool,
    pub(super) restart_policy: RestartPolicy,
    pub(super) is_init: bool,
}

impl<'a> Container<'a> {
    pub fn name(&self) -> &'a str {
        self.spec.name()
    }

    pub fn image(&self) -> &'a str {
        self.spec.image()
    }
}

/// The init containers and the others.
pub(super) fn all_of(pod: &Pod) -> (Vec<Container<'_>>, Vec<Container<'_>>) {
    let mut containers = listed(pod, pod.spec().containers(), false);
    if let Some(primary) = containers.iter_mut().find(|container| container.role == Role::Main) {
        primary.is_primary = true;
    }
    (listed(pod, pod.spec().init_containers(), true), containers)
}

fn listed<'a>(pod: &Pod, specs: &'a [views::Container], is_init: bool) -> Vec<Container<'a>> {
    let pods_policy = pod.spec().restart_policy().unwrap_or(RestartPolicy::Always);
    let container = |spec: &'a views::Container| {
        let (role, restart_policy) = match (executor::role_of(pod, spec.name(), is_init), pods_policy) {
            _ if is_init && pod::is_sidecar(spec) => (Role::Sidecar, RestartPolicy::Always),
            (role, RestartPolicy::Always) if is_init => (role, RestartPolicy::OnFailure),
            other => other,
        };
        let serves =
            role == Role::Sidecar || restart_policy == RestartPolicy::Always || role == Role::Main && is_daemon(pod);
        Container { spec, role, is_primary: false, serves, restart_policy, is_init }
    };
    specs.iter().map(container).collect()
}
