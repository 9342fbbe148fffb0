//! A parsed query.

use regex_lite::Regex;

use super::check::signature;
use super::{Labels, NAME_LABEL};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Scalar,
    Text,
    Instant,
    Range,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Scalar => "scalar",
            Kind::Text => "string",
            Kind::Instant => "instant vector",
            Kind::Range => "range vector",
        }
    }
}

pub struct Matcher {
    pub label: String,
    pub sign: &'static str,
    pub value: String,
    pub pattern: Option<Regex>,
}

impl Matcher {
    pub fn accepts(&self, value: &str) -> bool {
        let found = self.pattern.as_ref().map_or_else(|| value == self.value, |pattern| pattern.is_match(value));
        found != self.is_negative()
    }

    pub fn is_negative(&self) -> bool {
        self.sign.starts_with('!')
    }
}

pub struct Selector {
    /// As it was written, without its range.
    pub written: String,
    pub matchers: Vec<Matcher>,
    /// The query only adds up its series, or their rates, by these labels. So its source may add up series itself,
    /// and leave out every other label.
    pub summed_by: Option<Vec<String>>,
}

impl Selector {
    /// The value that a label must equal, if it must.
    pub fn value_of(&self, label: &str) -> Option<&str> {
        let exact = self.matchers.iter().find(|matcher| matcher.label == label && matcher.sign == "=");
        exact.map(|matcher| matcher.value.as_str())
    }
}

/// The times that a selector or a subquery reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub range_seconds: Option<f64>,
    pub offset_seconds: f64,
}

/// `by` and `on` keep the labels that they list; `without` and `ignoring` keep the others.
#[derive(Default)]
pub(super) struct Grouping {
    pub keeps: bool,
    pub labels: Vec<String>,
}

impl Grouping {
    pub fn key(&self, labels: &Labels) -> Labels {
        let is_kept = |name: &String| self.labels.contains(name) == self.keeps && (self.keeps || name != NAME_LABEL);
        labels.iter().filter(|(name, _)| is_kept(name)).map(|(name, value)| (name.clone(), value.clone())).collect()
    }
}

/// `group_left` or `group_right`.
pub(super) struct Join {
    pub many_on_the_right: bool,
    /// The labels that come from the side that has one series.
    pub copied: Vec<String>,
}

#[derive(Default)]
pub(super) struct Operator {
    pub sign: &'static str,
    /// The byte at which its sign starts.
    pub start: usize,
    pub as_bool: bool,
    pub grouping: Grouping,
    pub join: Option<Join>,
}

pub(super) enum Op {
    Number(f64),
    Text(String),
    Select(Selector, Reach),
    Subquery { reach: Reach, step_seconds: f64 },
    Parentheses,
    Call(&'static str),
    Aggregate(&'static str, Grouping),
    Binary(Operator),
}

pub(super) struct Node {
    pub op: Op,
    pub children: Vec<Node>,
    pub kind: Kind,
    /// The byte at which it starts.
    pub start: usize,
    pub height: usize,
    /// It lies between a selector and the `sum` that adds that up, so its series may lack what tells them apart.
    pub is_summed: bool,
}

pub(super) fn is_comparison(sign: &str) -> bool {
    matches!(sign, "==" | "!=" | "<" | ">" | "<=" | ">=")
}

pub(super) fn is_set_operator(sign: &str) -> bool {
    matches!(sign, "and" | "or" | "unless")
}

impl Node {
    pub fn new(op: Op, children: Vec<Node>, start: usize) -> Self {
        let kind = match &op {
            Op::Number(_) => Kind::Scalar,
            Op::Call(name) => signature(name).map_or(Kind::Instant, |signature| signature.returns),
            Op::Subquery { .. } => Kind::Range,
            Op::Text(_) => Kind::Text,
            Op::Parentheses => children.first().map_or(Kind::Instant, |inner| inner.kind),
            Op::Binary(_) if children.iter().all(|side| side.kind == Kind::Scalar) => Kind::Scalar,
            _ => Kind::Instant,
        };
        let height = children.iter().map(|child| child.height).max().unwrap_or(0) + 1;
        Self { op, children, kind, start, height, is_summed: false }
    }

    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Node)) {
        visitor(self);
        self.children.iter().for_each(|child| child.visit(visitor));
    }

    /// Itself, without any parentheses around it.
    pub fn bare(&self) -> &Node {
        match (&self.op, self.children.first()) {
            (Op::Parentheses, Some(inner)) => inner.bare(),
            _ => self,
        }
    }

    pub fn text(&self) -> &str {
        if let Op::Text(text) = &self.bare().op { text } else { "" }
    }

    pub fn reach(&self) -> Option<Reach> {
        if let Op::Select(_, reach) | Op::Subquery { reach, .. } = &self.op { Some(*reach) } else { None }
    }

    /// Tells each selector whether it is only added up. `by` are the labels of a `sum` around this node.
    pub fn note_sums(&mut self, by: Option<&Vec<String>>) {
        self.is_summed = by.is_some() && matches!(self.op, Op::Select(..) | Op::Call("rate" | "irate" | "increase"));
        let inner = match &mut self.op {
            Op::Select(selector, _) => {
                selector.summed_by = by.cloned();
                None
            }
            Op::Aggregate("sum", grouping) if grouping.keeps => Some(&grouping.labels),
            Op::Parentheses | Op::Call("rate" | "irate" | "increase") => by,
            _ => None,
        };
        self.children.iter_mut().for_each(|child| child.note_sums(inner));
    }
}
