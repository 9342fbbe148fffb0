//! The bounds on pods and what runs them.

/// The pods of one ReplicaSet.
pub const MAX_PODS_PER_SET: usize = 2_000;
