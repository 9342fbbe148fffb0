//! What every view shares: the open run, the editor's drafts, and what is on screen.

mod confirm;
mod files;
mod layout;
mod opening;
mod play;
mod preview;
mod tools;
mod why;
mod work;

use std::rc::Rc;

use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::cluster::Cluster;
use sai_core::command;
use sai_core::korean::Korean;
use sai_core::step::{Offer, Outcome, Step};
use sai_kinds::ObjectRef;

use sai_core::timeline::Timeline;
pub(crate) use sai_core::timeline::Work;
use sai_core::workbench::history::{self, Transcript};
use sai_core::workbench::rows::Filter;
use sai_lessons::cues::Cues;

pub(crate) use self::confirm::{Answer, Confirm};
pub(crate) use self::files::{File, Shelf};
pub(crate) use self::layout::{Column, Layout, Size, Tab};
pub(crate) use self::opening::{Opening, once_played};
pub(crate) use self::play::{Aim, Guide, Halt};
pub(crate) use self::tools::DRAFT_KEY;
pub(crate) use self::why::Question;
use crate::route::Route;

/// How much of a command's output a screen reader is given unasked.
const SPOKEN_CHARS: usize = 400;

#[derive(Clone, PartialEq)]
pub(crate) struct Toast {
    pub(crate) text: String,
    /// It offers to undo what it tells of.
    pub(crate) undoes: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Session {
    pub(crate) route: RwSignal<Route>,
    pub(crate) layout: Layout,
    /// Names the open work, as `sandbox` or `lesson/<id>/<stage>`.
    pub(crate) key: RwSignal<String>,
    /// Goes up whenever other work takes the place of the open one.
    pub(crate) opened: RwSignal<usize>,
    /// The panels that the lesson names. Empty means all.
    pub(crate) panels: RwSignal<Vec<String>>,
    /// What the lesson's words ask of the screen.
    pub(crate) cues: RwSignal<Option<Cues>>,
    pub(crate) shows_all_tools: RwSignal<bool>,
    /// No command has run since the last edit, or since a task that begins with 적용 was opened.
    pub(crate) is_apply_due: RwSignal<bool>,
    /// While set, time and commands are refused with this message.
    pub(crate) hold: RwSignal<Option<String>>,
    /// What is on show in place of the learner's run.
    pub(crate) preview_title: RwSignal<Option<String>>,
    pub(crate) previewing: Signal<bool>,
    /// The work to come is still being played. What is open is hidden, and takes no input.
    pub(crate) replaying: RwSignal<bool>,
    pub(crate) playing: RwSignal<bool>,
    /// Play is going faster than the chosen speed, through a stretch in which nothing happens.
    pub(crate) hurrying: RwSignal<bool>,
    /// Simulated seconds to a real one.
    pub(crate) speed: RwSignal<usize>,
    /// Where time is running to.
    pub(crate) aim: RwSignal<Option<Aim>>,
    /// Why time last stopped by itself.
    pub(crate) halt: RwSignal<Option<Halt>>,
    pub(crate) command_line: RwSignal<String>,
    pub(crate) transcript: RwSignal<Transcript, LocalStorage>,
    pub(crate) inspected: RwSignal<Option<ObjectRef>>,
    pub(crate) question: RwSignal<Option<Question>>,
    pub(crate) filter: RwSignal<Filter>,
    /// What the learner is adding to the world.
    pub(crate) offer: RwSignal<Option<Offer>>,
    pub(crate) toast: RwSignal<Option<Toast>>,
    pub(crate) confirming: RwSignal<Option<Confirm>, LocalStorage>,
    pub(crate) announcement: RwSignal<String>,
    /// The line, from 1, that the editor is to show.
    pub(crate) sought_line: RwSignal<Option<usize>>,
    chosen_file: RwSignal<String>,
    /// What is on screen.
    work: StoredValue<Work, LocalStorage>,
    changed: Trigger,
    typed: Trigger,
    undo: StoredValue<Option<Rc<dyn Fn()>>, LocalStorage>,
    runner: StoredValue<play::Runner, LocalStorage>,
    parked: StoredValue<work::Parked, LocalStorage>,
}

pub(crate) fn use_session() -> Session {
    expect_context()
}

impl Session {
    pub(crate) fn new() -> Self {
        let preview_title = RwSignal::<Option<String>>::default();
        Self {
            route: RwSignal::new(Route::Home),
            layout: Layout::new(),
            key: RwSignal::default(),
            opened: RwSignal::default(),
            panels: RwSignal::default(),
            cues: RwSignal::default(),
            shows_all_tools: RwSignal::default(),
            is_apply_due: RwSignal::default(),
            hold: RwSignal::default(),
            preview_title,
            previewing: Memo::new(move |_| preview_title.read().is_some()).into(),
            replaying: RwSignal::default(),
            playing: RwSignal::default(),
            hurrying: RwSignal::default(),
            speed: RwSignal::new(5),
            aim: RwSignal::default(),
            halt: RwSignal::default(),
            command_line: RwSignal::default(),
            transcript: RwSignal::new_local(Transcript::default()),
            inspected: RwSignal::default(),
            question: RwSignal::default(),
            filter: RwSignal::default(),
            offer: RwSignal::default(),
            toast: RwSignal::default(),
            confirming: RwSignal::new_local(None),
            announcement: RwSignal::default(),
            sought_line: RwSignal::default(),
            chosen_file: RwSignal::default(),
            work: StoredValue::new_local(Work::default()),
            changed: Trigger::new(),
            typed: Trigger::new(),
            undo: StoredValue::new_local(None),
            runner: StoredValue::new_local(play::Runner::default()),
            parked: StoredValue::new_local(work::Parked::default()),
        }
    }

    /// Whether the work that `key` names is on screen.
    pub(crate) fn shows_work(self) -> bool {
        self.route.with(Route::has_workbench) && !self.replaying.get()
    }

    /// Reads the run, and follows its changes.
    pub(crate) fn read<T>(self, reader: impl FnOnce(&Timeline) -> T) -> T {
        self.changed.track();
        self.peek(reader)
    }

    /// Reads the run without following it.
    pub(crate) fn peek<T>(self, reader: impl FnOnce(&Timeline) -> T) -> T {
        reader(&self.work.read_value().timeline)
    }

    /// Reads the work on screen, and follows its run and its drafts.
    pub(crate) fn shown_work<T>(self, reader: impl FnOnce(&Work) -> T) -> T {
        self.changed.track();
        self.typed.track();
        reader(&self.work.read_value())
    }

    pub(crate) fn cluster<T>(self, reader: impl FnOnce(&Cluster) -> T) -> T {
        self.read(|timeline| reader(timeline.cluster()))
    }

    /// Moves the cursor or changes branch. Time stops first.
    pub(crate) fn change(self, change: impl FnOnce(&mut Timeline)) {
        self.pause();
        self.runner.write_value().forget_halt();
        let branch = self.peek(Timeline::branch_index);
        change(&mut self.work.write_value().timeline);
        if branch != self.peek(Timeline::branch_index) {
            self.question.set(None);
        }
        self.moved(false);
    }

    /// Adds, names, removes or brings back a branch. Time stops first.
    pub(crate) fn change_branches(self, change: impl FnOnce(&mut Work)) {
        self.pause();
        change(&mut self.work.write_value());
        self.question.set(None);
        self.halt.set(None);
        self.changed.notify();
    }

    pub(crate) fn seek(self, position: usize) {
        self.change(|timeline| timeline.seek(position));
        self.announce_step();
    }

    fn moved(self, after_run: bool) {
        self.work.write_value().after_run = after_run;
        self.halt.set(None);
        self.changed.notify();
    }

    /// The index of the step whose reason is on show.
    pub(crate) fn shown_step(self) -> Option<usize> {
        let after_run = self.work.read_value().after_run;
        self.read(|timeline| history::step_to_show(timeline.past(), after_run).map(|step| step.index))
    }

    /// Runs a command as if it were typed. It sees the files as the editor shows them.
    pub(crate) fn run(self, line: &str) {
        self.try_run(line);
    }

    /// Whether the command ran. One that only looks leaves no step where a step would branch or be refused.
    pub(crate) fn try_run(self, line: &str) -> bool {
        if self.is_held() {
            return false;
        }
        let is_recorded = self.peek(Timeline::is_at_end) && !self.previewing.get_untracked();
        let seen = if is_recorded { None } else { self.work.read_value().look(line) };
        match seen.filter(|_| !self.is_goal(line)) {
            Some(outcome) => {
                self.announcement.set(outcome.printed.chars().chain(outcome.help.chars()).take(SPOKEN_CHARS).collect());
                self.say_if_unseen(&outcome);
                self.peek(|timeline| self.transcript.write().add_aside(timeline.past(), line, outcome));
            }
            None if self.is_refused() => return false,
            None => {
                self.save_drafts();
                self.is_apply_due.set(false);
                self.perform(Action::run(line));
            }
        }
        self.layout.terminal_open.set(true);
        if let Some(file) = self.peek(|timeline| command::file_to_open(line, timeline.cluster())) {
            self.open_file(&file);
        }
        true
    }

    /// Acts at the cursor. Behind the end of a branch, that starts a new one.
    pub(crate) fn act(self, action: Action) {
        if !self.is_refused() {
            self.perform(action);
        }
    }

    fn perform(self, action: Action) {
        let branches = !self.peek(Timeline::is_at_end);
        let step = self.work.write_value().act(action);
        self.question.set(None);
        self.moved(false);
        if branches {
            self.say("여기서 새 분기가 시작됩니다. 원래 분기는 아래 분기 목록에 그대로 있습니다.");
        }
        match &step.outcome {
            Some(outcome) if step.command().is_some() => self.say_if_unseen(outcome),
            Some(refusal) => self.say(&refusal.help),
            None => {}
        }
        let has_stopped = self.stop_if_asked();
        self.announce_step();
        // The rest of a pasted text should not need a press for each of its commands.
        let is_between = step.command().is_some() && self.peek(|timeline| timeline.simulator().is_catching_up());
        if is_between && !has_stopped && self.aim.get_untracked().is_none() {
            self.run_to(Aim::CaughtUp);
        }
    }

    /// A command's failure is in the terminal, but the terminal may be out of sight.
    fn say_if_unseen(self, outcome: &Outcome) {
        if outcome.fails && !untrack(|| self.layout.shows(Tab::Editor)) {
            self.say(if outcome.help.is_empty() { &outcome.printed } else { &outcome.help });
        }
    }

    /// Why the run on screen cannot be changed now.
    pub(crate) fn refusal(self) -> Option<String> {
        let in_preview = "미리 보기에서는 조회만 할 수 있습니다. 바꾸려면 ‘내 작업으로 돌아가기’를 누르세요.";
        self.hold.get_untracked().or_else(|| self.previewing.get_untracked().then(|| in_preview.to_owned()))
    }

    fn is_refused(self) -> bool {
        self.is_held() || self.refusal().map(|why| self.say(why)).is_some()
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
        self.show(named.unwrap_or(if matches!(panel, "terminal" | "rehearsal") { Tab::Editor } else { Tab::Pictures }));
    }

    pub(crate) fn inspect(self, object: ObjectRef) {
        self.inspected.set(Some(object));
        self.show(Tab::Objects);
    }

    /// Shows a passing message, which screen readers hear too.
    pub(crate) fn say(self, text: impl Into<String>) {
        self.toast.set(Some(Toast { text: text.into(), undoes: false }));
    }

    /// The message stays longer, with a button that calls `undo`.
    pub(crate) fn say_with_undo(self, text: impl Into<String>, undo: impl Fn() + 'static) {
        self.undo.set_value(Some(Rc::new(undo)));
        self.toast.set(Some(Toast { text: text.into(), undoes: true }));
    }

    pub(crate) fn undo(self) {
        self.toast.set(None);
        let undo = self.undo.write_value().take();
        undo.iter().for_each(|undo| undo());
    }

    fn announce_step(self) {
        let shown = untrack(|| self.shown_step());
        let words = self.peek(|timeline| shown.and_then(|index| timeline.steps().get(index)).map(|step| spoken(step)));
        let mut words = words.unwrap_or_else(|| "맨 처음입니다.".to_owned());
        if let Some(halt) = self.halt.get_untracked().filter(|halt| *halt != Halt::Settled) {
            words = format!("{words} 여기서 멈춥니다: {}", halt.label());
        }
        self.announcement.set(words);
    }
}

fn spoken(step: &Step) -> String {
    let printed = step.outcome.as_ref().map(|outcome| format!(" {}{}", outcome.printed, outcome.help));
    let printed: String = printed.unwrap_or_default().chars().take(SPOKEN_CHARS).collect();
    format!("{} {}: {}{printed}", step.time.clock(), step.actor.korean(), step.korean())
}
