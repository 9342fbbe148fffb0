//! Why a pod went on as it did.

use sai_kinds::ObjectRef;

#[derive(Clone, Debug, PartialEq)]
pub enum KubeletReason {
    Gated,
    NoNode,
    NoNeighbour {
        selector: String,
    },
    NoClaim {
        claim: String,
    },
    Starting {
        seconds: i64,
    },
    /// With a key, the object is there and lacks it.
    CannotMount {
        volume: String,
        object: ObjectRef,
        key: Option<String>,
    },
    CannotConfigure {
        container: String,
        object: ObjectRef,
        key: Option<String>,
    },
    CannotPull {
        image: String,
    },
    InvalidImage {
        image: String,
    },
    RootForbidden {
        container: String,
    },
    InitFailed {
        container: String,
    },
    Crashed {
        image: String,
    },
    BackingOff {
        container: String,
        restarts: i64,
        seconds: i64,
        succeeded: bool,
    },
    EndlessRestarts,
    AwaitsProbe {
        container: String,
        probe: &'static str,
        seconds: i64,
    },
    AwaitsHook {
        container: String,
        seconds: i64,
    },
    ProbeFails {
        container: String,
        probe: &'static str,
    },
    KilledByProbe {
        container: String,
        probe: &'static str,
    },
    NoSuchPort {
        container: String,
        probe: &'static str,
        port: String,
    },
    Ready,
    Running,
    SidecarsEnded,
    Signalled,
    Deadline {
        seconds: i64,
    },
    ExecutorDeadline,
    /// `hook` is the part of it that preStop takes.
    Stopping {
        seconds: i64,
        hook: i64,
    },
    GraceRunsOut {
        grace: i64,
        needed: i64,
    },
    Stopped,
    AlreadyEnded,
    AsDumped,
    LikeDumpedSibling,
}
