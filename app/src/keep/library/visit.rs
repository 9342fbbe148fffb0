//! What lasts only as long as the tab: the route that is followed, and a teacher's try of their draft.

use leptos::prelude::*;
use sai_lessons::Pack;
use sai_lessons::progress::Progress;

use crate::keep::{LESSON, use_kept};

/// The id under which a teacher plays their draft. No pack can have it, and nothing under it is saved.
pub(crate) const REHEARSED_ID: &str = "_draft";

#[derive(Clone, Copy)]
pub(crate) struct Visit {
    /// The route that was open last, as `pack.route`.
    pub(crate) followed: RwSignal<Option<String>>,
    /// The draft as it was when the teacher began to play it, and how often they have.
    rehearsed: StoredValue<(Pack, usize)>,
    rehearsed_progress: RwSignal<Progress>,
}

impl Visit {
    pub(in crate::keep) fn new() -> Self {
        Self {
            followed: RwSignal::default(),
            rehearsed: StoredValue::default(),
            rehearsed_progress: RwSignal::default(),
        }
    }
}

pub(crate) fn visit() -> Visit {
    use_kept().visit
}

pub(crate) fn followed() -> Option<String> {
    visit().followed.get()
}

/// Makes a draft playable from the beginning, and gives the id that a lesson or page of it then has.
pub(crate) fn rehearse(draft: Pack, name: &str) -> String {
    visit().rehearsed.update_value(|(pack, count)| (*pack, *count) = (draft.renamed(REHEARSED_ID), *count + 1));
    visit().rehearsed_progress.set(Progress::default());
    format!("{REHEARSED_ID}.{name}")
}

pub(super) fn rehearsed() -> Pack {
    visit().rehearsed.read_value().0.clone()
}

/// What the keys of the work in this pack's stages begin with.
pub(crate) fn work_prefix(pack: &Pack) -> String {
    match pack.id.as_str() {
        REHEARSED_ID => format!("{REHEARSED_ID}{}/", visit().rehearsed.read_value().1),
        _ => LESSON.to_owned(),
    }
}

pub(crate) fn progress_in(pack: &Pack) -> RwSignal<Progress> {
    if pack.id == REHEARSED_ID { visit().rehearsed_progress } else { use_kept().progress }
}
