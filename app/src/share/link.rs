//! Making a link to the open run, and opening one.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_lessons::link;
use sai_lessons::saved::{Replay, Unreadable};

use super::copyable;
use crate::keep;
use crate::route::Route;
use crate::shell::set_title;
use crate::state::{Session, Tab, Work, use_session};
use crate::widgets::button;

/// Beyond this, some messengers and mail programs cut a link short.
const LONG_LINK_CHARS: usize = 2_000;
/// How long a link is replayed before the page gets a turn.
const SLICE_MS: f64 = 50.0;
/// The empty work that stands in while a link loads, or when it cannot.
const BLANK_KEY: &str = "shared/none";

pub(super) fn link_box() -> AnyView {
    let session = use_session();
    let route = session.route.get_untracked();
    let whole = window().location().href().unwrap_or_default();
    let page = whole.split('#').next().unwrap_or_default();
    let run = route.has_workbench().then(|| match link::payload(&keep::open_work(session)) {
        Ok(payload) => {
            let address = format!("{page}{}", Route::Shared(payload).href());
            let long = (address.len() > LONG_LINK_CHARS)
                .then(|| format!("링크가 {}자입니다. 메신저가 자르면 텍스트 파일에 담아 보내세요.", address.len()));
            view! {
                <p>"받는 사람은 같은 파일과 같은 실행을 지금 이 시점에서 봅니다. 그 사람의 작업은 바뀌지 않습니다."</p>
                {copyable("이 실행의 링크", "링크 복사", address.into())}
                {long.map(|words| view! { <p class="muted">{words}</p> })}
            }
            .into_any()
        }
        Err(why) => view! { <p class="callout bad">{why.to_string()}</p> }.into_any(),
    });
    let plain = run.is_none().then(|| copyable("이 화면의 링크", "링크 복사", whole.clone().into()));
    view! {
        <div class="stack">
            {run}
            {plain}
            <p class="muted">"받는 사람의 컴퓨터에서 링크가 열리지 않으면, 그쪽 사이의 ‘열기’에 붙여 넣으면 됩니다."</p>
        </div>
    }
    .into_any()
}

#[derive(Clone, Copy)]
enum Opening {
    Replaying,
    Open,
    Failed(Unreadable),
}

/// The pane beside a link's run. The run has a key of its own, so it replaces nobody's work.
pub(crate) fn shared(payload: String) -> AnyView {
    let session = use_session();
    let state = RwSignal::new(Opening::Replaying);
    set_title("공유받은 실행");
    match link::read(&payload).and_then(|work| work.replay()) {
        Ok(replay) => play_slice(session, link::work_key(&payload), replay, state),
        Err(why) => stand_in(session, state, Opening::Failed(why)),
    }
    let again = move || {
        if let Ok(restored) = link::read(&payload).and_then(|work| work.replay()?.finish()) {
            session.restart(Work { timeline: restored.timeline, drafts: restored.drafts });
        }
    };
    let body = move || match state.get() {
        Opening::Replaying => view! { <p role="status">"링크에 담긴 실행을 재생하는 중입니다."</p> }.into_any(),
        Opening::Failed(why) => {
            view! { <p class="callout bad" role="alert">"링크를 열 수 없습니다. "{why.to_string()}</p> }.into_any()
        }
        Opening::Open => view! {
            <p>"보낸 사람이 보던 시점에서 열었습니다. 되감거나, 고쳐서 이어 가 보세요."</p>
            <p>"여기서 바꾼 것은 이 링크에만 저장됩니다. 내 샌드박스와 진도는 그대로입니다."</p>
            <p>{button("", "받은 그대로 다시 열기", again.clone())}</p>
        }
        .into_any(),
    };
    view! {
        <div class="prose">
            <h2>"공유받은 실행"</h2>
            {body}
            <p><a href=Route::Home.href()>"내 작업으로 돌아가기"</a></p>
        </div>
    }
    .into_any()
}

fn play_slice(session: Session, key: String, mut replay: Replay, state: RwSignal<Opening>) {
    // Leaving the page cancels the replay.
    if state.is_disposed() {
        return;
    }
    let until = js_sys::Date::now() + SLICE_MS;
    while replay.advance() {
        if js_sys::Date::now() > until {
            stand_in(session, state, Opening::Replaying);
            Timeout::new(0, move || play_slice(session, key, replay, state)).forget();
            return;
        }
    }
    match replay.finish() {
        Ok(restored) => {
            session.open(&key, || keep::adopt(&key, restored));
            state.set(Opening::Open);
        }
        Err(why) => stand_in(session, state, Opening::Failed(why)),
    }
}

fn stand_in(session: Session, state: RwSignal<Opening>, now: Opening) {
    session.open(BLANK_KEY, Work::default);
    session.hold.set(Some("링크가 아직 열리지 않았습니다.".to_owned()));
    session.show(Tab::Lesson);
    state.set(now);
}
