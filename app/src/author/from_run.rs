//! The form that turns the sandbox's run into a lesson of the draft.

use leptos::prelude::*;
use sai_lessons::author::{Picks, Recording};

use super::ARRIVED;
use crate::pictures::parts::{block, group, line, maybe};
use crate::route::Route;
use crate::state::use_session;
use crate::widgets::{button, choice, dialog, field};

const NOTHING_TO_ASK: &str =
    "여기서부터는 달라진 것이 없습니다. 더 앞의 동작을 고르거나, 창을 닫고 가르칠 내용을 먼저 실행하세요.";

pub(crate) fn from_run() -> AnyView {
    let open = RwSignal::new(false);
    let body = move || match untrack(|| use_session().own_work(Recording::of)) {
        Ok(recording) => untrack(|| form(recording, open)),
        Err(why) => line("callout warn", &why),
    };
    (button("", "이 실행으로 레슨 만들기", move || open.set(true)), dialog("이 실행으로 레슨 만들기", open, body))
        .into_any()
}

fn form(recording: Recording, open: RwSignal<bool>) -> AnyView {
    let (actions, start, has_blanks) = (recording.actions(), recording.start, recording.has_blanks);
    let recording = RwSignal::new_local(recording);
    let picks = StoredValue::new(Picks {
        title: "새 레슨".to_owned(),
        situation: "클러스터가 준비되어 있습니다. 편집기의 파일을 먼저 읽어 보세요.".to_owned(),
        task: "파일을 고쳐 적용하고, 목표가 모두 이루어질 때까지 재생하세요.".to_owned(),
        remember: "선언한 것과 실제로 일어난 것을 비교해 보세요.".to_owned(),
        ..Picks::default()
    });
    let words = |label: &str, part: fn(&mut Picks) -> &mut String| {
        let first = part(&mut picks.write_value()).clone();
        let keep = move |typed: String| {
            if !typed.trim().is_empty() {
                *part(&mut picks.write_value()) = typed;
            }
        };
        field(label, "text", &first, Box::new(keep))
    };
    let finish = move || {
        ARRIVED.set(recording.read_untracked().lesson(&picks.read_value()));
        open.set(false);
        Route::Author.go();
    };
    let picking = move || {
        let recording = recording.read();
        let questions: Vec<String> = recording.questions().iter().map(|one| one.question()).collect();
        if questions.is_empty() {
            return line("callout warn", NOTHING_TO_ASK);
        }
        picks.update_value(|picks| (picks.question, picks.goals) = (0, Vec::new()));
        let mut goals = vec![line("", "목표로 삼을 일")];
        for (index, observation) in recording.observations().into_iter().enumerate() {
            let tick = move |is_on: bool| {
                let goals = &mut picks.write_value().goals;
                goals.retain(|goal| *goal != index);
                goals.extend(is_on.then_some(index));
            };
            tick(observation.is_change);
            let goal = view! {
                <label class="row">
                    <input type="checkbox" prop:checked=observation.is_change on:change=move |event| tick(event_target_checked(&event)) />
                    {observation.sentence()}
                </label>
            };
            goals.push(goal.into_any());
        }
        let question = choice("예측 질문", questions, 0, Box::new(move |index| picks.write_value().question = index));
        let parts = vec![
            block("field", vec![line("", "예측 질문(그 답도 목표가 됩니다)"), question]),
            group("field", "목표", goals),
            block("row", vec![button("primary", "레슨 만들기", finish)]),
        ];
        block("stack", parts)
    };
    let begin = choice("학습자의 첫 동작", actions, start, Box::new(move |index| recording.write().begin_at(index)));
    let parts = vec![
        words("제목", |picks| &mut picks.title),
        words("상황", |picks| &mut picks.situation),
        words("과제", |picks| &mut picks.task),
        words("기억할 것", |picks| &mut picks.remember),
        block("field", vec![line("", "학습자의 첫 동작(그 앞은 준비 과정, 여기부터는 풀이가 됩니다)"), begin]),
        maybe(has_blanks.then(|| line("callout info", "Secret 값은 가려서 담습니다."))),
        picking.into_any(),
    ];
    block("stack from-run", parts)
}
