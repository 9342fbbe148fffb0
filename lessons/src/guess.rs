//! What a learner says to a prediction of any form: how it is judged, kept and put in words.

use std::rc::Rc;

use crate::progress::Answer;
use crate::{Form, Grader, Happening, Prediction, Stage};

/// Room for the last bit of a float.
const SLACK: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub enum Guess {
    Choice(usize),
    Number(f64),
    /// Indexes of the happenings, which the lesson lists in the true order.
    Order(Vec<usize>),
    /// From 1.
    Line(usize),
}

impl Guess {
    /// A number as people type it: `1,200`, or `25%` with its unit.
    pub fn typed(text: &str, unit: &str) -> Option<Self> {
        let text = text.trim();
        let number: f64 = text.strip_suffix(unit).unwrap_or(text).trim().replace(',', "").parse().ok()?;
        (number.abs() < 1e15).then_some(Self::Number(number))
    }
}

impl Stage {
    /// The simulator's answer, found once. `None` only in a lesson that fails its check.
    pub fn right_guess(self: &Rc<Self>) -> Option<Guess> {
        let find = || match &self.prediction.form {
            Form::Choice => Some(Guess::Choice(self.prediction.right)),
            Form::Number(quantity) => Grader::new(self.clone()).ok()?.true_number(quantity).map(Guess::Number),
            Form::Order(happenings) => Some(Guess::Order((0..happenings.len()).collect())),
            Form::Line(line) => {
                let start = self.start().ok()?;
                let index = line.text_in(&start).lines().position(|text| text.contains(&line.has))?;
                Some(Guess::Line(index + 1))
            }
        };
        self.prediction.right_guess.get_or_init(find).clone()
    }

    /// The record of a guess. The signs keep the forms apart, since no id of a choice has one.
    pub fn answer(self: &Rc<Self>, guess: &Guess) -> Answer {
        let choice = match guess {
            Guess::Choice(index) => return Answer::to(&self.prediction, *index),
            Guess::Number(number) => format!("={number}"),
            Guess::Order(order) => order.iter().map(|index| format!(">{index}")).collect(),
            Guess::Line(number) => format!("#{number}"),
        };
        let is_right = |right: Guess| match (guess, &right, &self.prediction.form) {
            (Guess::Number(given), Guess::Number(right), Form::Number(quantity)) => {
                (given - right).abs() <= quantity.within + SLACK
            }
            _ => *guess == right,
        };
        Answer { choice, was_right: self.right_guess().map(is_right) }
    }
}

impl Answer {
    /// `None` if the question has changed so that this is no answer to it.
    pub fn guess(&self, prediction: &Prediction) -> Option<Guess> {
        match &prediction.form {
            Form::Choice => self.index_in(prediction).map(Guess::Choice),
            Form::Number(_) => Guess::typed(self.choice.strip_prefix('=')?, ""),
            Form::Order(happenings) => {
                let indexes = self.choice.strip_prefix('>')?.split('>');
                let order: Vec<usize> = indexes.map(|index| index.parse().ok()).collect::<Option<_>>()?;
                let is_whole = order.len() == happenings.len() && (0..order.len()).all(|index| order.contains(&index));
                is_whole.then_some(Guess::Order(order))
            }
            Form::Line(_) => self.choice.strip_prefix('#')?.parse().ok().map(Guess::Line),
        }
    }
}

impl Prediction {
    /// One line of Markdown.
    pub fn words(&self, guess: &Guess) -> String {
        match (guess, &self.form) {
            (Guess::Choice(index), _) => self.choices.get(*index).map(|choice| choice.say.clone()).unwrap_or_default(),
            (Guess::Number(number), Form::Number(quantity)) => format!("{number}{}", quantity.unit),
            (Guess::Order(order), Form::Order(happenings)) => {
                let said = order.iter().filter_map(|index| Some(happenings.get(*index)?.say.as_str()));
                said.collect::<Vec<_>>().join(" → ")
            }
            (Guess::Line(number), Form::Line(line)) => format!("`{}`의 {number}번째 줄", line.file),
            _ => String::new(),
        }
    }
}

/// The order in which happenings are offered. It follows from their words, so that screen and paper agree.
pub fn shuffled(happenings: &[Happening]) -> Vec<usize> {
    let hash = |text: &str| text.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619));
    let mut order: Vec<usize> = (0..happenings.len()).collect();
    order.sort_unstable_by_key(|index| (hash(&happenings[*index].say), *index));
    // Two that always stood the wrong way round would tell the answer as well.
    if order.len() > 2 && order.is_sorted() {
        order.rotate_left(1);
    }
    order
}
