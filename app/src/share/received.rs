//! The pane beside a link's run. The run has a key of its own, so it replaces nobody's work.

use leptos::prelude::*;
use sai_lessons::link;
use sai_lessons::saved::{Replay, Restored, SavedWork};

use crate::dom::set_title;
use crate::keep;
use crate::route::Route;
use crate::slices::advance_in_slices;
use crate::state::{Work, use_session};
use crate::widgets::button;

/// Stands in an address for a payload, before the key of what was made of a link in this browser.
const KEPT: &str = "kept/";

/// The way to a link's saved work, for one who no longer has the link.
pub(super) fn route_to_kept(key: &str) -> Route {
    Route::Shared(format!("{KEPT}{key}"))
}

pub(crate) fn shared(payload: String) -> AnyView {
    set_title("공유받은 실행");
    let (key, received) = match payload.strip_prefix(KEPT).filter(|key| key.starts_with("shared/")) {
        Some(key) => (key.to_owned(), None),
        None => match link::read(&payload) {
            Ok(work) => (link::work_key(&payload), Some(work)),
            Err(why) => return failed(why.to_string()),
        },
    };
    let own_key = key.clone();
    let pane = move |saved: Option<Restored>| match received {
        _ if saved.is_some() || use_session().holds(&key) => opened(key, saved, received),
        Some(received) => first_opened(key, received),
        None => failed(
            "이 브라우저에 저장된 작업의 주소인데, 그 작업이 없습니다. ‘공유’로 만든 링크를 받으세요.".to_owned(),
        ),
    };
    keep::once_restored(&own_key, Box::new(pane))
}

fn first_opened(key: String, received: SavedWork) -> AnyView {
    let replay = match received.replay() {
        Ok(replay) => replay,
        Err(why) => return failed(why.to_string()),
    };
    let waiting = |files_only: AnyView| {
        page(view! { <p role="status">"링크에 담긴 실행을 재생하는 중입니다."</p><p>{files_only}</p> }.into_any())
    };
    let own_key = key.clone();
    keep::once_replayed(&own_key, replay, waiting, Box::new(|restored| opened(key, Some(restored), Some(received))))
}

fn opened(key: String, restored: Option<Restored>, received: Option<SavedWork>) -> AnyView {
    let session = use_session();
    crate::keep::open(session, &key, restored, Work::default);
    let abridged = received.as_ref().is_some_and(|work| work.is_abridged).then(|| {
        view! { <p>"Secret 값을 가렸거나 지운 파일을 뺀 실행입니다. 보낸 사람의 화면과 다른 곳이 있을 수 있습니다."</p> }
    });
    let is_continued = Memo::new(move |_| keep::is_saved(&key));
    let standing = move || match is_continued.get() {
        true => "이 링크에서 내가 이어서 하던 작업입니다. 보낸 사람이 보던 시점과 다릅니다.",
        false => "보낸 사람이 보던 시점에서 열었습니다. 되감거나, 고쳐서 이어 가 보세요.",
    };
    let pending = StoredValue::new_local(None::<Replay>);
    let again = received.map(|received| {
        let again = move || {
            if std::mem::replace(&mut *pending.write_value(), received.replay().ok()).is_none() {
                session.say("받은 실행을 다시 재생하는 중입니다.");
                advance_in_slices(pending, Replay::advance, move |replay| {
                    session.restart(replay.finish().work);
                    keep::forget_open(session);
                });
            }
        };
        view! { <p hidden=move || !is_continued.get()>{button("", "받은 그대로 다시 열기", again)}</p> }
    });
    page(
        view! {
            <p>{standing}</p>
            {again}
            {abridged}
            <p>"여기서 바꾼 것은 이 링크에만 저장됩니다. 내 샌드박스와 진도는 그대로입니다."</p>
        }
        .into_any(),
    )
}

fn failed(why: String) -> AnyView {
    keep::stand_in("링크가 열리지 않았습니다.");
    page(view! { <p class="callout bad" role="alert">"링크를 열 수 없습니다. "{why}</p> }.into_any())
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
