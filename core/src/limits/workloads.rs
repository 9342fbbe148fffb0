//! The bounds on pods and what runs them.

/// The pods of one ReplicaSet or StatefulSet, and the running pods of one Job.
pub const MAX_PODS_PER_SET: usize = 2_000;
/// How far ahead a serving container's next look is set at the most. A settled cluster is looked ahead at that far.
pub const LONGEST_POLL_SECONDS: i64 = 3_600;
