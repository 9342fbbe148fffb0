//! A class's exported files, dropped in together, as tables.

use std::cell::RefCell;

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sai_lessons::drills::Problem;
use sai_lessons::teacher::{Class, Mastery, Sheet};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, File, FileList, HtmlInputElement};

use super::section;
use crate::dom::when_drawn;
use crate::keep::library;
use crate::pictures::parts::{block, fold, line, maybe, nothing, text};
use crate::route::Route;
use crate::slices::{in_slices, slice};
use crate::state::{Confirm, use_session};
use crate::widgets::{button, copy_box, download};

thread_local! {
    /// It outlives the page, so that a visit to the map loses nothing.
    static CLASS: RefCell<Class> = RefCell::new(Class::new(Vec::new()));
    static CHANGED: ArcTrigger = ArcTrigger::new();
}

fn change<T>(work: impl FnOnce(&mut Class) -> T) -> T {
    let result = CLASS.with_borrow_mut(work);
    CHANGED.with(ArcTrigger::notify);
    result
}

/// `reading` counts the batches of files that are being read. Leaving the page disposes of it, which ends the replays.
fn verify(reading: RwSignal<usize>) {
    in_slices(Box::new(move || !reading.is_disposed() && change(|class| class.verify_while(&mut slice()))));
}

/// `paper` is what the page prints.
pub(super) fn class(paper: RwSignal<Option<String>>) -> AnyView {
    let (session, reading) = (use_session(), RwSignal::new(0_usize));
    let packs = untrack(library::owned_packs);
    change(|class| class.set_packs(packs));
    verify(reading);
    let standing = Memo::new(move |_| {
        CHANGED.with(ArcTrigger::track);
        CLASS.with_borrow(|class| (class.learner_count(), class.unverified(), class.note_count()))
    });
    let is_ready = Memo::new(move |_| reading.get() == 0 && standing.get().1 == 0);

    // The whole page takes a drop. One that missed its target would replace the page with the file.
    let listeners = ["dragover", "drop"].map(|name| {
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
            event.prevent_default();
            if name == "drop" && matches!(document().query_selector("dialog[open]"), Ok(None)) {
                take(reading, event.unchecked_ref::<DragEvent>().data_transfer().and_then(|data| data.files()));
            }
        })
    });
    StoredValue::new_local(listeners);
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        take(reading, input.files());
        input.set_value("");
    };

    let status = move || match standing.get() {
        _ if reading.get() > 0 => "파일을 읽고 있습니다.".to_owned(),
        (0, ..) => String::new(),
        (learners, 0, _) => format!("{learners}명의 실행을 모두 재생해 보았습니다."),
        (_, left, _) => format!("실행을 재생해서 확인하고 있습니다. {left}개 남았습니다."),
    };
    let results = move || {
        // A summary of other files must not be printed.
        if paper.read_untracked().as_ref().is_some_and(|html| html.starts_with(Mastery::SUMMARY_START)) {
            paper.set(None);
        }
        let (learners, _, notes) = is_ready.get().then(|| standing.get())?;
        let mut parts = CLASS.with_borrow(|class| {
            let notes = class.notes().into_iter().map(|note| line("callout warn", &note));
            let copies = class.copies().into_iter().enumerate().map(|(index, said)| {
                let count_apart = move || {
                    change(|class| class.count_apart(index));
                    verify(reading);
                };
                block(
                    "callout warn class-copy",
                    vec![line("", &said), button("small", "다른 사람으로 세기", count_apart)],
                )
            });
            // The last has a row for each learner and stage, so it starts folded.
            let sheets = class.sheets().into_iter().enumerate().filter(|_| learners > 0);
            let sheets = sheets.map(|(index, one)| sheet(index < 2, one.to_html(), one, nothing()));
            notes
                .chain(copies)
                .chain(class.masteries().into_iter().map(|mastery| learnt(&mastery, paper)))
                .chain(sheets)
                .collect::<Vec<_>>()
        });
        let clear = || {
            let packs = untrack(library::owned_packs);
            change(|class| *class = Class::new(packs));
        };
        let explanation = format!("{learners}명의 표를 비웁니다. 다시 보려면 파일을 다시 넣어야 합니다.");
        let question = Confirm::new("표를 비울까요?", explanation).danger("비우기", clear);
        let ask = move || question.clone().ask(session);
        parts.push(maybe((learners + notes > 0).then(|| block("row", vec![button("", "표 비우기", ask)]))));
        Some(block("stack", parts))
    };
    let body = view! {
        <label class="teacher-drop">
            <span>"학습자가 내보낸 파일을 한꺼번에 끌어다 놓거나 고르세요."</span>
            <span class="button">"파일 고르기"</span>
            <input type="file" class="visually-hidden" multiple on:change=chosen />
        </label>
        <p role="status">{status}</p>
        {results}
    };
    let lead = "완료는 파일에 적힌 대로 믿지 않고 실행을 다시 재생해서 확인합니다. 표는 탭을 닫거나 새로 고치면 사라지니 CSV 파일로 내려받으세요.";
    section("수업 결과", lead, body.into_any())
}

fn take(reading: RwSignal<usize>, list: Option<FileList>) {
    let files: Vec<File> =
        list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect();
    reading.update(|batches| *batches += 1);
    spawn_local(async move {
        for file in files {
            let bytes = crate::share::read_export(&file).await;
            change(|class| match bytes {
                Ok(bytes) => class.add(&file.name(), &bytes),
                Err(why) => class.note(&file.name(), &why),
            });
        }
        reading.try_update(|batches| *batches -= 1);
        verify(reading);
    });
}

fn learnt(mastery: &Mastery, paper: RwSignal<Option<String>>) -> AnyView {
    let run = |problem: &Problem| Route::DrillRun { family: problem.family.id.to_owned(), seed: problem.seed }.href();
    let summary = mastery.summary();
    let show = move || {
        paper.set(Some(summary.clone()));
        when_drawn(".teacher .handout", |preview| preview.scroll_into_view_with_bool(false));
    };
    let table =
        sheet(true, mastery.to_html(&run), mastery.sheet(), button("small", "수업 전후 요약 만들기(이름 없음)", show));
    block("", vec![line("caption", &mastery.title), table])
}

fn sheet(is_open: bool, html: String, sheet: Sheet, tool: AnyView) -> AnyView {
    let (csv, file_name) = (sheet.to_csv(), sheet.file_name);
    let copy = fold(vec![text("", "내려받기가 막혀 있다면")], false, vec![copy_box(file_name, csv.clone())]);
    let save = button("small", &format!("{} CSV 내려받기", sheet.title), move || download(file_name, &csv));
    let table =
        view! { <div class="teacher-sheet" role="region" aria-label=sheet.title tabindex="0" inner_html=html /> };
    let table =
        if sheet.rows.is_empty() { line("muted", "해당하는 것이 없습니다.") } else { table.into_any() };
    fold(
        vec![text("teacher-title", sheet.title)],
        is_open,
        vec![block("stack", vec![table, block("stack class-csv", vec![block("row", vec![tool, save]), copy])])],
    )
}
