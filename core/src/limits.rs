//! Every bound of the simulator. Each is checked before anything is expanded, and docs/limits.md states them.

/// The size of one text that is read as YAML.
pub const FILE_BYTES: usize = 2 * 1024 * 1024;
/// How deep maps and lists may nest, aliases included.
pub const YAML_DEPTH: usize = 64;
/// The values of one text once its aliases are expanded.
pub const YAML_VALUES: usize = 300_000;
/// The bytes of keys and scalars of one text once its aliases are expanded.
pub const YAML_EXPANDED_BYTES: usize = 8 * 1024 * 1024;
/// The problems reported for one text.
pub const PROBLEMS: usize = 100;

/// The length of one expr expression or PromQL query.
pub const EXPRESSION_BYTES: usize = 8192;
/// How deep an expression, a query, or a value that an expression builds may nest.
pub const EXPRESSION_DEPTH: usize = 64;
/// The operations, items and bytes that one run of an expression may touch.
pub const EXPRESSION_WORK: usize = 2_000_000;
/// The size of one compiled regular expression.
pub const PATTERN_BYTES: usize = 64 * 1024;
/// The size of a link's content once it is unpacked.
pub const LINK_BYTES: usize = 4 * 1024 * 1024;
/// The size of exported work, packed or unpacked.
pub const EXPORT_BYTES: usize = 32 * 1024 * 1024;
/// A learner's name. A longer one is cut, so that it fits a file name and the teacher's table.
pub const LEARNER_NAME_CHARS: usize = 40;
/// The resets that can still be undone from the shelf. Nothing else leaves the shelf unasked.
pub const SHELVED_RESETS: usize = 10;
