//! A value with its path, and the API server's six ways to object to it.
//!
//! Upstream: `field.Path` and `field.Error` in `k8s.io/apimachinery/pkg/util/validation/field`.

use std::fmt;

use sai_lang::json::{Json, child_path, item_path};
use serde_json::Value;

use super::{Fault, Faults, Remedy, Stage, nearest};
use crate::korean;

#[derive(Clone, Copy)]
enum Step<'a> {
    Path(&'a str),
    Key(&'a str),
    Index(usize),
}

/// Checks read inert fields too, so they go by path. The path is spelt out only for a fault.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub value: &'a Value,
    parent: Option<&'a Field<'a>>,
    step: Step<'a>,
}

impl<'a> Field<'a> {
    /// A value that lies at `path` in its object.
    pub fn new(value: &'a Value, path: &'a str) -> Self {
        Self { value, parent: None, step: Step::Path(path) }
    }

    pub fn at(&'a self, path: &'a str) -> Self {
        Self { value: self.value.at(path), parent: Some(self), step: Step::Path(path) }
    }

    /// Another value under this field's path, for a message that shows a key or a part.
    pub fn showing(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    /// An entry that is a field of an object, which the API server spells with a dot.
    pub fn by_name(self, name: &'a str) -> Self {
        Self { step: Step::Path(name), ..self }
    }

    pub fn items(&'a self) -> impl Iterator<Item = Self> + Clone {
        let items = self.value.items("").iter().enumerate();
        items.map(move |(index, value)| Self { value, parent: Some(self), step: Step::Index(index) })
    }

    pub fn entries(&'a self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.value.entries("");
        entries.map(move |(key, value)| (key.as_str(), Self { value, parent: Some(self), step: Step::Key(key) }))
    }

    pub fn exists(self) -> bool {
        !self.value.is_null()
    }

    pub fn present(self) -> Option<Self> {
        self.exists().then_some(self)
    }

    pub fn text(self) -> &'a str {
        self.value.text("")
    }

    pub fn int(self) -> Option<i64> {
        self.value.as_i64()
    }

    pub fn flag(self) -> bool {
        *self.value == true
    }

    /// Whether Go cannot tell it from an absent string, list or map.
    pub fn is_empty(self) -> bool {
        sai_lang::json::is_empty(self.value)
    }

    /// Its path as the editor finds it.
    pub fn path(self) -> String {
        let parent = self.parent.map(|parent| parent.path()).unwrap_or_default();
        match self.step {
            Step::Path(path) => super::within(&parent, path),
            Step::Key(key) => child_path(&parent, key),
            Step::Index(index) => item_path(&parent, index),
        }
    }

    fn fault(self, problem: &str, detail: &str, explanation: String) -> Fault {
        let separator = if detail.is_empty() { "" } else { ": " };
        Fault::new(Stage::Value, &self.path(), format!("{self}: {problem}{separator}{detail}"), explanation)
    }

    pub fn required(self, detail: &str) -> Fault {
        self.fault("Required value", detail, korean::required(&self.path()))
    }

    pub fn invalid(self, detail: &str, explanation: impl Into<String>) -> Fault {
        self.fault(&format!("Invalid value: {}", self.value), detail, explanation.into())
    }

    pub fn forbidden(self, detail: &str, explanation: impl Into<String>) -> Fault {
        self.fault("Forbidden", detail, explanation.into()).with(Remedy::Key)
    }

    pub fn duplicate(self) -> Fault {
        self.fault(&format!("Duplicate value: {}", self.value), "", korean::repeated_value(&self.value.to_string()))
    }

    pub fn not_found(self, explanation: impl Into<String>) -> Fault {
        self.fault(&format!("Not found: {}", self.value), "", explanation.into())
    }

    pub fn unsupported(self, choices: &[&str]) -> Fault {
        let problem = format!("Unsupported value: {:?}", self.text());
        let detail = format!("supported values: \"{}\"", choices.join("\", \""));
        let meant = nearest(self.text(), &mut choices.iter().copied());
        let remedy = meant.map_or(Remedy::None, |meant| Remedy::Replace(meant.into()));
        self.fault(&problem, &detail, korean::one_of(choices)).with(remedy)
    }

    /// An absent or empty value passes.
    pub fn check_one_of(self, choices: &[&str], faults: &mut Faults) {
        if !self.is_empty() {
            self.require_one_of(choices, faults);
        }
    }

    pub fn require_one_of(self, choices: &[&str], faults: &mut Faults) {
        if !choices.contains(&self.text()) {
            faults.push(self.unsupported(choices));
        }
    }

    pub fn check_not_negative(self, faults: &mut Faults) {
        if self.int().is_some_and(|number| number < 0) {
            faults.push(self.invalid("must be greater than or equal to 0", korean::at_least(0)));
        }
    }

    /// Go reads an absent number as 0.
    pub fn check_positive(self, detail: &str, faults: &mut Faults) {
        let number = self.int().unwrap_or(0);
        if number < 1 {
            faults.push(self.showing(&number.into()).invalid(detail, korean::at_least(1)));
        }
    }

    /// Each of these paths must have the value that it has in `live`.
    pub fn check_unchanged(self, live: &Value, paths: &[&str], faults: &mut Faults) {
        for path in paths.iter().filter(|path| self.value.at(path) != live.at(path)) {
            faults.push(self.at(path).invalid("field is immutable", korean::immutable(path)));
        }
    }
}

/// Its path as the API server spells it.
impl fmt::Display for Field<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parent = self.parent.map(ToString::to_string).unwrap_or_default();
        match self.step {
            Step::Path(path) => out.write_str(&super::within(&parent, path)),
            Step::Key(key) => write!(out, "{parent}[{key}]"),
            Step::Index(index) => write!(out, "{parent}[{index}]"),
        }
    }
}
