//! The question before something that is hard to take back.

use std::rc::Rc;

use leptos::prelude::*;

use super::Session;

#[derive(Clone)]
pub(crate) struct Confirm {
    pub(crate) title: String,
    pub(crate) explanation: String,
    pub(crate) answers: Vec<Answer>,
}

#[derive(Clone)]
pub(crate) struct Answer {
    pub(crate) class: &'static str,
    pub(crate) label: String,
    pub(crate) choose: Rc<dyn Fn()>,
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
