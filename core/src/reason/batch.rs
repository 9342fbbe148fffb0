//! Why a pod that runs to completion, or a Job, went on as it did.

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BatchReason {
    Working { elapsed: i64, seconds: i64 },
    Exited { code: i64, seconds: i64 },
    Crashed { image: String },
    Assumed { program: String },
    NeedsOutput { program: String },
    NeverEnds,
    OutputFileMissing { message: String },
    OnlyFirstContainer,
    Signalled,
    PodDeadline { seconds: i64 },
    ExecutorDeadline,
    RestartDelayed { restarts: i64, seconds: i64 },
    EndlessRestarts,
    PodAlreadyEnded,
    JobPodsCreated { count: i64, failed: i64 },
    JobWaiting { active: usize, succeeded: i64 },
    JobBackingOff { failed: i64, limit: i64, seconds: i64 },
    JobComplete { succeeded: i64 },
    JobGaveUp { failures: i64, limit: i64 },
    JobDeadline { seconds: i64 },
    JobSuspended,
    JobAlreadyEnded,
}
