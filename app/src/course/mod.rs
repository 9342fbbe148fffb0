//! The course on the page: the lesson pane, the map and the glossary.

mod glossary;
mod goals;
mod help;
pub(crate) mod library;
mod map;
mod packs;
mod pane;
mod prediction;
mod prose;
mod sitting;
mod wrap_up;

use leptos::prelude::*;
use sai_lessons::Pack;

pub(crate) use self::glossary::glossary;
pub(crate) use self::goals::goal;
pub(crate) use self::map::map;
pub(crate) use self::pane::lesson;
use crate::keep::use_kept;
use crate::route::Route;
use crate::state::Work;

/// Runs once, before the first page opens.
pub(crate) fn install() {
    provide_context(goals::Pinned(RwSignal::new(None)));
}

/// A first visit opens the first lesson. A later one goes on from the furthest lesson that was begun.
pub(crate) fn home() -> Route {
    let pack = Pack::built_in();
    use_kept().progress.with_untracked(|progress| {
        let furthest = pack.entries().filter(|entry| library::is_begun(progress, entry)).last();
        let mut rest = pack.entries().skip(furthest.map_or(0, |entry| entry.number - 1));
        let next = rest.find(|entry| !library::standing(pack, progress, entry).is_finished());
        next.map_or(Route::Map, |entry| Route::Lesson { id: entry.id.clone(), stage: None })
    })
}

/// The titles and ids of the lessons whose set-ups the sandbox offers.
pub(crate) fn presets() -> Vec<(String, String)> {
    Pack::built_in().entries().map(|entry| (library::numbered(entry), entry.id.clone())).collect()
}

pub(crate) fn preset(id: &str) -> Option<Work> {
    Pack::built_in().lesson(id).ok()?.stages.first()?.start().ok().map(Work::new)
}
