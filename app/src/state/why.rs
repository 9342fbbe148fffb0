//! Asking "왜?". Its replays go in slices, and a run that has moved on meanwhile drops the answer.

use leptos::prelude::*;
use sai_core::timeline::{Timeline, Why};
use sai_core::workbench::rendering::{OriginNote, live_origins};
use sai_kinds::ObjectRef;

use super::{Session, Tab};
use crate::dom::focus;
use crate::slices::{ends_at_once, in_slices};

const SEARCHING: &str = "이 값을 정한 동작을 찾는 중입니다.";

/// A "왜?" that has been answered.
#[derive(Clone, PartialEq)]
pub(crate) struct Question {
    pub(crate) object: ObjectRef,
    pub(crate) path: String,
    pub(crate) answer: Why,
    /// What set the field in a kustomization or a chart, if it came from one.
    pub(crate) origins: Vec<OriginNote>,
    /// Where the cursor was, to go back to.
    pub(crate) asked_at: usize,
}

impl Session {
    /// Goes to the step that last wrote a field, and shows what led to it.
    pub(crate) fn why(self, object: ObjectRef, path: &str) {
        self.pause();
        let Some(mut inquiry) = self.peek(|timeline| timeline.inquire(&object, path)) else {
            return self.answer(object, path, None);
        };
        if ends_at_once(&mut || inquiry.advance()) {
            return self.answer(object, path, inquiry.finish());
        }
        self.say(SEARCHING);
        let place = move || (self.turn(), self.peek(Timeline::position));
        let (asked_from, path, mut pending) = (place(), path.to_owned(), Some(inquiry));
        in_slices(Box::new(move || {
            if place() != asked_from {
                return false;
            }
            if let Some(done) = pending.take_if(|inquiry| !inquiry.advance()) {
                self.toast.update(|toast| drop(toast.take_if(|toast| toast.text == SEARCHING)));
                self.answer(object.clone(), &path, done.finish());
            }
            pending.is_some()
        }));
    }

    fn answer(self, object: ObjectRef, path: &str, answer: Option<Why>) {
        let Some(answer) = answer else { return self.say("이 필드를 쓴 기록이 없습니다.") };
        let now = self.peek(Timeline::position);
        let asked_at = self.question.get_untracked().map_or(now, |earlier| earlier.asked_at.max(now));
        self.seek(answer.writer + 1);
        let origins = self.peek(|timeline| {
            let writer = timeline.steps().get(answer.writer);
            writer.map(|writer| live_origins(timeline.cluster(), writer, &object, path)).unwrap_or_default()
        });
        self.question.set(Some(Question { object, path: path.to_owned(), answer, origins, asked_at }));
        self.show(Tab::Timeline);
        focus(".why");
    }
}
