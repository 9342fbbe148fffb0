//! A function that templates can call, with the Go types of its parameters.

use super::engine::Engine;
use super::error::CallError;
use super::value::{Data, Map, Value, gathered};
use crate::allowance::VALUE_BYTES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Param {
    Text,
    Int,
    Float,
    Bool,
    /// A map that is only looked into or changed in one place.
    Dict,
    /// A map that is gone over whole.
    Tree,
    /// Anything, gone over whole.
    Any,
    /// Anything, only looked at or passed on.
    Held,
}

impl Param {
    pub(super) fn type_name(self) -> &'static str {
        match self {
            Param::Text => "string",
            Param::Int => "int",
            Param::Float => "float64",
            Param::Bool => "bool",
            Param::Dict | Param::Tree => "map[string]interface {}",
            Param::Any | Param::Held => "interface {}",
        }
    }

    /// The value as this parameter takes it, or Go's complaint.
    pub(super) fn accept(self, value: Value) -> Result<Value, String> {
        if let (Param::Dict | Param::Tree, Some(map)) = (self, value.unnamed_map()) {
            return Ok(map.clone());
        }
        let got = match (self, &value.data) {
            (Param::Any | Param::Held, _)
            | (Param::Text, Data::Text(_))
            | (Param::Int, Data::Int(_))
            | (Param::Float, Data::Float(_))
            | (Param::Bool, Data::Bool(_))
            | (Param::Dict | Param::Tree, Data::Map(_)) => return Ok(value),
            (Param::Dict | Param::Tree, Data::Missing) => return Ok(Value::map::<String>([])),
            (_, Data::Missing) => return Err(format!("invalid value; expected {}", self.type_name())),
            (_, Data::Nil) => "interface {}",
            _ => value.type_name(),
        };
        Err(format!("wrong type for value; expected {}; got {got}", self.type_name()))
    }
}

type Body = fn(&mut Call) -> Result<Value, CallError>;

pub struct Function {
    pub(super) name: &'static str,
    pub(super) params: &'static [Param],
    /// The type of any number of further arguments.
    pub(super) rest: Option<Param>,
    body: Body,
}

impl Function {
    pub const fn new(name: &'static str, params: &'static [Param], body: Body) -> Function {
        Function { name, params, rest: None, body }
    }

    pub const fn variadic(name: &'static str, params: &'static [Param], rest: Param, body: Body) -> Function {
        Function { name, params, rest: Some(rest), body }
    }

    pub(super) fn param(&self, index: usize) -> Param {
        self.params.get(index).copied().or(self.rest).unwrap_or(Param::Any)
    }

    pub(super) fn takes(&self, count: usize) -> bool {
        count == self.params.len() || count > self.params.len() && self.rest.is_some()
    }

    /// Pays for the arguments and the result. A new scalar gets the marks of what it was made from.
    pub(super) fn run(&self, engine: &mut Engine, receiver: &Value, args: &[Value]) -> Result<Value, CallError> {
        let mut marks = Vec::new();
        for (index, arg) in args.iter().enumerate() {
            match self.param(index) {
                Param::Dict | Param::Held => marks.extend(arg.marks.as_deref().unwrap_or_default()),
                _ => arg.pay(&engine.allowance, &mut marks, 0)?,
            }
        }
        engine.allowance.spend(size_of_val(marks.as_slice()))?;
        let mut result = (self.body)(&mut Call { receiver, args, engine })?;
        let is_passed_on = |arg: &Value| match (&arg.data, &result.data) {
            (Data::Map(given), Data::Map(returned)) => Map::ptr_eq(given, returned),
            _ => false,
        };
        let size = match &result.data {
            Data::Text(text) => text.len(),
            Data::List(items) => items.len() * size_of::<Value>(),
            Data::Map(map) if !args.iter().any(is_passed_on) => map.borrow().len() * 2 * size_of::<Value>(),
            _ => 0,
        };
        engine.allowance.spend(VALUE_BYTES + size)?;
        if matches!(result.data, Data::List(_) | Data::Map(_)) {
            engine.keep(&result);
        } else if result.marks.is_none() {
            result.marks = gathered(marks);
        }
        Ok(result)
    }
}

/// The arguments have the types that the function lists, so the accessors cannot fail.
pub struct Call<'a> {
    /// For a method, the contents of its object.
    pub receiver: &'a Value,
    pub args: &'a [Value],
    pub engine: &'a mut Engine,
}

impl<'a> Call<'a> {
    pub fn text(&self, index: usize) -> &'a str {
        self.args[index].as_text().unwrap_or_default()
    }

    pub fn int(&self, index: usize) -> i64 {
        if let Data::Int(number) = self.args[index].data { number } else { 0 }
    }

    /// An `int` that counts something. A negative one counts nothing.
    pub fn count(&self, index: usize) -> usize {
        usize::try_from(self.int(index).max(0)).unwrap_or(usize::MAX)
    }

    pub fn map(&self, index: usize) -> Map {
        self.args[index].as_map().cloned().unwrap_or_default()
    }

    /// Pays ahead for a result that can be far larger than the arguments.
    pub fn reserve(&self, count: usize, bytes_each: usize) -> Result<(), CallError> {
        Ok(self.engine.allowance.spend(count.saturating_mul(bytes_each))?)
    }
}
