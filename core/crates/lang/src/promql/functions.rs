//! The functions of an instant vector.

use super::aggregate::gather;
use super::eval::{Vector, unnamed};
use super::tree::Op;
use super::{Error, Labels, NAME_LABEL};
use crate::limits;
use crate::pattern::{self, BadPattern};

/// The functions of one sample. `None` drops the sample.
pub(super) fn per_sample(name: &str, value: f64, bounds: &[f64]) -> Option<f64> {
    Some(match (name, bounds) {
        ("clamp", [least, most]) if most < least => return None,
        _ if value.is_nan() || bounds.iter().any(|bound| bound.is_nan()) => f64::NAN,
        ("clamp", &[least, most]) => value.min(most).max(least),
        ("clamp_min", &[least]) => value.max(least),
        ("clamp_max", &[most]) => value.min(most),
        ("ceil", _) => value.ceil(),
        ("floor", _) => value.floor(),
        ("sqrt", _) => value.sqrt(),
        ("round", _) => {
            let per_unit = 1.0 / bounds.first().unwrap_or(&1.0);
            (value * per_unit + 0.5).floor() / per_unit
        }
        ("exp", _) => libm::exp(value),
        ("ln", _) => libm::log(value),
        ("log2", _) => libm::log2(value),
        ("log10", _) => libm::log10(value),
        ("sgn", _) if value != 0.0 => value.signum(),
        _ => value.abs(),
    })
}

/// It reports the labels that its selector pins down, each by one `=`.
pub(super) fn absent(argument: &Op, found: &Vector) -> Vector {
    let matchers = if let Op::Select(selector, _) = argument { selector.matchers.as_slice() } else { &[] };
    let mut labels = Labels::new();
    for matcher in matchers {
        let is_alone = matchers.iter().filter(|other| other.label == matcher.label).count() == 1;
        if is_alone && matcher.sign == "=" && matcher.label != NAME_LABEL {
            set_label(&mut labels, &matcher.label, matcher.value.clone());
        }
    }
    if found.is_empty() { vec![(labels, 1.0)] } else { Vec::new() }
}

/// An empty label is no label.
pub(super) fn set_label(labels: &mut Labels, name: &str, value: String) {
    if value.is_empty() {
        labels.remove(name);
    } else {
        labels.insert(name.to_owned(), value);
    }
}

fn check_name(label: &str, role: &str, function: &str) -> Result<(), Error> {
    let is_valid = label.starts_with(|c: char| !c.is_ascii_digit())
        && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_valid { Ok(()) } else { Err(Error::Execution(format!("invalid {role} label name in {function}(): {label}"))) }
}

pub(super) fn join_labels(
    mut series: Vector,
    target: &str,
    separator: &str,
    sources: &[&str],
) -> Result<Vector, Error> {
    sources.iter().try_for_each(|source| check_name(source, "source", "label_join"))?;
    check_name(target, "destination", "label_join")?;
    for (labels, _) in &mut series {
        let parts: Vec<&str> = sources.iter().map(|source| labels.get(*source).map_or("", String::as_str)).collect();
        if parts.iter().map(|part| part.len() + separator.len()).sum::<usize>() > limits::EXPRESSION_BYTES {
            return Err(Error::TooLarge);
        }
        let joined = parts.join(separator);
        set_label(labels, target, joined);
    }
    Ok(series)
}

pub(super) fn replace_label(
    mut series: Vector,
    [target, replacement, source, pattern]: [&str; 4],
) -> Result<Vector, Error> {
    let regex = pattern::compile_anchored(pattern).map_err(|problem| match problem {
        BadPattern::Invalid(_) => Error::Execution(format!("invalid regular expression in label_replace(): {pattern}")),
        BadPattern::Unsupported => Error::Unsupported(format!("{pattern:?}")),
    })?;
    check_name(target, "destination", "label_replace")?;
    for (labels, _) in &mut series {
        let old = labels.get(source).map_or("", |value| value);
        if old.len() * replacement.matches('$').count() > limits::EXPRESSION_BYTES {
            return Err(Error::TooLarge);
        }
        let Some(captures) = regex.captures(old) else { continue };
        let mut new = String::new();
        captures.expand(replacement, &mut new);
        set_label(labels, target, new);
    }
    Ok(series)
}

pub(super) fn quantiles(quantile: f64, series: Vector) -> Vector {
    let buckets = series.into_iter().filter_map(|(mut labels, count)| {
        let bound = labels.remove("le")?.parse::<f64>().ok()?;
        Some((unnamed(labels), (bound, count)))
    });
    gather(buckets).into_iter().map(|(labels, buckets)| (labels, interpolate(quantile, buckets))).collect()
}

/// Buckets are upper bounds with cumulative counts. Observations are taken to lie evenly within theirs.
fn interpolate(quantile: f64, mut buckets: Vec<(f64, f64)>) -> f64 {
    if !(0.0..=1.0).contains(&quantile) {
        return quantile * f64::INFINITY;
    }
    buckets.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut total = 0.0_f64;
    for (_, count) in &mut buckets {
        total = total.max(*count);
        *count = total;
    }
    let [finite @ .., (f64::INFINITY, _)] = buckets.as_slice() else { return f64::NAN };
    if finite.is_empty() || total == 0.0 {
        return f64::NAN;
    }
    let rank = quantile * total;
    let (mut floor, mut below) = (0.0, 0.0);
    for &(bound, count) in finite {
        if count >= rank {
            return floor + (bound - floor) * ((rank - below) / (count - below));
        }
        (floor, below) = (bound, count);
    }
    floor
}
