//! The question before something that is hard to take back.

use std::rc::Rc;

use leptos::prelude::*;

use super::button;
use crate::state::{Session, use_session};

#[derive(Clone)]
pub(crate) struct Confirm {
    title: String,
    explanation: String,
    answers: Vec<Answer>,
}

#[derive(Clone)]
struct Answer {
    class: &'static str,
    label: String,
    choose: Rc<dyn Fn()>,
}

impl Confirm {
    pub(crate) fn new(title: impl Into<String>, explanation: impl Into<String>) -> Self {
        Self { title: title.into(), explanation: explanation.into(), answers: Vec::new() }
    }

    pub(crate) fn answer(self, label: &str, choose: impl Fn() + 'static) -> Self {
        self.with("", label, choose)
    }

    pub(crate) fn primary(self, label: &str, choose: impl Fn() + 'static) -> Self {
        self.with("primary", label, choose)
    }

    /// The answer that destroys something.
    pub(crate) fn danger(self, label: &str, choose: impl Fn() + 'static) -> Self {
        self.with("danger", label, choose)
    }

    fn with(mut self, class: &'static str, label: &str, choose: impl Fn() + 'static) -> Self {
        self.answers.push(Answer { class, label: label.to_owned(), choose: Rc::new(choose) });
        self
    }

    /// Shows it above any other dialog. Every answer closes it, and so do 취소 and Escape.
    pub(crate) fn ask(self, session: Session) {
        session.confirming.set(Some(self));
    }
}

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
