//! The bar at the bottom: the controls of time, the scrubber, and the reason for the last step.

mod branches;
mod reason;
pub(crate) mod scrubber;

use leptos::prelude::*;
use sai_lessons::cues::Tool;

use crate::state::{Session, use_session};
use crate::widgets::{Icon, choice, icon};

const SPEEDS: [usize; 5] = [1, 5, 10, 60, 600];

pub(crate) fn transport() -> AnyView {
    let session = use_session();
    let always = Signal::stored(true);
    let has_past = Signal::derive(move || session.read(|timeline| timeline.position() > 0));
    let has_stop = Signal::derive(move || session.last_stop().is_some());
    let running = Memo::new(move |_| session.aim.read().is_some());
    let speed = SPEEDS.iter().position(|speed| *speed == session.speed.get_untracked()).unwrap_or_default();
    let set_speed = move |index: usize| session.speed.set(SPEEDS.get(index).copied().unwrap_or(1));
    // Time is held until the prediction is answered, so a first screen has no use for its buttons.
    let is_idle = move || session.hides(Tool::Rewind) && session.hold.read().is_some();
    // It is also how a run is stopped.
    let hides_play = move || session.hides(Tool::Play) && !running.get();
    view! {
        <section class="transport" aria-label="시간" data-running=move || running.get().to_string()>
            <div class="transport-buttons" hidden=is_idle>
                {control(Tool::Rewind, "quiet square", Icon::Flag, "멈춘 곳으로", "마지막으로 멈춘 곳으로 되감습니다 (B)", has_stop, Session::back_to_stop)}
                {control(Tool::Rewind, "square", Icon::Back, "한 번 되감기", "한 번 되감습니다 (,)", has_past, Session::step_back)}
                {control(Tool::StepOnce, "", Icon::Step, "조정 한 번", "컨트롤러 하나가 한 번 조정합니다 (.)", always, Session::step_once)}
                {control(Tool::NextChange, "", Icon::Skip, "다음 변화", "다음 주요 변화까지 진행합니다 (N)", always, Session::next_change)}
                {control(Tool::Settle, "", Icon::Last, "끝까지", "더 바뀔 것이 없을 때까지 진행합니다 (S)", always, Session::settle)}
                <button
                    class="button play"
                    class:primary=move || session.is_blue(Tool::Play)
                    hidden=hides_play
                    title="선택한 속도로 재생하거나 멈춥니다 (P)"
                    data-repeats=""
                    on:click=move |_| session.toggle_play()
                >
                    {move || icon(if running.get() { Icon::Pause } else { Icon::Play })}
                    {move || if running.get() { "멈춤" } else { "재생" }}
                </button>
                <span class="speed" hidden=move || session.hides(Tool::Play)>
                    {choice("재생 속도", SPEEDS.map(|speed| format!("×{speed}")).into(), speed, Box::new(set_speed))}
                </span>
            </div>
            {scrubber::scrubber()}
            {reason::last_reason()}
        </section>
    }
    .into_any()
}

fn control(
    tool: Tool,
    class: &'static str,
    picture: Icon,
    label: &'static str,
    about: &'static str,
    enabled: Signal<bool>,
    act: fn(Session),
) -> AnyView {
    let session = use_session();
    // Not `disabled`, which would drop the keyboard's focus on the step that exhausts the button.
    view! {
        <button
            class=move || format!("button {class}{}", if session.is_blue(tool) { " primary" } else { "" })
            hidden=move || session.hides(tool)
            title=about
            data-repeats=""
            aria-disabled=move || (!enabled.get()).then_some("true")
            on:click=move |_| act(session)
        >
            {icon(picture)}
            <span class:visually-hidden=class.contains("square")>{label}</span>
        </button>
    }
    .into_any()
}
