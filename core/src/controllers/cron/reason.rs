//! Why a schedule started a run, or did not.

use sai_lang::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub enum CronReason {
    Waiting {
        next: Time,
    },
    NeverDue,
    Unregistered,
    Started {
        name: String,
        due: Time,
        late_seconds: i64,
    },
    Suspended,
    /// A CronWorkflow's `Forbid`.
    Skipped {
        active: String,
    },
    /// A CronJob's `Forbid`.
    Deferred {
        active: String,
    },
    Terminated {
        name: String,
    },
    ReplacedJob {
        name: String,
    },
    ConditionFails,
    AwaitsAnswer,
    Missed {
        count: usize,
        deadline_seconds: Option<i64>,
    },
    Counted {
        name: String,
        has_succeeded: bool,
    },
    Adopted {
        name: String,
    },
    Gone {
        name: String,
    },
    CountsSoon,
    Pruned {
        count: usize,
        limit: i64,
        of_successes: bool,
    },
    Stopped {
        succeeded: i64,
        failed: i64,
    },
    StaysStopped,
    /// With the Korean of the objection.
    Invalid {
        why: String,
        keeps_old_schedule: bool,
    },
    Failed {
        why: String,
    },
    IntervalRestarts,
    OtherInstance,
    Deleting,
}
