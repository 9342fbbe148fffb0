//! Holds an object against its schema: drops nulls and unknown fields, fills in defaults, and checks what is left.

mod misfits;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use regex_lite::Regex;
use sai_lang::json::{child_path, is_empty, object, push_key};
use sai_lang::time::Time;
use serde_json::{Map, Value};

use super::{Fault, Faults, Remedy, Stage, crd_rules, nearest};
use crate::korean::formats;
use crate::quantity::Amount;
use crate::schema::{Schema, Shape};
use crate::{KindSpec, korean, limits, served};

struct Walk<'a> {
    kind: &'static str,
    path: String,
    /// Built-in kinds and all metadata are decoded into Go types, which words a wrong type differently.
    is_typed: bool,
    /// The schemas of the objects around the value, outermost first.
    parents: Vec<&'static Schema>,
    faults: &'a mut Faults,
}

/// Returns apart what only the schema of a built-in kind objects to: there the API server goes by the kind's own
/// rules, which word it their way.
pub(super) fn decode(object: &mut Value, kind: &KindSpec, faults: &mut Faults) -> Faults {
    let mut found = Vec::new();
    let schema = kind.schema_of(served::split(object["apiVersion"].as_str().unwrap_or_default()).1);
    Walk {
        kind: kind.name,
        path: String::new(),
        is_typed: kind.is_built_in(),
        parents: Vec::new(),
        faults: &mut found,
    }
    .value(object, schema);
    let general = found.extract_if(.., |fault| kind.is_built_in() && fault.stage >= Stage::Structure).collect();
    faults.extend(found);
    general
}

/// Reads a part of an object as a Go program would: what it does not know is dropped, and the first misfit is an error.
pub(crate) fn decode_part(part: &mut Value, schema: &'static Schema, path: &str) -> Result<(), Fault> {
    let mut faults = Vec::new();
    Walk {
        kind: "",
        path: path.to_owned(),
        is_typed: true,
        parents: vec![Schema::named("Unknown")],
        faults: &mut faults,
    }
    .value(part, schema);
    faults.into_iter().find(|fault| fault.stage <= Stage::Decoding).map_or(Ok(()), Err)
}

/// Where Go's decoder would give up on a text that should be Base64.
fn base64_flaw(text: &str) -> Option<usize> {
    let letters: Vec<_> = text.bytes().enumerate().filter(|(_, byte)| !b"\r\n".contains(byte)).collect();
    let data = letters.iter().take_while(|(_, byte)| byte.is_ascii_alphanumeric() || b"+/".contains(byte)).count();
    let (spare, rest) = (data % 4, &letters[data..]);
    let padding = if spare < 2 { 0 } else { rest.iter().take(4 - spare).take_while(|(_, byte)| *byte == b'=').count() };
    match rest.get(padding) {
        Some((at, _)) => Some(*at),
        None if (spare + padding) % 4 == 0 => None,
        None => Some(text.len() - if padding == 0 { spare } else { 0 }),
    }
}

fn matches_pattern(pattern: &'static str, text: &str) -> bool {
    thread_local!(static COMPILED: RefCell<BTreeMap<&'static str, Option<Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        let regex = compiled.entry(pattern).or_insert_with(|| Regex::new(pattern).ok());
        regex.as_ref().is_none_or(|regex| regex.is_match(text))
    })
}

/// Whether Go's `omitempty` leaves out the field. These two are pointers, and so stay when they are empty.
fn is_omitted(key: &str, value: &Value, schema: &Schema) -> bool {
    matches!(schema.shape, Shape::String | Shape::List | Shape::Map)
        && fits(value, schema.shape)
        && is_empty(value)
        && !matches!(key, "storageClassName" | "timeZone")
}

/// What Go decodes a null item of a list into.
fn zero_value(shape: Shape) -> Value {
    match shape {
        Shape::Any => Value::Null,
        Shape::Boolean => false.into(),
        Shape::Int32 | Shape::Integer | Shape::Number | Shape::IntOrString | Shape::Quantity => 0.into(),
        Shape::String | Shape::Bytes | Shape::Time => "".into(),
        Shape::List => Value::Array(Vec::new()),
        Shape::Map | Shape::Object | Shape::Open => object([]),
    }
}

fn fits(value: &Value, shape: Shape) -> bool {
    match shape {
        Shape::Any => true,
        Shape::Boolean => value.is_boolean(),
        Shape::Int32 | Shape::Integer => value.is_i64(),
        Shape::Number => value.is_number(),
        Shape::IntOrString => value.is_i64() || value.is_string(),
        Shape::Quantity => value.is_number() || value.is_string(),
        Shape::String | Shape::Bytes | Shape::Time => value.is_string(),
        Shape::List => value.is_array(),
        Shape::Map | Shape::Object | Shape::Open => value.is_object(),
    }
}

impl Walk<'_> {
    fn is_full(&self) -> bool {
        self.faults.len() >= limits::PROBLEMS
    }

    fn value(&mut self, value: &mut Value, schema: &'static Schema) {
        if self.is_full() || schema.shape == Shape::Any {
            return;
        }
        if self.is_typed && value.is_null() {
            *value = zero_value(schema.shape);
        }
        if !fits(value, schema.shape) {
            return self.wrong_type(value, schema);
        }
        match value {
            Value::Object(map) => self.object(map, schema),
            Value::Array(items) => self.list(items, schema),
            _ if schema.shape == Shape::Quantity => match Amount::of(value) {
                Ok(amount) => *value = amount.to_string().into(),
                Err(malformed) => self.undecodable(malformed.message().to_owned(), formats::QUANTITY),
            },
            Value::String(text) if schema.shape == Shape::Bytes => {
                if let Some(at) = base64_flaw(text) {
                    self.undecodable(format!("illegal base64 data at input byte {at}"), formats::BASE64);
                }
            }
            _ => self.scalar(value, schema),
        }
        if let Some(rule) = schema.constraint("rule") {
            crd_rules::check_rule(rule, value, &self.path, self.faults);
        }
    }

    fn object(&mut self, map: &mut Map<String, Value>, schema: &'static Schema) {
        let is_root = self.parents.is_empty();
        for field in &schema.fields {
            if let Some(default) = field.schema().constraint("default")
                && map.get(field.name).is_none_or(Value::is_null)
            {
                map.insert(field.name.to_owned(), serde_json::from_str(default).unwrap_or_default());
            }
        }
        self.parents.push(schema);
        let length = self.path.len();
        map.retain(|key, value| {
            push_key(&mut self.path, key);
            let child = if is_root { schema.root_child(key) } else { schema.child(key) };
            let is_kept = match child {
                None => {
                    self.unknown_field(key, schema);
                    false
                }
                Some(child) if value.is_null() => child.shape == Shape::Any && schema.shape == Shape::Open,
                Some(child) => {
                    let was_typed = self.is_typed;
                    self.is_typed |= is_root && key == "metadata";
                    self.value(value, child);
                    self.is_typed = was_typed;
                    !(self.is_typed && schema.shape == Shape::Object && is_omitted(key, value, child))
                }
            };
            self.path.truncate(length);
            is_kept
        });
        self.parents.pop();
        // For Go an absent field is an empty one, which only a built-in kind's own rules may refuse.
        for field in schema.fields.iter().filter(|field| field.is_required && !self.is_typed) {
            if !map.contains_key(field.name) {
                self.faults.push(Fault::required(&child_path(&self.path, field.name)));
            }
        }
    }

    fn list(&mut self, items: &mut [Value], schema: &'static Schema) {
        let count = items.len() as i64;
        if let Some(most) = schema.bound("maxItems").filter(|most| count > *most) {
            let message = format!("{}: Too many: {count}: must have at most {most} items", self.path);
            self.faults.push(Fault::new(Stage::Structure, &self.path, message, korean::too_many_items(most)));
        }
        if let Some(least) = schema.bound("minItems").filter(|least| count < *least) {
            self.violates(&count.into(), &format!("should have at least {least} items"), korean::too_few_items(least));
        }
        // A built-in kind's own rules say which keys may not repeat.
        let keys = if self.is_typed { Vec::new() } else { schema.choices("keys") };
        let mut seen = BTreeSet::new();
        let length = self.path.len();
        for (index, item) in items.iter_mut().enumerate() {
            let _ = write!(self.path, "[{index}]");
            self.value(item, schema.element());
            if let Some(first) = keys.first().filter(|first| item.get(**first).is_some()) {
                let second = keys.get(1).map_or(("", Value::Null), |key| (*key, item[*key].clone()));
                let identity = object([(first, item[*first].clone()), second]).to_string();
                if !seen.insert(identity.clone()) && !self.is_full() {
                    let message = format!("{}: Duplicate value: {identity}", self.path);
                    self.faults.push(Fault::new(Stage::Value, &self.path, message, korean::repeated_item(first)));
                }
            }
            self.path.truncate(length);
        }
    }

    fn scalar(&mut self, value: &Value, schema: &'static Schema) {
        if let Some(number) = value.as_i64() {
            if schema.shape == Shape::Int32 && i32::try_from(number).is_err() {
                self.violates(value, "must be of type int32", korean::at_most(i32::MAX.into()));
            } else if let Some(least) = schema.bound("minimum").filter(|least| number < *least) {
                self.violates(value, &format!("should be greater than or equal to {least}"), korean::at_least(least));
            } else if let Some(most) = schema.bound("maximum").filter(|most| number > *most) {
                self.violates(value, &format!("should be less than or equal to {most}"), korean::at_most(most));
            }
        }
        let Some(text) = value.as_str() else { return };
        let choices = schema.choices("enum");
        // Go cannot tell an empty string from an absent one.
        if !(choices.is_empty() || choices.contains(&text) || self.is_typed && text.is_empty()) {
            let message =
                format!("{}: Unsupported value: {value}: supported values: \"{}\"", self.path, choices.join("\", \""));
            let remedy =
                nearest(text, &mut choices.iter().copied()).map_or(Remedy::None, |meant| Remedy::Replace(meant.into()));
            self.faults.push(Fault::new(Stage::Structure, &self.path, message, korean::one_of(&choices)).with(remedy));
        } else if let Some(most) = schema.bound("maxLength").filter(|most| text.chars().count() as i64 > *most) {
            let message = format!("{}: Too long: may not be more than {most} bytes", self.path);
            self.faults.push(Fault::new(Stage::Structure, &self.path, message, korean::too_long(most)));
        } else if let Some(least) = schema.bound("minLength").filter(|least| (text.len() as i64) < *least) {
            self.violates(value, &format!("should be at least {least} chars long"), korean::required(&self.path));
        } else if let Some(pattern) = schema.constraint("pattern").filter(|pattern| !matches_pattern(pattern, text)) {
            self.violates(value, &format!("should match '{pattern}'"), korean::pattern(pattern));
        } else if schema.shape == Shape::Time && Time::parse(text).is_none() {
            self.violates(value, &format!("must be of type date-time: {value}"), korean::time());
        }
    }

    fn undecodable(&mut self, message: String, explanation: &str) {
        self.faults.push(Fault::new(Stage::Decoding, &self.path, message, explanation.to_owned()));
    }

    fn violates(&mut self, value: &Value, demand: &str, explanation: String) {
        let detail =
            if self.is_typed { demand.replace("should", "must") } else { format!("{} in body {demand}", self.path) };
        self.faults.push(Fault::invalid(&self.path, value, &detail, explanation));
    }
}
