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
