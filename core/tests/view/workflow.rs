use sai_core::action::Action;
use sai_core::limits::{PICTURE_GRAPH_COLUMNS, PICTURE_LANES};
use sai_core::timeline::Timeline;
use sai_core::view::Tone;
use sai_core::view::gap::Link;
use sai_core::view::templates::{Drift, frozen_templates, headlines};
use sai_core::view::workflow::{BarKind, Graph, WorkflowPicture, workflows};

use crate::{applied, played, run, wait};

fn picture(timeline: &Timeline) -> WorkflowPicture {
    workflows(timeline.cluster()).shown.remove(0)
}

fn edges(graph: &Graph) -> Vec<String> {
    graph.edges.iter().map(|(from, to)| format!("{}>{}", graph.nodes[*from].name, graph.nodes[*to].name)).collect()
}

fn finished(templates: &str, seconds: i64) -> WorkflowPicture {
    let head = "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nmetadata: {name: build}\nspec:\n  entrypoint: main";
    let mut timeline = applied("{}", &format!("{head}\n  templates: {templates}"));
    wait(&mut timeline, seconds);
    picture(&timeline)
}

#[test]
fn step_groups_only_pass_edges_on() {
    assert_eq!(edges(&picture(&played("stored/template-ref", 2)).graph), ["build>first", "first>second"]);
}

#[test]
fn a_task_stands_below_all_that_it_waits_for() {
    let graph = finished(
        "[{name: main, dag: {tasks: [{name: a, template: t}, {name: b, template: t, depends: a},
      {name: c, template: t, depends: a}, {name: d, template: t, depends: b && c}]}},
      {name: t, retryStrategy: {limit: 1}, container: {image: alpine, command: [echo]}}]",
        60,
    )
    .graph;
    assert_eq!(edges(&graph), ["build>a", "a>b", "a>c", "b>d", "c>d"]);
    assert_eq!(graph.nodes.iter().map(|node| node.row).collect::<Vec<_>>(), [0, 1, 2, 2, 3]);
    assert_eq!(graph.nodes[4].text(), "d: Succeeded · 시도 1번 · b, c 다음 · alpine");
}

#[test]
fn an_exit_handler_goes_below_the_rest() {
    let graph = picture(&played("workflow/exit-handler", 1)).graph;
    let rows: Vec<_> = graph.nodes.iter().map(|node| (node.name.as_str(), node.row)).collect();
    assert_eq!(rows, [("build", 0), ("build.onExit", 1), ("tell", 2)]);
}

#[test]
fn back_off_lies_between_the_attempts() {
    let waiting = picture(&played("workflow/retry-backoff", 1)).schedule.lanes.shown.remove(0);
    assert_eq!(
        waiting.bars.iter().map(|bar| bar.kind).collect::<Vec<_>>(),
        [BarKind::Run(Tone::Bad), BarKind::BackOff]
    );

    // As in a real cluster, each wait is the back-off and the two seconds that the controller takes to notice.
    let over = picture(&played("workflow/retry-backoff", 3));
    assert_eq!(over.graph.nodes.len(), 1);
    assert_eq!(
        over.schedule.lanes.shown[0].text,
        "1번째 시도 2초 Failed, 대기 22초, 2번째 시도 2초 Failed, 대기 42초, 3번째 시도 2초 Failed"
    );
}

#[test]
fn nested_retries_multiply() {
    let picture = picture(&played("workflow/retry-nested", 1));
    assert_eq!(picture.summary, "파드 9개: Failed 9");
    assert_eq!(picture.schedule.lanes.shown[1].name, "build(1) › a");
    assert_eq!(picture.schedule.lanes.shown.iter().map(|lane| lane.bars.len()).collect::<Vec<_>>(), [3, 3, 3]);
}

#[test]
fn an_unknown_program_is_marked_as_assumed() {
    let picture = finished(
        "[{name: main, steps: [[{name: known, template: say}, {name: unknown, template: test}]]},
      {name: say, container: {image: alpine, command: [echo]}}, {name: test, container: {image: python, command: [pytest]}}]",
        60,
    );
    let assumed: Vec<_> =
        picture.graph.nodes.iter().filter(|node| node.is_assumed).map(|node| node.name.as_str()).collect();
    assert_eq!((picture.footing.assumptions.len(), assumed), (1, vec!["unknown"]));
}

#[test]
fn a_thousand_nodes_are_counted_and_the_failed_one_is_drawn() {
    let picture = finished(
        "[{name: main, steps: [[{name: each, template: t, withSequence: {count: '1000'}, arguments: {parameters: [{name: i, value: '{{item}}'}]}}]]},
      {name: t, inputs: {parameters: [{name: i}]}, container: {image: alpine, command: [sh, -c, 'test {{inputs.parameters.i}} != 700']}}]",
        30,
    );
    let names: Vec<_> = picture.graph.nodes.iter().map(|node| node.name.as_str()).collect();
    assert_eq!(names.len(), 1 + PICTURE_GRAPH_COLUMNS);
    assert_eq!((names[1], names[PICTURE_GRAPH_COLUMNS]), ("each(700:700)", "외 996개"));
    assert_eq!(picture.schedule.lanes.omitted, 1000 - PICTURE_LANES);
    assert_eq!(picture.summary, "파드 1000개: Succeeded 999 · Failed 1");
}

#[test]
fn an_edit_mid_run_shows_as_a_diff_and_the_frozen_side_wins() {
    let mut timeline = played("stored/template-ref", 1);
    let before = frozen_templates(timeline.cluster()).shown.remove(0);
    assert_eq!(before.pairs.shown.iter().map(|pair| pair.drift).collect::<Vec<_>>(), [Drift::Same, Drift::Same]);

    timeline.act(Action::Edit {
        file: "library.yaml".into(),
        replace: "alpine:3.19".into(),
        with: "alpine:3.20".into(),
    });
    run(&mut timeline, "kubectl apply -f library.yaml");
    let after = frozen_templates(timeline.cluster()).shown.remove(0);
    let pair = &after.pairs.shown[0];
    let changed =
        pair.lines.shown.iter().filter(|line| line.differs).map(|line| (line.frozen.trim(), line.live.trim()));
    assert_eq!(pair.key, "namespaced/library/report");
    assert_eq!(changed.collect::<Vec<_>>(), [("image: alpine:3.19", "image: alpine:3.20")]);
    assert!(after.verdict.text.contains("다음 파드는 고정된 사본을 씁니다"));

    let headline = headlines(timeline.cluster()).remove(0);
    assert_eq!(
        (headline.frozen.as_str(), headline.link, headline.live.as_str()),
        ("alpine:3.19", Link::Apart, "alpine:3.20")
    );
}

#[test]
fn own_templates_are_not_frozen_and_a_deleted_original_is_a_danger() {
    let own = frozen_templates(played("stored/own-templates", 1).cluster()).shown.remove(0);
    assert!(own.pairs.shown.is_empty() && own.verdict.text.contains("고정되지 않습니다"));

    let mut timeline = played("stored/template-deleted", 1);
    run(&mut timeline, "kubectl delete workflowtemplate library");
    let orphan = frozen_templates(timeline.cluster()).shown.remove(0);
    assert_eq!((orphan.pairs.shown[0].drift, orphan.verdict.tone), (Drift::Gone, Tone::Bad));
}

#[test]
fn the_edited_template_leads_in_a_later_run_too() {
    let mut timeline = played("stored/template-ref", 1);
    timeline.act(Action::Edit {
        file: "library.yaml".into(),
        replace: "alpine:3.19".into(),
        with: "alpine:3.20".into(),
    });
    run(&mut timeline, "kubectl apply -f library.yaml");
    wait(&mut timeline, 300);
    run(&mut timeline, "argo resubmit build");
    wait(&mut timeline, 300);

    let lines: Vec<_> = headlines(timeline.cluster()).into_iter().map(|line| (line.frozen, line.link)).collect();
    assert_eq!(lines, [("alpine:3.20".to_owned(), Link::Same), ("alpine:3.19".to_owned(), Link::Apart)]);
    let frozen = frozen_templates(timeline.cluster()).shown;
    assert!(frozen.iter().all(|frozen| frozen.pairs.shown[0].key == "namespaced/library/report"));
}
