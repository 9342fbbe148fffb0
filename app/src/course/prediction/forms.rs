//! The ways to answer a prediction: a choice, a number, an order, or a line of a file.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use sai_lessons::{FaultyLine, Form, Guess, Happening, shuffled};

use super::pick;
use crate::course::prose;
use crate::course::sitting::Sitting;
use crate::dom::focus;
use crate::widgets::button;

pub(super) fn form(sitting: Sitting) -> AnyView {
    let material = sitting.material();
    let prediction = &material.stage.prediction;
    match &prediction.form {
        Form::Choice => {
            let mut buttons = Vec::new();
            for (index, one) in prediction.choices.iter().enumerate() {
                buttons.push(choice(&one.say, Box::new(move || pick(sitting, &Guess::Choice(index)))));
            }
            buttons.into_any()
        }
        Form::Number(quantity) => number(sitting, quantity.unit.clone()),
        Form::Order(happenings) => order(sitting, happenings),
        Form::Line(line) => lines(sitting, line),
    }
}

fn choice(markdown: &str, press: Box<dyn Fn()>) -> AnyView {
    let face = prose::inline(markdown);
    view! { <button type="button" class="lesson-choice" on:click=move |_| press()>{face}</button> }.into_any()
}

fn number(sitting: Sitting, unit: String) -> AnyView {
    let (typed, is_refused) = (RwSignal::new(String::new()), RwSignal::new(false));
    let shown_unit = unit.clone();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match Guess::typed(&typed.get_untracked(), &unit) {
            Some(guess) => pick(sitting, &guess),
            None => is_refused.set(true),
        }
    };
    view! {
        <form class="row guess-number" on:submit=submit>
            <input
                class="number"
                inputmode="decimal"
                autocomplete="off"
                aria-label="예측한 값"
                on:input=move |event| typed.set(event_target_value(&event))
            />
            <span>{shown_unit}</span>
            <button type="submit" class="button">"예측하기"</button>
        </form>
        <p class="lesson-seen" aria-live="polite">{move || if is_refused.get() { "숫자를 하나 적으세요." } else { "" }}</p>
    }
    .into_any()
}

fn order(sitting: Sitting, happenings: &[Happening]) -> AnyView {
    let says: Vec<String> = happenings.iter().map(|happening| happening.say.clone()).collect();
    let offered = shuffled(happenings);
    let placed = RwSignal::new(Vec::<usize>::new());
    let set = move |order: Vec<usize>| {
        placed.set(order);
        // The button that was pressed has left the page.
        focus(".guess-order button");
    };
    let body = move || {
        let so_far = placed.get();
        let mut items = Vec::new();
        for index in &so_far {
            let said = prose::inline(&says[*index]);
            items.push(view! { <li>{said}</li> }.into_any());
        }
        let mut buttons = Vec::new();
        for index in offered.iter().filter(|index| !so_far.contains(*index)) {
            let mut longer = so_far.clone();
            longer.push(*index);
            buttons.push(choice(&says[*index], Box::new(move || set(longer.clone()))));
        }
        if buttons.is_empty() {
            let guess = Guess::Order(so_far.clone());
            buttons.push(button("", "이 순서로 예측하기", move || pick(sitting, &guess)));
        }
        if !so_far.is_empty() {
            buttons.push(button("small quiet", "다시 고르기", move || set(Vec::new())));
        }
        view! { <ol aria-label="내가 고른 순서">{items}</ol> {buttons} }.into_any()
    };
    view! { <div class="guess-order"><p class="lesson-seen">"먼저 일어나는 일부터 차례로 누르세요."</p> {body}</div> }
        .into_any()
}

fn lines(sitting: Sitting, line: &FaultyLine) -> AnyView {
    let text = sitting.with_grader(|grader| grader.text_of(line));
    let mut rows = Vec::new();
    for (index, code) in text.lines().enumerate().filter(|(_, code)| !code.trim().is_empty()) {
        let (number, code) = ((index + 1).to_string(), code.to_owned());
        let row = view! {
            <button type="button" on:click=move |_| pick(sitting, &Guess::Line(index + 1))>
                <span class="muted">{number}</span>
                <span>{code}</span>
            </button>
        };
        rows.push(row.into_any());
    }
    let (file, advice) = (line.file.clone(), format!("{} 파일에서 한 줄을 누르세요.", line.file));
    view! {
        <p class="lesson-seen">{advice}</p>
        <div class="guess-lines" role="group" aria-label=file>{rows}</div>
    }
    .into_any()
}
