//! Why the Workflows controller did what it did. A `node` is a node's display name.

mod executor;
mod flaws;
mod locks;
mod storage;

use sai_kinds::workflow::{NodePhase, Shutdown, WorkflowPhase};
pub use sai_lang::allowance::Excess;
pub use sai_lang::when::Flaw as WhenFlaw;

pub use executor::ExecutorReason;
pub use flaws::{Bound, Flaw, GiveUp};
pub use locks::{LockEvent, LockReason};
pub use storage::StorageReason;

#[derive(Clone, Debug, PartialEq)]
pub enum WorkflowReason {
    Started {
        entrypoint: String,
    },
    Invalid {
        flaw: Flaw,
        message: String,
    },
    Finished {
        phase: WorkflowPhase,
        message: String,
        assumed: bool,
    },
    AlreadyFinished {
        phase: WorkflowPhase,
    },
    Waiting {
        pods: i64,
    },
    MoreAlike {
        count: usize,
    },

    TemplatesStored {
        keys: Vec<String>,
    },
    SpecStored {
        library: String,
    },
    /// A node starts from the stored copy, and the live template differs, first in `field`.
    StoredCopyUsed {
        node: String,
        library: String,
        template: String,
        field: String,
        stored: String,
        live: String,
    },
    StoredCopyOutlivesSource {
        node: String,
        library: String,
        template: String,
    },
    SourceGone {
        library: String,
        message: String,
    },
    TemplateMissing {
        library: String,
    },

    PodCreated {
        node: String,
        pod: String,
        image: String,
        again: bool,
    },
    PodRunning {
        node: String,
    },
    PodEnded {
        node: String,
        phase: NodePhase,
        message: String,
    },
    PodStuck {
        node: String,
        message: String,
    },
    PodInitializing {
        node: String,
    },
    PodHeld {
        node: String,
    },
    PodMissing {
        node: String,
        seconds: i64,
    },
    PodDeleted {
        node: String,
    },
    OverQuota {
        node: String,
        seconds: i64,
    },
    PodRefused {
        node: String,
    },
    /// Its pod has succeeded without an output that the template now declares.
    OutputsMissing {
        node: String,
    },
    DaemonReady {
        node: String,
    },
    DaemonExited {
        node: String,
    },
    DaemonEnded {
        node: String,
    },
    /// A container of a `containerSet` has failed.
    SetEnded {
        node: String,
        container: String,
    },
    RequestQueued {
        node: String,
    },
    Requested {
        node: String,
        url: String,
        outcome: String,
        phase: NodePhase,
    },
    NodeError {
        node: String,
        message: String,
    },

    WhenFalse {
        node: String,
        when: String,
    },
    WhenBroken {
        node: String,
        when: String,
        flaw: WhenFlaw,
    },
    ReferenceMissing {
        node: String,
        tag: String,
    },
    LoopExpanded {
        node: String,
        items: usize,
    },
    GroupSucceeded {
        group: String,
        steps: usize,
    },
    GroupFailed {
        node: String,
    },
    ContinuedOn {
        node: String,
    },
    /// `parents` holds each task that `depends` names, with its phase.
    DependsDecided {
        node: String,
        depends: String,
        parents: Vec<(String, NodePhase)>,
        holds: bool,
    },
    DagSucceeded {
        node: String,
        despite: Option<String>,
    },
    DagFailed {
        node: String,
        target: String,
        phase: NodePhase,
    },
    ParallelismReached {
        limit: i64,
        active: i64,
    },
    FailedFast {
        node: String,
        active: i64,
    },

    /// `inherited` means that the strategy is the Workflow's, not the template's.
    Retrying {
        node: String,
        failures: usize,
        limit: Option<i64>,
        inherited: bool,
    },
    BackingOff {
        node: String,
        failures: usize,
        seconds: i64,
    },
    BackoffIgnored {
        node: String,
    },
    RetrySucceeded {
        node: String,
        attempts: usize,
    },
    GaveUp {
        node: String,
        attempts: usize,
        why: GiveUp,
    },

    Suspended {
        node: String,
        seconds: Option<i64>,
    },
    SuspendElapsed {
        node: String,
        seconds: i64,
    },
    WorkflowSuspended,
    ShutDown {
        node: String,
        strategy: Shutdown,
    },
    DeadlinePassed {
        node: String,
        seconds: i64,
    },
    TooLateToStart {
        node: String,
    },
    TimedOut {
        node: String,
        seconds: i64,
    },
    HookStarted {
        node: String,
        hook: String,
    },
    HookBroken {
        node: String,
        hook: String,
        message: String,
    },
    ExitHandlerStarted {
        status: WorkflowPhase,
    },
    ExitHandlerSkipped,
    ExitHandlerFailed,

    Lock(LockReason),
    Storage(StorageReason),

    TooDeep {
        node: String,
        depth: usize,
    },
    Bounded(Bound),
    /// A node waits for the learner's word on `what`, which is not simulated.
    Unsupported {
        node: String,
        what: String,
    },
    /// A node ends as the learner has said.
    StoodIn {
        node: String,
        phase: NodePhase,
    },

    /// `argo retry` dropped this many nodes, and kept this many stored templates.
    RetriedByHand {
        nodes: usize,
        stored_templates: usize,
    },
    Resubmitted {
        from: String,
    },
}

impl WorkflowReason {
    /// Which of a reconcile's reasons makes the headline. One of weight 0 is not notable.
    pub(crate) fn weight(&self) -> u8 {
        use WorkflowReason::*;
        match self {
            Invalid { .. } | TemplateMissing { .. } | SourceGone { .. } | TooDeep { .. } | WhenBroken { .. } => 7,
            Bounded(_) | Unsupported { .. } | ReferenceMissing { .. } => 7,
            HookBroken { .. } | OutputsMissing { .. } | PodRefused { .. } | DaemonExited { .. } => 7,
            Lock(LockReason { event: LockEvent::NoLimit | LockEvent::NoDatabase, .. }) => 7,
            StoredCopyUsed { .. } | StoredCopyOutlivesSource { .. } | TemplatesStored { .. } | SpecStored { .. } => 6,
            GaveUp { .. } | ExitHandlerFailed | DagSucceeded { despite: Some(_), .. } | BackoffIgnored { .. } => 5,
            ShutDown { .. } | DeadlinePassed { .. } | TimedOut { .. } | PodDeleted { .. } | NodeError { .. } => 5,
            Finished { .. } => 4,
            Retrying { .. } | BackingOff { .. } | RetrySucceeded { .. } | ExitHandlerStarted { .. } => 3,
            WhenFalse { .. } | DependsDecided { holds: false, .. } | ContinuedOn { .. } | FailedFast { .. } => 3,
            Lock(LockReason { event: LockEvent::Released { .. }, .. }) => 1,
            Lock(_) | Storage(StorageReason::CacheHit { .. } | StorageReason::CacheStale { .. }) => 3,
            PodEnded { phase: NodePhase::Failed | NodePhase::Error, .. } | PodStuck { .. } => 2,
            Suspended { .. } | SuspendElapsed { .. } | DaemonReady { .. } | SetEnded { .. } | Requested { .. } => 2,
            OverQuota { .. } | LoopExpanded { .. } | HookStarted { .. } | StoodIn { .. } => 2,
            Started { .. } | PodCreated { .. } => 1,
            _ => 0,
        }
    }
}
