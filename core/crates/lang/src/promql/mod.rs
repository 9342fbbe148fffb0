//! PromQL as Prometheus 2.42 answers it, at an instant or over a range. What is left out is named as unsupported.

mod aggregate;
mod check;
mod eval;
mod functions;
mod lexer;
mod operators;
mod over_time;
mod parser;
mod samples;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;
use std::fmt;

use crate::limits;
use eval::Evaluation;
pub use samples::{Point, Samples, Series, Source};
use tree::{Kind, Node, Op, Operator};
pub use tree::{Matcher, Selector};

pub const NAME_LABEL: &str = "__name__";
/// Prometheus's own bound on the steps of a range query.
const MOST_STEPS: f64 = 11_000.0;

pub type Labels = BTreeMap<String, String>;

pub type Matrix = Vec<(Labels, Vec<Point>)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Scalar(f64),
    Vector(Vec<(Labels, f64)>),
    Matrix(Matrix),
}

impl Answer {
    /// Every value, one series after another.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Answer::Scalar(number) => vec![*number],
            Answer::Vector(series) => series.iter().map(|(_, number)| *number).collect(),
            Answer::Matrix(series) => series.iter().flat_map(|(_, points)| points).map(|(_, number)| *number).collect(),
        }
    }
}

/// As a measurement records it: `0.5`, or `[0.5,1]`.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let written = self.numbers().into_iter().map(format_value).collect::<Vec<_>>().join(",");
        if matches!(self, Answer::Scalar(_)) { f.write_str(&written) } else { write!(f, "[{written}]") }
    }
}

/// The times at which a range query is answered, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steps {
    pub start: f64,
    pub end: f64,
    pub step: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Prometheus refuses the request, with this message.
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
        let evaluation = Evaluation::new(&self.root, source, at, at)?;
        Ok((evaluation.answer(&self.root, at)?, evaluation.gap.take()))
    }

    /// A range query's series in the order of their labels and, when there is none, why there is none at its end.
    pub fn evaluate_over(&self, source: &dyn Source, steps: Steps) -> Result<(Matrix, Option<Gap>), Error> {
        if let Some(message) = self.range_flaw(steps) {
            return Err(Error::Parse(message.into()));
        }
        let evaluation = Evaluation::new(&self.root, source, steps.start, steps.end)?;
        let mut matrix = evaluation.over(&self.root, steps.start, steps.end, steps.step)?;
        matrix.sort_by(|(a, _), (b, _)| a.cmp(b));
        let gap = evaluation.gap.take().filter(|_| matrix.is_empty());
        Ok((matrix, gap))
    }

    fn range_flaw(&self, Steps { start, end, step }: Steps) -> Option<&'static str> {
        Some(if end < start {
            "invalid parameter \"end\": end timestamp must not be before start time"
        } else if step <= 0.0 {
            "invalid parameter \"step\": zero or negative query resolution step widths are not accepted. \
             Try a positive integer"
        } else if ((end - start) / step).floor() > MOST_STEPS {
            "exceeded maximum resolution of 11,000 points per timeseries. Try decreasing the query resolution (?step=XX)"
        } else if self.is_range() {
            "invalid expression type \"range vector\" for range query, must be Scalar or instant Vector"
        } else {
            return None;
        })
    }

    /// Whether it gives a range of samples at one instant, as `metric[5m]` does.
    pub fn is_range(&self) -> bool {
        self.root.kind == Kind::Range
    }

    pub fn selectors(&self) -> Vec<&Selector> {
        let mut selectors = Vec::new();
        self.root.visit(&mut |node| {
            if let Op::Select(selector, _) = &node.op {
                selectors.push(selector);
            }
        });
        selectors
    }

    /// Whether it takes the rate of one of its selectors, which is then likely to be a counter.
    pub fn rates(&self, selector: &Selector) -> bool {
        let mut is_rated = false;
        self.root.visit(&mut |node| {
            if let (Op::Call("rate" | "irate" | "increase"), [range]) = (&node.op, node.children.as_slice()) {
                is_rated |= matches!(&range.bare().op, Op::Select(own, _) if std::ptr::eq(own, selector));
            }
        });
        is_rated
    }

    /// The labels that it groups, joins or relabels by, apart from those that it makes itself.
    pub fn grouping_labels(&self) -> Vec<&str> {
        let (mut used, mut made) = (Vec::new(), vec![NAME_LABEL, ""]);
        self.root.visit(&mut |node| match &node.op {
            Op::Aggregate(_, grouping) | Op::Binary(Operator { grouping, .. }) if grouping.keeps => {
                used.extend(grouping.labels.iter().map(String::as_str));
            }
            Op::Call(name @ ("label_replace" | "label_join")) => {
                let sources = if *name == "label_join" { usize::MAX } else { 1 };
                made.extend(node.children.get(1).map(Node::text));
                used.extend(node.children.iter().skip(3).take(sources).map(Node::text));
            }
            _ => {}
        });
        used.retain(|label| !made.contains(label));
        used
    }

    /// The labels that it sets aside by `without` or `ignoring`.
    pub fn dropped_labels(&self) -> Vec<&str> {
        let mut dropped = Vec::new();
        self.root.visit(&mut |node| match &node.op {
            Op::Aggregate(_, grouping) | Op::Binary(Operator { grouping, .. }) if !grouping.keeps => {
                dropped.extend(grouping.labels.iter().map(String::as_str));
            }
            _ => {}
        });
        dropped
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
