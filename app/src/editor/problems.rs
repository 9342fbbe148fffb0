//! What is wrong with the text: where, who would object, and the likely fix.

use leptos::prelude::*;
use sai_lang::yaml::{Problem, Severity, utf16_offset};

use super::Desk;
use crate::widgets::{button, coded};

pub(super) fn problems(desk: Desk) -> AnyView {
    let found = Memo::new(move |_| desk.reviewed.read().1.clone());
    view! {
        <ul class="problems" aria-label="파일의 문제" hidden=move || found.read().is_empty()>
            {move || found.get().into_iter().map(|problem| item(desk, problem)).collect_view()}
        </ul>
    }
    .into_any()
}

fn item(desk: Desk, problem: Problem) -> AnyView {
    let (tone, severity) = match problem.severity {
        Severity::Error => ("bad", "오류"),
        Severity::Warning => ("warn", "주의"),
        Severity::Notice => ("info", "안내"),
    };
    let offset = move |bytes| utf16_offset(&desk.reviewed.read_untracked().0, bytes);
    let start = problem.range.start;
    let fix = problem.fix.map(|fix| {
        button("small", &fix.label.replace('`', ""), move || {
            // Its range is of the text that was reviewed, and fits no other.
            if desk.shelf.active.get_untracked().is_some_and(|file| file.text == desk.reviewed.read_untracked().0) {
                desk.with_editor(|editor| {
                    editor.replace(offset(fix.range.start), offset(fix.range.end), &fix.replacement)
                });
            }
        })
    });
    view! {
        <li class=tone>
            <button class="problem" on:click=move |_| desk.with_editor(|editor| editor.reveal(offset(start)))>
                <b>{format!("{severity} · {}행 {}열 · {}", problem.line, problem.column, problem.objector)}</b>
                {coded(&problem.explanation)}
                <samp lang="en">{problem.message}</samp>
            </button>
            {fix}
        </li>
    }
    .into_any()
}
