//! The answer to "왜?": the step that last wrote a field, and the chain of causes back to the learner's action.

use leptos::prelude::*;
use sai_core::json::path_covers;
use sai_core::korean::Korean;
use sai_core::step::Step;

use super::detail;
use crate::state::{Question, Session, use_session};
use crate::widgets::{Icon, button, coded, icon_button};

/// An hour of measurements is a chain of hundreds. Its two ends tell the story.
const KEPT_AT_EACH_END: usize = 12;

pub(super) fn why(question: Question) -> AnyView {
    let session = use_session();
    let Question { object, path, writer, asked_at } = question;
    let chain = session.peek(|timeline| timeline.causes(writer).cloned().collect::<Vec<_>>());
    let patches = chain.first().into_iter().flat_map(|step| &step.patches).filter(|patch| patch.object == object);
    let changes = patches.flat_map(|patch| patch.changes());
    let changes = changes.filter(|change| path_covers(&change.path, &path) || path_covers(&path, &change.path));
    let skipped = KEPT_AT_EACH_END..chain.len().saturating_sub(KEPT_AT_EACH_END);
    let links = chain.iter().enumerate().filter_map(|(place, step)| match place {
        _ if !skipped.contains(&place) => Some(link(session, step)),
        KEPT_AT_EACH_END => {
            Some(view! { <li class="muted">{format!("… 그 사이의 조정 {}번", skipped.len())}</li> }.into_any())
        }
        _ => None,
    });
    let go_back = move || {
        session.question.set(None);
        session.seek(asked_at);
    };
    view! {
        <section class="why" aria-label="왜?" tabindex="-1">
            <header>
                <h2>"왜? " <code>{format!("{object} {path}")}</code></h2>
                {button("small", "묻기 전 시점으로", go_back)}
                {icon_button(Icon::Close, "이 시점에 머물고 닫기", move || session.question.set(None))}
            </header>
            {changes.take(3).map(detail::change).collect_view()}
            <p class="muted">"맨 위가 이 값을 쓴 기록이고, 아래로 갈수록 앞선 원인입니다."</p>
            <ol class="causes">{links.collect_view()}</ol>
        </section>
    }
    .into_any()
}

fn link(session: Session, step: &Step) -> AnyView {
    let position = step.index + 1;
    let is_current = move || session.read(|timeline| timeline.position() == position).then_some("step");
    view! {
        <li>
            <button aria-current=is_current on:click=move |_| session.seek(position)>
                <b class="number">{format!("{} {}", step.time.clock(), step.actor.korean())}</b> " " {coded(&step.korean())}
            </button>
        </li>
    }
    .into_any()
}
