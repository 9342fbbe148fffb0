//! What every view shares: the open run, the editor's drafts, and what is on screen.

mod files;
mod layout;
mod play;
mod work;

use std::collections::BTreeMap;

use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::cluster::{Cluster, ObjectRef};
use sai_core::korean::Korean;
use sai_core::step::{Offer, Step};
use sai_core::timeline::Timeline;
use sai_core::workbench::history;
use sai_core::workbench::rows::Filter;

pub(crate) use self::files::{File, Shelf};
pub(crate) use self::layout::{Column, Layout, Size, Tab};
pub(crate) use self::play::{Aim, Halt};
pub(crate) use self::work::Work;
use crate::route::Route;
use crate::widgets::focus;

#[derive(Clone, PartialEq)]
pub(crate) struct Toast {
    pub(crate) text: String,
    /// It offers to undo a restart.
    pub(crate) undoes: bool,
}

/// A "왜?" that is being answered.
#[derive(Clone, PartialEq)]
pub(crate) struct Question {
    pub(crate) object: ObjectRef,
    pub(crate) path: String,
    /// The index of the step that last wrote the field.
    pub(crate) writer: usize,
    /// Where the cursor was, to go back to.
    pub(crate) asked_at: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Session {
    pub(crate) route: RwSignal<Route>,
    pub(crate) layout: Layout,
    /// Names the open work, as `sandbox` or `lesson/<id>/<stage>`.
    pub(crate) key: RwSignal<String>,
    /// Goes up whenever other work takes the place of the open one.
    pub(crate) opened: RwSignal<usize>,
    /// Editor text that is not yet written to the run's files.
    pub(crate) drafts: RwSignal<BTreeMap<String, String>>,
    /// The panels that the lesson names. Empty means all.
    pub(crate) panels: RwSignal<Vec<String>>,
    /// While set, time and commands are refused with this message.
    pub(crate) hold: RwSignal<Option<String>>,
    /// Someone else's run is on show, and must not be saved.
    pub(crate) previewing: RwSignal<bool>,
    /// The work to come is still being replayed. What is open only stands in for it, and takes no input.
    pub(crate) replaying: RwSignal<bool>,
    pub(crate) playing: RwSignal<bool>,
    /// Simulated seconds to a real one.
    pub(crate) speed: RwSignal<usize>,
    /// Where time is running to.
    pub(crate) aim: RwSignal<Option<Aim>>,
    /// Why time last stopped by itself.
    pub(crate) halt: RwSignal<Option<Halt>>,
    pub(crate) command_line: RwSignal<String>,
    pub(crate) inspected: RwSignal<Option<ObjectRef>>,
    pub(crate) question: RwSignal<Option<Question>>,
    pub(crate) filter: RwSignal<Filter>,
    /// What the learner is adding to the world.
    pub(crate) offer: RwSignal<Option<Offer>>,
    pub(crate) toast: RwSignal<Option<Toast>>,
    pub(crate) announcement: RwSignal<String>,
    chosen_file: RwSignal<String>,
    timeline: StoredValue<Timeline, LocalStorage>,
    changed: Trigger,
    /// The cursor came here by a run of many steps.
    after_run: RwSignal<bool>,
    runner: StoredValue<play::Runner, LocalStorage>,
    parked: StoredValue<work::Parked, LocalStorage>,
}

pub(crate) fn use_session() -> Session {
    expect_context()
}

impl Session {
    pub(crate) fn new() -> Self {
        Self {
            route: RwSignal::new(Route::Home),
            layout: Layout::new(),
            key: RwSignal::default(),
            opened: RwSignal::default(),
            drafts: RwSignal::default(),
            panels: RwSignal::default(),
            hold: RwSignal::default(),
            previewing: RwSignal::default(),
            replaying: RwSignal::default(),
            playing: RwSignal::default(),
            speed: RwSignal::new(5),
            aim: RwSignal::default(),
            halt: RwSignal::default(),
            command_line: RwSignal::default(),
            inspected: RwSignal::default(),
            question: RwSignal::default(),
            filter: RwSignal::default(),
            offer: RwSignal::default(),
            toast: RwSignal::default(),
            announcement: RwSignal::default(),
            chosen_file: RwSignal::default(),
            timeline: StoredValue::new_local(Timeline::default()),
            changed: Trigger::new(),
            after_run: RwSignal::default(),
            runner: StoredValue::new_local(play::Runner::default()),
            parked: StoredValue::new_local(work::Parked::default()),
        }
    }

    /// Reads the run, and follows its changes.
    pub(crate) fn read<T>(self, reader: impl FnOnce(&Timeline) -> T) -> T {
        self.changed.track();
        self.peek(reader)
    }

    /// Reads the run without following it.
    pub(crate) fn peek<T>(self, reader: impl FnOnce(&Timeline) -> T) -> T {
        reader(&self.timeline.read_value())
    }

    pub(crate) fn cluster<T>(self, reader: impl FnOnce(&Cluster) -> T) -> T {
        self.read(|timeline| reader(timeline.cluster()))
    }

    /// Moves the cursor or changes branch. Time stops first.
    pub(crate) fn change(self, change: impl FnOnce(&mut Timeline)) {
        self.pause();
        let branch = self.peek(Timeline::branch_index);
        change(&mut self.timeline.write_value());
        if branch != self.peek(Timeline::branch_index) {
            self.question.set(None);
        }
        self.moved(false);
    }

    pub(crate) fn seek(self, position: usize) {
        self.change(|timeline| timeline.seek(position));
        self.announce_step();
    }

    fn moved(self, after_run: bool) {
        self.after_run.set(after_run);
        self.halt.set(None);
        self.changed.notify();
    }

    /// The index of the step whose reason is on show.
    pub(crate) fn shown_step(self) -> Option<usize> {
        self.read(|timeline| history::step_to_show(timeline.past(), self.after_run.get()).map(|step| step.index))
    }

    /// Runs a command as if it were typed. It sees the files as the editor shows them.
    pub(crate) fn run(self, line: &str) {
        if !self.is_held() {
            self.save_drafts();
            self.layout.terminal_open.set(true);
            self.act(Action::run(line));
        }
    }

    /// Acts at the cursor. Behind the end of a branch, that starts a new one.
    pub(crate) fn act(self, action: Action) {
        if !self.is_held() {
            self.perform(action);
        }
    }

    /// Whether the action went through.
    fn perform(self, action: Action) -> bool {
        let branches = !self.peek(Timeline::is_at_end);
        let step = self.timeline.write_value().act(action);
        self.question.set(None);
        self.moved(false);
        self.announce_step();
        let refusal = step.outcome.as_ref().filter(|outcome| outcome.fails);
        // A command's refusal is in the terminal, but the terminal may be out of sight.
        let is_seen = history::command_of(&step).is_some() && untrack(|| self.layout.shows(Tab::Editor));
        match refusal {
            Some(outcome) if !is_seen => {
                self.say(if outcome.help.is_empty() { &outcome.printed } else { &outcome.help })
            }
            _ if branches => self.say("여기서 새 분기가 시작됩니다. 원래 분기는 아래 분기 목록에 그대로 있습니다."),
            _ => {}
        }
        self.stop_if_asked();
        refusal.is_none()
    }

    fn is_held(self) -> bool {
        let Some(message) = self.hold.get_untracked() else { return false };
        self.say(message);
        self.show(Tab::Lesson);
        true
    }

    pub(crate) fn show(self, tab: Tab) {
        self.layout.show(tab);
    }

    /// Brings a panel to the front by the name that lessons know it by.
    pub(crate) fn reveal(self, panel: &str) {
        let named = Tab::ALL.into_iter().find(|tab| tab.name() == panel);
        if panel == "terminal" {
            self.layout.terminal_open.set(true);
        }
        self.show(named.unwrap_or(if panel == "terminal" { Tab::Editor } else { Tab::Pictures }));
    }

    pub(crate) fn inspect(self, object: ObjectRef) {
        self.inspected.set(Some(object));
        self.show(Tab::Objects);
    }

    /// Goes to the step that last wrote a field, and shows what led to it.
    pub(crate) fn why(self, object: ObjectRef, path: &str) {
        let found = self.peek(|timeline| Some((timeline.last_writer(&object, path)?.index, timeline.position())));
        let Some((writer, now)) = found else { return self.say("이 필드를 쓴 기록이 없습니다.") };
        let asked_at = self.question.get_untracked().map_or(now, |earlier| earlier.asked_at.max(now));
        self.seek(writer + 1);
        self.question.set(Some(Question { object, path: path.to_owned(), writer, asked_at }));
        self.show(Tab::Timeline);
        focus(".why");
    }

    /// Shows a passing message, which screen readers hear too.
    pub(crate) fn say(self, text: impl Into<String>) {
        self.toast.set(Some(Toast { text: text.into(), undoes: false }));
    }

    fn announce_step(self) {
        let shown = untrack(|| self.shown_step());
        let words = self.peek(|timeline| shown.and_then(|index| timeline.steps().get(index)).map(|step| spoken(step)));
        let mut words = words.unwrap_or_else(|| "맨 처음입니다.".to_owned());
        if let Some(Halt::Stop(label)) = &*self.halt.read_untracked() {
            words = format!("{words} 여기서 멈춥니다: {label}");
        }
        self.announcement.set(words);
    }
}

fn spoken(step: &Step) -> String {
    let printed = step.outcome.as_ref().map(|outcome| format!(" {}{}", outcome.printed, outcome.help));
    let printed: String = printed.unwrap_or_default().chars().take(400).collect();
    format!("{} {}: {}{printed}", step.time.clock(), step.actor.korean(), step.korean())
}
