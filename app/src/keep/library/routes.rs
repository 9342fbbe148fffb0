//! Where the items of a teacher's route are in the page.

use std::borrow::Cow;

use leptos::prelude::*;
use sai_lessons::Pack;
use sai_lessons::itinerary::{Activity, Itinerary};

use super::{owner, visit};
use crate::route::Route;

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
