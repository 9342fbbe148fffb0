//! Go's `text/template`, for `kubectl -o go-template`, Helm, ApplicationSet and Sensors.
//!
//! It answers and fails as Go does. [`render`] runs one text on JSON. An [`Engine`] holds many templates that call each
//! other, and tells which input each piece of the output came from.

mod builtins;
mod engine;
mod error;
mod evaluate;
mod function;
mod lexer;
mod parser;
mod printf;
pub mod sprig;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod walk;
mod yaml_functions;

pub use engine::{Engine, Output, Piece};
pub use error::{CallError, Error, ExecError};
pub use function::{Call, Function, Param};
pub use value::{Data, Mark, Marks, Numbers, Object, Value};
pub use yaml_functions::YAML_FUNCTIONS;

use crate::time::Time;

/// The functions that a program gives its templates, beside Go's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Functions {
    #[default]
    Builtin,
    /// `exists` and `base64decode`.
    Kubectl,
    /// All of sprig but `env` and `expandenv`.
    Sprig,
}

/// Go's `missingkey` option: what a key that a map lacks gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingKey {
    /// No value, whose fields are no value either.
    #[default]
    Invalid,
    /// Nil, whose fields are errors.
    Zero,
    Error,
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// What errors call the text that [`render`] runs.
    pub name: &'a str,
    pub functions: Functions,
    /// A program's own functions, which win over the others.
    pub extra: &'static [&'static [Function]],
    pub missing_key: MissingKey,
    /// How [`render`] reads the numbers of its data.
    pub numbers: Numbers,
    pub now: Time,
    /// Decides what the random functions give.
    pub seed: u64,
}

pub fn render(text: &str, data: &serde_json::Value, options: &Options) -> Result<String, Error> {
    let mut engine = Engine::new(options);
    engine.parse(options.name, text)?;
    Ok(engine.execute(options.name, &Value::from_json(data, options.numbers))?.text)
}
