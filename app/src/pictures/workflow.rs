//! A Workflow: the graph of its nodes, and its attempts on a time axis.

use leptos::prelude::*;
use sai_core::korean::duration;
use sai_core::view::workflow::{Bar, BarKind, Graph, Node, Schedule, WorkflowPicture};

use super::parts::{
    self, Pick, assumed, badge, block, group, image, line, mark, maybe, placed, strokes, text, tone_class,
};

pub(super) fn card(picture: WorkflowPicture, pick: Pick) -> AnyView {
    let key = |node: &Node| format!("{}/{}/{}", picture.workflow.name, node.row, node.id);
    let chosen = picture.graph.nodes.iter().find(|node| pick.is(&key(node))).map(|node| {
        let head = block("row", vec![text("pic-code", &node.name), badge(&node.phase), guess(node)]);
        block("pic-detail", vec![head, line("pic-note", &node.detail), parts::offers(node.offers.clone())])
    });
    let body = vec![
        maybe((!picture.graph.nodes.is_empty()).then(|| graph(&picture.graph, pick, &key))),
        parts::omitted(picture.graph.omitted, "노드"),
        maybe(chosen),
        maybe((!picture.schedule.lanes.shown.is_empty()).then(|| schedule(&picture.schedule))),
        parts::omitted(picture.schedule.lanes.omitted, "줄"),
        line("pic-note", &picture.summary),
        line("pic-message", &picture.message),
        parts::offers(picture.offers),
    ];
    parts::card(&picture.workflow, "", parts::standing(&picture.footing, Some(&picture.phase)), body)
}

fn graph(graph: &Graph, pick: Pick, key: &dyn Fn(&Node) -> String) -> AnyView {
    let edges = graph.edges.iter().filter_map(|(from, to)| Some(edge(graph.nodes.get(*from)?, graph.nodes.get(*to)?)));
    let rows = graph.nodes.chunk_by(|a, b| a.row == b.row).map(|row| {
        let nodes = row.iter().map(|node| {
            let face =
                vec![mark(node.phase.tone), text("node-name", &node.name), text("node-note", &node.note), guess(node)];
            let class = format!("node {}", tone_class(node.phase.tone));
            block("graph-place", vec![pick.button(key(node), class, node.text(), face)])
        });
        block("graph-row", nodes.collect())
    });
    group("graph", "노드 그래프", vec![strokes("graph-edges", graph.rows, edges.collect()), block("", rows.collect())])
}

fn guess(node: &Node) -> AnyView {
    let why = "시뮬레이터가 모르는 프로그램의 결과를 가정했습니다. 환경 탭에서 결과를 정할 수 있습니다.";
    maybe(node.is_assumed.then(|| assumed(why)))
}

/// From the foot of one node to the head of another, in rows. One that passes a row swings aside, to be seen.
fn edge(from: &Node, to: &Node) -> String {
    let (top, bottom) = (from.row as f64 + 0.75, to.row as f64 + 0.25);
    let swing = if to.row > from.row + 1 && from.x() == to.x() { 0.2 } else { 0.0 };
    let middle = (top + bottom) / 2.0;
    let (start, end) = (from.x(), to.x());
    format!("M{start:.3} {top}C{:.3} {middle} {:.3} {middle} {end:.3} {bottom}", start + swing, end + swing)
}

fn schedule(schedule: &Schedule) -> AnyView {
    let mut cells = Vec::new();
    if let Some((place, seconds)) = schedule.deadline {
        let label = text("", &format!("기한 {}", duration(seconds)));
        cells.extend([text("", ""), placed("lane-deadline-label", place, 0.0, vec![label])]);
    }
    for lane in &schedule.lanes.shown {
        let mut bars: Vec<_> = lane.bars.iter().map(bar).collect();
        bars.extend(schedule.deadline.map(|(place, _)| placed("lane-deadline", place, 0.0, Vec::new())));
        cells.extend([text("lane-name", &lane.name), image("lane", &format!("{}: {}", lane.name, lane.text), bars)]);
    }
    cells.extend([text("", ""), block("pic-axis", vec![text("", "0초"), text("", &duration(schedule.seconds))])]);
    block("", vec![group("lanes", "시도와 대기", cells), line("pic-note", schedule.note())])
}

fn bar(bar: &Bar) -> AnyView {
    let length = duration(bar.seconds);
    match bar.kind {
        BarKind::Run(tone) => {
            let face = vec![mark(tone), text("lane-label", &length)];
            placed(&format!("lane-bar lane-run {}", tone_class(tone)), bar.start, bar.end, face)
        }
        BarKind::BackOff => {
            placed("lane-bar lane-wait", bar.start, bar.end, vec![text("lane-label", &format!("대기 {length}"))])
        }
    }
}
