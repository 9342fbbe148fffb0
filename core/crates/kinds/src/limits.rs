//! The bounds on what admission takes.

pub use sai_lang::limits::PROBLEMS;

/// The pods of one ReplicaSet, or of any other workload.
pub const MAX_PODS_PER_SET: usize = 2_000;
