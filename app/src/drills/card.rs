//! One problem on the page: the question, the way to answer it, and the verdict.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use sai_lessons::Pack;
use sai_lessons::drills::{Choice, Problem};

use super::DESK;
use crate::keep::{library, use_kept};
use crate::route::Route;
use crate::widgets::{button, coded};

pub(super) fn card(heading: String, note: &'static str, problem: Problem) -> AnyView {
    let key = (problem.family.id, problem.seed);
    let given = RwSignal::new(DESK.with_borrow(|desk| desk.given.get(&key).cloned()));
    let stored = StoredValue::new_local(problem.clone());
    let give = move |answer: String| {
        let (kept, problem) = (use_kept(), stored.get_value());
        let (is_right, progress) = (answer == problem.answer(), kept.progress.get_untracked());
        kept.drills.update(|history| history.note(&problem, is_right, &progress, js_sys::Date::now() as u64));
        DESK.with_borrow_mut(|desk| drop(desk.given.insert(key, answer.clone())));
        given.set(Some(answer));
    };
    question(heading, note, problem, given, Callback::new(give))
}

/// The verdict shows once `given` is set.
pub(super) fn question(
    heading: String,
    note: &'static str,
    problem: Problem,
    given: RwSignal<Option<String>>,
    take: Callback<String>,
) -> AnyView {
    let listings: Vec<AnyView> = problem.listings().into_iter().map(listing).collect();
    let ask = coded(&problem.ask);
    let problem = StoredValue::new_local(problem);
    let result = NodeRef::<leptos::html::Div>::new();
    let give = move |answer: String| {
        // The control that was pressed is about to be hidden.
        if let Some(result) = result.get_untracked() {
            let _ = result.focus();
        }
        take.run(answer);
    };
    let (choices, unit) = problem.with_value(|problem| (problem.choices.clone(), problem.unit.clone()));
    let option = |choice: Choice| {
        let Choice { is, say } = choice;
        view! { <li>{button("", &say, move || give(is.clone()))}</li> }.into_any()
    };
    let controls = if choices.is_empty() {
        number_field(unit, Box::new(give))
    } else {
        let options: Vec<AnyView> = choices.into_iter().map(option).collect();
        view! { <ol class="drill-choices">{options}</ol> }.into_any()
    };
    view! {
        <article class="drill card">
            <h2 tabindex="-1">{heading}</h2>
            <p class="muted" hidden=note.is_empty()>{note}</p>
            <p class="prose">{ask}</p>
            {listings}
            <div class="drill-controls" class:answered=move || given.get().is_some()>{controls}</div>
            <div class="drill-result" role="status" tabindex="-1" node_ref=result>
                {move || given.get().map(|given| verdict(&problem.get_value(), &given))}
            </div>
        </article>
    }
    .into_any()
}

fn listing((caption, text): (String, String)) -> AnyView {
    view! { <div><p class="caption">{caption}</p><pre class="listing">{text}</pre></div> }.into_any()
}

fn number_field(unit: String, give: Box<dyn Fn(String)>) -> AnyView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        // The browser lets only whole numbers through, but in any spelling, such as `03` or `3.0`.
        if let Ok(number) = typed.get_untracked().parse::<f64>() {
            give((number as u32).to_string());
        }
    };
    view! {
        <form class="row" on:submit=submit>
            <label>
                "답 "
                <input type="number" min="0" max="9999" required prop:value=typed on:input=move |event| typed.set(event_target_value(&event)) />
                " "
                {unit}
            </label>
            <button type="submit" class="button primary">"확인"</button>
        </form>
    }
    .into_any()
}

fn verdict(problem: &Problem, given: &str) -> AnyView {
    let answer = problem.answer();
    let (class, heading) = if given == answer {
        ("callout stack ok", "맞았습니다".to_owned())
    } else {
        ("callout stack warn", format!("틀렸습니다. 내 답: {}", problem.label(given)))
    };
    let lesson = |id: &String| {
        let title = library::numbered(Pack::built_in().entry(id)?);
        let href = Route::Lesson { id: id.clone(), stage: None }.href();
        Some(view! { <a href=href>{title}</a> }.into_any())
    };
    let lessons: Vec<AnyView> = problem.family.lessons.iter().filter_map(lesson).collect();
    let run = Route::DrillRun { family: problem.family.id.to_owned(), seed: problem.seed }.href();
    view! {
        <div class=class>
            <h3 class="toned">{heading}</h3>
            {solution(problem, &answer)}
            <div class="row"><a class="button primary" href=run>"보여 주세요"</a>{lessons}</div>
        </div>
    }
    .into_any()
}

pub(super) fn solution(problem: &Problem, answer: &str) -> AnyView {
    let (label, why) = (format!("정답: {}", problem.label(answer)), coded(&problem.why));
    view! { <p><b>{label}</b></p><p class="prose">{why}</p> }.into_any()
}
