//! Instant PromQL queries as Prometheus 2.42 answers them: selectors, `rate` and its kin, the plain aggregations,
//! operators with one-to-one matching, and `histogram_quantile`. The rest of the language is named as unsupported.

mod eval;
mod functions;
mod lexer;
mod operators;
mod parser;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;

use crate::limits;
pub use tree::Matcher;
use tree::{Node, Op, Selector};

pub const NAME_LABEL: &str = "__name__";

pub type Labels = BTreeMap<String, String>;

/// A sample: its time in seconds, and its value.
pub type Point = (f64, f64);

/// All that a query needs to know of one counter between two times, so that a long range costs no more than a short one.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub samples: u64,
    pub first: Point,
    pub before_last: Point,
    pub last: Point,
    /// The sum of the values that the counter had just before each of its resets.
    pub lost_to_resets: f64,
}

/// Where series come from.
pub trait Source {
    /// The wanted series that have a sample in `from..=to`, oldest series first.
    fn select(&self, wanted: &dyn Fn(&Labels) -> bool, from: f64, to: f64) -> Vec<(Labels, Window)>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Scalar(f64),
    Vector(Vec<(Labels, f64)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Prometheus refuses the text, with this message.
    Parse(String),
    /// Prometheus fails while it evaluates, with this message.
    Execution(String),
    /// Prometheus may accept it. Holds the function or construct that is not simulated.
    Unsupported(String),
    TooLarge,
}

/// The first part of a query that yielded nothing, which explains an empty answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No series matches this selector.
    NoSeries(String),
    /// A rate needs two samples, and no series of this selector has them in its range.
    OneSample(String),
    /// A comparison with this sign filtered everything out.
    Filtered(&'static str),
    /// No series on the left of this operator found a partner on the right.
    Unmatched(&'static str),
}

pub struct Query {
    root: Node,
}

impl Query {
    pub fn parse(source: &str) -> Result<Self, Error> {
        if source.len() > limits::EXPRESSION_BYTES {
            return Err(Error::TooLarge);
        }
        parser::parse(source).map(|root| Self { root })
    }

    /// The answer at a time in seconds and, when it is an empty vector, why.
    pub fn evaluate(&self, source: &dyn Source, at: f64) -> Result<(Answer, Option<Gap>), Error> {
        eval::evaluate(&self.root, source, at)
    }

    /// Its selectors: each as written, with the label, the sign and the value of every matcher.
    pub fn selectors(&self) -> Vec<(&str, &[Matcher])> {
        let mut selectors = Vec::new();
        self.root.visit(&mut |node| {
            if let Op::Select(Selector { written, matchers, .. }) = &node.op {
                selectors.push((written.as_str(), matchers.as_slice()));
            }
        });
        selectors
    }

    /// The labels that it groups, joins or relabels by, apart from those that it makes itself.
    pub fn grouping_labels(&self) -> Vec<&str> {
        let (mut used, mut made) = (Vec::new(), vec![NAME_LABEL, ""]);
        self.root.visit(&mut |node| match &node.op {
            Op::Aggregate(_, grouping) | Op::Binary { grouping, .. } if grouping.keeps => {
                used.extend(grouping.labels.iter().map(String::as_str));
            }
            Op::Call("label_replace") => {
                made.extend(node.children.get(1).map(Node::text));
                used.extend(node.children.get(3).map(Node::text));
            }
            _ => {}
        });
        used.retain(|label| !made.contains(label));
        used
    }
}

/// `{status="500", version="v2"}`
pub fn format_labels(labels: &Labels) -> String {
    let pairs: Vec<String> = labels.iter().map(|(name, value)| format!("{name}={value:?}")).collect();
    format!("{{{}}}", pairs.join(", "))
}

/// A sample value as the Prometheus client prints it.
pub fn format_value(value: f64) -> String {
    match value {
        f64::INFINITY => "+Inf".into(),
        f64::NEG_INFINITY => "-Inf".into(),
        _ => value.to_string(),
    }
}
