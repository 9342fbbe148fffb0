//! Where the shell cannot follow.

/// Why the containers' shell cannot follow a script that a real one may well run.
#[derive(Clone, Debug, PartialEq)]
pub enum ShellGap {
    Syntax(String),
    /// A built-in command, as it was called.
    Command(String),
    /// Whether this file exists, or what it holds.
    File(String),
    /// The image's `sh` may be BusyBox's or dash, and they would end differently.
    WhichShell,
    Commands,
    Bytes,
    Depth,
}

impl ShellGap {
    pub fn is_bound(&self) -> bool {
        matches!(self, ShellGap::Commands | ShellGap::Bytes | ShellGap::Depth)
    }
}
