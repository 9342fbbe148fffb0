//! A parsed query, and the rules for the types of its parts.

use regex_lite::Regex;

use super::{Labels, NAME_LABEL};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Scalar,
    Text,
    Instant,
    Range,
}

impl Kind {
    fn name(self) -> &'static str {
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
        found != self.sign.starts_with('!')
    }
}

pub(super) struct Selector {
    /// As it was written, without its range.
    pub written: String,
    pub matchers: Vec<Matcher>,
    pub range_seconds: Option<f64>,
    pub offset_seconds: Option<f64>,
}

/// `by` and `on` keep the labels that they list; `without` and `ignoring` keep the others.
#[derive(Default)]
pub(super) struct Grouping {
    pub keeps: bool,
    pub labels: Vec<String>,
}

impl Grouping {
    pub fn key(&self, labels: &Labels) -> Labels {
        let mut key = labels.clone();
        key.retain(|name, _| self.labels.contains(name) == self.keeps && (self.keeps || name != NAME_LABEL));
        key
    }
}

pub(super) enum Op {
    Number(f64),
    Text(String),
    Select(Selector),
    Parentheses,
    Call(&'static str),
    Aggregate(&'static str, Grouping),
    Binary { sign: &'static str, as_bool: bool, grouping: Grouping },
}

pub(super) struct Node {
    pub op: Op,
    pub children: Vec<Node>,
    pub kind: Kind,
    /// The byte at which it starts.
    pub start: usize,
    pub height: usize,
}

pub(super) fn is_comparison(sign: &str) -> bool {
    matches!(sign, "==" | "!=" | "<" | ">" | "<=" | ">=")
}

pub(super) fn is_set_operator(sign: &str) -> bool {
    matches!(sign, "and" | "or" | "unless")
}

/// The functions that are simulated, with the kinds of their arguments.
pub(super) const FUNCTIONS: [(&str, &[Kind]); 16] = {
    use Kind::{Instant, Range, Scalar, Text};
    [
        ("rate", &[Range]),
        ("irate", &[Range]),
        ("increase", &[Range]),
        ("abs", &[Instant]),
        ("ceil", &[Instant]),
        ("floor", &[Instant]),
        ("sqrt", &[Instant]),
        ("absent", &[Instant]),
        ("scalar", &[Instant]),
        ("vector", &[Scalar]),
        ("clamp", &[Instant, Scalar, Scalar]),
        ("clamp_min", &[Instant, Scalar]),
        ("clamp_max", &[Instant, Scalar]),
        ("histogram_quantile", &[Scalar, Instant]),
        ("label_replace", &[Instant, Text, Text, Text, Text]),
        ("last_over_time", &[Range]),
    ]
};

impl Node {
    pub fn new(op: Op, children: Vec<Node>, start: usize) -> Self {
        let kind = match &op {
            Op::Number(_) | Op::Call("scalar") => Kind::Scalar,
            Op::Text(_) => Kind::Text,
            Op::Parentheses => children.first().map_or(Kind::Instant, |inner| inner.kind),
            Op::Binary { .. } if children.iter().all(|side| side.kind == Kind::Scalar) => Kind::Scalar,
            _ => Kind::Instant,
        };
        let height = children.iter().map(|child| child.height).max().unwrap_or(0) + 1;
        Self { op, children, kind, start, height }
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

    /// The first type error in the tree, and the byte that it is reported at.
    pub fn check(&self) -> Result<(), (usize, String)> {
        self.children.iter().try_for_each(Node::check)?;
        let expect = |node: &Node, kind: Kind, context: &str| match node.kind == kind {
            true => Ok(()),
            false => Err((node.start, format!("expected type {} in {context}, got {}", kind.name(), node.kind.name()))),
        };
        let refuse = |message: String| Err((self.start, message));
        match (&self.op, self.children.as_slice()) {
            (Op::Select(selector), _) if selector.matchers.iter().all(|matcher| matcher.accepts("")) => {
                refuse("vector selector must contain at least one non-empty matcher".into())
            }
            (Op::Aggregate(..), [inner]) => expect(inner, Kind::Instant, "aggregation expression"),
            (Op::Aggregate(..), []) => refuse("no arguments for aggregate expression provided".into()),
            (Op::Aggregate(..), many) => refuse(format!(
                "wrong number of arguments for aggregate expression provided, expected 1, got {}",
                many.len()
            )),
            (Op::Call(name), arguments) => {
                let kinds = FUNCTIONS.iter().find(|(known, _)| known == name).map_or(&[][..], |(_, kinds)| kinds);
                if kinds.len() != arguments.len() {
                    let (wanted, given) = (kinds.len(), arguments.len());
                    return refuse(format!("expected {wanted} argument(s) in call to {name:?}, got {given}"));
                }
                let context = format!("call to function {name:?}");
                arguments.iter().zip(kinds).try_for_each(|(argument, &kind)| expect(argument, kind, &context))
            }
            (Op::Binary { sign, as_bool, grouping }, sides) => {
                let has_scalar = sides.iter().any(|side| side.kind == Kind::Scalar);
                if let Some(side) = sides.iter().find(|side| matches!(side.kind, Kind::Text | Kind::Range)) {
                    Err((side.start, "binary expression must contain only scalar and instant vector types".into()))
                } else if *as_bool && !is_comparison(sign) {
                    refuse("bool modifier can only be used on comparison operators".into())
                } else if is_comparison(sign) && !as_bool && self.kind == Kind::Scalar {
                    refuse("comparisons between scalars must use BOOL modifier".into())
                } else if has_scalar && !grouping.labels.is_empty() {
                    refuse("vector matching only allowed between instant vectors".into())
                } else if has_scalar && is_set_operator(sign) {
                    refuse(format!("set operator {sign:?} not allowed in binary scalar expression"))
                } else {
                    Ok(())
                }
            }
            _ => Ok(()),
        }
    }
}
