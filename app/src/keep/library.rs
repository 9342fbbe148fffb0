//! The packs that this browser has, and how far the learner is in their lessons.

use std::borrow::Cow;
use std::sync::OnceLock;

use leptos::prelude::*;
use sai_lessons::itinerary::{Activity, Itinerary};
use sai_lessons::progress::{Progress, StageProgress, stage_key};
use sai_lessons::{Entry, Lesson, Pack, Stage, class_file};

use super::use_kept;
use crate::route::Route;

/// The id under which a teacher plays their draft. No pack can have it, and nothing under it is saved.
pub(crate) const REHEARSED_ID: &str = "_draft";

/// The pack inside this `sai.html`, and the id of the route that it opens on.
static ENCLOSED: OnceLock<(Pack, String)> = OnceLock::new();

/// What lasts only as long as the tab.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    /// The route that was open last, as `pack.route`.
    pub(crate) followed: RwSignal<Option<String>>,
    /// The draft as it was when the teacher began to play it, and how often they have.
    rehearsed: StoredValue<(Pack, usize)>,
    rehearsed_progress: RwSignal<Progress>,
}

pub(super) fn install() {
    let slot = document().get_element_by_id("class").and_then(|slot| slot.text_content());
    let enclosed = slot.and_then(|text| class_file::read(&text)).map(|read| ENCLOSED.get_or_init(|| read));
    let route = enclosed.filter(|(pack, id)| pack.route(id).is_some()).map(|(pack, id)| format!("{}.{id}", pack.id));
    visit().followed.set(route);
}

impl Visit {
    pub(super) fn new() -> Self {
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

pub(crate) fn enclosed() -> Option<&'static Pack> {
    ENCLOSED.get().map(|(pack, _)| pack)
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

/// What the keys of the work in this pack's stages begin with.
pub(crate) fn work_prefix(pack: &Pack) -> String {
    match pack.id.as_str() {
        REHEARSED_ID => format!("{REHEARSED_ID}{}/", visit().rehearsed.read_value().1),
        _ => super::LESSON.to_owned(),
    }
}

pub(crate) fn progress_in(pack: &Pack) -> RwSignal<Progress> {
    if pack.id == REHEARSED_ID { visit().rehearsed_progress } else { use_kept().progress }
}

/// The pack that an id such as `team.intro` is of.
pub(crate) fn owner(id: &str) -> Option<Cow<'static, Pack>> {
    match id.split_once('.')?.0 {
        REHEARSED_ID => Some(Cow::Owned(visit().rehearsed.read_value().0.clone())),
        pack_id => packs().into_iter().find(|pack| pack.id == pack_id),
    }
}

/// Takes `pack.route`.
pub(crate) fn find_route(id: &str) -> Option<(Cow<'static, Pack>, Itinerary)> {
    let pack = owner(id)?;
    let route = pack.route(id.split_once('.')?.1)?;
    Some((pack, route))
}

/// Where an item of a route is done. A break has no such place.
pub(crate) fn address(pack: &Pack, route: &Itinerary, activity: &Activity) -> Option<Route> {
    Some(match activity {
        Activity::Lesson(name) => Route::Lesson { id: pack.find_lesson(name)?.1.id.clone(), stage: None },
        Activity::Page(name) => Route::Page(pack.page(name)?.id.clone()),
        Activity::Test(when) => Route::Test(format!("{}.{}", pack.id, route.id), *when),
        Activity::Break(_) => return None,
    })
}

/// What follows `here` on the route that is being followed, with words for its link. `None` off that route.
pub(crate) fn next_on_route(here: &Route) -> Option<(Route, String)> {
    let id = visit().followed.get_untracked()?;
    let (pack, route) = find_route(&id)?;
    let place = route.items.iter().position(|item| address(&pack, &route, &item.activity).as_ref() == Some(here))?;
    let next = route.items.get(place + 1);
    let words = next.map_or_else(|| "시간표로 돌아가기".to_owned(), |item| format!("다음 순서: {}", item.title(&pack)));
    Some((next.and_then(|item| address(&pack, &route, &item.activity)).unwrap_or(Route::Timetable(id)), words))
}

/// Takes the place of any other version of the pack.
pub(crate) fn add_pack(pack: &Pack) {
    use_kept().packs.update(|texts| {
        remove_pack(texts, &pack.id);
        texts.push(pack.to_bundle());
    });
}

pub(crate) fn remove_pack(texts: &mut Vec<String>, id: &str) {
    texts.retain(|text| !Pack::from_bundle("", text).is_ok_and(|pack| pack.id == id));
}

/// The built-in course, then the teachers' packs. Of two versions of one pack, the first counts.
pub(crate) fn packs() -> Vec<Cow<'static, Pack>> {
    let mut packs: Vec<_> = std::iter::once(Pack::built_in()).chain(enclosed()).map(Cow::Borrowed).collect();
    for pack in use_kept().packs.read().iter().filter_map(|text| Pack::from_bundle("", text).ok()) {
        if packs.iter().all(|known| known.id != pack.id) {
            packs.push(Cow::Owned(pack));
        }
    }
    packs
}

pub(crate) fn owned_packs() -> Vec<Pack> {
    packs().into_iter().map(Cow::into_owned).collect()
}

/// The lesson that a stage's key names, and the stage's place in it.
pub(crate) fn find_stage(stage_key: &str) -> Option<(Lesson, usize)> {
    let (lesson_id, stage_id) = stage_key.split_once('/')?;
    let lesson = pack_of(lesson_id)?.lesson(lesson_id).ok()?;
    let index = lesson.stages.iter().position(|stage| stage.id == stage_id)?;
    Some((lesson, index))
}

pub(crate) fn pack_of(lesson_id: &str) -> Option<Cow<'static, Pack>> {
    let pack = if lesson_id.contains('.') { owner(lesson_id)? } else { Cow::Borrowed(Pack::built_in()) };
    let has_it = pack.entries().any(|entry| entry.id == lesson_id);
    has_it.then_some(pack)
}

pub(crate) fn numbered(entry: &Entry) -> String {
    format!("{}. {}", entry.number, entry.title)
}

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
