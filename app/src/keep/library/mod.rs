//! The packs that this browser has.

mod routes;
mod standing;
mod visit;

use std::borrow::Cow;
use std::sync::OnceLock;

use leptos::prelude::*;
use sai_lessons::{Entry, Lesson, Pack, class_file};

pub(crate) use self::routes::{address, find_route, next_on_route};
pub(crate) use self::standing::{Standing, finished_stages, is_begun, is_older_finish, note_finish, standing};
pub(crate) use self::visit::{REHEARSED_ID, Visit, followed, progress_in, rehearse, visit, work_prefix};
use super::use_kept;

/// The pack inside this `sai.html`, and the id of the route that it opens on.
static ENCLOSED: OnceLock<(Pack, String)> = OnceLock::new();

pub(super) fn install() {
    let slot = document().get_element_by_id("class").and_then(|slot| slot.text_content());
    let enclosed = slot.and_then(|text| class_file::read(&text)).map(|read| ENCLOSED.get_or_init(|| read));
    let route = enclosed.filter(|(pack, id)| pack.route(id).is_some()).map(|(pack, id)| format!("{}.{id}", pack.id));
    visit().followed.set(route);
}

pub(crate) fn enclosed() -> Option<&'static Pack> {
    ENCLOSED.get().map(|(pack, _)| pack)
}

/// The pack that an id such as `team.intro` is of.
pub(crate) fn owner(id: &str) -> Option<Cow<'static, Pack>> {
    match id.split_once('.')?.0 {
        REHEARSED_ID => Some(Cow::Owned(visit::rehearsed())),
        pack_id if pack_id == Pack::built_in().id => Some(Cow::Borrowed(Pack::built_in())),
        pack_id => packs().into_iter().find(|pack| pack.id == pack_id),
    }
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
