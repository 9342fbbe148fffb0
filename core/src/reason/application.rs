//! Reasons of Argo CD, and of the on-call script that can fight it. An `id` is a commit's short id.

use serde_json::Value;

use crate::cluster::ObjectRef;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ApplicationReason {
    WrongNamespace { namespace: String },
    Cascade,
    NewCommit { id: String, polled: bool },
    SameCommit { id: String, unpushed: usize },
    CannotCompare { explanation: String },
    Synced { health: &'static str, worst: Option<ObjectRef>, ignores: bool },
    Told { health: &'static str },
    Differs { object: ObjectRef, path: String, live: Value, git: Value },
    NotCreated { object: ObjectRef },
    LeftGit { object: ObjectRef },
    NotAutomated,
    PruneOff,
    WouldWipeOut,
    LastSyncFailed { id: String },
    SelfHealOff { id: String },
    SelfHealWaits { attempt: i64, seconds: i64, left_seconds: i64 },
    SelfHeal { attempt: i64 },
    AutoSync { id: String, is_first: bool },
    SourceChanged { id: String },
    ManualSync,
    BeginsAgain,
    SyncRunning { left_seconds: i64 },
    AwaitsHealth { object: ObjectRef },
    SyncDone { id: String, written: usize, pruned: usize, self_heal: Option<i64> },
    SyncFailed { explanation: String, retry: Option<i64> },
    OnCallUndid { count: i64 },
    OnCallFailed { printed: String },
    OnCallStandsDown,
}
