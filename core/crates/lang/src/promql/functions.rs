//! The arithmetic of PromQL's functions.

use super::eval::{Vector, gather, unnamed};
use super::tree::Op;
use super::{Error, Labels, NAME_LABEL, Window};
use crate::limits;
use crate::pattern::{self, BadPattern};

/// `rate`, `irate` or `increase` of one counter over the span `from..=to`. Each needs two samples.
pub(super) fn growth(name: &str, window: &Window, (from, to): (f64, f64)) -> Option<f64> {
    let Window { samples, first, before_last, last, lost_to_resets } = *window;
    if samples < 2 {
        return None;
    }
    if name == "irate" {
        let rise = if last.1 < before_last.1 { last.1 } else { last.1 - before_last.1 };
        return Some(rise / (last.0 - before_last.0));
    }
    let rise = last.1 - first.1 + lost_to_resets;
    let sampled = last.0 - first.0;
    let spacing = sampled / (samples - 1) as f64;
    // The line is carried on to the span's ends if the samples come close to them, but never to below zero.
    let until_zero = if rise > 0.0 { sampled * (first.1 / rise) } else { f64::INFINITY };
    let carried = |gap: f64| if gap < spacing * 1.1 { gap } else { spacing / 2.0 };
    let stretch = (sampled + carried((first.0 - from).min(until_zero)) + carried(to - last.0)) / sampled;
    Some(rise * if name == "rate" { stretch / (to - from) } else { stretch })
}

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
        _ => value.abs(),
    })
}

/// `absent` reports the labels that its selector pins down, each by one `=`.
pub(super) fn absent_labels(argument: &Op) -> Labels {
    let mut labels = Labels::new();
    let Op::Select(selector) = argument else { return labels };
    for matcher in &selector.matchers {
        let is_alone = selector.matchers.iter().filter(|other| other.label == matcher.label).count() == 1;
        if is_alone && matcher.sign == "=" && matcher.label != NAME_LABEL && !matcher.value.is_empty() {
            labels.insert(matcher.label.clone(), matcher.value.clone());
        }
    }
    labels
}

pub(super) fn replace_label(
    mut series: Vector,
    [target, replacement, source, pattern]: [&str; 4],
) -> Result<Vector, Error> {
    let regex = pattern::compile_anchored(pattern).map_err(|problem| match problem {
        BadPattern::Invalid(_) => Error::Execution(format!("invalid regular expression in label_replace(): {pattern}")),
        BadPattern::Unsupported => Error::Unsupported(format!("{pattern:?}")),
    })?;
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !target.starts_with(|c: char| !c.is_ascii_digit()) || !target.chars().all(is_name) {
        return Err(Error::Execution(format!("invalid destination label name in label_replace(): {target}")));
    }
    for (labels, _) in &mut series {
        let old = labels.get(source).map_or("", |value| value);
        if old.len() * replacement.matches('$').count() > limits::EXPRESSION_BYTES {
            return Err(Error::TooLarge);
        }
        let Some(captures) = regex.captures(old) else { continue };
        let mut new = String::new();
        captures.expand(replacement, &mut new);
        if new.is_empty() {
            labels.remove(target)
        } else {
            labels.insert(target.to_owned(), new)
        };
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
