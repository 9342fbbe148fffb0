//! Why a pod that runs to completion, or a Job, went on as it did.

use sai_shell::ShellGap;

#[derive(Clone, Debug, PartialEq)]
pub enum BatchReason {
    Working {
        elapsed: i64,
        seconds: i64,
    },
    Exited {
        code: i64,
        seconds: i64,
    },
    /// The end of a container other than the pod's first.
    FurtherExited {
        container: String,
        code: i64,
    },
    InitFailed {
        container: String,
    },
    Crashed {
        image: String,
    },
    SyntaxError {
        message: String,
    },
    Assumed {
        program: String,
    },
    AssumedToServe {
        program: String,
    },
    /// The world says how this program behaves.
    Described {
        program: String,
    },
    /// The world says how a script ends that the shell could not follow.
    ScriptDescribed {
        program: String,
    },
    NeedsOutput {
        program: String,
    },
    /// `program` is the name under which the world may say how the script ends.
    BeyondShell {
        gap: ShellGap,
        program: String,
    },
    NeverEnds,
    OutputFileMissing {
        message: String,
    },
    SidecarsEnded,
    Signalled,
    PodDeadline {
        seconds: i64,
    },
    ExecutorDeadline,
    RestartDelayed {
        restarts: i64,
        seconds: i64,
    },
    EndlessRestarts,
    PodAlreadyEnded,
    JobPodsCreated {
        count: i64,
        failed: i64,
    },
    JobWaiting {
        active: usize,
        succeeded: i64,
    },
    JobBackingOff {
        failed: i64,
        limit: i64,
        seconds: i64,
    },
    JobComplete {
        succeeded: i64,
    },
    JobGaveUp {
        failures: i64,
        limit: i64,
    },
    JobDeadline {
        seconds: i64,
    },
    JobTooWide {
        pods: i64,
    },
    JobSuspended,
    JobAlreadyEnded,
    PodOrphaned,
}
