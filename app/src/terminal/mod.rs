//! The terminal: the commands so far, and the line on which the next is typed.

mod prompt;

use std::rc::Rc;

use leptos::prelude::*;
use sai_core::command;
use sai_core::workbench::history::{self, Entry};

use crate::dom::when_drawn;
use crate::state::{Aim, Session, Tab, use_session};
use crate::widgets::{Icon, button, coded, icon};

const SHOWN_COMMANDS: usize = 40;

pub(crate) fn terminal() -> AnyView {
    let session = use_session();
    let open = session.layout.terminal_open;
    let tall = session.layout.terminal_tall;
    let entries = last_entries(session, SHOWN_COMMANDS);
    let waiting = Memo::new(move |_| session.read(|timeline| timeline.simulator().is_waiting()));
    Effect::new(move || {
        entries.track();
        waiting.track();
        if !open.get() || !session.layout.shows(Tab::Editor) {
            return;
        }
        // To the start of the last command, so that a long output is read from its top. One that streams is followed.
        let streams = waiting.get_untracked();
        when_drawn(".terminal-log", move |log| {
            let last = log.query_selector(".entry:last-of-type").ok().flatten().filter(|_| !streams);
            let top = last.map(|last| last.get_bounding_client_rect().top() - log.get_bounding_client_rect().top());
            log.set_scroll_top(top.map_or(log.scroll_height(), |top| log.scroll_top() + top as i32));
        });
    });
    view! {
        <section class="terminal" class:open=open class:tall=move || open.get() && tall.get() aria-label="터미널">
            <div class="terminal-log" role="group" aria-label="터미널 출력" tabindex="0" hidden=move || !open.get()>
                {move || entries.get().into_iter().map(entry).collect_view()}
                {move || waiting.get().then(|| running(session))}
            </div>
            {prompt::prompt(size_button(open, tall))}
        </section>
    }
    .into_any()
}

/// What can be done about a line that has not ended.
pub(crate) fn running(session: Session) -> AnyView {
    let follows = Memo::new(move |_| session.read(|timeline| timeline.simulator().is_following()));
    let pass_time = move || button("small", "끝날 때까지 시간 보내기", move || session.run_to(Aim::Returned));
    view! {
        <p class="row">
            {move || if follows.get() { "실행 중입니다. 시간을 보내면 이어서 출력합니다." } else { "명령이 끝나기를 기다리는 중입니다." }}
            {move || (!follows.get()).then(pass_time)}
            {button("small quiet", "끝내기 (Ctrl+C)", move || prompt::interrupt(session))}
        </p>
    }
    .into_any()
}

/// The last `most` commands before the cursor.
pub(crate) fn last_entries(session: Session, most: usize) -> Memo<Vec<Entry>> {
    // Most steps print nothing, and must not have the transcript read again.
    let last_output = Memo::new(move |_| {
        session.read(|timeline| {
            let printed = timeline.past().iter().rfind(|step| history::prints(step));
            (printed.map(|step| Rc::as_ptr(step).addr()), session.transcript.read().asides_in(timeline.past()).count())
        })
    });
    Memo::new(move |_| {
        // Read, because a memo that is only tracked is never computed and follows nothing.
        last_output.get();
        session.peek(|timeline| session.transcript.read().entries(timeline.past(), most))
    })
}

/// Goes round folded, open and tall.
fn size_button(open: RwSignal<bool>, tall: RwSignal<bool>) -> AnyView {
    let is_largest = move || open.get() && tall.get();
    let label = move || if is_largest() { "터미널 접기" } else { "터미널 키우기" };
    let resize = move |_| {
        let (was_open, was_tall) = (open.get_untracked(), tall.get_untracked());
        tall.set(was_open && !was_tall);
        open.set(!(was_open && was_tall));
    };
    view! {
        <button class="button quiet square" class:flipped=move || !is_largest() aria-label=label title=label data-repeats="" on:click=resize>
            {icon(Icon::Fold)}
        </button>
    }
    .into_any()
}

pub(crate) fn entry(Entry { line, outcome, is_aside }: Entry) -> AnyView {
    if line == command::INTERRUPT {
        return view! { <div class="entry"><pre class="typed">"^C"</pre><pre>{outcome.printed}</pre></div> }.into_any();
    }
    let problems = outcome
        .problems
        .iter()
        .map(|(file, problem)| format!("{file} {}행 {}열: {}", problem.line, problem.column, problem.explanation));
    let notes: Vec<_> = problems.chain(outcome.help.lines().map(str::to_owned)).collect();
    view! {
        <div class="entry">
            <pre class="typed wrapped">"$ " {line} {is_aside.then(|| view! { <span class="badge">"기록에 남지 않음"</span> })}</pre>
            <pre class=if outcome.fails { "wrapped toned bad" } else { "" }>{outcome.printed}</pre>
            {notes.iter().map(|note| view! { <p class="note">{coded(note)}</p> }).collect_view()}
        </div>
    }
    .into_any()
}
