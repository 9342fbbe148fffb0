//! "보여 주세요": the workbench's left pane beside a drill's run.

use leptos::prelude::*;
use sai_lessons::drills::{Family, Problem};
use sai_lessons::saved::Restored;

use super::{card, way_back};
use crate::dom::{catch_focus, set_title};
use crate::keep;
use crate::state::use_session;
use crate::widgets::{coded, command_button};

pub(crate) fn run(family: &str, seed: u32) -> AnyView {
    set_title("연습 문제의 실행");
    let Some(family) = Family::find(family) else {
        keep::stand_in("이 버전에는 없는 연습 문제입니다.");
        return view! { <div class="stack"><h2>"없는 연습 문제입니다"</h2>{back()}</div> }.into_any();
    };
    // What the learner changes here is kept as it is for a run that came by a link.
    let key = format!("shared/drill-{}-{seed}", family.id);
    let own_key = key.clone();
    keep::once_restored(
        &own_key,
        Box::new(move |saved: Option<Restored>| pane(&key, saved, &Problem::new(family, seed))),
    )
}

fn pane(key: &str, saved: Option<Restored>, problem: &Problem) -> AnyView {
    keep::open(use_session(), key, saved, || problem.shown());
    catch_focus("#panel-lesson");
    let (title, ask) = (problem.family.title.clone(), coded(&problem.ask));
    let solution = card::solution(problem, &problem.answer());
    let check = command_button("지금의 값 읽기", problem.read.clone());
    view! {
        <div class="drill-run stack">
            <h2>{title}</h2>
            <p class="prose">{ask}</p>
            {solution}
            <p class="prose">"답이 정해진 시점에서 실행을 열었습니다. 되감아 보거나, 값을 고쳐 다시 적용해 보세요."</p>
            {check}
            {back()}
        </div>
    }
    .into_any()
}

fn back() -> AnyView {
    view! { <a class="button" href=way_back().href()>"연습으로 돌아가기"</a> }.into_any()
}
