//! The course on the page: the lesson pane, the map and the glossary.

mod evidence;
mod glossary;
mod goals;
mod help;
mod map;
mod packs;
mod pane;
mod prediction;
mod prose;
mod sitting;
mod timetable;
mod wrap_up;

use leptos::prelude::*;
use sai_lessons::{Entry, Pack};

pub(crate) use self::glossary::glossary;
pub(crate) use self::goals::goal;
pub(crate) use self::map::map;
pub(crate) use self::packs::{check_in_slices, open_pack_on_map};
pub(crate) use self::pane::lesson;
pub(crate) use self::timetable::{page, timetable};
use crate::keep::{library, use_kept, with_vault};
use crate::route::Route;
use crate::state::Work;

/// Runs once, before the first page opens.
pub(crate) fn install() {
    provide_context(goals::Pinned(RwSignal::new(None)));
}

/// A first visit opens the first lesson. A later one goes on from the stage that was open last, and ends at the map.
/// A file that a teacher handed out opens on their route.
pub(crate) fn home() -> Route {
    if library::enclosed().is_some() {
        return untrack(library::followed).map_or(Route::Map, Route::Timetable);
    }
    untrack(next_stage).unwrap_or(Route::Map)
}

/// The first unfinished stage from the one that was open last, going on from the start after the last lesson.
fn next_stage() -> Option<Route> {
    let (progress, packs) = (use_kept().progress.read(), library::packs());
    let last = with_vault(|vault| vault.place()).and_then(|key| library::find_stage(&key));
    if let Some((lesson, index)) = &last
        // An extra stage is gone on with only by who has opened it.
        && let end = lesson.required_stages().len().max(index + 1)
        && let Some(ahead) = library::finished_stages(&progress, lesson)[*index..end].iter().position(|done| !done)
    {
        return Some(Route::Lesson { id: lesson.entry.id.clone(), stage: Some(index + ahead + 1) });
    }
    let entries: Vec<(&Pack, &Entry)> =
        packs.iter().flat_map(|pack| pack.entries().map(move |entry| (&**pack, entry))).collect();
    // A record that came from elsewhere names no last stage.
    let from = entries.iter().rposition(|(_, entry)| match &last {
        Some((lesson, _)) => entry.id == lesson.entry.id,
        None => library::is_begun(&progress, entry),
    });
    let (before, after) = entries.split_at(from.unwrap_or(0));
    let (_, entry) =
        after.iter().chain(before).find(|(pack, entry)| !library::standing(pack, &progress, entry).is_finished())?;
    Some(Route::Lesson { id: entry.id.clone(), stage: None })
}

/// The titles and ids of the lessons whose set-ups the sandbox offers.
pub(crate) fn presets() -> Vec<(String, String)> {
    Pack::built_in().entries().map(|entry| (library::numbered(entry), entry.id.clone())).collect()
}

pub(crate) fn preset(id: &str) -> Option<Work> {
    Pack::built_in().lesson(id).ok()?.stages.first()?.start().ok().map(Work::new)
}
