//! Lists the trials behind a goal, and opens one for the learner to look at.

use std::cmp::Ordering;

use sai_core::timeline::Timeline;

use super::Grader;

/// One world in which a goal is judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedTrial {
    /// In Korean, with the conditions that set it apart.
    pub title: String,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Passed,
    Failed,
    /// An earlier one failed.
    Untried,
}

impl Grader {
    /// A goal's trials, given what the learner has done by the cursor. Empty for a goal on the learner's own run.
    pub fn trials(&mut self, timeline: &Timeline, goal: usize) -> Vec<ListedTrial> {
        let judge = self.judge.clone();
        let run = judge.stage.goals.get(goal).and_then(|goal| goal.run).map(|run| &judge.stage.runs[run]);
        let Some((run, mark)) = run.zip(self.mark(timeline)) else { return Vec::new() };
        let failed = judge.first_failure(goal, &mark.entry).map_or(run.variants.len(), |(failed, _)| failed);
        let listed = run.variants.iter().enumerate().map(|(index, variant)| ListedTrial {
            title: Some(run.describe(variant)).filter(|title| !title.is_empty()).unwrap_or_else(|| run.name.clone()),
            standing: match index.cmp(&failed) {
                Ordering::Less => Standing::Passed,
                Ordering::Equal => Standing::Failed,
                Ordering::Greater => Standing::Untried,
            },
        });
        listed.collect()
    }

    /// Plays one of [`Self::trials`] again, with the learner's files in it. The cursor stands where the goal failed, or
    /// else at the end.
    pub fn open_trial(&mut self, timeline: &Timeline, goal: usize, index: usize) -> Option<Timeline> {
        let judge = self.judge.clone();
        let run = judge.stage.goals.get(goal)?.run.filter(|run| index < judge.stage.runs[*run].variants.len())?;
        let (mut opened, outcome) = judge.play(run, index, &self.mark(timeline)?.entry, &timeline.cluster().files);
        if let Some(shortfall) = outcome.shortfalls.get(&goal) {
            opened.seek(shortfall.position);
        }
        Some(opened)
    }
}
