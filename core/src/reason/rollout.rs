//! Why the Rollout controller did what it did, or did nothing.

mod standstill;

pub use standstill::{SpecRule, Wait};

use sai_kinds::ObjectRef;
use sai_kinds::analysis::Verdict;
pub use sai_kinds::rollout::{Analysis, Pause};

/// One decision of the Rollout controller. Steps are numbered from 1, and times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub enum RolloutReason {
    /// The declaration is refused, and nothing else happens until it is mended.
    InvalidSpec {
        rule: SpecRule,
        message: String,
    },
    SpecMended,
    /// A write failed, so the rest of the reconcile was left out.
    Failed {
        message: String,
    },
    /// A fault of the real controller: it cannot read a rule with no `http`, or a path with no Service.
    CrashedOnIngress {
        ingress: String,
    },
    /// A fault of the real controller: it stops reading the pod template at a malformed quantity, and goes on.
    TemplateCutShort {
        quantity: String,
    },
    /// This and the next are also said of an AnalysisRun and an Experiment.
    OtherInstance {
        instance: String,
    },
    BeingDeleted,
    ReplicasDefaulted,
    Deleted,
    /// An ALB's Ingress that no Rollout uses any more.
    ActionReset {
        ingress: String,
        is_reset: bool,
    },
    Released {
        object: ObjectRef,
        abandoned: bool,
    },
    Claimed {
        name: String,
        adopted: bool,
    },

    ReplicaSetCreated {
        revision: i64,
        hash: String,
        occasion: Occasion,
    },
    ReplicaSetReused {
        revision: i64,
        earlier: i64,
    },
    ReplicaSetUpdated {
        revision: i64,
    },
    HistoryTrimmed {
        revision: i64,
        limit: i64,
    },
    RecordDeleted {
        name: String,
    },
    UpdateStarted {
        revision: i64,
        steps: usize,
        after_abort: bool,
    },
    StepsChanged {
        revision: i64,
    },
    BackToStable {
        revision: i64,
    },
    ReplicasChanged {
        from: i64,
        to: i64,
    },
    Scaled {
        revision: i64,
        from: i64,
        to: i64,
        rule: Scaling,
    },
    SizeKept {
        revision: i64,
        pods: i64,
        replicas: i64,
    },
    WorkloadScaled {
        name: String,
        to: i64,
    },
    PodsRelabelled {
        revision: i64,
    },

    ScaleDownScheduled {
        revision: i64,
        seconds: i64,
        aborted: bool,
    },
    ScaleDownCancelled {
        revision: i64,
    },
    ServiceSwitched {
        service: String,
        role: ServiceRole,
        revision: i64,
    },
    RouterWritten {
        object: ObjectRef,
        share: Share,
    },
    HeaderRouteSet {
        object: ObjectRef,
        route: String,
        headers: Vec<String>,
    },
    MirrorRouteSet {
        object: ObjectRef,
        route: String,
        percent: i64,
    },
    /// By a step with no `match`.
    RouteRemoved {
        object: ObjectRef,
        route: String,
    },
    RoutesCleared {
        object: ObjectRef,
        rule: Weighting,
    },
    SubsetsWritten {
        name: String,
    },
    WeightKept {
        share: Share,
        rule: Weighting,
    },
    WeightSet {
        share: Share,
        rule: Weighting,
    },

    StepCompleted {
        step: usize,
        steps: usize,
        end: StepEnd,
    },
    /// By `promote --full`, or else by the rollback window.
    StepsSkipped {
        full: bool,
    },
    Paused {
        pause: Pause,
        seconds: Option<i64>,
    },
    Aborted {
        revision: i64,
        cause: AbortCause,
    },
    Retried {
        revision: i64,
        has_steps: bool,
    },
    /// An abort with no update under way.
    AbortIgnored,
    /// A fault of the real controller: a full promotion or a rollback window lifts a deadline's abort, again and again.
    AbortOverruled,
    Promoted {
        revision: i64,
        rule: Promotion,
    },
    PreviewPassed {
        replicas: i64,
    },
    DeadlineExceeded {
        seconds: i64,
        /// None when no update is under way, so that there is none to abort.
        aborts: Option<bool>,
    },
    BecameHealthy {
        revision: i64,
        replicas: i64,
    },
    PodsRestarted {
        evicted: usize,
        left: usize,
        at_once: i64,
    },
    RestartFinished,

    AnalysisStarted {
        name: String,
        analysis: Analysis,
    },
    AnalysisPassed {
        name: String,
        analysis: Analysis,
    },
    ExperimentStarted {
        name: String,
    },
    /// A fault of the real controller: while paused, it forgets a finished Experiment and starts another.
    ExperimentRepeated {
        name: String,
    },
    Terminated {
        object: ObjectRef,
    },

    /// Nothing was decided, because of this.
    Waiting(Wait),
}

impl RolloutReason {
    /// Of one reconcile's reasons the most prominent is its headline. None is for bookkeeping and waiting.
    pub(crate) fn prominence(&self) -> Option<u8> {
        use RolloutReason::*;
        match self {
            Aborted { .. } | ServiceSwitched { role: ServiceRole::ActiveFastTracked, .. } => Some(3),
            UpdateStarted { .. }
            | StepsChanged { .. }
            | BackToStable { .. }
            | StepsSkipped { .. }
            | Paused { .. }
            | Retried { .. }
            | Promoted { .. }
            | DeadlineExceeded { .. }
            | AnalysisStarted { .. }
            | AbortIgnored
            | HeaderRouteSet { .. }
            | MirrorRouteSet { .. }
            | TemplateCutShort { .. }
            | ExperimentRepeated { .. }
            | ExperimentStarted { .. } => Some(2),
            SpecMended
            | ReplicasDefaulted
            | ReplicaSetCreated { .. }
            | Scaled { .. }
            | ServiceSwitched { role: ServiceRole::Active | ServiceRole::ActiveAfterAbort, .. }
            | WeightSet { .. }
            | RouteRemoved { .. }
            | RoutesCleared { .. }
            | StepCompleted { .. }
            | PodsRestarted { .. } => Some(1),
            BecameHealthy { .. } => Some(0),
            _ => None,
        }
    }
}

/// A weight out of `maxTrafficWeight`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub weight: i64,
    pub of: i64,
}

/// Why no ReplicaSet ran the declared template.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occasion {
    FirstSight,
    NewTemplate,
    /// The one that the status names was deleted, or no longer matches the selector.
    SetGone,
}

/// The rule that set a ReplicaSet's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    Declared {
        replicas: i64,
    },
    NearestShare {
        share: Share,
        replicas: i64,
        canary: i64,
        stable: i64,
    },
    Corridor {
        canary: i64,
        /// None when the declared version is the stable one.
        stable: Option<i64>,
        most_pods: i64,
        fewest_available: i64,
    },
    Takeover {
        replicas: i64,
    },
    RoundedUp {
        share: Share,
        replicas: i64,
    },
    MinPods {
        share: Share,
    },
    CanaryScale,
    StableStaysWhole {
        replicas: i64,
    },
    DynamicStable {
        share: Share,
    },
    Aborted,
    Preview,
    FullPreview,
    Superseded,
    NeverReady,
    /// A fault of the real controller: while it waits, an old preview is scaled to full size.
    FullSizeWhileDelayed {
        replicas: i64,
    },
    DelayOver,
    TooManyDelayed {
        limit: i64,
    },
}

/// The rule that set the router's weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weighting {
    NoUpdate,
    Aborted,
    StableRegrowing,
    NoCanaryPods,
    NoSteps,
    FullPromotion,
    PodsNotInPlace,
    Step,
    StepsDone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ServiceRole {
    Stable,
    Canary,
    CanaryAfterAbort,
    PingPong,
    Preview,
    Active,
    ActiveAfterAbort,
    /// Switched with no pause or analysis, because the ReplicaSet was waiting out a scale-down delay.
    ActiveFastTracked,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepEnd {
    PodsInPlace {
        canary: i64,
        stable: i64,
    },
    Waited {
        seconds: i64,
    },
    Resumed,
    /// A fault of the real controller: it takes another pause's `controllerPause` for this step having been resumed.
    MistakenForResumed,
    AnalysisPassed,
    ExperimentPassed,
    RouteSet,
    /// The step is not simulated, and the learner has said to go on.
    Answered,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AbortCause {
    Command,
    Deadline,
    Plugin {
        name: String,
    },
    /// It was aborted before, and something else has overwritten the condition since.
    Earlier,
    /// An AnalysisRun or an Experiment ended so.
    Verdict {
        object: ObjectRef,
        verdict: Verdict,
    },
}

/// Why a revision became the stable one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Promotion {
    FirstDeploy,
    /// The stable ReplicaSet is gone, which the controller cannot tell from a first deploy.
    StableGone,
    /// The active Service selects no revision, which it cannot tell from one either.
    NothingActive,
    Full,
    RollbackWindow {
        revisions: i64,
    },
    StepsDone {
        steps: usize,
    },
    WithinDelay,
    Switched,
}
