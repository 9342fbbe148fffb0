//! A key that the schema lacks, or a value of another type: the API server's words, and what was probably meant.

use sai_lang::korean::nearest;
use serde_json::Value;

use super::{Walk, fits};
use crate::admission::{Fault, Remedy, Stage, removed};
use crate::korean;
use crate::schema::{Schema, Shape};

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_i64() => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn go_type(schema: &Schema) -> String {
    match schema.shape {
        Shape::Int32 | Shape::IntOrString => "int32".to_owned(),
        Shape::Integer => "int64".to_owned(),
        Shape::Boolean => "bool".to_owned(),
        Shape::Bytes => "[]uint8".to_owned(),
        Shape::List => format!("[]{}", go_type(schema.element())),
        Shape::Map => format!("map[string]{}", go_type(schema.element())),
        Shape::Object => format!("v1.{}", schema.name),
        _ => schema.type_name().to_owned(),
    }
}

impl Walk<'_> {
    pub(super) fn unknown_field(&mut self, key: &str, schema: &'static Schema) {
        if self.is_full() {
            return;
        }
        let message = format!("unknown field \"{}\"", self.path);
        if let Some(removed) = removed::field(self.kind, &self.path) {
            let explanation = korean::removed_field(key, removed.since, removed.successor);
            return self
                .faults
                .push(Fault::new(Stage::UnknownField, &self.path, message, explanation).with(Remedy::Key));
        }
        let has = |schema: &Schema| schema.shape == Shape::Object && schema.child(key).is_some();
        let inside = schema.fields.iter().find(|field| has(field.schema().without_lists()));
        let is_outside = self.parents.iter().rev().nth(1).is_some_and(|parent| has(parent));
        let shared = if self.parents.len() == 1 { &["apiVersion", "kind", "metadata"][..] } else { &[] };
        let mut names = schema.fields.iter().map(|field| field.name).chain(shared.iter().copied());
        let meant = nearest(key, &mut names).filter(|name| !is_outside || name.eq_ignore_ascii_case(key));
        let explanation = match (meant, inside) {
            (Some(name), _) => korean::misspelt_field(key, name),
            _ if is_outside => korean::field_too_deep(key),
            (_, Some(field)) => korean::field_too_shallow(key, field.name),
            _ => korean::unknown_field(key),
        };
        let remedy = meant.map_or(Remedy::Key, |name| Remedy::Rename(name.to_owned()));
        self.faults.push(Fault::new(Stage::UnknownField, &self.path, message, explanation).with(remedy));
    }

    pub(super) fn wrong_type(&mut self, value: &Value, schema: &'static Schema) {
        let (path, found, wanted) = (&self.path, type_of(value), schema.type_name());
        let (stage, message) = if self.is_typed {
            (
                if path.starts_with("metadata") { Stage::Metadata } else { Stage::Decoding },
                self.go_message(found, schema),
            )
        } else {
            let message =
                format!("{path}: Invalid value: \"{found}\": {path} in body must be of type {wanted}: \"{found}\"");
            (Stage::Structure, message)
        };
        let text = value.as_str().unwrap_or_default();
        let number = text.trim_matches(|c: char| c == '%' || c.is_whitespace()).parse::<i64>();
        let remedy = match (schema.shape, number) {
            (Shape::String | Shape::IntOrString, _) if value.is_boolean() || value.is_number() => Remedy::Quote,
            (Shape::Int32 | Shape::Integer | Shape::Number, Ok(number)) => Remedy::Replace(number.to_string()),
            (Shape::Boolean, _) if ["true", "false"].contains(&text) => Remedy::Replace(text.to_owned()),
            (Shape::Object, _) => match (text.split_once(':'), &schema.fields[..]) {
                (Some((key, rest)), _) if schema.child(key).is_some() && path.ends_with(']') => {
                    Remedy::Replace(format!("{key}: {rest}"))
                }
                (None, [only]) if !text.is_empty() && fits(value, only.schema().shape) => {
                    Remedy::Replace(format!("{{{}: {text}}}", only.name))
                }
                _ => Remedy::None,
            },
            _ => Remedy::None,
        };
        let fault = Fault::new(stage, path, message, korean::wrong_type(found, wanted, text)).with(remedy);
        self.faults.push(fault);
    }

    fn go_message(&self, found: &str, schema: &Schema) -> String {
        let found = match found {
            "integer" => "number",
            "boolean" => "bool",
            other => other,
        };
        let wanted = go_type(schema);
        // Go names the struct that holds the field, and leaves indexes and map keys out of the path.
        let is_map_entry = self.parents.last().is_some_and(|parent| parent.shape == Shape::Map);
        let holder = self.parents.iter().rev().nth(usize::from(is_map_entry)).map_or("", |parent| parent.name);
        let holder = holder.trim_matches(|c: char| c.is_ascii_digit());
        let path = match self.path.split_once("[\"").or_else(|| self.path.rsplit_once('.')) {
            Some((map, _)) if is_map_entry => map,
            _ => &self.path,
        };
        let path: String = path.split(['[', ']']).step_by(2).collect();
        format!("json: cannot unmarshal {found} into Go struct field {holder}.{path} of type {wanted}")
    }
}
