//! A route as a learner follows it, and the pages of reading on the way.

use leptos::prelude::*;
use sai_core::korean::duration;
use sai_lessons::Pack;
use sai_lessons::itinerary::{Activity, Itinerary};
use sai_lessons::progress::Progress;

use super::prose;
use crate::keep::{Export, library, use_kept};
use crate::route::Route;
use crate::widgets::{button, link};

/// Opening it makes it the route that lessons lead on along.
pub(crate) fn timetable(id: &str) -> Option<AnyView> {
    let ((pack, route), kept) = (library::find_route(id)?, use_kept());
    library::visit().followed.set(Some(id.to_owned()));
    let progress = kept.progress.get_untracked();
    let marks: Vec<_> = route.items.iter().map(|item| is_done(&pack, &route, &item.activity, &progress)).collect();
    // A page keeps no record, so it is behind whoever has done something after it.
    let after_last_done = marks.iter().rposition(|is_done| *is_done).map_or(0, |place| place + 1);
    let (mut rows, mut way_on) = (Vec::new(), None);
    for (place, item) in route.items.iter().enumerate() {
        let (address, title) = (library::address(&pack, &route, &item.activity), item.title(&pack));
        if let Some(address) = address.as_ref().filter(|_| place >= after_last_done && way_on.is_none()) {
            way_on =
                Some(link("button primary", address, if after_last_done == 0 { "시작하기" } else { "이어서 하기" }));
        }
        let (is_break, is_done) = (address.is_none(), marks[place]);
        let name = address.map_or_else(|| title.clone().into_any(), |address| link("", &address, &title));
        rows.push(
            view! {
                <li class:muted=is_break>
                    <span class="number">{route.clock(place)}</span>
                    <span class="timetable-name">{name}</span>
                    <span class="badge ok" hidden=!is_done>"✓ 완료"</span>
                    <span class="caption">{format!("{}분", item.minutes)}</span>
                </li>
            }
            .into_any(),
        );
    }
    let span =
        format!("{}–{} · {}", route.clock(0), route.clock(route.items.len()), duration(60 * route.minutes() as i64));
    let hand_in = move || {
        kept.dialogs.export_kind.set(Export::Progress);
        kept.dialogs.export.set(true);
    };
    let page = view! {
        <div class="page course-map timetable">
            <header>
                <div><h1>{route.title}</h1><p class="muted">{span}</p></div>
                {button("", "진도 파일 내기", hand_in)}
                {way_on}
            </header>
            <ol class="card">{rows}</ol>
        </div>
    };
    Some(page.into_any())
}

fn is_done(pack: &Pack, route: &Itinerary, activity: &Activity, progress: &Progress) -> bool {
    match activity {
        Activity::Lesson(name) => {
            pack.find_lesson(name).is_some_and(|(owner, entry)| library::standing(owner, progress, entry).is_finished())
        }
        Activity::Test(when) => {
            let exam = route.exam(pack, *when);
            !exam.problems.is_empty() && exam.next(progress).is_none()
        }
        Activity::Page(_) | Activity::Break(_) => false,
    }
}

/// A pack's routes and pages, for the map.
pub(super) fn links(pack: &Pack) -> Option<AnyView> {
    let mut links = Vec::new();
    for route in pack.routes() {
        let address = Route::Timetable(format!("{}.{}", pack.id, route.id));
        links.push(link("button small", &address, &format!("시간표: {}", route.title)));
    }
    for page in &pack.pages {
        links.push(link("button small", &Route::Page(page.id.clone()), &format!("읽을거리: {}", page.title)));
    }
    (!links.is_empty()).then(|| view! { <p class="row pack-links">{links}</p> }.into_any())
}

pub(crate) fn page(id: &str) -> Option<AnyView> {
    let pack = library::owner(id)?;
    let page = pack.page(id)?;
    let text = prose::reading(&pack, pack.page_text(page).unwrap_or_default());
    let (route, words) =
        way_on(&pack, &Route::Page(id.to_owned())).unwrap_or((Route::Map, "레슨 지도로 가기".to_owned()));
    let page = view! {
        <article class="page reading-page stack">
            <h1>{page.title.clone()}</h1>
            {text}
            <p>{link("button primary", &route, &words)}</p>
        </article>
    };
    Some(page.into_any())
}

/// Where the end of a lesson or a page leads, if not to the next of its pack.
pub(super) fn way_on(pack: &Pack, here: &Route) -> Option<(Route, String)> {
    match pack.id.as_str() {
        library::REHEARSED_ID => Some((Route::Author, "편집으로 돌아가기".to_owned())),
        _ => untrack(|| library::next_on_route(here)),
    }
}
