//! Picks and orders a route's items. It writes `routes.yaml`, and shows whatever that file says.

use leptos::prelude::*;
use sai_core::korean::duration;
use sai_core::limits::ROUTE_ITEM_MINUTES;
use sai_lessons::Pack;
use sai_lessons::itinerary::{self, Activity, Item, Itinerary, When};

use super::{Parsed, parsed};
use crate::pictures::parts::{block, group, line, maybe, text};
use crate::state::{Session, use_session};
use crate::widgets::{button, choice, field};

const NINE_O_CLOCK: u64 = 9 * 60;

thread_local! {
    /// The place of the route on show, which is the one that a class file opens on.
    static SHOWN: ArcRwSignal<usize> = ArcRwSignal::new(0);
}

pub(super) fn shown_route(routes: &[Itinerary]) -> Option<Itinerary> {
    routes.get(shown_place(routes)).cloned()
}

fn shown_place(routes: &[Itinerary]) -> usize {
    SHOWN.with(Get::get).min(routes.len().saturating_sub(1))
}

#[derive(Clone, Copy)]
struct Planner {
    session: Session,
    pack: Parsed,
}

pub(crate) fn timetable() -> AnyView {
    let planner = Planner { session: use_session(), pack: parsed(use_session()) };
    let body = move || {
        let pack = planner.pack.get().ok();
        let Some((routes, pack)) = pack.map(|pack| (pack.read_routes(), pack)) else {
            return line("callout warn", "pack.yaml을 고치면 시간표가 다시 나옵니다.");
        };
        match routes {
            Ok(routes) => block(
                "stack planner",
                vec![
                    maybe(shown_route(&routes).map(|route| planner.route(&pack, &routes, &route))),
                    planner.starters(&pack),
                ],
            ),
            Err(mistakes) => {
                block("stack", mistakes.iter().map(|mistake| line("callout bad", &mistake.to_string())).collect())
            }
        }
    };
    body.into_any()
}

impl Planner {
    fn change_all(self, change: &dyn Fn(&mut Vec<Itinerary>)) {
        let Ok(Ok(mut routes)) = self.pack.get_untracked().map(|pack| pack.read_routes()) else { return };
        let shown = self.session.chosen_file();
        change(&mut routes);
        self.session.set_text(itinerary::FILE, Itinerary::all_to_yaml(&routes));
        self.session.choose_file(&shown);
    }

    fn change(self, change: &dyn Fn(&mut Itinerary)) {
        self.change_all(&|routes| {
            let place = untrack(|| shown_place(routes));
            routes.get_mut(place).into_iter().for_each(change);
        });
    }

    fn starters(self, pack: &Pack) -> AnyView {
        let built_in = Pack::built_in();
        let blank = Itinerary { title: "빈 시간표".to_owned(), start: NINE_O_CLOCK, ..Itinerary::default() };
        let mut buttons = Vec::new();
        for mut route in built_in.routes().into_iter().chain([blank]) {
            for item in &mut route.items {
                if let Activity::Lesson(name) = &mut item.activity {
                    *name = built_in.entry(name).map(|entry| pack.name_for(entry)).unwrap_or_default();
                }
            }
            let title = route.title.clone();
            buttons.push(button("", &title, move || {
                self.change_all(&|routes| {
                    let id = (1..)
                        .map(|number| format!("route-{number}"))
                        .find(|id| routes.iter().all(|known| known.id != *id));
                    SHOWN.with(|shown| shown.set(routes.len()));
                    let title = if route.items.is_empty() { "우리 팀 워크숍" } else { &route.title };
                    routes.push(Itinerary { id: id.unwrap_or_default(), title: title.to_owned(), ..route.clone() });
                });
            }));
        }
        group("stack", "새 시간표", vec![line("caption", "새 시간표의 출발점"), block("row", buttons)])
    }

    fn route(self, pack: &Pack, routes: &[Itinerary], route: &Itinerary) -> AnyView {
        let titles = routes.iter().map(|route| route.title.clone()).collect();
        let switch =
            choice("시간표", titles, shown_place(routes), Box::new(|place| SHOWN.with(|shown| shown.set(place))));
        let rename = move |title: String| self.change(&|route| route.title = non_empty(&title, &route.title));
        let restart = move |clock: String| {
            self.change(&|route| route.start = Itinerary::parse_clock(&clock).unwrap_or(route.start))
        };
        let head = vec![
            field("시간표 이름", "text", &route.title, Box::new(rename)),
            field("시작 시각", "time", &route.clock(0), Box::new(restart)),
        ];
        let rows = (0..route.items.len()).map(|place| self.item(pack, route, place)).collect();
        let total = format!(
            "모두 {}이고 {}에 끝납니다.",
            duration(60 * route.minutes() as i64),
            route.clock(route.items.len())
        );

        let lessons =
            pack.entries().chain(Pack::built_in().entries()).map(|entry| Activity::Lesson(pack.name_for(entry)));
        let pages = pack.pages.iter().map(|page| Activity::Page(page.name().to_owned()));
        let others =
            [Activity::Break("쉬는 시간".to_owned()), Activity::Test(When::Before), Activity::Test(When::After)];
        let offered: Vec<Item> =
            others.into_iter().chain(pages).chain(lessons).map(|activity| Item::new(activity, pack)).collect();
        let names =
            std::iter::once("+ 항목 더하기".to_owned()).chain(offered.iter().map(|item| item.title(pack))).collect();
        let add = move |place: usize| {
            self.change(&|route| {
                offered.get(place.wrapping_sub(1)).into_iter().for_each(|item| route.add(item.clone()))
            })
        };
        let kept = route.clone();
        let remove = move || {
            let kept = kept.clone();
            self.change_all(&|routes| routes.retain(|route| route.id != kept.id));
            self.session.say_with_undo("시간표를 지웠습니다.", move || self.put_back(&kept));
        };
        let total = line("", if route.items.is_empty() { "" } else { &total });
        let foot = vec![
            choice("항목 더하기", names, 0, Box::new(add)),
            block("planner-total", vec![total, button("small quiet", "시간표 지우기", remove)]),
        ];
        block(
            "stack",
            vec![
                maybe((routes.len() > 1).then_some(switch)),
                block("planner-head", head),
                group("planner-items", "시간표의 항목", rows),
                block("stack planner-foot", foot),
            ],
        )
    }

    fn put_back(self, route: &Itinerary) {
        if self.pack.try_read_untracked().is_some() {
            self.change_all(&|routes| routes.push(route.clone()));
        }
    }

    fn item(self, pack: &Pack, route: &Itinerary, place: usize) -> AnyView {
        let (item, last) = (&route.items[place], route.items.len() - 1);
        let title = item.title(pack);
        let retime = move |minutes: String| {
            self.change(&|route| {
                let item = &mut route.items[place];
                item.minutes = minutes.parse().unwrap_or(item.minutes).clamp(1, ROUTE_ITEM_MINUTES);
            });
        };
        let name = match &item.activity {
            Activity::Break(old) => {
                let old = old.clone();
                let rename = move |new: String| {
                    self.change(&|route| route.items[place].activity = Activity::Break(non_empty(&new, &old)))
                };
                field("이름", "text", &title, Box::new(rename))
            }
            _ => text("planner-name", &title),
        };
        let mover = |label: &str, to: usize| {
            button("small quiet", label, move || self.change(&|route| route.items.swap(place, to)))
        };
        let lacking = route
            .lacks_before(pack, place)
            .into_iter()
            .map(|entry| Item::new(Activity::Lesson(pack.name_for(entry)), pack));
        let lacking: Vec<Item> = lacking.collect();
        let has_lack = !lacking.is_empty();
        let mend = move || self.change(&|route| route.bring_before(place, &lacking));
        let remark = route.remark(pack, place).map(|remark| {
            block(
                "planner-remark callout warn",
                vec![line("", &remark), maybe(has_lack.then(|| button("small", "앞에 넣기", mend)))],
            )
        });
        let parts = vec![
            text("number muted", &route.clock(place)),
            name,
            field("분", "number", &item.minutes.to_string(), Box::new(retime)),
            mover("위로", place.saturating_sub(1)),
            mover("아래로", last.min(place + 1)),
            button("small quiet", "빼기", move || self.change(&|route| drop(route.items.remove(place)))),
            maybe(remark),
        ];
        group("planner-item", &title, parts)
    }
}

fn non_empty(typed: &str, otherwise: &str) -> String {
    if typed.trim().is_empty() { otherwise } else { typed.trim() }.to_owned()
}
