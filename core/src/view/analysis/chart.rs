//! Measurements on a time axis, against the numbers that the conditions compare them with.

use sai_kinds::views::{AnalysisMetric, MetricResult};
use sai_lang::json::Json;
use sai_lang::time::{self, Time};
use serde_json::Value;

use super::{Measurement, conditions};
use crate::controllers::analysis::check_condition;
use crate::view::parts::{Tone, along};

/// Positions are fractions of the plot, from the left and from the bottom.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub points: Vec<Point>,
    pub thresholds: Vec<Threshold>,
    pub zones: Vec<Zone>,
    pub start: Time,
    pub end: Time,
}

impl Chart {
    /// The chart in words.
    pub fn text(&self) -> String {
        let values: Vec<_> = self.points.iter().map(|point| point.label.as_str()).collect();
        let limits = self.thresholds.iter().map(|threshold| format!(" · {}", threshold.label));
        format!("측정값 {}{}", values.join(", "), limits.collect::<String>())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    /// Absent for a result that is no number: an error, an empty vector or NaN.
    pub y: Option<f64>,
    pub label: String,
    pub tone: Tone,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Threshold {
    pub y: f64,
    pub label: String,
    /// Where its label stands: at the line, or as near as the other labels leave room.
    pub label_y: f64,
}

/// A range of values in which a measurement does not succeed.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub from: f64,
    pub to: f64,
    pub tone: Tone,
}

/// The fraction of the plot's height that a threshold's label needs.
const LABEL_HEIGHT: f64 = 0.2;
const MOST_THRESHOLDS: usize = 4;

/// `SUBJECT < NUMBER` and the like, where the subject is the result, an item of it or a field of it.
#[derive(Debug, PartialEq)]
struct Comparison<'a> {
    subject: &'a str,
    number: f64,
}

pub(super) fn chart(spec: &AnalysisMetric, result: &MetricResult, measurements: &[Measurement]) -> Option<Chart> {
    let mut lines = Vec::new();
    for (name, condition) in conditions(spec) {
        lines.extend(comparisons(condition).map(|comparison| (name, comparison)));
    }
    // One axis can hold one quantity: the first that a condition mentions.
    let subject = lines.first().map_or("result[0]", |(_, comparison)| comparison.subject);
    lines.retain(|(_, comparison)| comparison.subject == subject);
    lines.sort_by(|(_, a), (_, b)| a.number.total_cmp(&b.number));
    lines.dedup_by_key(|(_, comparison)| comparison.number);
    lines.truncate(MOST_THRESHOLDS);
    let limits: Vec<_> = lines.iter().map(|(_, comparison)| comparison.number).collect();

    let numbers: Vec<_> = measurements.iter().map(|measurement| number_in(&measurement.value, subject)).collect();
    let (bottom, top) = axis(numbers.iter().flatten().chain(&limits).copied())?;

    // The axis has room for the measurements still to come, so that points do not slide as they arrive.
    let (start, last) = (measurements.first()?.time, measurements.last()?.time);
    let to_come = spec.count().count().saturating_sub(result.count().unwrap_or(0)).clamp(0, 10);
    let interval = time::parse_duration(spec.interval()).unwrap_or(0);
    // Errors are retried at another pace, and would be squeezed together.
    let end = if result.has_error() { last } else { last + to_come.saturating_mul(interval) };

    let points = measurements.iter().zip(&numbers).map(|(measurement, number)| Point {
        x: along(measurement.time.0 as f64, start.0 as f64, end.0 as f64),
        y: number.map(|number| along(number, bottom, top)),
        label: match number {
            Some(number) => rounded(*number, &limits),
            None if measurement.phase.text == "Error" => "오류".to_owned(),
            None if measurement.value.is_empty() => "값 없음".to_owned(),
            None => measurement.value.chars().take(6).collect(),
        },
        tone: measurement.phase.tone,
    });
    let heights: Vec<_> = limits.iter().map(|limit| along(*limit, bottom, top)).collect();
    let thresholds = lines.iter().zip(&heights).zip(spread(&heights)).map(|(((name, comparison), y), label_y)| {
        let name = if lines.len() > 1 { name } else { "임계값" };
        Threshold { y: *y, label: format!("{name} {}", comparison.number), label_y }
    });

    let sample = measurements.iter().rev().find_map(|taken| serde_json::from_str::<Value>(&taken.value).ok());
    let edges = [&[bottom], &limits[..], &[top]].concat();
    let zones = edges.windows(2).filter(|_| !limits.is_empty()).filter_map(|edge| {
        let tone = tone_between(spec, subject, sample.as_ref().unwrap_or(&Value::Null), edge[0], edge[1])?;
        Some(Zone { from: along(edge[0], bottom, top), to: along(edge[1], bottom, top), tone })
    });
    Some(Chart { points: points.collect(), thresholds: thresholds.collect(), zones: zones.collect(), start, end })
}

/// From zero, unless all lies so close together that it could not be told apart, as success rates do.
fn axis(numbers: impl Iterator<Item = f64> + Clone) -> Option<(f64, f64)> {
    let (lowest, highest) = (numbers.clone().reduce(f64::min)?, numbers.reduce(f64::max)?);
    let range = highest - lowest;
    let bottom = if range > 0.0 && range < highest / 4.0 { lowest - range / 2.0 } else { lowest.min(0.0) };
    Some((bottom, if highest > bottom { highest + (highest - bottom) * 0.35 } else { bottom + 1.0 }))
}

/// Moves rising heights apart until a label fits between each two, and keeps them on the plot.
fn spread(heights: &[f64]) -> Vec<f64> {
    let mut lowest = LABEL_HEIGHT / 2.0;
    let place = |(index, height): (usize, &f64)| {
        let highest = 1.0 - LABEL_HEIGHT * ((heights.len() - index) as f64 - 0.5);
        let placed = height.max(lowest).min(highest);
        lowest = placed + LABEL_HEIGHT;
        placed
    };
    heights.iter().enumerate().map(place).collect()
}

/// How the conditions judge `sample` with its subject between two numbers. None for a success, and for a mixed range.
fn tone_between(spec: &AnalysisMetric, subject: &str, sample: &Value, low: f64, high: f64) -> Option<Tone> {
    let judge = |fraction: f64| {
        let mut result = sample.clone();
        result.set(subject.trim_start_matches("result"), low + (high - low) * fraction);
        let holds = |(_, condition)| match condition {
            "" => Ok(None),
            condition => check_condition(condition, &result.to_string()).map(Some),
        };
        match conditions(spec).map(holds) {
            [Ok(_), Ok(Some(true))] | [Ok(Some(false)), Ok(None)] => Some(Tone::Bad),
            [Ok(Some(false)), Ok(Some(false))] => Some(Tone::Wait),
            _ => None,
        }
    };
    judge(0.5).filter(|tone| low < high && [0.001, 0.999].map(judge) == [Some(*tone); 2])
}

/// Only plain comparisons are drawn. A line for `result[0] * 100 < 5` at 5 would be a lie, so it gets none.
fn comparisons(condition: &str) -> impl Iterator<Item = Comparison<'_>> {
    let is_negated = condition.replace("!=", "").contains('!') || condition.contains("not");
    let clauses = condition.split(['&', '|']).flat_map(|part| part.split(" and ")).flat_map(|part| part.split(" or "));
    clauses.filter(move |_| !is_negated).filter_map(|clause| {
        let clause = clause.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ')');
        let operator = ["<=", ">=", "<", ">"].into_iter().find(|operator| clause.contains(operator))?;
        let (subject, number) = clause.split_once(operator)?;
        let subject = subject.trim();
        let is_path =
            subject.starts_with("result") && subject.chars().all(|c| c.is_ascii_alphanumeric() || "[]._".contains(c));
        let number = number.trim().parse::<f64>().ok().filter(|number| number.is_finite() && is_path)?;
        Some(Comparison { subject, number })
    })
}

fn number_in(value: &str, subject: &str) -> Option<f64> {
    let value: Value = serde_json::from_str(value).ok()?;
    let pointer = subject.trim_start_matches("result").replace(['[', '.'], "/").replace(']', "");
    value.pointer(&pointer).unwrap_or(&value).as_f64()
}

/// Three significant digits, or as many more as keep it on its side of each limit. The table has the whole value.
fn rounded(number: f64, limits: &[f64]) -> String {
    let to_digits = |decimals: usize| format!("{number:.decimals$e}").parse().unwrap_or(number);
    let shortest = if number.abs() < 1000.0 { to_digits(2) } else { number.round() };
    let keeps_sides = |short: &f64| limits.iter().all(|limit| short.partial_cmp(limit) == number.partial_cmp(limit));
    std::iter::once(shortest).chain((3..16).map(to_digits)).find(keeps_sides).unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(condition: &str) -> Vec<(&str, f64)> {
        comparisons(condition).map(|comparison| (comparison.subject, comparison.number)).collect()
    }

    #[test]
    fn thresholds_come_from_plain_comparisons_only() {
        assert_eq!(numbers("len(result) == 0 || (result[0] <= 0.05)"), [("result[0]", 0.05)]);
        assert_eq!(numbers("result.ok && result.score >= 0.9"), [("result.score", 0.9)]);
        assert_eq!(numbers("result[0] * 100 < 5"), []);
        assert_eq!(numbers("!(result[0] < 5)"), []);
    }

    #[test]
    fn the_plotted_number_is_the_one_that_is_compared() {
        assert_eq!(number_in("[0.3,12]", "result[1]"), Some(12.0));
        assert_eq!(number_in(r#"{"score":0.8}"#, "result.score"), Some(0.8));
        assert_eq!(number_in("0.5", "result"), Some(0.5));
        assert_eq!([number_in("[]", "result[0]"), number_in("[NaN]", "result[0]")], [None, None]);
        assert_eq!([1.0 / 3.0, 0.05, 1234.5].map(|number| rounded(number, &[0.05])), ["0.333", "0.05", "1235"]);
        assert_eq!([0.049_991, 0.050_004].map(|number| rounded(number, &[0.05])), ["0.04999", "0.050004"]);
    }
}
