//! The dialog in which a [`Confirm`] is asked.

use leptos::prelude::*;

use super::button;
use crate::state::{Answer, Confirm, use_session};

pub(crate) fn confirm_dialog() -> AnyView {
    let confirming = use_session().confirming;
    let dialog = move |Confirm { title, explanation, answers }| {
        let element = NodeRef::<leptos::html::Dialog>::new();
        element.on_load(|dialog| drop(dialog.show_modal()));
        // Closing gives the focus back, which taking the dialog out of the page would not.
        let close = move || {
            element.get_untracked().iter().for_each(|dialog| dialog.close());
            confirming.set(None);
        };
        let answer = move |Answer { class, label, choose }| {
            button(class, &label, move || {
                close();
                choose();
            })
        };
        // 취소 comes first and so has the focus: a key that is held down confirms nothing.
        view! {
            <dialog node_ref=element role="alertdialog" aria-label=title.clone() aria-describedby="confirm-explanation" on:cancel=move |_: web_sys::Event| close()>
                <div class="stack">
                    <h2>{title.clone()}</h2>
                    <p id="confirm-explanation">{explanation}</p>
                    <div class="row confirm-answers">
                        {button("", "취소", close)}
                        {answers.into_iter().map(answer).collect_view()}
                    </div>
                </div>
            </dialog>
        }
    };
    (move || confirming.get().map(dialog)).into_any()
}
