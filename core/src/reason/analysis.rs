//! Reasons of the AnalysisRun controller.

pub use sai_kinds::analysis::Verdict;
pub use sai_lang::promql::Gap;

/// How many measurements of one bad kind there have been, and how many the metric tolerates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// Failed, Inconclusive or Error.
    pub verdict: Verdict,
    pub counted: i64,
    pub limit: i64,
}

impl Tally {
    pub fn limit_field(self) -> &'static str {
        match self.verdict {
            Verdict::Inconclusive => "inconclusiveLimit",
            Verdict::Error => "consecutiveErrorLimit",
            _ => "failureLimit",
        }
    }
}

/// Why a measurement has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    /// The provider's settings cannot be used.
    Settings,
    Unavailable,
    /// `timeout: 0`.
    NoTimeAllowed,
    BadQuery,
    /// The times of a `rangeQuery` cannot be read.
    BadRange,
    /// `jsonPath` found nothing in the reply.
    BadPath,
    /// A condition asked for an item past the end of a result of this length.
    ShortResult(usize),
    /// The provider takes an empty result for an error, and never reads the conditions.
    NoValues,
    BadCondition,
    JobGone,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnalysisReason {
    /// Something about one metric.
    Metric {
        name: String,
        what: MetricReason,
    },
    NoSecret {
        message: String,
    },
    Unresolved {
        message: String,
    },
    InvalidSpec {
        message: String,
    },
    /// Told to stop before any metric had a result.
    StoppedUnmeasured,
    RunEnded {
        verdict: Verdict,
        metrics: usize,
    },
    AlreadyEnded {
        verdict: Verdict,
    },
    Expired {
        ttl_seconds: i64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum MetricReason {
    Delayed {
        seconds: i64,
    },
    Waiting {
        seconds: i64,
    },
    /// What each condition that the metric has came to.
    Measured {
        value: String,
        verdict: Verdict,
        success: Option<bool>,
        failure: Option<bool>,
    },
    /// The reply came from the world's script: the `position`th of `of`.
    Scripted {
        position: usize,
        of: usize,
    },
    /// The simulator cannot take or judge it, and was told the verdict.
    Told {
        verdict: Verdict,
    },
    Empty(Gap),
    /// The answer has several series, and `first` are the labels of the one that is `result[0]`.
    SeveralSeries {
        count: usize,
        first: String,
    },
    NotANumber,
    NotJson,
    Errored {
        mishap: Mishap,
        message: String,
    },
    JobStarted {
        job: String,
    },
    JobRunning,
    JobEnded {
        verdict: Verdict,
    },
    /// The Job ran programs that the simulator does not have, and their outcome is a guess.
    JobAssumed,
    JobCutShort,
    Tolerated(Tally),
    Exceeded(Tally),
    /// `count` is `None` when the metric has no end of its own.
    GoesOn {
        taken: i64,
        count: Option<i64>,
    },
    StreakGrows {
        streak: i64,
        needed: i64,
    },
    StreakReached {
        needed: i64,
    },
    StreakMissed {
        count: i64,
        needed: i64,
        verdict: Verdict,
    },
    CountReached {
        count: i64,
        failed: i64,
        limit: i64,
    },
    Stopped {
        taken: i64,
    },
    DryRun {
        verdict: Verdict,
    },
}
