//! One way of going about a stage, played under a grader.

use std::rc::Rc;

use sai_core::simulator::Settling;
use sai_core::timeline::Timeline;
use sai_lang::effort;

use super::facts::Facts;
use super::{Grader, Mark, PATIENCE_SECONDS, Report};
use crate::lesson::moves::{Move, MoveKind};
use crate::lesson::stage::Way;
use crate::play::{Player, Stumble};

#[derive(Clone)]
pub(crate) struct Attempt {
    pub timeline: Timeline,
    pub grader: Grader,
}

impl Attempt {
    pub fn new(grader: Grader) -> Self {
        Self { timeline: grader.judge.start.clone(), grader }
    }

    /// A copy that goes on from the cursor, leaving behind whatever was played after it.
    pub fn then(&self, moves: &[Move]) -> Result<Self, Stumble> {
        let mut next = self.forked();
        next.play(moves)?;
        Ok(next)
    }

    /// The same for moves that were written for another place: one that fails here is passed over.
    pub fn then_try(&self, moves: &[Move]) -> Self {
        let mut next = self.forked();
        for one in moves {
            if next.is_over() {
                break;
            }
            match one.kind {
                MoveKind::Settle => next.come_to_rest(),
                _ => drop(next.play(std::slice::from_ref(one))),
            }
        }
        next
    }

    /// The run once nothing more changes, or after a quarter of an hour.
    pub fn at_rest(mut self) -> Self {
        self.come_to_rest();
        self
    }

    /// Whether the solution or an alternative finishes the stage from here, taken up at any of its moves.
    ///
    /// An alternative that has a goal excused does not count, since nothing would lead a learner to it.
    pub fn can_finish(&self) -> bool {
        let stage = &self.grader.judge.stage;
        let finish = |moves: &[Move]| self.then_try(moves).at_rest().mark().filter(|mark| mark.finished_at.is_some());
        let mut alternatives = stage.alternatives.iter().flat_map(rests);
        rests(&stage.solution).chain([&[][..]]).any(|moves| finish(moves).is_some())
            || alternatives.any(|moves| finish(moves).is_some_and(|mark| mark.excused.is_empty()))
    }

    pub fn at(&self, position: usize) -> Self {
        let mut earlier = self.copy();
        earlier.timeline.seek(position);
        earlier
    }

    pub fn mark(&mut self) -> Option<Mark> {
        self.grader.mark(&self.timeline).cloned()
    }

    pub fn is_finished(&mut self) -> bool {
        self.grader.mark(&self.timeline).is_some_and(|mark| mark.finished_at.is_some())
    }

    /// The run at the first step, up to the cursor, at which it was at a dead end.
    pub fn first_dead_end(&mut self) -> Option<Self> {
        self.grader.mark(&self.timeline)?;
        let mut marks = std::iter::once(&self.grader.start)
            .chain(self.grader.marks.up_to(self.timeline.position()).map(|(_, mark)| mark));
        let since = marks.find_map(|mark| mark.stranded.as_ref())?.since;
        Some(self.at(since))
    }

    /// What the learner is told of a dead end or a broken rule. Unlike a report, it plays no trial.
    pub fn obstacle(&mut self) -> Option<String> {
        let mark = self.mark()?;
        let mut told = mark.stranded.as_ref().map(|stranded| stranded.say.to_string());
        let judge = &self.grader.judge;
        mark.with_facts(judge, self.timeline.simulator(), &mut |facts| {
            told = told.take().or_else(|| mark.broken_rules(judge, facts).pop()?.seen);
        });
        told
    }

    /// Where the lesson declares the dead end at the cursor.
    pub fn declared_dead_end(&mut self) -> Option<Rc<str>> {
        self.mark()?.stranded?.declared_at
    }

    pub fn report(&mut self) -> Report {
        self.grader.report(&self.timeline)
    }

    pub fn look(&mut self, look: &mut dyn FnMut(&Facts)) {
        if let Some(mark) = self.mark() {
            mark.with_facts(&self.grader.judge, self.timeline.simulator(), look);
        }
    }

    fn copy(&self) -> Self {
        let stage = &self.grader.judge.stage;
        effort::count(self.timeline.steps().len() * (1 + (stage.goals.len() + stage.stops.len()) / 4));
        self.clone()
    }

    fn forked(&self) -> Self {
        let mut next = self.copy();
        next.timeline.fork();
        next
    }

    fn play(&mut self, moves: &[Move]) -> Result<(), Stumble> {
        let grader = &mut self.grader;
        Player::new(&mut self.timeline, &mut |timeline| drop(grader.follow(timeline))).play(moves)
    }

    fn come_to_rest(&mut self) {
        let began = self.timeline.cluster().now;
        let mut settling = Settling::new(began);
        while !self.is_over()
            && self.timeline.cluster().now < began + PATIENCE_SECONDS
            && self.timeline.step_to_settle(&mut settling).is_some()
        {}
    }

    /// Whether nothing that is played from here can change the outcome.
    fn is_over(&mut self) -> bool {
        let is_decided = |mark: &Mark| {
            mark.finished_at.is_some() || mark.stranded.as_ref().is_some_and(|stranded| stranded.declared_at.is_none())
        };
        effort::is_spent() || self.grader.mark(&self.timeline).is_none_or(is_decided)
    }
}

/// What is left of a way from each of its moves on.
fn rests(way: &Way) -> impl Iterator<Item = &[Move]> {
    let starts = (0..way.moves.len()).filter(|start| !matches!(way.moves[*start].kind, MoveKind::Settle));
    starts.map(|start| &way.moves[start..]).take_while(|_| !effort::is_spent())
}
