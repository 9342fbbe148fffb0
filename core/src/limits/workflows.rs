//! The bounds on Workflows and Jobs.

/// The nodes of one Workflow.
pub const MAX_WORKFLOW_NODES: usize = 5_000;
/// The attempts of one Retry node or Job, and the restarts of one container.
pub const MAX_RETRY_ATTEMPTS: usize = 100;
/// What the artifact repository holds. Each artifact, file and folder counts as 256 bytes more than its text.
pub const MAX_ARTIFACT_BYTES: usize = 32 * 1024 * 1024;
