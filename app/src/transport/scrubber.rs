//! The clock, the slider over the steps, and the branches.

use leptos::prelude::*;
use sai_core::timeline::Branch;
use sai_lessons::cues::Tool;

use super::branches;
use crate::state::use_session;

pub(super) fn scrubber() -> AnyView {
    let session = use_session();
    let clock = Memo::new(move |_| session.cluster(|cluster| cluster.now.clock()));
    let place = Memo::new(move |_| session.read(|timeline| (timeline.position(), timeline.steps().len())));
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
                hidden=move || session.hides(Tool::Rewind)
                min="0"
                aria-label="되감기"
                aria-valuetext=move || format!("{}, 기록 {}개 중 {}번째", clock.get(), place.get().1, place.get().0)
                on:input=move |event| session.seek(event_target_value(&event).parse().unwrap_or_default())
            />
            <span class="position number wide-only" hidden=move || session.hides(Tool::Rewind)>
                {move || format!("{} / {}", place.get().0, place.get().1)}
            </span>
            {branches::branches()}
            <button
                type="button"
                class="button small quiet all-tools"
                hidden=move || !session.has_spare_tools()
                on:click=move |_| session.shows_all_tools.update(|shows| *shows = !*shows)
            >
                {move || if session.shows_all_tools.get() { "필요한 도구만 보기" } else { "모든 도구 보기" }}
            </button>
        </div>
    }
    .into_any()
}

/// A branch by its number, and by its title or else what sets it apart.
pub(crate) fn name((index, branch): (usize, &Branch)) -> String {
    let title = Some(branch.title().trim().to_owned()).filter(|title| !title.is_empty());
    match title.or_else(|| branch.summary()) {
        Some(words) => format!("분기 {} · {words}", index + 1),
        None => format!("분기 {}", index + 1),
    }
}
