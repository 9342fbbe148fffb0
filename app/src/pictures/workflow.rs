//! Workflows: the graph of each one's nodes and its attempts on a time axis, between their locks and their artifacts.

use leptos::prelude::*;
use sai_core::cluster::Cluster;
use sai_core::korean::duration;
use sai_core::view::workflow::{
    self as data, Bar, BarKind, Graph, LockPicture, Node, Party, Schedule, StoredPicture, Transfer, WorkflowPicture,
};
use sai_core::view::{Listing, Panel};

use super::parts::{
    self, Pick, assumed, badge, block, group, image, line, mark, maybe, placed, strokes, text, tone_class,
};

pub(super) fn panel(cluster: &Cluster, pick: Pick) -> AnyView {
    let (locks, stored) = (data::locks(cluster), data::stored_artifacts(cluster));
    let mut all: Vec<_> = locks.shown.iter().map(lock).collect();
    all.extend([
        parts::omitted(locks.omitted, "잠금"),
        parts::stack(Panel::Workflow, data::workflows(cluster), |picture| card(picture, pick)),
        maybe((!stored.shown.is_empty()).then(|| repository(&stored))),
    ]);
    block("pic-stack", all)
}

fn lock(lock: &LockPicture) -> AnyView {
    let place = |class: &str, rank: &str, party: &Party| {
        let face =
            vec![text("", rank), parts::object_link(&party.workflow, &party.name), text("pic-note", &party.note)];
        block(&format!("lock-place {class}"), face)
    };
    let mut held: Vec<_> = lock.holders.shown.iter().map(|party| place("lock-held", "", party)).collect();
    held.push(parts::omitted(lock.holders.omitted, "자리"));
    held.extend((lock.free > 0).then(|| block("lock-place", vec![text("", &format!("빈자리 {}개", lock.free))])));
    let mut rows = vec![text("lock-title", "잡은 쪽"), block("lock-places", held)];
    if !lock.queue.shown.is_empty() {
        let ranked = lock.queue.shown.iter().zip(1..);
        let mut queue: Vec<_> = ranked.map(|(party, rank)| place("lock-waiting", &format!("{rank}."), party)).collect();
        queue.push(parts::omitted(lock.queue.omitted, "대기"));
        rows.extend([text("lock-title", "대기 순서"), block("lock-places", queue)]);
    }
    let head = block("pic-head", vec![text("pic-code", &lock.name), text("pic-note", lock.kind)]);
    let body = vec![head, block("lock-rows", rows), line("pic-note", &lock.summary)];
    group("lock", &format!("{} {}", lock.kind, lock.name), body)
}

fn repository(stored: &Listing<StoredPicture>) -> AnyView {
    let artifact = |artifact: &StoredPicture| {
        let head = vec![text("stored-url", &artifact.url), text("pic-note", &artifact.note)];
        let files =
            artifact.files.shown.iter().map(|file| {
                block("stored-file", vec![text("stored-name", &file.name), text("stored-text", &file.text)])
            });
        let rest = parts::omitted(artifact.files.omitted, "파일");
        block("stored-artifact", [block("stored-head", head)].into_iter().chain(files).chain([rest]).collect())
    };
    let mut body = vec![text("stored-title", "아티팩트 저장소")];
    body.extend(stored.shown.iter().map(artifact));
    body.push(parts::omitted(stored.omitted, "아티팩트"));
    group("stored", "아티팩트 저장소", body)
}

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
        line("pic-note", &picture.permissions),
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
    let (arcs, names): (String, Vec<_>) = graph.transfers.iter().filter_map(|it| transfer(graph, it)).unzip();
    let layers = vec![
        strokes("graph-edges", graph.rows, edges.collect()),
        strokes("graph-edges graph-transfers", graph.rows, arcs),
        block("", rows.collect()),
        block("", names),
    ];
    group("graph", "노드 그래프", layers)
}

/// An artifact's way, which bows out to the right of the edge between the same nodes, and its name beside that.
fn transfer(graph: &Graph, transfer: &Transfer) -> Option<(String, AnyView)> {
    let (from, to) = (graph.nodes.get(transfer.from)?, graph.nodes.get(transfer.to)?);
    let (top, bottom) = (from.row as f64 + 0.75, to.row as f64 + 0.25);
    let bow = if to.row > from.row + 1 { 0.45 } else { 0.1 } / from.columns.max(to.columns) as f64;
    let (between, middle) = ((from.x() + to.x()) / 2.0, (top + bottom) / 2.0);
    let arc = format!("M{:.3} {top}Q{:.3} {middle} {:.3} {bottom}", from.x(), between + bow, to.x());
    let label = format!("아티팩트 {}: {} → {}", transfer.names, from.name, to.name);
    let name = image("", &label, vec![text("", &transfer.names)]);
    Some((arc, placed("transfer-name", between + bow / 2.0, middle / graph.rows as f64, vec![name])))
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
