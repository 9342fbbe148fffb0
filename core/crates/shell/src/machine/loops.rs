//! `for`, `while` and `until`, and telling the loops that are not expected to end.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::task::Frame;
use super::variables::Variables;
use super::{Shell, Status, certain};
use crate::syntax::{List, While};
use crate::{Data, limits};

/// From this round on, a `while` loop whose round changed nothing counts as endless. Few that end get this far.
const WATCHED_ROUND: usize = 20;

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    kind: Kind,
    phase: Phase,
    /// That of its body's last round.
    status: i64,
    was_repeating: bool,
}

#[derive(Clone, Debug)]
enum Kind {
    For { name: String, items: Rc<[Data]>, next: usize, body: List },
    While(Rc<While>, Watch),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    BeforeRound,
    AfterCondition,
    AfterBody,
    /// It has let time pass, and now tests its condition.
    Rested,
}

/// How things stood when the last round began.
#[derive(Clone, Debug, Default)]
struct Watch {
    rounds: usize,
    clock: i64,
    outside_looks: usize,
    state: Option<State>,
    is_endless: bool,
    looks_outside: bool,
}

/// What a round may change or depend on.
#[derive(Clone, Debug, PartialEq)]
struct State {
    variables: Variables,
    arguments: usize,
    files: BTreeMap<String, Rc<Data>>,
    fresh_values: usize,
    input_read: usize,
}

impl Loop {
    pub fn continued(mut self: Box<Loop>) -> Box<Loop> {
        self.phase = Phase::AfterBody;
        self
    }

    pub fn repeats_looking_outside(&self) -> bool {
        matches!(&self.kind, Kind::While(_, watch) if watch.is_endless && watch.looks_outside)
    }
}

impl Shell<'_> {
    pub(super) fn begin_for(&mut self, name: &str, items: Vec<Data>, body: &List) -> Status {
        self.begin_loop(Kind::For { name: name.to_owned(), items: items.into(), next: 0, body: body.clone() })
    }

    pub(super) fn begin_while(&mut self, shape: &Rc<While>) -> Status {
        self.begin_loop(Kind::While(shape.clone(), Watch::default()))
    }

    fn begin_loop(&mut self, kind: Kind) -> Status {
        let state = Loop { kind, phase: Phase::BeforeRound, status: 0, was_repeating: self.local.is_repeating };
        self.then(Frame::Loop(Box::new(state)))?;
        self.local.loops += 1;
        Ok(self.local.last_status)
    }

    pub(super) fn leave_loop(&mut self, state: &Loop) {
        self.local.loops = self.local.loops.saturating_sub(1);
        self.local.is_repeating = state.was_repeating;
    }

    /// The loop's frame is on the stack whenever anything can fail, so that a jump leaves the loop properly.
    pub(super) fn go_round(&mut self, mut state: Box<Loop>) -> Status {
        let (status, phase) = (self.local.last_status, state.phase);
        if phase == Phase::AfterBody {
            state.status = status;
        }
        let mut item = None;
        let (next_phase, next) = match (&mut state.kind, phase) {
            (Kind::For { name, items, next, body }, _) if *next < items.len() => {
                self.local.variables.set(name, items[*next].clone());
                item = Some(items[*next].clone());
                *next += 1;
                (Phase::AfterBody, Frame::list(body))
            }
            (Kind::While(shape, _), Phase::AfterCondition) if (status == 0) != shape.until => {
                (Phase::AfterBody, Frame::list(&shape.body))
            }
            (Kind::For { .. }, _) | (_, Phase::AfterCondition) => {
                self.leave_loop(&state);
                return Ok(state.status);
            }
            (Kind::While(shape, watch), _) => match (&shape.step, phase) {
                (Some(step), Phase::AfterBody) => (Phase::BeforeRound, Frame::list(step)),
                (_, Phase::Rested) => (Phase::AfterCondition, Frame::list(&shape.condition)),
                _ => match self.rest_before_round(shape, watch, state.was_repeating) {
                    Some(rest) => (Phase::Rested, rest),
                    None => (Phase::AfterCondition, Frame::list(&shape.condition)),
                },
            },
        };
        state.phase = next_phase;
        self.stack.push(Frame::Loop(state));
        item.as_ref().map(certain).transpose()?;
        self.count_commands(1)?;
        if matches!(next_phase, Phase::AfterCondition | Phase::BeforeRound) {
            self.begin_testing()?;
        }
        self.then(next)
    }

    /// An endless loop that takes no time would keep the clock from moving, so each of its rounds takes a second. One
    /// that feeds a pipe ends with its reader.
    fn rest_before_round(&mut self, shape: &While, watch: &mut Watch, was_repeating: bool) -> Option<Frame> {
        let outside_looks = self.system.host_events + self.run.files.shared_looks();
        let state = (watch.rounds + 1 >= WATCHED_ROUND).then(|| State {
            variables: self.local.variables.clone(),
            arguments: self.local.arguments.len(),
            files: self.run.files.contents().clone(),
            fresh_values: self.system.fresh_values,
            input_read: self.input_read(),
        });
        let is_unchanged = state.is_some() && state == watch.state;
        let may_be_left = self.local.options.exit_on_error || !self.local.functions.is_empty();
        let took_time = self.system.clock > watch.clock;
        *watch = Watch {
            is_endless: watch.rounds > 0 && (is_unchanged || shape.has_no_way_out && !may_be_left),
            looks_outside: outside_looks != watch.outside_looks,
            rounds: watch.rounds + 1,
            clock: self.system.clock,
            outside_looks,
            state,
        };
        self.local.is_repeating = was_repeating || watch.is_endless;
        let is_private = !watch.looks_outside && !self.system.is_interactive();
        let feeds_pipe = self.local.streams.has_pipe_out();
        if !watch.is_endless || feeds_pipe && !watch.looks_outside {
            return None;
        }
        if is_private && self.system.all_commands > limits::SHELL_FOLLOWED_COMMANDS {
            return Some(Frame::Sleep(None));
        }
        (!took_time).then(|| {
            watch.clock += 1000;
            Frame::Sleep(Some(watch.clock))
        })
    }
}
