//! Plays what a prediction asks about, and finds the answers that the lesson leaves to the simulator.

use sai_core::timeline::Timeline;

use super::Grader;
use super::attempt::Attempt;
use crate::lesson::{FaultyLine, Quantity};
use crate::{Mistake, Stage};

impl Grader {
    /// The run that a prediction asks about, with its cursor at the stage's start, and the position at which it shows
    /// the answer.
    pub fn predicted_run(&self) -> Result<(Timeline, Option<usize>), Mistake> {
        let mut run = self.play_predicted()?;
        let moment = run.answer_moment();
        run.timeline.seek(self.setup_steps());
        Ok((run.timeline, moment))
    }

    pub(crate) fn true_number(&self, quantity: &Quantity) -> Option<f64> {
        let mut run = self.play_predicted().ok()?;
        let (moment, mut number) = (run.answer_moment()?, None);
        run.at(moment).look(&mut |facts| number = quantity.is.number(facts).ok());
        number
    }

    /// The text in which a line is to be picked: the file as the stage begins.
    pub fn text_of(&self, line: &FaultyLine) -> String {
        line.text_in(&self.judge.start).to_owned()
    }

    fn play_predicted(&self) -> Result<Attempt, Mistake> {
        let stage: &Stage = &self.judge.stage;
        let moves = stage.prediction.steps.as_ref().unwrap_or(&stage.solution.moves);
        Attempt::new(self.clone()).then(moves).map_err(|stumble| stage.stumbled(stumble))
    }
}

impl Attempt {
    /// The position at which this run, which is the one that the prediction asks about, shows the answer.
    pub fn answer_moment(&mut self) -> Option<usize> {
        let mark = self.mark()?;
        let prediction = &self.grader.judge.stage.prediction;
        match (&prediction.when, &prediction.steps) {
            (Some(_), _) => mark.shown_at,
            (None, Some(_)) => Some(self.timeline.position()),
            (None, None) => mark.finished_at,
        }
    }
}
