//! The bounds on analyses and Experiments.

/// The metrics of one AnalysisRun, and the templates and the analyses of one Experiment.
pub const ANALYSIS_PARTS: usize = 100;
/// The text that arguments may fill into one metric.
pub const ARGUMENT_BYTES: usize = 64 * 1024;
/// The measurements that one metric keeps, whatever `measurementRetention` says.
pub const MEASUREMENTS_KEPT: usize = 100;
/// Earlier revision numbers that a ReplicaSet notes in its `revision-history` annotation. Older ones are dropped.
pub const REVISIONS_NOTED: usize = 100;
