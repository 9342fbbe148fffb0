//! One objection to an object, by field path.

use sai_lang::json::{Json, path_covers};
use serde_json::Value;

use crate::korean;

/// Where on an object's way the objection is raised. Only the earliest stage's are printed, as in a cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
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
    /// Its namespace does not exist.
    NotFound,
    /// An admission plugin refuses it.
    Forbidden,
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
pub enum Remedy {
    None,
    /// The key is at fault, and no better one is known.
    Key,
    Rename(String),
    Replace(String),
    Quote,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub stage: Stage,
    pub path: String,
    pub message: String,
    pub explanation: String,
    pub remedy: Remedy,
}

pub type Faults = Vec<Fault>;

impl Fault {
    pub fn new(stage: Stage, path: &str, message: String, explanation: String) -> Self {
        Self { stage, path: path.to_owned(), message, explanation, remedy: Remedy::None }
    }

    pub fn invalid(path: &str, value: &Value, detail: &str, explanation: String) -> Self {
        Self::new(Stage::Value, path, format!("{path}: Invalid value: {value}: {detail}"), explanation)
    }

    pub fn required(path: &str) -> Self {
        Self::new(Stage::Structure, path, format!("{path}: Required value"), korean::required(path))
    }

    /// An admission plugin's refusal of a new object.
    pub fn forbidden(object: &Value, path: &str, cause: &str, explanation: String) -> Self {
        let name = Some(object.name()).filter(|name| !name.is_empty()).unwrap_or(object.text("metadata.generateName"));
        let message = format!(
            "{} \"{name}\" is forbidden: {cause}",
            crate::served::plural_name(&crate::served::kind_key(object))
        );
        Self::new(Stage::Forbidden, path, message, explanation)
    }

    pub fn with(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }

    pub fn explained(self, explanation: impl Into<String>) -> Self {
        Self { explanation: explanation.into(), ..self }
    }

    /// The field that a misspelt key stands for.
    pub fn meant_path(&self) -> Option<String> {
        let Remedy::Rename(name) = &self.remedy else { return None };
        Some(within(self.path.rsplit_once('.').map_or("", |(parent, _)| parent), name))
    }

    /// Whether one's field is the other's, or lies inside it.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        path_covers(&self.path, &other.path) || path_covers(&other.path, &self.path)
    }
}

pub fn within(prefix: &str, path: &str) -> String {
    if prefix.is_empty() || path.is_empty() { format!("{prefix}{path}") } else { format!("{prefix}.{path}") }
}
