//! Go's values as a template sees them, each with the marks of the inputs that it was made from.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use serde_json::Value as Json;

use super::function::Function;
use super::printf;
use crate::allowance::{Allowance, Overspent, VALUE_BYTES};
use crate::limits;

/// A number that the caller gives to one of its inputs.
pub type Mark = usize;
pub type Marks = Option<Rc<[Mark]>>;
/// Maps are shared and changed in place, as in Go: charts rely on `set` and `merge`.
pub type Map = Rc<RefCell<BTreeMap<String, Value>>>;

/// Cloning is cheap. Displays as Go's `%v` does.
#[derive(Clone, Default)]
pub struct Value {
    pub data: Data,
    pub marks: Marks,
}

#[derive(Clone, Default)]
pub enum Data {
    /// Prints as `<no value>`.
    #[default]
    Missing,
    Nil,
    Bool(bool),
    Int(i64),
    /// What sprig's arithmetic gives. A function that wants an `int` refuses it.
    Int64(i64),
    Float(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
    Map(Map),
    Object(Rc<Object>),
}

/// A value of a named Go type.
pub struct Object {
    pub type_name: &'static str,
    /// Its fields, entries or items.
    pub contents: Value,
    /// A struct has no field but those it lists.
    pub is_struct: bool,
    /// Each takes `contents` before its own arguments.
    pub methods: &'static [Function],
    /// What its `String` method gives.
    pub text: Option<String>,
}

/// What JSON's whole numbers become.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// `float64`, as `encoding/json` reads them.
    #[default]
    Floats,
    Integers,
}

const STRING_MAP: &str = "map[string]string";

impl Value {
    pub const NIL: Value = Value { data: Data::Nil, marks: None };

    pub fn int(number: i64) -> Value {
        Data::Int(number).into()
    }

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        Data::List(items.into_iter().map(Into::into).collect()).into()
    }

    pub fn map<K: Into<String>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value));
        Data::Map(Rc::new(RefCell::new(entries.collect()))).into()
    }

    /// A map as a `map[string]string`.
    pub fn strings(map: Value) -> Value {
        Object { type_name: STRING_MAP, contents: map, is_struct: false, methods: &[], text: None }.into()
    }

    /// What a map gives for a key that it lacks.
    pub(super) fn zero_entry(&self) -> Value {
        if self.type_name() == STRING_MAP { "".into() } else { Value::NIL }
    }

    /// The map under a type's name, such as Helm's `.Values`. Go passes it where a plain map is wanted.
    pub(super) fn unnamed_map(&self) -> Option<&Value> {
        let Data::Object(object) = &self.data else { return None };
        (!object.is_struct && object.type_name != STRING_MAP && self.as_map().is_some()).then_some(&object.contents)
    }

    pub fn from_json(json: &Json, numbers: Numbers) -> Value {
        match json {
            Json::Null => Value::NIL,
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => match number.as_i64() {
                Some(whole) if numbers == Numbers::Integers => Value::int(whole),
                _ => number.as_f64().unwrap_or_default().into(),
            },
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Value::list(items.iter().map(|item| Value::from_json(item, numbers))),
            Json::Object(map) => Value::map(map.iter().map(|(key, item)| (key, Value::from_json(item, numbers)))),
        }
    }

    pub fn to_json(&self) -> Json {
        match &self.data {
            Data::Missing | Data::Nil => Json::Null,
            Data::Bool(flag) => (*flag).into(),
            Data::Int(number) | Data::Int64(number) => (*number).into(),
            Data::Float(number) if number.fract() == 0.0 && number.abs() < 9e18 => (*number as i64).into(),
            Data::Float(number) => (*number).into(),
            Data::Text(text) => (**text).into(),
            Data::List(items) => items.iter().map(Value::to_json).collect(),
            Data::Map(map) => map.borrow().iter().map(|(key, item)| (key.clone(), item.to_json())).collect(),
            Data::Object(object) => object.contents.to_json(),
        }
    }

    /// The data, past the name of its type.
    pub fn plain(&self) -> &Data {
        if let Data::Object(object) = &self.data { &object.contents.data } else { &self.data }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self.data, Data::Missing | Data::Nil)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Data::List(items) = self.plain() { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Data::Map(map) = self.plain() { Some(map) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.as_map()?.borrow().get(key).cloned()
    }

    /// Whether `if` takes it. sprig's `empty` is the opposite.
    pub fn is_true(&self) -> bool {
        match &self.data {
            Data::Missing | Data::Nil => false,
            Data::Bool(flag) => *flag,
            Data::Int(number) | Data::Int64(number) => *number != 0,
            Data::Float(number) => *number != 0.0,
            Data::Text(text) => !text.is_empty(),
            Data::List(items) => !items.is_empty(),
            Data::Map(map) => !map.borrow().is_empty(),
            Data::Object(object) => object.is_struct || object.contents.is_true(),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match &self.data {
            Data::Missing | Data::Nil => "<nil>",
            Data::List(_) => "[]interface {}",
            Data::Map(_) => "map[string]interface {}",
            Data::Object(object) => object.type_name,
            _ => self.kind_name(),
        }
    }

    pub fn kind_name(&self) -> &'static str {
        match &self.data {
            Data::Missing | Data::Nil => "invalid",
            Data::Bool(_) => "bool",
            Data::Int(_) => "int",
            Data::Int64(_) => "int64",
            Data::Float(_) => "float64",
            Data::Text(_) => "string",
            Data::List(_) => "slice",
            Data::Map(_) => "map",
            Data::Object(object) if object.is_struct => "struct",
            Data::Object(object) => object.contents.kind_name(),
        }
    }

    /// Go's `reflect.DeepEqual`, to which 1 and 1.0 differ.
    pub(super) fn is_same(&self, other: &Value) -> bool {
        self.kind_name() == other.kind_name() && self.to_json() == other.to_json()
    }

    /// Pays for going over the whole value, and gathers its marks. Whatever else goes over a value comes after this,
    /// since a map may hold itself, or share its parts a million times.
    pub(super) fn pay(&self, allowance: &Allowance, marks: &mut Vec<Mark>, depth: usize) -> Result<(), Overspent> {
        if depth > limits::TEMPLATE_VALUE_DEPTH {
            return Err(Overspent);
        }
        let own = self.marks.as_deref().unwrap_or_default();
        allowance.spend(VALUE_BYTES + size_of_val(own))?;
        marks.extend(own);
        match self.plain() {
            Data::Text(text) => allowance.spend(text.len()),
            Data::List(items) => items.iter().try_for_each(|item| item.pay(allowance, marks, depth + 1)),
            Data::Map(map) => map.borrow().iter().try_for_each(|(key, item)| {
                allowance.spend(key.len())?;
                item.pay(allowance, marks, depth + 1)
            }),
            _ => Ok(()),
        }
    }
}

pub(super) fn gathered(mut marks: Vec<Mark>) -> Marks {
    marks.sort_unstable();
    marks.dedup();
    (!marks.is_empty()).then(|| marks.into())
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gap = |index| if index == 0 { "" } else { " " };
        match &self.data {
            Data::Missing | Data::Nil => out.write_str("<nil>"),
            Data::Bool(flag) => write!(out, "{flag}"),
            Data::Int(number) | Data::Int64(number) => write!(out, "{number}"),
            Data::Float(number) => out.write_str(&printf::shortest(*number)),
            Data::Text(text) => out.write_str(text),
            Data::List(items) => {
                out.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(out, "{}{item}", gap(index)))?;
                out.write_str("]")
            }
            Data::Map(map) => {
                out.write_str("map[")?;
                for (index, (key, item)) in map.borrow().iter().enumerate() {
                    write!(out, "{}{key}:{item}", gap(index))?;
                }
                out.write_str("]")
            }
            Data::Object(object) => match &object.text {
                Some(text) => out.write_str(text),
                None => object.contents.fmt(out),
            },
        }
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Value {
        Value { data, marks: None }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Value {
        Data::Bool(flag).into()
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Data::Int64(number).into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Value {
        Data::Float(number).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Data::Text(text.into()).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        text.as_str().into()
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Value {
        Data::Object(Rc::new(object)).into()
    }
}
