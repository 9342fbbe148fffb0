//! Reasons of Argo CD, and of the on-call script that can fight it. An `id` is a commit's short id.

use sai_kinds::ObjectRef;
use sai_lang::yaml::{Objector, Problem};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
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

/// Displays as the message of the Application's condition.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum SourceError {
    #[error("Application referencing project {0} which does not exist")]
    Project(String),
    #[error("error getting cluster: cluster \"{0}\" not found")]
    Destination(String),
    #[error("Destination server missing from app spec")]
    NoDestination,
    #[error(
        "application destination server '{server}' and namespace '{namespace}' do not match any of the allowed \
         destinations in project '{project}'"
    )]
    NotAllowed { server: String, namespace: String, project: String },
    #[error("Failed to load target state: repository not found")]
    Repository(String),
    #[error("Failed to load target state: unable to resolve '{0}' to a commit SHA")]
    Revision(String),
    #[error("Failed to load target state: {0}: app path does not exist")]
    Path(String),
    #[error("Failed to load target state: Failed to unmarshal \"{0}\": {message}", message = .1.message)]
    Syntax(String, Box<Problem>),
    /// Only this tool could tell what the manifests are. The message is for when it is said to fail.
    #[error("Failed to load target state: failed to generate manifests with {0}")]
    Tool(&'static str),
}

impl SourceError {
    /// Whether a file is past one of the simulator's bounds, and so may be one that Argo CD reads.
    pub(crate) fn is_bound(&self) -> bool {
        matches!(self, Self::Syntax(_, problem) if problem.objector == Objector::Simulator)
    }

    pub(crate) fn condition(&self) -> &'static str {
        let is_of_spec =
            matches!(self, Self::Project(_) | Self::Destination(_) | Self::NoDestination | Self::NotAllowed { .. });
        if is_of_spec { "InvalidSpecError" } else { "ComparisonError" }
    }
}
