//! What a learner has done in each stage. It is saved, exported and read by the teacher.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

/// One learner's record of one stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StageProgress {
    /// The choice picked, counted from 0. The first answer is final.
    pub prediction: Option<usize>,
    pub hints_used: usize,
    pub solution_viewed: bool,
    /// The run as a scenario, up to the moment at which every goal held. Replaying it proves the stage.
    pub finished_run: Option<String>,
}

/// The records of all stages that a learner has touched, by [`stage_key`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub stages: BTreeMap<String, StageProgress>,
}

/// The permanent name of a stage. Lessons of a teacher's pack have ids of the form `pack.lesson`.
pub fn stage_key(lesson_id: &str, stage_id: &str) -> String {
    format!("{lesson_id}/{stage_id}")
}

impl Progress {
    /// How many stages of a lesson are finished.
    pub fn finished_stages(&self, lesson_id: &str) -> usize {
        let prefix = stage_key(lesson_id, "");
        self.stages.iter().filter(|(key, stage)| key.starts_with(&prefix) && stage.finished_run.is_some()).count()
    }

    /// Adds what another tab or an imported file knows. Where both have an answer, this one's stays.
    pub fn merge(&mut self, other: &Progress) {
        for (key, theirs) in &other.stages {
            let ours = self.stages.entry(key.clone()).or_default();
            ours.prediction = ours.prediction.or(theirs.prediction);
            ours.hints_used = ours.hints_used.max(theirs.hints_used);
            ours.solution_viewed |= theirs.solution_viewed;
            if ours.finished_run.is_none() {
                ours.finished_run.clone_from(&theirs.finished_run);
            }
        }
    }

    pub fn to_json(&self) -> Value {
        Value::Object(self.stages.iter().map(|(key, stage)| (key.clone(), stage.to_json())).collect())
    }

    /// `None` when the value is not what [`Progress::to_json`] writes.
    pub fn from_json(value: &Value) -> Option<Progress> {
        let stages =
            value.as_object()?.iter().map(|(key, stage)| Some((key.clone(), StageProgress::from_json(stage)?)));
        Some(Progress { stages: stages.collect::<Option<_>>()? })
    }
}

impl StageProgress {
    fn to_json(&self) -> Value {
        let mut fields = Map::new();
        fields.insert("prediction".into(), self.prediction.into());
        fields.insert("hintsUsed".into(), self.hints_used.into());
        fields.insert("solutionViewed".into(), self.solution_viewed.into());
        fields.insert("finishedRun".into(), self.finished_run.clone().into());
        Value::Object(fields)
    }

    fn from_json(value: &Value) -> Option<StageProgress> {
        let fields = value.as_object()?;
        let count = |value: &Value| usize::try_from(value.as_u64()?).ok();
        Some(StageProgress {
            prediction: optional(fields, "prediction", count)?,
            hints_used: optional(fields, "hintsUsed", count)?.unwrap_or(0),
            solution_viewed: optional(fields, "solutionViewed", Value::as_bool)?.unwrap_or(false),
            finished_run: optional(fields, "finishedRun", |run| run.as_str().map(str::to_owned))?,
        })
    }
}

/// `Some(None)` for an absent field, `None` for one of the wrong type.
fn optional<T>(fields: &Map<String, Value>, key: &str, read: impl Fn(&Value) -> Option<T>) -> Option<Option<T>> {
    match fields.get(key) {
        None | Some(Value::Null) => Some(None),
        Some(value) => read(value).map(Some),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn progress(value: Value) -> Progress {
        Progress::from_json(&value).unwrap()
    }

    #[test]
    fn survives_json_and_refuses_other_shapes() {
        let saved =
            progress(json!({"a/x": {"prediction": 0, "hintsUsed": 2, "solutionViewed": true, "finishedRun": "r"}}));
        assert_eq!(saved.stages["a/x"].hints_used, 2);
        assert_eq!(progress(saved.to_json()), saved);
        assert_eq!(Progress::from_json(&json!({"a/x": {"hintsUsed": -1}})), None);
        assert_eq!(Progress::from_json(&json!([])), None);
    }

    #[test]
    fn merging_loses_nothing_and_keeps_the_first_answer() {
        let mut ours = progress(json!({"a/x": {"prediction": 1, "hintsUsed": 2}}));
        ours.merge(&progress(json!({"a/x": {"prediction": 0, "finishedRun": "r"}, "ab/y": {"finishedRun": "s"}})));
        let both = json!({"a/x": {"prediction": 1, "hintsUsed": 2, "finishedRun": "r"}, "ab/y": {"finishedRun": "s"}});
        assert_eq!(ours, progress(both));
        assert_eq!(ours.finished_stages("a"), 1);
    }
}
