//! `successCondition` and `failureCondition`: expr as Argo Rollouts sets it up.

use std::collections::BTreeMap;

use super::{Dialect, Error, Program, Scope, Value, invalid};

/// Whether an analysis condition holds for a measured `result`.
pub fn condition(source: &str, result: &Value) -> Result<bool, Error> {
    Program::parse_as(source, Dialect::Rollouts)?.holds(&Measured(result))
}

/// The mistakes in a condition that show whatever the result is.
pub fn check_condition(source: &str) -> Result<(), Error> {
    let program = Program::parse_as(source, Dialect::Rollouts)?;
    let check = |result: Value| super::check::check(&program.root, &Measured(&result), program.dialect).map(drop);
    let other_shapes = [Value::Float(0.0), Value::Bool(true), "".into(), Vec::new().into(), BTreeMap::new().into()];
    check(Value::vector(&[])).or_else(|error| other_shapes.into_iter().find_map(|shape| check(shape).ok()).ok_or(error))
}

struct Measured<'a>(&'a Value);

impl Scope for Measured<'_> {
    fn variable(&self, name: &str) -> Option<Value> {
        (name == "result").then(|| self.0.clone())
    }

    fn has_function(&self, name: &str) -> bool {
        matches!(name, "isNil" | "default")
    }

    /// Both functions ignore their first argument and look at the whole result, as the real ones do.
    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        let missing = matches!(self.0, Value::Nil);
        match (name, arguments) {
            ("isNil", [_]) => Ok(Value::Bool(missing)),
            ("default", [_, fallback]) => Ok(if missing { fallback } else { self.0 }.clone()),
            (_, [] | [_]) => invalid(format!("not enough arguments to call {name}")),
            _ => invalid(format!("too many arguments to call {name}")),
        }
    }
}
