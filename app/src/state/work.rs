//! Opening, leaving and restarting work. None of them loses any.

use std::collections::BTreeMap;
use std::rc::Rc;

use leptos::prelude::*;
use sai_core::timeline::{Preview, Timeline};

use super::{Session, Work};

const RESTARTED: &str = "새로 시작했습니다.";

type Watcher = Rc<dyn Fn(&str, &Work)>;

/// Work that is not on screen.
#[derive(Default)]
pub(super) struct Parked {
    left: BTreeMap<String, Work>,
    before_restart: Option<Work>,
    pub(super) preview: Option<Preview>,
    pub(super) file_before_preview: String,
    on_leave: Option<Watcher>,
    on_reset: Option<Watcher>,
}

impl Session {
    /// Whether the work under `key` is open, or was left in this tab.
    pub(crate) fn holds(self, key: &str) -> bool {
        self.key.get_untracked() == key || self.parked.read_value().left.contains_key(key)
    }

    /// Opens, paused, what was left under `key` in this tab, or else `start()`.
    pub(crate) fn open(self, key: &str, start: impl FnOnce() -> Work) {
        let old_key = self.key.get_untracked();
        if old_key == key {
            return;
        }
        self.end_preview();
        let left = self.parked.write_value().left.remove(key);
        let work = left.unwrap_or_else(start);
        self.leave(old_key, key, work);
    }

    fn leave(self, old_key: String, key: &str, work: Work) {
        let old = self.swap(work);
        if !old_key.is_empty() {
            let on_leave = self.parked.read_value().on_leave.clone();
            if let Some(on_leave) = on_leave {
                on_leave(&old_key, &old);
            }
            self.parked.write_value().left.insert(old_key, old);
        }
        self.parked.write_value().before_restart = None;
        self.runner.write_value().forget_guide();
        self.toast.update(|toast| drop(toast.take_if(|toast| toast.text == RESTARTED)));
        self.key.set(key.to_owned());
        self.panels.set(Vec::new());
        self.cues.set(None);
        self.hold.set(None);
        self.inspected.set(None);
        // Work comes back on the file that was being edited.
        self.chosen_file.set(self.work.read_value().drafts().keys().next().cloned().unwrap_or_default());
        self.layout.reset();
    }

    /// Sees each piece of work as another key takes its place.
    pub(crate) fn on_leave(self, watcher: impl Fn(&str, &Work) + 'static) {
        self.parked.write_value().on_leave = Some(Rc::new(watcher));
    }

    /// Sees each piece of work that a restart, or the undoing of one, puts away.
    pub(crate) fn on_reset(self, watcher: impl Fn(&str, &Work) + 'static) {
        self.parked.write_value().on_reset = Some(Rc::new(watcher));
    }

    fn note_reset(self, old: &Work) {
        let on_reset = self.parked.read_value().on_reset.clone();
        if let Some(on_reset) = on_reset {
            on_reset(&self.key.get_untracked(), old);
        }
    }

    /// Forgets all work in this tab, and opens the current page again from what is saved.
    pub(crate) fn reopen_all(self) {
        self.end_preview();
        self.parked.write_value().left.clear();
        self.key.set(String::new());
        self.route.notify();
    }

    /// Replaces the open work, and offers to undo that.
    pub(crate) fn restart(self, work: Work) {
        self.end_preview();
        let old = self.swap(work);
        self.note_reset(&old);
        self.parked.write_value().before_restart = Some(old);
        self.say_with_undo(RESTARTED, move || self.undo_restart());
    }

    fn undo_restart(self) {
        self.end_preview();
        let earlier = self.parked.write_value().before_restart.take();
        if let Some(earlier) = earlier {
            self.note_reset(&self.swap(earlier));
            self.say("하던 작업을 다시 열었습니다.");
        }
    }

    /// Puts `work` on screen, and gives back what was there.
    pub(super) fn swap(self, work: Work) -> Work {
        self.pause();
        self.runner.write_value().forget_stops();
        let old = std::mem::replace(&mut *self.work.write_value(), work);
        self.question.set(None);
        self.halt.set(None);
        self.filter.set(Default::default());
        self.transcript.set(Default::default());
        self.opened.update(|count| *count += 1);
        self.mark_stop(self.peek(Timeline::position));
        old
    }
}
