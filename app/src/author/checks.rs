//! The checks of `sai check` on the draft. Nothing is handed out before they pass.

use leptos::prelude::*;
use sai_lessons::{Checked, INDEX_FILE, Mistake};

use super::{Parsed, hand_out};
use crate::course::check_in_slices;
use crate::pictures::parts::{block, line};
use crate::state::Session;
use crate::widgets::{button, coded};

const SHOWN_MISTAKES: usize = 30;

#[derive(Clone, Default, PartialEq)]
enum Check {
    #[default]
    Due,
    /// So many lessons are done.
    Running(usize),
    /// Mistakes and warnings, and whether the files are still those that were checked.
    Done(Vec<Mistake>, Vec<Mistake>, bool),
}

pub(super) fn checks(session: Session, pack: Parsed) -> AnyView {
    let (state, turn) = (RwSignal::new(Check::Due), StoredValue::new(0_usize));
    Effect::new(move || {
        pack.track();
        *turn.write_value() += 1;
        // What was found stays in sight while it is being mended.
        state.update(|state| match state {
            Check::Done(.., is_current) => *is_current = false,
            _ => *state = Check::Due,
        });
    });
    let run = move || {
        let Ok(pack) = pack.get_untracked() else { return };
        *turn.write_value() += 1;
        let (own_turn, too_large) =
            (turn.get_value(), pack.size_refusal().map(|why| Mistake::in_file(INDEX_FILE, why)));
        state.set(Check::Running(0));
        check_in_slices(
            pack,
            Box::new(move |done, checked| {
                let is_wanted = turn.try_get_value() == Some(own_turn);
                let next = checked.map_or(Check::Running(done), |Checked { mut mistakes, warnings, .. }| {
                    mistakes.extend(too_large.clone());
                    Check::Done(mistakes, warnings, true)
                });
                if is_wanted && *state.read_untracked() != next {
                    state.set(next);
                }
                is_wanted
            }),
        );
    };
    let body = move || {
        let list = |tone, found: &[Mistake]| listed(session, tone, found);
        let (state, pack) = (state.get(), pack.read());
        let parts = match (&*pack, state) {
            (Err(mistakes), _) => vec![list("bad", mistakes)],
            (_, Check::Due) => {
                vec![line("muted", "풀이와 편법을 모두 재생해서 검사합니다. 통과하면 나눠 줄 파일을 만들 수 있습니다.")]
            }
            (Ok(pack), Check::Running(done)) => {
                vec![line("", &format!("검사하고 있습니다. {done}/{}", pack.entries().count()))]
            }
            (Ok(pack), Check::Done(mistakes, warnings, is_current)) => {
                let verdict = match mistakes.len() {
                    _ if !is_current => line("muted", "검사한 뒤에 고쳤습니다. 다시 검사하세요."),
                    0 => block(
                        "stack",
                        vec![line("callout ok", "검사를 통과했습니다."), untrack(|| hand_out::hand_out(session, pack))],
                    ),
                    count => line("callout bad", &format!("문제가 {count}개 있습니다. 누르면 그 줄로 갑니다.")),
                };
                vec![verdict, list("bad", &mistakes), list("warn", &warnings)]
            }
        };
        block("stack", parts)
    };
    view! {
        <h3 class="caption">"검사하고 나눠 주기"</h3>
        <div>{button("", "검사하기", run)}</div>
        <div role="status" class="author-checks">{body}</div>
    }
    .into_any()
}

pub(super) fn point_at(session: Session, mistake: &Mistake) {
    session.open_file(&mistake.file);
    session.sought_line.set(mistake.line);
}

fn listed(session: Session, tone: &'static str, found: &[Mistake]) -> AnyView {
    let item = |mistake: &Mistake| {
        let (own, kind) = (mistake.clone(), if tone == "bad" { "오류" } else { "경고" });
        let place =
            format!("{kind} · {}{}", mistake.file, mistake.line.map(|line| format!(" {line}행")).unwrap_or_default());
        view! {
            <li class=tone>
                <button class="problem" on:click=move |_| point_at(session, &own)><b>{place}</b>{coded(&mistake.text)}</button>
            </li>
        }
        .into_any()
    };
    let items: Vec<_> = found.iter().take(SHOWN_MISTAKES).map(item).collect();
    view! { <ul class="problems" hidden=found.is_empty()>{items}</ul> }.into_any()
}
