//! Why a container's process went on as it did.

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
}
