//! The test before or after a class, one problem at a time. Only the one after tells how it went.

use leptos::prelude::*;
use sai_lessons::drills::{DO_NOT_KNOW, Exam};
use sai_lessons::itinerary::When;
use sai_lessons::progress::Progress;

use super::card;
use crate::dom::focus;
use crate::keep::{library, use_kept};
use crate::route::Route;
use crate::widgets::{button, link};

const LEAD: &str = "한 번 낸 답은 바꿀 수 없습니다. 모르면 찍지 말고 ‘모르겠습니다’를 누르세요. 답은 강사에게 내는 진도 파일에 담깁니다.";

pub(crate) fn exam(route_id: &str, when: When) -> Option<AnyView> {
    let ((pack, route), progress) = (library::find_route(route_id)?, use_kept().progress);
    library::visit().followed.set(Some(route_id.to_owned()));
    let exam = StoredValue::new_local(route.exam(&pack, when));
    let next = Memo::new(move |_| exam.read_value().next(&progress.read()));
    let way_on = library::next_on_route(&Route::Test(route_id.to_owned(), when))?;
    let body = move || {
        let (place, open) = (next.get(), exam.read_value());
        let Some(place) = place else { return untrack(|| ending(&open, &progress.read(), &way_on)) };
        let give = Callback::new(move |answer: String| {
            let exam = exam.read_value();
            exam.give(&exam.problems[place], answer, &mut progress.write());
            focus(".drills h2");
        });
        let heading = format!("문제 {} / {}", place + 1, open.problems.len());
        let question = untrack(|| card::question(heading, "", open.problems[place].clone(), RwSignal::new(None), give));
        let pass = button("", "모르겠습니다", move || give.run(DO_NOT_KNOW.to_owned()));
        view! { <p class="prose">{LEAD}</p> {question} <div class="row">{pass}</div> }.into_any()
    };
    Some(view! { <div class="page drills"><h1>{when.title()}</h1>{body}</div> }.into_any())
}

fn ending(exam: &Exam, progress: &Progress, (route, words): &(Route, String)) -> AnyView {
    let (mut right, mut missed) = (0, Vec::new());
    for problem in exam.problems.iter().filter(|_| exam.when == When::After) {
        match exam.given(problem, progress) {
            Some(answer) if answer.was_right == Some(false) => {
                let given = RwSignal::new(Some(answer.choice.clone()));
                missed.push(card::question(
                    problem.family.title.clone(),
                    "",
                    problem.clone(),
                    given,
                    Callback::new(drop),
                ));
            }
            _ => right += 1,
        }
    }
    let said = match exam.when {
        _ if exam.problems.is_empty() => "이 수업에는 낼 문제가 없습니다.".to_owned(),
        When::Before => "모두 답했습니다. 정답은 수업에서 직접 확인합니다.".to_owned(),
        When::After => format!("{}문제 중 {right}문제를 맞혔습니다.", exam.problems.len()),
    };
    view! { <h2 tabindex="-1">{said}</h2> <p>{link("button primary", route, words)}</p> {missed} }.into_any()
}
