//! Runs the nodes of a template, as `walk` does in Go's `text/template/exec.go`.

use std::fmt::Display;
use std::rc::Rc;

use super::engine::{Engine, Output, Piece};
use super::error::{Error, ExecError};
use super::syntax::{Branch, Control, Node, Pipeline, Place, Tree};
use super::value::{Data, Marks, Value, gathered};
use crate::limits;

/// One template as it runs.
pub(super) struct Run<'a> {
    pub engine: &'a mut Engine,
    tree: &'a Tree,
    output: &'a mut Output,
    pub variables: Vec<(Rc<str>, Value)>,
    /// What an error would quote: the expression that was last begun.
    pub at: (Place, &'a dyn Display),
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

impl<'a> Run<'a> {
    pub fn execute(engine: &mut Engine, tree: &Tree, dot: &Value, output: &mut Output) -> Result<(), Error> {
        let variables = vec![("$".into(), dot.clone())];
        Run { engine, tree, output, variables, at: (Place::default(), &"") }.list(&tree.body, dot).map(drop)
    }

    pub fn error(&self, message: String, cause: Option<Error>) -> Error {
        let (Place { line, column }, context) = self.at;
        let (file, template) = (self.tree.file.to_string(), self.tree.name.to_string());
        Error::Exec(Box::new(ExecError { file, line, column, template, context: context.to_string(), message, cause }))
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Result<T, Error> {
        Err(self.error(message.into(), None))
    }

    fn list(&mut self, nodes: &'a [Node], dot: &Value) -> Result<Flow, Error> {
        self.engine.enter()?;
        let mut flow = Flow::Next;
        for node in nodes {
            flow = self.node(node, dot)?;
            if flow != Flow::Next {
                break;
            }
        }
        self.engine.leave();
        Ok(flow)
    }

    fn node(&mut self, node: &'a Node, dot: &Value) -> Result<Flow, Error> {
        self.engine.allowance.spend(limits::TEMPLATE_STEP_COST)?;
        match node {
            Node::Text(place, text) => self.write(text, *place, false, None)?,
            Node::Action(place, pipeline) => self.action(*place, pipeline, dot)?,
            Node::Branch(control, branch) => {
                let known_variables = self.variables.len();
                let flow = self.branch(*control, branch, dot)?;
                self.variables.truncate(known_variables);
                return Ok(flow);
            }
            Node::Template(place, name, pipeline) => self.call_template(*place, name, pipeline.as_ref(), dot)?,
            Node::Break => return Ok(Flow::Break),
            Node::Continue => return Ok(Flow::Continue),
        }
        Ok(Flow::Next)
    }

    fn write(&mut self, text: &str, place: Place, is_action: bool, marks: Marks) -> Result<(), Error> {
        self.engine.allowance.spend(text.len())?;
        let range = self.output.text.len()..self.output.text.len() + text.len();
        self.output.text.push_str(text);
        self.output.pieces.push(Piece { range, file: self.tree.file.clone(), line: place.line, is_action, marks });
        Ok(())
    }

    fn action(&mut self, place: Place, pipeline: &'a Pipeline, dot: &Value) -> Result<(), Error> {
        let value = self.pipeline(pipeline, dot)?;
        if !pipeline.variables.is_empty() {
            return Ok(());
        }
        let mut marks = Vec::new();
        value.pay(&self.engine.allowance, &mut marks, 0)?;
        let text = if value.is_nil() { "<no value>".to_owned() } else { value.to_string() };
        self.write(&text, place, true, gathered(marks))
    }

    fn call_template(
        &mut self,
        place: Place,
        name: &str,
        argument: Option<&'a Pipeline>,
        dot: &Value,
    ) -> Result<(), Error> {
        let Some(tree) = self.engine.template(name) else {
            let argument = argument.map(|pipeline| format!(" {pipeline}")).unwrap_or_default();
            let context = format!("{{{{template \"{name}\"{argument}}}}}");
            let (engine, output) = (&mut *self.engine, &mut *self.output);
            let run = Run { engine, tree: self.tree, output, variables: Vec::new(), at: (place, &context) };
            return run.fail(format!("template \"{name}\" not defined"));
        };
        let dot = argument.map(|pipeline| self.pipeline(pipeline, dot)).transpose()?.unwrap_or_default();
        Run::execute(self.engine, &tree, &dot, self.output)
    }

    fn branch(&mut self, control: Control, branch: &'a Branch, dot: &Value) -> Result<Flow, Error> {
        let value = self.pipeline(&branch.pipeline, dot)?;
        match control {
            Control::Range => self.range(branch, &value, dot),
            _ if !value.is_true() => self.list(&branch.otherwise, dot),
            Control::If => self.list(&branch.body, dot),
            Control::With => self.list(&branch.body, &value),
        }
    }

    fn range(&mut self, branch: &'a Branch, over: &Value, dot: &Value) -> Result<Flow, Error> {
        let names = &branch.pipeline.variables;
        let entries: Box<dyn Iterator<Item = (Value, Value)>> = match over.plain() {
            Data::Missing | Data::Nil => Box::new(std::iter::empty()),
            Data::List(items) => Box::new((0..).map(Value::int).zip(items.iter().cloned())),
            Data::Map(map) => {
                self.engine.allowance.spend(map.borrow().keys().map(|key| key.len() + size_of::<Value>()).sum())?;
                Box::new(map.borrow().clone().into_iter().map(|(key, item)| (key.into(), item)))
            }
            Data::Int(_) | Data::Int64(_) if names.len() > 1 => {
                return self.fail(format!("can't use {over} to iterate over more than one variable"));
            }
            Data::Int(count) => Box::new((0..*count).map(|index| (Value::NIL, Value::int(index)))),
            Data::Int64(count) => Box::new((0..*count).map(|index| (Value::NIL, index.into()))),
            _ => return self.fail(format!("range can't iterate over {over}")),
        };
        let known_variables = self.variables.len();
        let mut is_empty = true;
        for (key, item) in entries {
            is_empty = false;
            self.engine.allowance.spend(limits::TEMPLATE_STEP_COST)?;
            for (name, value) in names.iter().rev().zip([item.clone(), key]) {
                *self.variable(name)? = value;
            }
            let flow = self.list(&branch.body, &item)?;
            self.variables.truncate(known_variables);
            if flow == Flow::Break {
                break;
            }
        }
        if is_empty { self.list(&branch.otherwise, dot) } else { Ok(Flow::Next) }
    }
}
