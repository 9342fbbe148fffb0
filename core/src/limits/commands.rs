//! The bounds on commands and files.

/// The values that one JSON patch adds, copies and moves.
pub const PATCH_BYTES: usize = 3 * 1024 * 1024;
/// The files of one run.
pub const MAX_FILES: usize = 200;
/// The text that the terminal takes at once.
pub const LINE_BYTES: usize = 256 * 1024;
/// How often one terminal line and its background jobs go on after waiting.
pub const LINE_TURNS: usize = 3_600;
/// What they print before they are ended.
pub const LINE_OUTPUT_BYTES: usize = 4 * 1024 * 1024;
/// The commands of one line or script, within one second, that wait for the controllers to answer the one before.
pub const CATCH_UPS: usize = 100;
/// How long a command waits before it fails.
pub const COMMAND_TIMEOUT_SECONDS: i64 = 3_600;
/// The commits of one run, over all clones.
pub const MAX_COMMITS: usize = 10_000;
/// The branches, the tags, the stashes and the settings of one clone, each.
pub const MAX_REFS: usize = 200;
/// The newest commits that the message of a push describes.
pub const PUSHED_COMMITS: usize = 20;
/// The lines of all `.gitignore` files that are read.
pub const IGNORE_RULES: usize = 1_000;
/// The size of a text that is tried as a pasted piece of a manifest.
pub const FRAGMENT_BYTES: usize = 32 * 1024;
/// The lines of a pasted piece whose indentation is restored.
pub const FRAGMENT_LINES: usize = 300;
/// The placings of a line that are tried while restoring it, for each part of a manifest that it may be.
pub const FRAGMENT_GUESSES: usize = 3_000;
/// The contexts that `kubectl config` keeps.
pub const MAX_CONTEXTS: usize = 50;
/// The fields that one `kubectl explain` lists.
pub const EXPLAINED_FIELDS: usize = 5_000;
/// The files of a folder that are looked at when it is opened.
pub const FOLDER_ENTRIES: usize = 1_000;
/// The text that one opened folder may bring.
pub const FOLDER_BYTES: usize = 2 * 1024 * 1024;
/// The prompts of a text pasted from a console, and its other lines, that are examined, each. A look reads the command before it.
pub const PASTED_LOOKS: usize = 200;
