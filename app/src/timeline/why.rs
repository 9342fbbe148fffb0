//! The answer to "왜?": the step that last wrote a field, and the chain of causes back to the actions that decided it.

use leptos::prelude::*;
use sai_core::korean::Korean;
use sai_core::step::Step;
use sai_core::timeline::Role;
use sai_core::workbench::rendering::OriginNote;
use sai_lang::json::path_covers;

use super::detail;
use crate::state::{Question, Session, use_session};
use crate::widgets::{Icon, button, coded, icon_button};

/// An hour of measurements is a chain of hundreds. Its two ends tell the story.
const KEPT_AT_EACH_END: usize = 4;
const CUT_SHORT: &str =
    "실행이 길어서 원인을 끝까지 확인하지 못했습니다. 이 값을 정한 동작이 더 있거나 다를 수 있습니다.";

pub(super) fn why(question: Question) -> AnyView {
    let session = use_session();
    let Question { object, path, answer, origins, asked_at } = question;
    let step_at = |index: usize| session.peek(|timeline| timeline.steps().get(index).cloned());
    let writer = step_at(answer.writer);
    let patches = writer.iter().flat_map(|step| &step.patches).filter(|patch| patch.object == object);
    let changes = patches.flat_map(|patch| patch.changes());
    let changes = changes.filter(|change| path_covers(&change.path, &path) || path_covers(&path, &change.path));
    let skipped = KEPT_AT_EACH_END..answer.route.len().saturating_sub(KEPT_AT_EACH_END);
    let reconciles = answer.route.iter().enumerate().filter_map(|(place, index)| match place {
        _ if !skipped.contains(&place) || skipped.len() == 1 => Some(link(session, &*step_at(*index)?, None)),
        KEPT_AT_EACH_END => {
            Some(view! { <li class="muted">{format!("… 그 사이의 조정 {}번", skipped.len())}</li> }.into_any())
        }
        _ => None,
    });
    let actions = answer.actions.iter().filter_map(|&(index, role)| Some(link(session, &*step_at(index)?, Some(role))));
    let caveat = answer.is_cut_short.then(|| view! { <p class="muted">{CUT_SHORT}</p> });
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
            {changes.take(3).map(|change| detail::change(&change)).collect_view()}
            {(!origins.is_empty()).then(|| origin_list(origins))}
            <p class="muted">"맨 위가 이 값을 쓴 기록입니다. 원인을 따라 내려가면 이 값을 정한 동작이 나옵니다."</p>
            <ol class="causes">{reconciles.chain(actions).collect_view()}</ol>
            {caveat}
        </section>
    }
    .into_any()
}

fn origin_list(origins: Vec<OriginNote>) -> AnyView {
    let item = |origin: OriginNote| {
        view! {
            <li>
                <code class="render-place">{origin.place}</code> " " <code>{origin.value}</code>
                <br /> <small class="muted">{coded(&origin.words)}</small>
            </li>
        }
    };
    view! { <ol class="why-origins" aria-label="이 값을 정한 파일">{origins.into_iter().map(item).collect_view()}</ol> }
        .into_any()
}

fn link(session: Session, step: &Step, role: Option<Role>) -> AnyView {
    let position = step.index + 1;
    let is_current = move || session.read(|timeline| timeline.position() == position).then_some("step");
    view! {
        <li>
            <button aria-current=is_current on:click=move |_| session.seek(position)>
                <b class="number">{format!("{} {}", step.time.clock(), step.actor.korean())}</b> " " {coded(&step.korean())}
                {role.map(|role| view! { <br /> <small class="muted">{role.korean()}</small> })}
            </button>
        </li>
    }
    .into_any()
}
