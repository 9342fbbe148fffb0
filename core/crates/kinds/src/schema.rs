//! The names and types of every field that the API server knows.
//!
//! The tables are `schemas/*.txt` and each kind's `schema.txt`. A line is one type: its name, its shape, its
//! constraints as `key=value`, and its fields as `name:type`, with `!` after the name of a required one.
//!
//! The build script shares this file, so it uses nothing but `std` and `crate::tables`.

use std::sync::{LazyLock, OnceLock};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Any,
    Boolean,
    Int32,
    Integer,
    Number,
    IntOrString,
    Quantity,
    String,
    /// Base64.
    Bytes,
    Time,
    List,
    /// Any keys, with values of one type.
    Map,
    Object,
    /// An object that keeps fields it does not know.
    Open,
}

/// Names a type, and remembers what the name led to.
#[derive(Debug)]
struct Link {
    name: &'static str,
    target: OnceLock<&'static Schema>,
}

impl Link {
    const fn to(name: &'static str) -> Self {
        Self { name, target: OnceLock::new() }
    }

    fn follow(&self) -> &'static Schema {
        self.target.get_or_init(|| Schema::named(self.name))
    }
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub is_required: bool,
    link: Link,
}

impl Field {
    pub fn schema(&self) -> &'static Schema {
        self.link.follow()
    }
}

#[derive(Debug)]
pub struct Schema {
    pub name: &'static str,
    pub shape: Shape,
    pub fields: Vec<Field>,
    element: Link,
    constraints: Vec<(&'static str, &'static str)>,
}

static ANY: Schema = Schema::bare("any", Shape::Any, "");

/// A run needs few of the types, so each line is parsed when it is first asked for.
struct Line {
    name: &'static str,
    rest: &'static str,
    parsed: OnceLock<Box<Schema>>,
}

/// By name, as the build script has sorted them.
static TYPES: LazyLock<Vec<Line>> = LazyLock::new(|| {
    let line = |text: &'static str| {
        let (name, rest) = text.split_at(text.bytes().position(|byte| byte == b' ')?);
        Some(Line { name, rest: &rest[1..], parsed: OnceLock::new() })
    };
    crate::tables::schemas().split('\n').filter_map(line).collect()
});

impl Line {
    fn find(name: &str) -> Option<&'static Self> {
        TYPES.binary_search_by_key(&name, |line| line.name).ok().map(|index| &TYPES[index])
    }

    fn schema(&'static self) -> &'static Schema {
        self.parsed.get_or_init(|| Box::new(Schema::parse(self.name, self.rest)))
    }
}

impl Schema {
    const fn bare(name: &'static str, shape: Shape, element: &'static str) -> Self {
        Self { name, shape, fields: Vec::new(), element: Link::to(element), constraints: Vec::new() }
    }

    fn parse(name: &'static str, line: &'static str) -> Self {
        let mut words = line.split(' ');
        let shape = words.next().unwrap_or_default();
        let (shape, element) = shape.split_once('=').unwrap_or((shape, ""));
        let shape = match shape {
            "boolean" => Shape::Boolean,
            "int32" => Shape::Int32,
            "integer" => Shape::Integer,
            "number" => Shape::Number,
            "intOrString" => Shape::IntOrString,
            "quantity" => Shape::Quantity,
            "string" => Shape::String,
            "bytes" => Shape::Bytes,
            "time" => Shape::Time,
            "list" => Shape::List,
            "map" => Shape::Map,
            "object" => Shape::Object,
            "open" => Shape::Open,
            _ => Shape::Any,
        };
        let mut schema = Self::bare(name, shape, element);
        for word in words {
            if let Some(constraint) = word.split_once('=') {
                schema.constraints.push(constraint);
            } else if let Some((name, type_name)) = word.split_once(':') {
                let is_required = name.ends_with('!');
                schema.fields.push(Field { name: name.trim_end_matches('!'), is_required, link: Link::to(type_name) });
            }
        }
        schema
    }

    pub fn find(name: &str) -> Option<&'static Self> {
        Line::find(name).map(Line::schema)
    }

    pub fn named(name: &str) -> &'static Self {
        Self::find(name).unwrap_or(&ANY)
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        TYPES.iter().map(Line::schema)
    }

    /// The type of a list's items or a map's values.
    pub fn element(&self) -> &'static Self {
        self.element.follow()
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

    /// As [`Self::child`], for the root of a kind: all kinds share three fields that a table need not spell out.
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

    /// The type as the API server's messages name it.
    pub fn type_name(&self) -> &'static str {
        match self.shape {
            Shape::Any => "any",
            Shape::Boolean => "boolean",
            Shape::Int32 | Shape::Integer => "integer",
            Shape::Number => "number",
            Shape::IntOrString | Shape::Quantity => "integer,string",
            Shape::String | Shape::Bytes | Shape::Time => "string",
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
        let names: Vec<_> = TYPES.iter().map(|line| line.name).collect();
        assert!(names.is_sorted());
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None, "two types share a name");
        for schema in Schema::all() {
            let element = Some(schema.element.name).filter(|element| !element.is_empty());
            for name in schema.fields.iter().map(|field| field.link.name).chain(element) {
                assert!(Line::find(name).is_some(), "{} refers to {name}", schema.name);
            }
            let pattern = schema.constraint("pattern").map(regex_lite::Regex::new);
            assert!(pattern.is_none_or(|pattern| pattern.is_ok()), "{}", schema.name);
            let default = schema.constraint("default").map(serde_json::from_str::<serde_json::Value>);
            assert!(default.is_none_or(|default| default.is_ok()), "{}", schema.name);
        }
    }
}
