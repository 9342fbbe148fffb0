//! Worksheets and answer keys, shown as they will be printed.

use std::borrow::Cow;

use leptos::portal::Portal;
use leptos::prelude::*;
use sai_lessons::itinerary::Itinerary;
use sai_lessons::teacher::handout::{Paper, handout, timetable};
use sai_lessons::{Entry, Pack};

use super::section;
use crate::keep::library;
use crate::pictures::parts::{block, line};
use crate::slices::in_slices;
use crate::widgets::{button, choice};

/// What can be printed at once.
#[derive(Clone)]
struct Selection {
    name: String,
    /// With the place of its pack.
    route: Option<(usize, Itinerary)>,
    lesson_ids: Vec<String>,
}

/// Routes come first, those of the latest pack before all.
fn selections(packs: &[Cow<'static, Pack>]) -> Vec<Selection> {
    let (mut routes, mut others) = (Vec::new(), Vec::new());
    for (index, pack) in packs.iter().enumerate() {
        for (place, route) in pack.routes().into_iter().enumerate() {
            let lesson_ids = route.lessons(pack).iter().map(|(.., entry)| entry.id.clone()).collect();
            routes.insert(
                place,
                Selection { name: format!("{}: {}", pack.title, route.title), route: Some((index, route)), lesson_ids },
            );
        }
        let mut add = |name: String, is_wanted: &dyn Fn(&Entry) -> bool| {
            let lesson_ids: Vec<_> =
                pack.entries().filter(|entry| is_wanted(entry)).map(|entry| entry.id.clone()).collect();
            others.extend((!lesson_ids.is_empty()).then_some(Selection { name, route: None, lesson_ids }));
        };
        add(format!("{}: 세 시간 수업", pack.title), &|entry| entry.in_class && !pack.is_built_in());
        add(format!("{}: 전체", pack.title), &|_| true);
        pack.entries().for_each(|one| add(library::numbered(one), &|entry| entry.id == one.id));
    }
    routes.extend(others);
    routes
}

/// `pages` is what the page prints.
pub(super) fn handouts(pages: RwSignal<Option<String>>) -> AnyView {
    let packs = library::packs();
    let choices = selections(&packs);
    let names = choices.iter().map(|choice| choice.name.clone()).collect();
    let material = StoredValue::new((packs, choices));

    let chosen = RwSignal::new(0);
    // The paper last asked for, which the preview keeps to when other lessons are chosen.
    let wanted = RwSignal::new(None::<Paper>);
    let turn = StoredValue::new(0);
    Effect::new(move || {
        let Some(paper) = wanted.get() else { return };
        let (packs, mut choices) = material.get_value();
        let Selection { route, lesson_ids, .. } = choices.swap_remove(chosen.get().min(choices.len() - 1));
        let mut lessons = lesson_ids.into_iter();
        pages.set(None);
        *turn.write_value() += 1;
        let own_turn = turn.get_value();
        let mut html = route.map(|(index, route)| timetable(&packs[index], &route, paper)).unwrap_or_default();
        in_slices(Box::new(move || {
            if turn.try_get_value() != Some(own_turn) {
                return false;
            }
            let Some(id) = lessons.next() else {
                pages.set(Some(std::mem::take(&mut html)));
                return false;
            };
            let owner = packs.iter().find(|pack| pack.entries().any(|entry| entry.id == id));
            html.extend(owner.and_then(|pack| Some(handout(pack, &pack.lesson(&id).ok()?, paper))));
            true
        }));
    });
    let make = move |paper| wanted.set(Some(paper));
    let is_busy = move || wanted.get().is_some() && pages.read().is_none();
    let controls = vec![
        choice("인쇄할 레슨", names, 0, Box::new(move |index| chosen.set(index))),
        button("", "학습지 만들기", move || make(Paper::Worksheet)),
        button("", "기록지 만들기", move || make(Paper::AnswerSheet)),
        button("", "정답지 만들기", move || make(Paper::AnswerKey)),
        (move || pages.read().is_some().then(|| button("primary", "인쇄", || drop(window().print())))).into_any(),
        (move || line("muted", if is_busy() { "만들고 있습니다." } else { "" })).into_any(),
    ];
    let preview = move || pages.get().map(preview);
    let body = view! { {block("row", controls)} {preview} };
    let lead = "학습지는 뒤의 질문이 앞의 답을 알려 주지 않도록 한 쪽에 질문 하나만 싣습니다. 기록지는 레슨마다 한 쪽이고, \
        질문은 화면에서 읽고 답만 적습니다. 인쇄하면 아래 미리 보기만 나옵니다.";
    section("학습지와 정답지", lead, body.into_any())
}

/// What is printed is a copy beside the app, so that the print styles need only hide the app.
fn preview(html: String) -> AnyView {
    let mark = |is_on| drop(gloo::utils::document_element().class_list().toggle_with_force("has-handout", is_on));
    mark(true);
    on_cleanup(move || mark(false));
    let shown = html.clone();
    view! {
        <div class="handout" inner_html=shown />
        <Portal><div class="handout handout-print" inner_html=html.clone() /></Portal>
    }
    .into_any()
}
