//! The bounds on one shell.

/// The commands that one container's shell runs.
pub const MAX_SHELL_COMMANDS: usize = 5_000;
/// The text that one container's shell expands and writes.
pub const MAX_SHELL_BYTES: usize = 1024 * 1024;
/// How deep a script's blocks, quotes, brackets and calls may nest.
pub const MAX_SHELL_DEPTH: usize = 64;
