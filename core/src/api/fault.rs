//! One objection to an object, by field path. With the document at hand it becomes a [`Problem`].

use sai_lang::yaml::{Document, Objector, Problem};
use serde_json::Value;

use crate::korean;

/// Where on an object's way the objection is raised. Only the earliest stage's are printed, as in a cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// kubectl finds no `apiVersion` or `kind`, and reads no further in the file.
    Header,
    /// kubectl cannot decode the metadata.
    Metadata,
    /// kubectl finds no such kind in the cluster.
    Mapping,
    /// kubectl has no name to ask for.
    Naming,
    /// The API server cannot decode the object into its Go type.
    Decoding,
    UnknownField,
    /// A wrong type or a missing field, after which the API server skips the CRD's own rules.
    Structure,
    Value,
    /// The object has changed since the manifest was taken from it.
    Conflict,
    Exists,
    /// One of the simulator's bounds.
    Limit,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Remedy {
    None,
    /// The key is at fault, and no better one is known.
    Key,
    Rename(String),
    Replace(String),
    Quote,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    pub stage: Stage,
    pub path: String,
    pub message: String,
    pub explanation: String,
    pub remedy: Remedy,
}

impl Fault {
    pub fn new(stage: Stage, path: &str, message: String, explanation: String) -> Self {
        Self { stage, path: path.to_owned(), message, explanation, remedy: Remedy::None }
    }

    pub fn invalid(path: &str, value: &Value, detail: &str, explanation: String) -> Self {
        Self::new(Stage::Value, path, format!("{path}: Invalid value: {value}: {detail}"), explanation)
    }

    pub fn required(path: &str) -> Self {
        Self::new(Stage::Structure, path, format!("{path}: Required value"), korean::api::required(path))
    }

    pub fn with(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }

    /// The field that a misspelt key stands for.
    pub fn meant_path(&self) -> Option<String> {
        let Remedy::Rename(name) = &self.remedy else { return None };
        Some(within(self.path.rsplit_once('.').map_or("", |(parent, _)| parent), name))
    }

    /// `prefix` is the path of the object within the document, which is not empty inside a `List`.
    pub fn problem(&self, document: &Document, prefix: &str) -> Problem {
        let path = within(prefix, &self.path);
        let objector = match self.stage {
            Stage::Header | Stage::Metadata | Stage::Mapping | Stage::Naming => Objector::Parser,
            Stage::Limit => Objector::Simulator,
            _ => Objector::ApiServer,
        };
        let is_about_key = matches!(self.remedy, Remedy::Key | Remedy::Rename(_));
        let place = if is_about_key { Document::problem_at_key } else { Document::problem_at_value };
        let problem = place(document, &path, objector, &self.message, self.explanation.clone());
        // Behind an alias, or over several lines, the underlined text is not what a fix would replace.
        let is_exact = document.has_place(&path)
            && (is_about_key || problem.range != document.key_range(&path) || path.ends_with(']'));
        let replacement = match &self.remedy {
            Remedy::Rename(text) | Remedy::Replace(text) if is_exact => text.clone(),
            Remedy::Quote if is_exact => match document.source().get(problem.range.clone()) {
                Some(written) if !written.starts_with(['*', '&', '!', '-']) || written.parse::<f64>().is_ok() => {
                    format!("\"{written}\"")
                }
                _ => return problem,
            },
            _ => return problem,
        };
        problem.with_fix(Some(replacement))
    }
}

pub(crate) fn within(prefix: &str, path: &str) -> String {
    if prefix.is_empty() || path.is_empty() { format!("{prefix}{path}") } else { format!("{prefix}.{path}") }
}
