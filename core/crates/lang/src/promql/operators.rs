//! Binary operators, and how they pair the series of two vectors.

use super::eval::{Vector, unnamed};
use super::tree::{Grouping, is_comparison, is_set_operator};
use super::{Answer, Error, Labels, format_labels};

pub(super) fn apply(
    sign: &str,
    as_bool: bool,
    grouping: &Grouping,
    left: Answer,
    right: Answer,
) -> Result<Answer, Error> {
    // A comparison without `bool` filters: the sample passes unchanged or not at all.
    let filters = is_comparison(sign) && !as_bool;
    let outcome = |labels: Labels, kept: f64, left: f64, right: f64| match compute(sign, left, right) {
        value if filters => (value == 1.0).then_some((labels, kept)),
        value => Some((unnamed(labels), value)),
    };
    Ok(Answer::Vector(match (left, right) {
        (Answer::Scalar(left), Answer::Scalar(right)) => return Ok(Answer::Scalar(compute(sign, left, right))),
        (Answer::Vector(series), Answer::Scalar(right)) => {
            series.into_iter().filter_map(|(labels, left)| outcome(labels, left, left, right)).collect()
        }
        (Answer::Scalar(left), Answer::Vector(series)) => {
            series.into_iter().filter_map(|(labels, right)| outcome(labels, right, left, right)).collect()
        }
        (Answer::Vector(left), Answer::Vector(right)) if is_set_operator(sign) => combine(sign, grouping, left, right),
        (Answer::Vector(left), Answer::Vector(right)) => {
            let partners = keys(grouping, &right);
            let is_repeated = |&(index, key): &(usize, &Labels)| partners[..index].contains(key);
            if let Some((_, key)) = partners.iter().enumerate().find(is_repeated).filter(|_| !left.is_empty()) {
                return Err(many_to_many(key));
            }
            let mut paired = Vec::new();
            let mut series = Vec::new();
            for (mut labels, value) in left {
                let key = grouping.key(&labels);
                let Some((partner, (_, other))) = partners.iter().zip(&right).find(|(known, _)| **known == key) else {
                    continue;
                };
                labels.retain(|name, _| grouping.labels.contains(name) == grouping.keeps);
                let Some(sample) = outcome(labels, value, value, *other) else { continue };
                if paired.contains(&partner) {
                    let message =
                        "multiple matches for labels: many-to-one matching must be explicit (group_left/group_right)";
                    return Err(Error::Execution(message.into()));
                }
                paired.push(partner);
                series.push(sample);
            }
            series
        }
    }))
}

fn many_to_many(key: &Labels) -> Error {
    Error::Execution(format!(
        "found duplicate series for the match group {} on the right hand-side of the operation;\
         many-to-many matching not allowed: matching labels must be unique on one side",
        format_labels(key)
    ))
}

fn keys(grouping: &Grouping, series: &Vector) -> Vec<Labels> {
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
