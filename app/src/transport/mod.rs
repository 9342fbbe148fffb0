//! The bar at the bottom: the controls of time, the scrubber, and the reason for the last step.

mod branches;
mod reason;
pub(crate) mod scrubber;

use leptos::prelude::*;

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
    view! {
        <section class="transport" aria-label="시간" data-running=move || running.get().to_string()>
            <div class="transport-buttons">
                {control("quiet square", Icon::Flag, "멈춘 곳으로", "마지막으로 멈춘 곳으로 되감습니다 (B)", has_stop, Session::back_to_stop)}
                {control("square", Icon::Back, "한 번 되감기", "한 번 되감습니다 (,)", has_past, Session::step_back)}
                {control("", Icon::Step, "조정 한 번", "컨트롤러 하나가 한 번 조정합니다 (.)", always, Session::step_once)}
                {control("primary", Icon::Skip, "다음 변화", "눈여겨볼 다음 변화까지 갑니다 (N)", always, Session::next_change)}
                {control("", Icon::Last, "끝까지", "더 바뀔 것이 없을 때까지 갑니다 (S)", always, Session::settle)}
                <button class="button play" title="고른 속도로 시간을 흘리거나 멈춥니다 (P)" data-repeats="" on:click=move |_| session.toggle_play()>
                    {move || icon(if running.get() { Icon::Pause } else { Icon::Play })}
                    {move || if running.get() { "멈춤" } else { "재생" }}
                </button>
                {choice("재생 속도", SPEEDS.map(|speed| format!("×{speed}")).into(), speed, Box::new(set_speed))}
            </div>
            {scrubber::scrubber()}
            {reason::last_reason()}
        </section>
    }
    .into_any()
}

fn control(
    class: &str,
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
            class=format!("button {class}")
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
