//! The line on which commands are typed, with history and completion.

use leptos::html::Textarea;
use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::command;
use sai_core::workbench::completion::{self, Completion};
use web_sys::{HtmlTextAreaElement, KeyboardEvent};

use crate::state::{Session, use_session};

const SHOWN_WORDS: usize = 24;
const SHOWN_LINES: usize = 6;
/// About what the terminal shows before it has to grow.
const SHORT_OUTPUT_LINES: usize = 3;

pub(super) fn prompt(beside: AnyView) -> AnyView {
    let session = use_session();
    let line = session.command_line;
    // How far back in the history the line is from, and what had been typed before going there.
    let recalled = StoredValue::new((0_usize, String::new()));
    let escaped = StoredValue::new(false);
    let input = NodeRef::<Textarea>::new();
    let key = move |event: KeyboardEvent| {
        // Enter and the arrows belong to the input method while a syllable is being composed.
        if event.is_composing() || event.key_code() == 229 {
            return;
        }
        let typed = line.get_untracked();
        let may_leave = escaped.get_value() || event.shift_key() || typed.is_empty();
        escaped.set_value(event.key() == "Escape");
        match event.key().as_str() {
            // A line that bash would wait for gets its next line, as one does with Shift.
            "Enter" if event.shift_key() || command::is_unfinished(&typed) => return,
            "c" | "C" | "ㅊ" if event.ctrl_key() && !has_selection(input) => interrupt(session),
            "ArrowUp" | "ArrowDown" if typed.contains('\n') && recalled.read_value().0 == 0 => return,
            "Enter" => {
                // A command that was refused stays, to be run once it may.
                if run(session, typed.trim()) {
                    line.set(String::new());
                }
                recalled.set_value((0, String::new()));
            }
            "ArrowUp" => recall(session, recalled, 1),
            "ArrowDown" => recall(session, recalled, -1),
            "Tab" if !may_leave => line.set(complete(session, &typed).line),
            _ => return,
        }
        event.prevent_default();
    };
    // Writing back what was just typed would break a syllable in composition.
    Effect::new(move || {
        let (wanted, input): (_, Option<HtmlTextAreaElement>) = (line.get(), input.get());
        if let Some(input) = input.filter(|input| input.value() != wanted) {
            input.set_value(&wanted);
        }
    });
    view! {
        <p class="terminal-options" id="terminal-options">{move || hint(session, &line.get())}</p>
        <div class="terminal-line">
            <span aria-hidden="true">"$"</span>
            <textarea
                rows=move || line.read().split('\n').count().min(SHOWN_LINES)
                wrap="off"
                node_ref=input
                aria-label="명령"
                aria-describedby="terminal-options"
                placeholder="명령을 입력하세요. 목록은 help"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                enterkeyhint="go"
                on:input=move |event| {
                    recalled.set_value((0, String::new()));
                    line.set(event_target_value(&event));
                }
                on:keydown=key
            ></textarea>
            {beside}
        </div>
    }
    .into_any()
}

fn has_selection(input: NodeRef<Textarea>) -> bool {
    input.get_untracked().is_some_and(|input| input.selection_start() != input.selection_end())
}

/// Ctrl-C ends the line that is running, or else drops the one being typed.
pub(super) fn interrupt(session: Session) {
    match session.peek(|timeline| timeline.simulator().is_waiting()) {
        true => session.act(Action::run(command::INTERRUPT)),
        false => session.command_line.set(String::new()),
    }
}

/// Whether the line was taken.
fn run(session: Session, line: &str) -> bool {
    match line {
        "" => {}
        "clear" => session.peek(|timeline| session.transcript.write().clear(timeline.past())),
        _ if !session.try_run(line) => return false,
        _ => make_room(session),
    }
    true
}

/// A long output makes room for itself. Going back to a file gives the room back.
fn make_room(session: Session) {
    let last = session.peek(|timeline| session.transcript.read_untracked().entries(timeline.past(), 1));
    if last.iter().any(|entry| entry.outcome.printed.lines().count() > SHORT_OUTPUT_LINES) {
        session.layout.terminal_tall.set(true);
    }
}

fn complete(session: Session, line: &str) -> Completion {
    let files = untrack(|| session.file_names());
    session.peek(|timeline| completion::complete(line, &files, &timeline.cluster().store))
}

/// The words that could come next, or else how the command is used.
fn hint(session: Session, line: &str) -> Option<String> {
    if line.trim().is_empty() {
        return None;
    }
    if command::is_unfinished(line) && line.contains('\n') {
        return Some(
            "따옴표나 블록, 히어 도큐먼트가 아직 열려 있습니다. 닫은 뒤 Enter 키를 누르면 실행합니다.".to_owned(),
        );
    }
    if line.trim().contains('\n') {
        return Some("Enter 키를 누르면 여러 줄을 차례로 실행합니다. 줄 바꿈은 Shift+Enter 키입니다.".to_owned());
    }
    let mut words = complete(session, line).words;
    words.retain(|word| !line.ends_with(word.as_str()));
    words.truncate(SHOWN_WORDS);
    if words.is_empty() {
        return command::find(line).map(|command| format!("{} {}", command.words, command.usage));
    }
    Some(format!("Tab: {}", words.join(" ")))
}

fn recall(session: Session, recalled: StoredValue<(usize, String)>, further: isize) {
    let mut commands: Vec<String> = session
        .peek(|timeline| session.transcript.read_untracked().lines(timeline.steps()).map(str::to_owned).collect());
    commands.retain(|line| line != command::INTERRUPT);
    commands.dedup();
    let (depth, unfinished) = &mut *recalled.write_value();
    if *depth == 0 {
        *unfinished = session.command_line.get_untracked();
    }
    *depth = depth.saturating_add_signed(further).min(commands.len());
    session.command_line.set(depth.checked_sub(1).and_then(|at| commands.get(at)).unwrap_or(unfinished).clone());
}
