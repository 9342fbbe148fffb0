//! Walks a query at one instant after another. Each selector asks its source once, for all of them.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::aggregate::{self, gather};
use super::samples::Window;
use super::tree::{Kind, Node, Op, Reach, is_comparison};
use super::{Answer, Error, Gap, Labels, Matrix, NAME_LABEL, Series, Source, functions, operators, over_time};
use crate::{effort, limits};

/// How far back a selector without a range looks for a sample.
const LOOKBACK_SECONDS: f64 = 300.0;

pub(super) type Vector = Vec<(Labels, f64)>;

pub(super) struct Evaluation<'a> {
    /// What each selector found, by the byte at which it starts.
    selected: BTreeMap<usize, Vec<Series<'a>>>,
    work: Cell<usize>,
    /// Why the part that was evaluated last is empty, if it is.
    pub gap: Cell<Option<Gap>>,
}

impl Reach {
    /// The times that it reads for an answer at `at`.
    fn span(self, at: f64) -> (f64, f64) {
        let to = at - self.offset_seconds;
        (to - self.range_seconds.unwrap_or(LOOKBACK_SECONDS), to)
    }
}

impl<'a> Evaluation<'a> {
    /// Ready for any time in `from..=to`.
    pub fn new(root: &Node, source: &'a dyn Source, from: f64, to: f64) -> Result<Self, Error> {
        let mut evaluation = Evaluation { selected: BTreeMap::new(), work: Cell::new(0), gap: Cell::new(None) };
        evaluation.load(root, source, (from, to))?;
        Ok(evaluation)
    }

    fn load(&mut self, node: &Node, source: &'a dyn Source, (from, to): (f64, f64)) -> Result<(), Error> {
        let (from, to) = node.reach().map_or((from, to), |reach| (reach.span(from).0, reach.span(to).1));
        if let Op::Select(selector, _) = &node.op {
            let series = source.select(selector, from, to)?;
            self.spend(series.iter().map(|(labels, _)| 1 + labels.len()).sum())?;
            self.selected.insert(node.start, series);
        }
        node.children.iter().try_for_each(|child| self.load(child, source, (from, to)))
    }

    fn spend(&self, work: usize) -> Result<(), Error> {
        self.work.set(self.work.get().saturating_add(work));
        effort::count(work);
        if self.work.get() > limits::EXPRESSION_WORK { Err(Error::TooLarge) } else { Ok(()) }
    }

    /// The series of an instant vector or a scalar, with a sample at each of these times that it has one.
    pub fn over(&self, node: &Node, first: f64, last: f64, step: f64) -> Result<Matrix, Error> {
        let steps = ((last - first) / step + 1e-9).floor() + 1.0;
        self.spend(steps as usize)?;
        let mut samples = Vec::new();
        for at in (0..steps as usize).map(|index| first + index as f64 * step) {
            let series = match self.answer(node, at)? {
                Answer::Scalar(number) => vec![(Labels::new(), number)],
                Answer::Vector(series) => series,
                Answer::Matrix(_) => Vec::new(),
            };
            samples.extend(series.into_iter().map(|(labels, value)| (labels, (at, value))));
        }
        Ok(gather(samples.into_iter()))
    }

    pub fn answer(&self, node: &Node, at: f64) -> Result<Answer, Error> {
        let answer = match (&node.op, node.children.as_slice()) {
            (Op::Number(number), _) => Answer::Scalar(*number),
            (Op::Parentheses, [inner]) => return self.answer(inner, at),
            _ if node.kind == Kind::Range => {
                let points = |window: &Window| self.spend(window.count()).map(|()| Some(window.points()));
                return self.each_window(node, at, points).map(Answer::Matrix);
            }
            (Op::Select(_, reach), _) => {
                let is_stale =
                    |window: &Window| window.samples.stale_from().is_some_and(|time| time <= reach.span(at).1);
                Answer::Vector(self.each_window(node, at, |window| Ok((!is_stale(window)).then(|| window.last().1)))?)
            }
            (Op::Aggregate(name, grouping), [parameter @ .., inner]) => {
                let parameter = self.parameter(parameter, at)?;
                Answer::Vector(aggregate::apply(name, grouping, self.vector(inner, at)?, parameter))
            }
            (Op::Call(name), arguments) => self.call(name, arguments, at)?,
            (Op::Binary(operator), [left, right]) => {
                let (left, left_gap) = (self.answer(left, at)?, self.gap.take());
                let (right, right_gap) = (self.answer(right, at)?, self.gap.take());
                let has_scalar = matches!((&left, &right), (Answer::Scalar(_), _) | (_, Answer::Scalar(_)));
                let sign = operator.sign;
                let own = if has_scalar && is_comparison(sign) { Gap::Filtered(sign) } else { Gap::Unmatched(sign) };
                self.gap.set(left_gap.or(right_gap).or(Some(own)));
                operators::apply(operator, left, right)?
            }
            _ => Answer::Vector(Vec::new()),
        };
        let series: &[(Labels, f64)] = if let Answer::Vector(series) = &answer { series } else { &[] };
        self.spend(1 + series.iter().map(|(labels, _)| 1 + labels.len()).sum::<usize>())?;
        if !node.is_summed && has_twins(series) {
            return Err(Error::Execution("vector cannot contain metrics with the same labelset".into()));
        }
        if !series.is_empty() || node.kind == Kind::Scalar {
            self.gap.set(None);
        }
        Ok(answer)
    }

    fn vector(&self, node: &Node, at: f64) -> Result<Vector, Error> {
        Ok(if let Answer::Vector(series) = self.answer(node, at)? { series } else { Vec::new() })
    }

    /// A scalar argument has no say in why the vector beside it is empty.
    fn scalar(&self, node: &Node, at: f64) -> Result<f64, Error> {
        let gap = self.gap.take();
        let answer = self.answer(node, at)?;
        self.gap.set(gap);
        Ok(if let Answer::Scalar(number) = answer { number } else { f64::NAN })
    }

    /// The first scalar among some arguments.
    fn parameter(&self, arguments: &[Node], at: f64) -> Result<f64, Error> {
        let scalar = arguments.iter().find(|argument| argument.kind == Kind::Scalar);
        scalar.map_or(Ok(f64::NAN), |scalar| self.scalar(scalar, at))
    }

    /// What `read` makes of each series that a selector or a subquery has samples of.
    fn each_window<T>(
        &self,
        node: &Node,
        at: f64,
        read: impl Fn(&Window) -> Result<Option<T>, Error>,
    ) -> Result<Vec<(Labels, T)>, Error> {
        let span = node.reach().unwrap_or_default().span(at);
        let computed: Vec<Series>;
        let series: &[Series] = match (&node.op, node.children.as_slice()) {
            (Op::Subquery { step_seconds: step, .. }, [inner]) => {
                // Its steps are multiples of their length, whenever it is asked.
                let matrix = self.over(inner, (span.0 / step).ceil() * step, span.1, *step)?;
                computed =
                    matrix.into_iter().map(|(labels, points)| -> Series { (labels, Box::new(points)) }).collect();
                &computed
            }
            _ => self.selected.get(&node.start).map_or(&[], Vec::as_slice),
        };
        self.spend(series.len())?;
        let (mut found, mut has_samples) = (Vec::new(), false);
        for (labels, samples) in series {
            let Some(window) = Window::of(&**samples, span) else { continue };
            has_samples = true;
            found.extend(read(&window)?.map(|value| (labels.clone(), value)));
        }
        if let (Op::Select(selector, _), true) = (&node.op, found.is_empty()) {
            let gap = if has_samples && node.kind == Kind::Range { Gap::OneSample } else { Gap::NoSeries };
            self.gap.set(Some(gap(selector.written.clone())));
        }
        Ok(found)
    }

    fn over_range(&self, name: &str, range: &Node, parameter: f64, at: f64) -> Result<Vector, Error> {
        let span = range.reach().unwrap_or_default().span(at);
        let series = self.each_window(range, at, |window| {
            self.spend(if over_time::reads_all(name, window) { window.count() } else { 0 })?;
            Ok(over_time::apply(name, window, span, parameter, at))
        })?;
        Ok(match name {
            "last_over_time" => series,
            "absent_over_time" => functions::absent(&range.op, &series),
            _ => series.into_iter().map(|(labels, value)| (unnamed(labels), value)).collect(),
        })
    }

    fn call(&self, name: &str, arguments: &[Node], at: f64) -> Result<Answer, Error> {
        let Some((first, rest)) = arguments.split_first() else {
            return Ok(Answer::Scalar(if name == "time" { at } else { std::f64::consts::PI }));
        };
        if let Some(range) = arguments.iter().find(|argument| argument.kind == Kind::Range) {
            return self.over_range(name, range.bare(), self.parameter(arguments, at)?, at).map(Answer::Vector);
        }
        let texts: Vec<&str> = rest.iter().map(Node::text).collect();
        Ok(Answer::Vector(match (name, rest, texts.as_slice()) {
            ("vector", ..) => vec![(Labels::new(), self.scalar(first, at)?)],
            ("scalar", ..) => {
                return Ok(Answer::Scalar(if let [(_, only)] = self.vector(first, at)?[..] { only } else { f64::NAN }));
            }
            ("absent", ..) => functions::absent(&first.bare().op, &self.vector(first, at)?),
            ("sort" | "sort_desc", ..) => aggregate::sorted(self.vector(first, at)?, name == "sort_desc"),
            ("histogram_quantile", [buckets], _) => {
                functions::quantiles(self.scalar(first, at)?, self.vector(buckets, at)?)
            }
            ("label_replace", _, &[target, replacement, source, pattern]) => {
                functions::replace_label(self.vector(first, at)?, [target, replacement, source, pattern])?
            }
            ("label_join", _, [target, separator, sources @ ..]) => {
                functions::join_labels(self.vector(first, at)?, target, separator, sources)?
            }
            _ => {
                let series = self.vector(first, at)?;
                let bounds = rest.iter().map(|bound| self.scalar(bound, at)).collect::<Result<Vec<_>, _>>()?;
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

fn has_twins(series: &[(Labels, f64)]) -> bool {
    let mut labels: Vec<&Labels> = series.iter().map(|(labels, _)| labels).collect();
    labels.sort();
    labels.windows(2).any(|pair| pair[0] == pair[1])
}
