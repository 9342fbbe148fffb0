//! The packs that this browser has, and how far the learner is in their lessons.

use std::borrow::Cow;

use leptos::prelude::*;
use sai_lessons::progress::{Progress, StageProgress, stage_key};
use sai_lessons::{Entry, Lesson, Pack, Stage};

use crate::keep::use_kept;

/// The built-in course, then the teachers' packs.
pub(crate) fn packs() -> Vec<Cow<'static, Pack>> {
    let loaded = use_kept()
        .packs
        .with(|texts| texts.iter().filter_map(|text| Pack::from_bundle("", text).ok()).collect::<Vec<_>>());
    let loaded = loaded.into_iter().filter(|pack| !pack.is_built_in()).map(Cow::Owned);
    [Cow::Borrowed(Pack::built_in())].into_iter().chain(loaded).collect()
}

pub(super) fn pack_of(lesson_id: &str) -> Option<Cow<'static, Pack>> {
    packs().into_iter().find(|pack| pack.entries().any(|entry| entry.id == lesson_id))
}

pub(crate) fn numbered(entry: &Entry) -> String {
    format!("{}. {}", entry.number, entry.title)
}

pub(crate) fn is_begun(progress: &Progress, entry: &Entry) -> bool {
    let prefix = stage_key(&entry.id, "");
    progress.stages.keys().any(|key| key.starts_with(&prefix))
}

pub(super) fn note_finish(record: &mut StageProgress, _stage: &Stage, run: String) {
    record.finished_run = Some(run);
}

/// For each stage, whether it is finished.
pub(super) fn finished_stages(progress: &Progress, lesson: &Lesson) -> Vec<bool> {
    let record = |stage_id| progress.stages.get(&stage_key(&lesson.entry.id, stage_id));
    lesson.stages.iter().map(|stage| record(&stage.id).is_some_and(|record| record.finished_run.is_some())).collect()
}

/// How many stages of a lesson are finished, and of how many. Both are 0 for one that was never begun.
pub(crate) struct Standing {
    pub(crate) finished: usize,
    pub(crate) stages: usize,
}

impl Standing {
    pub(crate) fn is_finished(&self) -> bool {
        self.stages > 0 && self.finished == self.stages
    }
}

/// Only a lesson that was begun is parsed.
pub(crate) fn standing(pack: &Pack, progress: &Progress, entry: &Entry) -> Standing {
    let lesson = is_begun(progress, entry).then(|| pack.lesson(&entry.id).ok()).flatten();
    let stages = lesson.map(|lesson| finished_stages(progress, &lesson)).unwrap_or_default();
    Standing { finished: stages.iter().filter(|is_finished| **is_finished).count(), stages: stages.len() }
}
