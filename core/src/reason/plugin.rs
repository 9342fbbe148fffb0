//! What each `kubectl argo rollouts` command really wrote, which its output does not say.

use sai_kinds::ObjectRef;

#[derive(Clone, Debug, PartialEq)]
pub enum PluginReason {
    ImageSet {
        object: ObjectRef,
        is_changed: bool,
    },
    Paused,
    Unpaused,
    /// The controller's own pause was lifted.
    Resumed,
    StepSkipped {
        index: i64,
        was_inconclusive: bool,
    },
    FullyPromoted,
    NothingToPromote,
    Aborted,
    Retried {
        was_aborted: bool,
    },
    ExperimentRetried,
    Undone {
        revision: i64,
        is_stable: bool,
    },
    UndoSkipped {
        revision: i64,
    },
    Restarted,
    Terminated,
    PrintedOnce,
}
