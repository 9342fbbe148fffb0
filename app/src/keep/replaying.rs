//! Saved work and links are played again before they open. A long one gets a pane that says so meanwhile.

use leptos::prelude::*;
use sai_lessons::saved::{Cause, Replay, Restored, Unreadable};

use super::{rescue, with_vault};
use crate::slices::{ends_at_once, in_slices};
use crate::state::{Session, Tab, Work, use_session};
use crate::widgets::button;

/// The empty work that stands in while another loads, or when it cannot.
const BLANK_KEY: &str = "shared/none";

type Pane<T> = Box<dyn FnOnce(T) -> AnyView>;

/// Builds `pane` with the work saved under `key`. There is none where this tab has that work open already.
pub(crate) fn once_restored(key: &str, pane: Pane<Option<Restored>>) -> AnyView {
    let session = use_session();
    let Some(replay) = (!session.holds(key)).then(|| saved_replay(key)).flatten() else { return pane(None) };
    let own_key = key.to_owned();
    let waiting = view! {
        <div class="prose">
            <h2>"하던 작업"</h2>
            <p role="status">"저장해 둔 실행이 길어서 재생하는 데 시간이 걸립니다. 끝나면 멈춘 곳에서 열립니다."</p>
            <p>{button("", "보관함으로 옮기고 새로 시작", move || give_up(session, &own_key))}</p>
        </div>
    };
    let own_key = key.to_owned();
    once_replayed(key, replay, waiting.into_any(), Box::new(move |result| pane(or_set_aside(&own_key, result))))
}

fn give_up(session: Session, key: &str) {
    let is_moved = with_vault(|vault| {
        let before = vault.work(key);
        vault.set_aside(key, Cause::Reset);
        // The learner asked for this, so it is no news for a banner.
        vault.take_news();
        vault.work(key) != before
    });
    if is_moved {
        session.say("하던 작업을 보관함으로 옮겼습니다.");
        session.route.notify();
    } else {
        session.say("브라우저에 저장할 수 없어서 보관함으로 옮기지 못했습니다. 재생은 계속합니다.");
    }
}

/// Builds `pane` with the outcome of `replay`, and shows `waiting` until then. Leaving the page cancels it.
pub(crate) fn once_replayed(
    key: &str,
    mut replay: Replay,
    waiting: AnyView,
    pane: Pane<Result<Restored, Unreadable>>,
) -> AnyView {
    let key = key.to_owned();
    // Named before each step, in case the replay is what panics.
    let advance = move |replay: &mut Replay| {
        rescue::note_opening(&key);
        replay.advance()
    };
    if ends_at_once(&mut || advance(&mut replay)) {
        return pane(replay.finish());
    }
    stand_in("실행을 재생하는 중입니다. 끝난 뒤에 다시 해 보세요.");
    let replaying = use_session().replaying;
    replaying.set(true);
    on_cleanup(move || replaying.set(false));
    let (pending, waiting) = (StoredValue::new_local(Some((replay, pane))), StoredValue::new_local(Some(waiting)));
    let is_over = RwSignal::new(false);
    in_slices(Box::new(move || {
        let goes_on = pending.try_update_value(|pending| pending.as_mut().is_some_and(|(replay, _)| advance(replay)));
        if goes_on == Some(false) {
            replaying.set(false);
            is_over.set(true);
        }
        goes_on == Some(true)
    }));
    (move || match is_over.get().then(|| pending.write_value().take()).flatten() {
        Some((replay, pane)) => untrack(|| pane(replay.finish())),
        None => waiting.write_value().take().into_any(),
    })
    .into_any()
}

/// Opens an empty cluster in which time and commands are refused with `reason`.
pub(crate) fn stand_in(reason: &str) {
    let session = use_session();
    // Time never runs here, so what was saved is only text, and quick to replay.
    let saved = saved_replay(BLANK_KEY).and_then(|replay| or_set_aside(BLANK_KEY, replay.finish()));
    session.open(BLANK_KEY, saved, Work::default);
    session.hold.set(Some(reason.to_owned()));
    session.show(Tab::Lesson);
}

fn saved_replay(key: &str) -> Option<Replay> {
    or_set_aside(key, with_vault(|vault| vault.work(key))?.replay())
}

fn or_set_aside<T>(key: &str, result: Result<T, Unreadable>) -> Option<T> {
    result.inspect_err(|why| with_vault(|vault| vault.set_aside(key, (*why).into()))).ok()
}
