//! The teacher's page, and the card on which a learner shows the room how far they are.

mod card;
mod class;
mod handouts;

use leptos::prelude::*;

pub(crate) use self::card::card;
use crate::pictures::parts::{block, line};
use crate::route::Route;
use crate::widgets::link;

const PREPARING: &str = "내장 레슨과 내 레슨으로 시간표를 짜고, 학습자에게 나눠 줄 파일 하나로 만듭니다.";

pub(crate) fn teacher() -> AnyView {
    let projector = "위쪽의 큰 글씨 버튼은 화면 전체를 프로젝터에 맞게 키웁니다. 칠판에 12-2 같은 실습 코드를 적으면 학습자는 열기 상자로 그 실습에 갑니다.";
    let links = view! {
        <a class="button" href=Route::Card.href()>"진도 카드"</a>
        <a class="button" href=Route::Map.href()>"내 레슨 묶음 열기"</a>
    };
    let paper = RwSignal::new(None);
    block(
        "page teacher",
        vec![
            view! { <h1>"강사용"</h1> }.into_any(),
            section(
                "수업 준비",
                PREPARING,
                block("row", vec![link("button primary", &Route::Author, "내 수업 만들기")]),
            ),
            section("수업 중에", projector, block("row", vec![links.into_any()])),
            class::class(paper),
            handouts::handouts(paper),
        ],
    )
}

fn section(title: &'static str, lead: &str, body: AnyView) -> AnyView {
    view! {
        <section class="stack" aria-label=title>
            <h2>{title}</h2>
            {line("muted", lead)}
            {body}
        </section>
    }
    .into_any()
}
