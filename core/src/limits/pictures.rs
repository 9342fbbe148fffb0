//! The bounds on what pictures draw.

/// The objects of one kind that a picture draws. Like all that a picture leaves out, the rest are counted.
pub const PICTURE_OBJECTS: usize = 8;
/// The ReplicaSets that a Rollout's picture draws.
pub const PICTURE_VERSIONS: usize = 4;
/// The pods drawn for one ReplicaSet, give or take one for each state.
pub const PICTURE_PODS: usize = 20;
/// The canary steps drawn around the current one.
pub const PICTURE_STEPS: usize = 16;
/// The rows of a picture's table: measurements, resources, differing fields or syncs.
pub const PICTURE_TABLE_ROWS: usize = 10;
/// The rows of a Workflow's graph.
pub const PICTURE_GRAPH_ROWS: usize = 16;
/// The nodes in one row of a Workflow's graph.
pub const PICTURE_GRAPH_COLUMNS: usize = 5;
/// The pods and Retry nodes on a Workflow's time axis.
pub const PICTURE_LANES: usize = 12;
/// The attempts drawn for one Retry node.
pub const PICTURE_ATTEMPTS: usize = 20;
/// The characters shown of one file in the artifact repository.
pub const PICTURE_ARTIFACT_CHARACTERS: usize = 80;
/// The lines of a frozen template that are set beside the live one.
pub const PICTURE_DIFF_LINES: usize = 60;
/// The moments into which a comparison of two branches cuts its clock. Its measures use every step.
pub const COMPARISON_FRAMES: i64 = 300;
/// The objects of one rendering that its picture offers.
pub const PICTURE_RENDERED_OBJECTS: usize = 40;
/// The lines of one rendered manifest that are drawn.
pub const PICTURE_RENDERED_LINES: usize = 200;
/// The overlays that the editor renders to check one file of their base.
pub const CHECKED_UNITS: usize = 3;
/// The latest notifications that the channel shows.
pub const POSTS_KEPT: usize = 30;
