//! Reasons within a sync, and within an Application's deletion.

use sai_kinds::ObjectRef;
use sai_kinds::app_project::Closure;
use sai_kinds::application::{DeleteHook, DeletePolicy, SyncPhase};
use sai_kinds::health::HealthStatus;

use super::{SpecFlaw, Warning};

#[derive(Clone, Debug, PartialEq)]
pub enum SyncReason {
    Blocked { closure: Closure },
    CreatesNamespace { name: String },
    WaveStarted { phase: SyncPhase, wave: i64, tally: Tally, is_first: bool },
    BetweenWaves { left_seconds: i64 },
    Awaits { awaited: Awaited, object: ObjectRef, is_hook: bool, health: Option<HealthStatus>, others: usize },
    Recreates { object: ObjectRef },
    DropsField { object: ObjectRef, path: String, is_compared: bool },
    KeepsUnpruned { object: ObjectRef },
    PruneNotAsked { object: ObjectRef },
    PartlyRefused { fault: SyncFault },
    StartsFailureHooks { fault: SyncFault, count: usize },
    DeletesHooks { policy: DeletePolicy, count: usize },
    Finished { id: String, awaited_last_wave: bool },
    Rehearsed { id: String },
    AwaitsRetry { retry: i64, left_seconds: i64 },
    Retries { retry: i64, id: String, refreshes: bool },
}

/// What one wave did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub hooks: usize,
    pub applied: usize,
    /// Of those two, the ones that were not so already.
    pub changed: usize,
    pub pruned: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    /// For a hook, its end.
    Health,
    Deletion,
    Confirmation,
}

/// Why an attempt to sync fails.
#[derive(Clone, Debug, PartialEq)]
pub enum SyncFault {
    CannotCompare { explanation: String },
    Obstacle(Warning),
    KindForbidden { object: ObjectRef, project: String, is_namespaced: bool },
    NamespaceForbidden { object: ObjectRef, project: String },
    Refused { object: ObjectRef, explanation: String },
    HookFailed { object: ObjectRef, phase: SyncPhase },
    Degraded { object: ObjectRef },
    Vanished { object: ObjectRef },
    Terminated,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeletionReason {
    StartsHooks { moment: DeleteHook, count: usize },
    AwaitsHook { moment: DeleteHook, hook: ObjectRef },
    HooksDone { moment: DeleteHook },
    CleansHooks { moment: DeleteHook, count: usize },
    DeletesWave { wave: i64, count: usize, later: usize },
    AwaitsRemoval { object: ObjectRef },
    AwaitsConfirmation { object: ObjectRef, app: String },
    Emptied { kept: usize },
    NoCluster,
    OthersFinalizers { names: String },
    Stuck(DeletionFault),
    Project { apps: usize },
}

/// Displays as the message of a `DeletionError`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DeletionFault {
    #[error("{}", .0.of_lookup())]
    NoProject(SpecFlaw),
    #[error("{message}")]
    Source { message: String, explanation: String },
    #[error("{moment} hook(s) failed: {}", listed(.hooks))]
    HooksFailed { moment: DeleteHook, hooks: Vec<ObjectRef> },
}

fn listed(hooks: &[ObjectRef]) -> String {
    hooks.iter().map(|hook| format!("{}/{}", hook.namespace, hook.name)).collect::<Vec<_>>().join(", ")
}

impl SpecFlaw {
    /// How a missing project is worded outside the refresh.
    pub(crate) fn of_lookup(&self) -> String {
        match self {
            Self::NoProject(name) => {
                format!("error getting app project \"{name}\": appproject.argoproj.io \"{name}\" not found")
            }
            other => other.to_string(),
        }
    }
}
