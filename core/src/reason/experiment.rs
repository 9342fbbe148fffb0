//! Reasons of the Experiment controller.

use super::analysis::Verdict;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ExperimentReason {
    InvalidSpec {
        message: String,
    },
    /// This list in the spec is longer than the simulator allows.
    TooMany {
        field: &'static str,
    },
    SetCreated {
        template: String,
    },
    Scaled {
        template: String,
        from: i64,
        to: i64,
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
    },
    /// All pods are available. Without a duration it runs until it is stopped or its required analyses end.
    Began {
        duration_seconds: Option<i64>,
    },
    Running {
        seconds_left: Option<i64>,
    },
    Ended {
        verdict: Verdict,
        ending: Ending,
    },
    AlreadyEnded {
        verdict: Verdict,
    },
}

/// What ended an Experiment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
