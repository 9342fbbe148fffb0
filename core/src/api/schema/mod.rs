//! The names and types of every field that the API server knows.
//!
//! A line of the tables is one type: its name, its shape, its constraints as `key=value`, and its fields as
//! `name:type`, with `!` after the name of a required one.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Any,
    Boolean,
    Int32,
    Integer,
    Number,
    IntOrString,
    String,
    Time,
    List,
    /// Any keys, with values of one type.
    Map,
    Object,
    /// An object that keeps fields it does not know.
    Open,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub is_required: bool,
    type_name: &'static str,
}

#[derive(Debug)]
pub(crate) struct Schema {
    pub name: &'static str,
    pub shape: Shape,
    pub fields: Vec<Field>,
    element: &'static str,
    constraints: Vec<(&'static str, &'static str)>,
    pattern: OnceLock<Option<Regex>>,
}

static ANY: Schema = Schema::bare("any", Shape::Any);

static TYPES: LazyLock<BTreeMap<&str, Schema>> = LazyLock::new(|| {
    let mut types = BTreeMap::new();
    for line in include_str!("crds.txt").lines().chain(include_str!("builtin.txt").lines()) {
        if let Some(schema) = Schema::parse(line) {
            types.insert(schema.name, schema);
        }
    }
    types
});

impl Field {
    pub fn schema(&self) -> &'static Schema {
        Schema::named(self.type_name)
    }
}

impl Schema {
    const fn bare(name: &'static str, shape: Shape) -> Self {
        Self { name, shape, fields: Vec::new(), element: "", constraints: Vec::new(), pattern: OnceLock::new() }
    }

    fn parse(line: &'static str) -> Option<Self> {
        let mut words = line.split(' ');
        let name = words.next().filter(|name| *name != "#")?;
        let shape = words.next()?;
        let (shape, element) = shape.split_once('=').unwrap_or((shape, ""));
        let shape = match shape {
            "boolean" => Shape::Boolean,
            "int32" => Shape::Int32,
            "integer" => Shape::Integer,
            "number" => Shape::Number,
            "intOrString" => Shape::IntOrString,
            "string" => Shape::String,
            "time" => Shape::Time,
            "list" => Shape::List,
            "map" => Shape::Map,
            "object" => Shape::Object,
            "open" => Shape::Open,
            _ => Shape::Any,
        };
        let mut schema = Self { element, ..Self::bare(name, shape) };
        for word in words {
            if let Some(constraint) = word.split_once('=') {
                schema.constraints.push(constraint);
            } else if let Some((name, type_name)) = word.split_once(':') {
                let field = Field { name: name.trim_end_matches('!'), is_required: name.ends_with('!'), type_name };
                schema.fields.push(field);
            }
        }
        Some(schema)
    }

    pub fn named(name: &str) -> &'static Self {
        TYPES.get(name).unwrap_or(&ANY)
    }

    /// The root of a kind. A kind without a schema takes any field.
    pub fn of_kind(kind: &str) -> &'static Self {
        let root = TYPES.get(kind).filter(|_| super::support::is_catalogued(kind) || kind == "Deployment");
        root.unwrap_or_else(|| Self::named("Unknown"))
    }

    /// The type of a list's items or a map's values.
    pub fn element(&self) -> &'static Self {
        Self::named(self.element)
    }

    /// What lies inside any number of lists.
    pub fn without_lists(&'static self) -> &'static Self {
        if self.shape == Shape::List { self.element().without_lists() } else { self }
    }

    /// The type under `key`, or `None` when the API server does not know that key.
    pub fn child(&self, key: &str) -> Option<&'static Self> {
        match self.fields.iter().find(|field| field.name == key) {
            Some(field) => Some(field.schema()),
            None => matches!(self.shape, Shape::Map | Shape::Open | Shape::Any).then(|| self.element()),
        }
    }

    /// As [`Self::child`], for the root of a kind: all kinds share three fields that no table spells out.
    pub fn root_child(&self, key: &str) -> Option<&'static Self> {
        match key {
            "apiVersion" | "kind" => Some(Self::named("string")),
            "metadata" => Some(Self::named("ObjectMeta")),
            _ => self.child(key),
        }
    }

    pub fn constraint(&self, key: &str) -> Option<&'static str> {
        self.constraints.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }

    pub fn bound(&self, key: &str) -> Option<i64> {
        self.constraint(key)?.parse().ok()
    }

    /// The values of an `enum` constraint, or the fields of a `keys` constraint.
    pub fn choices(&self, key: &str) -> Vec<&'static str> {
        self.constraint(key).map(|choices| choices.split('|').collect()).unwrap_or_default()
    }

    pub fn matches_pattern(&self, text: &str) -> bool {
        let pattern = self.pattern.get_or_init(|| Regex::new(self.constraint("pattern")?).ok());
        pattern.as_ref().is_none_or(|pattern| pattern.is_match(text))
    }

    /// The type as the API server's messages name it.
    pub fn type_name(&self) -> &'static str {
        match self.shape {
            Shape::Any => "any",
            Shape::Boolean => "boolean",
            Shape::Int32 | Shape::Integer => "integer",
            Shape::Number => "number",
            Shape::IntOrString => "integer,string",
            Shape::String | Shape::Time => "string",
            Shape::List => "array",
            Shape::Map | Shape::Object | Shape::Open => "object",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_hold_together() {
        for schema in TYPES.values() {
            let element = Some(schema.element).filter(|element| !element.is_empty());
            for name in schema.fields.iter().map(|field| field.type_name).chain(element) {
                assert!(TYPES.contains_key(name), "{} refers to {name}", schema.name);
            }
            assert!(schema.constraint("pattern").is_none_or(|pattern| Regex::new(pattern).is_ok()), "{}", schema.name);
            let default = schema.constraint("default").map(serde_json::from_str::<serde_json::Value>);
            assert!(default.is_none_or(|default| default.is_ok()), "{}", schema.name);
        }
    }
}
