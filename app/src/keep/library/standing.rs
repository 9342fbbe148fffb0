//! How far the learner is in a lesson.

use sai_lessons::progress::{Progress, StageProgress, stage_key};
use sai_lessons::{Entry, Lesson, Pack, Stage};

pub(crate) fn is_begun(progress: &Progress, entry: &Entry) -> bool {
    let prefix = stage_key(&entry.id, "");
    progress.stages.keys().any(|key| key.starts_with(&prefix))
}

pub(crate) fn note_finish(record: &mut StageProgress, stage: &Stage, run: String) {
    record.finish(stage.edition, run, js_sys::Date::now() as u64);
}

/// Whether the stage has been revised since the learner finished it. That completion still counts.
pub(crate) fn is_older_finish(record: &StageProgress, stage: &Stage) -> bool {
    record.finished_run.as_ref().is_some_and(|run| run.edition < stage.edition)
}

/// For each stage, whether it is finished.
pub(crate) fn finished_stages(progress: &Progress, lesson: &Lesson) -> Vec<bool> {
    let record = |stage_id| progress.stages.get(&stage_key(&lesson.entry.id, stage_id));
    lesson.stages.iter().map(|stage| record(&stage.id).is_some_and(|record| record.finished_run.is_some())).collect()
}

/// How many required stages of a lesson are finished, and of how many. Both are 0 for one that was never begun.
pub(crate) struct Standing {
    pub(crate) finished: usize,
    pub(crate) stages: usize,
    pub(crate) has_older_finish: bool,
}

impl Standing {
    pub(crate) fn is_finished(&self) -> bool {
        self.stages > 0 && self.finished == self.stages
    }
}

/// Only a lesson that was begun is parsed.
pub(crate) fn standing(pack: &Pack, progress: &Progress, entry: &Entry) -> Standing {
    let lesson = is_begun(progress, entry).then(|| pack.lesson(&entry.id).ok()).flatten();
    let mut stages = lesson.as_ref().map(|lesson| finished_stages(progress, lesson)).unwrap_or_default();
    stages.truncate(lesson.as_ref().map_or(0, |lesson| lesson.required_stages().len()));
    let has_older_finish = lesson.iter().flat_map(|lesson| &lesson.stages).any(|stage| {
        progress.stages.get(&stage_key(&entry.id, &stage.id)).is_some_and(|record| is_older_finish(record, stage))
    });
    Standing {
        finished: stages.iter().filter(|is_finished| **is_finished).count(),
        stages: stages.len(),
        has_older_finish,
    }
}
