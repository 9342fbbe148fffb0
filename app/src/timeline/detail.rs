//! One step in full: who woke and why, what it saw, the rule, and each field from what to what.

use std::rc::Rc;

use leptos::prelude::*;
use sai_core::korean::Korean;
use sai_core::patch::{Change, Effect as Written, Patch};
use sai_core::step::Step;
use sai_core::timeline::Timeline;
use sai_core::workbench::listing::brief;
use serde_json::Value;

use crate::state::{Session, use_session};
use crate::widgets::{button, coded};

/// A step may write a thousand pods, or a thousand fields of one Workflow.
const MOST_SHOWN: usize = 40;

pub(super) fn detail() -> AnyView {
    let session = use_session();
    let step_at = |timeline: &Timeline, index: Option<usize>| timeline.steps().get(index?).cloned();
    // Another branch has another step at the same index.
    let shown = Memo::new(move |_| {
        let index = session.shown_step();
        (
            session.opened.get(),
            index,
            session.read(|timeline| step_at(timeline, index)).map(|step| Rc::as_ptr(&step).addr()),
        )
    });
    let body = move || session.peek(|timeline| step_at(timeline, shown.get().1)).map(|step| sections(session, &step));
    view! { <section class="step-detail" aria-label="자세히 보기" tabindex="0">{body}</section> }.into_any()
}

fn sections(session: Session, step: &Step) -> AnyView {
    let target = step.target().map(ToString::to_string);
    let causes = step.causes().iter().map(|cause| {
        let position = cause.step() + 1;
        let source = session.peek(|timeline| timeline.steps().get(cause.step())?.controller());
        // Two causes may read alike, and differ only in whose step they were.
        let label = match (step.causes().len(), source) {
            (1, _) => "깨운 기록으로".to_owned(),
            (_, Some(controller)) => format!("{} 기록으로", controller.korean()),
            (_, None) => "내 동작으로".to_owned(),
        };
        let go = button("small", &label, move || session.seek(position));
        view! { <p>{cause.korean()} " " {go}</p> }.into_any()
    });
    let done = step.action().map(|action| {
        let position = step.index;
        let without = move || {
            session.seek(position);
            session.do_nothing();
        };
        let offer = (!session.previewing.get()).then(|| button("small", "하지 않았다면?", without));
        view! { <p>{coded(&action.korean())} " " {offer}</p> }.into_any()
    });
    let printed = step.outcome.iter().chain(&step.returned).flat_map(|outcome| [&outcome.printed, &outcome.help]);
    let printed = printed
        .filter(|text| !text.is_empty())
        .map(|text| view! { <pre class="listing">{text.clone()}</pre> }.into_any());
    let saw = step.saw().map(|(field, value)| {
        view! { <p><code>{field.to_owned()} ": " <b>{value.to_owned()}</b></code></p> }.into_any()
    });
    let mut changes: Vec<AnyView> = step.patches.iter().take(MOST_SHOWN).map(|patch| written(session, patch)).collect();
    changes.extend(and_more(step.patches.len()));
    if changes.is_empty() && step.controller().is_some() {
        changes.push(paragraph("아무것도 바꾸지 않았습니다."));
    }
    let events = step.events.iter().take(MOST_SHOWN).map(|event| {
        view! { <p lang="en"><code><b>{event.reason.clone()}</b> " " {event.message.clone()}</code></p> }.into_any()
    });
    let notices = step.notices.iter().map(|notice| paragraph(&format!("{}: {}", notice.kind.korean(), notice.text)));
    let questions = step.questions.iter().map(|question| paragraph(&question.text));
    view! {
        <h2><time class="number">{step.time.clock()}</time> " " {step.actor.korean()} " " <code>{target}</code></h2>
        <dl class="facts">
            {section("한 일", done.into_iter().chain(printed).collect())}
            {section("규칙", step.reasons.iter().take(MOST_SHOWN).map(|reason| paragraph(&reason.korean())).collect())}
            {section("깬 이유", causes.collect())}
            {section("바꾼 것", changes)}
            {section("본 것", saw.collect())}
            {section("이벤트", events.collect())}
            {section("안내", questions.chain(notices).collect())}
            {section("다음", step.next_wake.iter().map(|at| paragraph(&format!("{}에 다시 조정합니다.", at.clock()))).collect())}
        </dl>
    }
    .into_any()
}

fn section(title: &'static str, items: Vec<AnyView>) -> Option<AnyView> {
    (!items.is_empty()).then(|| view! { <dt>{title}</dt> <dd>{items}</dd> }.into_any())
}

fn paragraph(text: &str) -> AnyView {
    view! { <p>{coded(text)}</p> }.into_any()
}

fn and_more(count: usize) -> Option<AnyView> {
    (count > MOST_SHOWN).then(|| paragraph(&format!("… 그 밖에 {}개", count - MOST_SHOWN)))
}

fn written(session: Session, patch: &Patch) -> AnyView {
    let (class, verb) = match patch.effect {
        Written::Created => ("badge ok", "만듦"),
        Written::Changed(_) => ("badge info", "고침"),
        Written::Removed => ("badge bad", "지움"),
    };
    let (object, changes) = (patch.object.clone(), patch.changes());
    view! {
        <div class="patch">
            <span class=class>{verb}</span> " "
            <button class="link" on:click=move |_| session.inspect(object.clone())><code>{patch.object.to_string()}</code></button>
            {changes.iter().take(MOST_SHOWN).map(change).collect_view()}
            {and_more(changes.len())}
        </div>
    }
    .into_any()
}

pub(super) fn change(change: &Change) -> AnyView {
    let shown = |value: &Value| if value.is_null() { "(없음)".to_owned() } else { brief(value) };
    let path = change.path.split_inclusive('.').map(|part| (part.to_owned(), leptos::html::wbr())).collect_view();
    view! {
        <p class="change">
            <code>{path} ": " <span class="muted">{shown(&change.from)}</span> " → " <b>{shown(&change.to)}</b></code>
        </p>
    }
    .into_any()
}
