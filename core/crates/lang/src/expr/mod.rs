//! The [expr](https://expr-lang.org) language, which Argo uses for analysis conditions, `{{= }}` tags and retry
//! expressions. As in the real one, a program is type-checked against its variables before it runs, so a mistake in
//! a branch that is never taken is still an error.

mod builtins;
mod check;
mod closures;
mod condition;
mod eval;
mod instant;
mod lexer;
mod operators;
mod parser;
#[cfg(test)]
mod tests;
mod value;

use crate::limits;
pub use condition::{check_condition, condition};
pub use instant::instant;
pub use value::Value;

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The real evaluator refuses it too, with this message.
    #[error("{0}")]
    Invalid(String),
    /// The real evaluator may accept it. Holds the function or construct that is not simulated.
    #[error("{0} is not supported by the simulator")]
    Unsupported(String),
    /// It passes a bound on length, nesting or work.
    #[error("expression is too large for the simulator")]
    TooLarge,
}

fn invalid<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Invalid(message.into()))
}

fn unsupported<T>(what: &str) -> Result<T, Error> {
    Err(Error::Unsupported(what.to_owned()))
}

/// The variables and extra functions that an expression can use. A JSON object is a scope of its keys.
pub trait Scope {
    /// The value of a top-level name. It is asked for once per run, and only if the expression mentions it.
    fn variable(&self, name: &str) -> Option<Value>;

    /// Whether [`Scope::call`] answers for this name, which may be dotted (`sprig.trim`). It outranks a built-in.
    fn has_function(&self, _name: &str) -> bool {
        false
    }

    fn call(&self, name: &str, _arguments: &[Value]) -> Result<Value, Error> {
        unsupported(name)
    }

    /// Told the work of each run, so that many runs can be bounded together.
    fn worked(&self, _work: usize) {}
}

impl Scope for serde_json::Value {
    fn variable(&self, name: &str) -> Option<Value> {
        self.get(name).map(Value::from)
    }
}

/// The two controllers embed different releases of the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    /// expr 1.15, with `isNaN` and `isInf`.
    Rollouts,
    /// expr 1.17.
    Workflows,
}

/// A parsed expression.
#[derive(Clone, Debug)]
pub struct Program {
    root: parser::Node,
    dialect: Dialect,
}

impl Program {
    /// The members that it reads by name from variables: `a.b` gives `("a", "b")`.
    pub fn members(&self) -> Vec<(&str, &str)> {
        let (mut members, mut nodes) = (Vec::new(), vec![&self.root]);
        while let Some(node) = nodes.pop() {
            if let (parser::Op::Member { .. }, [container, key]) = (&node.op, node.children.as_slice())
                && let (parser::Op::Name(variable), parser::Op::Constant(key)) = (&container.op, &key.op)
            {
                members.extend(key.as_text().map(|key| (variable.as_str(), key)));
            }
            nodes.extend(&node.children);
        }
        members
    }

    pub fn parse(source: &str) -> Result<Self, Error> {
        Self::parse_as(source, Dialect::Workflows)
    }

    fn parse_as(source: &str, dialect: Dialect) -> Result<Self, Error> {
        if source.len() > limits::EXPRESSION_BYTES {
            return Err(Error::TooLarge);
        }
        Ok(Self { root: parser::parse(lexer::tokens(source, dialect)?, dialect)?, dialect })
    }

    /// The names that it takes from its scope, in order of first use.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.root.free_names(&mut Vec::new(), &mut names);
        names
    }

    pub fn run(&self, scope: &dyn Scope) -> Result<Value, Error> {
        let variables = check::check(&self.root, scope, self.dialect)?;
        let mut machine = eval::Machine::new(scope, variables, self.dialect);
        let value = machine.eval(&self.root);
        scope.worked(machine.work_done());
        value
    }

    /// Runs a program whose value must be a boolean.
    pub fn holds(&self, scope: &dyn Scope) -> Result<bool, Error> {
        match self.run(scope)? {
            Value::Bool(holds) => Ok(holds),
            other => invalid(format!("expected bool, but got {}", other.kind())),
        }
    }
}

/// Parses and runs an expression.
pub fn evaluate(source: &str, scope: &dyn Scope) -> Result<Value, Error> {
    Program::parse(source)?.run(scope)
}
