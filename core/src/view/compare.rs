//! Two branches of a run, side by side on one clock, from the step at which they part.

use std::rc::Rc;

use sai_lang::time::Time;

use super::gap::Gap;
use super::measures::{Measures, Meter};
use super::parts::{along, percent};
use super::serving::{self, Release};
use crate::action::Action;
use crate::cluster::Cluster;
use crate::korean::{Korean, duration};
use crate::limits::COMPARISON_FRAMES;
use crate::simulator::Simulator;
use crate::timeline::{Branch, Timeline};
use crate::world::workload::Workload;

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub start: Time,
    pub end: Time,
    pub tracks: [Track; 2],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// The branch's title, or else the first command that the learner ran on this branch alone.
    pub opening: String,
    /// For how long the branch was run on, with nobody acting, to reach the end of the other.
    pub extended_seconds: i64,
    /// Where the run met the simulator's bound before the end of the other. Its measures go no further.
    pub cut_short_at: Option<Time>,
    /// Whether it ends with a question that stands, so that how it would have gone on is not known.
    pub is_held: bool,
    /// The first is at the fork. Each shows the end of its second, and holds until the next.
    pub frames: Vec<Frame>,
    pub measures: Measures,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub time: Time,
    pub pods: usize,
    /// Of the first workload.
    pub gap: Option<Gap>,
}

/// One measure of both branches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub label: &'static str,
    pub values: [String; 2],
    /// The side with the smaller figure, if they differ and both branches ran their whole course.
    pub lower: Option<usize>,
}

impl Track {
    pub fn frame_at(&self, time: Time) -> Option<&Frame> {
        self.frames.get(self.frames.partition_point(|frame| frame.time <= time).saturating_sub(1))
    }

    /// The frames to draw over time: all of them, or an even sample of very many.
    pub fn outline(&self) -> Vec<&Frame> {
        let stride = self.frames.len().div_ceil(COMPARISON_FRAMES as usize).max(1);
        let mut frames: Vec<_> = self.frames.iter().step_by(stride).chain(self.frames.last()).collect();
        frames.dedup_by_key(|frame| frame.time);
        frames
    }

    /// What to know about its end before trusting its measures.
    pub fn note(&self) -> String {
        match (self.cut_short_at, self.extended_seconds) {
            (Some(time), _) => format!("{} 시점에 시뮬레이터의 한도에 닿아 그 뒤는 알 수 없습니다.", time.clock()),
            _ if self.is_held => "답을 기다리는 오브젝트가 있어 이 분기의 결과는 아직 알 수 없습니다.".to_owned(),
            (None, 0) => String::new(),
            (None, seconds) => {
                format!("마지막 {} 동안은 아무도 손대지 않았다고 보고 이어서 돌렸습니다.", duration(seconds))
            }
        }
    }

    /// How the traffic moved, in words.
    pub fn text(&self) -> String {
        let mut moments: Vec<_> = self.outline().iter().map(|frame| (frame.time, frame.traffic())).collect();
        moments.dedup_by(|later, earlier| later.1 == earlier.1);
        moments.iter().map(|(time, traffic)| format!("{} {traffic}", time.clock())).collect::<Vec<_>>().join(" → ")
    }
}

impl Frame {
    fn of(cluster: &Cluster) -> Self {
        let workloads = Workload::all(&cluster.store);
        let versions = workloads.iter().flat_map(|workload| serving::versions(cluster, *workload));
        let pods = versions.map(|version| version.live_pods).sum();
        Self { time: cluster.now, pods, gap: workloads.first().map(|workload| Gap::of(cluster, *workload)) }
    }

    /// The share of requests of each version that gets any, in an order that stays put.
    pub fn shares(&self) -> Vec<(&Release, f64)> {
        let serving = self.gap.iter().flat_map(|gap| &gap.serving);
        let mut shares: Vec<_> = serving.map(|version| (&version.release, version.share)).collect();
        shares.sort_by_key(|(release, _)| release.hue);
        shares
    }

    fn traffic(&self) -> String {
        let shares: Vec<_> =
            self.shares().iter().map(|(release, share)| format!("{} {}", release.short(), percent(*share))).collect();
        if shares.is_empty() { "받는 파드 없음".to_owned() } else { shares.join(", ") }
    }
}

/// Where a time lies on an axis, as a fraction.
pub fn place_between(start: Time, end: Time, time: Time) -> f64 {
    along(time.0 as f64, start.0 as f64, end.0 as f64)
}

impl Comparison {
    /// Where a time lies on the shared axis, as a fraction.
    pub fn place(&self, time: Time) -> f64 {
        place_between(self.start, self.end, time)
    }

    pub fn rows(&self) -> Vec<Row> {
        let is_fair = self.tracks.iter().all(|track| track.cut_short_at.is_none() && !track.is_held);
        let row = |label, read: fn(&Measures) -> (Option<i64>, String)| {
            let [(left, left_text), (right, right_text)] = [0, 1].map(|side| read(&self.tracks[side].measures));
            let figures = left.zip(right).filter(|(left, right)| is_fair && left != right);
            let lower = figures.map(|(left, right)| usize::from(right < left));
            Row { label, values: [left_text, right_text], lower }
        };
        vec![
            row("최대 파드 수", |run| (run.peak_pods.try_into().ok(), format!("{}개", run.peak_pods))),
            row("롤백에 걸린 시간", |run| match run.rollback_seconds {
                _ if run.rolling_back => (None, "아직 롤백 중".to_owned()),
                Some(seconds) => (Some(seconds), duration(seconds)),
                None => (None, "롤백 없음".to_owned()),
            }),
            row("두 버전이 함께 떠 있던 시간", |run| {
                (Some(run.coexist_seconds), duration(run.coexist_seconds))
            }),
            row("두 버전이 요청을 나눈 시간", |run| (Some(run.mixed_seconds), duration(run.mixed_seconds))),
            row("실패한 요청", |run| match run.requests {
                0 => (None, "요청 없음".to_owned()),
                requests => {
                    let share = percent(run.failed_requests as f64 / requests as f64);
                    (run.failed_requests.try_into().ok(), format!("{}건 ({share})", run.failed_requests))
                }
            }),
        ]
    }
}

/// Two different branches, by their index. The one that ends first is run on to the end of the other.
pub fn compare(timeline: &Timeline, pair: [usize; 2]) -> Option<Comparison> {
    Comparing::new(timeline, pair).map(Comparing::finish)
}

/// A [`compare`] that is made a step at a time, so that a page can stay responsive.
pub struct Comparing {
    start: Time,
    end: Time,
    recorders: [Recorder; 2],
}

impl Comparing {
    pub fn new(timeline: &Timeline, pair: [usize; 2]) -> Option<Self> {
        let [left, right] = pair.map(|index| timeline.branches().get(index));
        let branches = [left?, right.filter(|_| pair[0] != pair[1])?];
        let steps = branches[0].steps().iter().zip(branches[1].steps());
        let shared = steps.take_while(|(left, right)| Rc::ptr_eq(left, right) || left == right).count();
        let start = shared.checked_sub(1).map_or(Time(0), |last| branches[0].steps()[last].time);
        let ends = branches.iter().filter_map(|branch| branch.steps().last());
        let end = ends.map(|step| step.time).fold(start, Time::max);
        Some(Self { start, end, recorders: branches.map(|branch| Recorder::new(branch, shared)) })
    }

    /// Takes one step, and says whether there was one.
    pub fn advance(&mut self) -> bool {
        self.recorders.iter_mut().any(|recorder| recorder.advance(self.end))
    }

    /// Takes whatever steps are left.
    pub fn finish(mut self) -> Comparison {
        while self.advance() {}
        Comparison {
            start: self.start,
            end: self.end,
            tracks: self.recorders.map(|recorder| recorder.into_track(self.end)),
        }
    }
}

/// Watches one branch as it is replayed.
struct Recorder {
    opening: String,
    /// Until all its own steps are replayed.
    branch: Option<Branch>,
    own_end: Time,
    simulator: Simulator,
    meter: Meter,
    frames: Vec<Frame>,
    /// The state after the last step. It becomes a frame once its second is over.
    pending: Cluster,
}

impl Recorder {
    fn new(branch: &Branch, shared: usize) -> Self {
        let simulator = branch.simulator_at(shared);
        Self {
            opening: opening(branch, shared),
            branch: Some(branch.clone()),
            own_end: simulator.now(),
            meter: Meter::after(&branch.steps()[..shared], simulator.cluster()),
            frames: Vec::new(),
            pending: simulator.cluster().clone(),
            simulator,
        }
    }

    fn advance(&mut self, end: Time) -> bool {
        self.branch.take_if(|branch| branch.repeat_next(&mut self.simulator).is_none());
        if self.branch.is_some() {
            self.own_end = self.simulator.now();
        } else if self.simulator.step_until(end).is_none() {
            // The simulator's own bound on steps leads here too, should a loop keep the clock from getting there.
            return false;
        }
        self.meter.observe(self.simulator.cluster());
        if self.simulator.now() != self.pending.now {
            self.keep_frame();
        }
        self.pending = self.simulator.cluster().clone();
        true
    }

    fn keep_frame(&mut self) {
        let frame = Frame::of(&self.pending);
        if self.frames.last().is_none_or(|last| (last.pods, &last.gap) != (frame.pods, &frame.gap)) {
            self.frames.push(frame);
        }
    }

    fn into_track(mut self, end: Time) -> Track {
        self.keep_frame();
        Track {
            opening: self.opening,
            extended_seconds: self.simulator.now() - self.own_end,
            cut_short_at: Some(self.simulator.now()).filter(|reached| *reached < end),
            is_held: !self.simulator.cluster().questions().is_empty(),
            measures: self.meter.measures(self.simulator.cluster()),
            frames: self.frames,
        }
    }
}

fn opening(branch: &Branch, shared: usize) -> String {
    let actions: Vec<_> = branch.steps().iter().skip(shared).filter_map(|step| step.action()).collect();
    let command = actions.iter().find(|action| matches!(action, Action::Run(_))).or(actions.first());
    match branch.title() {
        "" => command.map_or("손대지 않음".to_owned(), |action| action.korean()),
        title => title.to_owned(),
    }
}
