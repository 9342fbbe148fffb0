//! The timeline panel: every step of the branch, and the one at the cursor in full.

mod detail;
mod list;
mod why;

use leptos::prelude::*;

use crate::state::use_session;

pub(crate) fn timeline() -> AnyView {
    let session = use_session();
    let question = Memo::new(move |_| session.question.get());
    view! {
        {move || match question.get() {
            Some(question) => untrack(|| why::why(question)),
            None => untrack(list::list),
        }}
        {detail::detail()}
    }
    .into_any()
}
