//! The bounds on a whole run.

/// The steps of one run, actions included.
pub const MAX_STEPS: usize = 100_000;
/// The nodes, loop items and pods that the reconciles of one run go over, counted again at each reconcile. Large values and long scripts count as several.
pub const MAX_WORK: usize = 1_000_000;
/// The reconciles of one object by one controller within one simulated second.
pub const MAX_RECONCILES_PER_SECOND: usize = 5_000;
/// The objects in the cluster.
pub const MAX_OBJECTS: usize = 10_000;
/// The memory that the objects of one kind would take, were they all as large as a new one.
pub const MAX_KIND_BYTES: usize = 256 * 1024 * 1024;
/// The distinct notices that a cluster lists. Each step still has its own.
pub const MAX_NOTICES: usize = 200;
/// One `wait` of a scenario.
pub const MAX_WAIT_SECONDS: i64 = 30 * 86_400;
/// How long polls and endless measurements must stay uneventful for a cluster to count as settled.
pub const SETTLE_LOOKAHEAD_SECONDS: i64 = 300;
/// How long "run until settled" goes on when the cluster never settles.
pub const MAX_SETTLE_SECONDS: i64 = 86_400;
/// The checkpoints that one branch keeps for rewinding.
pub const MAX_CHECKPOINTS: usize = 400;
/// The steps that one "왜?" replays to find the actions that decided a field.
pub const MAX_WHY_STEPS: usize = 5_000;
/// The objects of one dump.
pub const DUMP_OBJECTS: usize = 2_000;
/// The steps of one trial of a rehearsal, or of one future of a dump. Past them its outcome is unknown.
pub const TRYOUT_STEPS: usize = 30_000;
