//! Reasons of the Experiment controller.

use super::analysis::Verdict;

#[derive(Clone, Debug, PartialEq)]
pub enum ExperimentReason {
    InvalidSpec {
        message: String,
    },
    /// It, or an analysis or a pod of its, holds still for a question.
    AwaitingAnswer,
    SetCreated {
        template: String,
    },
    Scaled {
        template: String,
        from: i64,
        to: i64,
    },
    /// The template's part is over, so its pods go.
    Retired {
        template: String,
        pods: i64,
    },
    /// The Experiment is over, and the template's pods stay this much longer.
    Lingering {
        template: String,
        seconds: i64,
    },
    ServiceCreated {
        template: String,
        service: String,
    },
    /// The template asks for a Service, but its containers list no port.
    ServiceNeedsPorts {
        template: String,
    },
    ServiceDeleted {
        service: String,
    },
    AnalysisStarted {
        analysis: String,
    },
    AnalysisStopped {
        analysis: String,
    },
    AwaitingPods {
        available: i64,
        wanted: i64,
        /// The clock is running already, and a pod has dropped out since.
        has_begun: bool,
    },
    /// All pods are available.
    Began(Term),
    Running(Term),
    /// Its end is decided, and the next reconcile records the result.
    Stopping,
    Ended {
        verdict: Verdict,
        ending: Ending,
    },
    AlreadyEnded {
        verdict: Verdict,
    },
}

/// What a running Experiment waits for. An analysis that does not pass ends it in any case.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Duration {
        seconds_left: i64,
    },
    RequiredAnalyses,
    NoDuration,
    /// The real controller takes a duration that it cannot read for one that never ends.
    UnreadableDuration(String),
}

/// What ended an Experiment.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Duration {
        seconds: i64,
    },
    Terminated,
    RequiredAnalyses,
    /// With the message of the template or the analysis.
    Template(String),
    Analysis(String),
}
