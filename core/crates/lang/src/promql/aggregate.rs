//! The aggregations, whose arithmetic the `_over_time` functions share.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::Labels;
use super::eval::Vector;
use super::tree::Grouping;

/// Gathers values under their keys, in the order in which the keys first appear.
pub(super) fn gather<T>(entries: impl Iterator<Item = (Labels, T)>) -> Vec<(Labels, Vec<T>)> {
    let mut groups: BTreeMap<Labels, (usize, Vec<T>)> = BTreeMap::new();
    for (place, (key, value)) in entries.enumerate() {
        groups.entry(key).or_insert((place, Vec::new())).1.push(value);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, (place, _))| *place);
    groups.into_iter().map(|(key, (_, values))| (key, values)).collect()
}

/// `parameter` is the first argument of `topk`, `bottomk` and `quantile`.
pub(super) fn apply(name: &str, grouping: &Grouping, series: Vector, parameter: f64) -> Vector {
    if matches!(name, "topk" | "bottomk") {
        let groups = gather(series.into_iter().map(|sample| (grouping.key(&sample.0), sample)));
        let best =
            |(_, members): (Labels, Vector)| sorted(members, name == "topk").into_iter().take(parameter as usize);
        return groups.into_iter().flat_map(best).collect();
    }
    let groups = gather(series.into_iter().map(|(labels, value)| (grouping.key(&labels), value)));
    groups.into_iter().map(|(key, values)| (key, reduce(name, values, parameter))).collect()
}

/// NaN comes last either way.
pub(super) fn sorted(mut series: Vector, descends: bool) -> Vector {
    series.sort_by(|(_, a), (_, b)| {
        let order = if descends { b.partial_cmp(a) } else { a.partial_cmp(b) };
        order.unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
    });
    series
}

/// There is at least one value.
pub(super) fn reduce(name: &str, values: Vec<f64>, parameter: f64) -> f64 {
    let count = values.len() as f64;
    let mean = || values.iter().sum::<f64>() / count;
    let variance = |mean: f64| values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
    match name {
        "count" => count,
        "group" => 1.0,
        "min" => values.iter().copied().fold(f64::NAN, f64::min),
        "max" => values.iter().copied().fold(f64::NAN, f64::max),
        "avg" => mean(),
        "stdvar" => variance(mean()),
        "stddev" => variance(mean()).sqrt(),
        "quantile" => quantile(parameter, values),
        _ => values.iter().sum(),
    }
}

fn quantile(share: f64, mut values: Vec<f64>) -> f64 {
    if !(0.0..=1.0).contains(&share) {
        return share * f64::INFINITY;
    }
    let nan_first = |a: &f64, b: &f64| -> Ordering { a.partial_cmp(b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan())) };
    values.sort_by(nan_first);
    let rank = share * (values.len() - 1) as f64;
    let (lower, weight) = (rank as usize, rank.fract());
    values[lower] * (1.0 - weight) + values[(lower + 1).min(values.len() - 1)] * weight
}
