//! Plays one value of a stage's slider on a copy of its start.

use sai_core::timeline::Timeline;
use sai_lang::expr::{Scope, Value};

use super::Grader;
use super::facts::Facts;
use crate::Mistake;
use crate::lesson::dial::{Dial, Gauge, Notch, VARIABLE};
use crate::play::Player;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub measured: f64,
    pub truth: f64,
}

struct AtNotch<'a> {
    facts: Facts<'a>,
    notch: &'a Notch,
}

impl Scope for AtNotch<'_> {
    fn variable(&self, name: &str) -> Option<Value> {
        if name == VARIABLE { Some(Value::from(&self.notch.value)) } else { self.facts.variable(name) }
    }
}

impl Grader {
    pub fn reading(&self, dial: &Dial, notch: &Notch) -> Result<Reading, Mistake> {
        self.turn(dial, notch).map(|(reading, _)| reading)
    }

    /// The reading, and the run that it was taken from.
    pub(crate) fn turn(&self, dial: &Dial, notch: &Notch) -> Result<(Reading, Timeline), Mistake> {
        let stage = &self.judge.stage;
        let mistake = |item: &str, why: &str| stage.mistake(item, format!("값이 {}일 때: {why}", notch.value));
        let mut timeline = self.judge.start.clone();
        let reading = {
            let mut unwatched = |_: &Timeline| {};
            let mut player = Player::new(&mut timeline, &mut unwatched);
            player.play(&notch.moves).map_err(|stumble| mistake(&stumble.item, &stumble.why.replace('\n', " ")))?;
            let scope = AtNotch { facts: player.facts(), notch };
            let read = |gauge: &Gauge| gauge.is.number(&scope).map_err(|why| mistake(&gauge.is.item, &why));
            Reading { measured: read(&dial.measured)?, truth: read(&dial.truth)? }
        };
        Ok((reading, timeline))
    }
}
