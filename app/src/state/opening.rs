//! A pane that has to play a run before it can be shown.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::use_session;
use crate::slices::{ends_at_once, in_slices};

pub(crate) trait Opening {
    /// Plays a little more, and says whether there was any left.
    fn advance(&mut self) -> bool;

    /// What takes the pane's place meanwhile. Setting `is_over` ends the wait.
    fn waiting(&self, is_over: RwSignal<bool>) -> AnyView;

    fn pane(self: Box<Self>) -> AnyView;
}

/// The other panels are hidden until the pane is there. Leaving the page cancels it.
pub(crate) fn once_played(mut opening: Box<dyn Opening>) -> AnyView {
    let session = use_session();
    // The first time, all of the code is still being compiled, and there is no screen to keep steady.
    if session.opened.get_untracked() > 0 && ends_at_once(&mut || opening.advance()) {
        return opening.pane();
    }
    let (is_over, replaying) = (RwSignal::new(false), session.replaying);
    let waiting = opening.waiting(is_over);
    replaying.set(true);
    on_cleanup(move || replaying.set(false));
    let pending = StoredValue::new_local(Some(opening));
    in_slices(Box::new(move || {
        let goes_on = pending.try_update_value(|pending| pending.as_mut().map(|opening| opening.advance())).flatten();
        if goes_on == Some(false) {
            // The pane gets a task of its own.
            Timeout::new(0, move || _ = is_over.try_set(true)).forget();
        }
        goes_on == Some(true)
    }));
    let mut waiting = Some(waiting);
    // The learner and the last slice may both end the wait, and the pane is built once.
    let has_ended = Memo::new(move |_| is_over.get());
    (move || match has_ended.get().then(|| pending.write_value().take()).flatten() {
        Some(opening) => untrack(|| {
            replaying.set(false);
            opening.pane()
        }),
        None => view! { <div class="opening">{waiting.take()}</div> }.into_any(),
    })
    .into_any()
}
