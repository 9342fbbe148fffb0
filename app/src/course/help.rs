//! Hints, one at a time, then the solution; and the way back to the start.

use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::korean::Korean;
use sai_lessons::{DiffLine, Part};

use super::pane::commands;
use super::sitting::Sitting;
use crate::dom::focus;
use crate::widgets::button;

pub(super) fn help(sitting: Sitting) -> AnyView {
    let total = sitting.material().stage.hints.len();
    let used = Memo::new(move |_| sitting.record.read().hints_used.min(total));
    let is_open = RwSignal::new(false);
    let hints = move || {
        let material = sitting.material();
        let hint = |(index, hint): (usize, &String)| {
            view! {
                <li class="callout" tabindex="-1">
                    <span class="caption">{format!("힌트 {}", index + 1)}</span>
                    {commands::runnable(&material.pack, hint)}
                </li>
            }
        };
        material.stage.hints.iter().take(used.get()).enumerate().map(hint).collect_view()
    };
    let next_hint = move || {
        sitting.note(|record| record.hints_used += 1);
        focus(".lesson-hints li:last-child");
    };
    let toggle_solution = move |_| {
        // Looking after finishing is comparing, which a teacher need not know of.
        if !untrack(|| sitting.is_finished()) {
            sitting.note(|record| record.solution_viewed = true);
        }
        is_open.update(|is_open| *is_open = !*is_open);
    };
    view! {
        <ol class="lesson-hints">{hints}</ol>
        <div class="row">
            {move || (used.get() < total).then(|| button("small", &format!("힌트 {}/{total}", used.get() + 1), next_hint))}
            <button type="button" class="button small" aria-expanded=move || is_open.get().to_string() on:click=toggle_solution>
                "풀이"
            </button>
            {button("small quiet", "처음부터 다시", move || sitting.restart())}
        </div>
        {move || is_open.get().then(|| untrack(|| solution(sitting)))}
    }
    .into_any()
}

fn solution(sitting: Sitting) -> AnyView {
    let solution = match sitting.with_grader(|grader| grader.solution()) {
        Ok(solution) => solution,
        Err(mistake) => return view! { <p class="callout bad">{mistake.to_string()}</p> }.into_any(),
    };
    let timeline = solution.timeline;
    let replay = move || {
        sitting.preview_solution(timeline.clone());
        sitting.session.play();
    };
    view! {
        <section class="lesson-solution card" aria-label="풀이">
            <ol>{solution.parts.into_iter().map(part).collect_view()}</ol>
            <div class="row">
                {button("small", "풀이 재생", replay)}
                <span class="lesson-seen">"내 작업은 그대로 남습니다."</span>
            </div>
        </section>
    }
    .into_any()
}

/// The `data-` attributes say the same to programs that follow a solution.
fn part(part: Part) -> AnyView {
    match part {
        Part::Edit { file, text, diff } => view! {
            <li data-file=file.clone() data-text=text>
                <code>{file.clone()}</code>" 파일을 고칩니다."
                <pre class="listing lesson-diff">{diff.into_iter().map(diff_line).collect_view()}</pre>
            </li>
        }
        .into_any(),
        Part::Act(Action::Run(command)) => {
            view! { <li data-run=command.clone()><pre class="listing">{command.clone()}</pre></li> }.into_any()
        }
        Part::Act(action) => {
            let (switch, setting) = match &action {
                Action::Switch { controller, enabled } => (Some(controller.korean()), enabled.to_string()),
                Action::World(patch) => (None, patch.to_string()),
                _ => (None, String::new()),
            };
            view! { <li data-switch=switch data-setting=setting>{action.korean()}</li> }.into_any()
        }
        Part::Wait(seconds) => view! {
            <li data-seconds=seconds>{seconds}"초 동안 재생합니다. "<code>{format!("sleep {seconds}")}</code></li>
        }
        .into_any(),
        Part::Settle => view! { <li data-settle="">"더 바뀔 것이 없을 때까지 ‘끝까지’를 누릅니다."</li> }.into_any(),
        Part::Reconcile { count, until } => {
            view! { <li data-reconciles=count>{format!("조정을 {count}번 진행합니다({}까지).", until.clock())}</li> }
                .into_any()
        }
    }
}

fn diff_line(DiffLine { sign, text }: DiffLine) -> AnyView {
    let tone = match sign {
        '+' => "ok",
        '-' => "bad",
        _ => "",
    };
    view! { <span class=tone>{format!("{sign} {text}")}</span> }.into_any()
}
