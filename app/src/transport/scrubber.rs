//! The clock, the slider over the steps, and the branches.

use leptos::prelude::*;
use sai_core::korean::Korean;
use sai_core::timeline::{Branch, Timeline};
use sai_core::workbench::history;

use crate::state::use_session;
use crate::widgets::choice;

pub(super) fn scrubber() -> AnyView {
    let session = use_session();
    let clock = Memo::new(move |_| session.cluster(|cluster| cluster.now.clock()));
    let place = Memo::new(move |_| session.read(|timeline| (timeline.position(), timeline.steps().len())));
    let branches = Memo::new(move |_| {
        session.read(|timeline| {
            (timeline.branches().iter().enumerate().map(name).collect::<Vec<_>>(), timeline.branch_index())
        })
    });
    let switch = move |index| session.change(|timeline: &mut Timeline| timeline.switch_to(index));
    let slider = NodeRef::<leptos::html::Input>::new();
    // The end first: a slider cuts its value to the end that it has.
    Effect::new(move || {
        if let (Some(slider), (position, length)) = (slider.get(), place.get()) {
            slider.set_max(&length.to_string());
            slider.set_value(&position.to_string());
        }
    });
    view! {
        <div class="scrubber">
            <span class="clock number" role="timer" aria-label="시뮬레이터 시계">{clock}</span>
            <input
                node_ref=slider
                type="range"
                min="0"
                aria-label="되감기"
                aria-valuetext=move || format!("{}, 기록 {}개 중 {}번째", clock.get(), place.get().1, place.get().0)
                on:input=move |event| session.seek(event_target_value(&event).parse().unwrap_or_default())
            />
            <span class="position number wide-only">{move || format!("{} / {}", place.get().0, place.get().1)}</span>
            {move || {
                let (names, current) = branches.get();
                (names.len() > 1).then(|| choice("분기", names, current, Box::new(switch)))
            }}
        </div>
    }
    .into_any()
}

/// A branch is known by when it left, and by what was done first on it.
pub(crate) fn name((index, branch): (usize, &Branch)) -> String {
    let own = branch.origin().and_then(|(_, shared)| branch.steps().get(shared..)).unwrap_or_default();
    let first = own.iter().take(8).find(|step| history::command_of(step).is_some()).or(own.first());
    match first {
        _ if !branch.title().is_empty() => format!("분기 {} · {}", index + 1, branch.title()),
        Some(step) => {
            format!("분기 {} · {} {}", index + 1, step.time.clock(), step.korean().chars().take(48).collect::<String>())
        }
        None => format!("분기 {}", index + 1),
    }
}
