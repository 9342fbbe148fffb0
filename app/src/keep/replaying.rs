//! Saved work and links are played again before they open. A long one gets a pane that says so meanwhile.

use leptos::prelude::*;
use sai_lessons::saved::{Replay, Restored};

use super::{rescue, with_vault};
use crate::state::{Opening, Tab, Work, once_played, use_session};
use crate::widgets::button;

/// The empty work that stands in while another loads, or when it cannot.
const BLANK_KEY: &str = "shared/none";

type Pane<T> = Box<dyn FnOnce(T) -> AnyView>;

/// Builds `pane` with the work saved under `key`. There is none where this tab has that work open already.
pub(crate) fn once_restored(key: &str, pane: Pane<Option<Restored>>) -> AnyView {
    let session = use_session();
    let Some(replay) = (!session.holds(key)).then(|| saved_replay(key)).flatten() else { return pane(None) };
    let waiting = |files_only: AnyView| {
        view! {
            <div class="prose">
                <h2>"하던 작업"</h2>
                <p role="status">"저장해 둔 실행이 길어서 재생하는 데 시간이 걸립니다. 끝나면 보던 시점에서 열립니다."</p>
                <p>{files_only}</p>
            </div>
        }
        .into_any()
    };
    once_replayed(key, replay, waiting, Box::new(|restored| pane(Some(restored))))
}

/// Builds `pane` with the outcome of `replay`. Until then it shows `waiting`, which is given the button that stops
/// waiting. Leaving the page cancels it.
pub(crate) fn once_replayed(
    key: &str,
    replay: Replay,
    waiting: fn(AnyView) -> AnyView,
    pane: Pane<Restored>,
) -> AnyView {
    once_played(Box::new(Replaying { key: key.to_owned(), replay, is_whole: false, waiting, pane }))
}

struct Replaying {
    key: String,
    replay: Replay,
    is_whole: bool,
    waiting: fn(AnyView) -> AnyView,
    pane: Pane<Restored>,
}

impl Opening for Replaying {
    fn advance(&mut self) -> bool {
        // Named before each step, in case the replay is what panics.
        rescue::note_opening(&self.key);
        self.is_whole = !self.replay.advance();
        !self.is_whole
    }

    fn waiting(&self, is_over: RwSignal<bool>) -> AnyView {
        stand_in("실행을 재생하는 중입니다. 끝난 뒤에 다시 해 보세요.");
        (self.waiting)(button("", "기다리지 않고 파일만 열기", move || is_over.set(true)))
    }

    fn pane(mut self: Box<Self>) -> AnyView {
        if !self.is_whole {
            self.replay.give_up();
        }
        (self.pane)(self.replay.finish())
    }
}

/// Opens an empty cluster in which time and commands are refused with `reason`.
pub(crate) fn stand_in(reason: &str) {
    let session = use_session();
    // Time never runs here, so what was saved is only text, and quick to replay.
    let saved = saved_replay(BLANK_KEY).map(Replay::finish);
    super::open(session, BLANK_KEY, saved, Work::default);
    session.hold.set(Some(reason.to_owned()));
    session.show(Tab::Lesson);
}

fn saved_replay(key: &str) -> Option<Replay> {
    let replay = with_vault(|vault| vault.work(key))?.replay();
    replay.inspect_err(|why| with_vault(|vault| vault.set_aside(key, (*why).into()))).ok()
}
