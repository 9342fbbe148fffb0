//! A set of templates that can call each other, and all that their runs share.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::error::Error;
use super::function::Function;
use super::syntax::Tree;
use super::value::{Data, Marks, Value, gathered};
use super::walk::Run;
use super::{Functions, MissingKey, Options, builtins, parser, sprig};
use crate::allowance::{Allowance, Overspent};
use crate::limits;
use crate::time::Time;

/// Every map that a function has made or changed is emptied when the engine is dropped.
pub struct Engine {
    templates: BTreeMap<Rc<str>, Rc<Tree>>,
    functions: Vec<&'static [Function]>,
    has_sprig: bool,
    pub(super) missing_key: MissingKey,
    pub(super) now: Time,
    random: u64,
    pub(super) allowance: Allowance,
    depth: usize,
    kept: Vec<Value>,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    /// In order, and without gaps.
    pub pieces: Vec<Piece>,
}

/// What one stretch of plain text or one action wrote.
pub struct Piece {
    pub range: Range<usize>,
    pub file: Rc<str>,
    /// Where the text or the action begins in its file, from 1.
    pub line: usize,
    pub is_action: bool,
    pub marks: Marks,
}

impl From<Output> for Value {
    fn from(output: Output) -> Value {
        let marks = output.pieces.iter().flat_map(|piece| piece.marks.as_deref().unwrap_or_default());
        Value { marks: gathered(marks.copied().collect()), data: Data::Text(output.text.into()) }
    }
}

impl Engine {
    pub fn new(options: &Options) -> Engine {
        let library = match options.functions {
            Functions::Builtin => &[],
            Functions::Kubectl => &[builtins::KUBECTL][..],
            Functions::Sprig => sprig::TABLES,
        };
        Engine {
            templates: BTreeMap::new(),
            functions: [options.extra, library, &[builtins::GO]].concat(),
            has_sprig: options.functions == Functions::Sprig,
            missing_key: options.missing_key,
            now: options.now,
            random: options.seed,
            allowance: Allowance::new(limits::TEMPLATE_WORK),
            depth: 0,
            kept: Vec::new(),
        }
    }

    /// Adds a template and those that it defines. A later definition replaces an earlier one, unless it is blank.
    pub fn parse(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.allowance.spend(text.len().saturating_mul(limits::TEMPLATE_PARSE_COST))?;
        for tree in parser::parse(name, text, self)? {
            if !tree.is_blank() || !self.templates.contains_key(&tree.name) {
                self.templates.insert(tree.name.clone(), Rc::new(tree));
            }
        }
        Ok(())
    }

    pub fn execute(&mut self, name: &str, dot: &Value) -> Result<Output, Error> {
        let tree = self.template(name).ok_or_else(|| Error::NoTemplate(name.to_owned()))?;
        let mut output = Output::default();
        Run::execute(self, &tree, dot, &mut output)?;
        Ok(output)
    }

    /// Runs a text that can call the other templates, and forgets what it defines.
    pub fn execute_text(&mut self, name: &str, text: &str, dot: &Value) -> Result<Output, Error> {
        self.allowance.spend(self.templates.len() * size_of::<Value>())?;
        let before = self.templates.clone();
        self.templates.remove(name);
        let output = self.parse(name, text).and_then(|()| self.execute(name, dot));
        self.templates = before;
        output
    }

    /// The bytes of [`limits::TEMPLATE_WORK`] that are used up.
    pub fn work(&self) -> usize {
        self.allowance.spent()
    }

    pub(super) fn template(&self, name: &str) -> Option<Rc<Tree>> {
        self.templates.get(name).cloned()
    }

    pub(super) fn function(&self, name: &str) -> Option<&'static Function> {
        let listed = self.functions.iter().copied().flatten().find(|function| function.name == name);
        listed.or_else(|| sprig::not_simulated(name).filter(|_| self.has_sprig))
    }

    pub(super) fn enter(&mut self) -> Result<(), Overspent> {
        self.depth += 1;
        if self.depth > limits::TEMPLATE_DEPTH { Err(Overspent) } else { Ok(()) }
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn keep(&mut self, collection: &Value) {
        self.kept.push(collection.clone());
    }

    /// SplitMix64.
    pub(super) fn random_below(&mut self, end: u64) -> u64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % end.max(1)
    }
}

impl Drop for Engine {
    /// A template can tie maps in a circle, which would never be freed, or nest lists deeper than the stack could free
    /// them. A list holds only older lists, so the newest goes first.
    fn drop(&mut self) {
        self.kept.iter().filter_map(Value::as_map).for_each(|map| drop(map.take()));
        while self.kept.pop().is_some() {}
    }
}
