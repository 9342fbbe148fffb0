//! Why an object was not stored, in the words of kubectl and the API server.

use std::fmt;

use sai_lang::json::Json;
use serde_json::Value;

use super::fault::{Fault, Stage};
use crate::{Definition, served};

const RULES_SKIPPED: &str = "<nil>: Invalid value: null: some validation rules were not checked because the object was \
    invalid; correct the existing errors to complete validation";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// Every fault found. A cluster would have stopped at the earliest stage.
    pub faults: Vec<Fault>,
    kind: Box<str>,
    name: Box<str>,
    namespace: Box<str>,
    version: Box<str>,
    pub is_update: bool,
}

impl Refusal {
    pub fn new(object: &Value, faults: Vec<Fault>) -> Self {
        let (kind, name, namespace) = (object.kind().into(), object.name().into(), object.namespace().into());
        let version = served::split(object.text("apiVersion")).1.into();
        Self { faults, kind, name, namespace, version, is_update: false }
    }

    pub(super) fn of_update(live: &Value, faults: Vec<Fault>) -> Self {
        Self { is_update: true, ..Self::new(live, faults) }
    }

    fn stage(&self) -> Stage {
        self.faults.iter().map(|fault| fault.stage).min().unwrap_or(Stage::Value)
    }

    pub fn is_from_server(&self) -> bool {
        self.stage() > Stage::Naming
    }

    /// Whether only one of the simulator's bounds stands in the way. A cluster might have stored it.
    pub fn is_bound(&self) -> bool {
        self.stage() == Stage::Limit
    }

    /// Whether kubectl gives up on the rest of the file.
    pub fn ends_file(&self) -> bool {
        self.stage() == Stage::Header
    }

    /// The paths of the fields that the API server does not know.
    pub fn unknown_fields(&self) -> impl Iterator<Item = &str> {
        self.faults.iter().filter(|fault| fault.stage == Stage::UnknownField).map(|fault| fault.path.as_str())
    }

    fn messages(&self) -> Vec<&str> {
        let stage = self.stage();
        let is_shown =
            |fault: &&Fault| fault.stage == stage || stage == Stage::Structure && fault.stage == Stage::Value;
        let mut messages: Vec<_> = self.faults.iter().filter(is_shown).map(|fault| fault.message.as_str()).collect();
        let has_rules = served::named(&self.kind).is_some_and(|kind| kind.definition == Definition::CrdWithRules);
        if stage == Stage::Structure && has_rules {
            messages.push(RULES_SKIPPED);
        }
        if matches!(stage, Stage::Metadata | Stage::Decoding | Stage::Forbidden) {
            messages.truncate(1);
        }
        messages
    }

    /// The cause and the remedy of each fault, a line each.
    pub fn korean(&self) -> String {
        let explanations = self.faults.iter().map(|fault| fault.explanation.as_str());
        explanations.filter(|explanation| !explanation.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// What kubectl prints. `file` is empty when the object came from none.
    pub fn printed(&self, file: &str) -> String {
        let Self { kind, name, namespace, .. } = self;
        let verb = if self.is_update { "patching" } else { "creating" };
        let during = if file.is_empty() { String::new() } else { format!("error when {verb} \"{file}\": ") };
        match (self.stage(), &self.messages()[..]) {
            (Stage::Header, _) => format!(
                "error: error validating \"{file}\": error validating data: {self}; if you choose to ignore these errors, \
                 turn validation off with --validate=false"
            ),
            (Stage::Metadata, _) if !file.is_empty() => format!("error: unable to decode \"{file}\": {self}"),
            (Stage::Mapping, _) => format!(
                "error: resource mapping not found for name: \"{name}\" namespace: \"{namespace}\" from \"{file}\": {self}\n\
                 ensure CRDs are installed first"
            ),
            (Stage::Decoding | Stage::UnknownField, _) => format!("Error from server (BadRequest): {during}{self}"),
            (Stage::Structure | Stage::Value, [message]) => format!("The {kind} \"{name}\" is invalid: {message}"),
            (Stage::Structure | Stage::Value, messages) => {
                format!("The {kind} \"{name}\" is invalid:\n* {}", messages.join("\n* "))
            }
            (Stage::NotFound, _) => format!("Error from server (NotFound): {during}{self}"),
            (Stage::Forbidden, _) => format!("Error from server (Forbidden): {during}{self}"),
            (Stage::Conflict, _) => format!("Error from server (Conflict): {during}{self}"),
            (Stage::Exists, _) => format!("Error from server (AlreadyExists): {during}{self}"),
            (Stage::Metadata | Stage::Naming | Stage::Limit, _) => format!("error: {self}"),
        }
    }
}

/// The error as a client library gets it.
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, name, version, .. } = self;
        let messages = self.messages();
        let joined = messages.join(", ");
        let listed = if messages.len() > 1 { format!("[{joined}]") } else { joined.clone() };
        let unhandled = format!("{kind} in version \"{version}\" cannot be handled as a {kind}");
        match self.stage() {
            Stage::Decoding => write!(f, "{unhandled}: {joined}"),
            Stage::UnknownField => write!(f, "{unhandled}: strict decoding error: {joined}"),
            Stage::Structure | Stage::Value => write!(f, "{kind} \"{name}\" is invalid: {listed}"),
            _ => f.write_str(&listed),
        }
    }
}
