//! Worksheets and answer keys, shown as they will be printed.

use leptos::prelude::*;
use sai_lessons::teacher::handout;

use super::section;
use crate::course::library;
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
    let pages = RwSignal::new(None::<String>);
    let is_busy = RwSignal::new(false);
    let make = move |with_answers: bool| {
        if is_busy.get_untracked() {
            return;
        }
        is_busy.set(true);
        pages.set(None);
        let (packs, mut choices) = material.get_value();
        let mut lessons = choices.swap_remove(chosen.get_untracked().min(choices.len() - 1)).1.into_iter();
        let mut html = String::new();
        in_slices(Box::new(move || {
            let Some((index, id)) = lessons.next().filter(|_| !is_busy.is_disposed()) else {
                pages.try_set(Some(std::mem::take(&mut html)));
                is_busy.try_set(false);
                return false;
            };
            html.extend(packs[index].lesson(&id).map(|lesson| handout(&lesson, with_answers)));
            true
        }));
    };
    let controls = vec![
        choice("인쇄할 레슨", names, 0, Box::new(move |index| chosen.set(index))),
        button("", "학습지 만들기", move || make(false)),
        button("", "정답지 만들기", move || make(true)),
        (move || pages.read().is_some().then(|| button("primary", "인쇄", || drop(window().print())))).into_any(),
        (move || line("muted", if is_busy.get() { "만들고 있습니다." } else { "" })).into_any(),
    ];
    let preview = move || pages.get().map(|html| view! { <div class="handout" inner_html=html /> });
    let body = view! { {block("row", controls)} {preview} };
    section("학습지와 정답지", "레슨마다 새 쪽에서 시작합니다. 인쇄하면 아래 미리 보기만 나옵니다.", body.into_any())
}
