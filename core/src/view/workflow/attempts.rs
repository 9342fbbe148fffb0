//! When each pod ran, and how long the Workflow waited between attempts.

use sai_lang::time::Time;

use sai_kinds::workflow::{NodePhase, NodeType};

use super::{NodeStatus, Nodes, is_pod_attempt, phase_of};
use crate::korean::duration;
use crate::limits::{PICTURE_ATTEMPTS, PICTURE_LANES};
use crate::view::parts::{Listing, Tone, along};

/// Positions are fractions of the axis, which starts with the Workflow.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    pub lanes: Listing<Lane>,
    /// The length of the axis.
    pub seconds: i64,
    /// Where `activeDeadlineSeconds` falls, and its value.
    pub deadline: Option<(f64, i64)>,
}

impl Schedule {
    /// Why a wait is longer than the back-off that was asked for, if there is one.
    pub fn note(&self) -> &'static str {
        let mut bars = self.lanes.shown.iter().flat_map(|lane| &lane.bars);
        if bars.any(|bar| bar.kind == BarKind::BackOff) { WAITS } else { "" }
    }
}

const WAITS: &str = "대기는 앞 시도가 끝난 뒤 다음 시도까지 실제로 걸린 시간입니다. \
    컨트롤러는 백오프 도중에 조정할 때마다 그 시간을 처음부터 다시 기다리므로 설정한 값보다 길어집니다.";

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub name: String,
    pub bars: Vec<Bar>,
    /// The bars in words.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub start: f64,
    pub end: f64,
    pub seconds: i64,
    pub kind: BarKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarKind {
    Run(Tone),
    BackOff,
}

/// A bar before it is put on the axis.
struct Stretch {
    from: Time,
    to: Time,
    kind: BarKind,
    text: String,
}

/// The controller looks again a second after a pod ends. That is not a back-off.
const REACTION_SECONDS: i64 = 1;

pub(super) fn schedule(nodes: &Nodes, now: Time) -> Schedule {
    let does_work = |node: &&NodeStatus| match node.type_() {
        Some(NodeType::Pod | NodeType::Suspend) => !is_pod_attempt(node),
        _ => nodes.attempts(node).first().is_some_and(|attempt| is_pod_attempt(attempt)),
    };
    let workers = nodes.all.iter().copied().filter(does_work).collect();
    let lanes = Listing::of(workers, PICTURE_LANES, |node| (node, stretches(nodes, node, now)));

    let workflow = nodes.workflow;
    let start = workflow.status().started_at().unwrap_or(now);
    let reached = workflow.status().finished_at().unwrap_or(now);
    let end =
        lanes.shown.iter().flat_map(|(_, stretches)| stretches).map(|stretch| stretch.to).fold(reached, Time::max);
    let used = (end.0 - start.0).max(1);
    let deadline = (workflow.spec().active_deadline_seconds().or(workflow.running_spec().active_deadline_seconds()))
        // A far deadline would squeeze the bars to nothing.
        .filter(|deadline| (1..=used.max(60).saturating_mul(10)).contains(deadline))
        .and_then(|allowed| Some((nodes.cluster.deadline(&workflow.reference(), start, allowed)?, allowed)));
    let seconds = used.max(deadline.map_or(0, |(due, _)| due - start));
    let place = |time: Time| along((time.0 - start.0) as f64, 0.0, seconds as f64);

    let lane = |(node, stretches): (&NodeStatus, Vec<Stretch>)| Lane {
        name: match nodes.get(node.boundary_id()).filter(|boundary| boundary.has_boundary_id() || boundary.is_attempt())
        {
            Some(boundary) => format!("{} › {}", boundary.display_name(), node.display_name()),
            None => node.display_name().to_owned(),
        },
        text: stretches.iter().map(|stretch| stretch.text.as_str()).collect::<Vec<_>>().join(", "),
        bars: stretches
            .iter()
            .map(|stretch| Bar {
                start: place(stretch.from),
                end: place(stretch.to),
                seconds: stretch.to.0 - stretch.from.0,
                kind: stretch.kind,
            })
            .collect(),
    };
    Schedule {
        lanes: Listing { shown: lanes.shown.into_iter().map(lane).collect(), omitted: lanes.omitted },
        seconds,
        deadline: deadline.map(|(due, allowed)| (place(due), allowed)),
    }
}

fn stretches(nodes: &Nodes, node: &NodeStatus, now: Time) -> Vec<Stretch> {
    let runs = nodes.runs(node);
    let back_off = |from: Time, to: Time| {
        (to.0 - from.0 > REACTION_SECONDS).then(|| Stretch {
            from,
            to,
            kind: BarKind::BackOff,
            text: format!("대기 {}", duration(to.0 - from.0)),
        })
    };
    let mut stretches: Vec<Stretch> = Vec::new();
    for (index, run) in runs.iter().enumerate().skip(runs.len().saturating_sub(PICTURE_ATTEMPTS)) {
        let from = run.started_at().unwrap_or(now);
        let to = run.finished_at().filter(|_| !run.daemoned()).unwrap_or(now).max(from);
        stretches.extend(stretches.last().and_then(|before| back_off(before.to, from)));
        let phase = phase_of(run);
        let number = if is_pod_attempt(run) { format!("{}번째 시도 ", index + 1) } else { String::new() };
        let text = format!("{number}{} {}", duration(to.0 - from.0), phase.text);
        stretches.push(Stretch { from, to, kind: BarKind::Run(phase.tone), text });
    }
    let is_between_attempts = node.is_in(NodePhase::Running) && runs.last().is_some_and(|run| run.is_final());
    if is_between_attempts {
        stretches.extend(stretches.last().and_then(|last| back_off(last.to, now)));
    }
    stretches
}
