//! Worksheets and answer keys, shown as they will be printed.

use leptos::portal::Portal;
use leptos::prelude::*;
use sai_lessons::teacher::handout::{Paper, handout};

use super::section;
use crate::keep::library;
use crate::pictures::parts::{block, line};
use crate::slices::in_slices;
use crate::widgets::{button, choice};

pub(super) fn handouts() -> AnyView {
    // Each choice: its name, and its lessons as the place of a pack and an id.
    let packs = library::packs();
    let mut choices = Vec::new();
    for (index, pack) in packs.iter().enumerate() {
        let ids = |class_only: bool| {
            let entries = pack.entries().filter(|entry| entry.in_class || !class_only);
            entries.map(|entry| (index, entry.id.clone())).collect::<Vec<_>>()
        };
        choices.extend([
            (format!("{}: 세 시간 수업", pack.title), ids(true)),
            (format!("{}: 전체", pack.title), ids(false)),
        ]);
        choices.extend(pack.entries().map(|entry| (library::numbered(entry), vec![(index, entry.id.clone())])));
    }
    choices.retain(|(_, lessons)| !lessons.is_empty());
    let names = choices.iter().map(|(name, _)| name.clone()).collect();
    let material = StoredValue::new((packs, choices));

    let chosen = RwSignal::new(0);
    // The paper last asked for, which the preview keeps to when other lessons are chosen.
    let wanted = RwSignal::new(None::<Paper>);
    let pages = RwSignal::new(None::<String>);
    let turn = StoredValue::new(0);
    Effect::new(move || {
        let Some(paper) = wanted.get() else { return };
        let (packs, mut choices) = material.get_value();
        let mut lessons = choices.swap_remove(chosen.get().min(choices.len() - 1)).1.into_iter();
        pages.set(None);
        *turn.write_value() += 1;
        let (own_turn, mut html) = (turn.get_value(), String::new());
        in_slices(Box::new(move || {
            if turn.try_get_value() != Some(own_turn) {
                return false;
            }
            let Some((index, id)) = lessons.next() else {
                pages.set(Some(std::mem::take(&mut html)));
                return false;
            };
            html.extend(packs[index].lesson(&id).map(|lesson| handout(&lesson, paper)));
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
