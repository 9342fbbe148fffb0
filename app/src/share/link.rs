//! Making a link to the open run, and opening one.

use leptos::prelude::*;
use sai_lessons::link;
use sai_lessons::saved::{Replay, Restored, SavedWork, Unreadable};

use super::copyable;
use crate::keep;
use crate::route::Route;
use crate::shell::set_title;
use crate::slices::advance_in_slices;
use crate::state::{Work, use_session};
use crate::widgets::button;

/// Beyond this, some messengers and mail programs cut a link short.
const LONG_LINK_CHARS: usize = 2_000;

pub(super) fn link_box() -> AnyView {
    let session = use_session();
    let route = session.route.get_untracked();
    let whole = window().location().href().unwrap_or_default();
    let page = whole.split('#').next().unwrap_or_default();
    let has_run = route.has_workbench() && !session.replaying.get_untracked();
    let run = has_run.then(|| match link::payload(&keep::open_work(session)) {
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

/// The pane beside a link's run. The run has a key of its own, so it replaces nobody's work.
pub(crate) fn shared(payload: String) -> AnyView {
    set_title("공유받은 실행");
    let key = link::work_key(&payload);
    let work = match link::read(&payload) {
        Ok(work) => work,
        Err(why) => return failed(why),
    };
    let own_key = key.clone();
    let pane = move |saved: Option<Restored>| {
        if saved.is_some() || use_session().holds(&key) { opened(&key, saved, work) } else { first_opened(key, work) }
    };
    keep::once_restored(&own_key, Box::new(pane))
}

fn first_opened(key: String, received: SavedWork) -> AnyView {
    let replay = match received.replay() {
        Ok(replay) => replay,
        Err(why) => return failed(why),
    };
    let waiting = page(view! { <p role="status">"링크에 담긴 실행을 재생하는 중입니다."</p> }.into_any());
    let own_key = key.clone();
    let open = move |result: Result<Restored, Unreadable>| {
        result.map_or_else(failed, |restored| opened(&key, Some(restored), received))
    };
    keep::once_replayed(&own_key, replay, waiting, Box::new(open))
}

fn opened(key: &str, restored: Option<Restored>, received: SavedWork) -> AnyView {
    let session = use_session();
    session.open(key, restored, Work::default);
    let pending = StoredValue::new_local(None::<Replay>);
    let again = move || {
        let was_idle = std::mem::replace(&mut *pending.write_value(), received.replay().ok()).is_none();
        if was_idle {
            session.say("받은 실행을 다시 재생하는 중입니다.");
            advance_in_slices(pending, Replay::advance, move |replay| match replay.finish() {
                Ok(restored) => session.restart(keep::work_of(restored)),
                Err(why) => session.say(why.to_string()),
            });
        }
    };
    page(
        view! {
            <p>"보낸 사람이 보던 시점에서 열었습니다. 되감거나, 고쳐서 이어 가 보세요."</p>
            <p>"여기서 바꾼 것은 이 링크에만 저장됩니다. 내 샌드박스와 진도는 그대로입니다."</p>
            <p>{button("", "받은 그대로 다시 열기", again)}</p>
        }
        .into_any(),
    )
}

fn failed(why: Unreadable) -> AnyView {
    keep::stand_in("링크가 열리지 않았습니다.");
    page(view! { <p class="callout bad" role="alert">"링크를 열 수 없습니다. "{why.to_string()}</p> }.into_any())
}

fn page(body: AnyView) -> AnyView {
    view! {
        <div class="prose">
            <h2>"공유받은 실행"</h2>
            {body}
            <p><a href=Route::Home.href()>"내 작업으로 돌아가기"</a></p>
        </div>
    }
    .into_any()
}
