//! Who acted last and by which rule: the one line that is always in sight.

use leptos::prelude::*;
use sai_core::korean::Korean;
use sai_core::step::Step;
use sai_core::timeline::Timeline;
use sai_lessons::cues::Tool;

use crate::state::{Halt, Session, Tab, use_session};
use crate::widgets::{button, coded};

pub(super) fn last_reason() -> AnyView {
    let session = use_session();
    let said = Memo::new(move |_| {
        let index = session.shown_step()?;
        session.read(|timeline| {
            let step = timeline.steps().get(index)?;
            Some((format!("{} {}", step.time.clock(), step.actor.korean()), words(step)))
        })
    });
    let reason = move || match said.get() {
        Some((who, words)) => (view! { <span class="badge info number">{who}</span> }, coded(&words)).into_any(),
        None => "아직 아무 일도 일어나지 않았습니다.".into_any(),
    };
    view! {
        <div class="last-reason">
            <p tabindex="0">{reason}</p>
            {outlook(session)}
            <button type="button" class="button small more" hidden=move || session.hides(Tool::Timeline) on:click=move |_| session.show(Tab::Timeline)>
                "자세히"
            </button>
        </div>
    }
    .into_any()
}

/// Why time stands still, or what comes next.
fn outlook(session: Session) -> AnyView {
    let words = Memo::new(move |_| match session.halt.get() {
        Some(halt @ Halt::Stop(_)) => Some(("badge warn pinned", format!("⚑ {}", halt.label()))),
        Some(halt @ Halt::Finished) => Some(("badge ok pinned", halt.label().to_owned())),
        Some(halt @ Halt::DeadEnd) => Some(("badge bad pinned", halt.label().to_owned())),
        Some(halt @ Halt::Settled) => Some(("badge neutral", halt.label().to_owned())),
        Some(halt) => Some(("badge warn", halt.label().to_owned())),
        None if session.hurrying.get() => Some(("badge info", "변화 없는 구간을 빨리 넘기는 중".to_owned())),
        None if session.aim.read().is_some() => None,
        None => session.read(next_turn).map(|words| ("muted wide-only", words)),
    });
    let has_choice = Memo::new(move |_| {
        session.aim.read().is_none()
            && !session.previewing.get()
            && session.read(|timeline| timeline.action_ahead().is_some())
    });
    let do_nothing = move || button("small", "아무것도 하지 않았다면?", move || session.do_nothing());
    view! {
        <span class="outlook">
            {move || words.get().map(|(class, words)| view! { <span class=class>{words}</span> })}
            {move || has_choice.get().then(do_nothing)}
        </span>
    }
    .into_any()
}

fn words(step: &Step) -> String {
    match (&step.outcome, step.action().and(step.main_reason())) {
        (Some(outcome), _) if outcome.fails => format!("{} → 실패했습니다. {}", step.korean(), outcome.help),
        (_, Some(reason)) => format!("{} → {}", step.korean(), reason.korean()),
        _ => step.korean(),
    }
}

fn next_turn(timeline: &Timeline) -> Option<String> {
    if !timeline.is_at_end() {
        return Some("되감은 시점입니다".to_owned());
    }
    let next = timeline.simulator().upcoming().next()?;
    Some(format!("다음: {} {}", next.at.clock(), next.controller.korean()))
}
