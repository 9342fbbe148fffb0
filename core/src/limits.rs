//! Every bound of the simulator. Each is checked before anything is expanded, and docs/limits.md states them.

/// The size of one text that is read as YAML.
pub const FILE_BYTES: usize = 2 * 1024 * 1024;
/// The documents of one text, and the items of one `List`.
pub const YAML_DOCUMENTS: usize = 1_000;
/// How deep maps and lists may nest, aliases included.
pub const YAML_DEPTH: usize = 64;
/// The values of one text once its aliases are expanded.
pub const YAML_VALUES: usize = 300_000;
/// The bytes of keys and scalars of one text once its aliases are expanded.
pub const YAML_EXPANDED_BYTES: usize = 8 * 1024 * 1024;
/// The problems reported for one text.
pub const PROBLEMS: usize = 100;
/// The values that one JSON patch adds, copies and moves.
pub const PATCH_BYTES: usize = 3 * 1024 * 1024;
/// The values that the JSONPaths of one command or one measurement go over, and the text that they print.
pub const JSONPATH_BYTES: usize = 32 * 1024 * 1024;

/// The length of one expr expression or PromQL query.
pub const EXPRESSION_BYTES: usize = 8192;
/// How deep an expression, a query, or a value that an expression builds may nest.
pub const EXPRESSION_DEPTH: usize = 64;
/// The operations, items and bytes that one run of an expression may touch.
pub const EXPRESSION_WORK: usize = 2_000_000;
/// The metrics of one AnalysisRun, and the templates and the analyses of one Experiment.
pub const ANALYSIS_PARTS: usize = 100;
/// The text that arguments may fill into one metric.
pub const ARGUMENT_BYTES: usize = 64 * 1024;
/// The measurements that one metric keeps, whatever `measurementRetention` says.
pub const MEASUREMENTS_KEPT: usize = 100;
/// The size of one compiled regular expression.
pub const PATTERN_BYTES: usize = 64 * 1024;
/// The size of a link's content once it is unpacked.
pub const LINK_BYTES: usize = 4 * 1024 * 1024;
/// The size of exported work, packed or unpacked.
pub const EXPORT_BYTES: usize = 32 * 1024 * 1024;
/// The steps, over all branches, that opening saved work or a link replays.
pub const REPLAYED_STEPS: usize = 250_000;
/// A learner's name. A longer one is cut, so that it fits a file name and the teacher's table.
pub const LEARNER_NAME_CHARS: usize = 40;
/// The learners in the teacher's table at one time, and the exports in one file.
pub const CLASS_LEARNERS: usize = 300;
/// The resets of one stage that can still be undone from the shelf. Nothing else leaves the shelf unasked.
pub const SHELVED_RESETS: usize = 10;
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
/// The pods of one ReplicaSet.
pub const MAX_PODS_PER_SET: usize = 2_000;
/// The files of one run.
pub const MAX_FILES: usize = 200;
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
/// The lines of a frozen template that are set beside the live one.
pub const PICTURE_DIFF_LINES: usize = 60;
/// The moments into which a comparison of two branches cuts its clock. Its measures use every step.
pub const COMPARISON_FRAMES: i64 = 300;
/// The distinct notices that a cluster lists. Each step still has its own.
pub const MAX_NOTICES: usize = 200;
/// One `wait` of a scenario.
pub const MAX_WAIT_SECONDS: i64 = 30 * 86_400;
/// How long a command waits before it fails.
pub const COMMAND_TIMEOUT_SECONDS: i64 = 3_600;
/// How long polls and endless measurements must stay uneventful for a cluster to count as settled.
pub const SETTLE_LOOKAHEAD_SECONDS: i64 = 300;
/// How long "run until settled" goes on when the cluster never settles.
pub const MAX_SETTLE_SECONDS: i64 = 86_400;
/// The checkpoints that one branch keeps for rewinding.
pub const MAX_CHECKPOINTS: usize = 400;
/// The steps that one "왜?" replays to find the actions that decided a field.
pub const MAX_WHY_STEPS: usize = 5_000;

/// The nodes of one Workflow.
pub const MAX_WORKFLOW_NODES: usize = 5_000;
/// What one Workflow holds in its nodes and pods, with what one reconcile of it fills in and works out.
pub const MAX_WORKFLOW_BYTES: usize = 32 * 1024 * 1024;
/// The attempts of one Retry node or Job, and the restarts of one container.
pub const MAX_RETRY_ATTEMPTS: usize = 100;
/// One string of a Workflow once its tags are filled.
pub const MAX_PARAMETER_BYTES: usize = 128 * 1024;
/// The commands that one container's shell runs.
pub const MAX_SHELL_COMMANDS: usize = 5_000;
/// The text that one container's shell expands and writes.
pub const MAX_SHELL_BYTES: usize = 1024 * 1024;
/// How deep a script's blocks, quotes, brackets and calls may nest.
pub const MAX_SHELL_DEPTH: usize = 64;

/// The stages of one lesson.
pub const LESSON_STAGES: usize = 12;
/// The items of one list or map in a lesson pack.
pub const LESSON_ITEMS: usize = 200;
/// The alternatives, the shortcuts, the trials and the cases of one stage, and the worlds of one trial or case, each.
pub const LESSON_RUNS: usize = 16;
/// One manifest of a lesson after its edits, one text once its `${…}` are filled, and what `publicImages` may add to one.
pub const LESSON_FILE_BYTES: usize = 64 * 1024;
/// The files that one lesson names, each counted at every use.
pub const LESSON_TAKEN_BYTES: usize = 8 * 1024 * 1024;
/// One wait, `settle` or `until` in a lesson.
pub const LESSON_WAIT_SECONDS: i64 = 3_600;
/// The steps of one set-up with a solution or a shortcut, or of one trial.
pub const LESSON_STEPS: usize = 20_000;
/// The counted work of checking one lesson: steps, the objects that they go over and write, and conditions.
/// `sai check --show` prints what a lesson used.
pub const LESSON_CHECK_WORK: u64 = 35_000_000;
/// The manual pauses through which a trial promotes.
pub const TRIAL_PROMOTIONS: usize = 30;
