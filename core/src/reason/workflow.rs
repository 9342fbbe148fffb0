//! Why the Workflows controller did what it did. A `node` is a node's display name.

use std::fmt;

use crate::limits;
pub use sai_lang::allowance::Excess;
pub use sai_lang::when::Flaw as WhenFlaw;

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
        phase: String,
        message: String,
        assumed: bool,
    },
    AlreadyFinished {
        phase: String,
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
        phase: &'static str,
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
    PodsCollected {
        strategy: String,
        count: usize,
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
        parents: Vec<(String, String)>,
        holds: bool,
    },
    DagSucceeded {
        node: String,
        despite: Option<String>,
    },
    DagFailed {
        node: String,
        target: String,
        phase: String,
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
        strategy: String,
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
    ExitHandlerStarted {
        status: String,
    },
    ExitHandlerSkipped,
    ExitHandlerFailed,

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
        phase: &'static str,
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

/// One of the simulator's bounds, at which a Workflow holds still.
#[derive(Clone, Debug, PartialEq)]
pub enum Bound {
    Attempts { node: String },
    Nodes,
    Size(Excess),
}

/// For the Workflow's `status.message`.
impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (what, name) = match self {
            Bound::Attempts { node } => {
                let attempts = limits::MAX_RETRY_ATTEMPTS;
                return write!(out, "{node} failed {attempts} attempts and its retryStrategy allows more");
            }
            Bound::Nodes => {
                return write!(out, "a loop or recursion needs more than {} nodes", limits::MAX_WORKFLOW_NODES);
            }
            Bound::Size(Excess::Value) => ("a parameter is", "MAX_PARAMETER_BYTES"),
            Bound::Size(Excess::Expression) => ("an expression is", "EXPRESSION_BYTES, _DEPTH or _WORK"),
            Bound::Size(Excess::Pattern) => ("a regular expression is", "PATTERN_BYTES"),
            Bound::Size(Excess::Total) => ("the values of all nodes together are", "MAX_WORKFLOW_BYTES"),
        };
        write!(out, "{what} too large ({name})")
    }
}

/// Why a Retry node makes no further attempt.
#[derive(Clone, Debug, PartialEq)]
pub enum GiveUp {
    Limit { limit: i64 },
    Policy { policy: String, phase: String },
    Expression { expression: String, exit_code: String },
    MaxDuration { allowed: i64, elapsed: i64 },
    BackoffTooLong { allowed: i64, wait: i64 },
    Deadline { seconds: i64 },
    Shutdown,
}

/// What kind of mistake makes a Workflow invalid. The controller's message says where.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    NoEntrypoint,
    UnknownTemplate(String),
    UnknownReference(String),
    UnknownTask(String),
    UnknownVariable(String),
    MissingInput(String),
    MissingValue(String),
    MissingDependency(String),
    Cycle(String),
    RepeatedName(String),
    BadName,
    BadValue,
    BadTaskResult,
    TemplateType,
    Conflict,
    Incomplete,
    WrongPlace,
    /// No mistake, but more than the simulator will check.
    TooLarge,
}

impl WorkflowReason {
    /// Which of a reconcile's reasons makes the headline. One of weight 0 is not notable.
    pub(crate) fn weight(&self) -> u8 {
        use WorkflowReason::*;
        match self {
            Invalid { .. } | TemplateMissing { .. } | SourceGone { .. } | TooDeep { .. } | WhenBroken { .. } => 7,
            Bounded(_) | Unsupported { .. } | ReferenceMissing { .. } => 7,
            StoredCopyUsed { .. } | StoredCopyOutlivesSource { .. } | TemplatesStored { .. } | SpecStored { .. } => 6,
            GaveUp { .. } | ExitHandlerFailed | DagSucceeded { despite: Some(_), .. } | BackoffIgnored { .. } => 5,
            ShutDown { .. } | DeadlinePassed { .. } | TimedOut { .. } | PodDeleted { .. } | NodeError { .. } => 5,
            Finished { .. } => 4,
            Retrying { .. } | BackingOff { .. } | RetrySucceeded { .. } | ExitHandlerStarted { .. } => 3,
            WhenFalse { .. } | DependsDecided { holds: false, .. } | ContinuedOn { .. } | FailedFast { .. } => 3,
            PodEnded { phase: "Failed" | "Error", .. } | PodStuck { .. } | Suspended { .. } | SuspendElapsed { .. } => {
                2
            }
            LoopExpanded { .. } | HookStarted { .. } | StoodIn { .. } => 2,
            Started { .. } | PodCreated { .. } => 1,
            _ => 0,
        }
    }
}
