//! Reasons of Argo CD, and of the on-call script that can fight it. An `id` is a commit's short id.

mod source;
mod sync;

use sai_kinds::ObjectRef;
use sai_kinds::app_project::Closure;
use sai_kinds::health::HealthStatus;
use serde_json::Value;

pub use source::{SourceError, SourceFault, SpecFlaw, Warning};
pub use sync::{Awaited, DeletionFault, DeletionReason, SyncFault, SyncReason, Tally};

#[derive(Clone, Debug, PartialEq)]
pub enum ApplicationReason {
    WrongNamespace {
        namespace: String,
    },
    SkipsReconcile,
    NewCommit {
        id: String,
        polled: bool,
    },
    SameCommit {
        id: String,
        unpushed: usize,
    },
    StandsIn {
        url: String,
    },
    DropsEmpty {
        path: String,
        has_parent: bool,
    },
    CannotCompare {
        explanation: String,
    },
    Synced {
        health: HealthStatus,
        worst: Option<ObjectRef>,
        ignores: bool,
    },
    Told {
        health: HealthStatus,
    },
    Differs {
        object: ObjectRef,
        path: String,
        live: Value,
        git: Value,
    },
    NotCreated {
        object: ObjectRef,
    },
    LeftGit {
        object: ObjectRef,
    },
    NamespaceMetadataChanged,
    NotAutomated,
    WindowClosed {
        closure: Closure,
        opens_in: Option<i64>,
        by_hand: bool,
    },
    PruneOff,
    WouldWipeOut,
    LastSyncFailed {
        id: String,
    },
    SelfHealOff {
        id: String,
    },
    SelfHealWaits {
        attempt: i64,
        seconds: i64,
        left_seconds: i64,
    },
    SelfHeal {
        attempt: i64,
    },
    AutoSync {
        id: String,
        is_first: bool,
    },
    SourceChanged {
        id: String,
    },
    ManualSync,
    BeginsAgain,
    SyncRunning {
        left_seconds: i64,
    },
    /// A sync of one wave, which ends with its writes.
    SyncDone {
        id: String,
        written: usize,
        pruned: usize,
        self_heal: Option<i64>,
    },
    SyncFailed {
        fault: SyncFault,
        retry: Option<i64>,
    },
    OnCallUndid {
        count: i64,
    },
    OnCallFailed {
        printed: String,
    },
    OnCallStandsDown,
}
