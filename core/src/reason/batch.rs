//! Why a container's process went on as it did.

use sai_shell::Gap;

#[derive(Clone, Debug, PartialEq)]
pub enum BatchReason {
    Working {
        elapsed: i64,
        /// Until what it is doing now ends.
        left: i64,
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
        gap: Gap,
        program: String,
    },
    /// It waits for a command such as `kubectl wait`.
    AwaitsCommand,
    /// It goes round a loop that looks at the cluster or at a shared file.
    Repeats,
    NeverEnds,
}
