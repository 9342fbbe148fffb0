//! Why a Rollout stands still: it waits for something, or its declaration is refused.

use sai_kinds::ObjectRef;

use super::{Pause, Share};

#[derive(Clone, Debug, PartialEq)]
pub enum Wait {
    /// For the answer to a question about this object.
    Answer {
        object: ObjectRef,
    },
    Healthy {
        revision: i64,
        replicas: i64,
    },
    Pods {
        revision: i64,
        available: i64,
        wanted: i64,
    },
    /// Nothing that is under way can end what `status.message` reports.
    Blocked {
        message: String,
    },
    /// Only the status was brought up to date; the next reconcile acts on it.
    StatusRecorded,
    SpecPaused {
        blue_green: bool,
    },
    Paused {
        pause: Pause,
        seconds_left: Option<i64>,
    },
    Analysis {
        name: String,
    },
    Experiment {
        name: String,
    },
    Aborted {
        revision: i64,
    },
    /// With `abortScaleDownDelaySeconds: 0`, a preview and the pods of a `setCanaryScale` are never removed.
    AbortedPodsKept {
        revision: i64,
        pods: i64,
    },
    /// A fault of the real controller: each side waits for the other, and the traffic stays on the aborted version.
    AbortStuck {
        share: Share,
    },
    /// A fault of the real controller: a change of `replicas` that cannot be carried out blocks all else.
    ScalingBlocked {
        replicas: i64,
    },
    TimedOut {
        seconds: i64,
        revision: i64,
        available: i64,
        wanted: i64,
    },
    ScaleDownDelay {
        revision: i64,
        seconds_left: i64,
    },
    /// A fault of the real controller: a delay of 0 sets no deadline, so none ever passes.
    ZeroDelay {
        revision: i64,
    },
    /// `maxSurge` or `maxUnavailable` cannot be read, which the controller takes for 0 in both.
    NoRoom,
    StablePods {
        available: i64,
        needed: i64,
    },
    Subsets {
        name: String,
    },
    RestartTime {
        seconds_left: i64,
    },
    /// A PodDisruptionBudget refuses the eviction.
    Budget {
        name: String,
    },
    Restart {
        left: usize,
    },
}

/// The kind of mistake behind an InvalidSpec.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpecRule {
    Range,
    Selector,
    PodTemplate,
    VariableName,
    Workload,
    OneStrategy,
    OneActionPerStep,
    Duration,
    NoRoomToUpdate,
    NeedsRouter,
    NeedsServices,
    DistinctServices,
    Conflict,
    Missing {
        kind: &'static str,
    },
    ServiceSelector,
    ServiceTaken,
    Routes,
    ManagedRoutes,
    RouteMatch,
    AnalysisArguments,
    ArgumentSource,
    AnalysisMerge,
    EndlessAnalysis,
    /// The count is an argument, and the check sees only the template's own defaults.
    CountWithoutDefault,
}
