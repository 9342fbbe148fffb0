//! How a template fails.

use std::fmt;

use crate::allowance::Overspent;

/// `Parse`, `Exec` and `NoTemplate` display as Go's messages. The others are Sai's own: Go would have gone on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("template: {file}:{line}: {message}")]
    Parse { file: String, line: usize, message: String },
    #[error("{0}")]
    Exec(Box<ExecError>),
    #[error("template: no template \"{0}\" associated with template \"gotpl\"")]
    NoTemplate(String),
    /// A function that exists, and that Sai cannot run, or not on these arguments.
    #[error("template: function \"{0}\" is not simulated")]
    Unsupported(String),
    #[error("template: too much work for the simulator")]
    Bound,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExecError {
    pub file: String,
    pub line: usize,
    /// In bytes from 0, as Go counts.
    pub column: usize,
    /// The template that ran, which may be one that the file defines.
    pub template: String,
    /// The expression that failed.
    pub context: String,
    pub message: String,
    /// What failed in a template that a function ran.
    pub cause: Option<Error>,
}

impl fmt::Display for ExecError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, line, column, template, context, message, cause } = self;
        write!(out, "template: {file}:{line}:{column}: executing \"{template}\" at <{context}>: {message}")?;
        cause.iter().try_for_each(|cause| write!(out, "{cause}"))
    }
}

/// How one function fails.
#[derive(Clone, Debug, PartialEq)]
pub enum CallError {
    Failed(String),
    /// A template that the function ran has failed. The text goes before that error.
    Nested(String, Error),
    Unsupported,
    Bound,
}

impl<T: Into<String>> From<T> for CallError {
    fn from(message: T) -> Self {
        Self::Failed(message.into())
    }
}

impl From<Overspent> for CallError {
    fn from(_: Overspent) -> Self {
        Self::Bound
    }
}

impl From<Overspent> for Error {
    fn from(_: Overspent) -> Self {
        Self::Bound
    }
}
