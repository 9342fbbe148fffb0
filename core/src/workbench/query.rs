//! The query box: any query's result over the latest minutes.

use sai_lang::korean::Korean;
use sai_lang::promql::{Query, Steps, format_labels, format_value};

use crate::cluster::Cluster;
use crate::korean::analysis::query_problem;
use crate::limits::{PICTURE_QUERY_STEPS, PICTURE_SERIES};
use crate::step::{MetricOffer, Offer};
use crate::world::metrics::{SCRAPE_SECONDS, Survey};

const SPAN_SECONDS: i64 = 900;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub lines: Vec<Line>,
    pub omitted: usize,
    /// The times at its two ends.
    pub axis: [String; 2],
    /// In Korean: why there is no line.
    pub remark: String,
    pub offer: Option<Offer>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub labels: String,
    /// Its last value, and its least and greatest.
    pub summary: String,
    /// An SVG path in a box of 100 by 100, broken where there is no number.
    pub path: String,
}

pub fn graph(cluster: &Cluster, text: &str) -> Graph {
    let remark = |remark| Graph { remark, ..Graph::default() };
    let query = match Query::parse(text) {
        Ok(query) => query,
        Err(error) => return remark(query_problem(&error)),
    };
    let survey = Survey::new(cluster.scene(), &cluster.traffic, &query);
    if let Some((selector, lack)) = survey.unmodelled() {
        let offer = |(name, guess)| {
            Offer::Metric(MetricOffer { name, guess, request: text.to_owned(), example: [0.01].into() })
        };
        return Graph { offer: survey.form(selector, &lack).map(offer), ..remark(lack.korean()) };
    }
    let span = cluster.now.0.clamp(SCRAPE_SECONDS, SPAN_SECONDS);
    let step = (span / PICTURE_QUERY_STEPS).max(SCRAPE_SECONDS);
    let start = cluster.now + -(span / step * step);
    let steps = Steps { start: start.unix_seconds() as f64, end: cluster.now.unix_seconds() as f64, step: step as f64 };
    match survey.over(steps) {
        Err(error) => remark(query_problem(&error)),
        Ok((matrix, _)) if matrix.is_empty() => {
            remark("결과가 비어 있습니다. 조건에 맞는 요청이 아직 없습니다.".to_owned())
        }
        Ok((matrix, _)) => Graph {
            lines: matrix
                .iter()
                .take(PICTURE_SERIES)
                .map(|(labels, points)| line(format_labels(labels), points, steps))
                .collect(),
            omitted: matrix.len().saturating_sub(PICTURE_SERIES),
            axis: [start.max(sai_lang::time::Time(0)).clock(), cluster.now.clock()],
            ..Graph::default()
        },
    }
}

fn line(labels: String, points: &[(f64, f64)], steps: Steps) -> Line {
    let numbers = points.iter().copied().filter(|(_, value)| value.is_finite());
    let values = numbers.clone().map(|(_, value)| value);
    let (least, most) = (values.clone().reduce(f64::min).unwrap_or(0.0), values.reduce(f64::max).unwrap_or(0.0));
    let (floor, mut last_time, mut path) = (least.min(0.0), f64::MIN, String::new());
    for (time, value) in numbers {
        let x = 100.0 * (time - steps.start) / (steps.end - steps.start);
        let y = if most > floor { 100.0 * (most - value) / (most - floor) } else { 100.0 };
        path += &format!("{}{x:.1} {y:.1}h0", if time - last_time > 1.5 * steps.step { 'M' } else { 'L' });
        last_time = time;
    }
    let short = |value: f64| format_value((value * 1e4).round() / 1e4);
    let now = points
        .last()
        .filter(|(time, _)| *time + 0.5 * steps.step > steps.end)
        .map_or("없음".to_owned(), |(_, value)| short(*value));
    Line { labels, summary: format!("지금 {now} (최소 {}, 최대 {})", short(least), short(most)), path }
}
