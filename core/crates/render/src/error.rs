//! The three ways in which a rendering ends without manifests.

use std::fmt;

use sai_lang::allowance::Overspent;
use sai_lang::yaml::{Objector, Problem};

use crate::korean;
use crate::origin::{Source, Spot};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The real tool fails too.
    #[error("{0}")]
    Failed(Failure),
    /// Sai cannot know what the real tool would give.
    #[error("{0}")]
    Unknown(Unknown),
    #[error("rendering is too much work for the simulator")]
    Bound(Bound),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// As the tool words it.
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// In Korean: the cause and the remedy.
    pub explanation: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub what: Unsupported,
    /// The address, field or function.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsupported {
    RemoteChart,
    RemoteDependency,
    RemoteBase,
    RemoteFile,
    Plugin,
    /// A part of Kustomize or Helm.
    Feature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound;

impl Unknown {
    /// The last word of the key under which the world answers for it.
    pub fn key(&self) -> &str {
        &self.name
    }

    pub fn explanation(&self) -> String {
        korean::unknown(self)
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.what {
            Unsupported::Plugin | Unsupported::Feature => write!(out, "{} is not simulated", self.name),
            _ => write!(out, "{} is remote, and nothing is fetched", self.name),
        }
    }
}

impl Bound {
    pub fn explanation(self) -> String {
        korean::bound()
    }
}

impl Error {
    pub fn explanation(&self) -> String {
        match self {
            Error::Failed(failure) => korean::located(failure),
            Error::Unknown(unknown) => unknown.explanation(),
            Error::Bound(bound) => bound.explanation(),
        }
    }

    pub(crate) fn failed(message: impl Into<String>, explanation: impl Into<String>) -> Error {
        Error::Failed(Failure { message: message.into(), file: None, line: None, explanation: explanation.into() })
    }

    pub(crate) fn unknown(what: Unsupported, name: &str) -> Error {
        Error::Unknown(Unknown { what, name: name.to_owned() })
    }

    pub(crate) fn syntax(problem: &Problem) -> Error {
        if problem.objector == Objector::Simulator {
            return Error::Bound(Bound);
        }
        let (message, explanation) = (problem.message.clone(), problem.explanation.clone());
        Error::Failed(Failure { message, file: None, line: Some(problem.line), explanation })
    }

    /// Changes the tool's message, as a caller in Go wraps it.
    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Error {
        match self {
            Error::Failed(failure) => Error::Failed(Failure { message: reword(&failure.message), ..failure }),
            other => other,
        }
    }

    pub(crate) fn after(self, context: &str) -> Error {
        self.reworded(|message| format!("{context}: {message}"))
    }

    /// Names the file, unless a nearer one is named already.
    pub(crate) fn in_file(self, name: &str, line: Option<usize>) -> Error {
        match self {
            Error::Failed(failure) if failure.file.is_none() => {
                Error::Failed(Failure { file: Some(name.to_owned()), line: line.or(failure.line), ..failure })
            }
            other => other,
        }
    }

    pub(crate) fn at(self, spot: &Spot) -> Error {
        match spot.source() {
            Source::File { name, line } => self.in_file(&name, Some(line)),
            _ => self,
        }
    }
}

impl From<Overspent> for Error {
    fn from(_: Overspent) -> Error {
        Error::Bound(Bound)
    }
}

/// A value's type, as the errors of Go's JSON decoder name it.
pub(crate) fn json_type(value: &serde_json::Value) -> &'static str {
    use serde_json::Value;
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
