//! The 연습 page: one problem after another, or the ten of a code.

mod card;
mod exam;
mod run;
mod sheet;

use std::cell::RefCell;
use std::collections::BTreeMap;

use leptos::prelude::*;
use sai_lessons::drills::{Family, Problem, Turn};

pub(crate) use self::exam::exam;
pub(crate) use self::run::run;
use crate::dom::{focus, random_seed};
use crate::keep::use_kept;
use crate::route::Route;
use crate::widgets::{button, choice};

/// What the page comes back to after a look at a run.
#[derive(Default)]
struct Desk {
    problem: Option<(Problem, Turn)>,
    /// The one family to draw from, if the learner chose one.
    topic: Option<usize>,
    /// The code of the sheet that was open last.
    code: Option<String>,
    /// The learner's answers, by family and seed.
    given: BTreeMap<(&'static str, u32), String>,
}

thread_local! {
    static DESK: RefCell<Desk> = RefCell::default();
}

pub(crate) fn drills(code: Option<String>) -> AnyView {
    DESK.with_borrow_mut(|desk| desk.code.clone_from(&code));
    let body = match code {
        Some(code) => sheet::sheet(&code),
        None => endless(),
    };
    view! { <div class="page drills">{body}</div> }.into_any()
}

fn draw() -> (Problem, Turn) {
    let (kept, seed) = (use_kept(), random_seed());
    let (history, progress) = (kept.drills.get_untracked(), kept.progress.get_untracked());
    let topic = DESK.with_borrow(|desk| desk.topic).and_then(|index| Family::all().get(index));
    let family = topic.unwrap_or_else(|| history.next_family(&progress, seed));
    let drawn = (history.fresh(family, seed), history.turn(family, &progress));
    DESK.with_borrow_mut(|desk| desk.problem = Some(drawn.clone()));
    drawn
}

fn endless() -> AnyView {
    let shown = RwSignal::new_local(DESK.with_borrow(|desk| desk.problem.clone()).unwrap_or_else(draw));
    let titles = Family::all().iter().map(|family| family.title.clone());
    let topics: Vec<String> = std::iter::once("모든 주제".to_owned()).chain(titles).collect();
    let chosen = DESK.with_borrow(|desk| desk.topic).map_or(0, |index| index + 1);
    let choose = move |place: usize| {
        DESK.with_borrow_mut(|desk| desk.topic = place.checked_sub(1));
        shown.set(draw());
    };
    let next = move || {
        shown.set(draw());
        focus(".drill h2");
    };
    let current = move || {
        let (problem, turn) = shown.get();
        let note = match turn {
            Turn::MissedDrill => "전에 틀린 문제를 다른 값으로 다시 냅니다.",
            Turn::MissedPrediction => "레슨에서 예측이 빗나갔던 주제입니다.",
            Turn::Ordinary => "",
        };
        untrack(|| card::card(problem.family.title.clone(), note, problem))
    };
    view! {
        <h1>"연습"</h1>
        <p class="prose">"값을 바꿔 가며 문제를 냅니다. 정답은 시뮬레이터가 실행해서 구합니다. 틀린 문제와 레슨에서 빗나간 예측은 조금 뒤에 다른 값으로 다시 나옵니다."</p>
        <div class="row">{choice("주제", topics, chosen, Box::new(choose))}</div>
        {current}
        <div class="row">{button("", "다음 문제", next)}</div>
        {sheet::opener()}
    }
    .into_any()
}

/// The page that the learner last had open.
fn way_back() -> Route {
    Route::Drills(DESK.with_borrow(|desk| desk.code.clone()))
}
