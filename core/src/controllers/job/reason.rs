//! Why a Job went on as it did.

#[derive(Clone, Debug, PartialEq)]
pub enum JobReason {
    PodsCreated { count: usize, failed: i64 },
    Waiting { active: usize, succeeded: i64 },
    Excess { count: i64 },
    BackingOff { failed: i64, limit: i64, seconds: i64 },
    Complete { succeeded: i64 },
    GaveUp { failures: i64, limit: i64 },
    Deadline { seconds: i64 },
    AwaitsPods { pods: usize },
    PodsGone { ending: &'static str },
    TooWide { pods: i64 },
    EndlessFailures,
    Suspended,
    AlreadyEnded,
    PodOrphaned,
    Expired { seconds: i64 },
}
