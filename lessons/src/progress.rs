//! What a learner has done in each stage. It is saved, exported and read by the teacher.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Prediction;

/// One learner's record of one stage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StageProgress {
    /// The first answer is final.
    pub prediction: Option<Answer>,
    pub hints_used: usize,
    pub solution_viewed: bool,
    pub finished_run: Option<FinishedRun>,
}

/// The answer given to a prediction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The id of the choice, or another form's guess as [`Stage::answer`](crate::Stage::answer) writes it.
    pub choice: String,
    /// Whether it was right at the time. Format 1 did not keep that for a teacher's pack.
    #[serde(rename = "right")]
    pub was_right: Option<bool>,
}

/// The run in which every goal of a stage held. Replaying it proves the stage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinishedRun {
    /// That of the stage.
    pub edition: u64,
    /// Milliseconds since 1970. Format 1 did not keep it.
    #[serde(rename = "at")]
    pub at_ms: Option<u64>,
    pub scenario: String,
}

/// The records of all stages that a learner has touched, by [`stage_key`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Progress {
    pub stages: BTreeMap<String, StageProgress>,
}

/// The permanent name of a stage. Lessons of a teacher's pack have ids of the form `pack.lesson`.
pub fn stage_key(lesson_id: &str, stage_id: &str) -> String {
    format!("{lesson_id}/{stage_id}")
}

impl Answer {
    pub fn to(prediction: &Prediction, index: usize) -> Self {
        Self { choice: prediction.choices[index].id.clone(), was_right: Some(index == prediction.right) }
    }

    /// Its place among today's choices, unless it has been taken out.
    pub fn index_in(&self, prediction: &Prediction) -> Option<usize> {
        prediction.choices.iter().position(|choice| choice.id == self.choice)
    }

    /// By today's lesson while that has the choice, and otherwise by the record.
    pub fn is_right(&self, prediction: &Prediction) -> Option<bool> {
        self.index_in(prediction).map(|index| index == prediction.right).or(self.was_right)
    }
}

impl FinishedRun {
    /// Of two runs the later is the one that today's stage is likelier to accept.
    fn recency(&self) -> (u64, Option<u64>) {
        (self.edition, self.at_ms)
    }
}

impl StageProgress {
    /// Takes the place of an earlier completion, which a changed stage may no longer accept.
    pub fn finish(&mut self, edition: u64, scenario: String, now_ms: u64) {
        let earlier = self.finished_run.as_ref();
        if earlier.is_none_or(|run| run.edition != edition || run.scenario != scenario) {
            // A clock that is behind must not let the earlier run win a merge.
            let at_ms = earlier.and_then(|run| run.at_ms).map_or(now_ms, |then| now_ms.max(then.saturating_add(1)));
            self.finished_run = Some(FinishedRun { edition, at_ms: Some(at_ms), scenario });
        }
    }

    fn merge(&mut self, other: &StageProgress) {
        if self.prediction.is_none() {
            self.prediction.clone_from(&other.prediction);
        }
        self.hints_used = self.hints_used.max(other.hints_used);
        self.solution_viewed |= other.solution_viewed;
        if self.finished_run.as_ref().map(FinishedRun::recency) < other.finished_run.as_ref().map(FinishedRun::recency)
        {
            self.finished_run.clone_from(&other.finished_run);
        }
    }

    fn choice(&self) -> Option<&str> {
        self.prediction.as_ref().map(|answer| answer.choice.as_str())
    }

    fn covers(&self, earlier: &StageProgress) -> bool {
        let covers_run = match (&self.finished_run, &earlier.finished_run) {
            (_, None) => true,
            (None, Some(_)) => false,
            // Without a time, only its text tells one run from another.
            (Some(ours), Some(theirs)) if ours.at_ms.is_none() => ours == theirs,
            (Some(ours), Some(theirs)) => ours.recency() >= theirs.recency(),
        };
        covers_run
            && earlier.choice().is_none_or(|choice| self.choice() == Some(choice))
            && self.hints_used >= earlier.hints_used
            && self.solution_viewed >= earlier.solution_viewed
    }
}

impl Progress {
    pub fn finished_count(&self) -> usize {
        self.stages.values().filter(|stage| stage.finished_run.is_some()).count()
    }

    /// Adds what another tab or an imported file knows. This one's answers stay, and so does the later completion.
    pub fn merge(&mut self, other: &Progress) {
        for (key, theirs) in &other.stages {
            self.stages.entry(key.clone()).or_default().merge(theirs);
        }
    }

    /// Whether this could have grown out of `earlier`.
    pub fn covers(&self, earlier: &Progress) -> bool {
        earlier.stages.iter().all(|(key, theirs)| self.stages.get(key).is_some_and(|ours| ours.covers(theirs)))
    }

    /// Whether the two gave different first answers to one question, as one person's record cannot.
    pub fn contradicts(&self, other: &Progress) -> bool {
        self.stages.iter().any(|(key, ours)| {
            let theirs = other.stages.get(key).and_then(StageProgress::choice);
            ours.choice().zip(theirs).is_some_and(|(ours, theirs)| ours != theirs)
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn progress(value: Value) -> Progress {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn merging_loses_nothing_and_keeps_the_first_answer() {
        let run = json!({"edition": 1, "scenario": "r"});
        let mut ours = progress(json!({"a/x": {"prediction": {"choice": "b"}, "hintsUsed": 2}}));
        let theirs =
            progress(json!({"a/x": {"prediction": {"choice": "a"}, "finishedRun": run}, "b/y": {"finishedRun": run}}));
        assert!(ours.contradicts(&theirs));
        ours.merge(&theirs);
        let both = json!({
            "a/x": {"prediction": {"choice": "b"}, "hintsUsed": 2, "finishedRun": run},
            "b/y": {"finishedRun": run},
        });
        assert_eq!((ours.finished_count(), ours), (2, progress(both)));
    }

    #[test]
    fn a_redone_stage_wins_over_the_earlier_completion_whatever_the_clock_says() {
        let mut first = StageProgress::default();
        first.finish(1, "on the old set-up".into(), 5_000);
        let mut redone = first.clone();
        redone.finish(1, "on the old set-up".into(), 6_000);
        assert_eq!(redone, first);
        redone.finish(1, "on the new set-up".into(), 1_000);
        for (mut ours, theirs) in [(first.clone(), &redone), (redone.clone(), &first)] {
            ours.merge(theirs);
            assert_eq!(ours, redone);
        }
        assert!(redone.covers(&first) && !first.covers(&redone));
    }
}
