//! Evaluates pipelines, as `evalPipeline` and its helpers do in Go's `text/template/exec.go`.

use super::MissingKey;
use super::error::{CallError, Error};
use super::function::{Function, Param};
use super::syntax::{Command, Operand, Pipeline, Term};
use super::value::{Data, Value};
use super::walk::Run;
use crate::limits;

/// What a command gives its head. An operand that is itself an argument is given nothing.
#[derive(Default)]
struct Given<'a> {
    command: Option<&'a Command>,
    /// The result of the command before, which is the last argument.
    piped: Option<Value>,
}

impl<'a> Given<'a> {
    fn operands(&self) -> &'a [Operand] {
        self.command.map_or(&[], |command| &command.args)
    }

    fn count(&self) -> usize {
        self.operands().len() + usize::from(self.piped.is_some())
    }
}

impl<'a> Run<'a> {
    pub fn pipeline(&mut self, pipeline: &'a Pipeline, dot: &Value) -> Result<Value, Error> {
        self.engine.enter()?;
        let mut piped = None;
        for command in &pipeline.commands {
            let mut value = self.operand(&command.head, dot, Given { command: Some(command), piped })?;
            // Go unwraps a nil here, which is why `(.a).b` is no error where `.a.b` is one.
            if value.is_nil() {
                value.data = Data::Missing;
            }
            piped = Some(value);
        }
        self.engine.leave();
        let value = piped.unwrap_or_default();
        for name in &pipeline.variables {
            if pipeline.assigns {
                *self.variable(name)? = value.clone();
            } else {
                self.variables.push((name.clone(), value.clone()));
            }
        }
        Ok(value)
    }

    pub fn variable(&mut self, name: &str) -> Result<&mut Value, Error> {
        self.engine.allowance.spend(self.variables.len())?;
        match self.variables.iter().rposition(|(known, _)| **known == *name) {
            Some(index) => Ok(&mut self.variables[index].1),
            None => self.fail(format!("undefined variable: {name}")),
        }
    }

    fn operand(&mut self, operand: &'a Operand, dot: &Value, given: Given<'a>) -> Result<Value, Error> {
        self.engine.allowance.spend(limits::TEMPLATE_STEP_COST + operand.fields.len())?;
        self.at = (operand.place, operand);
        let mut value = match &operand.term {
            Term::Function(name, function) if operand.fields.is_empty() => {
                return self.call(operand, name, function, &Value::NIL, dot, given);
            }
            _ if operand.fields.is_empty() && given.count() > 0 => {
                return self.fail(format!("can't give argument to non-function {operand}"));
            }
            Term::Nil if given.command.is_some() => return self.fail("nil is not a command"),
            Term::Function(name, function) => self.call(operand, name, function, &Value::NIL, dot, Given::default())?,
            Term::Nil => Value::default(),
            Term::Dot => dot.clone(),
            Term::Literal(value, _) => value.clone(),
            Term::Variable(name) => self.variable(name)?.clone(),
            Term::Pipeline(pipeline) => self.pipeline(pipeline, dot)?,
        };
        let Some((last, path)) = operand.fields.split_last() else { return Ok(value) };
        for name in path {
            value = self.field(operand, &value, name, dot, Given::default())?;
        }
        self.field(operand, &value, last, dot, given)
    }

    fn field(
        &mut self,
        operand: &'a Operand,
        of: &Value,
        name: &str,
        dot: &Value,
        given: Given<'a>,
    ) -> Result<Value, Error> {
        let mut is_struct = false;
        if let Data::Object(object) = &of.data {
            if let Some(method) = object.methods.iter().find(|method| method.name == name) {
                return self.call(operand, name, method, &object.contents, dot, given);
            }
            is_struct = object.is_struct;
        }
        let missing_key = self.engine.missing_key;
        match (of.plain(), of.get(name)) {
            (Data::Missing, _) if missing_key == MissingKey::Error => {
                self.fail(format!("nil data; no entry for key \"{name}\""))
            }
            (Data::Missing, _) => Ok(Value::default()),
            (Data::Nil, _) => self.fail(format!("nil pointer evaluating interface {{}}.{name}")),
            (Data::Map(_), _) if given.count() > 0 && !is_struct => {
                self.fail(format!("{name} is not a method but has arguments"))
            }
            (_, Some(_)) if given.count() > 0 => {
                self.fail(format!("{name} has arguments but cannot be invoked as function"))
            }
            (_, Some(value)) => Ok(value),
            (Data::Map(_), None) if !is_struct => match missing_key {
                MissingKey::Invalid => Ok(Value::default()),
                MissingKey::Zero => Ok(of.zero_entry()),
                MissingKey::Error => self.fail(format!("map has no entry for key \"{name}\"")),
            },
            // Go names the type of the place that held the value, and an item of a list or a map is an interface.
            _ => self.fail(format!("can't evaluate field {name} in type interface {{}}")),
        }
    }

    fn call(
        &mut self,
        head: &'a Operand,
        name: &str,
        function: &Function,
        receiver: &Value,
        dot: &Value,
        given: Given<'a>,
    ) -> Result<Value, Error> {
        if !function.takes(given.count()) {
            let wanted = function.params.len();
            return self.fail(match function.rest {
                Some(_) => {
                    format!("wrong number of args for {name}: want at least {wanted} got {}", given.operands().len())
                }
                None => format!("wrong number of args for {name}: want {wanted} got {}", given.count()),
            });
        }
        let mut args = Vec::new();
        for operand in given.operands() {
            let arg = self.argument(operand, function.param(args.len()), dot)?;
            if name == "and" && !arg.is_true() || name == "or" && arg.is_true() {
                return Ok(arg);
            }
            args.push(arg);
        }
        if let Some(piped) = given.piped {
            args.push(function.param(args.len()).accept(piped).or_else(|complaint| self.fail(complaint))?);
        }
        let failure = match function.run(self.engine, receiver, &args) {
            Ok(value) => return Ok(value),
            Err(failure) => failure,
        };
        self.at = match given.command.filter(|_| head.fields.is_empty()) {
            Some(command) => (head.place, command),
            None => (head.place, head),
        };
        Err(match failure {
            CallError::Failed(message) => self.error(format!("error calling {name}: {message}"), None),
            CallError::Nested(_, own @ (Error::Bound | Error::Unsupported(_))) => own,
            CallError::Nested(text, cause) => self.error(format!("error calling {name}: {text}"), Some(cause)),
            CallError::Unsupported => Error::Unsupported(name.to_owned()),
            CallError::Bound => Error::Bound,
        })
    }

    fn argument(&mut self, operand: &'a Operand, param: Param, dot: &Value) -> Result<Value, Error> {
        let value = self.operand(operand, dot, Given::default())?;
        let expected = match (&operand.term, param, &value.data) {
            (Term::Nil, Param::Text | Param::Int | Param::Float | Param::Bool, _) => {
                return self.fail(format!("cannot assign nil to {}", param.type_name()));
            }
            (Term::Literal(..), Param::Float, Data::Int(whole)) => return Ok((*whole as f64).into()),
            (Term::Literal(..), Param::Int, Data::Float(number)) if number.fract() == 0.0 => {
                return Ok(Value::int(*number as i64));
            }
            (Term::Literal(..), Param::Text, _) => "string",
            (Term::Literal(..), Param::Int, _) => "integer",
            (Term::Literal(..), Param::Float, _) => "float",
            (Term::Literal(..), Param::Bool, _) => "bool",
            (Term::Literal(..), Param::Dict | Param::Tree, _) => {
                return self.fail(format!("can't handle {operand} for arg of type {}", param.type_name()));
            }
            _ => return param.accept(value).or_else(|complaint| self.fail(complaint)),
        };
        param.accept(value).or_else(|_| self.fail(format!("expected {expected}; found {operand}")))
    }
}
