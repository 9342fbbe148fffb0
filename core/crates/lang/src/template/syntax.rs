//! A parsed template. Expressions display as Go's errors quote them.

use std::fmt;
use std::rc::Rc;

use super::function::Function;
use super::value::Value;

pub(super) struct Tree {
    pub name: Rc<str>,
    pub file: Rc<str>,
    pub body: Vec<Node>,
}

impl Tree {
    pub fn is_blank(&self) -> bool {
        self.body.iter().all(|node| matches!(node, Node::Text(_, text) if text.trim().is_empty()))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub line: usize,
    pub column: usize,
}

pub(super) enum Node {
    Text(Place, String),
    Action(Place, Pipeline),
    Branch(Control, Box<Branch>),
    Template(Place, String, Option<Pipeline>),
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Control {
    If,
    With,
    Range,
}

pub(super) struct Branch {
    pub pipeline: Pipeline,
    pub body: Vec<Node>,
    pub otherwise: Vec<Node>,
}

pub(super) struct Pipeline {
    pub variables: Vec<Rc<str>>,
    /// Whether the variables are assigned with `=`, not declared.
    pub assigns: bool,
    pub commands: Vec<Command>,
}

pub(super) struct Command {
    pub head: Operand,
    pub args: Vec<Operand>,
}

/// A term and the fields that follow it.
pub(super) struct Operand {
    pub place: Place,
    pub term: Term,
    pub fields: Vec<String>,
}

pub(super) enum Term {
    Dot,
    Nil,
    /// With its text as written.
    Literal(Value, String),
    Variable(Rc<str>),
    Function(String, &'static Function),
    Pipeline(Pipeline),
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.variables.is_empty() {
            write!(out, "{} {} ", self.variables.join(", "), if self.assigns { "=" } else { ":=" })?;
        }
        out.write_str(&self.commands.iter().map(Command::to_string).collect::<Vec<_>>().join(" | "))
    }
}

impl fmt::Display for Command {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.head)?;
        self.args.iter().try_for_each(|arg| write!(out, " {arg}"))
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.term {
            Term::Dot if self.fields.is_empty() => out.write_str(".")?,
            Term::Dot => {}
            Term::Nil => out.write_str("nil")?,
            Term::Literal(_, text) | Term::Function(text, _) => out.write_str(text)?,
            Term::Variable(name) => out.write_str(name)?,
            Term::Pipeline(pipeline) => write!(out, "({pipeline})")?,
        }
        self.fields.iter().try_for_each(|field| write!(out, ".{field}"))
    }
}
