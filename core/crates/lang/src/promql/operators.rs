//! Binary operators, and how they pair the series of two vectors.

use std::collections::{BTreeMap, BTreeSet};

use super::eval::{Vector, unnamed};
use super::functions::set_label;
use super::tree::{Grouping, Operator, is_comparison, is_set_operator};
use super::{Answer, Error, Labels, format_labels};

pub(super) fn apply(operator: &Operator, left: Answer, right: Answer) -> Result<Answer, Error> {
    let Operator { sign, grouping, .. } = operator;
    Ok(Answer::Vector(match (left, right) {
        (Answer::Scalar(left), Answer::Scalar(right)) => return Ok(Answer::Scalar(compute(sign, left, right))),
        (Answer::Vector(series), Answer::Scalar(right)) => {
            series.into_iter().filter_map(|(labels, left)| outcome(operator, labels, left, [left, right])).collect()
        }
        (Answer::Scalar(left), Answer::Vector(series)) => {
            series.into_iter().filter_map(|(labels, right)| outcome(operator, labels, right, [left, right])).collect()
        }
        (Answer::Vector(left), Answer::Vector(right)) if is_set_operator(sign) => combine(sign, grouping, left, right),
        (Answer::Vector(left), Answer::Vector(right)) => pair(operator, left, right)?,
        (Answer::Matrix(_), _) | (_, Answer::Matrix(_)) => Vec::new(),
    }))
}

/// A comparison without `bool` filters: the sample passes with the value `kept`, or not at all.
fn outcome(operator: &Operator, labels: Labels, kept: f64, [left, right]: [f64; 2]) -> Option<(Labels, f64)> {
    let value = compute(operator.sign, left, right);
    let filters = is_comparison(operator.sign) && !operator.as_bool;
    if filters { (value == 1.0).then_some((labels, kept)) } else { Some((unnamed(labels), value)) }
}

/// Upstream: `VectorBinop` in `promql/engine.go`.
fn pair(operator: &Operator, left: Vector, right: Vector) -> Result<Vector, Error> {
    let Operator { grouping, join, .. } = operator;
    let is_swapped = join.as_ref().is_some_and(|join| join.many_on_the_right);
    let (many, one, side) = if is_swapped { (right, left, "left") } else { (left, right, "right") };
    let mut partners = BTreeMap::new();
    for partner in one.iter().filter(|_| !many.is_empty()) {
        if let Some(earlier) = partners.insert(grouping.key(&partner.0), partner) {
            let [group, later, earlier] = [&grouping.key(&partner.0), &partner.0, &earlier.0].map(format_labels);
            return Err(Error::Execution(format!(
                "found duplicate series for the match group {group} on the {side} hand-side of the operation: \
                 [{later}, {earlier}];many-to-many matching not allowed: matching labels must be unique on one side"
            )));
        }
    }
    let (mut paired, mut series) = (BTreeSet::new(), Vec::new());
    for (mut labels, value) in many {
        let key = grouping.key(&labels);
        let Some((partner, other)) = partners.get(&key).copied() else { continue };
        match join {
            None => labels.retain(|name, _| grouping.labels.contains(name) == grouping.keeps),
            Some(join) => {
                for name in &join.copied {
                    set_label(&mut labels, name, partner.get(name).cloned().unwrap_or_default());
                }
            }
        }
        let sides = if is_swapped { [*other, value] } else { [value, *other] };
        let Some(sample) = outcome(operator, labels, sides[0], sides) else { continue };
        if !paired.insert((key, join.as_ref().map(|_| sample.0.clone()))) {
            let rule = match join {
                None => "many-to-one matching must be explicit (group_left/group_right)",
                Some(_) => "grouping labels must ensure unique matches",
            };
            return Err(Error::Execution(format!("multiple matches for labels: {rule}")));
        }
        series.push(sample);
    }
    Ok(series)
}

fn keys(grouping: &Grouping, series: &Vector) -> BTreeSet<Labels> {
    series.iter().map(|(labels, _)| grouping.key(labels)).collect()
}

fn combine(sign: &str, grouping: &Grouping, mut left: Vector, right: Vector) -> Vector {
    if sign == "or" {
        let present = keys(grouping, &left);
        left.extend(right.into_iter().filter(|(labels, _)| !present.contains(&grouping.key(labels))));
    } else {
        let present = keys(grouping, &right);
        left.retain(|(labels, _)| present.contains(&grouping.key(labels)) == (sign == "and"));
    }
    left
}

/// A comparison gives 1 or 0.
fn compute(sign: &str, left: f64, right: f64) -> f64 {
    match sign {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "%" => left % right,
        "^" => libm::pow(left, right),
        "==" => f64::from(left == right),
        "!=" => f64::from(left != right),
        "<" => f64::from(left < right),
        ">" => f64::from(left > right),
        "<=" => f64::from(left <= right),
        _ => f64::from(left >= right),
    }
}
