//! jq filters, run by `jaq` within bounds.

mod meter;

use std::cell::Cell;

use jaq_core::load::parse::Def;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Vars};
use jaq_json::Val;
use serde_json::Value;

use crate::limits;
use meter::{Fuel, Metered};

/// What jq has and `jaq` lacks or does otherwise.
const DEFINITIONS: &str = include_str!("definitions.jq");

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// jq refuses the filter too.
    Syntax,
    /// It names this function or variable, which we do not have, or it calls itself.
    Undefined(String),
    /// The message of an error that nothing caught.
    Error(String),
    Bound,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Failure::Syntax => formatter.write_str("syntax error"),
            Failure::Undefined(name) => write!(formatter, "{name} is not defined"),
            Failure::Error(message) => formatter.write_str(message),
            Failure::Bound => formatter.write_str("the filter does too much work"),
        }
    }
}

/// All that a filter gives for one input.
pub fn run(filter: &str, input: &Value) -> Result<Vec<Value>, Failure> {
    let input = read(&input.to_string()).map_err(Failure::Error)?.pop().unwrap_or_default();
    let mut outputs = Vec::new();
    let mut collect = |output: Val| outputs.push(serde_json::from_str(&output.to_string()).unwrap_or_default());
    Program::new(filter, Vec::new())?.run(input, &mut 0, &mut collect)?;
    Ok(outputs)
}

/// The values in a text, whose depth is checked first since `jaq` reads by recursion.
pub(crate) fn read(text: &str) -> Result<Vec<Val>, String> {
    let checked = serde_json::Deserializer::from_str(text).into_iter::<Value>().try_for_each(|value| value.map(drop));
    checked.map_err(|error| error.to_string())?;
    jaq_json::read::parse_many(text.as_bytes()).collect::<Result<_, _>>().map_err(|error| error.to_string())
}

pub(crate) struct Program {
    filter: jaq_core::Filter<Metered>,
    values: Vec<Val>,
}

impl Program {
    /// The variables are named with their `$`.
    pub fn new(text: &str, variables: Vec<(String, Val)>) -> Result<Program, Failure> {
        if text.len() > limits::JQ_FILTER_BYTES || meter::may_nest_too_deep(text) {
            return Err(Failure::Bound);
        }
        let (names, values): (Vec<String>, Vec<Val>) = variables.into_iter().unzip();
        let body = load::parse(if text.trim().is_empty() { "." } else { text }, |parser| parser.term())
            .ok_or(Failure::Syntax)?;
        let own = load::parse(DEFINITIONS, |parser| parser.defs()).unwrap_or_default();
        let main = Def { name: "_main", args: names.iter().map(String::as_str).collect(), body };
        let library = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(own);
        let definitions = meter::definitions(library.collect(), main)?;
        let (arena, call) =
            (Arena::default(), if names.is_empty() { "_main".into() } else { format!("_main({})", names.join(";")) });
        let modules = Loader::new(definitions)
            .load(&arena, File { code: call.as_str(), path: () })
            .map_err(|_| Failure::Syntax)?;
        let compiler =
            Compiler::default().with_funs(meter::functions()).with_global_vars(names.iter().map(String::as_str));
        let filter = compiler.compile(modules).map_err(|errors| {
            let undefined = errors.iter().flat_map(|(_, errors)| errors).map(|(name, _)| (*name).to_owned());
            Failure::Undefined(undefined.into_iter().next().unwrap_or_default())
        })?;
        Ok(Program { filter, values })
    }

    /// Adds what it takes to `work`, and fails once that is past its bound.
    pub fn run(&self, input: Val, work: &mut usize, output: &mut dyn FnMut(Val)) -> Result<(), Failure> {
        let spent = Cell::new(*work);
        let fuel = Fuel { lut: &self.filter.lut, spent: &spent };
        let mut outputs = self.filter.id.run((Ctx::<Metered>::new(fuel, Vars::new(self.values.clone())), input));
        let result = outputs.try_for_each(|value| match value.map_err(|exception| exception.get_err()) {
            Ok(value) if fuel.weigh(&value) => {
                output(value);
                Ok(())
            }
            Err(Ok(error)) => Err(Failure::Error(error.to_string().chars().take(400).collect())),
            _ if fuel.is_spent() => Err(Failure::Bound),
            _ => Err(Failure::Undefined("halt".into())),
        });
        *work = spent.get();
        result
    }
}
