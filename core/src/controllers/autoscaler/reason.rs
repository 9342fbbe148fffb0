//! Why the HorizontalPodAutoscaler controller did what it did.

/// CPU is counted in thousandths of a core.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// A percentage of what the pods request.
    Utilization(i64),
    AverageValue(i64),
}

/// What kept the count from the steadied proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Restraint {
    ScaleUpLimit,
    ScaleDownLimit,
    TooManyReplicas,
    TooFewReplicas,
}

/// Why a metric gave no proposal.
#[derive(Clone, Debug, PartialEq)]
pub enum Unmeasured {
    NoLoad,
    NoRunningPods,
    NoReadyPods,
    NoRequest {
        container: String,
        pod: String,
    },
    /// The learner's answer for a metric that is not simulated.
    Answered {
        metric: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum AutoscalerReason {
    AwaitsTurn {
        seconds: i64,
    },
    NoTarget {
        target: String,
    },
    NoSelector,
    Ambiguous {
        others: String,
    },
    Disabled,
    OutOfBounds {
        current: i64,
        bound: i64,
    },
    Unmeasured(Unmeasured),
    /// `level` is in the target's unit.
    Proposed {
        level: i64,
        target: Target,
        current: i64,
        replicas: i64,
        is_tolerated: bool,
    },
    Stabilized {
        proposal: i64,
        replicas: i64,
        window_seconds: i64,
    },
    Limited {
        limit: Restraint,
        replicas: i64,
    },
    Rescaled {
        target: String,
        from: i64,
        to: i64,
    },
}
