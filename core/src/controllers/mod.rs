//! The controllers. Each is two functions: `watch` says whom a write concerns, and `reconcile` looks at the objects as
//! they are now and acts. None knows a lesson, a scenario, or why it was woken.

pub mod analysis;
pub mod application;
pub mod application_set;
pub mod autoscaler;
pub mod batch_pod;
pub mod claim;
mod container;
pub mod cron;
pub mod daemon_set;
pub mod deployment;
pub mod events;
pub mod experiment;
pub mod garbage;
pub(crate) mod http;
pub mod job;
pub mod kubelet;
pub mod namespace;
pub(crate) mod nodes;
pub mod notifications;
pub mod on_call;
pub mod pods;
pub mod quota;
pub mod replica_set;
pub mod rollout;
mod spec;
pub mod stateful_set;
pub mod timed_events;
pub mod workflow;

pub(crate) use spec::ControllerSpec;

use crate::controller::Controller;

/// In the order in which they take their turns within one second, so that each sees the finished work of those above it.
pub(crate) const SPECS: &[ControllerSpec] = &[
    claim::SPEC,
    kubelet::SPEC,
    garbage::SPEC,
    quota::SPEC,
    namespace::SPEC,
    replica_set::SPEC,
    deployment::SPEC,
    stateful_set::SPEC,
    daemon_set::SPEC,
    job::SPEC,
    cron::job::SPEC,
    analysis::SPEC,
    experiment::SPEC,
    rollout::SPEC,
    autoscaler::SPEC,
    workflow::SPEC,
    cron::workflow::SPEC,
    on_call::SPEC,
    timed_events::SPEC,
    application_set::SPEC,
    application::SPEC,
    notifications::ROLLOUTS_SPEC,
    notifications::APPLICATIONS_SPEC,
    events::manager::SPEC,
    events::source::SPEC,
    events::sensor::SPEC,
];

pub fn all() -> impl DoubleEndedIterator<Item = Controller> {
    SPECS.iter().map(|spec| spec.controller)
}

/// Those that a learner can switch off.
pub fn switchable() -> impl Iterator<Item = Controller> {
    all().filter(|controller| controller.is_argo() && spec(*controller).runs_inside.is_none())
}

/// A controller, and those that run inside its program.
pub(crate) fn process_of(controller: Controller) -> impl Iterator<Item = Controller> {
    all().filter(move |part| *part == controller || spec(*part).runs_inside == Some(controller))
}

/// The one that looks after objects of this kind.
pub(crate) fn of_kind(kind: &str) -> Option<&'static ControllerSpec> {
    SPECS.iter().find(|spec| spec.controller.kind() == kind)
}

/// A controller's place in [`SPECS`].
pub(crate) fn turn(controller: Controller) -> usize {
    all().take_while(|other| *other != controller).count()
}

pub(crate) fn spec(controller: Controller) -> &'static ControllerSpec {
    &SPECS[turn(controller)]
}
