//! Who acted last and by which rule: the one line that is always in sight.

use leptos::prelude::*;
use sai_core::korean::Korean;
use sai_core::step::Step;
use sai_core::timeline::Timeline;

use crate::state::{Halt, Tab, use_session};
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
    let outlook = Memo::new(move |_| match session.halt.get() {
        Some(Halt::Stop(label)) => Some(("badge warn", format!("⚑ {label}"))),
        Some(Halt::Settled) => Some(("badge neutral", "더 바뀔 것 없음".to_owned())),
        Some(Halt::Bound) => Some(("badge warn", "한도에서 멈춤".to_owned())),
        None if session.aim.read().is_some() => None,
        None => session.read(next_turn).map(|words| ("muted wide-only", words)),
    });
    let reason = move || match said.get() {
        Some((who, words)) => (view! { <span class="badge info number">{who}</span> }, coded(&words)).into_any(),
        None => "아직 아무 일도 일어나지 않았습니다.".into_any(),
    };
    view! {
        <div class="last-reason">
            <p tabindex="0">{reason}</p>
            <span class="outlook">{move || outlook.get().map(|(class, words)| view! { <span class=class>{words}</span> })}</span>
            {button("small more", "자세히", move || session.show(Tab::Timeline))}
        </div>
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
