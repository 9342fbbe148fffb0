//! Values, their Go type names, and their text and JSON forms.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use serde_json::Value as Json;

/// A value of the expr language. Cloning is cheap. It displays as Go's `%v` does.
#[derive(Clone, Debug)]
pub enum Value {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
    /// A list that is known to hold floats, as a Prometheus vector is. The type checker is stricter with it.
    Vector(Rc<[Value]>),
    Map(Rc<BTreeMap<String, Value>>),
}

/// A type, as the checker and error messages know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Any,
    Nil,
    Bool,
    Int,
    Float,
    Text,
    List,
    Vector,
    Map,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Kind::Any => "interface {}",
            Kind::Nil => "<nil>",
            Kind::Bool => "bool",
            Kind::Int => "int",
            Kind::Float => "float64",
            Kind::Text => "string",
            Kind::List => "[]interface {}",
            Kind::Vector => "[]float64",
            Kind::Map => "map[string]interface {}",
        })
    }
}

impl Value {
    pub fn vector(numbers: &[f64]) -> Self {
        Value::Vector(numbers.iter().map(|&number| Value::Float(number)).collect())
    }

    /// JSON as Go decodes it into `any`: every number becomes a float.
    pub fn decoded(json: &Json) -> Self {
        Self::convert(json, false)
    }

    fn convert(json: &Json, keep_ints: bool) -> Self {
        match json {
            Json::Null => Value::Nil,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => match number.as_i64() {
                Some(int) if keep_ints => Value::Int(int),
                _ => Value::Float(number.as_f64().unwrap_or(f64::NAN)),
            },
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Value::List(items.iter().map(|item| Self::convert(item, keep_ints)).collect()),
            Json::Object(map) => {
                let mut entries = BTreeMap::new();
                for (key, item) in map {
                    entries.insert(key.clone(), Self::convert(item, keep_ints));
                }
                entries.into()
            }
        }
    }

    /// The JSON form. A whole float is written without a fraction, as Go writes it; NaN and infinities become null.
    pub fn to_json(&self) -> Json {
        match self {
            Value::Nil => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Int(int) => Json::from(*int),
            Value::Float(float) if float.fract() == 0.0 && float.abs() < 1e18 => Json::from(*float as i64),
            Value::Float(float) => Json::from(*float),
            Value::Text(text) => Json::from(&**text),
            Value::List(items) | Value::Vector(items) => items.iter().map(Value::to_json).collect(),
            Value::Map(map) => Json::Object(map.iter().map(|(key, item)| (key.clone(), item.to_json())).collect()),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Int(int) => Some(*int as f64),
            Value::Float(float) => Some(*float),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Value::List(items) | Value::Vector(items) = self { Some(items) } else { None }
    }

    pub(super) fn kind(&self) -> Kind {
        match self {
            Value::Nil => Kind::Nil,
            Value::Bool(_) => Kind::Bool,
            Value::Int(_) => Kind::Int,
            Value::Float(_) => Kind::Float,
            Value::Text(_) => Kind::Text,
            Value::List(_) => Kind::List,
            Value::Vector(_) => Kind::Vector,
            Value::Map(_) => Kind::Map,
        }
    }
}

/// The language's `==`: an int equals the same float, NaN equals nothing, and a vector equals no list, not even `[]`.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Value::Nil, Value::Nil) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::List(a), Value::List(b)) | (Value::Vector(a), Value::Vector(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => a == b,
            _ => self.as_number().is_some_and(|number| Some(number) == other.as_number()),
        }
    }
}

/// Keeps whole numbers as ints; see [`Value::decoded`] for the other reading.
impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        Self::convert(json, true)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Value::List(items.into())
    }
}

impl From<BTreeMap<String, Value>> for Value {
    fn from(entries: BTreeMap<String, Value>) -> Self {
        Value::Map(Rc::new(entries))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let gap = |index| if index == 0 { "" } else { " " };
        match self {
            Value::Nil => f.write_str("<nil>"),
            Value::Bool(flag) => write!(f, "{flag}"),
            Value::Int(int) => write!(f, "{int}"),
            Value::Float(float) => write_float(f, *float),
            Value::Text(text) => f.write_str(text),
            Value::List(items) | Value::Vector(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", gap(index)))?;
                f.write_str("]")
            }
            Value::Map(map) => {
                f.write_str("map[")?;
                map.iter().enumerate().try_for_each(|(index, (key, item))| write!(f, "{}{key}:{item}", gap(index)))?;
                f.write_str("]")
            }
        }
    }
}

fn write_float(f: &mut fmt::Formatter, float: f64) -> fmt::Result {
    if float.is_infinite() {
        return f.write_str(if float > 0.0 { "+Inf" } else { "-Inf" });
    }
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..21).contains(&power) => write!(f, "{digits}e{power:+03}"),
        _ => write!(f, "{float}"),
    }
}
