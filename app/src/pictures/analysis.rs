//! An AnalysisRun: the chart, the counters and the table of measurements.

use leptos::prelude::*;
use sai_core::view::analysis::{AnalysisPicture, Chart, Counter, Metric};
use sai_core::view::{Status, Tone};

use super::parts::{
    self, badge, block, group, image, line, mark, maybe, placed, sign, strokes, table, text, tone_class,
};

/// Beyond this a counter is only a number.
const MOST_PIPS: i64 = 10;
/// The fraction of the plot that a point's number needs.
const LABEL_WIDTH: f64 = 0.12;

pub(super) fn card(picture: AnalysisPicture) -> AnyView {
    let mut body: Vec<_> = picture.metrics.shown.into_iter().map(metric).collect();
    body.extend([parts::omitted(picture.metrics.omitted, "지표"), line("pic-message", &picture.message)]);
    parts::card(&picture.run, &picture.origin, parts::standing(&picture.footing, Some(&picture.phase)), body)
}

/// A metric in one line, for the Rollout that waits on it: its last result and its counters.
pub(super) fn glance(metric: &Metric) -> AnyView {
    let last = metric.measurements.last().map_or(metric.phase.clone(), |taken| {
        let number = metric.chart.as_ref().and_then(|chart| chart.points.last()).map(|point| point.label.clone());
        Status { text: number.unwrap_or_else(|| taken.phase.text.clone()), tone: taken.phase.tone }
    });
    let mut parts = vec![block("counter", vec![text("caption", &metric.name), badge(&last)])];
    parts.extend(metric.counters.iter().filter(|counter| counter.is_tolerance).map(counter));
    group("counters", &format!("{} 지표의 마지막 측정", metric.name), parts)
}

fn metric(metric: Metric) -> AnyView {
    let head = vec![
        text("caption", &format!("지표 {}", metric.name)),
        badge(&metric.phase),
        maybe(metric.is_dry_run.then(|| text("badge", "dryRun: 판정에 넣지 않음"))),
    ];
    let definition =
        metric.definition.iter().flat_map(|(field, value)| [text("pic-note", field), text("pic-code", value)]);
    let rows: Vec<_> = metric
        .measurements
        .iter()
        .map(|taken| {
            vec![
                text("pic-clock", &taken.time.clock()),
                text("pic-code", &taken.value),
                text("", &taken.outcome),
                badge(&taken.phase),
            ]
        })
        .collect();
    let measurements = if rows.is_empty() {
        line("pic-note", "아직 측정하지 않았습니다.")
    } else {
        table(&format!("{} 지표의 측정", metric.name), &["시각", "결과", "조건", "판정"], rows)
    };
    let body = vec![
        block("row", head),
        maybe(metric.chart.map(chart)),
        block("counters", metric.counters.iter().map(counter).collect()),
        block("pic-facts", definition.collect()),
        measurements,
    ];
    group("metric", &format!("지표 {}", metric.name), body)
}

fn chart(chart: Chart) -> AnyView {
    let zones = chart.zones.iter();
    let mut limits: Vec<_> = zones
        .map(|zone| placed(&format!("chart-zone {}", tone_class(zone.tone)), zone.from, zone.to, Vec::new()))
        .collect();
    for threshold in &chart.thresholds {
        limits.push(placed("chart-limit", 0.0, threshold.y, Vec::new()));
        limits.push(placed("chart-limit-label", 0.0, threshold.label_y, vec![text("", &threshold.label)]));
    }
    let corners: Vec<_> =
        chart.points.iter().filter_map(|point| Some(format!("{:.4} {:.4}", point.x, 1.0 - point.y?))).collect();
    let mut plot = vec![strokes(
        "chart-line",
        1,
        if corners.is_empty() { String::new() } else { format!("M{}", corners.join("L")) },
    )];
    plot.extend(chart.points.iter().enumerate().map(|(index, point)| {
        // Where points crowd, the later one keeps its number. The table has them all.
        let has_room = chart.points.get(index + 1).is_none_or(|next| next.x - point.x > LABEL_WIDTH);
        let class = format!(
            "chart-point {}{}",
            tone_class(point.tone),
            if point.y.is_none() { " chart-no-number" } else { "" }
        );
        placed(
            &class,
            point.x,
            point.y.unwrap_or(0.0),
            vec![mark(point.tone), text("chart-value", if has_room { &point.label } else { "" })],
        )
    }));
    let end = if chart.end > chart.start { chart.end.clock() } else { String::new() };
    let axis = block("pic-axis chart-axis", vec![text("", &chart.start.clock()), text("", &end)]);
    let area = block("chart-area", vec![block("", limits), block("chart-plot", plot)]);
    image("chart", &chart.text(), vec![area, axis])
}

/// A pip for each that is allowed or wanted, and for a tolerance one more behind a bar: the one that trips it.
fn counter(counter: &Counter) -> AnyView {
    let slots = if counter.limit > MOST_PIPS { 0 } else { counter.limit + i64::from(counter.is_tolerance) };
    let pips = (0..slots).map(|index| {
        let filled = if index < counter.count { " pip-filled" } else { "" };
        sign(&format!("pip{filled}{}", if index == counter.limit { " pip-over" } else { "" }), "")
    });
    let tone = match (counter.is_tripped(), counter.is_tolerance) {
        (true, _) => Tone::Bad,
        (false, true) => Tone::Wait,
        (false, false) => Tone::Busy,
    };
    block(
        &format!("counter {}", tone_class(tone)),
        vec![block("pips", pips.collect()), text("number", &counter.reading())],
    )
}
