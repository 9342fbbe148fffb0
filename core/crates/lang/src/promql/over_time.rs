//! The functions of a range.
//!
//! Upstream: `promql/functions.go`.

use super::aggregate::reduce;
use super::samples::Window;

/// Whether it reads every sample of its range.
pub(super) fn reads_all(name: &str, window: &Window) -> bool {
    match name {
        "rate" | "increase" => !window.samples.never_falls(),
        "irate" | "delta" | "idelta" | "last_over_time" | "count_over_time" | "present_over_time" => false,
        _ => true,
    }
}

/// `parameter` is the function's scalar argument, if it has one. `None` drops the series.
pub(super) fn apply(name: &str, window: &Window, span: (f64, f64), parameter: f64, now: f64) -> Option<f64> {
    let count_steps =
        |test: fn(f64, f64) -> bool| window.values().windows(2).filter(|pair| test(pair[0], pair[1])).count() as f64;
    Some(match name {
        "last_over_time" => window.last().1,
        "count_over_time" => window.count() as f64,
        "present_over_time" | "absent_over_time" => 1.0,
        "resets" => count_steps(|before, after| after < before),
        "changes" => count_steps(|before, after| before != after && !(before.is_nan() && after.is_nan())),
        _ if name.ends_with("_over_time") => reduce(name.trim_end_matches("_over_time"), window.values(), parameter),
        _ if window.count() < 2 => return None,
        "irate" | "idelta" => last_step(name, window),
        "deriv" => regression(window, window.point(0).0).0,
        "predict_linear" => {
            let (slope, intercept) = regression(window, now);
            slope * parameter + intercept
        }
        _ => extrapolated(name, window, span),
    })
}

fn last_step(name: &str, window: &Window) -> f64 {
    let (before, last) = (window.point(window.count() - 2), window.last());
    match name {
        "idelta" => last.1 - before.1,
        _ if last.1 < before.1 => last.1 / (last.0 - before.0),
        _ => (last.1 - before.1) / (last.0 - before.0),
    }
}

/// `rate`, `increase` or `delta`.
fn extrapolated(name: &str, window: &Window, (from, to): (f64, f64)) -> f64 {
    let (first, last, is_counter) = (window.point(0), window.last(), name != "delta");
    let mut rise = last.1 - first.1;
    if is_counter && !window.samples.never_falls() {
        rise += window.values().windows(2).filter(|pair| pair[1] < pair[0]).map(|pair| pair[0]).sum::<f64>();
    }
    let sampled = last.0 - first.0;
    let spacing = sampled / (window.count() - 1) as f64;
    // The line is carried on to the span's ends if the samples come close to them, but never to below zero.
    let meets_zero = is_counter && rise > 0.0 && first.1 >= 0.0;
    let until_zero = if meets_zero { sampled * (first.1 / rise) } else { f64::INFINITY };
    let carried = |gap: f64| if gap < spacing * 1.1 { gap } else { spacing / 2.0 };
    let stretch = (sampled + carried((first.0 - from).min(until_zero)) + carried(to - last.0)) / sampled;
    rise * if name == "rate" { stretch / (to - from) } else { stretch }
}

/// The slope of the line of least squares, and its value at the time `origin`.
fn regression(window: &Window, origin: f64) -> (f64, f64) {
    let points = window.points();
    let level = points[0].1;
    if points.iter().all(|(_, value)| *value == level) {
        return if level.is_infinite() { (f64::NAN, f64::NAN) } else { (0.0, level) };
    }
    let count = points.len() as f64;
    let total = |term: fn(f64, f64) -> f64| points.iter().map(|(time, value)| term(time - origin, *value)).sum::<f64>();
    let (times, values) = (total(|time, _| time), total(|_, value| value));
    let covariance = total(|time, value| time * value) - times * values / count;
    let slope = covariance / (total(|time, _| time * time) - times * times / count);
    (slope, values / count - slope * times / count)
}
