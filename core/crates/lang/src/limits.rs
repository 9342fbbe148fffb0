//! The bounds on texts and on the small languages in them.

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
/// The values that the JSONPaths of one command or one measurement go over, and the text that they print.
pub const JSONPATH_BYTES: usize = 32 * 1024 * 1024;
/// The length of one expr expression or PromQL query.
pub const EXPRESSION_BYTES: usize = 8192;
/// How deep an expression, a query, or a value that an expression builds may nest.
pub const EXPRESSION_DEPTH: usize = 64;
/// The operations, items and bytes that one run of an expression may touch.
pub const EXPRESSION_WORK: usize = 2_000_000;
/// The size of one compiled regular expression.
pub const PATTERN_BYTES: usize = 64 * 1024;
/// What one Workflow holds in its nodes and pods, with what one reconcile of it fills in and works out.
pub const MAX_WORKFLOW_BYTES: usize = 32 * 1024 * 1024;
/// One string of a Workflow once its tags are filled.
pub const MAX_PARAMETER_BYTES: usize = 128 * 1024;
/// The bytes that the templates of one chart, or one other Go template, read, copy and write.
pub const TEMPLATE_WORK: usize = 64 * 1024 * 1024;
/// What one node or operand of a template counts as, in those bytes.
pub const TEMPLATE_STEP_COST: usize = 48;
/// What one byte of a template or of YAML counts as when it is parsed.
pub const TEMPLATE_PARSE_COST: usize = 8;
/// How deep the blocks, parentheses and calls of running templates may nest.
pub const TEMPLATE_DEPTH: usize = 128;
/// How deep a value that a template prints or passes to a function may nest.
pub const TEMPLATE_VALUE_DEPTH: usize = 128;
/// How far past a list's end a trigger's parameter may write.
pub const PADDED_ITEMS: usize = 1_000;
