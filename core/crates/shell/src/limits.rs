//! The bounds on one shell, be it the terminal's or a container's.

/// The commands that a shell runs within one simulated second.
pub const MAX_SHELL_COMMANDS: usize = 20_000;
/// The commands that a program such as `kubectl` counts as.
pub const SHELL_PROGRAM_WEIGHT: usize = 10;
/// The text that a shell expands, reads and writes within one simulated second, and that its files or variables hold.
pub const MAX_SHELL_BYTES: usize = 16 * 1024 * 1024;
/// The size of a file that a shell writes, and of a container's standard output.
pub const SHELL_FILE_BYTES: usize = 2 * 1024 * 1024;
/// The files and folders of one shell.
pub const SHELL_FILES: usize = 2_000;
/// How deep a script's blocks, quotes, brackets, calls and subshells may nest.
pub const MAX_SHELL_DEPTH: usize = 64;
/// The subshells, parts of pipelines and background jobs that one shell runs at once.
pub const SHELL_TASKS: usize = 256;
/// The end of a container's log that is kept.
pub const SHELL_LOG_BYTES: usize = 256 * 1024;
/// The commands after which a container's endless loop, if it only prints, is no longer followed.
pub const SHELL_FOLLOWED_COMMANDS: usize = 5_000;
/// The size of one compiled pattern of a shell, `grep`, `sed` or `awk`.
pub const SHELL_PATTERN_BYTES: usize = 256 * 1024;
/// The operations of `awk`, `sed`, `grep` or a jq filter on one input. Each 16 bytes of text count as one.
pub const SHELL_TOOL_WORK: usize = 2_000_000;
/// The length of a jq filter.
pub const JQ_FILTER_BYTES: usize = 2_048;
/// The highest field that an assignment in awk may add to a record.
pub const AWK_FIELDS: usize = 10_000;
