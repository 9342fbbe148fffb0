//! Walks a query at one instant.

use super::tree::{Grouping, Node, Op, Selector, is_comparison};
use super::{Answer, Error, Gap, Labels, NAME_LABEL, Source, Window, functions, operators};

/// How far back a selector without a range looks for a sample.
const LOOKBACK_SECONDS: f64 = 300.0;

pub(super) type Vector = Vec<(Labels, f64)>;

pub(super) fn evaluate(root: &Node, source: &dyn Source, at: f64) -> Result<(Answer, Option<Gap>), Error> {
    let mut evaluation = Evaluation { source, at, gap: None };
    Ok((evaluation.answer(root)?, evaluation.gap))
}

struct Evaluation<'a> {
    source: &'a dyn Source,
    at: f64,
    /// Why the part that was evaluated last is empty, if it is.
    gap: Option<Gap>,
}

impl Evaluation<'_> {
    fn answer(&mut self, node: &Node) -> Result<Answer, Error> {
        let answer = match (&node.op, node.children.as_slice()) {
            (Op::Number(number), _) => Answer::Scalar(*number),
            (Op::Parentheses, [inner]) => return self.answer(inner),
            (Op::Select(selector), _) => {
                Answer::Vector(self.select(selector).into_iter().map(|(labels, seen)| (labels, seen.last.1)).collect())
            }
            (Op::Aggregate(name, grouping), [inner]) => Answer::Vector(aggregate(name, grouping, self.vector(inner)?)),
            (Op::Call(name), arguments) => self.call(name, arguments)?,
            (Op::Binary { sign, as_bool, grouping }, [left, right]) => {
                let (left, left_gap) = (self.answer(left)?, self.gap.take());
                let (right, right_gap) = (self.answer(right)?, self.gap.take());
                let has_scalar = matches!((&left, &right), (Answer::Scalar(_), _) | (_, Answer::Scalar(_)));
                let own = if has_scalar && is_comparison(sign) { Gap::Filtered(sign) } else { Gap::Unmatched(sign) };
                self.gap = left_gap.or(right_gap).or(Some(own));
                operators::apply(sign, *as_bool, grouping, left, right)?
            }
            _ => Answer::Vector(Vec::new()),
        };
        match &answer {
            Answer::Vector(series) if series.is_empty() => {}
            Answer::Vector(series) if has_twins(series) => {
                return Err(Error::Execution("vector cannot contain metrics with the same labelset".into()));
            }
            _ => self.gap = None,
        }
        Ok(answer)
    }

    fn vector(&mut self, node: &Node) -> Result<Vector, Error> {
        Ok(if let Answer::Vector(series) = self.answer(node)? { series } else { Vec::new() })
    }

    /// A scalar argument has no say in why the vector beside it is empty.
    fn scalar(&mut self, node: &Node) -> Result<f64, Error> {
        let gap = self.gap.take();
        let answer = self.answer(node)?;
        self.gap = gap;
        Ok(if let Answer::Scalar(number) = answer { number } else { f64::NAN })
    }

    fn span(&self, selector: &Selector) -> (f64, f64) {
        let to = self.at - selector.offset_seconds.unwrap_or(0.0);
        (to - selector.range_seconds.unwrap_or(LOOKBACK_SECONDS), to)
    }

    fn select(&mut self, selector: &Selector) -> Vec<(Labels, Window)> {
        let wanted = |labels: &Labels| {
            selector
                .matchers
                .iter()
                .all(|matcher| matcher.accepts(labels.get(&matcher.label).map_or("", |value| value)))
        };
        let (from, to) = self.span(selector);
        let found = self.source.select(&wanted, from, to);
        let gap = if found.is_empty() { Gap::NoSeries } else { Gap::OneSample };
        self.gap = Some(gap(selector.written.clone()));
        found
    }

    fn over_range(&mut self, name: &str, selector: &Selector) -> Vector {
        let span = self.span(selector);
        let value = |(labels, window): (Labels, Window)| match name {
            "last_over_time" => Some((labels, window.last.1)),
            _ => Some((unnamed(labels), functions::growth(name, &window, span)?)),
        };
        self.select(selector).into_iter().filter_map(value).collect()
    }

    fn call(&mut self, name: &str, arguments: &[Node]) -> Result<Answer, Error> {
        let Some((first, rest)) = arguments.split_first() else { return Ok(Answer::Vector(Vec::new())) };
        Ok(Answer::Vector(match (name, &first.bare().op, rest) {
            (_, Op::Select(selector), _) if selector.range_seconds.is_some() => self.over_range(name, selector),
            ("vector", ..) => vec![(Labels::new(), self.scalar(first)?)],
            ("scalar", ..) => {
                return Ok(Answer::Scalar(if let [(_, only)] = self.vector(first)?[..] { only } else { f64::NAN }));
            }
            ("absent", op, _) if self.vector(first)?.is_empty() => vec![(functions::absent_labels(op), 1.0)],
            ("absent", ..) => Vec::new(),
            ("histogram_quantile", _, [buckets]) => functions::quantiles(self.scalar(first)?, self.vector(buckets)?),
            ("label_replace", _, [target, replacement, source, pattern]) => {
                let texts = [target, replacement, source, pattern].map(Node::text);
                functions::replace_label(self.vector(first)?, texts)?
            }
            _ => {
                let series = self.vector(first)?;
                let bounds = rest.iter().map(|bound| self.scalar(bound)).collect::<Result<Vec<_>, _>>()?;
                let value = |(labels, value)| Some((unnamed(labels), functions::per_sample(name, value, &bounds)?));
                series.into_iter().filter_map(value).collect()
            }
        }))
    }
}

pub(super) fn unnamed(mut labels: Labels) -> Labels {
    labels.remove(NAME_LABEL);
    labels
}

/// Gathers values under their keys, in the order in which the keys first appear.
pub(super) fn gather<T>(entries: impl Iterator<Item = (Labels, T)>) -> Vec<(Labels, Vec<T>)> {
    let mut groups: Vec<(Labels, Vec<T>)> = Vec::new();
    for (key, value) in entries {
        match groups.iter_mut().rev().find(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

fn has_twins(series: &Vector) -> bool {
    let mut labels: Vec<&Labels> = series.iter().map(|(labels, _)| labels).collect();
    labels.sort();
    labels.windows(2).any(|pair| pair[0] == pair[1])
}

fn aggregate(name: &str, grouping: &Grouping, series: Vector) -> Vector {
    let reduce = |values: &[f64]| match name {
        "count" => values.len() as f64,
        "min" => values.iter().copied().fold(f64::NAN, f64::min),
        "max" => values.iter().copied().fold(f64::NAN, f64::max),
        "avg" => values.iter().sum::<f64>() / values.len() as f64,
        _ => values.iter().sum(),
    };
    let groups = gather(series.into_iter().map(|(labels, value)| (grouping.key(&labels), value)));
    groups.into_iter().map(|(key, values)| (key, reduce(&values))).collect()
}
