//! The bounds on what admission takes.

pub use sai_lang::limits::PROBLEMS;

/// The pods of one ReplicaSet, or of any other workload.
pub const MAX_PODS_PER_SET: usize = 2_000;
/// The spellings that are tried of a pattern with `{a,b}` in it.
pub const GLOB_ALTERNATIVES: usize = 256;
/// The openings and closings of sync windows that are looked through, to say when a sync may run again.
pub const WINDOW_LOOKAHEAD: usize = 16;
