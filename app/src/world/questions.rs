//! The simulator's questions. They stay on screen for as long as they stand, each with the means to answer it.

use leptos::prelude::*;
use sai_core::step::{Choice, Offer, Question};
use sai_core::workbench::script as form;
use serde_json::Value;
use web_sys::SubmitEvent;

use super::try_change;
use crate::state::{Session, use_session};
use crate::widgets::{button, coded};

pub(crate) fn questions() -> AnyView {
    let session = use_session();
    let standing =
        Memo::new(move |_| session.cluster(|cluster| cluster.questions().into_iter().cloned().collect::<Vec<_>>()));
    view! {
        <section
            class="run-questions"
            aria-label="시뮬레이터의 질문"
            aria-live="polite"
            tabindex="-1"
            hidden=move || standing.read().is_empty()
        >
            <For
                each=move || standing.get()
                key=|question| (question.object.to_string(), question.text.clone())
                children=move |question| card(session, question)
            />
        </section>
    }
    .into_any()
}

fn card(session: Session, question: Question) -> AnyView {
    let refusal = RwSignal::new(String::new());
    let answer = move |patch: Result<Value, String>| match try_change(session, patch) {
        Ok(()) => session.next_change(),
        Err(words) => refusal.set(words),
    };
    let state = if question.offer.is_some() { "답을 기다림" } else { "진행되지 않음" };
    let means = question.offer.map(|offer| match offer {
        Offer::Outcome { subject, choices } => choice_buttons(&subject, choices, answer),
        Offer::Answer { request, example } => reply_form(session, request, example, answer),
        Offer::Metric(ref metric) => {
            let by_hand = Offer::Answer { request: metric.request.clone(), example: metric.example.clone() };
            let describe =
                button("small primary", "지표의 뜻 정하기", move || session.offer.set(Some(offer.clone())));
            (describe, button("small quiet", "응답을 직접 적기", move || session.offer.set(Some(by_hand.clone()))))
                .into_any()
        }
        Offer::Program(_) => button("small", "결과 정하기", move || session.offer.set(Some(offer.clone()))),
    });
    view! {
        <div class="run-question">
            <p class="run-question-head">
                <span class="badge warn">{state}</span>
                <code>{question.object.to_string()}</code>
            </p>
            <p>{coded(&question.text)}</p>
            <div class="run-answers">{means}</div>
            <p class="toned bad" role="alert">{move || coded(&refusal.get())}</p>
        </div>
    }
    .into_any()
}

fn choice_buttons(
    subject: &str,
    choices: &[Choice],
    answer: impl Fn(Result<Value, String>) + Copy + 'static,
) -> AnyView {
    let choose = |choice: &Choice| {
        let patch = form::patch(&["outcomes", subject], choice.word.into());
        button("small", choice.label, move || answer(Ok(patch.clone())))
    };
    choices.iter().map(choose).collect_view().into_any()
}

fn reply_form(
    session: Session,
    request: String,
    example: Value,
    answer: impl Fn(Result<Value, String>) + 'static,
) -> AnyView {
    let (reply, placeholder) = (RwSignal::new(String::new()), format!("예: {example}"));
    let offer = Offer::Answer { request: request.clone(), example: example.clone() };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        answer(match reply.get_untracked() {
            typed if typed.trim().is_empty() => Err(format!("응답을 `{example}` 같은 꼴로 적으세요.")),
            typed => form::answer(&request, &typed),
        });
    };
    view! {
        <form on:submit=submit>
            <input
                class="code-input"
                aria-label="질문에 대한 응답"
                spellcheck="false"
                autocapitalize="off"
                placeholder=placeholder
                on:input=move |event| reply.set(event_target_value(&event))
            />
            <button class="button small primary">"답하기"</button>
        </form>
        {button("small quiet", "측정마다 다르게", move || session.offer.set(Some(offer.clone())))}
    }
    .into_any()
}
