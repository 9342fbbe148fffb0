//! The bounds on Argo CD.

/// The manifests that Argo CD keeps as it has read them. Past that it starts afresh, which only costs time.
pub const CACHED_MANIFESTS: usize = 10_000;
/// The rows of the tree below an Application or an ApplicationSet.
pub const PICTURE_TREE_ROWS: usize = 40;
/// The levels of that tree.
pub const PICTURE_TREE_DEPTH: usize = 6;
