//! The bounds on analyses and Experiments.

/// The metrics of one AnalysisRun, and the templates and the analyses of one Experiment.
pub const ANALYSIS_PARTS: usize = 100;
/// The text that arguments may fill into one metric.
pub const ARGUMENT_BYTES: usize = 64 * 1024;
/// The measurements that one metric keeps, whatever `measurementRetention` says.
pub const MEASUREMENTS_KEPT: usize = 100;
/// Earlier revision numbers that a ReplicaSet notes in its `revision-history` annotation. Older ones are dropped.
pub const REVISIONS_NOTED: usize = 100;
/// The series that one selector of a query may match.
pub const QUERY_SERIES: usize = 20_000;
/// The bounds of one histogram in the world's `metrics`.
pub const HISTOGRAM_BUCKETS: usize = 100;
/// The series that the query box draws.
pub const PICTURE_SERIES: usize = 6;
/// The times at which the query box evaluates its query.
pub const PICTURE_QUERY_STEPS: i64 = 120;
