//! The ten problems of a code, and their key. Whichever is on screen is what prints.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use sai_lessons::drills::{Code, Problem};

use super::card;
use crate::dom::random_seed;
use crate::route::Route;
use crate::widgets::button;

const NO_CODE: &str = "코드는 영문자와 숫자 네 글자이고, 0, 1, I, L, O는 쓰지 않습니다. 받은 코드를 다시 확인하세요.";

fn open(code: &Code) {
    Route::Drills(Some(code.as_str().to_owned())).go();
}

pub(super) fn opener() -> AnyView {
    let (typed, is_refused) = (RwSignal::new(String::new()), RwSignal::new(false));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match Code::parse(&typed.get_untracked()) {
            Some(code) => open(&code),
            None => is_refused.set(true),
        }
    };
    view! {
        <section class="card stack">
            <h2>"함께 푸는 열 문제"</h2>
            <p>"같은 버전의 사이에서 같은 코드를 넣으면 누구나 같은 열 문제를 받습니다. 종이에 인쇄할 수도 있습니다."</p>
            <form class="row" on:submit=submit>
                <label>
                    "코드 "
                    <input autocomplete="off" on:input=move |event| typed.set(event_target_value(&event)) />
                </label>
                <button type="submit" class="button">"문제 열기"</button>
                {button("", "새 코드 만들기", || open(&Code::new(random_seed())))}
            </form>
            <p role="alert">{move || is_refused.get().then_some(NO_CODE)}</p>
        </section>
    }
    .into_any()
}

pub(super) fn sheet(typed: &str) -> AnyView {
    let Some(code) = Code::parse(typed) else {
        return view! { <h1>"없는 코드입니다"</h1><p>{NO_CODE}</p>{opener()} }.into_any();
    };
    let shows_key = RwSignal::new(false);
    let name = code.as_str().to_owned();
    let title = move || format!("{} {name}", if shows_key.get() { "정답지" } else { "연습 문제" });
    let body = move || {
        let is_key = shows_key.get();
        let part = |(index, problem): (usize, Problem)| {
            let heading = format!("{}. {}", index + 1, problem.family.title);
            if is_key { key(heading, &problem) } else { card::card(heading, "", problem) }
        };
        untrack(|| code.problems().into_iter().enumerate().map(part).collect::<Vec<AnyView>>())
    };
    view! {
        <h1>{title}</h1>
        <p class="muted">{concat!("사이 ", env!("CARGO_PKG_VERSION"), " 버전의 문제입니다.")}</p>
        <div class="row drill-tools">
            {button("", "인쇄", || drop(window().print()))}
            <button type="button" class="button" on:click=move |_| shows_key.update(|shows| *shows = !*shows)>
                {move || if shows_key.get() { "문제 보기" } else { "정답지 보기" }}
            </button>
            <a href=Route::Drills(None).href()>"혼자 연습하기"</a>
        </div>
        {body}
    }
    .into_any()
}

fn key(heading: String, problem: &Problem) -> AnyView {
    let solution = card::solution(problem, &problem.answer());
    view! { <article class="drill card"><h2>{heading}</h2>{solution}</article> }.into_any()
}
