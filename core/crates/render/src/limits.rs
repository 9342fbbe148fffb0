//! The bounds on one rendering. Those on its templates are in `sai_lang::limits`.

/// The bytes that one rendering reads, copies and compares, apart from its templates' work.
pub const RENDER_WORK: usize = 128 * 1024 * 1024;
/// The objects that one rendering gives.
pub const RENDERED_OBJECTS: usize = 1_000;
/// How deep bases, components and subcharts may nest.
pub const RENDER_DEPTH: usize = 16;
/// The highest list index that `--set` takes. Helm's own is 65,536.
pub const SET_INDEX: usize = 1_000;
/// The renderings that are remembered, with their files. Past it, they are forgotten and rendered anew.
pub const CACHED_RENDERING_BYTES: usize = 128 * 1024 * 1024;
