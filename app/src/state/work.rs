//! Opening, leaving, restarting and previewing work. None of them loses any.

use std::collections::BTreeMap;
use std::rc::Rc;

use leptos::prelude::*;
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_lessons::saved::Restored;

use super::{Session, Toast};

/// A run, and the text that was being edited beside it.
#[derive(Clone, Default)]
pub(crate) struct Work {
    pub(crate) timeline: Timeline,
    pub(crate) drafts: BTreeMap<String, String>,
}

impl Work {
    pub(crate) fn new(timeline: Timeline) -> Self {
        Self { timeline, drafts: BTreeMap::new() }
    }

    pub(crate) fn play(scenario: &Scenario) -> Self {
        Self::new(Timeline::from_scenario(scenario).0)
    }
}

type Leaving = Rc<dyn Fn(&str, &Work)>;

/// Work that is not on screen.
#[derive(Default)]
pub(super) struct Parked {
    left: BTreeMap<String, Work>,
    before_restart: Option<Work>,
    behind_preview: Option<Work>,
    on_leave: Option<Leaving>,
}

impl Session {
    /// Whether the work under `key` is open, or was left in this tab.
    pub(crate) fn holds(self, key: &str) -> bool {
        self.key.get_untracked() == key || self.parked.read_value().left.contains_key(key)
    }

    /// Opens, paused, what was left under `key` in this tab, or else `saved`, or else `start()`.
    pub(crate) fn open(self, key: &str, saved: Option<Restored>, start: impl FnOnce() -> Work) {
        let old_key = self.key.get_untracked();
        if old_key == key {
            return;
        }
        self.end_preview();
        let left = self.parked.write_value().left.remove(key);
        let work = left.unwrap_or_else(|| crate::keep::restore(key, saved, start));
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
        self.runner.write_value().forget_rule();
        self.toast.update(|toast| drop(toast.take_if(|toast| toast.undoes)));
        self.key.set(key.to_owned());
        self.panels.set(Vec::new());
        self.hold.set(None);
        self.inspected.set(None);
        // Work comes back on the file that was being edited.
        self.chosen_file.set(self.drafts.read_untracked().keys().next().cloned().unwrap_or_default());
        self.layout.reset();
    }

    /// Sees each piece of work as another key takes its place.
    pub(crate) fn on_leave(self, watcher: impl Fn(&str, &Work) + 'static) {
        self.parked.write_value().on_leave = Some(Rc::new(watcher));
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
        crate::keep::before_reset(&self.key.get_untracked(), &old);
        self.parked.write_value().before_restart = Some(old);
        self.toast.set(Some(Toast { text: "새로 시작했습니다.".to_owned(), undoes: true }));
    }

    pub(crate) fn undo_restart(self) {
        self.end_preview();
        let earlier = self.parked.write_value().before_restart.take();
        if let Some(earlier) = earlier {
            crate::keep::before_reset(&self.key.get_untracked(), &self.swap(earlier));
            self.say("하던 작업을 다시 열었습니다.");
        }
    }

    /// Shows another run until [`Self::end_preview`].
    pub(crate) fn preview(self, work: Work) {
        let own = self.swap(work);
        self.parked.write_value().behind_preview.get_or_insert(own);
        self.previewing.set(true);
    }

    pub(crate) fn end_preview(self) {
        let own = self.parked.write_value().behind_preview.take();
        if let Some(own) = own {
            self.swap(own);
            self.previewing.set(false);
        }
    }

    fn swap(self, work: Work) -> Work {
        self.pause();
        self.runner.write_value().forget_stops();
        let timeline = std::mem::replace(&mut *self.timeline.write_value(), work.timeline);
        let drafts = std::mem::replace(&mut *self.drafts.write(), work.drafts);
        self.mark_stop(self.peek(Timeline::position));
        self.question.set(None);
        self.filter.set(Default::default());
        self.opened.update(|count| *count += 1);
        self.moved(true);
        Work { timeline, drafts }
    }
}
