//! The bounds on commands and files.

/// The values that one JSON patch adds, copies and moves.
pub const PATCH_BYTES: usize = 3 * 1024 * 1024;
/// The files of one run.
pub const MAX_FILES: usize = 200;
/// How long a command waits before it fails.
pub const COMMAND_TIMEOUT_SECONDS: i64 = 3_600;
