//! The bounds on Argo CD.

/// The manifests that Argo CD keeps as it has read them. Past that it starts afresh, which only costs time.
pub const CACHED_MANIFESTS: usize = 10_000;
/// The parameter sets of one generator of an ApplicationSet, and the Applications of the whole set.
pub const GENERATED_APPLICATIONS: usize = 1_000;
/// The bytes that an ApplicationSet's generators and templates read, copy and write in one reconcile.
pub const GENERATOR_WORK: usize = 64 * 1024 * 1024;
/// The lines of a source file that are shown on each side of the one that set a rendered field.
pub const PICTURE_SOURCE_LINES: usize = 8;
/// The rows of the tree below an Application or an ApplicationSet.
pub const PICTURE_TREE_ROWS: usize = 40;
/// The levels of that tree.
pub const PICTURE_TREE_DEPTH: usize = 6;
