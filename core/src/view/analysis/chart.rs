//! Measurements on a time axis, against the numbers that the conditions compare them with.

use serde_json::Value;

use super::{CONDITIONS, Measurement};
use crate::json::Json;
use crate::time::{self, Time};
use crate::view::objects::count_at;
use crate::view::parts::{Tone, along};

/// Positions are fractions of the plot, from the left and from the bottom.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub points: Vec<Point>,
    pub thresholds: Vec<Threshold>,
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
    /// Whether the good side is below the line.
    pub is_ceiling: bool,
}

/// `SUBJECT < NUMBER` and the like, where the subject is the result, an item of it or a field of it.
#[derive(Debug, PartialEq)]
struct Comparison<'a> {
    subject: &'a str,
    operator: &'a str,
    number: f64,
}

pub(super) fn chart(spec: &Value, result: &Value, measurements: &[Measurement]) -> Option<Chart> {
    let mut lines = Vec::new();
    for (field, name) in CONDITIONS {
        lines.extend(comparisons(spec.text(field)).map(|comparison| (field == "successCondition", name, comparison)));
    }
    // One axis can hold one quantity: the first that a condition mentions.
    let subject = lines.first().map_or("result[0]", |(_, _, comparison)| comparison.subject);
    lines.retain(|(_, _, comparison)| comparison.subject == subject);
    lines.truncate(2);

    let numbers: Vec<_> = measurements.iter().map(|measurement| number_in(&measurement.value, subject)).collect();
    let plotted = || numbers.iter().flatten().copied().chain(lines.iter().map(|(_, _, comparison)| comparison.number));
    let top = plotted().reduce(f64::max)?;
    let bottom = plotted().fold(0.0, f64::min);
    let top = if top > bottom { top + (top - bottom) * 0.35 } else { bottom + 1.0 };

    // The axis has room for the measurements still to come, so that points do not slide as they arrive.
    let (start, last) = (measurements.first()?.time, measurements.last()?.time);
    let to_come =
        count_at(spec, "count").unwrap_or(0).saturating_sub(count_at(result, "count").unwrap_or(0)).clamp(0, 10);
    let interval = time::parse_duration(spec.text("interval")).unwrap_or(0);
    // Errors are retried at another pace, and would be squeezed together.
    let end = if result.has("error") { last } else { last + to_come.saturating_mul(interval) };

    let points = measurements.iter().zip(&numbers).map(|(measurement, number)| Point {
        x: along(measurement.time.0 as f64, start.0 as f64, end.0 as f64),
        y: number.map(|number| along(number, bottom, top)),
        label: match number {
            Some(number) => rounded(*number),
            None if measurement.value.is_empty() => "오류".to_owned(),
            None => measurement.value.chars().take(6).collect(),
        },
        tone: measurement.phase.tone,
    });
    let thresholds = lines.iter().map(|(is_success, name, comparison)| Threshold {
        y: along(comparison.number, bottom, top),
        label: format!("{} {}", if lines.len() > 1 { name } else { "임계값" }, rounded(comparison.number)),
        is_ceiling: comparison.operator.starts_with('<') == *is_success,
    });
    Some(Chart { points: points.collect(), thresholds: thresholds.collect(), start, end })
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
        Some(Comparison { subject, operator, number })
    })
}

fn number_in(value: &str, subject: &str) -> Option<f64> {
    let value: Value = serde_json::from_str(value).ok()?;
    let pointer = subject.trim_start_matches("result").replace(['[', '.'], "/").replace(']', "");
    value.pointer(&pointer).unwrap_or(&value).as_f64()
}

/// Three significant digits, which is what fits above a point. The table has the whole value.
fn rounded(number: f64) -> String {
    format!("{number:.2e}").parse::<f64>().ok().filter(|_| number.abs() < 1000.0).unwrap_or(number.round()).to_string()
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
        assert_eq!([1.0 / 3.0, 0.05, 1234.5].map(rounded), ["0.333", "0.05", "1235"]);
    }
}
