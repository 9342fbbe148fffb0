//! Moving time. A long run goes in short slices, so the page stays alive and the learner can stop it.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::korean::Korean;
use sai_core::simulator::{Bound, Settling};
use sai_core::timeline::{Pace, Timeline};
use sai_lang::time::Time;

use super::{Session, Work};
use crate::dom::catch_focus;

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
    /// Until the terminal's next command no longer waits for the controllers to answer its last one.
    CaughtUp,
    /// Up to this time, whether or not the cluster is settled.
    Until(Time),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Halt {
    /// At one of the lesson's stop points, with what it says.
    Stop(String),
    Finished,
    /// The lesson's goal can no longer be met.
    DeadEnd,
    Settled,
    /// The cluster is settled, and a goal needs only more time.
    Lasting,
    /// An object holds still until the learner answers its question.
    Asking,
    /// An object holds still at a bound, and no answer helps.
    Held,
    Bound(Bound),
}

/// What the open lesson has to say about its run.
pub(crate) trait Guide {
    /// Grades a long run for one more slice, and says whether it has caught up. The rest is asked only once it has.
    fn catches_up(&self, timeline: &Timeline) -> bool;

    /// Asked after every step: why time should stop there.
    fn halt(&self, timeline: &Timeline) -> Option<Halt>;

    /// When waiting alone meets one more goal. It looks ahead, so it is asked only of a cluster at rest.
    fn waits_until(&self, timeline: &Timeline) -> Option<Time>;

    /// Whether the last step of `after` meets a goal, or answers the prediction, where `before` does not.
    fn gains(&self, before: &Timeline, after: &Timeline) -> bool;
}

#[derive(Default)]
pub(super) struct Runner {
    /// Goes up with every pause, so that a slice already scheduled knows that it is stale.
    turn: u64,
    guide: Option<Rc<dyn Guide>>,
    /// Positions at which time stopped. The time tells them from the same position on another branch.
    stops: Vec<(usize, Option<Time>)>,
    /// The lesson's last halt, and its position. While only the clock moves, the position stays and the halt with it.
    told: Option<(usize, Halt)>,
}

impl Runner {
    pub(super) fn forget_guide(&mut self) {
        self.guide = None;
    }

    /// For when the cursor has gone elsewhere, so that coming by again stops again.
    pub(super) fn forget_halt(&mut self) {
        self.told = None;
    }

    pub(super) fn forget_stops(&mut self) {
        self.stops.clear();
        self.forget_halt();
    }
}

struct Run {
    aim: Aim,
    turn: u64,
    settling: Settling,
    pace: Pace,
    /// The time that a goal is waiting for, once the cluster is settled.
    awaited: Option<Time>,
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

/// The halt for an object that holds still, and what to say of it.
fn standstill(timeline: &Timeline) -> Option<(Halt, String)> {
    let questions = timeline.cluster().questions();
    let question = questions.iter().find(|question| question.offer.is_some()).or(questions.first())?;
    let object = &question.object;
    Some(match question.offer {
        Some(_) => (
            Halt::Asking,
            format!("{object} 오브젝트가 답을 기다리고 있습니다. 시뮬레이터의 질문에 답하면 이어서 진행합니다."),
        ),
        None => (Halt::Held, format!("{object} 오브젝트가 더 진행되지 않습니다. 이유는 시뮬레이터의 안내에 있습니다.")),
    })
}

impl Halt {
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Stop(_) => "살펴볼 곳",
            Self::Finished => "목표 달성",
            Self::DeadEnd => "막다른 길",
            Self::Settled => "더 바뀔 것 없음",
            Self::Lasting => "시간이 더 필요함",
            Self::Asking => "답을 기다림",
            Self::Held => "진행할 수 없음",
            Self::Bound(Bound::Steps) => "기록 수 한도에서 멈춤",
            Self::Bound(Bound::Work) => "계산량 한도에서 멈춤",
            Self::Bound(Bound::Day { .. }) => "하루 한도에서 멈춤",
        }
    }
}

impl Run {
    fn advance(&mut self, timeline: &mut Timeline) -> Progress {
        let step = match (self.aim, self.awaited) {
            (Aim::Play, _) => timeline.step_until(self.pace.target()).inspect(|step| self.pace.note(step)),
            (Aim::Until(time), _) | (_, Some(time)) => timeline.step_until(time),
            (_, None) => timeline.step_to_settle(&mut self.settling),
        };
        match (self.aim, step) {
            (Aim::Play, None) if !timeline.simulator().is_exhausted() => Progress::Waiting,
            (Aim::Notable, None) if self.awaited.is_some() => Progress::Arrived,
            (Aim::Until(_), None) if !timeline.simulator().is_exhausted() => Progress::Arrived,
            (_, None) => Progress::NothingLeft,
            (Aim::Notable, Some(step)) if step.is_notable() => Progress::Arrived,
            (Aim::Play | Aim::Until(_), Some(step)) if !step.questions.is_empty() => Progress::Arrived,
            (Aim::CaughtUp, Some(_)) if !timeline.simulator().is_catching_up() => Progress::Arrived,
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
        untrack(|| self.peek(|timeline| guide.catches_up(timeline).then(|| question(&*guide, timeline))?))
    }

    fn guide_is_behind(self) -> bool {
        self.runner.read_value().guide.is_some() && self.ask_guide(|_, _| Some(())).is_none()
    }

    /// Goes up whenever time stops or the cursor is moved.
    pub(super) fn turn(self) -> u64 {
        self.runner.read_value().turn
    }

    /// Whether the lesson asks for what a command prints, so that it must be a step although it changes nothing.
    pub(super) fn is_goal(self, line: &str) -> bool {
        let gains = |guide: &dyn Guide, before: &Timeline| {
            let mut before = before.clone();
            for write in self.work.read_value().unsaved() {
                before.act(write);
            }
            let mut after = before.clone();
            after.act(Action::run(line));
            Some(guide.gains(&before, &after))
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

    /// Plays a new branch from the cursor, on which the learner does nothing.
    pub(crate) fn do_nothing(self) {
        if !self.is_refused() {
            self.change_branches(Work::fork);
            self.settle();
            catch_focus(".transport .play");
            self.say("아무것도 하지 않은 분기를 만들었습니다. 비교 탭에서 원래 분기와 나란히 볼 수 있습니다.");
        }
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
            self.hurrying.set(false);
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
        let (settling, pace) = (Settling::new(now), Pace::new(now));
        self.slice(Run { aim, turn, settling, pace, awaited: None, last_slice_ms: now_ms(), has_moved: false });
    }

    fn slice(self, mut run: Run) {
        if run.turn != self.runner.read_value().turn {
            return;
        }
        // Time waits for the grader, so that it passes no stop point unseen.
        if self.guide_is_behind() {
            Timeout::new(0, move || self.slice(run)).forget();
            return;
        }
        let began = now_ms();
        if run.aim == Aim::Play {
            self.keep_pace(&mut run.pace, (began - run.last_slice_ms).min(LONGEST_FRAME_MS));
        }
        run.last_slice_ms = began;
        let clock_before = self.now();
        let (budget_ms, rest_ms) = if run.aim == Aim::Play { (PLAY_SLICE_MS, FRAME_MS) } else { (RUSH_SLICE_MS, 0) };
        while now_ms() - began < budget_ms {
            let progress = run.advance(&mut self.work.write_value().timeline);
            match progress {
                Progress::Waiting => break,
                Progress::NothingLeft => {
                    // After a wait the cluster may have more to do, and after that another goal may wait.
                    let has_waited = run.awaited.take().is_some();
                    run.awaited = if has_waited { None } else { self.awaited_time() };
                    if has_waited || run.awaited.is_some() {
                        continue;
                    }
                    return self.come_to_rest(run.has_moved);
                }
                Progress::Stepped | Progress::Arrived => run.has_moved = true,
            }
            // Views are redrawn once the slice is over, however often they are told.
            self.moved(true);
            if self.stop_if_asked() || matches!(progress, Progress::Arrived) {
                self.pause();
                if self.halt.read_untracked().is_none() {
                    self.halt.set(self.peek(standstill).map(|(halt, _)| halt));
                }
                return self.announce_step();
            }
        }
        // Behind the end of a branch the clock moves without a step.
        if self.now() != clock_before {
            self.moved(true);
        }
        Timeout::new(rest_ms, move || self.slice(run)).forget();
    }

    fn now(self) -> Time {
        self.peek(|timeline| timeline.cluster().now)
    }

    fn keep_pace(self, pace: &mut Pace, elapsed_ms: f64) {
        // The learner may have acted since the last frame.
        if let Some(action) =
            self.peek(|timeline| timeline.past().last().filter(|step| step.action().is_some()).cloned())
        {
            pace.note(&action);
        }
        let quiet_until = || self.peek(Timeline::quiet_until).or_else(|| self.awaited_time());
        pace.pass(elapsed_ms / 1000.0, self.speed.get_untracked() as f64, quiet_until);
        if self.hurrying.get_untracked() != pace.is_hurrying() {
            self.hurrying.set(pace.is_hurrying());
        }
    }

    /// The later time at which a settled cluster will meet one more goal.
    fn awaited_time(self) -> Option<Time> {
        let is_at_rest =
            self.peek(|timeline| timeline.simulator().is_settled() && !timeline.simulator().is_exhausted());
        self.ask_guide(|guide, timeline| is_at_rest.then(|| guide.waits_until(timeline))?)
            .filter(|time| *time > self.now())
    }

    /// Asks the lesson about the step just taken.
    pub(super) fn stop_if_asked(self) -> bool {
        let Some(halt) = self.ask_guide(|guide, timeline| guide.halt(timeline)) else { return false };
        let position = self.peek(Timeline::position);
        let here = (position, halt.clone());
        if self.runner.write_value().told.replace(here.clone()) == Some(here) {
            return false;
        }
        self.pause();
        self.mark_stop(position);
        self.halt.set(Some(halt));
        true
    }

    fn come_to_rest(self, has_moved: bool) {
        self.pause();
        let bound = self.peek(|timeline| timeline.simulator().bound_met());
        let bound = bound.map(|bound| (Halt::Bound(bound.clone()), bound.korean()));
        let lasting = || {
            let time = self.awaited_time()?.clock();
            Some((Halt::Lasting, format!("목표를 이루려면 {time} 시점까지 시간이 흘러야 합니다. ‘끝까지’를 누르세요.")))
        };
        let (halt, words) = bound.or_else(|| self.peek(standstill)).or_else(lasting).unwrap_or_else(|| {
            let advice = if self.previewing.get_untracked() {
                "미리 보기의 끝입니다."
            } else if self.peek(|timeline| timeline.simulator().upcoming().any(|wakeup| wakeup.scheduled.is_some())) {
                "일정의 다음 차례는 기다리지 않습니다. 재생하거나 일정 그림에서 시간을 보내세요."
            } else {
                "파일을 적용하거나 명령을 실행해 보세요."
            };
            (Halt::Settled, format!("더 바뀔 것이 없습니다. {advice}"))
        });
        if !has_moved || halt != Halt::Settled {
            self.say(words);
        }
        self.halt.set(Some(halt));
        self.announce_step();
    }
}
