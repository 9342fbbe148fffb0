use sai_core::timeline::Timeline;
use sai_core::view::Tone;
use sai_core::view::analysis::{Chart, Metric, Zone, analyses};

use crate::{applied, played, wait};

fn metric(timeline: &Timeline) -> Metric {
    analyses(timeline.cluster()).shown.remove(0).metrics.shown.remove(0)
}

fn readings(metric: &Metric) -> Vec<(String, bool)> {
    metric.counters.iter().map(|counter| (counter.reading(), counter.is_tripped())).collect()
}

#[test]
fn the_limit_trips_when_it_is_exceeded() {
    let tolerated = metric(&played("analysis/third-failure", 2));
    assert_eq!(
        readings(&tolerated),
        [("측정 2 / count 5".to_owned(), false), ("실패 2 ≤ failureLimit 2".to_owned(), false)]
    );

    let failed = metric(&played("analysis/third-failure", 3));
    assert_eq!(readings(&failed)[1], ("실패 3 > failureLimit 2".to_owned(), true));
    assert_eq!(
        (failed.measurements[2].value.as_str(), failed.measurements[2].outcome.as_str()),
        ("[0.3]", "성공 조건 거짓")
    );

    let chart = failed.chart.unwrap();
    assert_eq!(chart.text(), "측정값 0.3, 0.3, 0.3 · 임계값 0.05");
    assert_eq!(chart.points.iter().map(|point| point.x).collect::<Vec<_>>(), [0.0, 0.25, 0.5]);
    assert_eq!(chart.zones, [Zone { from: chart.thresholds[0].y, to: 1.0, tone: Tone::Bad }]);
    assert!(chart.points.iter().all(|point| point.y > Some(chart.thresholds[0].y)));
}

#[test]
fn an_inconclusive_result_shows_both_conditions_false() {
    let measurement = metric(&played("analysis/inconclusive", 1)).measurements.remove(0);
    assert_eq!((measurement.outcome.as_str(), measurement.phase.tone), ("성공 조건 거짓 · 실패 조건 거짓", Tone::Wait));
}

#[test]
fn an_error_is_no_point_on_the_scale() {
    let metric = metric(&played("analysis/empty-result", 2));
    assert!(metric.measurements[0].outcome.contains("out of range"));
    assert!(readings(&metric).contains(&("연속 오류 5 > consecutiveErrorLimit 4".to_owned(), true)));
    assert!(metric.chart.unwrap().points.iter().all(|point| point.y.is_none()));
}

#[test]
fn arguments_are_filled_in() {
    let definition = metric(&played("analysis/arguments", 1)).definition;
    assert_eq!(definition, [("query", "errors_web".to_owned()), ("successCondition", "result[0] < 0.4".to_owned())]);
}

#[test]
fn a_job_of_an_unknown_program_is_marked_as_assumed() {
    let verdict = |command: &str| {
        let mut timeline = applied(
            "{}",
            &format!(
                "apiVersion: argoproj.io/v1alpha1\nkind: AnalysisRun\nmetadata: {{name: smoke}}
spec: {{metrics: [{{name: smoke, provider: {{job: {{spec: {{template: {{spec: {{restartPolicy: Never,
  containers: [{{name: probe, image: alpine, command: {command}}}]}}}}}}}}}}}}]}}"
            ),
        );
        wait(&mut timeline, 60);
        let measurement = metric(&timeline).measurements.remove(0);
        (measurement.outcome, !analyses(timeline.cluster()).shown[0].footing.assumptions.is_empty())
    };
    assert_eq!(verdict("[pytest]"), ("Job 성공".to_owned(), true));
    assert_eq!(verdict("[sh, -c, exit 0]"), ("Job 성공".to_owned(), false));
}

fn chart(conditions: &str, value: f64) -> Chart {
    let mut timeline = applied(
        &format!("{{answers: {{rate: [[{value}]]}}}}"),
        &format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: AnalysisRun\nmetadata: {{name: check}}
spec: {{metrics: [{{name: rate, {conditions}, provider: {{prometheus: {{address: 'http://prometheus:9090', query: rate}}}}}}]}}"
        ),
    );
    wait(&mut timeline, 5);
    metric(&timeline).chart.unwrap()
}

fn tones(chart: &Chart) -> Vec<Tone> {
    chart.zones.iter().map(|zone| zone.tone).collect()
}

#[test]
fn near_thresholds_keep_their_numbers_and_their_labels_apart() {
    for value in [0.97, 0.01] {
        let chart = chart("successCondition: 'result[0] >= 0.9995', failureCondition: 'result[0] < 0.95'", value);
        let [low, high] = &chart.thresholds[..] else { panic!("{chart:?}") };
        assert_eq!([&low.label, &high.label], ["실패 조건 0.95", "성공 조건 0.9995"]);
        assert!(high.label_y - low.label_y > 0.19 && high.label_y < 1.0, "{chart:?}");
        assert_eq!(tones(&chart), [Tone::Bad, Tone::Wait]);
    }
}

#[test]
fn only_the_values_that_would_not_succeed_are_shaded() {
    let outside = chart("successCondition: 'result[0] < 0.03 || result[0] > 0.05'", 0.04);
    assert_eq!(outside.zones, [Zone { from: outside.thresholds[0].y, to: outside.thresholds[1].y, tone: Tone::Bad }]);
    let inside = chart("successCondition: 'result[0] > 0.03 && result[0] < 0.05'", 0.04);
    assert_eq!((inside.zones.len(), inside.zones[0].from, inside.zones[1].to), (2, 0.0, 1.0));
}
