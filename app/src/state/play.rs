//! Moving time. A long run goes in short slices, so the page stays alive and the learner can stop it.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::settle::Settling;
use sai_core::time::Time;
use sai_core::timeline::Timeline;

use super::Session;

/// How long one slice may keep the page busy while it is being watched, and while it is only awaited.
const PLAY_SLICE_MS: f64 = 8.0;
const RUSH_SLICE_MS: f64 = 40.0;
const FRAME_MS: u32 = 16;
/// A tab that was asleep does not catch up.
const LONGEST_FRAME_MS: f64 = 250.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// On and on, at the chosen speed.
    Play,
    Notable,
    Settled,
    /// Until the waiting command returns.
    Returned,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Halt {
    /// At one of the lesson's stop points, with its label.
    Stop(String),
    Settled,
    /// At one of the simulator's bounds.
    Bound,
}

/// What the open lesson has to say about its run.
pub(crate) trait Guide {
    /// Asked after every step: why time should stop there.
    fn halt(&self, timeline: &Timeline) -> Option<Halt>;

    /// Whether the last step of `after` meets a goal that `before` does not.
    fn gains(&self, before: &Timeline, after: &Timeline) -> bool;
}

#[derive(Default)]
pub(super) struct Runner {
    /// Goes up with every pause, so that a slice already scheduled knows that it is stale.
    turn: u64,
    guide: Option<Rc<dyn Guide>>,
    /// Positions at which time stopped. The time tells them from the same position on another branch.
    stops: Vec<(usize, Option<Time>)>,
}

impl Runner {
    pub(super) fn forget_guide(&mut self) {
        self.guide = None;
    }

    pub(super) fn forget_stops(&mut self) {
        self.stops.clear();
    }
}

struct Run {
    aim: Aim,
    turn: u64,
    settling: Settling,
    /// For play: the simulated time to reach, with its fraction of a second.
    target_seconds: f64,
    last_slice_ms: f64,
    has_moved: bool,
}

enum Progress {
    Stepped,
    /// Play has caught up with the wall clock.
    Waiting,
    Arrived,
    NothingLeft,
}

fn now_ms() -> f64 {
    window().performance().map_or_else(js_sys::Date::now, |clock| clock.now())
}

fn stop_at(timeline: &Timeline, position: usize) -> (usize, Option<Time>) {
    (position, position.checked_sub(1).and_then(|last| timeline.steps().get(last)).map(|step| step.time))
}

impl Run {
    fn advance(&mut self, timeline: &mut Timeline) -> Progress {
        let step = match self.aim {
            Aim::Play => timeline.step_until(Time(self.target_seconds as i64)),
            _ => timeline.step_to_settle(&mut self.settling),
        };
        match (self.aim, step) {
            (Aim::Play, None) if !timeline.simulator().is_exhausted() => Progress::Waiting,
            (_, None) => Progress::NothingLeft,
            (Aim::Notable, Some(step)) if step.is_notable() => Progress::Arrived,
            (Aim::Returned, Some(_)) if !timeline.simulator().is_waiting() => Progress::Arrived,
            (_, Some(_)) => Progress::Stepped,
        }
    }
}

impl Session {
    /// It lasts until other work is opened.
    pub(crate) fn follow(self, guide: impl Guide + 'static) {
        self.runner.write_value().guide = Some(Rc::new(guide));
    }

    fn ask_guide<T>(self, question: impl FnOnce(&dyn Guide, &Timeline) -> Option<T>) -> Option<T> {
        let guide = self.runner.read_value().guide.clone()?;
        untrack(|| self.peek(|timeline| question(&*guide, timeline)))
    }

    /// Whether the lesson asks for what a command prints, so that it must be a step although it changes nothing.
    pub(super) fn is_goal(self, line: &str) -> bool {
        let gains = |guide: &dyn Guide, before: &Timeline| {
            let mut after = before.clone();
            for action in self.work.read_value().unsaved().into_iter().chain([Action::run(line)]) {
                after.act(action);
            }
            Some(guide.gains(before, &after))
        };
        !self.previewing.get_untracked() && self.ask_guide(gains) == Some(true)
    }

    /// Makes a position one that [`Self::back_to_stop`] can return to.
    pub(crate) fn mark_stop(self, position: usize) {
        let stop = self.peek(|timeline| stop_at(timeline, position));
        self.runner.write_value().stops.push(stop);
        self.changed.notify();
    }

    /// The last place before the cursor at which time stopped.
    pub(crate) fn last_stop(self) -> Option<usize> {
        self.read(|timeline| {
            let runner = self.runner.read_value();
            let passed = runner.stops.iter().filter(|stop| stop.0 < timeline.position());
            passed.filter(|stop| **stop == stop_at(timeline, stop.0)).map(|stop| stop.0).max()
        })
    }

    pub(crate) fn back_to_stop(self) {
        if let Some(position) = untrack(|| self.last_stop()) {
            self.seek(position);
        }
    }

    pub(crate) fn step_back(self) {
        self.seek(self.peek(Timeline::position).saturating_sub(1));
    }

    pub(crate) fn step_once(self) {
        if self.is_held() {
            return;
        }
        self.pause();
        if self.work.write_value().timeline.step().is_none() {
            return self.come_to_rest(false);
        }
        self.moved(false);
        self.stop_if_asked();
        self.announce_step();
    }

    pub(crate) fn next_change(self) {
        self.run_to(Aim::Notable);
    }

    pub(crate) fn settle(self) {
        self.run_to(Aim::Settled);
    }

    pub(crate) fn play(self) {
        self.run_to(Aim::Play);
    }

    pub(crate) fn toggle_play(self) {
        if self.aim.get_untracked().is_some() {
            self.pause();
            self.announce_step();
        } else {
            self.play();
        }
    }

    pub(crate) fn pause(self) {
        self.runner.write_value().turn += 1;
        if self.aim.get_untracked().is_some() {
            self.aim.set(None);
            self.playing.set(false);
        }
    }

    pub(crate) fn run_to(self, aim: Aim) {
        if self.is_held() {
            return;
        }
        self.pause();
        self.aim.set(Some(aim));
        self.playing.set(aim == Aim::Play);
        self.question.set(None);
        let (turn, now) = (self.runner.read_value().turn, self.peek(|timeline| timeline.cluster().now));
        let (settling, target_seconds) = (Settling::new(now), now.0 as f64);
        self.slice(Run { aim, turn, settling, target_seconds, last_slice_ms: now_ms(), has_moved: false });
    }

    fn slice(self, mut run: Run) {
        if run.turn != self.runner.read_value().turn {
            return;
        }
        let began = now_ms();
        let elapsed_ms = (began - run.last_slice_ms).min(LONGEST_FRAME_MS);
        run.target_seconds += elapsed_ms / 1000.0 * self.speed.get_untracked() as f64;
        run.last_slice_ms = began;
        let (budget_ms, rest_ms) = if run.aim == Aim::Play { (PLAY_SLICE_MS, FRAME_MS) } else { (RUSH_SLICE_MS, 0) };
        while now_ms() - began < budget_ms {
            let progress = run.advance(&mut self.work.write_value().timeline);
            match progress {
                Progress::Waiting => break,
                Progress::NothingLeft => return self.come_to_rest(run.has_moved),
                Progress::Stepped | Progress::Arrived => run.has_moved = true,
            }
            // Views are redrawn once the slice is over, however often they are told.
            self.moved(true);
            if self.stop_if_asked() || matches!(progress, Progress::Arrived) {
                self.pause();
                return self.announce_step();
            }
        }
        Timeout::new(rest_ms, move || self.slice(run)).forget();
    }

    /// Asks the lesson about the step just taken.
    pub(super) fn stop_if_asked(self) -> bool {
        let Some(halt) = self.ask_guide(|guide, timeline| guide.halt(timeline)) else { return false };
        self.pause();
        self.mark_stop(self.peek(Timeline::position));
        self.halt.set(Some(halt));
        true
    }

    fn come_to_rest(self, has_moved: bool) {
        self.pause();
        self.announce_step();
        let (is_exhausted, is_settled) =
            self.peek(|timeline| (timeline.simulator().is_exhausted(), timeline.simulator().is_settled()));
        self.halt.set(Some(if is_settled && !is_exhausted { Halt::Settled } else { Halt::Bound }));
        if is_exhausted {
            self.say("한 번의 실행에 담을 수 있는 기록이 다 찼습니다. 되감아서 새 분기를 만들거나 새로 시작하세요.");
        } else if !is_settled {
            self.say(
                "시뮬레이터 시계로 하루가 지나도 변화가 끝나지 않아 멈췄습니다. 타임라인에서 반복되는 일을 찾아보세요.",
            );
        } else if !has_moved {
            self.say("더 바뀔 것이 없습니다. 파일을 적용하거나 명령을 실행해 보세요.");
        }
    }
}
