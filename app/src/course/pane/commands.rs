//! Prose whose commands are buttons. Where the terminal is out of sight, the output shows under the prose.

use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use sai_lessons::Pack;

use crate::course::prose;
use crate::dom::bring_into_view;
use crate::state::{Aim, Tab, use_session};
use crate::terminal::{entry, last_entries};
use crate::widgets::button;

pub(in crate::course) fn runnable(pack: &Pack, markdown: &str) -> AnyView {
    let session = use_session();
    let (pressed, last) = (RwSignal::new(None::<String>), last_entries(session, 1));
    let output = NodeRef::<Div>::new();
    let run = move |event: MouseEvent| {
        let Some(command) = prose::clicked(&event, "data-command") else { return };
        event.prevent_default();
        pressed.set(session.try_run(&command).then_some(command));
        request_animation_frame(move || {
            output.try_get_untracked().flatten().iter().for_each(|output| bring_into_view(output))
        });
    };
    let shown = Memo::new(move |_| {
        let line = pressed.get().filter(|_| !session.layout.shows(Tab::Editor))?;
        last.get().pop().filter(|entry| entry.line == line)
    });
    let is_waiting =
        Memo::new(move |_| shown.read().is_some() && session.read(|timeline| timeline.simulator().is_waiting()));
    let wait = move || button("small", "끝날 때까지 시간 보내기", move || session.run_to(Aim::Returned));
    view! {
        <div on:click=run>
            {prose::block(pack, markdown, true)}
            <div class="lesson-output" node_ref=output role="group" aria-label="명령의 출력" tabindex="0" hidden=move || shown.read().is_none()>
                {move || shown.get().map(entry)}
                {move || is_waiting.get().then(wait)}
            </div>
        </div>
    }
    .into_any()
}
