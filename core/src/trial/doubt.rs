//! What keeps a trial from being a verdict.

use crate::simulator::{Bound, Simulator};

/// The texts are in Korean.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// An object holds still and asks, and a trial has nobody to answer.
    Question(String),
    /// The simulator guessed. What the trial's own world says is no guess.
    Guess(String),
    Bound(Bound),
}

impl Doubt {
    pub fn of(simulator: &Simulator) -> Option<Doubt> {
        let cluster = simulator.cluster();
        let question = cluster.questions().first().map(|question| Doubt::Question(question.text.clone()));
        let guess = cluster.assumptions().find(|assumption| assumption.is_guess());
        question
            .or(guess.map(|guess| Doubt::Guess(guess.text.clone())))
            .or(simulator.exhausted_bound().map(Doubt::Bound))
    }
}
