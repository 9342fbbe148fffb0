//! What keeps a Workflow from going on: a mistake in it, a retry rule, or one of the simulator's bounds.

use std::fmt;

use sai_kinds::workflow::NodePhase;
use sai_lang::allowance::Excess;

use crate::limits;

/// One of the simulator's bounds, at which a Workflow holds still.
#[derive(Clone, Debug, PartialEq)]
pub enum Bound {
    Attempts { node: String },
    Nodes,
    Size(Excess),
}

/// For the Workflow's `status.message`.
impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (what, name) = match self {
            Bound::Attempts { node } => {
                let attempts = limits::MAX_RETRY_ATTEMPTS;
                return write!(out, "{node} failed {attempts} attempts and its retryStrategy allows more");
            }
            Bound::Nodes => {
                return write!(out, "a loop or recursion needs more than {} nodes", limits::MAX_WORKFLOW_NODES);
            }
            Bound::Size(Excess::Value) => ("a parameter is", "MAX_PARAMETER_BYTES"),
            Bound::Size(Excess::Expression) => ("an expression is", "EXPRESSION_BYTES, _DEPTH or _WORK"),
            Bound::Size(Excess::Pattern) => ("a regular expression is", "PATTERN_BYTES"),
            Bound::Size(Excess::Total) => ("the values of all nodes together are", "MAX_WORKFLOW_BYTES"),
        };
        write!(out, "{what} too large ({name})")
    }
}

/// Why a Retry node makes no further attempt.
#[derive(Clone, Debug, PartialEq)]
pub enum GiveUp {
    Limit { limit: i64 },
    Policy { policy: String, phase: NodePhase },
    Expression { expression: String, exit_code: String },
    MaxDuration { allowed: i64, elapsed: i64 },
    BackoffTooLong { allowed: i64, wait: i64 },
    Deadline { seconds: i64 },
    Shutdown,
}

/// What kind of mistake makes a Workflow invalid. The controller's message says where.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    NoEntrypoint,
    UnknownTemplate(String),
    UnknownReference(String),
    UnknownTask(String),
    UnknownVariable(String),
    MissingInput(String),
    MissingArtifact(String),
    UnclosedTag,
    MissingValue(String),
    MissingDependency(String),
    Cycle(String),
    RepeatedName(String),
    BadName,
    BadValue,
    BadTaskResult,
    TemplateType,
    Conflict,
    Incomplete,
    WrongPlace,
    /// No mistake, but more than the simulator will check.
    TooLarge,
}
